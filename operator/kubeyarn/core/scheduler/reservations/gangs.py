"""Keeps small requests from starving a gang, without keeping room idle for one that could not use it.

A gang lets others pass for as long as it would not fit even without them. Once only those who passed it are in its
way, no more may pass.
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
    def __init__(self, scheduler: Scheduler, settings: ClusterSettings, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._clock = clock
        self._waits: dict[Ask, ReservationTimer] = {}

    def reservations(self) -> Steps[list[Reservation]]:
        scheduler, serial, waits = self._scheduler, self._scheduler.tracker.serial(), {}
        for application in list(scheduler.asking):
            for ask in application.scheduling.gangs:
                if ask.is_whole and scheduler.needs_only_capacity(ask):
                    waits[ask] = self._waits.get(ask) or ReservationTimer(serial, self._settings.reservation_seconds)
            yield
        self._waits = waits
        wanted = yield from self._wanted()
        in_turn = yield from in_order(wanted, lambda ask: _turn(wanted[ask].container.application))
        for ask in waits.keys() - wanted.keys():
            waits[ask].holding_since = None
        return (yield from choose(((waits[ask], [wanted[ask]]) for ask in in_turn), self._clock(), serial))

    def _wanted(self) -> Steps[dict[Ask, Reservation]]:
        """Goes back through the grants once, from the gang that has waited least to the one that has waited most."""
        tracker, wanted = self._scheduler.tracker, {}
        passed: defaultdict[Usage, Resource] = defaultdict(Resource)
        granted = list(tracker.allocated) if self._waits else []
        for ask, wait in sorted(self._waits.items(), key=lambda item: -item[1].serial):
            while granted and tracker.allocated.get(granted[-1], math.inf) > wait.serial:
                if (container := granted.pop()) in tracker.allocated:
                    for usage in tracker.usages(container):
                        passed[usage] += container.size
                yield
            if ask.containers and (reservation := self._reservation(ask, lambda usage: usage.used - passed[usage])):
                wanted[ask] = reservation
            yield
        return wanted

    def _reservation(self, ask: Ask, without_them: Callable[[Usage], Resource]) -> Reservation | None:
        scheduler, application = self._scheduler, ask.first.application
        kind, leaf = scheduler.kind_of(ask), scheduler.tree[application.queue]
        pool, size = scheduler.capacity.pool(kind.label), scheduler.tracker.counted(ask.key.size)
        if any(usage.lacks(kind.size, without_them(usage)) for usage in (*leaf.lineage, pool)):
            return None
        if not scheduler.capacity.fits_all(ask.key.placement, size, ask.count, without_them):
            return None
        fits_now = scheduler.capacity.fits_all(ask.key.placement, size, ask.count, lambda usage: usage.used)
        # One that has just come to fit is tried again after this round, and the gates must stand until then.
        is_scattered = not fits_now or ask.is_fragmented
        why = f"capacity is reserved for a gang of {application.id}, which others have passed for long enough"
        return Reservation.of(ask.first, leaf, scheduler.capacity, kind, RESERVING, why, is_scattered=is_scattered)


def _turn(application: Application) -> tuple[int, ...]:
    return -application.priority, application.id.cluster_timestamp, application.id.sequence
