"""Adds up what a pod takes from a node, as kube-scheduler does. CPU is in millicores, memory and storage in bytes."""

import math
from collections.abc import Callable
from decimal import Decimal

from kubernetes.utils.quantity import parse_quantity

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource

CPU, STORAGE = "cpu", "ephemeral-storage"
MEGABYTE = 2**20


def amount(name: str, quantity: str | float) -> int:
    """Parses a Kubernetes quantity of the named resource, and rounds it up."""
    return math.ceil(Decimal(parse_quantity(str(quantity))) * (1000 if name == CPU else 1))


def quantity(name: str, amount: int) -> str:
    """Writes an amount of the named resource as a Kubernetes quantity."""
    if name == CPU:
        return f"{amount}m"
    return f"{amount // MEGABYTE}Mi" if amount and not amount % MEGABYTE else str(amount)


def amounts(quantities: Json) -> Resource:
    return Resource({name: amount(name, value) for name, value in quantities.items()})


def requested(container: Json) -> Resource:
    """Gives a container's requests. Where one is not set, the API server uses the limit, and so does this."""
    resources = container.get("resources", {})
    return amounts(resources.get("limits", {}) | resources.get("requests", {}))


def limited(container: Json) -> Resource:
    """Gives a container's limits."""
    return amounts(container.get("resources", {}).get("limits", {}))


def is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def pod_total(spec: Json, size_of: Callable[[Json], Resource] = requested) -> Resource:
    """Gives the sum of the containers that run together, or the peak while init containers run if that is more."""
    sidecars = peak = Resource()
    for container in spec.get("initContainers", ()):
        if is_sidecar(container):
            sidecars += size_of(container)
        else:
            peak = peak.at_least(sidecars + size_of(container))
    total = peak.at_least(sum(map(size_of, spec.get("containers", ())), sidecars))
    return total.at_least(amounts(spec.get("resources", {}).get("requests", {}))) + amounts(spec.get("overhead", {}))


def in_yarn_units(resource: Resource, millicores_per_vcore: int, whole: Callable[[float], int]) -> Resource:
    """Converts to megabytes, vcores and extended resources.

    `whole` does the rounding. Callers round usage up, and capacity down.
    """
    counted = {name: amount for name, amount in resource.items() if "/" in name}
    if MEMORY in resource:
        counted[MEMORY] = whole(resource[MEMORY] / MEGABYTE)
    return Resource(counted | {VCORES: whole(resource.of(CPU) / millicores_per_vcore)})
