"""Flat queues: a maximum, and a cap on the masters' share of it (QUEUE-2)."""

from dataclasses import dataclass, field

from kubeyarn.core.resources import Resource


@dataclass(frozen=True, slots=True)
class QueueLimits:
    max_master_percent: float
    maximum_percent: float = 100
    maximum: Resource = field(default_factory=Resource)
    max_container: Resource = field(default_factory=Resource)


@dataclass(eq=False)
class Queue:
    name: str
    limits: QueueLimits | None = None  # None while containers outlive a deleted queue.
    used: Resource = field(default_factory=Resource)
    used_by_masters: Resource = field(default_factory=Resource)
    masters: int = 0

    def __repr__(self) -> str:
        return f'queue "{self.name}"'

    def maximum(self, capacity: Resource) -> Resource:
        assert self.limits is not None
        return capacity.percent(self.limits.maximum_percent).capped(self.limits.maximum)

    def charge(self, size: Resource, *, master: bool) -> None:
        self.used += size
        if master:
            self.used_by_masters += size
            self.masters += 1

    def refund(self, size: Resource, *, master: bool) -> None:
        self.used -= size
        if master:
            self.used_by_masters -= size
            self.masters -= 1

    def refusal(self, size: Resource, cluster_maximum: Resource, master: Resource | None = None) -> str:
        """Why a container of this size might never be granted. `master` is the size of its master, if it has one."""
        limits = self.limits or QueueLimits(max_master_percent=0)
        for limit, who, scope, setting in (
            (cluster_maximum, "the cluster", "per container", "the operator's maxContainer setting"),
            (limits.max_container, f'queue "{self.name}"', "per container", "its spec.maxContainer"),
            (limits.maximum, f'queue "{self.name}"', "in all", "its spec.maximum"),
        ):
            if name := size.excess(limit):
                return (
                    f"{who} allows at most {limit.describe(name)} {scope}, but {size.describe(name)} "
                    f"was asked for; ask for less or raise {setting}"
                )
        if master is None:
            return ""
        # Masters hold no more than their share, unless one alone does. A worker that fits beside that cannot starve.
        masters = master.at_least(limits.maximum.percent(limits.max_master_percent))
        if name := size.excess(limits.maximum, masters):
            return (
                f'queue "{self.name}" allows at most {limits.maximum.describe(name)} in all and masters may hold '
                f"{masters.describe(name)} of it, but {size.describe(name)} was asked for; "
                "ask for less or raise its spec.maximum"
            )
        return ""

    def obstacle(self, size: Resource, capacity: Resource, *, master: bool) -> str:
        """Why a container of this size cannot be granted now. Names no figure that moves: each change is a write."""
        if self.limits is None:
            return f'queue "{self.name}" no longer exists; create it again'
        maximum = self.maximum(capacity)
        # A queue as large as the cluster is not what stands in the way, and the scheduler says what is.
        own = Resource({name: amount for name, amount in maximum.items() if amount < capacity[name]})
        if name := size.excess(own, self.used):
            is_fixed = self.limits.maximum.get(name) == maximum[name]
            bound = maximum.describe(name) if is_fixed else f"{self.limits.maximum_percent:g}% of the cluster"
            if size[name] > maximum[name]:
                return f'queue "{self.name}" is too small: {size.describe(name)} is more than its maximum of {bound}'
            return f'queue "{self.name}" is full: {size.describe(name)} more would pass its maximum of {bound}'
        # One master is always let through, or a small queue could run nothing.
        share = maximum.percent(self.limits.max_master_percent)
        if master and self.masters and (name := size.excess(share, self.used_by_masters)):
            return (
                f'the masters\' share of queue "{self.name}" is full: {size.describe(name)} more would pass '
                f"{self.limits.max_master_percent:g}% of its maximum (spec.maxMasterPercent)"
            )
        return ""
