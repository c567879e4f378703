"""Turns a Hadoop master's counts for hosts and racks into the placement of each pod (ALLOC-3, ALLOC-4)."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import DEFAULT_RACK, Node
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.records.states import NodeState

# Each is a term in the pod's affinity.
MAX_PLACES = 64


@dataclass(eq=False)
class Locality:
    """The entries of one priority and request id. A host is known by its node's name."""

    counts: Counter[str] = field(default_factory=Counter)
    closed: set[str] = field(default_factory=set)  # Racks in which only the named hosts will do.

    def put(self, name: str, count: int, *, relax: bool) -> None:
        self.counts[name] = count
        self.closed.discard(name)
        if not count:
            del self.counts[name]
        elif is_rack(name) and not relax:
            self.closed.add(name)

    def take(self, node: Node) -> dict[str, bool]:
        """A grant lowers its host's count and its rack's. Gives those entries, each with its `relax`."""
        met = {name: name not in self.closed for name in self._met(node, self.counts)}
        for name, relax in met.items():
            self.put(name, self.counts[name] - 1, relax=relax)
        return met

    def names(self, node: Node) -> bool:
        return bool(self._met(node, self.counts))

    def next(
        self, wanted: Placement, count: int, coming: Iterable[Container], nodes: Mapping[str, Node]
    ) -> Placement | None:
        """`count` is how many are yet to be placed. None if it is strict and no usable node is left to name."""
        left = self.counts.copy()
        for container in coming:
            if placed := nodes.get(container.node or ""):
                left.subtract(self._met(placed, left))
            elif container.id is not None:
                left.subtract(container.request.placement.places)  # It may yet land on any of them.
        anywhere = replace(wanted, is_strict=False)

        def is_usable(node: Node) -> bool:
            return node.state is NodeState.RUNNING and anywhere.admits(node)

        named = sorted(name for name, wanted_there in left.items() if wanted_there > 0)
        hosts = [name for name in named if name in nodes and is_usable(nodes[name])]
        hosts = [name for name in hosts if name in self._met(nodes[name], left)]
        racks = [name for name in named if is_rack(name) and name not in self.closed]
        racks = _with_a_node([each for each in racks if wanted.is_strict or each != DEFAULT_RACK], nodes, is_usable)
        # Hosts that outnumber the containers are alternatives, as a block's replicas are. Else each pod gets its own.
        choices = -(-sum(left[name] for name in hosts) // max(count, 1))
        hosts = sorted(hosts, key=lambda name: -left[name])[: min(choices, MAX_PLACES)]
        if wanted.is_strict and not hosts and not racks:
            return None
        return replace(wanted, places=(*hosts, *racks[:MAX_PLACES]))

    def _met(self, node: Node, counts: Counter[str]) -> tuple[str, ...]:
        """The entries that a container on this node answers."""
        # A client with no topology script takes every host to be in the default rack.
        rack = node.rack if counts[node.rack] > 0 else DEFAULT_RACK
        if counts[node.name] > 0 and counts[rack] > 0:
            return node.name, rack
        return (node.rack,) if counts[node.rack] > 0 and node.rack not in self.closed else ()


def _with_a_node(racks: list[str], nodes: Mapping[str, Node], is_usable: Callable[[Node], bool]) -> list[str]:
    """The racks that have a usable node. It runs for each grant, so it looks at no more nodes than it must."""
    lacking = set(racks)
    for node in nodes.values():
        if not lacking:
            break
        if node.rack in lacking and is_usable(node):
            lacking.remove(node.rack)
    return [rack for rack in racks if rack not in lacking]
