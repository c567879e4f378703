"""Applies timeouts to nodes: a silent, unhealthy or cordoned node loses its containers after a while.

The watch may not have reported yet that a node is back, and an ending cannot be undone. So when a timeout runs out, the
monitor only lists the node in `to_confirm`. The node controller reads it from the API server and calls `was_read`, and
the containers are ended only if the node is still in that state.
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

# A deleted node is listed only for this long, because an autoscaler deletes thousands a day.
REMEMBERED_SECONDS = 3600


class NodeMonitor:
    """Turns the nodes as they are reported into the nodes that the scheduler and the masters see."""

    def __init__(
        self, tracker: UsageTracker, containers: Containers, settings: ClusterSettings, clock: Callable[[], float]
    ) -> None:
        self.nodes: dict[str, Node] = {}  # This includes the nodes that are not members of the YARN cluster.
        self.to_confirm: dict[str, list[Container]] = {}  # The nodes to read, each with the containers at stake.
        self.on_change: Callable[[Node], None] = lambda node: None  # It is called when a known node's standing changes.
        self._tracker, self._capacity = tracker, tracker.capacity
        self._containers = containers
        self._settings = settings
        self._clock = clock
        self._observed: dict[str, Node] = {}  # The nodes as they are reported, before any timeout.
        self._deleted: dict[str, tuple[float, Node]] = {}
        self._cordoned_at: dict[str, float] = {}
        self._read: dict[str, list[Container]] = {}
        self._changed: set[str] = set()  # These have changed since the last review.
        self._timed: set[str] = set()  # Time alone can change these, so every review checks them.

    def observe(self, node: Node, left: Resource) -> None:
        """Takes a node, and the capacity that other people's pods leave on it. Both count from the next review."""
        self._observed[node.name], self._capacity.left[node.name] = node, left
        self._deleted.pop(node.name, None)
        self._changed.add(node.name)
        cordoned_at = self._cordoned_at.pop(node.name, self._clock())
        if node.state is NodeState.DECOMMISSIONING:
            self._cordoned_at[node.name] = node.draining_since or cordoned_at

    def observe_deletion(self, name: str) -> None:
        why = f"Its node {name} was deleted."
        gone = replace(self._observed.pop(name), state=NodeState.DECOMMISSIONED, ending=why, is_gone=True)
        self._deleted[name] = self._clock(), gone
        self._changed.add(name)
        self._cordoned_at.pop(name, None)
        del self._capacity.left[name]

    def was_read(self, name: str, containers: list[Container]) -> None:
        """Notes that a node in `to_confirm` has been read, and that the result has been passed to `observe`.

        `containers` must be the list that `to_confirm` had before the read began.
        """
        if name in self.to_confirm:
            self._read[name] = containers

    def review(self) -> Steps[bool]:
        """Applies the changes and the timeouts, and says whether any node has changed."""
        is_first, has_changed = not self.nodes, False
        for name in sorted(self._changed | self._timed):
            before, node = self.nodes.get(name), self._reviewed(name, is_first=is_first)
            if node != before or name in self._changed:
                has_changed = True
                self._changed.discard(name)
                self._replace(name, before, node)
            yield
        return has_changed

    def apply(self, name: str) -> None:
        """Lets what was observed of one node count at once. The next review still takes it for a change."""
        self._replace(name, self.nodes.get(name), self._reviewed(name, is_first=False))

    def is_cut_off(self, container: Container) -> bool:
        """Whether this container's node is gone, so that nothing will ever report how the container ended."""
        return container.pod.is_given_up and (node := self.nodes.get(container.node or "")) is not None and node.is_gone

    def drain_seconds(self, node: Node) -> float | None:
        """Gives how long a cordoned node waits for its containers, or None if it waits for ever."""
        most = self._settings.decommission if node.drain_seconds is None else node.drain_seconds
        return None if most is None or most < 0 else most

    def _reviewed(self, name: str, *, is_first: bool) -> Node | None:
        """Gives the node as it stands now, or None if it was deleted long ago."""
        now, read, node = self._clock(), self._read.pop(name, None), None
        self.to_confirm.pop(name, None)
        self._timed.discard(name)
        if name in self._observed:
            node = self._with_timeouts(self._observed[name], now)
        elif now - self._deleted[name][0] < REMEMBERED_SECONDS:
            node = self._deleted[name][1]
        else:
            del self._deleted[name]
        if node and node.state is not NodeState.RUNNING:
            self._timed.add(name)
        return self._confirmed(node, read, is_first=is_first) if node and node.ending else node

    def _replace(self, name: str, before: Node | None, node: Node | None) -> None:
        self._tracker.set_node(name, node)
        if node is None:
            self.nodes.pop(name, None)
            return
        self.nodes[name] = node
        if before and (before.standing, before.is_gone) != (node.standing, node.is_gone):
            self.on_change(node)

    def _confirmed(self, node: Node, read: list[Container] | None, *, is_first: bool) -> Node:
        """Takes a node that is due to lose its containers, and ends those that were listed before it was read.

        Gives the node's new state if that is confirmed, and otherwise the state that it had.
        """
        name, before = node.name, self.nodes.get(node.name)
        containers = self._capacity.host(name).containers
        if node.is_node_manager:  # It reports to the operator itself, so there is nothing fresher to read.
            read = list(containers)
        for container in [each for each in read or () if each in containers]:
            self._containers.give_up(container, aborted(node.ending))
        is_fresh = read is not None or name in self._deleted or is_first  # The first nodes come from a fresh list.
        is_known = is_fresh or (before is not None and before.standing == node.standing)
        if (rest := [each for each in containers if not each.pod.is_given_up]) or not is_known:
            self.to_confirm[name] = rest
        if is_known:
            return node
        return before if before and before.state is node.state else self._observed[name]

    def _with_timeouts(self, node: Node, now: float) -> Node:
        """Gives the node as the timeouts leave it, with `ending` set if it is due to lose its containers."""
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
        is_wanted = node.is_awaited or self._capacity.host(node.name).is_wanted()
        return node if is_wanted else replace(node, state=NodeState.DECOMMISSIONED)
