"""Takes back what was borrowed (ALLOC-13): warns, waits, and then ends what is still in the way."""

from collections.abc import Callable

from kubeyarn.core.model.container import Container
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.preemption.plan import PreemptionPlan
from kubeyarn.core.scheduler.reservations.reservation import Reservation
from kubeyarn.core.scheduler.scheduler import Changed, Placing, Scheduler, Stop
from kubeyarn.core.steps import Steps, for_each

# How long, besides the wait, room is made for a pod that kube-scheduler does not place.
LANDING_SECONDS = 60


class Preemption:
    def __init__(
        self, scheduler: Scheduler, stop: Stop, settings: ClusterSettings, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._stop = stop
        self._settings = settings
        self._clock = clock
        self._changed = changed
        self._warned: dict[Container, Queue] = {}
        self._planned_at: dict[Queue, float] = {}

    def reservations(self, placing: Placing) -> Steps[list[Reservation]]:
        """Plans afresh each time, so a warning lapses when room comes free in any other way."""
        if (wait := self._settings.preemption_wait) is None:
            return []
        plan = yield from self._plan(placing, self._clock() - wait - LANDING_SECONDS)
        yield from for_each(self._warned.keys() - plan.victims.keys(), self._withdraw_warning)
        self._warned = plan.victims
        # A claimant may have gone while the plan was made. Then its queue's victims are left to the next plan.
        gone = (
            each.container for each in plan.reservations if each.container.ending or each.container.application.ended
        )
        doubted = {self._scheduler.tree[each.application.queue] for each in gone}
        for victim, preemptor in plan.victims.items():
            if preemptor not in doubted:
                self._warn_or_stop(victim, preemptor, wait)
            yield
        return plan.reservations

    def _withdraw_warning(self, container: Container) -> None:
        container.allocation.preempt_at = None
        container.application.scheduling.warned.pop(container, None)
        self._changed(container)

    def _warn_or_stop(self, container: Container, preemptor: Queue, wait: float) -> None:
        if container.ending:
            return
        if container.allocation.preempt_at is None:
            container.allocation.preempt_at = self._clock() + wait
            container.application.scheduling.warned[container] = None
            self._changed(container)
        if self._clock() >= container.allocation.preempt_at:
            why = f"Preempted to give {preemptor} its guarantee: its own queue had borrowed the capacity."
            self._stop(container, Ending(ExitStatus.PREEMPTED, why))

    def _plan(self, placing: Placing, granted_since: float) -> Steps[PreemptionPlan]:
        """Queues whose warnings run go first, or those would lapse; then the one that was heard longest ago."""
        warning, plan = set(self._warned.values()), PreemptionPlan(self._scheduler, placing, granted_since)
        planned_at = {
            each: self._planned_at.get(each, 0) for each in self._scheduler.tree if each.applications and each.guarantee
        }

        def turn(queue: Queue) -> tuple[bool, float, float, str]:
            return queue not in warning, planned_at[queue], queue.used.share_of(queue.guarantee), queue.name

        yield from plan.plan(sorted(planned_at, key=turn))
        self._planned_at = planned_at | dict.fromkeys(plan.planned, self._clock())
        return plan
