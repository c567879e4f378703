"""Gives a granted container a warm pod. The pod's agent is told only once the pod is stored as the container's."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass

from kubeyarn.api.application import MasterSpec
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.lifecycle.resizes import refusal as resize_refusal
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.records.states import NodeState
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import Pool, WarmPools
from kubeyarn.kube.client.metadata import Key, is_warm
from kubeyarn.kube.controllers.containers.pod_reports import PodReports
from kubeyarn.kube.pods.agent_outcomes import is_idle
from kubeyarn.kube.pods.warm import Shape, WarmPod
from kubeyarn.kube.tracked import Index, TrackedContainer

# The call of a warm pod's agent waits this long for a container. That is long, because each call costs a TokenReview.
LONG_POLL_SECONDS = 45
# A pool waits this long to replace a pod, since that takes CPU that the container wants for its own start.
REFILL_SECONDS = 2


@dataclass(eq=False)
class WarmPods:
    """Chooses a warm pod for a container, and keeps the agents of warm pods waiting until they have one."""

    cluster: Cluster
    informers: Informers
    index: Index
    queues: QueueSpecs
    checks: AdmissionChecks
    pools: WarmPools
    pods: PodReports

    def has_any(self, application: Application) -> bool:
        """Whether the application's queue has a warm pod that is ready to be given out."""
        pool = self.pools.get(application.queue)
        return pool is not None and pool.ready > 0 and time.monotonic() >= pool.closed_until

    async def stays_warm(self, key: Key, uid: str) -> bool:
        """Keeps an agent's call waiting until its pod is a container's, and says whether the pod is still warm.

        The call is also what shows that the warm pod is ready.
        """

        def is_still_warm() -> bool:
            return (pod := self.informers.pods.get(key, uid)) is not None and is_warm(pod)

        if is_still_warm():
            if warm := self.pools.find(key):
                warm.is_ready = warm.uid == uid
            try:
                await self.pools.until(lambda: not is_still_warm(), LONG_POLL_SECONDS)
            except asyncio.CancelledError:
                if warm:  # Its agent has hung up, which the pod's status shows only later.
                    warm.is_ready = False
                raise
        return is_still_warm()

    def take(self, container: Container) -> bool:
        """Gives the container a warm pod if one suits it, and says whether it did."""
        if container.stopping or not self.has_any(container.application):
            return False
        tracked = self.index.containers.get(container) or self.index.open(container)
        pool = self.pools[container.application.queue]
        if tracked is None or (warm := self._best(tracked, pool)) is None:
            return False
        del pool.pods[warm.key]
        pool.rest(REFILL_SECONDS)
        self.index.give_pod(tracked, warm.key[1], warm.uid)
        self.pods.report(tracked)
        return True

    def _best(self, tracked: TrackedContainer, pool: Pool) -> WarmPod | None:
        """Chooses among the pods that suit the container, and prefers one in a rack that it asked for."""
        container = tracked.container
        shape, places = self._shape_of(tracked), container.request.placement.places
        found = {
            warm: node
            for warm, node in self._placed(each for each in pool.pods.values() if each.is_ready)
            if warm.blueprint.shape == shape and _size_fits(pool, warm, container) and self._suits(node, container)
        }
        if not found or self.checks.pod_refusal(tracked):
            return None
        return max(found, key=lambda warm: found[warm].rack in places)

    def _shape_of(self, tracked: TrackedContainer) -> Shape | None:
        """Gives the shape of pod that the container needs, or None if it has its own environment or account."""
        launch, owner = tracked.launch, tracked.owner
        if launch.env or (isinstance(launch, MasterSpec) and launch.service_account_name):
            return None
        queue = owner.application.queue
        image = self.checks.image_of(tracked)
        return Shape(owner.namespace, image, owner.spec.pod_template or {}, self.queues.specs[queue].local_dir_size)

    def _placed(self, pods: Iterable[WarmPod]) -> Iterable[tuple[WarmPod, Node]]:
        """Yields each pod that is still idle on a known node, with that node."""
        for warm in pods:
            pod = self.informers.pods.get(warm.key, warm.uid or "")
            if pod and is_idle(pod) and (node := self.cluster.nodes.get(pod["spec"].get("nodeName"))):
                yield warm, node

    def _suits(self, node: Node, container: Container) -> bool:
        """Whether the container may use a warm pod on this node.

        If it prefers other hosts, it does not. Being near its data or its state is worth the wait for a new pod.
        """
        cluster, placement = self.cluster, container.request.placement
        hosts = [name for name in placement.places if name in cluster.nodes]
        is_full = node.is_overridden and cluster.capacity.host(node.name).lacks(
            cluster.scheduler.tracker.counted(container.size)
        )
        is_open = node.state is NodeState.RUNNING and not is_full
        return is_open and placement.admits(node) and (not hosts or node.name in hosts)


def _size_fits(pool: Pool, warm: WarmPod, container: Container) -> bool:
    """Whether the pod has exactly the container's size, or can be shrunk to it in place."""
    asked, size = container.capability, warm.blueprint.size
    may_shrink = warm.blueprint.can_shrink and time.monotonic() >= pool.exact_until
    return asked == size or (may_shrink and asked.fits(size) and not resize_refusal(container, size))
