"""Room that is kept for someone while it comes free, or small requests would take it piece by piece."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from kubeyarn.core.application import Application
from kubeyarn.core.container import Container
from kubeyarn.core.lineup import Kind
from kubeyarn.core.queues import GATHERING, Gate, Queue
from kubeyarn.core.rooms import Room


@dataclass(frozen=True)
class Hold:
    claimant: Container
    queues: tuple[Queue, ...]  # From the claimant's own up to the highest that is full.
    tier: int
    names: frozenset[str]
    label: str | None
    why: str

    @classmethod
    def of(
        cls, claimant: Container, leaf: Queue, pool: Room, kind: Kind, tier: int, why: str, *, is_scattered: bool
    ) -> Self:
        """`is_scattered`: whatever there is in all, no node has enough."""
        size = kind.size if claimant.ask else kind.size.times(0)  # One that has been granted is in the books.
        full = [(queue, name) for queue in leaf.line if (name := queue.short(size))]
        names = {name for _, name in full} | set(kind.size if is_scattered else filter(None, [pool.short(size)]))
        is_cluster_full = is_scattered or pool.short(size) or not full
        queues = leaf.line if is_cluster_full else leaf.line[: leaf.line.index(full[-1][0]) + 1]
        return cls(claimant, queues, tier, frozenset(names), None if full else kind.label, why)


@dataclass
class Wait:
    """Of one whom others may pass."""

    serial: int  # Containers with a higher one have passed it.
    patience: float
    holding_since: float | None = None

    def keeps(self, now: float, serial: int) -> bool:
        """If those who passed outlast its patience it lets go, and the next time it is twice as patient."""
        if self.holding_since is None:
            self.holding_since = now
        elif now - self.holding_since >= self.patience:
            self.serial, self.patience, self.holding_since = serial, self.patience * 2, None
        return self.holding_since is not None


def gates(holds: Iterable[Hold]) -> tuple[dict[Queue, list[Gate]], set[Application]]:
    """The gates of each queue, and the applications that pass those of their own."""
    found: defaultdict[Queue, list[Gate]] = defaultdict(list)
    favoured = set()
    for hold in holds:
        application = hold.claimant.application
        leaf, *above = hold.queues
        # A guarantee is the whole queue's, but one who was passed also keeps out neighbours that do not outrank it.
        if hold.tier == GATHERING:
            favoured.add(application)
            found[leaf].append(Gate(-application.priority - 0.5, hold.tier, hold.names, hold.label, hold.why))
        for queue in above:
            found[queue].append(Gate(hold.tier, hold.tier, hold.names, hold.label, hold.why))
    return dict(found), favoured
