"""The room on each node, and on all the nodes of each label. kube-scheduler has the last word on where a pod fits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from weakref import WeakSet

from kubeyarn.core.application import Application
from kubeyarn.core.container import Container
from kubeyarn.core.nodes import Node
from kubeyarn.core.placement import Placement
from kubeyarn.core.resources import Resource
from kubeyarn.core.rooms import Hardware, Room
from kubeyarn.core.states import NodeState


@dataclass(eq=False)
class Host(Hardware):
    node: Node | None = None
    # None for a node that has left the capacity, so what still runs there takes nothing from the rest.
    pool: Hardware | None = None
    containers: dict[Container, None] = field(default_factory=dict)
    guests: WeakSet[Application] = field(default_factory=WeakSet)

    def is_wanted(self) -> bool:
        """NODE-8: whether an application that has run here still lives."""
        return bool(self.containers) or any(not each.ended for each in self.guests)


class Capacity:
    def __init__(self) -> None:
        self.total = Resource()
        self.fixed: Resource | None = None  # An autoscaler brings the nodes, so today's say nothing of what can be had.
        self.nodes: Mapping[str, Node] = {}
        self.labels: set[str] = set()
        self.usable: list[Host] = []
        self.largest_node: Resource | None = None
        self._left: Mapping[str, Resource] = {}
        self._hosts: dict[str, Host] = {}
        self._pools: dict[str, Hardware] = {}
        self._unplaced: dict[str, Room] = {}

    def set_nodes(self, nodes: Mapping[str, Node]) -> None:
        self.nodes, self.labels = nodes, {node.label for node in nodes.values() if not node.is_gone} - {""}
        self.recount()

    def set_left(self, left: Mapping[str, Resource]) -> None:
        """What other people's pods leave of each node."""
        self._left = left
        self.recount()

    @property
    def free(self) -> Resource:
        return sum(((pool.limit - pool.used).positive() for pool in self._pools.values()), Resource())

    def host(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(pool=self.pool("") if self.fixed else None)
        return self._hosts[name]

    def pool(self, label: str) -> Hardware:
        label = "" if self.fixed else label
        if label not in self._pools:
            self._pools[label] = Hardware()
        return self._pools[label]

    def rooms(self, container: Container) -> list[Room]:
        if container.node:
            host = self.host(container.node)
            return [host, host.pool] if host.pool else [host]
        label = container.placement.label
        return [self._unplaced.setdefault(label, Room()), self.pool(label)]

    def admitting(self, placement: Placement) -> list[Host]:
        return [host for host in self.usable if host.node and placement.admits(host.node)]

    def has_node_for(self, placement: Placement) -> bool:
        return not placement.is_confined or bool(self.fixed) or bool(self.admitting(placement))

    def past_override(self, size: Resource) -> list[str]:
        """Nodes that have no room by the administrator's figure, which kube-scheduler does not know (NODE-9)."""
        return [host.node.name for host in self.usable if host.node and host.node.is_overridden and host.short(size)]

    def holds(self, placement: Placement, size: Resource, count: int, used: Callable[[Room], Resource]) -> bool:
        """Whether so many of this size can be laid out on the nodes. Pods that have no node yet come first."""
        if self.fixed:
            return True
        waiting = self._unplaced.get(placement.label, Room())
        count += size.times_needed_for(used(waiting))
        for host in self.admitting(placement):
            count -= size.times_within(host.limit - used(host))
            if count <= 0:
                return True
        return False

    def recount(self) -> None:
        self._hosts = {name: host for name, host in self._hosts.items() if host.count or name in self.nodes}
        for pool in self._pools.values():
            pool.limit, pool.used, pool.count = Resource(), Resource(), 0
        self.usable = []
        for name in sorted(self._hosts.keys() | self.nodes.keys()):
            host, node = self.host(name), self.nodes.get(name)
            host.node, host.limit, host.pool = node, Resource(), self.pool("") if self.fixed else None
            if node and node.state is NodeState.RUNNING:
                host.limit, host.pool = self._left.get(name, node.capability), self.pool(node.label)
                host.pool.limit += host.limit
                self.usable.append(host)
        parts = [(host.pool, host) for host in self._hosts.values() if host.pool]
        for whole, part in (*parts, *((self.pool(label), room) for label, room in self._unplaced.items())):
            whole.used, whole.count = whole.used + part.used, whole.count + part.count
        if self.fixed:
            self.pool("").limit = self.fixed
        self.total = sum((pool.limit for pool in self._pools.values()), Resource())
        sizes = [host.node.capability for host in self.usable if host.node]
        self.largest_node = reduce(Resource.at_least, sizes) if sizes and not self.fixed else None
