"""Stores a queue's use."""

import asyncio

from kubeyarn.api.queue import QueueStatus
from kubeyarn.api.values import Amounts
from kubeyarn.core.queues import Queue
from kubeyarn.kube.books import Books

# Nothing rests on this status, so a burst of grants is written as one change.
GATHER_SECONDS = 1


class QueueReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books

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
        if status != body.get("status"):
            await mirror.set_status(body, status)
            await asyncio.sleep(GATHER_SECONDS)
