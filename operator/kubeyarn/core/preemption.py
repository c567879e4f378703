"""Takes back what was borrowed (ALLOC-13): warns, waits, and then ends what is still in the way."""

from collections.abc import Callable

from kubeyarn.core.claims import Claims
from kubeyarn.core.container import Container
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, ExitStatus
from kubeyarn.core.holds import Hold
from kubeyarn.core.limits import Limits
from kubeyarn.core.scheduler import Changed, Scheduler


class Preemption:
    def __init__(
        self, scheduler: Scheduler, containers: Containers, limits: Limits, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._containers = containers
        self._limits = limits
        self._clock = clock
        self._changed = changed
        self._warned: dict[Container, None] = {}

    def holds(self) -> list[Hold]:
        """Plans afresh each time, so a warning lapses when room comes free in any other way."""
        if self._limits.preemption_wait is None:
            return []
        now, claims = self._clock(), Claims(self._scheduler)
        for container in self._warned.keys() - claims.victims.keys():
            container.preempt_at = None
            container.application.warned.pop(container, None)
            self._changed(container)
        self._warned = dict.fromkeys(claims.victims)
        for container, queue in claims.victims.items():
            if container.preempt_at is None:
                container.preempt_at = now + self._limits.preemption_wait
                container.application.warned[container] = None
                self._changed(container)
            if now >= container.preempt_at:
                why = f"Preempted to give {queue} its guarantee: its own queue had borrowed the room."
                self._containers.stop(container, Ending(ExitStatus.PREEMPTED, why))
        return claims.holds
