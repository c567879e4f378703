"""Stores a queue's use and its condition, and holds on to it while it is in use."""

import time

from kubeyarn.api.model import Json
from kubeyarn.api.queue import ApplicationCounts, QueueStatus, Waiting, WarmPodsStatus
from kubeyarn.api.values import Amounts
from kubeyarn.core import entry, waiting
from kubeyarn.core.queues import ROOT, Queue
from kubeyarn.kube.books import Books
from kubeyarn.kube.conditions import conditions
from kubeyarn.kube.metadata import FINALIZER, has_finalizer, is_deleting
from kubeyarn.kube.pools import Pool
from kubeyarn.kube.workqueue import Later
from kubeyarn.slices import finished

# Nothing rests on a queue's use, so a burst of grants is written as one change.
GATHER_SECONDS = 3
REASONS_SHOWN = 5


class QueueReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._mirror = books.mirrors.queues
        self._looked_at: dict[str, float] = {}

    async def reconcile(self, name: str) -> None:
        books = self._books
        if (body := self._mirror.objects.get((None, name))) is None:
            self._looked_at.pop(name, None)
            return None
        if not books.queues.is_settled:
            raise Later(0.05)
        queue, old = books.cluster.tree.get(name), body.get("status", {})
        is_in_use = queue is not None and _is_in_use(queue)
        if is_in_use and not has_finalizer(body) and not is_deleting(body):
            finalizers = [*body["metadata"].get("finalizers", ()), FINALIZER]
            return await self._mirror.set_metadata(body, {"finalizers": finalizers})
        standing = self._standing(name, body)
        is_urgent = is_deleting(body) or any(old.get(field) != standing.get(field) for field in _STANDING)
        wait = self._looked_at.get(name, 0) + GATHER_SECONDS - time.monotonic()
        if wait > 0 and not is_urgent:
            raise Later(wait)
        if has_finalizer(body) and not is_in_use:
            return await self._mirror.lift_finalizer(body)
        use = _use(queue, (await finished(waiting.demands(queue)))[queue], books.pools.get(name)) if queue else {}
        if (status := standing | use) != old:
            await self._mirror.set_status(body, status)
        self._looked_at[name] = time.monotonic()
        return None

    def _standing(self, name: str, body: Json) -> Json:
        fault, in_force = self._books.queues.faults.get(name), self._books.queues.in_force(name)
        reason, message = fault or ("InForce", None)
        if fault and in_force is not None and not is_deleting(body):
            message = f"{fault.message}. Its last good spec stays in force"
        return QueueStatus(
            observed_generation=body["metadata"]["generation"],
            conditions=conditions(body.get("status", {}), {"Ready": not fault}, reason, time.time(), message),
        ).to_json() | ({} if in_force is None else {"inForce": in_force})


_STANDING = "observedGeneration", "conditions", "inForce"


def _is_in_use(queue: Queue) -> bool:
    if queue.name == ROOT:  # Its children do not need it to exist.
        return any(each.is_busy for each in queue.descendants())
    return queue.is_busy or bool(queue.children)


def _use(queue: Queue, demand: waiting.Demand, pool: Pool | None) -> Json:
    running = demand.running
    reasons = sorted(demand.reasons.items(), key=lambda item: (-item[1], item[0]))[:REASONS_SHOWN]
    status = QueueStatus(
        path=queue.path,
        state=entry.state(queue),
        guarantee=Amounts.of(queue.guarantee),
        maximum=Amounts.of(queue.maximum),
        used=Amounts.of(queue.used),
        used_by_masters=Amounts.of(queue.masters.used),
        pending=Amounts.of(demand.pending),
        pending_containers=demand.containers,
        waiting=[Waiting(reason=reason, containers=count) for reason, count in reasons] or None,
        applications=ApplicationCounts(running=running, accepted=len(demand.applications) - running),
        warm_pods=pool
        and WarmPodsStatus(ready=pool.ready, starting=len(pool.pods) - pool.ready, message=pool.trouble or None),
        observed_generation=0,
    ).to_json()
    return {field: value for field, value in status.items() if field not in _STANDING}
