"""Room that is kept for someone while it comes free, or small requests would take it piece by piece."""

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
    """What a queue or the cluster lacks. It is kept only from those who could take it there."""

    queues: tuple[Queue, ...]  # From the claimant's own up to the one that is full.
    names: frozenset[str]
    label: str | None = None


@dataclass(frozen=True)
class Reservation:
    container: Container
    shortages: tuple[Shortage, ...]  # The widest is last.
    tier: int
    why: str

    @classmethod
    def of(
        cls,
        container: Container,
        leaf: Queue,
        nodes: Capacity,
        kind: RequestKind,
        tier: int,
        why: str,
        *,
        is_scattered: bool,
    ) -> Self:
        """`is_scattered`: whatever there is in all, no node has enough."""
        size = kind.size if container.ask else kind.size.times(0)  # One that has been granted is in the books.
        shortages = [
            Shortage(leaf.lineage[:height], frozenset([name]))
            for height, queue in enumerate(leaf.lineage, 1)
            if (name := queue.lacks(size))
        ]
        names = frozenset(kind.size if is_scattered else filter(None, [nodes.pool(kind.label).lacks(size)]))
        if names or not shortages:
            # All labels share a fixed capacity.
            shortages.append(Shortage(leaf.lineage, names, None if nodes.fixed else kind.label))
        return cls(container, tuple(shortages), tier, why)

    @property
    def queues(self) -> tuple[Queue, ...]:
        return self.shortages[-1].queues

    @property
    def names(self) -> set[str]:
        return {name for shortage in self.shortages for name in shortage.names}

    def narrowing(self) -> Iterator[Self]:
        """Itself, and then less and less high in the tree."""
        return (replace(self, shortages=self.shortages[:count]) for count in range(len(self.shortages), 0, -1))


@dataclass
class ReservationTimer:
    """Of one whom others may pass."""

    serial: int  # Containers with a higher one have passed it.
    patience: float
    holding_since: float | None = None
    height: int = 0  # How many queues above its own it keeps room in.

    def keeps(self, now: float, serial: int) -> bool:
        """If those who passed outlast its patience it lets go, and the next time it is twice as patient."""
        if self.holding_since is None:
            self.holding_since = now
        elif now - self.holding_since >= self.patience:
            self.serial, self.patience, self.holding_since = serial, self.patience * 2, None
        return self.holding_since is not None


def choose(
    wanted: Iterable[tuple[ReservationTimer, Iterable[Reservation]]],
    now: float,
    serial: int,
    *,
    beside: Iterable[Reservation] = (),
    is_due: Callable[[ReservationTimer, Reservation], Steps[bool]] | None = None,
) -> Steps[list[Reservation]]:
    """Each one's first choice that is due. No two share a queue, or each would take the room from the other."""
    taken, reservations = {queue for reservation in beside for queue in reservation.queues}, []
    for wait, choices in wanted:
        reservation = None
        for choice in choices:
            if taken.isdisjoint(choice.queues) and (is_due is None or (yield from is_due(wait, choice))):
                reservation = choice
                break
        wait.height = 0
        if reservation is None:
            wait.holding_since = None
        elif wait.keeps(now, serial):
            wait.height = len(reservation.queues) - 1
            reservations.append(reservation)
            taken.update(reservation.queues)
        yield
    return reservations


def by_queue(reservations: Iterable[Reservation]) -> tuple[dict[Queue, list[ReservedCapacity]], set[Application]]:
    """The gates of each queue, and the applications that pass those of their own."""
    found: defaultdict[Queue, list[ReservedCapacity]] = defaultdict(list)
    favoured = set()
    for reservation in reservations:
        application = reservation.container.application
        for (leaf, *above), names, label in reservation.shortages:
            # A guarantee is the whole queue's, but one who was passed also keeps out neighbours that do not outrank it.
            if reservation.tier == RESERVING:
                favoured.add(application)
                found[leaf].append(
                    ReservedCapacity(-application.priority - 0.5, reservation.tier, names, label, reservation.why)
                )
            for queue in above:
                found[queue].append(ReservedCapacity(reservation.tier, reservation.tier, names, label, reservation.why))
    return dict(found), favoured
