"""What the scheduler does now and then, away from the path of a grant: holds, preemption and explanations."""

from collections import deque
from collections.abc import Callable, Iterable

from kubeyarn.core import holds, waiting
from kubeyarn.core.application import Application
from kubeyarn.core.claims import Placing
from kubeyarn.core.containers import Containers
from kubeyarn.core.gangs import Gangs
from kubeyarn.core.holds import Hold
from kubeyarn.core.large_asks import LargeAsks
from kubeyarn.core.limits import Limits
from kubeyarn.core.preemption import Preemption
from kubeyarn.core.scheduler import Changed, Scheduler

ROUND_SECONDS = 2
# The reason why an application waits is worked out when it changes, and again for so many in each tick.
EXPLAINED_PER_TICK = 250


class Rounds:
    def __init__(
        self, scheduler: Scheduler, containers: Containers, limits: Limits, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._clock = clock
        self._changed = changed
        self._gangs = Gangs(scheduler, limits, clock)
        self._large_asks = LargeAsks(scheduler, limits, clock)
        self._preemption = Preemption(scheduler, containers, limits, clock, changed)
        self._holds: list[Hold] = []
        self._last = 0.0
        self._turns: deque[Application] = deque()

    def tick(self, placing: Placing) -> None:
        self._scheduler.refresh()
        self._turns = self._turns or deque(self._scheduler.asking)
        self.explain([self._turns.popleft() for _ in range(min(len(self._turns), EXPLAINED_PER_TICK))])
        if abs(self._clock() - self._last) >= ROUND_SECONDS:
            self._last = self._clock()
            kept = [*self._gangs.holds(), *self._preemption.holds(placing)]
            self._keep([*kept, *self._large_asks.holds(placing, beside=kept)])
            self._scheduler.reconsider()

    def release(self, application: Application) -> None:
        """After a grant to it, which may be the one that room was kept for."""
        if application in self._scheduler.favoured:
            met = [hold for hold in self._holds if hold.claimant.application is application and not hold.claimant.ask]
            self._keep([hold for hold in self._holds if hold not in met])

    def explain(self, applications: Iterable[Application]) -> None:
        for application in applications:
            for ask in application.asks.values():
                if (why := waiting.obstacle(self._scheduler, ask)) and why != ask.obstacle:
                    ask.obstacle = why
                    for container in ask.containers:
                        container.wait(why)
                        self._changed(container)
                    self._changed(application)

    def _keep(self, kept: list[Hold]) -> None:
        scheduler, self._holds = self._scheduler, kept
        gates, favoured = holds.gates(kept)
        for application in favoured ^ scheduler.favoured:
            scheduler.touch(application)
        scheduler.favoured = favoured
        scheduler.set_gates(gates)
