"""What time makes of a node's state, and of its containers.

Its watch may not have told us yet that a node is back, and an ending cannot be undone. So nothing is given up before
the node has been read afresh.
"""

from collections.abc import Callable, Mapping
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
        self.suspects: dict[str, list[Container]] = {}  # Nodes to read, each with the containers that this decides.
        self._capacity = capacity
        self._containers = containers
        self._limits = limits
        self._clock = clock
        self._seen: Mapping[str, Node] = {}
        self._deleted: dict[str, tuple[float, Node]] = {}
        self._cordoned_at: dict[str, float] = {}
        self._read: dict[str, list[Container]] = {}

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

    def was_read(self, name: str, containers: list[Container]) -> None:
        """Takes one of the `suspects` as it was before the read, which must be observed before the next review."""
        self._read[name] = containers

    def review(self) -> bool:
        """Whether any node has changed."""
        now = self._clock()
        self._deleted = {name: entry for name, entry in self._deleted.items() if now - entry[0] < REMEMBERED_SECONDS}
        nodes = {name: self._judged(node, now) for name, node in self._seen.items()}
        nodes |= {name: node for name, (_, node) in self._deleted.items()}
        self.suspects = {}
        nodes |= {name: self._as_far_as_known(node) for name, node in nodes.items() if node.ending}
        changed, self.nodes, self._read = nodes != self.nodes, nodes, {}
        return changed

    def is_cut_off(self, container: Container) -> bool:
        """Whether nothing will ever say how it ended."""
        return container.is_given_up and (node := self.nodes.get(container.node or "")) is not None and node.is_gone

    def drain_seconds(self, node: Node) -> float | None:
        """None for ever."""
        most = self._limits.decommission if node.drain_seconds is None else node.drain_seconds
        return None if most is None or most < 0 else most

    def _as_far_as_known(self, node: Node) -> Node:
        """Takes one that is due to end its containers, and ends those that a read has decided."""
        name, before = node.name, self.nodes.get(node.name)
        containers = self._capacity.host(name).containers
        for container in [each for each in self._read.get(name, ()) if each in containers]:
            container.is_given_up = True
            self._containers.stop(container, aborted(node.ending))
        is_fresh = name in self._read or name in self._deleted or not self.nodes  # The first are from a list.
        is_known = is_fresh or (before is not None and before.standing == node.standing)
        if (rest := [each for each in containers if not each.is_given_up]) or not is_known:
            self.suspects[name] = rest
        if is_known:
            return node
        return before if before and before.state is node.state else self._seen[name]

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
