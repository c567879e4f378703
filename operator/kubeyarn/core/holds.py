"""Room that is kept for someone while it comes free, or small requests would take it piece by piece."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from kubeyarn.core.application import Application
from kubeyarn.core.capacity import Capacity
from kubeyarn.core.container import Container
from kubeyarn.core.lineup import Kind
from kubeyarn.core.queues import GATHERING, Gate, Queue
from kubeyarn.core.steps import Steps


class Lack(NamedTuple):
    """What a queue or the cluster lacks. It is kept only from those who could take it there."""

    queues: tuple[Queue, ...]  # From the claimant's own up to the one that is full.
    names: frozenset[str]
    label: str | None = None


@dataclass(frozen=True)
class Hold:
    claimant: Container
    lacks: tuple[Lack, ...]  # The widest is last.
    tier: int
    why: str

    @classmethod
    def of(
        cls, claimant: Container, leaf: Queue, nodes: Capacity, kind: Kind, tier: int, why: str, *, is_scattered: bool
    ) -> Self:
        """`is_scattered`: whatever there is in all, no node has enough."""
        size = kind.size if claimant.ask else kind.size.times(0)  # One that has been granted is in the books.
        lacks = [
            Lack(leaf.line[:height], frozenset([name]))
            for height, queue in enumerate(leaf.line, 1)
            if (name := queue.short(size))
        ]
        names = frozenset(kind.size if is_scattered else filter(None, [nodes.pool(kind.label).short(size)]))
        if names or not lacks:
            # All labels share a fixed capacity.
            lacks.append(Lack(leaf.line, names, None if nodes.fixed else kind.label))
        return cls(claimant, tuple(lacks), tier, why)

    @property
    def queues(self) -> tuple[Queue, ...]:
        return self.lacks[-1].queues

    @property
    def names(self) -> set[str]:
        return {name for lack in self.lacks for name in lack.names}

    def narrowing(self) -> Iterator[Self]:
        """Itself, and then less and less high in the tree."""
        return (replace(self, lacks=self.lacks[:count]) for count in range(len(self.lacks), 0, -1))


@dataclass
class Wait:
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


def kept(
    wanted: Iterable[tuple[Wait, Iterable[Hold]]],
    now: float,
    serial: int,
    *,
    beside: Iterable[Hold] = (),
    is_due: Callable[[Wait, Hold], Steps[bool]] | None = None,
) -> Steps[list[Hold]]:
    """Each one's first choice that is due. No two share a queue, or each would take the room from the other."""
    taken, holds = {queue for hold in beside for queue in hold.queues}, []
    for wait, choices in wanted:
        hold = None
        for choice in choices:
            if taken.isdisjoint(choice.queues) and (is_due is None or (yield from is_due(wait, choice))):
                hold = choice
                break
        wait.height = 0
        if hold is None:
            wait.holding_since = None
        elif wait.keeps(now, serial):
            wait.height = len(hold.queues) - 1
            holds.append(hold)
            taken.update(hold.queues)
        yield
    return holds


def gates(holds: Iterable[Hold]) -> tuple[dict[Queue, list[Gate]], set[Application]]:
    """The gates of each queue, and the applications that pass those of their own."""
    found: defaultdict[Queue, list[Gate]] = defaultdict(list)
    favoured = set()
    for hold in holds:
        application = hold.claimant.application
        for (leaf, *above), names, label in hold.lacks:
            # A guarantee is the whole queue's, but one who was passed also keeps out neighbours that do not outrank it.
            if hold.tier == GATHERING:
                favoured.add(application)
                found[leaf].append(Gate(-application.priority - 0.5, hold.tier, names, label, hold.why))
            for queue in above:
                found[queue].append(Gate(hold.tier, hold.tier, names, label, hold.why))
    return dict(found), favoured
