"""Shrinks a pod that stays only to serve shuffle output.

Only the requests are lowered. A kubelet refuses a memory limit below what is in use, and that includes the cached pages
of the very files that are served. An agent that uses more than it requests is also the first that its kubelet evicts if
the node runs out of memory, which is right, since Spark can compute the output again.
"""

import math

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import MEMORY, Resource
from kubeyarn.kube.pods.agent import AGENT
from kubeyarn.kube.pods.requests import CPU, amounts, in_yarn_units, pod_total, requested
from kubeyarn.kube.pods.spec import MAIN


def patch(pod: Json) -> list[Json]:
    """Gives the containers for a resize."""
    return [
        {"name": each["name"], "resources": {"requests": dict.fromkeys(requested(each).keys() & {MEMORY, CPU}, "0")}}
        for each in _own(pod["spec"]["containers"])
    ]


def is_lowered(container: Json) -> bool:
    """Whether a container of a pod's spec or of its status requests no memory."""
    return not amounts(container.get("allocatedResources", {})).get(MEMORY, requested(container).of(MEMORY))


def is_asked(pod: Json) -> bool:
    """Whether the pod's spec has the lowered requests."""
    return all(map(is_lowered, _own(pod["spec"]["containers"])))


def is_done(pod: Json) -> bool:
    """Whether the kubelet has applied the lowered requests too."""
    return is_asked(pod) and all(map(is_lowered, _own(pod["status"].get("containerStatuses", []))))


def rest(pod: Json, millicores_per_vcore: int) -> Resource:
    """Gives what the pod still takes for its sidecars, its init containers and its extended resources."""
    return in_yarn_units(pod_total(pod["spec"]), millicores_per_vcore, math.ceil).positive()


def _own(containers: list[Json]) -> list[Json]:
    return [each for each in containers if each["name"] in (MAIN, AGENT)]
