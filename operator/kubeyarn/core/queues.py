"""A queue: its terms, its books, and what stands in the way of a grant there (QUEUE-1, QUEUE-2, QUEUE-5)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kubeyarn.core.lineup import Kind, Lineup, Rank
from kubeyarn.core.resources import Resource
from kubeyarn.core.rooms import Room

if TYPE_CHECKING:
    from kubeyarn.core.application import Application

ROOT, DEFAULT = "root", "default"
ANY_LABEL = "*"
# The first figure of a queue's rank among its siblings.
ENTITLED, GATHERING, BORROWING = range(3)


@dataclass(frozen=True, slots=True)
class Route:
    """A queue mapping. With neither a user nor a group it is for everybody."""

    queue: str
    user: str | None = None
    group: str | None = None


@dataclass(frozen=True, slots=True)
class QueueLimits:
    """api/queue.py has the meanings. What a queue inherits is already filled in."""

    max_master_percent: float = 10
    maximum_percent: float = 100
    maximum: Resource = field(default_factory=Resource)
    max_container: Resource = field(default_factory=Resource)
    parent: str = ROOT
    yarn_name: str | None = None
    guarantee_percent: float = 0
    guarantee: Resource = field(default_factory=Resource)
    is_stopped: bool = False
    is_leaving: bool = False  # It was deleted, and stays only while it is in use.
    is_fair: bool = False
    preemptible: bool = True
    min_user_percent: float = 100
    user_limit_factor: float | None = None
    max_applications: int | None = None
    max_parallel: int | None = None
    max_parallel_per_user: int | None = None
    max_parallel_of: Mapping[str, int] = field(default_factory=dict)
    submit_acl: str | None = None
    administer_acl: str | None = None
    labels: tuple[str, ...] = (ANY_LABEL,)
    routes: tuple[Route, ...] = ()
    routes_override: bool = False


@dataclass(frozen=True, slots=True)
class Gate:
    """Keeps a queue's freed room for someone: only members whose rank begins with `bar` or less get it."""

    bar: float
    tier: int  # The queue's own rank meanwhile, so that what it lets through is not held up above it.
    names: frozenset[str]  # The resources that are kept.
    label: str | None  # The nodes on which they are; None for all.
    why: str

    def covers(self, kind: Kind) -> bool:
        return self.label in (None, kind.label) and not self.names.isdisjoint(kind.size)

    def stops(self, kind: Kind, rank: Rank) -> bool:
        return rank[0] > self.bar and self.covers(kind)


@dataclass(eq=False)
class User(Room):
    """One user's part of one queue. `limit` is the cap of QUEUE-3."""

    masters: Room = field(default_factory=Room)
    lineup: "Lineup[Application]" = field(default_factory=Lineup)
    obstacle: str = ""


@dataclass(eq=False, repr=False)
class Queue(Room):
    """`limit` leaves out what is bounded only by its parent or the cluster, since then it is not what is full."""

    name: str = ROOT
    limits: QueueLimits | None = None  # None while containers outlive a deleted queue.
    path: str = ROOT
    line: "tuple[Queue, ...]" = ()  # Itself, its parent and so on to the root.
    children: "list[Queue]" = field(default_factory=list)
    maximum: Resource = field(default_factory=Resource)
    guarantee: Resource = field(default_factory=Resource)
    share: Resource = field(default_factory=Resource)  # Its weight in borrowing.

    masters: Room = field(default_factory=Room)
    master_percent: float = 0
    applications: "dict[Application, None]" = field(default_factory=dict)  # Its own live ones.
    users: dict[str, User] = field(default_factory=dict)
    lineup: "Lineup[Queue | User]" = field(default_factory=Lineup)
    gates: list[Gate] = field(default_factory=list)
    is_paused: bool = False  # It grants nothing, for a moment after a restart.

    def __repr__(self) -> str:
        return f'queue "{self.name}"'

    @property
    def terms(self) -> QueueLimits:
        return self.limits or _NO_TERMS

    @property
    def is_busy(self) -> bool:
        return bool(self.applications or self.users)

    @property
    def ceiling(self) -> Resource:
        """The fixed maxima in its line, which hold however large the cluster grows."""
        most = Resource()
        for queue in self.line:
            most = Resource({**queue.terms.maximum, **most}).capped(queue.terms.maximum)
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

    def tier(self, kind: Kind) -> int:
        if self.guarantees(kind.size, self.used):
            return ENTITLED
        return min((gate.tier for gate in self.gates if gate.covers(kind)), default=BORROWING)

    def admits(self, kind: Kind) -> bool:
        return self.limits is not None and not self.short(kind.size) and not self.short_for_master(kind)

    def short_for_master(self, kind: Kind) -> str | None:
        """One master is always let through, or a small queue could run nothing."""
        return self.masters.short(kind.size) if kind.is_master and self.masters.count else None

    def gate_against(self, kind: Kind, rank: Rank) -> Gate | None:
        return next((gate for gate in self.gates if gate.stops(kind, rank)), None)

    def refusal(self, size: Resource, cluster_maximum: Resource, master: Resource | None = None) -> str:
        """Why a container of this size might never be granted. `master` is the size of its master, if it has one."""
        for limit, who, scope, setting in (
            (cluster_maximum, "the cluster", "per container", "the operator's maxContainer setting"),
            (self.terms.max_container, self, "per container", "its spec.maxContainer"),
            *((each.terms.maximum, each, "in all", "its spec.maximum") for each in self.line),
        ):
            if name := size.excess(limit):
                return (
                    f"{who} allows at most {limit.describe(name)} {scope}, but {size.describe(name)} "
                    f"was asked for; ask for less or raise {setting}"
                )
        if master is None:
            return ""
        # Masters hold no more than their share, unless one alone does. A worker that fits beside that cannot starve.
        maximum = self.terms.maximum
        masters = master.at_least(maximum.percent(self.terms.max_master_percent))
        if name := size.excess(maximum, masters):
            return (
                f"{self} allows at most {maximum.describe(name)} in all and masters may hold "
                f"{masters.describe(name)} of it, but {size.describe(name)} was asked for; "
                "ask for less or raise its spec.maximum"
            )
        return ""

    def lasting_obstacle(self, kind: Kind) -> str:
        """Why it would not admit this kind even if it were empty."""
        if self.limits is None:
            return f"{self} no longer exists; create it again"
        if name := self.short(kind.size, Resource()):
            return f"{self} is too small: {kind.size.describe(name)} is more than its maximum of {self._bound(name)}"
        return ""

    def obstacles(self, kind: Kind) -> Iterator[str]:
        """Why it does not admit this kind now. None names a figure that moves: each change is a write."""
        size = kind.size
        if name := self.short(size):
            yield f"{self} is full: {size.describe(name)} more would pass its maximum of {self._bound(name)}"
        if name := self.short_for_master(kind):
            yield (
                f"the masters' share of {self} is full: {size.describe(name)} more would pass "
                f"{self.master_percent:g}% of its maximum (spec.maxMasterPercent)"
            )

    def _bound(self, name: str) -> str:
        terms = self.terms
        whole = "the cluster" if terms.parent == ROOT else "its parent's"
        is_fixed = terms.maximum.get(name) == self.limit[name]
        return self.limit.describe(name) if is_fixed else f"{terms.maximum_percent:g}% of {whole}"


_NO_TERMS = QueueLimits()
