"""The room on each node, and on all the nodes of each label. kube-scheduler has the last word on where a pod fits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeVar
from weakref import WeakSet

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.usage import NodeUsage, Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(eq=False)
class SchedulerNode(NodeUsage):
    node: Node | None = None
    # None for a node that has left the capacity, so what still runs there takes nothing from the rest.
    pool: NodeUsage | None = None
    containers: dict[Container, None] = field(default_factory=dict)
    guests: WeakSet[Application] = field(default_factory=WeakSet)

    def is_wanted(self) -> bool:
        """NODE-8: whether an application that has run here still lives."""
        return bool(self.containers) or any(not each.ended for each in self.guests)


class Capacity:
    def __init__(self) -> None:
        self.fixed: Resource | None = None  # An autoscaler brings the nodes, so today's say nothing of what can be had.
        self.total = Resource()
        self.nodes: dict[str, Node] = {}
        self.outsiders: dict[str, Node] = {}  # Those that are kept for others.
        self.without_shuffle: frozenset[str] = frozenset()  # The nodes that have no shuffle server.
        self.left: dict[str, Resource] = {}  # What other people's pods leave of each node, for the next `set_node`.
        self.labels: Counter[str] = Counter()  # Each with its number of nodes.
        self.usable: dict[str, SchedulerNode] = {}
        self._overridden: dict[str, SchedulerNode] = {}
        self._sizes: Counter[Resource] = Counter()
        self._largest_node: Resource | None = None
        self._snapshot: Mapping[str, Node] | None = None
        self._hosts: dict[str, SchedulerNode] = {}
        self._pools: dict[str, NodeUsage] = {}
        self._unplaced: dict[str, Usage] = {}

    def fix(self, total: Resource) -> None:
        self.fixed = self.total = total
        self.pool("").limit = total

    def set_node(self, name: str, node: Node | None) -> None:
        """Takes the node as it now is, or None if it is forgotten."""
        _set_entry(self.outsiders, name, None if node is None or node.is_member else node)
        node = node if node and node.is_member else None
        host, before = self.host(name), self.nodes.get(name)
        if (before and before.standing) != (node and node.standing):
            self._snapshot = None
        self._count(host, -1)
        host.node, host.limit, host.pool = node, Resource(), self.pool("") if self.fixed else None
        if node and node.state is NodeState.RUNNING:
            host.limit, host.pool = self.left.get(name, node.capability), self.pool(node.label)
        self._count(host, 1)
        is_usable = node is not None and node.state is NodeState.RUNNING
        _set_entry(self.nodes, name, node)
        _set_entry(self.usable, name, host if is_usable else None)
        _set_entry(self._overridden, name, host if node and is_usable and node.is_overridden else None)
        _set_entry(self._hosts, name, host if node or host.count else None)

    def snapshot(self) -> Mapping[str, Node]:
        """A copy of the nodes, which stays the same object until one changes in a way that masters are told of."""
        if self._snapshot is None:
            self._snapshot = dict(self.nodes)
        return self._snapshot

    @property
    def largest_node(self) -> Resource | None:
        if self._largest_node is None and self._sizes and not self.fixed:
            self._largest_node = reduce(Resource.at_least, self._sizes)
        return self._largest_node

    @property
    def free(self) -> Resource:
        return sum(((pool.limit - pool.used).positive() for pool in self._pools.values()), Resource())

    def host(self, name: str) -> SchedulerNode:
        if name not in self._hosts:
            self._hosts[name] = SchedulerNode(pool=self.pool("") if self.fixed else None)
        return self._hosts[name]

    def pool(self, label: str) -> NodeUsage:
        label = "" if self.fixed else label
        if label not in self._pools:
            self._pools[label] = NodeUsage()
        return self._pools[label]

    def usages(self, container: Container) -> list[Usage]:
        if container.node:
            host = self.host(container.node)
            return [host, host.pool] if host.pool else [host]
        label = container.request.placement.label
        return [self._unplaced.setdefault(label, Usage()), self.pool(label)]

    def all_usages(self) -> list[Usage]:
        return [*self._hosts.values(), *self._pools.values(), *self._unplaced.values()]

    def admitting(self, placement: Placement) -> Iterator[SchedulerNode]:
        return (host for host in self.usable.values() if host.node and placement.admits(host.node))

    def past_override(self, size: Resource) -> list[str]:
        """Nodes that have no room by the administrator's figure, which kube-scheduler does not know (NODE-9)."""
        return [name for name, host in self._overridden.items() if host.lacks(size)]

    def fits_all(self, placement: Placement, size: Resource, count: int, used: Callable[[Usage], Resource]) -> bool:
        """Whether so many of this size can be laid out on the nodes. Pods that have no node yet come first."""
        if self.fixed:
            return True
        waiting = self._unplaced.get(placement.label, Usage())
        count += size.times_needed_for(used(waiting))
        for host in self.admitting(placement):
            count -= size.times_within(host.limit - used(host))
            if count <= 0:
                return True
        return False

    def _count(self, host: SchedulerNode, sign: int) -> None:
        """Adds a host to the sums that it is part of, or takes it out of them."""
        if pool := host.pool:
            pool.used, pool.count = pool.used + host.used.times(sign), pool.count + sign * host.count
            if not self.fixed:
                pool.limit += host.limit.times(sign)
                self.total += host.limit.times(sign)
        if (node := host.node) is None:
            return
        if node.label and not node.is_gone:
            _set_entry(self.labels, node.label, self.labels[node.label] + sign or None)
        if node.state is NodeState.RUNNING:
            _set_entry(self._sizes, node.capability, self._sizes[node.capability] + sign or None)
            self._largest_node = None


def _set_entry(entries: MutableMapping[Key, Value], key: Key, value: Value | None) -> None:
    if value is None:
        entries.pop(key, None)
    else:
        entries[key] = value
