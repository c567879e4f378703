"""A queue: its configuration, its usage, and what prevents a grant in it (QUEUE-1, QUEUE-2, QUEUE-5)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kubeyarn.core.model.ordering import OrderingPolicy, Rank, RequestKind
from kubeyarn.core.queues.configuration import DEFAULT_PARTITION, ROOT, QueueConfiguration
from kubeyarn.core.queues.usage import Partition, Usage
from kubeyarn.core.records.resources import Resource

if TYPE_CHECKING:
    from kubeyarn.core.model.application import Application

# A queue's tier is the first number of its rank among its siblings. Queues that ask within their guarantee are served
# first, then those that have a reservation, and then those that borrow.
ENTITLED, RESERVING, BORROWING = range(3)


@dataclass(frozen=True, slots=True)
class ReservedCapacity:
    """The effect of a reservation on one queue.

    While it lasts, capacity that comes free there goes only to those whose rank begins with `bar` or less.
    """

    bar: float
    tier: int  # The queue's own tier meanwhile, so that its ancestors do not block the reserved container.
    names: frozenset[str]  # The resources that are reserved.
    label: str | None  # The label of the nodes on which they are reserved, or None for all nodes.
    why: str

    def covers(self, kind: RequestKind) -> bool:
        """Whether this kind of container would use any of the reserved resources."""
        return self.label in (None, kind.label) and not self.names.isdisjoint(kind.size)

    def stops(self, kind: RequestKind, rank: Rank) -> bool:
        """Whether a request of this kind and rank has to wait for the reservation."""
        return rank[0] > self.bar and self.covers(kind)


@dataclass(eq=False)
class User(Usage):
    """One user's usage and waiting applications in one queue. Its `limit` is the user limit of QUEUE-3."""

    masters: Usage = field(default_factory=Usage)
    ordering: "OrderingPolicy[Application]" = field(default_factory=OrderingPolicy)
    obstacle: str = ""


