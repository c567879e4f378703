"""Tells the core of each change to a node, and to what other people's pods take of it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES
from kubeyarn.kube.client.event_recorder import Event, EventRecorder
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import key_of, reference, uid_of, without_version
from kubeyarn.kube.convert import nodes
from kubeyarn.kube.tracked import Index

log = logging.getLogger(__name__)

CONFIRM_SECONDS = 0.5
READERS = 8


@dataclass(eq=False)
class NodeController:
    """The event handlers for nodes and for other people's pods. The operator never writes to either."""

    cluster: Cluster
    informer: Informer
    index: Index
    events: EventRecorder
    millicores_per_vcore: int
    # This has what other people's pods take on each node.
    _taken: defaultdict[str, Resource] = field(default_factory=lambda: defaultdict(Resource))

    def on_change(self, old: Json | None, new: Json | None) -> None:
        if new is None:
            self.cluster.node_monitor.observe_deletion(key_of(old or {})[1])
        elif old is None or without_version(old) != without_version(new):
            self._observe(new)
            for fault in set(new["faults"]) - set(old["faults"] if old else ()):
                event = Event("NodeUpdated", f"To kubeyarn, {fault}.", warning=True)
                if self.events.allows(kinds.NODE, event):
                    self.events.post(None, reference(kinds.NODE, key_of(new)[1], uid_of(new)), event)

    def on_other_pod_change(self, old: Json | None, new: Json | None) -> None:
        name = (new or old or {})["node"]
        if change := (new["takes"] if new else Resource()) - (old["takes"] if old else Resource()):
            self._taken[name] += change
            if not self._taken[name]:
                del self._taken[name]
            if name in self.cluster.capacity.left:
                self._observe(self.informer.objects[None, name])

    def announce(self, node: Node) -> None:
        """Posts an Event on each application that has a container on a node whose state has changed."""
        containers = [self.index.containers.get(each) for each in self.cluster.capacity.host(node.name).containers]
        note = f"Node {node.name} is {node.state}. {node.ending or node.health}".strip()
        event = Event("NodeUpdated", note, warning=node.state is not NodeState.RUNNING)
        for owner in {each.owner for each in containers if each}:
            if self.events.allows((kinds.NODE, owner.uid), event):
                self.events.post(owner.namespace, reference(kinds.APPLICATION, owner.name, owner.uid), event)

    async def keep_confirming(self) -> None:
        """Reads each node afresh before the core gives it up, since the watch may not yet show that it is back."""
        while True:
            await asyncio.sleep(CONFIRM_SECONDS)
            busy_first = iter(sorted(self.cluster.node_monitor.to_confirm.items(), key=lambda each: not each[1]))
            await asyncio.gather(*(self._confirm(busy_first) for _ in range(READERS)))

    async def _confirm(self, to_confirm: Iterator[tuple[str, list[Container]]]) -> None:
        for name, containers in to_confirm:
            try:
                await self.informer.refresh((None, name))
            except FAILURES as error:
                log.warning("Could not read node %s: %r", name, error)
                return
            self.cluster.node_monitor.was_read(name, containers)

    def _observe(self, body: Json) -> None:
        node = body["node"]
        left = nodes.left(body, self._taken.get(node.name, Resource()), self.millicores_per_vcore)
        self.cluster.node_monitor.observe(node, left)
