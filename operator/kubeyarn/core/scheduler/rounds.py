"""What the scheduler does now and then: holds, preemption and explanations."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler import waiting
from kubeyarn.core.scheduler.preemption.preemption import Preemption
from kubeyarn.core.scheduler.reservations.gangs import GangReservations
from kubeyarn.core.scheduler.reservations.large_asks import LargeAskReservations
from kubeyarn.core.scheduler.reservations.quotas import QuotaReservations
from kubeyarn.core.scheduler.reservations.reservation import Reservation, by_queue
from kubeyarn.core.scheduler.scheduler import Changed, Placing, Scheduler, Stop
from kubeyarn.core.steps import Steps, for_each

ROUND_SECONDS = 2
# Nothing is granted during a round. So after a long one, the pause is this many times as long as it took.
PAUSE_FACTOR = 4
# A round also seems long if the operator was frozen during it, which must not put off preemption for minutes.
MAX_PAUSE_SECONDS = 30
# The reason why an application waits is worked out when it changes, and again for so many in each tick.
EXPLAINED_PER_TICK = 250


class Rounds:
    def __init__(
        self,
        scheduler: Scheduler,
        placing: Placing,
        stop: Stop,
        remove_ended: Callable[[str, int], None],
        settings: ClusterSettings,
        clock: Callable[[], float],
        changed: Changed,
    ) -> None:
        self._scheduler = scheduler
        self._placing = placing
        self._clock = clock
        self._changed = changed
        self._gangs = GangReservations(scheduler, settings, clock)
        self._large_asks = LargeAskReservations(scheduler, settings, clock)
        self._quotas = QuotaReservations(scheduler.tracker, stop, remove_ended, settings, clock)
        self._preemption = Preemption(scheduler, stop, settings, clock, changed)
        self._reservations: list[Reservation] = []
        self._last, self._pause = 0.0, 0.0
        self._turns: deque[Application] = deque()

    def tick(self) -> None:
        self._turns = self._turns or deque(self._scheduler.asking)
        for _ in range(min(len(self._turns), EXPLAINED_PER_TICK)):
            self._scheduler.unexplained[self._turns.popleft()] = None
        if gone := [reservation for reservation in self._reservations if reservation.container.ending]:
            self._give_up(gone)
        if abs(self._clock() - self._last) >= self._pause:
            self._pause = math.inf
            self._scheduler.backlog.append(self._round())

    def granted(self, container: Container) -> None:
        """Ends the reservations of its application that this grant has met."""
        if container.application in self._scheduler.favoured:
            own = (
                reservation
                for reservation in self._reservations
                if reservation.container.application is container.application
            )
            self._give_up([reservation for reservation in own if not reservation.container.ask])

    def explain_next(self) -> bool:
        """Works out why one more application waits. Says whether there was one."""
        if not self._scheduler.unexplained:
            return False
        application, _ = self._scheduler.unexplained.popitem()
        for ask in application.scheduling.asks.values():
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
        began = self._clock()
        yield from self._refresh()
        self._scheduler.fit.forget()
        yield from self._quotas.round()
        for_gangs = yield from self._gangs.reservations()
        others = [*for_gangs, *(yield from self._preemption.reservations(self._placing))]
        yield from self._refresh()
        self._keep([*others, *(yield from self._large_asks.reservations(self._placing, others))])
        yield from self._scheduler.reconsider_all()
        self._last = self._clock()
        self._pause = min(max(ROUND_SECONDS, PAUSE_FACTOR * (self._last - began)), MAX_PAUSE_SECONDS)

    def _refresh(self) -> Steps[None]:
        while self._scheduler.refresh():
            yield

    def _give_up(self, unneeded: list[Reservation]) -> None:
        self._keep([reservation for reservation in self._reservations if reservation not in unneeded])

    def _keep(self, kept: list[Reservation]) -> None:
        scheduler, self._reservations = self._scheduler, kept
        reserved, favoured = by_queue(kept)
        for application in favoured ^ scheduler.favoured:
            scheduler.touch(application)
        scheduler.favoured = favoured
        scheduler.set_reserved(reserved)
