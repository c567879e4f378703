"""Records applications, their containers' endings and their usage in the history, before their resources may go.

An application has our finalizer until it is recorded, so even one that is deleted while no operator runs is charged.
"""

import asyncio
import time

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.scheduler.demand import demands
from kubeyarn.history.records import ContainerRecord, EndedContainer, QueueAmounts, QueueSample, Reading
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import Key, finalizers_with_ours, has_finalizer, is_deleting, uid_of
from kubeyarn.kube.controllers.applications.history_writer import MAX_BYTES_WITH_APPLICATIONS, STORED, HistoryWriter
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.convert.history import ended_application, owner_of
from kubeyarn.kube.tracked import Index, TrackedApplication, TrackedContainer
from kubeyarn.slices import finished, sliced
from kubeyarn.together import first_to_end

# While the store is away, the operator's own tidying waits TIDYING_PATIENCE seconds for it. A deletion that someone
# has asked for waits only DELETION_PATIENCE seconds.
TIDYING_PATIENCE, DELETION_PATIENCE = 600, 30
# Running applications are charged, and queues are sampled, this often.
METER_SECONDS = 60
SAMPLE_ALL_SECONDS = 6 * 3600
POLL_SECONDS = 1


def _is_settled(application: Application) -> bool:
    """Whether all of its containers have ended, and its totals have them."""
    containers = application.containers
    return not containers.live and all(each.ending_stored for each in containers.unacknowledged)


class HistoryRecorder:
    """Decides when each record is written, and holds a resource back until its record is stored.

    With no `writer` there is no history. Usage is then only counted for the metrics.
    """

    def __init__(
        self, cluster: Cluster, informer: Informer, index: Index, work: WorkQueues, writer: HistoryWriter | None
    ) -> None:
        self.writer = writer
        self._cluster = cluster
        self._informer = informer
        self._index = index
        self._work = work
        self._finalized: dict[Key, TrackedApplication] = {}  # They are recorded, and may still have the finalizer.
        self._stopping: dict[TrackedApplication, Json] = {}  # They were deleted while they ran. Each has its status.
        self._sampled: dict[str, QueueAmounts] = {}
        self._sample_all_at = 0.0

    async def protect(self, tracked: TrackedApplication) -> None:
        """Gives the finalizer to an application whose end is not stored yet."""
        body = self._informer.get(tracked.key, tracked.uid)
        if self.writer and body and not (tracked.application.end_stored or has_finalizer(body) or is_deleting(body)):
            await self._informer.set_metadata(body, {"finalizers": finalizers_with_ours(body)})

    def container_ended(self, tracked: TrackedContainer) -> None:
        if self.writer and tracked.recorded_as is None:
            application = tracked.owner.application
            record = EndedContainer(application.key, owner_of(application), ContainerRecord.of(tracked.container))
            tracked.recorded_as = self.writer.put(record)

    def end_stored(self, tracked: TrackedApplication, status: Json) -> None:
        if tracked.recorded_as is None and _is_settled(tracked.application):
            self._record(tracked, status)

    def removed(self, tracked: TrackedApplication, status: Json) -> None:
        """Records a deleted application now, and again once its containers have stopped."""
        if tracked.recorded_as is None:
            self._record(tracked, status)
            if not _is_settled(tracked.application):
                self._stopping[tracked] = status
        self._work.finalized_applications.add(tracked.key)

    def is_recorded(self, tracked: TrackedApplication) -> bool:
        position = tracked.recorded_as
        return self.writer is not None and position is not None and self.writer.is_stored(position)

    def before_tidying(self, tracked: TrackedApplication | TrackedContainer) -> None:
        """Raises Later until it is in the history, or the store has been away for too long."""
        if self.writer:
            self.writer.wait_for(tracked.recorded_as or STORED, TIDYING_PATIENCE)

    async def lift_finalizer(self, key: Key) -> None:
        """Lets go of an application that is recorded, or that was deleted before it was ever taken in."""
        body, tracked = self._informer.objects.get(key), self._finalized.get(key)
        if body and has_finalizer(body):
            if tracked and tracked.uid == uid_of(body):
                if self.writer:
                    patience = DELETION_PATIENCE if is_deleting(body) else TIDYING_PATIENCE
                    self.writer.wait_for(tracked.recorded_as or STORED, patience)
                await self._informer.lift_finalizer(body)
            elif is_deleting(body) and uid_of(body) not in self._index.applications:
                await self._informer.lift_finalizer(body)
        if self._finalized.get(key) is tracked:
            self._finalized.pop(key, None)

    def _record(self, tracked: TrackedApplication, status: Json) -> None:
        application, now = tracked.application, time.time()
        self._cluster.metrics.meter(application, now)
        tracked.recorded_as = STORED
        if self.writer:
            self.writer.put(self._reading(application, now), most=MAX_BYTES_WITH_APPLICATIONS)
            record = ended_application(tracked, status, self._cluster, now)
            tracked.recorded_as = self.writer.put(record, most=MAX_BYTES_WITH_APPLICATIONS)
        if self._informer.get(tracked.key, tracked.uid):
            self._finalized[tracked.key] = tracked
            self._work.finalized_applications.add(tracked.key)

    async def run(self) -> None:
        await first_to_end(self._keep_metering(), self._follow_deleted(), *([self.writer.run()] if self.writer else []))

    async def _follow_deleted(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            async for tracked in sliced(list(self._stopping)):
                if _is_settled(tracked.application):
                    self._record(tracked, self._stopping.pop(tracked))

    async def _keep_metering(self) -> None:
        """Nothing is sent while the store is away, since the next reading makes up for those before it."""
        while True:
            writer = self.writer if self.writer and self.writer.delay < METER_SECONDS else None
            async for tracked in sliced([*self._index.applications.values(), *self._stopping]):
                application, now = tracked.application, time.time()
                if application.in_store.state and (tracked.recorded_as is None or tracked in self._stopping):
                    self._cluster.metrics.meter(application, now)
                    if writer:
                        writer.put(self._reading(application, now))
            if writer:
                await self._sample(writer)
            await asyncio.sleep(METER_SECONDS)

    async def _sample(self, writer: HistoryWriter) -> None:
        """Sends the figures of each queue that has changed, and now and then of all, since old samples are removed."""
        if time.monotonic() > self._sample_all_at:
            self._sampled, self._sample_all_at = {}, time.monotonic() + SAMPLE_ALL_SECONDS
        waiting = await finished(demands(self._cluster.tree.root))
        before, self._sampled = self._sampled, {}
        async for queue in sliced(list(self._cluster.tree)):
            self._sampled[queue.name] = amounts = QueueAmounts.of(queue, waiting[queue])
            if amounts != before.get(queue.name):
                writer.put(QueueSample(queue.name, time.time(), amounts))

    def _reading(self, application: Application, now: float) -> Reading:
        """An ended application's reading has the time of its end, however much later it is sent again."""
        queue, at = self._cluster.tree.get(application.queue), application.finished_at or now
        ancestors = [each.name for each in queue.lineage[1:]] if queue else []
        used = dict(application.totals.metered)
        return Reading(
            application.key, owner_of(application), application.queue, ancestors, application.submitted_at, at, used
        )
