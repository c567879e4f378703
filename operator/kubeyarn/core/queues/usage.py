"""Resource usage, as it is counted for a queue, a user in a queue, a node, or all the nodes that have a label."""

from dataclasses import dataclass, field

from kubeyarn.core.records.resources import Resource


@dataclass(eq=False)
class Usage:
    """What some containers use together, and the limit on that."""

    limit: Resource = field(default_factory=Resource)
    used: Resource = field(default_factory=Resource)
    count: int = 0  # How many containers there are.

    def lacks(self, size: Resource, used: Resource | None = None) -> str | None:
        """Names the first resource that is short for this size. One that the limit does not name is unlimited."""
        return size.excess(self.limit, self.used if used is None else used)


@dataclass(eq=False)
class NodeUsage(Usage):
    """Usage against the capacity of nodes, which have none of a resource that the limit does not name."""

    def lacks(self, size: Resource, used: Resource | None = None) -> str | None:
        """Names the first resource that is short for this size, or that is missing altogether."""
        return super().lacks(size, used) or next((name for name in size if name not in self.limit), None)


@dataclass(eq=False)
class Partition(Usage):
    """What a queue holds and may hold of some nodes: those of one node label, or the whole cluster.

    `maximum` is the most that it can hold. `limit` has only the part of that which the queue sets itself, so that it is
    not reported as full when really its parent or the cluster is.
    """

    maximum: Resource = field(default_factory=Resource)
    guarantee: Resource = field(default_factory=Resource)
    share: Resource = field(default_factory=Resource)  # Its weight among siblings that borrow.

    def guarantees(self, size: Resource, used: Resource) -> bool:
        """Whether this size, added to `used`, is within its guarantee."""
        return bool(self.guarantee) and not size.excess(self.guarantee, used)

    def borrows(self, size: Resource, used: Resource) -> bool:
        """Whether `used` is above its guarantee in any resource that this size has."""
        guarantee = self.guarantee
        return not guarantee or any(used.of(name) > guarantee[name] for name in size if name in guarantee)
