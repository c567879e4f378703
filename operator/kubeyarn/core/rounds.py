"""What the scheduler does now and then: holds, preemption and explanations."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

from kubeyarn.core import holds, waiting
from kubeyarn.core.application import Application
from kubeyarn.core.asks import Ask
from kubeyarn.core.claims import Placing
from kubeyarn.core.container import Container
from kubeyarn.core.containers import Containers
from kubeyarn.core.gangs import Gangs
from kubeyarn.core.holds import Hold
from kubeyarn.core.large_asks import LargeAsks
from kubeyarn.core.limits import Limits
from kubeyarn.core.preemption import Preemption
from kubeyarn.core.quota_waits import QuotaWaits
from kubeyarn.core.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each

ROUND_SECONDS = 2
# Nothing is granted during a round. So after a long one, the pause is this many times as long as it took.
PAUSE_FACTOR = 4
# A round also seems long if the operator was frozen during it, which must not put off preemption for minutes.
MAX_PAUSE_SECONDS = 30
# The reason why an application waits is worked out when it changes, and again for so many in each tick.
EXPLAINED_PER_TICK = 250
# A look at the large asks goes through every queue, waiting application and container: so many between two rounds.
LOOKED_AT_PER_ROUND = 20_000


class Rounds:
    def __init__(
        self,
        scheduler: Scheduler,
        containers: Containers,
        placing: Placing,
        limits: Limits,
        clock: Callable[[], float],
        changed: Changed,
    ) -> None:
        self._scheduler = scheduler
        self._placing = placing
        self._clock = clock
        self._changed = changed
        self._gangs = Gangs(scheduler, limits, clock)
        self._large_asks = LargeAsks(scheduler, limits, clock)
        self._quota_waits = QuotaWaits(scheduler.ledger, containers, limits, clock)
        self._preemption = Preemption(scheduler, containers, limits, clock, changed)
        self._holds: list[Hold] = []
        self._others: list[Hold] = []  # Those that are not for large asks.
        self._allowance = 0
        self._last, self._pause = 0.0, 0.0
        self._turns: deque[Application] = deque()

    def tick(self) -> None:
        self._turns = self._turns or deque(self._scheduler.asking)
        for _ in range(min(len(self._turns), EXPLAINED_PER_TICK)):
            self._scheduler.unexplained[self._turns.popleft()] = None
        if gone := [hold for hold in self._holds if hold.claimant.ending]:
            self._give_up(gone)
        if abs(self._clock() - self._last) >= self._pause:
            self._pause = math.inf
            self._scheduler.backlog.append(self._round())

    def granted(self, container: Container) -> None:
        """Room may have been kept for it, or it may have passed a larger one. Many can pass before the next round."""
        scheduler, application = self._scheduler, container.application
        if was_favoured := application in scheduler.favoured:
            own = (hold for hold in self._holds if hold.claimant.application is application)
            self._give_up([hold for hold in own if not hold.claimant.ask])
        cost = len(scheduler.tree) + len(scheduler.asking) + len(scheduler.ledger.holding)
        if cost <= self._allowance and (was_favoured or self._large_asks.waits_beside(container)):
            self._allowance -= cost
            scheduler.backlog.append(self._look(is_round=False))

    def explain_next(self) -> bool:
        """Works out why one more application waits. Says whether there was one."""
        if not self._scheduler.unexplained:
            return False
        application, _ = self._scheduler.unexplained.popitem()
        for ask in application.asks.values():
            if (why := waiting.obstacle(self._scheduler, ask)) and why != ask.obstacle:
                ask.obstacle = why
                self._scheduler.backlog.begin(for_each(ask.containers, partial(self._tell_why, ask)))
                self._changed(application)
        return True

    def _tell_why(self, ask: Ask, container: Container) -> None:
        if container.ask is ask:
            container.wait(ask.obstacle)
            self._changed(container)

    def _round(self) -> Steps[None]:
        began, self._allowance = self._clock(), LOOKED_AT_PER_ROUND
        yield from self._refresh()
        self._scheduler.fit.forget()
        yield from self._quota_waits.round()
        for_gangs = yield from self._gangs.holds()
        self._others = [*for_gangs, *(yield from self._preemption.holds(self._placing))]
        yield from self._look(is_round=True)
        yield from self._scheduler.reconsider_all()
        self._last = self._clock()
        self._pause = min(max(ROUND_SECONDS, PAUSE_FACTOR * (self._last - began)), MAX_PAUSE_SECONDS)

    def _refresh(self) -> Steps[None]:
        while self._scheduler.refresh():
            yield

    def _look(self, *, is_round: bool) -> Steps[None]:
        yield from self._refresh()
        for_large_asks = yield from self._large_asks.holds(self._placing, self._others, is_round=is_round)
        self._keep([*self._others, *for_large_asks])

    def _give_up(self, unneeded: list[Hold]) -> None:
        self._others = [hold for hold in self._others if hold not in unneeded]
        self._keep([hold for hold in self._holds if hold not in unneeded])

    def _keep(self, kept: list[Hold]) -> None:
        scheduler, self._holds = self._scheduler, kept
        gates, favoured = holds.gates(kept)
        for application in favoured ^ scheduler.favoured:
            scheduler.touch(application)
        scheduler.favoured = favoured
        scheduler.set_gates(gates)
