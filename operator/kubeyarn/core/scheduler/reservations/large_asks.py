"""Keeps small asks from starving a larger one whose turn it is, as YARN's reserved containers do.

Only the next container of each leaf queue is considered. It gets a reservation once it would fit but for the smaller
containers that have overtaken it. The reservation reaches above the leaf only if the container's queue is also next
among its siblings.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import Rank, RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.queue import RESERVING, Queue
from kubeyarn.core.queues.usage import Partition
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.reservations.overtakers import Overtakers
from kubeyarn.core.scheduler.reservations.reservation import Reservation, ReservationTimer, choose
from kubeyarn.core.scheduler.scheduler import ChoosePlacement, Scheduler
from kubeyarn.core.steps import Steps, in_order


class _NextInLeaf(NamedTuple):
    """Names the container whose turn it is in a leaf queue."""

    leaf: Queue
    container: Container
    kind: RequestKind
    placement: Placement


@dataclass
class _Timer(ReservationTimer):
    """Times the wait of one large container."""

    container_count: int = 0  # The application had this many containers when the wait began.


class LargeAskReservations:
    """Remembers since when each leaf queue's next container has waited, and decides which get a reservation."""

    def __init__(self, scheduler: Scheduler, settings: ClusterSettings, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._clock = clock
        self._timers: dict[Container, _Timer] = {}

    def reservations(
        self, choose_placement: ChoosePlacement, beside: Iterable[Reservation]
    ) -> Steps[list[Reservation]]:
        """Gives this round's reservations. None is in a queue that a reservation in `beside` covers."""
        scheduler, serial = self._scheduler, self._scheduler.tracker.serial()
        next_up = {}
        for leaf in list(scheduler.tree):
            if found := (yield from self._next_in(leaf, choose_placement)):
                next_up[found.container] = found
        served = {(each.application, each.size): timer for each, timer in self._timers.items() if each.id}
        timers = {
            each: self._timers.get(each) or self._start_timer(each, served.get((each.application, each.size)), serial)
            for each in next_up
        }
        self._timers = timers
        best, overtakers = self._best_ranks(next_up.values()), Overtakers(scheduler.tracker)

        def is_due(timer: ReservationTimer, reservation: Reservation) -> Steps[bool]:
            # Reserving lowers the usage of rival queues, so ranks are compared only at levels not yet reserved.
            levels = pairwise(reservation.queues[timer.height :])
            _, _, kind, placement = next_up[reservation.container]
            ranks = (
                (scheduler.usage_rank(queue, kind.label), best.get(parent.on(kind.label))) for queue, parent in levels
            )
            is_next = all(rival is None or own <= rival for own, rival in ranks)
            return is_next and (yield from overtakers.are_in_the_way(kind, placement, reservation, timer.serial))

        # Those that have a reservation already choose first.
        in_turn = sorted(timers.items(), key=lambda item: item[1].reserved_since is None)
        wanted = ((timer, self._reservation(*next_up[container]).widest_first()) for container, timer in in_turn)
        return (yield from choose(wanted, self._clock(), serial, beside=beside, is_due=is_due))

    def _start_timer(self, container: Container, before: _Timer | None, serial: int) -> _Timer:
        """Starts the wait of a container. `before` is that of the like container just granted to its application.

        Those that overtook the earlier container have overtaken this one too. But if the application has no more
        containers than it had then, the overtakers may never end, so the wait starts afresh.
        """
        container_count = len(container.application.containers.by_id)
        return _Timer(
            before.serial if before and container_count > before.container_count else serial,
            self._settings.reservation_seconds,
            container_count=container_count,
        )

    def _next_in(self, leaf: Queue, choose_placement: ChoosePlacement) -> Steps[_NextInLeaf | None]:
        """Finds the smallest container that could run, of the first application in this queue that has one.

        It must be the smallest, since that would take whatever was reserved for a larger one of the same application.
        """
        scheduler, total = self._scheduler, self._scheduler.tracker.total
        asking = (each for each in leaf.applications if each.scheduling.asks)
        for application in (yield from in_order(asking, scheduler.rank_of)):
            for ask in sorted(
                application.scheduling.asks.values(), key=lambda ask: (ask.key.size.share_of(total), ask.key.rank)
            ):
                if ask.containers and not ask.is_gang and ask.first.id is None:
                    kind = scheduler.kind_of(ask)
                    if placement := self._where_it_could_run(leaf, ask.first, kind, choose_placement):
                        return _NextInLeaf(leaf, ask.first, kind, placement)
                yield
        return None

    def _where_it_could_run(
        self, leaf: Queue, container: Container, kind: RequestKind, choose_placement: ChoosePlacement
    ) -> Placement | None:
        """Gives the placement that the container would have if all capacity were free, or None if it could not run.

        It also gives None while the masters' share keeps a master waiting.
        """
        scheduler, capacity = self._scheduler, self._scheduler.capacity
        if (
            container.ask is None
            or not scheduler.needs_only_capacity(container.ask)
            or any(queue.lacks_for_master(kind) for queue in leaf.lineage)
            or any(
                usage.lacks(kind.size, Resource()) for usage in (*leaf.bounds(kind.label), capacity.pool(kind.label))
            )
        ):
            return None
        placement = choose_placement(container)
        return None if placement is None or scheduler.fit.misfit(placement, kind.size) else placement

    def _best_ranks(self, next_up: Iterable[_NextInLeaf]) -> dict[Partition, Rank]:
        """Gives for each parent the best rank among its children that wait and are not at their own maximum."""
        best: dict[Partition, Rank] = {}
        for leaf, _, kind, _ in next_up:
            for queue, parent in pairwise(leaf.lineage):
                if queue.lacks_for(kind):
                    break
                rank, contested = self._scheduler.usage_rank(queue, kind.label), parent.on(kind.label)
                best[contested] = min(rank, best.get(contested, rank))
        return best

    def _reservation(self, leaf: Queue, container: Container, kind: RequestKind, placement: Placement) -> Reservation:
        identity = container.application.id
        why = f"capacity is reserved for a larger container of {identity}, which others have passed for long enough"
        fit = self._scheduler.fit
        is_fragmented = fit.is_fragmented(kind) or not fit.has_space(placement, kind.size)
        # An ask that names its nodes is tried again only after this round, so its reservation must last until then.
        is_fragmented |= container.ask is not None and container.ask.is_fragmented
        return Reservation.for_container(
            container, leaf, self._scheduler.capacity, kind, RESERVING, why, is_fragmented=is_fragmented
        )
