"""Gives a granted container a warm pod. Its agent hears of that only once the pod is stored as the container's."""

import asyncio
import time
from collections.abc import Iterable

from kubeyarn.api.application import MasterSpec
from kubeyarn.core.application import Application
from kubeyarn.core.container import Container
from kubeyarn.core.nodes import Node
from kubeyarn.core.resizes import refusal as resize_refusal
from kubeyarn.core.states import NodeState
from kubeyarn.kube import refusals
from kubeyarn.kube.agent_outcomes import is_idle
from kubeyarn.kube.books import Books
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.metadata import Key, is_warm
from kubeyarn.kube.pools import Pool, Shape, WarmPod
from kubeyarn.kube.records import ContainerRecord

# An agent's call is held this long. Each costs a TokenReview.
HOLD_SECONDS = 45
# Starting a successor takes CPU that the container wants for its own start.
REFILL_SECONDS = 2


class WarmPods:
    def __init__(self, books: Books, intake: Intake) -> None:
        self._books = books
        self._intake = intake

    def has_any(self, application: Application) -> bool:
        pool = self._books.pools.get(application.queue)
        return pool is not None and pool.ready > 0 and time.monotonic() >= pool.closed_until

    async def stays_warm(self, key: Key, uid: str, *, can_wait: bool) -> bool:
        """Holds the agent of a warm pod until the pod is a container's."""
        books = self._books

        def is_unclaimed() -> bool:
            return (pod := books.mirrors.pods.get(key, uid)) is not None and is_warm(pod)

        if can_wait and is_unclaimed():
            if warm := books.pools.find(key):
                warm.is_ready = warm.uid == uid
            try:
                await books.dirty.until_warm(lambda: not is_unclaimed(), HOLD_SECONDS)
            except asyncio.CancelledError:
                if warm:  # Its agent has hung up, which the pod's status shows only later.
                    warm.is_ready = False
                raise
        return is_unclaimed()

    def take(self, container: Container) -> bool:
        books = self._books
        if container.stopping or not self.has_any(container.application):
            return False
        record = books.records.containers.get(container) or books.records.open(container)
        pool = books.pools[container.application.queue]
        if record is None or (warm := self._best(record, pool)) is None:
            return False
        del pool.pods[warm.key]
        pool.rest(REFILL_SECONDS)
        books.records.give_pod(record, warm.key[1], warm.uid)
        self._intake.follow_pod(record)
        return True

    def _best(self, record: ContainerRecord, pool: Pool) -> WarmPod | None:
        books, container = self._books, record.container
        shape, places = self._shape_of(record), container.placement.places
        found = {
            warm: node
            for warm, node in self._placed(each for each in pool.pods.values() if each.is_ready)
            if warm.blueprint.shape == shape and _holds(pool, warm, container) and self._suits(node, container)
        }
        if not found or refusals.of_container(record, books):
            return None
        return max(found, key=lambda warm: found[warm].rack in places)

    def _shape_of(self, record: ContainerRecord) -> Shape | None:
        books, launch, owner = self._books, record.launch, record.owner
        if launch.env or (isinstance(launch, MasterSpec) and launch.service_account_name):
            return None
        queue = owner.application.queue
        image = refusals.image_of(launch, owner.spec, queue, owner.inherited, books) or ""
        return Shape(owner.namespace, image, owner.spec.pod_template or {}, books.queues.specs[queue].local_dir_size)

    def _placed(self, pods: Iterable[WarmPod]) -> Iterable[tuple[WarmPod, Node]]:
        for warm in pods:
            pod = self._books.mirrors.pods.get(warm.key, warm.uid or "")
            if pod and is_idle(pod) and (node := self._books.cluster.nodes.get(pod["spec"].get("nodeName"))):
                yield warm, node

    def _suits(self, node: Node, container: Container) -> bool:
        """A host that is only preferred is still worth a pod's start: that is where its data or its state is."""
        cluster, placement = self._books.cluster, container.placement
        hosts = [name for name in placement.places if name in cluster.nodes]
        is_full = node.is_overridden and cluster.capacity.host(node.name).short(
            cluster.scheduler.ledger.counted(container.size)
        )
        is_open = node.state is NodeState.RUNNING and not is_full
        return is_open and placement.admits(node) and (not hosts or node.name in hosts)


def _holds(pool: Pool, warm: WarmPod, container: Container) -> bool:
    asked, size = container.capability, warm.blueprint.size
    may_shrink = warm.blueprint.can_shrink and time.monotonic() >= pool.exact_until
    return asked == size or (may_shrink and asked.fits(size) and not resize_refusal(container, size))
