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

    def holds(self, placing: Placing) -> list[Hold]:
        """Plans afresh each time, so a warning lapses when room comes free in any other way."""
        if self._limits.preemption_wait is None:
            return []
        now = self._clock()
        claims = self._plan(placing, now - self._limits.preemption_wait - LANDING_SECONDS)
        for container in self._warned.keys() - claims.victims.keys():
            container.preempt_at = None
            container.application.warned.pop(container, None)
            self._changed(container)
        self._warned = claims.victims
        for container, queue in claims.victims.items():
            if container.preempt_at is None:
                container.preempt_at = now + self._limits.preemption_wait
                container.application.warned[container] = None
                self._changed(container)
            if now >= container.preempt_at:
                why = f"Preempted to give {queue} its guarantee: its own queue had borrowed the room."
                self._containers.stop(container, Ending(ExitStatus.PREEMPTED, why))
        return claims.holds

    def _plan(self, placing: Placing, granted_since: float) -> Claims:
        """Queues whose warnings run go first, or those would lapse; then the one that was heard longest ago."""
        warning, claims = set(self._warned.values()), Claims(self._scheduler, placing, granted_since)
        heard_at = {
            each: self._heard_at.get(each, 0) for each in self._scheduler.tree if each.applications and each.guarantee
        }

        def turn(queue: Queue) -> tuple[bool, float, float, str]:
            return queue not in warning, heard_at[queue], queue.used.share_of(queue.guarantee), queue.name

        claims.plan(sorted(heard_at, key=turn))
        self._heard_at = heard_at | dict.fromkeys(claims.heard, self._clock())
        return claims
