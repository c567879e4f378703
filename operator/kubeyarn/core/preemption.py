"""Takes back what was borrowed (ALLOC-13): warns, waits, and then ends what is still in the way."""

from collections.abc import Callable

from kubeyarn.core.claims import Claims, Placing
from kubeyarn.core.container import Container
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, ExitStatus
from kubeyarn.core.holds import Hold
from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import Queue
from kubeyarn.core.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each

# How long, besides the wait, room is made for a pod that kube-scheduler does not place.
LANDING_SECONDS = 60


class Preemption:
    def __init__(
        self, scheduler: Scheduler, containers: Containers, limits: Limits, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._containers = containers
        self._limits = limits
        self._clock = clock
        self._changed = changed
        self._warned: dict[Container, Queue] = {}
        self._heard_at: dict[Queue, float] = {}

    def holds(self, placing: Placing) -> Steps[list[Hold]]:
        """Plans afresh each time, so a warning lapses when room comes free in any other way."""
        if (wait := self._limits.preemption_wait) is None:
            return []
        claims = yield from self._plan(placing, self._clock() - wait - LANDING_SECONDS)
        yield from for_each(self._warned.keys() - claims.victims.keys(), self._withdraw_warning)
        self._warned = claims.victims
        # A claimant may have gone while the plan was made. Then its queue's victims are left to the next plan.
        gone = (each.claimant for each in claims.holds if each.claimant.ending or each.claimant.application.ended)
        doubted = {self._scheduler.tree[each.application.queue] for each in gone}
        for victim, claimant in claims.victims.items():
            if claimant not in doubted:
                self._warn_or_stop(victim, claimant, wait)
            yield
        return claims.holds

    def _withdraw_warning(self, container: Container) -> None:
        container.preempt_at = None
        container.application.warned.pop(container, None)
        self._changed(container)

    def _warn_or_stop(self, container: Container, claimant: Queue, wait: float) -> None:
        if container.ending:
            return
        if container.preempt_at is None:
            container.preempt_at = self._clock() + wait
            container.application.warned[container] = None
            self._changed(container)
        if self._clock() >= container.preempt_at:
            why = f"Preempted to give {claimant} its guarantee: its own queue had borrowed the room."
            self._containers.stop(container, Ending(ExitStatus.PREEMPTED, why))

    def _plan(self, placing: Placing, granted_since: float) -> Steps[Claims]:
        """Queues whose warnings run go first, or those would lapse; then the one that was heard longest ago."""
        warning, claims = set(self._warned.values()), Claims(self._scheduler, placing, granted_since)
        heard_at = {
            each: self._heard_at.get(each, 0) for each in self._scheduler.tree if each.applications and each.guarantee
        }

        def turn(queue: Queue) -> tuple[bool, float, float, str]:
            return queue not in warning, heard_at[queue], queue.used.share_of(queue.guarantee), queue.name

        yield from claims.plan(sorted(heard_at, key=turn))
        self._heard_at = heard_at | dict.fromkeys(claims.heard, self._clock())
        return claims
