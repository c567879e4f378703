"""Chooses between a pod and a NodeManager, and among the NodeManagers.

kube-scheduler places pods. A NodeManager runs whatever it is given, so there the count of its capacity is all that
keeps it from being overfilled.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.scheduler.scheduler import Scheduler


@dataclass(eq=False)
class NodeManagerChoice:
    """Chooses a container's machine: first by the hosts that it names, then by its queue's preference, then in turn."""

    scheduler: Scheduler

    def choose(self, container: Container, placement: Placement) -> Node | None:
        """Gives the NodeManager for a container that is next, or None if it is to have a pod or to wait."""
        use, node_managers = placement.requirements.node_managers, self.scheduler.capacity.node_managers
        if use is NodeManagerUse.NEVER or self.scheduler.tracker.lacks_for_master(container, is_pod=False):
            return None
        hosts = tuple(each for each in placement.places if not is_rack(each))
        node = next(self._with_space(container, placement, hosts), None)
        if node is None and not self._prefers_pod(container, placement, hosts):
            node = self._in_turn(container, placement)
        if node:
            node_managers[node.name] = node_managers.pop(node.name)
        return node

    def _prefers_pod(self, container: Container, placement: Placement, hosts: tuple[str, ...]) -> bool:
        scheduler, size = self.scheduler, self.scheduler.tracker.counted(container.size)
        if container.ask and scheduler.pod_obstacle(container.ask):
            return False
        if placement.requirements.node_managers is NodeManagerUse.FALLBACK:
            return scheduler.fit.has_space_for_pod(placement, size)
        return bool(hosts) and scheduler.fit.has_space_for_pod(replace(placement, places=hosts, is_strict=True), size)

    def _in_turn(self, container: Container, placement: Placement) -> Node | None:
        """Gives the NodeManager that has waited longest for a container, in a preferred rack if one has space."""
        scheduler, first = self.scheduler, None
        if not scheduler.fit.has_space_on_node_manager(placement, scheduler.tracker.counted(container.size)):
            return None
        racks = set(filter(is_rack, placement.places))
        for node in self._with_space(container, placement, scheduler.capacity.node_managers):
            if (not racks or node.rack in racks) and not (container.is_master and node.has_failed_launch):
                return node
            first = first or node
        return first

    def _with_space(self, container: Container, placement: Placement, names: Iterable[str]) -> Iterator[Node]:
        size = self.scheduler.tracker.counted(container.capability)
        for host in filter(None, map(self.scheduler.capacity.node_managers.get, names)):
            if host.node and not host.lacks(size) and placement.admits(host.node):
                yield host.node
