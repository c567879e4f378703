"""Tracks the capacity and usage of each node, and of each pool, which is all the nodes that have one label.

These figures decide what is granted, but kube-scheduler has the last word on where a pod fits.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TypeVar
from weakref import WeakSet

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node, is_node_manager
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.usage import NodeUsage, Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(eq=False)
class SchedulerNode(NodeUsage):
    """Holds one node's capacity and the containers that use it."""

    node: Node | None = None
    # This is None once the node has left the capacity, so what still runs there takes nothing from the other nodes.
    pool: NodeUsage | None = None
    containers: dict[Container, None] = field(default_factory=dict)
    applications: WeakSet[Application] = field(default_factory=WeakSet)  # These have had a container here.
    had_output_at: float = 0  # When a shuffle server or an agent here last said that it has shuffle output.

    def is_wanted(self) -> bool:
        """Says whether an application that has run here is still alive, which a drain waits for (NODE-8)."""
        return bool(self.containers) or any(not each.ended for each in self.applications)


class Capacity:
    """Holds the cluster's capacity, which is either the sum of its usable nodes or a fixed figure."""

    def __init__(self) -> None:
        self.fixed: Resource | None = None
        self.ceiling: Resource | None = None  # An autoscaler may be asked for nodes up to this capacity.
        self.total = Resource()
        self.nodes: dict[str, Node] = {}
        self.non_members: dict[str, Node] = {}  # These nodes are kept for other workloads.
        self.without_shuffle: frozenset[str] = frozenset()  # These nodes have no shuffle server.
        self.left: dict[str, Resource] = {}  # `set_node` reads here what other workloads' pods leave of each node.
        self.labels: Counter[str] = Counter()  # This counts the nodes of each label.
        self.usable: dict[str, SchedulerNode] = {}
        # These are the usable NodeManagers. The one that has waited longest for a container comes first.
        self.node_managers: dict[str, SchedulerNode] = {}
        self.node_manager_at: dict[str, str] = {}  # This has each NodeManager's name, by its host.
        # This is the part of the pools that is on NodeManagers, so it leaves out those that are not RUNNING.
        self.on_node_managers = NodeUsage()
        # These count the containers on every NodeManager, as the queues do. The rest of a queue's usage is in pods.
        self.without_pods = Usage()
        self.masters_without_pods = Usage()
        self._node_manager_sizes: Counter[Resource] = Counter()
        self._overridden: dict[str, SchedulerNode] = {}
        self._sizes: Counter[Resource] = Counter()
        self._largest_node: Resource | None = None
        self._snapshot: Mapping[str, Node] | None = None
        self._hosts: dict[str, SchedulerNode] = {}
        self._pools: dict[str, NodeUsage] = {}
        self._unplaced: dict[str, Usage] = {}  # This adds up, by label, the containers that have no node yet.

    def fix(self, total: Resource) -> None:
        """Sets a fixed capacity, which takes the place of the sum of the nodes."""
        self.fixed = self.total = total
        self.pool("").limit = total

    def set_node(self, name: str, node: Node | None) -> None:
        """Takes the node's present state, or None to forget the node."""
        _set_or_remove(self.non_members, name, None if node is None or node.is_member else node)
        node = node if node and node.is_member else None
        host, before = self.host(name), self.nodes.get(name)
        if (before and before.standing) != (node and node.standing):
            self._snapshot = None
        self._count_in_sums(host, -1)
        host.node, host.limit, host.pool = node, Resource(), self.pool("") if self.fixed else None
        if node and node.state is NodeState.RUNNING:
            host.limit, host.pool = self.left.get(name, node.capability), self.pool(node.label)
        self._count_in_sums(host, 1)
        is_usable = node is not None and node.state is NodeState.RUNNING
        _set_or_remove(self.nodes, name, node)
        _set_or_remove(self.usable, name, host if is_usable else None)
        if is_node_manager(name):
            self._list_node_manager(name, node, host if is_usable else None)
        _set_or_remove(self._overridden, name, host if node and is_usable and node.is_overridden else None)
        _set_or_remove(self._hosts, name, host if node or host.count else None)

    def _list_node_manager(self, name: str, node: Node | None, usable: SchedulerNode | None) -> None:
        _set_or_remove(self.node_managers, name, usable)
        if node and not node.is_gone:
            self.node_manager_at[node.host] = name
        elif self.node_manager_at.get(host := name.partition(":")[0]) == name:
            del self.node_manager_at[host]

    def snapshot(self) -> Mapping[str, Node]:
        """Gives a copy of the nodes. It is the same object until a node changes in a way that masters are told of."""
        if self._snapshot is None:
            self._snapshot = dict(self.nodes)
        return self._snapshot

    @property
    def largest_node(self) -> Resource | None:
        """The most of each resource that any usable Kubernetes node has, or None if that is not known.

        The node that an autoscaler adds next may be of any size under the ceiling.
        """
        if self._largest_node is None and self._sizes and not self.fixed:
            self._largest_node = reduce(Resource.at_least, self._sizes)
        return (self._largest_node or Resource()).at_least(self.ceiling or Resource()) or None

    @property
    def largest_node_manager(self) -> Resource | None:
        return reduce(Resource.at_least, self._node_manager_sizes) if self._node_manager_sizes else None

    @property
    def for_pods(self) -> Resource:
        """The capacity of the Kubernetes nodes."""
        return self.total - self.on_node_managers.limit

    def grown(self, present: Resource) -> Resource:
        """Gives what this capacity may become, if there is an autoscaler."""
        return present.at_least(self.ceiling + self.on_node_managers.limit) if self.ceiling else present

    @property
    def free(self) -> Resource:
        return sum(((pool.limit - pool.used).positive() for pool in self._pools.values()), Resource())

    def host(self, name: str) -> SchedulerNode:
        """Gives a node's usage, and makes it if need be: a pod may be reported on a node that is not known yet."""
        if name not in self._hosts:
            self._hosts[name] = SchedulerNode(pool=self.pool("") if self.fixed else None)
        return self._hosts[name]

    def pool(self, label: str) -> NodeUsage:
        """Gives the usage of all the nodes that have this label. Under a fixed capacity, all labels share one pool."""
        label = "" if self.fixed else label
        if label not in self._pools:
            self._pools[label] = NodeUsage()
        return self._pools[label]

    def usages(self, container: Container) -> list[Usage]:
        """Gives the usages that a container counts against: its node's, or that of unplaced pods, and its pool's."""
        if container.node:
            host = self.host(container.node)
            usages: list[Usage] = [host, host.pool] if host.pool else [host]
            if container.is_on_node_manager:
                usages += [self.without_pods, self.on_node_managers] if host.pool else [self.without_pods]
                usages += [self.masters_without_pods] if container.is_master else []
            return usages
        label = container.request.placement.label
        return [self._unplaced.setdefault(label, Usage()), self.pool(label)]

    def all_usages(self) -> list[Usage]:
        on_node_managers = self.on_node_managers, self.without_pods, self.masters_without_pods
        return [*self._hosts.values(), *self._pools.values(), *self._unplaced.values(), *on_node_managers]

    def admitting(self, placement: Placement) -> Iterator[SchedulerNode]:
        """Gives the usable nodes that this placement allows, however full they are."""
        return (host for host in self.usable.values() if host.node and placement.admits(host.node))

    def past_override(self, size: Resource) -> list[str]:
        """Names the nodes on which this size would exceed the capacity that an administrator has set (NODE-9).

        kube-scheduler does not know that figure, so the pod must be told to avoid them.
        """
        return [name for name, host in self._overridden.items() if host.lacks(size)]

    def fits_all(self, placement: Placement, size: Resource, count: int, used: Callable[[Usage], Resource]) -> bool:
        """Says whether `count` pods of this size fit on the nodes, after the pods that have no node yet.

        `used` gives the usage to assume, so that a caller can ask what would fit if some containers were gone.
        """
        if self.fixed:
            return True
        waiting = self._unplaced.get(placement.label, Usage())
        count += size.times_needed_for(used(waiting))
        for host in self.admitting(placement):
            count -= size.times_within(host.limit - used(host))
            if count <= 0:
                return True
        return False

    def _count_in_sums(self, host: SchedulerNode, sign: int) -> None:
        """Adds a node to the sums that it is part of, or takes it out of them if `sign` is -1."""
        if pool := host.pool:
            pool.used, pool.count = pool.used + host.used.times(sign), pool.count + sign * host.count
            if not self.fixed:
                pool.limit += host.limit.times(sign)
                self.total += host.limit.times(sign)
        if (node := host.node) is None:
            return
        if node.label and not node.is_gone:
            _set_or_remove(self.labels, node.label, self.labels[node.label] + sign or None)
        if node.state is NodeState.RUNNING:
            sizes = self._node_manager_sizes if node.is_node_manager else self._sizes
            _set_or_remove(sizes, node.capability, sizes[node.capability] + sign or None)
            self._largest_node = None
            if node.is_node_manager:
                self.on_node_managers.limit += host.limit.times(sign)
                self.on_node_managers.used += host.used.times(sign)
                self.on_node_managers.count += host.count * sign


def _set_or_remove(mapping: MutableMapping[Key, Value], key: Key, value: Value | None) -> None:
    if value is None:
        mapping.pop(key, None)
    else:
        mapping[key] = value
