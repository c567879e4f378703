"""What is known of a registered Hadoop master. It is never stored: after a restart the master sends it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kubeyarn.core.container import Container, Grant
from kubeyarn.core.locality import Locality
from kubeyarn.core.nodes import Node
from kubeyarn.core.resources import Resource


@dataclass(frozen=True, slots=True)
class Want:
    """A master's total for one priority and request id. `charge` is `size` with the rest of the pod."""

    grant: Grant
    count: int
    size: Resource
    charge: Resource
    label: str = ""
    is_strict: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """A master's count for one host or rack."""

    grant: Grant
    name: str
    count: int
    relax: bool = True


@dataclass(frozen=True, slots=True)
class Wishes:
    """What one allocate call asks for."""

    wants: Sequence[Want] = ()
    places: Sequence[Place] = ()
    shun: Sequence[str] = ()
    forgive: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.wants or self.places or self.shun or self.forgive)


@dataclass(eq=False)
class Row:
    """What is still owed of a want. A pod takes seconds, so those on their way count against it."""

    want: Want
    count: int
    coming: dict[Container, None] = field(default_factory=dict)
    met: dict[Container, dict[str, bool]] = field(default_factory=dict)  # The entries that each ready one lowered.
    losses: int = 0
    not_before: float = 0


@dataclass(eq=False)
class Registration:
    nodes: Mapping[str, Node]  # As the master last heard of them.
    rows: dict[Grant, Row] = field(default_factory=dict)
    ready: dict[Container, Row] = field(default_factory=dict)  # Granted, for the next answer.
    told: list[Container] = field(default_factory=list)  # The endings in the last answer.
    localities: dict[Grant, Locality] = field(default_factory=dict)
    blacklist: dict[str, str] = field(default_factory=dict)  # Each name as it was given, and the node or rack.
    avoid: frozenset[str] = frozenset()
    resized: dict[Container, bool] = field(default_factory=dict)  # For the next answer: whether it was to grow.

    @property
    def owed(self) -> int:
        return sum(row.count - len(row.coming) for row in self.rows.values())


@dataclass(frozen=True, slots=True)
class Allocation:
    granted: list[Container]
    completed: list[Container]
    updated_nodes: list[Node]
    resized: Mapping[Container, bool] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.granted or self.completed or self.updated_nodes or self.resized)
