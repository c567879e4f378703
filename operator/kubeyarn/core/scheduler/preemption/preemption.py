"""Takes back capacity that a queue has borrowed beyond its guarantee (ALLOC-13).

Each round makes a new plan, which names the victims. A victim is first warned, so that its master can free the capacity
in its own way. It is stopped only if every plan still names it until the preemption wait has passed. Meanwhile the
capacity that comes free is reserved for the queue that is below its guarantee, or the borrower would take it again.
"""

from collections.abc import Callable

from kubeyarn.core.model.container import Container
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.preemption.plan import PreemptionPlan
from kubeyarn.core.scheduler.reservations.reservation import Reservation
from kubeyarn.core.scheduler.scheduler import Changed, ChoosePlacement, Scheduler, Stop
from kubeyarn.core.steps import Steps, for_each

# A granted pod that kube-scheduler does not place may cause preemption for the preemption wait plus this long.
UNPLACED_POD_SECONDS = 60


class Preemption:
    """Carries out each round's plan, and remembers the warnings from one round to the next."""

    def __init__(
        self, scheduler: Scheduler, stop: Stop, settings: ClusterSettings, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._stop = stop
        self._settings = settings
        self._clock = clock
        self._changed = changed
        self._warned: dict[Container, Queue] = {}  # Each victim has the queue that it is preempted for.
        self._leaving: list[Container] = []  # These were preempted within their own leaf, and have not ended.
        self._planned_at: dict[Queue, float] = {}

    def reservations(self, choose_placement: ChoosePlacement) -> Steps[list[Reservation]]:
        """Warns or stops the victims of a new plan, and gives the reservations that go with it.

        Since each plan is made afresh, a warning lapses when capacity comes free in any other way.
        """
        if (wait := self._settings.preemption_wait) is None:
            return []
        plan = yield from self._plan(choose_placement, self._clock() - wait - UNPLACED_POD_SECONDS)
        yield from for_each(self._warned.keys() - plan.victims.keys(), self._withdraw_warning)
        self._warned = plan.victims
        # A waiting container may have ended during planning. Its queue's victims are then left to the next plan.
        gone = (
            each.container for each in plan.reservations if each.container.ending or each.container.application.ended
        )
        postponed = {self._scheduler.tree[each.application.queue] for each in gone}
        for victim, preemptor in plan.victims.items():
            if preemptor not in postponed:
                self._warn_or_stop(victim, preemptor, wait)
            yield
        # Only what a leaf frees itself is reserved for it. Otherwise it could use priorities to pass other borrowers.
        freeing = {each.application.queue for each in self._leaving}
        self._leaving = [each for each in self._leaving if not each.ending]
        return [
            each for each in plan.reservations if not each.is_within_leaf or each.container.application.queue in freeing
        ]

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
            if preemptor.name == container.application.queue:
                self._leaving.append(container)
                why = (
                    f"Preempted within {preemptor}, for a higher priority or for a user who has less than a fair share."
                )
            self._stop(container, Ending(ExitStatus.PREEMPTED, why))

    def _plan(self, choose_placement: ChoosePlacement, granted_since: float) -> Steps[PreemptionPlan]:
        """Makes a plan, which may not have time for every queue.

        Queues for which victims have been warned go first, or those warnings would lapse. Then comes the queue that has
        gone longest without being planned for.
        """
        with_warnings = set(self._warned.values())
        plan = PreemptionPlan(self._scheduler, choose_placement, granted_since)
        planned_at = {
            each: self._planned_at.get(each, 0)
            for each in self._scheduler.tree
            if each.applications and (each.guarantee or each.configuration.intra_queue_preemption)
        }

        def turn(queue: Queue) -> tuple[bool, float, float, str]:
            return queue not in with_warnings, planned_at[queue], queue.used.share_of(queue.guarantee), queue.name

        yield from plan.make(sorted(planned_at, key=turn))
        self._planned_at = planned_at | dict.fromkeys(plan.planned, self._clock())
        return plan
