"""What time makes of a node's state, and of its containers.

Its watch may not have told us yet that a node is back, and an ending cannot be undone. So nothing is given up before
the node has been read afresh.
"""

from collections.abc import Callable
from dataclasses import replace

from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps

# How long a deleted node is still listed. An autoscaler deletes thousands a day.
REMEMBERED_SECONDS = 3600


class NodeMonitor:
    def __init__(
        self, tracker: UsageTracker, containers: Containers, settings: ClusterSettings, clock: Callable[[], float]
    ) -> None:
        self.nodes: dict[str, Node] = {}  # Members or not.
        self.to_confirm: dict[str, list[Container]] = {}  # Nodes to read, each with the containers that this decides.
        self.on_change: Callable[[Node], None] = lambda node: None  # For a known node whose standing has changed.
        self._tracker, self._capacity = tracker, tracker.capacity
        self._containers = containers
        self._settings = settings
        self._clock = clock
        self._seen: dict[str, Node] = {}
        self._deleted: dict[str, tuple[float, Node]] = {}
        self._cordoned_at: dict[str, float] = {}
        self._read: dict[str, list[Container]] = {}
        self._changed: set[str] = set()  # Since the last review.
        self._timed: set[str] = set()  # Those that time alone can change.

    def observe(self, node: Node, left: Resource) -> None:
        """`left` is what other people's pods leave of it. Both count from the next review."""
        self._seen[node.name], self._capacity.left[node.name] = node, left
        self._deleted.pop(node.name, None)
        self._changed.add(node.name)
        cordoned_at = self._cordoned_at.pop(node.name, self._clock())
        if node.state is NodeState.DECOMMISSIONING:
            self._cordoned_at[node.name] = node.draining_since or cordoned_at

    def observe_deletion(self, name: str) -> None:
        why = f"Its node {name} was deleted."
        gone = replace(self._seen.pop(name), state=NodeState.DECOMMISSIONED, ending=why, is_gone=True)
        self._deleted[name] = self._clock(), gone
        self._changed.add(name)
        self._cordoned_at.pop(name, None)
        del self._capacity.left[name]

    def was_read(self, name: str, containers: list[Container]) -> None:
        """Takes one of the `suspects` as it was before the read, which must have been observed."""
        if name in self.to_confirm:
            self._read[name] = containers

    def review(self) -> Steps[bool]:
        """Says whether any node has changed."""
        is_first, has_changed = not self.nodes, False
        for name in sorted(self._changed | self._timed):
            before, node = self.nodes.get(name), self._reviewed(name, is_first=is_first)
            if node != before or name in self._changed:
                has_changed = True
                self._changed.discard(name)
                self._replace(name, before, node)
            yield
        return has_changed

    def is_cut_off(self, container: Container) -> bool:
        """Whether nothing will ever say how it ended."""
        return container.pod.is_given_up and (node := self.nodes.get(container.node or "")) is not None and node.is_gone

    def drain_seconds(self, node: Node) -> float | None:
        """None for ever."""
        most = self._settings.decommission if node.drain_seconds is None else node.drain_seconds
        return None if most is None or most < 0 else most

    def _reviewed(self, name: str, *, is_first: bool) -> Node | None:
        """None for a node that was deleted long ago."""
        now, read, node = self._clock(), self._read.pop(name, None), None
        self.to_confirm.pop(name, None)
        self._timed.discard(name)
        if name in self._seen:
            node = self._judged(self._seen[name], now)
        elif now - self._deleted[name][0] < REMEMBERED_SECONDS:
            node = self._deleted[name][1]
        else:
            del self._deleted[name]
        if node and node.state is not NodeState.RUNNING:
            self._timed.add(name)
        return self._as_far_as_known(node, read, is_first=is_first) if node and node.ending else node

    def _replace(self, name: str, before: Node | None, node: Node | None) -> None:
        self._tracker.set_node(name, node)
        if node is None:
            self.nodes.pop(name, None)
            return
        self.nodes[name] = node
        if before and (before.standing, before.is_gone) != (node.standing, node.is_gone):
            self.on_change(node)

    def _as_far_as_known(self, node: Node, read: list[Container] | None, *, is_first: bool) -> Node:
        """Takes one that is due to end its containers, and ends those that a read has decided."""
        name, before = node.name, self.nodes.get(node.name)
        containers = self._capacity.host(name).containers
        for container in [each for each in read or () if each in containers]:
            self._containers.give_up(container, aborted(node.ending))
        is_fresh = read is not None or name in self._deleted or is_first  # The first are from a list.
        is_known = is_fresh or (before is not None and before.standing == node.standing)
        if (rest := [each for each in containers if not each.pod.is_given_up]) or not is_known:
            self.to_confirm[name] = rest
        if is_known:
            return node
        return before if before and before.state is node.state else self._seen[name]

    def _judged(self, node: Node, now: float) -> Node:
        settings = self._settings
        if node.silent_since is not None and now - node.silent_since >= settings.node_expiry:
            why = f"Its node {node.name} was lost: it has not reported for too long."
            return replace(node, state=NodeState.LOST, ending=why, is_gone=True)
        if node.sick_since is not None and now - node.sick_since >= settings.node_sickness:
            return replace(node, ending=f"Its node {node.name} is unhealthy: {node.health}")
        if node.state is not NodeState.DECOMMISSIONING:
            return node
        most = self.drain_seconds(node)
        if most is not None and most <= now - self._cordoned_at[node.name]:
            why = f"Its node {node.name} was decommissioned, after {most:g} s of waiting for its containers."
            return replace(node, state=NodeState.DECOMMISSIONED, ending=why)
        return node if self._capacity.host(node.name).is_wanted() else replace(node, state=NodeState.DECOMMISSIONED)
