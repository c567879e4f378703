"""Converts a Kubernetes node to YARN's view of it, and works out what other people's pods leave of its capacity."""

import math
import re
from dataclasses import replace

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.api.values import MEMORY_PATTERN, from_time
from kubeyarn.core.model.node import DEFAULT_RACK, Node, Taint
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.kube.client.metadata import CONTAINER_ID, NODE_LABEL, PLACEHOLDER, identity_of
from kubeyarn.kube.convert.node_addresses import addresses_of
from kubeyarn.kube.pods.affinity import RACK_LABEL
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.kube.pods.requests import MEGABYTE, STORAGE, amount, amounts, in_yarn_units, pod_total

CAPACITY, DECOMMISSION = f"{GROUP}/capacity", f"{GROUP}/decommission-seconds"
# This selects the pods that are not ours, and that take up resources on a node.
OTHER_PODS = {
    "labelSelector": f"!{CONTAINER_ID},!{PLACEHOLDER}",
    "fieldSelector": "spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed",
}
_CONDITION_TAINT = "node.kubernetes.io/"  # Kubernetes itself sets the taints that begin with this.
# Cluster Autoscaler and Karpenter set these in place of a cordon, before they drain a node and remove it.
_REMOVAL_TAINTS = {"ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"}


def slim_other_pod(pod: Json) -> Json:
    """Keeps only where someone else's pod runs, and what it takes there."""
    return {"metadata": identity_of(pod), "node": pod["spec"]["nodeName"], "takes": pod_total(pod["spec"])}


def slim_node(node: Json, defaults: PodDefaults) -> Json:
    """Gives what the informer keeps of a node.

    That is the core's Node, its allocatable resources (`has`), an administrator's `override` of them, the `faults` in
    its annotations, and its `addresses`.
    """
    spec, status, metadata = node.get("spec", {}), node.get("status", {}), node["metadata"]
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    ready: Json = next((each for each in status.get("conditions", ()) if each["type"] == "Ready"), {})
    taints = {
        taint["key"]: taint
        for taint in spec.get("taints", ())
        if taint["effect"] != "PreferNoSchedule" and taint["key"] not in defaults.tolerated_taints
    }
    if ready.get("status") != "True":
        state, health = NodeState.UNHEALTHY, quote(ready.get("message")) or "it is not Ready"
    elif spec.get("unschedulable") or taints.keys() & _REMOVAL_TAINTS:
        state, health = NodeState.DECOMMISSIONING, ""
    else:
        state, health = NodeState.UNHEALTHY if taints else NodeState.RUNNING, ", ".join(taints)
    allocatable, since = amounts(status.get("allocatable", {})), from_time(ready.get("lastTransitionTime"))
    selected = defaults.node_selector.items() <= labels.items()
    found = Node(
        metadata["name"],
        f"/{labels[RACK_LABEL]}" if labels.get(RACK_LABEL) else DEFAULT_RACK,
        state,
        in_yarn_units(allocatable, defaults.millicores_per_vcore, math.floor),
        health,
        last_heartbeat=from_time(ready.get("lastHeartbeatTime")) or 0,
        label=labels.get(NODE_LABEL, ""),
        # A taint that someone set on purpose reserves the node for other workloads.
        is_member=selected and all(key.startswith(_CONDITION_TAINT) for key in taints.keys() - _REMOVAL_TAINTS),
        is_selected=selected,
        labels=labels,
        taints=tuple(Taint(key, each.get("value", ""), each["effect"]) for key, each in taints.items()),
        storage=allocatable.get(STORAGE),
        silent_since=since if ready.get("status") == "Unknown" else None,
        sick_since=since if ready.get("status") == "False" else None,
        draining_since=from_time(taints.get(f"{_CONDITION_TAINT}unschedulable", {}).get("timeAdded")),
    )
    override, faults = Resource(), []
    try:
        override = _override(annotations.get(CAPACITY, ""))
    except ValueError as error:
        faults.append(f"its annotation {CAPACITY} is not used: {error}; write it like memory=8Gi,vcores=4")
    if re.fullmatch(r"-?[0-9]{1,10}", seconds := annotations.get(DECOMMISSION, "").strip()):
        found = replace(found, drain_seconds=int(seconds))
    elif seconds:
        faults.append(f"its annotation {DECOMMISSION} is not used: {seconds[:40]!r} is not a whole number")
    found = replace(
        found,
        capability=Resource({**found.capability, **override}),
        is_overridden=bool(override),
        health="; ".join(filter(None, [health, *faults])),
    )
    kept = {"node": found, "has": allocatable, "override": override, "faults": faults, "addresses": addresses_of(node)}
    return {"metadata": identity_of(node), **kept}


def _override(text: str) -> Resource:
    """Parses an administrator's figures for a node, such as `memory=8Gi,vcores=4`, which beat its own (NODE-9)."""
    given = {}
    for part in filter(str.strip, text.split(",")):
        name, _, value = map(str.strip, part.partition("="))
        if name == MEMORY and (value == "0" or re.fullmatch(MEMORY_PATTERN, value)):
            given[name] = amount(name, value) // MEGABYTE
        elif (name == VCORES or "/" in name) and re.fullmatch("[0-9]{1,7}", value):
            given[name] = int(value)
        else:
            raise ValueError(f"{part.strip()[:80]!r} is not a resource and an amount")
    return Resource(given)


def left(node: Json, taken: Resource, millicores_per_vcore: int) -> Resource:
    """Gives what YARN may use of a node, after other people's pods have `taken` their part.

    An override already says what YARN may use, so nothing is subtracted from it.
    """
    free = in_yarn_units((node["has"] - taken).positive(), millicores_per_vcore, math.floor)
    return Resource({**free, **node["override"]})
