"""Turns a container's placement, which is YARN's hosts, racks, node label and blacklist, into node affinity."""

import re
from collections.abc import Iterable, Mapping, Sequence

from kubeyarn.api.model import Json
from kubeyarn.api.values import LABEL_PATTERN
from kubeyarn.core.model.node import DEFAULT_RACK
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.kube.client.metadata import NODE_LABEL

RACK_LABEL = "topology.kubernetes.io/zone"
_NAME = "metadata.name"
_NODE_NAME = re.compile(r"[a-z0-9]([-a-z0-9]{0,251}[a-z0-9])?")


def place(spec: Json, placement: Placement, selector: Mapping[str, str], full_nodes: Sequence[str]) -> None:
    """Adds the placement to a pod's spec, on top of any affinity that its template has.

    Hosts and racks are required if the placement is strict, and preferred otherwise. `selector` is the operator's own
    node selector, and `full_nodes` are nodes that have no capacity for the pod just now.
    """
    affinity = spec.setdefault("affinity", {}).setdefault("nodeAffinity", {})
    label = (
        _requirement(NODE_LABEL, "In", placement.label) if placement.label else _requirement(NODE_LABEL, "DoesNotExist")
    )
    _require(
        affinity, [{"matchExpressions": [label, *(_requirement(key, "In", value) for key, value in selector.items())]}]
    )
    # matchFields takes one value, so each host is a term of its own.
    hosts = [{"matchFields": [_requirement(_NAME, "In", name)]} for name in _hosts(placement.places)]
    racks = (
        [{"matchExpressions": [_requirement(RACK_LABEL, "In", *zones)]}] if (zones := _zones(placement.places)) else []
    )
    if DEFAULT_RACK in placement.places:
        racks.append({"matchExpressions": [_requirement(RACK_LABEL, "DoesNotExist")]})
    not_avoided = _not_on(sorted(placement.avoid))
    if placement.is_strict:
        named = [term for term in hosts if term["matchFields"][0]["values"][0] not in placement.avoid]
        choices = [*named, *(term | not_avoided for term in racks)]
        _require(affinity, choices or [{"matchExpressions": [_requirement(RACK_LABEL, each) for each in _NEITHER]}])
    elif not_avoided:
        _require(affinity, [not_avoided])
    if zones := _zones(sorted(placement.avoid)):
        _require(affinity, [{"matchExpressions": [_requirement(RACK_LABEL, "NotIn", *zones)]}])
    if DEFAULT_RACK in placement.avoid:
        _require(affinity, [{"matchExpressions": [_requirement(RACK_LABEL, "Exists")]}])
    preferences = [*((100, term) for term in hosts), *((50, term) for term in racks)]
    # This is only a preference, because a pod's affinity cannot change, and those nodes will have capacity again.
    preferences += [(100, _not_on(full_nodes))] if full_nodes else []
    if preferences:
        preferred = affinity.setdefault("preferredDuringSchedulingIgnoredDuringExecution", [])
        preferred += [{"weight": weight, "preference": term} for weight, term in preferences]


_NEITHER = "Exists", "DoesNotExist"  # No node matches both.


def _requirement(key: str, operator: str, *values: str) -> Json:
    return {"key": key, "operator": operator} | ({"values": list(values)} if values else {})


def _zones(names: Iterable[str]) -> list[str]:
    """Gives the zones that the racks among these names stand for.

    A master may send any name, and Kubernetes would refuse the whole pod for an invalid one, so those are left out.
    """
    zones = (name[1:] for name in names if is_rack(name) and name != DEFAULT_RACK)
    return [zone for zone in zones if re.fullmatch(LABEL_PATTERN, zone)]


def _hosts(names: Iterable[str]) -> list[str]:
    """Gives those of the names that a node could have, for the same reason as in `_zones`."""
    return [name for name in names if all(map(_NODE_NAME.fullmatch, name.split("."))) and len(name) <= 253]


def _not_on(names: Iterable[str]) -> Json:
    return {"matchFields": tests} if (tests := [_requirement(_NAME, "NotIn", name) for name in _hosts(names)]) else {}


def _require(affinity: Json, choices: list[Json]) -> None:
    """Narrows the nodes to those that also match one of the choices. Terms are ORed, so each is paired with each."""
    required = affinity.setdefault("requiredDuringSchedulingIgnoredDuringExecution", {})
    required["nodeSelectorTerms"] = [
        {part: [*term.get(part, ()), *choice.get(part, ())] for part in sorted(term.keys() | choice.keys())}
        for term in required.get("nodeSelectorTerms") or [{}]
        for choice in choices
    ]
