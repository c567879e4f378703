"""Keeps small asks from starving a larger one whose turn it is, as YARN's reserved containers do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import Rank, RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.queue import RESERVING, Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.reservations.overtakers import Overtakers
from kubeyarn.core.scheduler.reservations.reservation import Reservation, ReservationTimer, choose
from kubeyarn.core.scheduler.scheduler import Placing, Scheduler
from kubeyarn.core.steps import Steps, in_order


class _Next(NamedTuple):
    """The container whose turn it is in a leaf."""

    leaf: Queue
    container: Container
    kind: RequestKind
    placement: Placement


@dataclass
class _Wait(ReservationTimer):
    held: int = 0  # How many containers its application had when it began.


class LargeAskReservations:
    def __init__(self, scheduler: Scheduler, settings: ClusterSettings, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._clock = clock
        self._waits: dict[Container, _Wait] = {}

    def reservations(self, placing: Placing, beside: Iterable[Reservation]) -> Steps[list[Reservation]]:
        """None is in a queue in which room is already kept for another."""
        scheduler, serial = self._scheduler, self._scheduler.tracker.serial()
        nexts = {}
        for leaf in list(scheduler.tree):
            if found := (yield from self._next_in(leaf, placing)):
                nexts[found.container] = found
        served = {(each.application, each.size): wait for each, wait in self._waits.items() if each.id}
        waits = {
            each: self._waits.get(each) or self._begin(each, served.get((each.application, each.size)), serial)
            for each in nexts
        }
        self._waits = waits
        least, overtakers = self._least_held(nexts.values()), Overtakers(scheduler.tracker)

        def is_due(wait: ReservationTimer, reservation: Reservation) -> Steps[bool]:
            # The room that is kept comes out of its rivals' use, so each level is weighed only at the start.
            steps = pairwise(reservation.queues[wait.height :])
            is_next = all(scheduler.held_by(queue) <= least[parent] for queue, parent in steps if parent in least)
            _, _, kind, placement = nexts[reservation.container]
            return is_next and (yield from overtakers.are_in_the_way(kind, placement, reservation, wait.serial))

        in_turn = sorted(waits.items(), key=lambda item: item[1].holding_since is None)
        wanted = ((wait, self._reservation(*nexts[container]).narrowing()) for container, wait in in_turn)
        return (yield from choose(wanted, self._clock(), serial, beside=beside, is_due=is_due))

    def _begin(self, container: Container, before: _Wait | None, serial: int) -> _Wait:
        """Those who passed the one before it passed it too. If that gained nothing, they may be there to stay."""
        held = len(container.application.containers.by_id)
        return _Wait(
            before.serial if before and held > before.held else serial, self._settings.reservation_seconds, held=held
        )

    def _next_in(self, leaf: Queue, placing: Placing) -> Steps[_Next | None]:
        """The first application's smallest, since that would take whatever was kept for a larger one of its own."""
        scheduler, total = self._scheduler, self._scheduler.tracker.total
        for application in (
            yield from in_order((each for each in leaf.applications if each.scheduling.asks), scheduler.rank_of)
        ):
            for ask in sorted(
                application.scheduling.asks.values(), key=lambda ask: (ask.key.size.share_of(total), ask.key.rank)
            ):
                if ask.containers and not ask.is_gang and ask.first.id is None:
                    kind = scheduler.kind_of(ask)
                    if placement := self._where_it_could_run(leaf, ask.first, kind, placing):
                        return _Next(leaf, ask.first, kind, placement)
                yield
        return None

    def _where_it_could_run(
        self, leaf: Queue, container: Container, kind: RequestKind, placing: Placing
    ) -> Placement | None:
        """If all the room were free, but for the masters' share."""
        scheduler, capacity = self._scheduler, self._scheduler.capacity
        if (
            container.ask is None
            or not scheduler.needs_only_capacity(container.ask)
            or any(queue.lacks_for_master(kind) for queue in leaf.lineage)
            or any(usage.lacks(kind.size, Resource()) for usage in (*leaf.lineage, capacity.pool(kind.label)))
        ):
            return None
        placement = placing(container)
        return None if placement is None or scheduler.fit.misfit(placement, kind.size) else placement

    def _least_held(self, nexts: Iterable[_Next]) -> dict[Queue, Rank]:
        """For each parent, by the children that wait and are not at their own maximum."""
        least: dict[Queue, Rank] = {}
        for leaf, _, kind, _ in nexts:
            for queue, parent in pairwise(leaf.lineage):
                if queue.lacks(kind.size):
                    break
                held = self._scheduler.held_by(queue)
                least[parent] = min(held, least.get(parent, held))
        return least

    def _reservation(self, leaf: Queue, container: Container, kind: RequestKind, placement: Placement) -> Reservation:
        identity = container.application.id
        why = f"capacity is reserved for a larger container of {identity}, which others have passed for long enough"
        fit = self._scheduler.fit
        is_scattered = fit.is_scattered(kind) or not fit.has_space(placement, kind.size)
        # One that names its nodes is tried again only after this round, and the gates must stand until then.
        is_scattered |= container.ask is not None and container.ask.is_fragmented
        return Reservation.of(
            container, leaf, self._scheduler.capacity, kind, RESERVING, why, is_scattered=is_scattered
        )
