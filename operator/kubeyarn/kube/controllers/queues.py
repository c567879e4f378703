"""Stores a queue's use and its condition, and holds on to it while it is in use."""

import asyncio
import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.api.queue import ApplicationCounts, QueueStatus, Waiting, WarmPodsStatus
from kubeyarn.api.values import Amounts
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.configuration import ROOT
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.scheduler.demand import Demand, demands
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import Pool, WarmPools
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import FINALIZER, has_finalizer, is_deleting
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.convert.conditions import conditions
from kubeyarn.slices import finished

# Nothing rests on a queue's use, so a burst of grants is written as one change.
GATHER_SECONDS = 3
REASONS_SHOWN = 5


@dataclass(eq=False)
class QueueController:
    """Passes each change of a YarnQueue on to the tree that is in force, and stores the queue's status."""

    cluster: Cluster
    informer: Informer
    queues: QueueSpecs
    pools: WarmPools
    schedule: asyncio.Event
    _looked_at: dict[str, float] = field(default_factory=dict)

    def on_change(self, old: Json | None, new: Json | None) -> None:
        self.queues.on_event(old, new)
        self.schedule.set()

    async def reconcile(self, name: str) -> None:
        if (body := self.informer.objects.get((None, name))) is None:
            self._looked_at.pop(name, None)
            return None
        if not self.queues.is_settled:
            raise Later(0.05)
        queue, old = self.cluster.tree.get(name), body.get("status", {})
        is_in_use = queue is not None and _is_in_use(queue)
        if is_in_use and not has_finalizer(body) and not is_deleting(body):
            finalizers = [*body["metadata"].get("finalizers", ()), FINALIZER]
            return await self.informer.set_metadata(body, {"finalizers": finalizers})
        standing = self._standing(name, body)
        is_urgent = is_deleting(body) or any(old.get(name) != standing.get(name) for name in _STANDING)
        wait = self._looked_at.get(name, 0) + GATHER_SECONDS - time.monotonic()
        if wait > 0 and not is_urgent:
            raise Later(wait)
        if has_finalizer(body) and not is_in_use:
            return await self.informer.lift_finalizer(body)
        use = _use(queue, (await finished(demands(queue)))[queue], self.pools.get(name)) if queue else {}
        if (status := standing | use) != old:
            await self.informer.set_status(body, status)
        self._looked_at[name] = time.monotonic()
        return None

    def _standing(self, name: str, body: Json) -> Json:
        fault, in_force = self.queues.faults.get(name), self.queues.in_force(name)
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


def _use(queue: Queue, demand: Demand, pool: Pool | None) -> Json:
    running = demand.running
    reasons = sorted(demand.reasons.items(), key=lambda item: (-item[1], item[0]))[:REASONS_SHOWN]
    status = QueueStatus(
        path=queue.path,
        state=queue_placement.state(queue),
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
    return {name: value for name, value in status.items() if name not in _STANDING}