@dataclass(eq=False, repr=False)
class Queue(Partition):
    """One queue of the tree. Its usage includes that of all the queues below it, on all nodes.

    If any queue has capacity under a node label, every queue has `partitions`: one for each such label, and one for the
    other nodes. Guarantees are then decided in those, and the queue's own guarantee is their sum.
    """

    name: str = ROOT
    configured: QueueConfiguration | None = None  # It is None while containers outlive a deleted queue.
    path: str = ROOT
    lineage: "tuple[Queue, ...]" = ()  # The queue itself and then its ancestors, up to the root.
    children: "list[Queue]" = field(default_factory=list)
    partitions: dict[str, Partition] = field(default_factory=dict)
    # A leaf always counts its containers by node label, so that an edit can split its usage without a recount.
    labelled: defaultdict[str, Usage] = field(default_factory=lambda: defaultdict(Usage))

    # scheduler/idle_capacity.py writes these: the size of the idle pods, and of the grants that wait for them to leave.
    idle: Resource = field(default_factory=Resource)
    delayed: Resource = field(default_factory=Resource)

    # This is its guarantee once an autoscaler has grown the cluster to the ceiling, or else just its guarantee.
    largest_guarantee: Resource = field(default_factory=Resource)
    masters: Usage = field(default_factory=Usage)
    master_percent: float = 0
    applications: "dict[Application, None]" = field(default_factory=dict)  # The live applications in this queue itself.
    users: dict[str, User] = field(default_factory=dict)
    ordering: "OrderingPolicy[Queue | User]" = field(default_factory=OrderingPolicy)
    reserved: list[ReservedCapacity] = field(default_factory=list)
    is_paused: bool = False  # After a restart it grants nothing for a moment, while its masters send their asks again.

    def __repr__(self) -> str:
        return f'queue "{self.name}"'

    @property
    def configuration(self) -> QueueConfiguration:
        return self.configured or _DEFAULTS

    @property
    def is_leaf(self) -> bool:
        return not (self.children or self.configuration.auto_creation or self.name == ROOT)

    @property
    def is_busy(self) -> bool:
        """Whether applications or containers still count against it."""
        return bool(self.applications or self.users)

    @property
    def occupied(self) -> Resource:
        """What its pods take, idle ones included. People are shown this, and grants are decided by `used`."""
        return self.used - self.delayed + self.idle

    @property
    def ceiling(self) -> Resource:
        """The lowest fixed maxima of the queue and its ancestors. They apply however large the cluster grows."""
        most = Resource()
        for queue in self.lineage:
            most = Resource({**queue.configuration.maximum, **most}).capped(queue.configuration.maximum)
        return most

    def user(self, name: str) -> User:
        """Gives this user's part of the queue, and creates that if need be."""
        if name not in self.users:
            self.users[name] = User()
        return self.users[name]

    def descendants(self) -> "list[Queue]":
        """Gives the queue itself and all those below it, each before its children."""
        found = [self]
        for queue in found:
            found += queue.children
        return found

    def on(self, label: str) -> Partition:
        """Gives the partition in which its guarantee is decided for containers with this node label."""
        return self.partitions.get(label) or self.partitions.get(DEFAULT_PARTITION, self)

    @property
    def on_each_label(self) -> list[Partition]:
        """All the partitions in which it may have a guarantee."""
        return list(self.partitions.values()) or [self]

    def bounds(self, label: str) -> tuple[Partition, ...]:
        """Gives all that must have capacity for a container with this node label, in this queue and above it."""
        return (*self.lineage, *(each.on(label) for each in self.lineage)) if self.partitions else self.lineage

    def lacks_for(self, kind: RequestKind, used: Resource | None = None) -> str | None:
        """Names the first resource in which one of its maxima keeps out this kind."""
        return self.lacks(kind.size, used) or (self.on(kind.label).lacks(kind.size, used) if self.partitions else None)

    def tier(self, kind: RequestKind) -> int:
        """Gives its tier for a container of this kind: ENTITLED, RESERVING or BORROWING."""
        if (own := self.on(kind.label)).guarantees(kind.size, own.used):
            return ENTITLED
        return min((each.tier for each in self.reserved if each.covers(kind)), default=BORROWING)

    def admits(self, kind: RequestKind) -> bool:
        """Whether its own limits allow one more container of this kind now."""
        return self.configured is not None and not self.lacks_for(kind) and not self.lacks_for_master(kind)

    def lacks_for_master(self, kind: RequestKind) -> str | None:
        """Names the resource in which the masters' share is too full for this kind.

        One master is always allowed, because otherwise a small queue could run nothing.
        """
        return self.masters.lacks(kind.size) if kind.is_master and self.masters.count else None

    def reserved_against(self, kind: RequestKind, rank: Rank) -> ReservedCapacity | None:
        """Gives the reservation that a request of this kind and rank has to wait for, if there is one."""
        return next((each for each in self.reserved if each.stops(kind, rank)), None)

    def refusal(self, size: Resource, cluster_maximum: Resource, master: Resource | None = None) -> str:
        """Says why a container of this size might never be granted, or gives "" if it could be.

        `master` is the size of its application's master, if there is one.
        """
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
        """Says why it would not admit this kind even if it were empty, or gives "" if it would."""
        if self.configured is None:
            return f"{self} no longer exists; create it again"
        if name := self.lacks_for(kind, Resource()):
            limit = self._describe_limit(kind, name, Resource())
            return f"{self} is too small: {kind.size.describe(name)} is more than its maximum of {limit}"
        return ""

    def obstacles(self, kind: RequestKind) -> Iterator[str]:
        """Gives the reasons why it does not admit this kind now.

        They never quote the current usage, because each change to their text costs a write to etcd.
        """
        size = kind.size
        if name := self.lacks_for(kind):
            limit = self._describe_limit(kind, name, self.used)
            yield f"{self} is full: {size.describe(name)} more would pass its maximum of {limit}"
        if name := self.lacks_for_master(kind):
            yield (
                f"the masters' share of {self} is full: {size.describe(name)} more would pass "
                f"{self.master_percent:g}% of its maximum (spec.maxMasterPercent)"
            )

    def _describe_limit(self, kind: RequestKind, name: str, used: Resource) -> str:
        if not self.lacks(kind.size, used):
            label = kind.label if kind.label in self.partitions else DEFAULT_PARTITION
            return f'{self.on(label).limit.describe(name)} for the node label "{label}" (spec.labelCapacities)'
        configuration = self.configuration
        whole = "the cluster" if configuration.parent == ROOT else "its parent's"
        is_fixed = configuration.maximum.get(name) == self.limit[name]
        return self.limit.describe(name) if is_fixed else f"{configuration.maximum_percent:g}% of {whole}"


_DEFAULTS = QueueConfiguration()
