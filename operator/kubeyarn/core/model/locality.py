"""Turns a Hadoop master's counts for hosts and racks into the placement of each pod (ALLOC-3, ALLOC-4).

A master says how many containers it wants on each host, in each rack, and in all. YARN matches those counts against
each node that reports. Here kube-scheduler chooses the node, so each pod gets an affinity for the hosts and racks whose
counts are not met yet.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import DEFAULT_RACK, Node
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.records.states import NodeState

# A pod names at most this many hosts and this many racks, because each is a term in its affinity.
MAX_PLACES = 64


@dataclass(eq=False)
class Locality:
    """The counts by host and rack for one priority and request id.

    A NodeManager's count is kept under its host, without the port, so that it holds when that leaves and joins again.
    """

    counts: Counter[str] = field(default_factory=Counter)
    unrelaxed_racks: set[str] = field(default_factory=set)  # In these, only the named hosts will do.

    def put(self, name: str, count: int, *, relax: bool) -> None:
        """Sets the count for a host or a rack. `relax` is YARN's relaxLocality."""
        self.counts[name] = count
        self.unrelaxed_racks.discard(name)
        if not count:
            del self.counts[name]
        elif is_rack(name) and not relax:
            self.unrelaxed_racks.add(name)

    def take(self, node: Node) -> dict[str, bool]:
        """Lowers the counts that a container on this node meets, and gives their names, each with its `relax`."""
        met = {name: name not in self.unrelaxed_racks for name in self._met(node, self.counts)}
        for name, relax in met.items():
            self.put(name, self.counts[name] - 1, relax=relax)
        return met

    def names(self, node: Node) -> bool:
        """Whether a container on this node would meet any of the counts."""
        return bool(self._met(node, self.counts))

    def wants_all(self, places: Iterable[str]) -> bool:
        """Whether each of these places of a pod still has a count."""
        return all(self.counts[_counted_as(name)] for name in places)

    def next(
        self,
        wanted: Placement,
        count: int,
        coming: Iterable[Container],
        nodes: Mapping[str, Node],
        node_manager_at: Mapping[str, str],
    ) -> Placement | None:
        """Adds hosts and racks to `wanted` for the next pod, or gives None if it is strict and none is usable.

        `count` is how many containers are yet to be placed, and `coming` has those that are already on their way.
        `node_manager_at` has the name of each NodeManager that may be used, by its host.
        """
        left = self.counts.copy()
        for container in coming:
            if placed := nodes.get(container.node or ""):
                left.subtract(self._met(placed, left))
            elif container.id is not None:
                left.subtract(map(_counted_as, container.request.placement.places))  # It may yet land on any of them.
        anywhere = replace(wanted, is_strict=False)

        def is_usable(node: Node) -> bool:
            return node.state is NodeState.RUNNING and anywhere.admits(node)

        named = sorted(name for name, wanted_there in left.items() if wanted_there > 0)
        node_at = {name: node for name in named if (node := nodes.get(node_manager_at.get(name, name)))}
        hosts = [name for name, node in node_at.items() if is_usable(node) and name in self._met(node, left)]
        racks = [name for name in named if is_rack(name) and name not in self.unrelaxed_racks]
        racks = _with_a_node([each for each in racks if wanted.is_strict or each != DEFAULT_RACK], nodes, is_usable)
        # If the hosts outnumber the containers they are alternatives, as the replicas of a block are.
        # Otherwise each pod gets a host of its own.
        choices = -(-sum(left[name] for name in hosts) // max(count, 1))
        hosts = sorted(hosts, key=lambda name: -left[name])[: min(choices, MAX_PLACES)]
        if wanted.is_strict and not hosts and not racks:
            return None
        return replace(wanted, places=(*(node_at[name].name for name in hosts), *racks[:MAX_PLACES]))

    def _met(self, node: Node, counts: Counter[str]) -> tuple[str, ...]:
        """Gives the host and the rack whose counts a container on this node would meet."""
        # A client with no topology script takes every host to be in the default rack.
        rack = node.rack if counts[node.rack] > 0 else DEFAULT_RACK
        if counts[host := node.host] > 0 and counts[rack] > 0:
            return host, rack
        return (node.rack,) if counts[node.rack] > 0 and node.rack not in self.unrelaxed_racks else ()


def _counted_as(place: str) -> str:
    """Gives the name under which a rack or a node has its count."""
    return place if is_rack(place) else place.partition(":")[0]


def _with_a_node(racks: list[str], nodes: Mapping[str, Node], is_usable: Callable[[Node], bool]) -> list[str]:
    """Keeps the racks that have a usable node. It runs for each grant, so it stops as early as it can."""
    lacking = set(racks)
    for node in nodes.values():
        if not lacking:
            break
        if node.rack in lacking and is_usable(node):
            lacking.remove(node.rack)
    return [rack for rack in racks if rack not in lacking]
