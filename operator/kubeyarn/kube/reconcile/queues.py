"""Stores a queue's use."""

import time

from kubeyarn.api.queue import QueueStatus
from kubeyarn.api.values import Amounts
from kubeyarn.core.queues import Queue
from kubeyarn.kube.books import Books
from kubeyarn.kube.workqueue import Later

# Nothing rests on this status, so a burst of grants is written as one change.
GATHER_SECONDS = 3


class QueueReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._written_at: dict[Queue, float] = {}

    async def reconcile(self, queue: Queue) -> None:
        mirror = self._books.mirrors.queues
        body = mirror.objects.get((None, queue.name))
        if body is None or queue.limits is None:
            return
        status = QueueStatus(
            maximum=Amounts.of(queue.maximum(self._books.cluster.scheduler.capacity)),
            used=Amounts.of(queue.used),
            used_by_masters=Amounts.of(queue.used_by_masters),
            observed_generation=body["metadata"]["generation"],
        ).to_json()
        old = body.get("status", {})
        if status == old:
            return
        wait = self._written_at.get(queue, 0) + GATHER_SECONDS - time.monotonic()
        if wait > 0 and status["observedGeneration"] == old.get("observedGeneration"):
            raise Later(wait)
        await mirror.set_status(body, status)
        self._written_at[queue] = time.monotonic()
