"""Stores each YarnQueue's usage and its Ready condition, and keeps a finalizer on it while it is in use."""

import asyncio
import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.api.queue_status import ApplicationCounts, LabelCapacityStatus, QueueStatus, Waiting, WarmPodsStatus
from kubeyarn.api.values import Amounts
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.configuration import ROOT
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.scheduler.demand import Demand, demands
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import Pool, WarmPools
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import finalizers_with_ours, has_finalizer, is_deleting
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.convert.conditions import conditions
from kubeyarn.slices import finished

# Nothing depends on the usage in a queue's status, so it is written at most this often.
GATHER_SECONDS = 3
REASONS_SHOWN = 5
_VALIDITY_FIELDS = "observedGeneration", "conditions", "inForce"


@dataclass(eq=False)
class QueueController:
    """Passes each change of a YarnQueue on to the tree that is in force, and stores the queue's status."""

    cluster: Cluster
    informer: Informer
    queues: QueueSpecs
    pools: WarmPools
    schedule: asyncio.Event
    _reconciled_at: dict[str, float] = field(default_factory=dict)

    def on_change(self, old: Json | None, new: Json | None) -> None:
        self.queues.on_event(old, new)
        self.schedule.set()

    async def reconcile(self, name: str) -> None:
        """Stores the queue's status. A change in validity is written at once, and a change in usage may wait."""
        if (body := self.informer.objects.get((None, name))) is None:
            self._reconciled_at.pop(name, None)
            return None
        if not self.queues.is_settled:
            raise Later(0.05)
        queue, old = self.cluster.tree.get(name), body.get("status", {})
        is_in_use = queue is not None and _is_in_use(queue)
        if is_in_use and not has_finalizer(body) and not is_deleting(body):
            return await self.informer.set_metadata(body, {"finalizers": finalizers_with_ours(body)})
        validity = self._validity(name, body)
        is_urgent = is_deleting(body) or any(old.get(each) != validity.get(each) for each in _VALIDITY_FIELDS)
        wait = self._reconciled_at.get(name, 0) + GATHER_SECONDS - time.monotonic()
        if wait > 0 and not is_urgent:
            raise Later(wait)
        if has_finalizer(body) and not is_in_use:
            return await self.informer.lift_finalizer(body)
        usage = _usage_status(queue, (await finished(demands(queue)))[queue], self.pools.get(name)) if queue else {}
        if (status := validity | usage) != old:
            await self.informer.set_status(body, status)
        self._reconciled_at[name] = time.monotonic()
        return None

    def _validity(self, name: str, body: Json) -> Json:
        """Gives the part of the status that says whether the spec is valid, and which spec is in force."""
        fault, in_force = self.queues.faults.get(name), self.queues.in_force(name)
        reason, message = fault or ("InForce", None)
        if fault and in_force is not None and not is_deleting(body):
            message = f"{fault.message}. Its last good spec stays in force"
        return QueueStatus(
            observed_generation=body["metadata"]["generation"],
            conditions=conditions(body.get("status", {}), {"Ready": not fault}, reason, time.time(), message),
        ).to_json() | ({} if in_force is None else {"inForce": in_force})


def _is_in_use(queue: Queue) -> bool:
    if queue.name == ROOT:  # Its children do not need it to exist.
        return any(each.is_busy for each in queue.descendants())
    return queue.is_busy or bool(queue.children)


def _usage_status(queue: Queue, demand: Demand, pool: Pool | None) -> Json:
    """Gives the part of the status that shows the queue's limits, what it uses and what waits in it."""
    running = demand.running
    reasons = sorted(demand.reasons.items(), key=lambda item: (-item[1], item[0]))[:REASONS_SHOWN]
    status = QueueStatus(
        path=queue.path,
        state=queue_placement.state(queue),
        guarantee=Amounts.of(queue.guarantee),
        maximum=Amounts.of(queue.maximum),
        used=Amounts.of(queue.occupied),
        label_capacities=[
            LabelCapacityStatus(
                label=label,
                guarantee=Amounts.of(each.guarantee),
                maximum=Amounts.of(each.maximum),
                used=Amounts.of(each.used),
            )
            for label, each in queue.partitions.items()
        ]
        or None,
        used_by_masters=Amounts.of(queue.masters.used),
        pending=Amounts.of(demand.pending),
        pending_containers=demand.containers,
        waiting=[Waiting(reason=reason, containers=count) for reason, count in reasons] or None,
        applications=ApplicationCounts(running=running, accepted=len(demand.applications) - running),
        warm_pods=pool
        and WarmPodsStatus(ready=pool.ready, starting=len(pool.pods) - pool.ready, message=pool.trouble or None),
        observed_generation=0,
    ).to_json()
    return {name: value for name, value in status.items() if name not in _VALIDITY_FIELDS}
