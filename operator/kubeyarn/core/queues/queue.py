"""A queue: its terms, its books, and what stands in the way of a grant there (QUEUE-1, QUEUE-2, QUEUE-5)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kubeyarn.core.model.ordering import OrderingPolicy, Rank, RequestKind
from kubeyarn.core.queues.configuration import ROOT, QueueConfiguration
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource

if TYPE_CHECKING:
    from kubeyarn.core.model.application import Application

# The first figure of a queue's rank among its siblings.
ENTITLED, RESERVING, BORROWING = range(3)


@dataclass(frozen=True, slots=True)
class ReservedCapacity:
    """Keeps a queue's freed room for someone: only members whose rank begins with `bar` or less get it."""

    bar: float
    tier: int  # The queue's own rank meanwhile, so that what it lets through is not held up above it.
    names: frozenset[str]  # The resources that are kept.
    label: str | None  # The nodes on which they are; None for all.
    why: str

    def covers(self, kind: RequestKind) -> bool:
        return self.label in (None, kind.label) and not self.names.isdisjoint(kind.size)

    def stops(self, kind: RequestKind, rank: Rank) -> bool:
        return rank[0] > self.bar and self.covers(kind)


@dataclass(eq=False)
class User(Usage):
    """One user's part of one queue. `limit` is the cap of QUEUE-3."""

    masters: Usage = field(default_factory=Usage)
    ordering: "OrderingPolicy[Application]" = field(default_factory=OrderingPolicy)
    obstacle: str = ""


@dataclass(eq=False, repr=False)
class Queue(Usage):
    """`limit` leaves out what is bounded only by its parent or the cluster, since then it is not what is full."""

    name: str = ROOT
    configured: QueueConfiguration | None = None  # None while containers outlive a deleted queue.
    path: str = ROOT
    lineage: "tuple[Queue, ...]" = ()  # Itself, its parent and so on to the root.
    children: "list[Queue]" = field(default_factory=list)
    maximum: Resource = field(default_factory=Resource)
    guarantee: Resource = field(default_factory=Resource)
    share: Resource = field(default_factory=Resource)  # Its weight in borrowing.

    masters: Usage = field(default_factory=Usage)
    master_percent: float = 0
    applications: "dict[Application, None]" = field(default_factory=dict)  # Its own live ones.
    users: dict[str, User] = field(default_factory=dict)
    ordering: "OrderingPolicy[Queue | User]" = field(default_factory=OrderingPolicy)
    reserved: list[ReservedCapacity] = field(default_factory=list)
    is_paused: bool = False  # It grants nothing, for a moment after a restart.

    def __repr__(self) -> str:
        return f'queue "{self.name}"'

    @property
    def configuration(self) -> QueueConfiguration:
        return self.configured or _DEFAULTS

    @property
    def is_busy(self) -> bool:
        return bool(self.applications or self.users)

    @property
    def ceiling(self) -> Resource:
        """The fixed maxima in its line, which hold however large the cluster grows."""
        most = Resource()
        for queue in self.lineage:
            most = Resource({**queue.configuration.maximum, **most}).capped(queue.configuration.maximum)
        return most

    def user(self, name: str) -> User:
        if name not in self.users:
            self.users[name] = User()
        return self.users[name]

    def descendants(self) -> "list[Queue]":
        """Itself too, and each before its children."""
        found = [self]
        for queue in found:
            found += queue.children
        return found

    def guarantees(self, size: Resource, used: Resource) -> bool:
        return bool(self.guarantee) and not size.excess(self.guarantee, used)

    def borrows(self, size: Resource, used: Resource) -> bool:
        """Whether it holds more than its guarantee of a resource that this size has."""
        guarantee = self.guarantee
        return not guarantee or any(used.of(name) > guarantee[name] for name in size if name in guarantee)

    def tier(self, kind: RequestKind) -> int:
        if self.guarantees(kind.size, self.used):
            return ENTITLED
        return min(
            (reserved_capacity.tier for reserved_capacity in self.reserved if reserved_capacity.covers(kind)),
            default=BORROWING,
        )

    def admits(self, kind: RequestKind) -> bool:
        return self.configured is not None and not self.lacks(kind.size) and not self.lacks_for_master(kind)

    def lacks_for_master(self, kind: RequestKind) -> str | None:
        """One master is always let through, or a small queue could run nothing."""
        return self.masters.lacks(kind.size) if kind.is_master and self.masters.count else None

    def reserved_against(self, kind: RequestKind, rank: Rank) -> ReservedCapacity | None:
        return next(
            (reserved_capacity for reserved_capacity in self.reserved if reserved_capacity.stops(kind, rank)), None
        )

    def refusal(self, size: Resource, cluster_maximum: Resource, master: Resource | None = None) -> str:
        """Why a container of this size might never be granted. `master` is the size of its master, if it has one."""
        for limit, who, scope, setting in (
            (cluster_maximum, "the cluster", "per container", "the operator's maxContainer setting"),
            (self.configuration.max_container, self, "per container", "its spec.maxContainer"),
            *((each.configuration.maximum, each, "in all", "its spec.maximum") for each in self.lineage),
        ):
            if name := size.excess(limit):
                return (
                    f"{who} allows at most {limit.describe(name)} {scope}, but {size.describe(name)} "
                    f"was asked for; ask for less or raise {setting}"
                )
        if master is None:
            return ""
        # Masters hold no more than their share, unless one alone does. A worker that fits beside that cannot starve.
        maximum = self.configuration.maximum
        masters = master.at_least(maximum.percent(self.configuration.max_master_percent))
        if name := size.excess(maximum, masters):
            return (
                f"{self} allows at most {maximum.describe(name)} in all and masters may hold "
                f"{masters.describe(name)} of it, but {size.describe(name)} was asked for; "
                "ask for less or raise its spec.maximum"
            )
        return ""

    def lasting_obstacle(self, kind: RequestKind) -> str:
        """Why it would not admit this kind even if it were empty."""
        if self.configured is None:
            return f"{self} no longer exists; create it again"
        if name := self.lacks(kind.size, Resource()):
            return f"{self} is too small: {kind.size.describe(name)} is more than its maximum of {self._bound(name)}"
        return ""

    def obstacles(self, kind: RequestKind) -> Iterator[str]:
        """Why it does not admit this kind now. None names a figure that moves: each change is a write."""
        size = kind.size
        if name := self.lacks(size):
            yield f"{self} is full: {size.describe(name)} more would pass its maximum of {self._bound(name)}"
        if name := self.lacks_for_master(kind):
            yield (
                f"the masters' share of {self} is full: {size.describe(name)} more would pass "
                f"{self.master_percent:g}% of its maximum (spec.maxMasterPercent)"
            )

    def _bound(self, name: str) -> str:
        configuration = self.configuration
        whole = "the cluster" if configuration.parent == ROOT else "its parent's"
        is_fixed = configuration.maximum.get(name) == self.limit[name]
        return self.limit.describe(name) if is_fixed else f"{configuration.maximum_percent:g}% of {whole}"


_DEFAULTS = QueueConfiguration()
