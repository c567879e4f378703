"""What time makes of a node's state, and of its containers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from kubeyarn.core.capacity import Capacity
from kubeyarn.core.container import Container
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import aborted
from kubeyarn.core.limits import Limits
from kubeyarn.core.nodes import Node
from kubeyarn.core.states import NodeState

# How long a deleted node is still listed. An autoscaler deletes thousands a day.
REMEMBERED_SECONDS = 3600


class Membership:
    def __init__(self, capacity: Capacity, containers: Containers, limits: Limits, clock: Callable[[], float]) -> None:
        self.nodes: dict[str, Node] = {}  # Members or not.
        self._capacity = capacity
        self._containers = containers
        self._limits = limits
        self._clock = clock
        self._seen: Mapping[str, Node] = {}
        self._deleted: dict[str, tuple[float, Node]] = {}
        self._cordoned_at: dict[str, float] = {}

    def observe(self, seen: Mapping[str, Node]) -> None:
        now = self._clock()
        self._deleted = {name: entry for name, entry in self._deleted.items() if name not in seen}
        for name in self._seen.keys() - seen.keys():
            why = f"Its node {name} was deleted."
            self._deleted[name] = (
                now,
                replace(self._seen[name], state=NodeState.DECOMMISSIONED, ending=why, is_gone=True),
            )
        self._cordoned_at = {
            name: node.draining_since or self._cordoned_at.get(name, now)
            for name, node in seen.items()
            if node.state is NodeState.DECOMMISSIONING
        }
        self._seen = seen

    def review(self) -> bool:
        """Whether any node has changed."""
        now = self._clock()
        self._deleted = {name: entry for name, entry in self._deleted.items() if now - entry[0] < REMEMBERED_SECONDS}
        nodes = {name: self._judged(node, now) for name, node in self._seen.items()}
        nodes |= {name: node for name, (_, node) in self._deleted.items()}
        changed, self.nodes = nodes != self.nodes, nodes
        return changed

    def stranded(self) -> dict[str, list[Container]]:
        """By node, the containers that must end if what we know of it is still true."""
        found = {
            name: [each for each in self._capacity.host(name).containers if each.given_up_for != node.ending]
            for name, node in self.nodes.items()
            if node.ending
        }
        return {name: containers for name, containers in found.items() if containers}

    def give_up(self, name: str, containers: Iterable[Container]) -> None:
        """Takes those that were stranded before their node was last read."""
        if (node := self.nodes.get(name)) and node.ending:
            for container in containers:
                if container.node == name:
                    container.given_up_for = node.ending
                    self._containers.stop(container, aborted(node.ending))

    def is_cut_off(self, container: Container) -> bool:
        """Whether nothing will ever say how it ended."""
        node = self.nodes.get(container.node or "")
        return node is not None and node.is_gone and container.given_up_for == node.ending

    def drain_seconds(self, node: Node) -> float | None:
        """None for ever."""
        most = self._limits.decommission if node.drain_seconds is None else node.drain_seconds
        return None if most is None or most < 0 else most

    def _judged(self, node: Node, now: float) -> Node:
        limits = self._limits
        if node.silent_since is not None and now - node.silent_since >= limits.node_expiry:
            why = f"Its node {node.name} was lost: it has not reported for too long."
            return replace(node, state=NodeState.LOST, ending=why, is_gone=True)
        if node.sick_since is not None and now - node.sick_since >= limits.node_sickness:
            return replace(node, ending=f"Its node {node.name} is unhealthy: {node.health}")
        if node.state is not NodeState.DECOMMISSIONING:
            return node
        most = self.drain_seconds(node)
        if most is not None and most <= now - self._cordoned_at[node.name]:
            why = f"Its node {node.name} was decommissioned, after {most:g} s of waiting for its containers."
            return replace(node, state=NodeState.DECOMMISSIONED, ending=why)
        return node if self._capacity.host(node.name).is_wanted() else replace(node, state=NodeState.DECOMMISSIONED)
