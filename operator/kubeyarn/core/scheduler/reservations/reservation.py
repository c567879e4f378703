"""Defines a reservation, which sets capacity aside for one waiting container as it comes free.

Without one, small asks would take each piece that is freed, and a large ask would never find enough at once. Unlike
YARN's, a reservation is not on a node, since kube-scheduler chooses the node. It is in the queues from the container's
leaf up to the one that is full, and there it stops the grants of lower rank that need a resource that is short.

Reserved capacity stands idle. So a reservation covers no more queues and resources than it must, and one for an
overtaken ask has a timeout.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.queues.queue import RESERVING, Queue, ReservedCapacity
from kubeyarn.core.scheduler.capacity import Capacity
from kubeyarn.core.steps import Steps


class Shortage(NamedTuple):
    """Says what a queue or the cluster lacks. That is withheld only from those who could take it there."""

    queues: tuple[Queue, ...]  # These run from the waiting container's leaf queue up to the one that is full.
    names: frozenset[str]  # These resources are short.
    label: str | None = None  # They are short on the nodes with this label, or on all nodes if it is None.


@dataclass(frozen=True)
class Reservation:
    """Names a waiting container, and each shortage that keeps it from being granted."""

    container: Container  # This container waits for the capacity. For a gang, it is the first member.
    shortages: tuple[Shortage, ...]  # The one that reaches highest in the tree is last.
    tier: int  # This is ENTITLED for a queue's guarantee, and RESERVING for what one application waits for.
    why: str  # The asks that the reservation holds up show this as their reason.
    # It is for what was preempted in the container's own leaf, and so also for those that wait behind this one.
    is_within_leaf: bool = False

    @classmethod
    def for_container(
        cls,
        container: Container,
        leaf: Queue,
        capacity: Capacity,
        kind: RequestKind,
        tier: int,
        why: str,
        *,
        is_fragmented: bool,
    ) -> Self:
        """Builds a reservation from what the container lacks now, in each full queue above it and in the cluster.

        `is_fragmented` says that no single node has enough, whatever is free in all. Any of the container's resources
        may then be the one that a node lacks, so all of them are reserved.
        """
        size = kind.size if container.ask else kind.size.times(0)  # A granted container is counted already.
        shortages = [
            Shortage(leaf.lineage[:height], frozenset([name]), None if queue.lacks(size) else kind.label)
            for height, queue in enumerate(leaf.lineage, 1)
            if (name := queue.lacks_for(kind._replace(size=size)))
        ]
        if is_fragmented:
            names = frozenset(kind.size)
        else:
            names = frozenset(filter(None, [capacity.pool(kind.label).lacks(size)]))
        if names or not shortages:
            # All labels share a fixed capacity.
            shortages.append(Shortage(leaf.lineage, names, None if capacity.fixed else kind.label))
        return cls(container, tuple(shortages), tier, why)

    @property
    def queues(self) -> tuple[Queue, ...]:
        """All the queues that it covers, from the leaf queue upwards."""
        return self.shortages[-1].queues

    @property
    def names(self) -> set[str]:
        """The names of all the resources that it reserves."""
        return {name for shortage in self.shortages for name in shortage.names}

    def widest_first(self) -> Iterator[Self]:
        """Gives this reservation, and then versions of it that reach less and less high in the tree."""
        return (replace(self, shortages=self.shortages[:count]) for count in range(len(self.shortages), 0, -1))


@dataclass
class ReservationTimer:
    """Remembers since when an ask has waited, and limits how long capacity stands idle for it."""

    serial: int  # A container whose grant has a higher serial number has overtaken the ask.
    timeout: float
    reserved_since: float | None = None
    height: int = 0  # Its reservation covers this many queues above its leaf queue.

    def may_reserve(self, now: float, serial: int) -> bool:
        """Starts or checks the timeout, and says whether the reservation may stand for this round.

        If the overtakers outlast the timeout, they may never end. The reservation is then given up, they no longer
        count as overtakers, and the next timeout is twice as long.
        """
        if self.reserved_since is None:
            self.reserved_since = now
        elif now - self.reserved_since >= self.timeout:
            self.serial, self.timeout, self.reserved_since = serial, self.timeout * 2, None
        return self.reserved_since is not None


def choose(
    wanted: Iterable[tuple[ReservationTimer, Iterable[Reservation]]],
    now: float,
    serial: int,
    *,
    beside: Iterable[Reservation] = (),
    is_due: Callable[[ReservationTimer, Reservation], Steps[bool]] | None = None,
) -> Steps[list[Reservation]]:
    """Picks for each waiting ask, in order, the first of its possible reservations that `is_due` accepts.

    No two share a queue, with each other or with those in `beside`, or each would take the capacity that the other has
    gathered.
    """
    taken, reservations = {queue for reservation in beside for queue in reservation.queues}, []
    for timer, choices in wanted:
        reservation = None
        for choice in choices:
            if taken.isdisjoint(choice.queues) and (is_due is None or (yield from is_due(timer, choice))):
                reservation = choice
                break
        timer.height = 0
        if reservation is None:
            timer.reserved_since = None
        elif timer.may_reserve(now, serial):
            timer.height = len(reservation.queues) - 1
            reservations.append(reservation)
            taken.update(reservation.queues)
        yield
    return reservations


def by_queue(reservations: Iterable[Reservation]) -> tuple[dict[Queue, list[ReservedCapacity]], set[Application]]:
    """Gives what each queue must reserve, and the applications that go first in their own leaf queue."""
    found: defaultdict[Queue, list[ReservedCapacity]] = defaultdict(list)
    favoured = set()
    for reservation in reservations:
        application = reservation.container.application
        for (leaf, *above), names, label in reservation.shortages:
            # Preemption reserves for the whole leaf queue, since the guarantee is the queue's. An overtaken application
            # must also keep out the others in its leaf queue, unless they have a higher priority.
            if reservation.tier == RESERVING:
                favoured.add(application)
                found[leaf].append(
                    ReservedCapacity(-application.priority - 0.5, reservation.tier, names, label, reservation.why)
                )
            for queue in above:
                found[queue].append(ReservedCapacity(reservation.tier, reservation.tier, names, label, reservation.why))
    return dict(found), favoured
