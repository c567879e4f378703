"""Nodes as YARN sees them, and the cluster's capacity: what usable nodes have left after other people's pods."""

from collections import defaultdict
from collections.abc import Iterable, Set

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.core.nodes import DEFAULT_RACK, Node
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import NodeState
from kubeyarn.kube.metadata import CONTAINER_ID
from kubeyarn.kube.pods import RACK_LABEL, PodDefaults
from kubeyarn.kube.requests import CPU, amounts, pod_total, with_vcores

OTHER_PODS = {
    "labelSelector": f"!{CONTAINER_ID}",
    "fieldSelector": "spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed",
}
_CONDITION_TAINT = "node.kubernetes.io/"


def _identity(body: Json) -> Json:
    return {name: body["metadata"].get(name) for name in ("namespace", "name", "uid", "resourceVersion")}


def slim_other_pod(pod: Json) -> Json:
    return {"metadata": _identity(pod), "node": pod["spec"]["nodeName"], "takes": pod_total(pod["spec"])}


def slim_node(node: Json, defaults: PodDefaults) -> Json:
    spec, status, labels = node.get("spec", {}), node.get("status", {}), node["metadata"].get("labels", {})
    ready: Json = next((each for each in status.get("conditions", ()) if each["type"] == "Ready"), {})
    taints = [
        taint["key"]
        for taint in spec.get("taints", ())
        if taint["effect"] != "PreferNoSchedule" and taint["key"] not in defaults.tolerated_taints
    ]
    selected = defaults.node_selector.items() <= labels.items()
    is_usable = ready.get("status") == "True" and selected and not taints and not spec.get("unschedulable")
    if is_usable:
        state = NodeState.RUNNING
    elif ready.get("status") == "True" and spec.get("unschedulable"):
        state = NodeState.DECOMMISSIONING
    else:
        state = NodeState.UNHEALTHY
    allocatable = amounts(status.get("allocatable", {}))
    return {
        "metadata": _identity(node),
        "gives": allocatable if is_usable else Resource(),
        "has": allocatable,
        # Any other taint keeps the node for others, so it is no part of the YARN cluster.
        "state": state if selected and all(key.startswith(_CONDITION_TAINT) for key in taints) else None,
        "rack": f"/{labels[RACK_LABEL]}" if RACK_LABEL in labels else DEFAULT_RACK,
        "health": "" if state is not NodeState.UNHEALTHY else ", ".join(taints) or ready.get("message", ""),
        "heard_at": from_time(ready.get("lastHeartbeatTime")) or 0,
        "silent_since": from_time(ready.get("lastTransitionTime")) if ready.get("status") == "Unknown" else None,
    }


def capacity(nodes: Iterable[Json], other_pods: Iterable[Json], millicores_per_vcore: int) -> Resource:
    taken: defaultdict[str, Resource] = defaultdict(Resource)
    for pod in other_pods:
        taken[pod["node"]] += pod["takes"]
    total, vcores = Resource(), 0
    for node in nodes:
        left = node["gives"] - taken[node["metadata"]["name"]]
        total += Resource({name: amount for name, amount in left.items() if amount > 0})
        vcores += max(left.get(CPU, 0), 0) // millicores_per_vcore
    return with_vcores(total, vcores)


def for_yarn(nodes: Iterable[Json], lost: Set[str], millicores_per_vcore: int) -> dict[str, Node]:
    return {
        (name := node["metadata"]["name"]): Node(
            name,
            node["rack"],
            NodeState.LOST if name in lost else node["state"],
            with_vcores(node["has"], node["has"].get(CPU, 0) // millicores_per_vcore),
            node["health"],
            node["heard_at"],
        )
        for node in nodes
        if node["state"]
    }


def usable(nodes: Iterable[Json]) -> set[str]:
    return {node["metadata"]["name"] for node in nodes if node["gives"]}


def lost(nodes: Iterable[Json], silent_before: float) -> set[str]:
    """NODE-6."""
    return {
        node["metadata"]["name"]
        for node in nodes
        if node["silent_since"] is not None and node["silent_since"] <= silent_before
    }
