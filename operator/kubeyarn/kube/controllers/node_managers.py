"""Keeps a YarnNode for each NodeManager, and tells the core what administrators set there."""

import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.api.node import NodeSpec
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.node_manager import NodeManager, NodeManagerInStore
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.event_recorder import Event, EventRecorder
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import key_of, reference, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.convert.node_status import restored_node_manager, status_of
from kubeyarn.slices import finished

# Nothing depends on the usage in a node's status, and a busy node's changes every second.
USAGE_SECONDS = 30
_USAGE = {"used": None, "containers": None}


@dataclass(eq=False)
class NodeManagerController:
    """The event handler and the `reconcile` for YarnNodes."""

    cluster: Cluster
    informer: Informer
    work: WorkQueues
    events: EventRecorder
    _counted_at: dict[str, float] = field(default_factory=dict)

    async def recover(self) -> None:
        """Restores the NodeManagers. The containers must have been restored before."""
        self.cluster.node_managers.on_change = lambda manager: self.work.node_managers.add(manager.host)
        await self.informer.listen(self.on_change)
        await finished(self.cluster.node_managers.resume())

    def on_change(self, old: Json | None, new: Json | None) -> None:
        managers, host = self.cluster.node_managers, key_of(new or old or {})[1]
        if new is None:
            self._counted_at.pop(host, None)
            self.work.stored.notify(managers.by_host[host])
            managers.remove(host)
        elif old is None or old["spec"] != new["spec"]:
            if host not in managers.by_host and "status" in new:
                managers.restore(restored_node_manager(new))
            managers.configure(host, NodeSpec.model_validate(new["spec"]).to_configuration())

    def warn(self, manager: NodeManager, reason: str, note: str) -> None:
        """Posts a warning on its YarnNode."""
        event, body = Event(reason, note, warning=True), self.informer.objects.get((None, manager.host))
        if body and self.events.allows(kinds.NODE_MANAGER, event):
            self.events.post(None, reference(kinds.NODE_MANAGER, manager.host, uid_of(body)), event)

    async def reconcile(self, host: str) -> None:
        manager = self.cluster.node_managers.by_host.get(host)
        if manager is None or (node := self.cluster.node_managers.node_of(manager)) is None:
            return
        if (body := self.informer.objects.get((None, host))) is None:
            await self.informer.create({"metadata": {"name": host}, "spec": {}})
            raise Later(0)
        old = body.get("status", {})
        written = NodeManagerInStore(manager.registration, manager.left_as, node.capability)
        new = status_of(manager, node, self.cluster.capacity.host(node.name), body["metadata"]["generation"])
        if new != old and new | _USAGE == old | _USAGE:
            if (wait := self._counted_at.get(host, -USAGE_SECONDS) + USAGE_SECONDS - time.monotonic()) > 0:
                raise Later(wait)
            self._counted_at[host] = time.monotonic()
        if new != old:
            await self.informer.set_status(body, new)
        # A NodeManager that has yet to register may still have the capability that an earlier operator gave it.
        if not manager.is_registered:
            written = written._replace(capability=manager.in_store.capability)
        manager.in_store = written
        self.work.stored.notify(manager)
