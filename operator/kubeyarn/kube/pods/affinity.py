"""Turns a container's placement, which is YARN's hosts, racks, node label and blacklist, into node affinity.

It uses as few keys as it can, and no `matchFields`. Karpenter does not read those, and GKE Autopilot refuses a pod that
names a key outside its own list.
"""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kubeyarn.api.model import Json
from kubeyarn.api.values import LABEL_PATTERN
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.node import DEFAULT_RACK, Node
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.kube.client.metadata import NODE_LABEL

RACK_LABEL = "topology.kubernetes.io/zone"
HOST_NAME_LABEL = "kubernetes.io/hostname"
_NEITHER = "Exists", "DoesNotExist"  # No node matches both.


class Nodes(NamedTuple):
    """What affinity depends on of the cluster's nodes."""

    by_name: Mapping[str, Node]
    have_labels: bool  # Some node has a node label, or may come with one.
    full: Sequence[str] = ()  # These have no capacity for the pod just now.

    @classmethod
    def of(cls, cluster: Cluster, full: Sequence[str] = ()) -> "Nodes":
        return cls(ChainMap(cluster.capacity.nodes, cluster.capacity.non_members), cluster.has_node_labels, full)

    def host_names(self, names: Iterable[str]) -> list[str]:
        """Gives each node's host name, which need not be its name. One that is not known yet is taken to be."""
        known = self.by_name
        return _valid(known[name].labels.get(HOST_NAME_LABEL, name) if name in known else name for name in names)


def place(spec: Json, placement: Placement, selector: Mapping[str, str], nodes: Nodes) -> None:
    """Adds the placement to a pod's spec, on top of any affinity that its template has.

    Hosts and racks are required if the placement is strict, and preferred otherwise. `selector` is the operator's own
    node selector.
    """
    always = [requirement(key, "In", value) for key, value in selector.items()]
    if placement.label:
        always.append(requirement(NODE_LABEL, "In", placement.label))
    elif nodes.have_labels:
        always.append(requirement(NODE_LABEL, "DoesNotExist"))
    always += _unless_empty(HOST_NAME_LABEL, "NotIn", nodes.host_names(sorted(placement.avoid)))
    always += _unless_empty(RACK_LABEL, "NotIn", _zones(sorted(placement.avoid)))
    if DEFAULT_RACK in placement.avoid:
        always.append(requirement(RACK_LABEL, "Exists"))
    hosts = _unless_empty(HOST_NAME_LABEL, "In", nodes.host_names(placement.places))
    racks = _unless_empty(RACK_LABEL, "In", _zones(placement.places))
    if DEFAULT_RACK in placement.places:
        racks.append(requirement(RACK_LABEL, "DoesNotExist"))

    if placement.is_strict:
        choices = [[each] for each in (*hosts, *racks)] or [[requirement(RACK_LABEL, each) for each in _NEITHER]]
        _require(spec, [[*always, *each] for each in choices])
    elif always:
        _require(spec, [always])
    # Full nodes are only avoided by preference, because a pod's affinity cannot change, and they will have space again.
    not_full = _unless_empty(HOST_NAME_LABEL, "NotIn", nodes.host_names(nodes.full))
    for weight, preferences in ((100, hosts), (50, racks), (100, not_full)):
        for each in preferences:
            preferred = _node_affinity(spec).setdefault("preferredDuringSchedulingIgnoredDuringExecution", [])
            preferred.append({"weight": weight, "preference": {"matchExpressions": [each]}})


def requirement(key: str, operator: str, *values: str) -> Json:
    return {"key": key, "operator": operator} | ({"values": list(values)} if values else {})


def _unless_empty(key: str, operator: str, values: list[str]) -> list[Json]:
    return [requirement(key, operator, *values)] if values else []


def _zones(names: Iterable[str]) -> list[str]:
    """Gives the zones that the racks among these names stand for."""
    return _valid(name[1:] for name in names if is_rack(name) and name != DEFAULT_RACK)


def _valid(values: Iterable[str]) -> list[str]:
    """A master may send any name, and Kubernetes would refuse the whole pod for one that no label can have."""
    return [each for each in values if re.fullmatch(LABEL_PATTERN, each)]


def _node_affinity(spec: Json) -> Json:
    found: Json = spec.setdefault("affinity", {}).setdefault("nodeAffinity", {})
    return found


def _require(spec: Json, choices: list[list[Json]]) -> None:
    """Narrows the nodes to those that also match one of the choices. Terms are ORed, so each is paired with each."""
    required = _node_affinity(spec).setdefault("requiredDuringSchedulingIgnoredDuringExecution", {})
    required["nodeSelectorTerms"] = [
        term | {"matchExpressions": [*term.get("matchExpressions", ()), *choice]}
        for term in required.get("nodeSelectorTerms") or [{}]
        for choice in choices
    ]
