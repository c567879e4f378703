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
