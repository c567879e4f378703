"""Whatever containers take room in: a queue, a user's part of one, a node, or all the nodes that have a label."""

from dataclasses import dataclass, field

from kubeyarn.core.records.resources import Resource


@dataclass(eq=False)
class Usage:
    limit: Resource = field(default_factory=Resource)
    used: Resource = field(default_factory=Resource)
    count: int = 0  # Of containers.

    def lacks(self, size: Resource, used: Resource | None = None) -> str | None:
        """The first resource that it lacks for this size. One that the limit does not name is not bounded."""
        return size.excess(self.limit, self.used if used is None else used)


@dataclass(eq=False)
class NodeUsage(Usage):
    def lacks(self, size: Resource, used: Resource | None = None) -> str | None:
        """It has none of a resource that the limit does not name."""
        return super().lacks(size, used) or next((name for name in size if name not in self.limit), None)
