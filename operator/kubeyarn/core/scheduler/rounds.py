"""Does the scheduler's periodic work: reservations, preemption, and explaining why asks wait.

That work costs too much to do at each grant, so it is done in a round, about every two seconds. Each round works out
all reservations afresh, and they replace those of the round before.
"""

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
from kubeyarn.core.scheduler.scheduler import Changed, ChoosePlacement, Scheduler, Stop
from kubeyarn.core.steps import Steps, for_each

ROUND_SECONDS = 2
# Nothing is granted during a round, so the pause after a long round is this many times as long as the round took.
PAUSE_FACTOR = 4
# A round also seems long if the operator was frozen during it, which must not put off preemption for minutes.
MAX_PAUSE_SECONDS = 30
# The reason why an application waits is worked out when it changes, and again for this many applications in each tick.
EXPLAINED_PER_TICK = 250


class Rounds:
    """Starts each round, and holds the reservations that are in force between rounds."""

    def __init__(
        self,
        scheduler: Scheduler,
        choose_placement: ChoosePlacement,
        stop: Stop,
        remove_ended: Callable[[str, int], None],
        settings: ClusterSettings,
        clock: Callable[[], float],
        changed: Changed,
    ) -> None:
        self._scheduler = scheduler
        self._choose_placement = choose_placement
        self._clock = clock
        self._changed = changed
        self._gangs = GangReservations(scheduler, settings, clock)
        self._large_asks = LargeAskReservations(scheduler, settings, clock)
        self._quotas = QuotaReservations(scheduler.tracker, stop, remove_ended, settings, clock)
        self._preemption = Preemption(scheduler, stop, settings, clock, changed)
        self._reservations: list[Reservation] = []
        self._last_ended, self._pause = 0.0, 0.0
        self._to_explain: deque[Application] = deque()

    def tick(self) -> None:
        """Drops the reservations of containers that have ended, and queues a round if one is due."""
        self._to_explain = self._to_explain or deque(self._scheduler.asking)
        for _ in range(min(len(self._to_explain), EXPLAINED_PER_TICK)):
            self._scheduler.unexplained[self._to_explain.popleft()] = None
        if gone := [reservation for reservation in self._reservations if reservation.container.ending]:
            self._give_up(gone)
        if abs(self._clock() - self._last_ended) >= self._pause:
            self._pause = math.inf  # No second round is queued until this one has ended.
            self._scheduler.backlog.append(self._round())

    def granted(self, container: Container) -> None:
        """Drops those reservations of the container's application that this grant has met."""
        if container.application in self._scheduler.favoured:
            own = (each for each in self._reservations if each.container.application is container.application)
            self._give_up(
                [reservation for reservation in own if not (reservation.container.ask or reservation.is_within_leaf)]
            )

    def explain_next(self) -> bool:
        """Works out why one more application waits, and says whether there was one to explain."""
        if not self._scheduler.unexplained:
            return False
        application, _ = self._scheduler.unexplained.popitem()
        for ask in application.scheduling.asks.values():
            if (why := waiting.obstacle(self._scheduler, ask)) and why != ask.obstacle:
                ask.obstacle = why
                self._scheduler.backlog.begin(for_each(ask.containers, partial(self._set_obstacle, ask)))
                self._changed(application)
        return True

    def _set_obstacle(self, ask: Ask, container: Container) -> None:
        """Copies the ask's reason to the container, unless it has left the ask since this work began."""
        if container.ask is ask:
            container.wait(ask.obstacle)
            self._changed(container)

    def _round(self) -> Steps[None]:
        """Runs one round. Gangs and preemption reserve first, and large asks only in the queues that those leave."""
        began = self._clock()
        yield from self._refresh()
        self._scheduler.fit.forget()
        yield from self._quotas.round()
        for_gangs = yield from self._gangs.reservations()
        for_preemption = yield from self._preemption.reservations(self._choose_placement)
        others = [*for_gangs, *for_preemption]
        yield from self._refresh()
        for_large_asks = yield from self._large_asks.reservations(self._choose_placement, others)
        self._put_in_force([*others, *for_large_asks])
        yield from self._scheduler.reconsider_all()
        self._last_ended = self._clock()
        self._pause = min(max(ROUND_SECONDS, PAUSE_FACTOR * (self._last_ended - began)), MAX_PAUSE_SECONDS)

    def _refresh(self) -> Steps[None]:
        while self._scheduler.refresh():
            yield

    def _give_up(self, unneeded: list[Reservation]) -> None:
        self._put_in_force([reservation for reservation in self._reservations if reservation not in unneeded])

    def _put_in_force(self, reservations: list[Reservation]) -> None:
        """Replaces all reservations, and ranks again the applications that gain or lose one."""
        scheduler, self._reservations = self._scheduler, reservations
        reserved, favoured = by_queue(reservations)
        for application in favoured ^ scheduler.favoured:
            scheduler.touch(application)
        scheduler.favoured = favoured
        scheduler.set_reserved(reserved)
