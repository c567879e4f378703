"""Stands in for pod_writes.py if a container is on a NodeManager. The answers to heartbeats carry out the rest."""

from dataclasses import dataclass

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.records.states import ContainerState
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.tracked import TrackedContainer


@dataclass(eq=False)
class NodeManagerOrders:
    """Tells the core what a YarnContainer now holds, since its NodeManager is told only of what is stored."""

    cluster: Cluster
    informers: Informers

    async def ensure(self, tracked: TrackedContainer) -> None:
        state = (self.informers.body_of(tracked) or {}).get("status", {}).get("state")
        self.cluster.node_manager_containers.advance(tracked.container, is_start_stored=state == ContainerState.RUNNING)

    async def stop(self, tracked: TrackedContainer) -> None:
        if tracked.container.pod.agent_asked_at is None:
            self.cluster.ask_agent_to_stop(tracked.container)
