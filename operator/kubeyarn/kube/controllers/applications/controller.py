"""Applies each change of a YarnApplication to the core, and stores the application's status."""

import asyncio
import logging
import time
from dataclasses import dataclass, field

from kubeyarn.api.application import ApplicationSpec, MasterReport
from kubeyarn.api.model import Json
from kubeyarn.api.values import seconds
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.attempt import MasterInfo, clamped
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState, AttemptState, FinalStatus
from kubeyarn.core.scheduler.headroom import headroom_of
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache import stubs
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import has_finalizer, is_deleting, key_of, reference, uid_of
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.applications.history import HistoryRecorder
from kubeyarn.kube.controllers.applications.submissions import is_submitted
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.convert.application_status import queue_defaults_of, status_of
from kubeyarn.kube.convert.events import application_events
from kubeyarn.kube.tracked import Index, TrackedApplication

log = logging.getLogger(__name__)

# An application's counts change with every container. The more it has, the longer such changes wait to share a write.
LEAST_SECONDS, SECONDS_PER_CONTAINER, MOST_SECONDS = 0.25, 0.1, 3
# A change of headroom alone costs a write for each master, so it is looked for only this often.
HEADROOM_SECONDS = 5


@dataclass(eq=False)
class ApplicationController:
    """Looks after the applications that the core knows. new.py admits the others."""

    cluster: Cluster
    informer: Informer
    index: Index
    work: WorkQueues
    checks: AdmissionChecks
    events: EventRecorder
    history: HistoryRecorder
    serves_rpc: bool
    stored: asyncio.Condition = field(default_factory=asyncio.Condition)  # It is notified after each reconcile.
    _reviewed_at: float = 0

    # From the resource to the core

    def on_change(self, old: Json | None, new: Json | None) -> None:
        body = new or old or {}
        self._note_stub(uid_of(body), is_stub=new is not None and stubs.is_stub(new) and not is_deleting(new))
        tracked = self.index.applications.get(uid_of(body))
        if tracked is None:
            self.work.new_applications.add(key_of(body))
            if new is not None and is_deleting(new):
                self.work.finalized_applications.add(key_of(body))
            if new is None and is_submitted(body) and self.serves_rpc:
                self.work.spent_secrets.add(uid_of(body))
        elif new is None or is_deleting(new):
            self._remove(tracked, body.get("status", {}))
        elif old is None or new["metadata"]["generation"] != tracked.generation:
            self.apply(tracked, new)

    def apply(self, tracked: TrackedApplication, body: Json) -> None:
        """Sends the core the commands that the resource's spec stands for."""
        application, spec = tracked.application, ApplicationSpec.model_validate(body["spec"])
        tracked.spec, tracked.generation = spec, body["metadata"]["generation"]
        if not application.speaks_hadoop:
            report = spec.report or MasterReport()
            contact = MasterInfo(report.host, report.port, report.tracking_url, clamped(report.progress or 0))
            self.cluster.describe(application, contact)
        self.apply_finish(tracked)
        if spec.kill:
            self.cluster.kill(application, "Killed on request, through spec.kill.")
        self._apply_queue(tracked)
        self.cluster.update(
            application,
            priority=spec.priority,
            lifetime=seconds(spec.lifetime),
            time_to_live=seconds(spec.ttl_after_finished),
            counts={group.name: group.count for group in spec.groups or ()},
        )

    def apply_finish(self, tracked: TrackedApplication) -> None:
        if finish := tracked.spec.finish:
            self.cluster.finish(tracked.application, FinalStatus(finish.final_status), finish.diagnostics)

    def remove_if_gone(self, tracked: TrackedApplication) -> None:
        """For an application that may have been deleted while it was being recovered, before `on_change` listened."""
        if not tracked.application.removed and self.informer.get(tracked.key, tracked.uid) is None:
            self._remove(tracked, {})

    def review_soon(self) -> None:
        """Makes the next tick look at every application, since the queues have changed."""
        self._reviewed_at = 0

    def tick(self) -> Steps[None]:
        """Now and then, looks for headrooms that have changed and for refused moves that have become possible."""
        if time.monotonic() - self._reviewed_at >= HEADROOM_SECONDS:
            self._reviewed_at = time.monotonic()
            yield from for_each(self.index.applications.values(), self._review)

    def _review(self, tracked: TrackedApplication) -> None:
        if tracked.application.removed:
            return
        if tracked.move_refusal and (body := self.informer.get(tracked.key, tracked.uid)):
            self.apply(tracked, body)
        if tracked.headroom != self._headroom(tracked.application):
            self.work.applications.add(tracked.application)

    def _apply_queue(self, tracked: TrackedApplication) -> None:
        """Moves the application if its spec names another queue than the one that it is in."""
        application, target = tracked.application, tracked.spec.queue
        is_cleared = tracked.cleared_for == target
        if application.ended or target == application.queue or (target == tracked.mapped_from and not is_cleared):
            tracked.move_refusal = None
            return
        tracked.move_refusal = self.checks.move_refusal(tracked, target, is_cleared=is_cleared) or None
        if not tracked.move_refusal:
            tracked.inherited, tracked.mapped_from = self.checks.inherited_on_move(tracked, target), None
            self.cluster.move(application, self.cluster.tree[target], queue_defaults_of(tracked.inherited))

    def _note_stub(self, uid: str, *, is_stub: bool) -> None:
        """The ended containers of an application that is only a stub are read once the application has been."""
        if is_stub:
            self.index.unread_applications.add(uid)
        elif uid in self.index.unread_applications:
            self.index.unread_applications.remove(uid)
            self.cluster.scheduler.backlog.begin(
                for_each(self.index.unread.get(uid, ()), self.work.ended_containers.add)
            )

    def _remove(self, tracked: TrackedApplication, status: Json) -> None:
        del self.index.applications[tracked.uid]
        self.cluster.remove(tracked.application)
        self.history.removed(tracked, status)
        self._drop_secret(tracked)
        self.cluster.scheduler.backlog.begin(for_each(tracked.containers, self.work.containers.add))

    # From the core to the resource

    async def reconcile(self, application: Application) -> None:
        """Stores the application's status, and removes the application once it is no longer kept."""
        tracked = self.index.applications.get(application.key)
        if tracked is None:
            return
        await self.history.protect(tracked)
        if application.removed or (body := self.informer.get(tracked.key, tracked.uid)) is None:
            return
        status = await self._store_status(tracked, body)
        state, attempt = ApplicationState(status["state"]), status.get("attempt", 0)
        self.cluster.application_stored(application, state=state, attempt=attempt, endings=status["endingsCounted"])
        if application.end_stored:
            self._drop_secret(tracked)
            self.history.end_stored(tracked, status)
        async with self.stored:
            self.stored.notify_all()
        has_containers = application.containers.live or tracked.containers or tracked.uid in self.index.unread
        if application.surplus and not has_containers:
            await self._delete_or_retire(tracked)

    async def _store_status(self, tracked: TrackedApplication, body: Json) -> Json:
        application, old = tracked.application, body.get("status", {})
        gather = min(LEAST_SECONDS + SECONDS_PER_CONTAINER * len(application.containers.live), MOST_SECONDS)
        if (wait := tracked.written_at + gather - time.monotonic()) > 0 and not _is_urgent(tracked, old):
            raise Later(wait)
        tracked.headroom = self._headroom(application)
        new = status_of(tracked, old, self.cluster.max_container(application.queue), time.time())
        if new != old:
            await self.informer.set_status(body, new)
            tracked.written_at = time.monotonic()
            regarding = reference(kinds.APPLICATION, tracked.name, tracked.uid)
            for event in application_events(old, new, application.queue):
                log.info("%s/%s: %r", tracked.namespace, tracked.name, event.note)
                if self.events.allows_for_application(event):
                    self.events.post(tracked.namespace, regarding, event)
        return new

    def _headroom(self, application: Application) -> Resource | None:
        """The status has a headroom only while there is a master that reads it there, and that could use it."""
        attempt, scheduler = application.attempt, self.cluster.scheduler
        if application.ended or application.groups or application.speaks_hadoop or attempt is None:
            return None
        is_waiting = attempt.state is AttemptState.SCHEDULED or scheduler.running_limits.obstacle(application)
        return None if is_waiting else headroom_of(scheduler, application)

    def _drop_secret(self, tracked: TrackedApplication) -> None:
        if tracked.has_secret:
            tracked.has_secret = False
            self.work.spent_secrets.add(tracked.uid)

    async def _delete_or_retire(self, tracked: TrackedApplication) -> None:
        """What a user applied is deleted only if they asked for that. Otherwise it leaves the operator's memory."""
        application = tracked.application
        if (body := self.informer.get(tracked.key, tracked.uid)) is None:
            return
        self.history.before_tidying(tracked)
        if has_finalizer(body):
            await self.informer.lift_finalizer(body)  # Nothing would lift it from a retired one.
            raise Later(0)
        if application.is_applied and not application.timeouts.is_expired:
            await self.informer.set_status(body, body["status"] | {"retired": True})
        else:
            await self.informer.delete(body)
        log.debug("%s/%s has left the applications that are kept", tracked.namespace, tracked.name)


def _is_urgent(tracked: TrackedApplication, stored: Json) -> bool:
    """Whether more than the counts has changed since this status was stored."""
    application, attempt = tracked.application, tracked.application.attempt
    current = application.state, attempt and attempt.number, attempt and attempt.state, tracked.generation
    fields = "state", "attempt", "attemptState", "observedGeneration", "queue"
    return (*current, application.queue) != tuple(map(stored.get, fields))
