"""Keeps small asks from starving a gang, without leaving capacity idle for a gang that could not use it.

Others may overtake a gang for as long as it would not fit even without them. Once only its overtakers are in its way,
it gets a reservation, and no more may overtake it.
"""

import math
from collections import defaultdict
from collections.abc import Callable

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.ask import Ask
from kubeyarn.core.queues.queue import RESERVING
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.reservations.reservation import Reservation, ReservationTimer, choose
from kubeyarn.core.scheduler.scheduler import Scheduler
from kubeyarn.core.steps import Steps, in_order


class GangReservations:
    """Remembers since when each gang has waited, and decides in each round which gangs get a reservation."""

    def __init__(self, scheduler: Scheduler, settings: ClusterSettings, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._clock = clock
        self._timers: dict[Ask, ReservationTimer] = {}

    def reservations(self) -> Steps[list[Reservation]]:
        """Gives this round's reservations. Where gangs compete, the higher priority wins, and then the older."""
        scheduler, serial, timers = self._scheduler, self._scheduler.tracker.serial(), {}
        for application in list(scheduler.asking):
            for ask in application.scheduling.gangs:
                if ask.is_whole and scheduler.needs_only_capacity(ask):
                    timers[ask] = self._timers.get(ask) or ReservationTimer(serial, self._settings.reservation_seconds)
            yield
        self._timers = timers
        wanted = yield from self._wanted()
        in_turn = yield from in_order(wanted, lambda ask: _gang_order(wanted[ask].container.application))
        for ask in timers.keys() - wanted.keys():
            timers[ask].reserved_since = None
        return (yield from choose(((timers[ask], [wanted[ask]]) for ask in in_turn), self._clock(), serial))

    def _wanted(self) -> Steps[dict[Ask, Reservation]]:
        """Gives a reservation for each gang that would fit but for its overtakers.

        It goes back through the grants only once, from the gang that has waited least to the one that has waited
        longest.
        """
        tracker, wanted = self._scheduler.tracker, {}
        by_overtakers: defaultdict[Usage, Resource] = defaultdict(Resource)

        def used_without_overtakers(usage: Usage) -> Resource:
            return usage.used - by_overtakers[usage]

        granted = list(tracker.allocated) if self._timers else []
        for ask, timer in sorted(self._timers.items(), key=lambda item: -item[1].serial):
            while granted and tracker.allocated.get(granted[-1], math.inf) > timer.serial:
                if (container := granted.pop()) in tracker.allocated:
                    for usage in tracker.usages(container):
                        by_overtakers[usage] += container.size
                yield
            if ask.containers and (reservation := self._reservation(ask, used_without_overtakers)):
                wanted[ask] = reservation
            yield
        return wanted

    def _reservation(self, ask: Ask, used_without_overtakers: Callable[[Usage], Resource]) -> Reservation | None:
        """Gives the gang's reservation, or None if it would not fit even without its overtakers."""
        scheduler, application = self._scheduler, ask.first.application
        kind, leaf = scheduler.kind_of(ask), scheduler.tree[application.queue]
        pool, size = scheduler.capacity.pool(kind.label), scheduler.tracker.counted(ask.key.size)
        if any(usage.lacks(kind.size, used_without_overtakers(usage)) for usage in (*leaf.bounds(kind.label), pool)):
            return None
        if not scheduler.capacity.fits_all(ask.key.placement, size, ask.count, used_without_overtakers):
            return None
        fits_now = scheduler.capacity.fits_all(ask.key.placement, size, ask.count, lambda usage: usage.used)
        # A gang that has just come to fit is tried again after this round, so its reservation must last until then.
        is_fragmented = not fits_now or ask.is_fragmented
        why = f"capacity is reserved for a gang of {application.id}, which others have passed for long enough"
        return Reservation.for_container(
            ask.first, leaf, scheduler.capacity, kind, RESERVING, why, is_fragmented=is_fragmented
        )


def _gang_order(application: Application) -> tuple[int, ...]:
    return -application.priority, application.id.cluster_timestamp, application.id.sequence
