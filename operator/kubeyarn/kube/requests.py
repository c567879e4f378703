"""What a pod takes from a node, by kube-scheduler's own sum. CPU is in millicores until it becomes vcores."""

import math
from collections.abc import Callable

from kubernetes.utils.quantity import parse_quantity

from kubeyarn.api.model import Json
from kubeyarn.api.values import megabytes
from kubeyarn.core.resources import MEMORY, VCORES, Resource

CPU = "cpu"


def amounts(quantities: Json) -> Resource:
    """The resources that YARN counts: memory, CPU and extended ones."""
    counted = {name: math.ceil(parse_quantity(value)) for name, value in quantities.items() if "/" in name}
    if MEMORY in quantities:
        counted[MEMORY] = megabytes(quantities[MEMORY])
    if CPU in quantities:
        counted[CPU] = math.ceil(parse_quantity(quantities[CPU]) * 1000)
    return Resource(counted)


def requested(container: Json) -> Resource:
    return amounts(container.get("resources", {}).get("requests", {}))


def is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def pod_total(spec: Json, size_of: Callable[[Json], Resource] = requested) -> Resource:
    """The containers that run together, or the hungriest moment before them if that is more."""
    sidecars = peak = Resource()
    for container in spec.get("initContainers", ()):
        if is_sidecar(container):
            sidecars += size_of(container)
        else:
            peak = peak.at_least(sidecars + size_of(container))
    total = peak.at_least(sum(map(size_of, spec["containers"]), sidecars))
    return total.at_least(requested(spec)) + amounts(spec.get("overhead", {}))


def with_vcores(resource: Resource, vcores: int) -> Resource:
    return Resource({name: amount for name, amount in resource.items() if name != CPU} | {VCORES: vcores})
