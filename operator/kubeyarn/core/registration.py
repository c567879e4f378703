"""What is known of a registered Hadoop master. It is never stored: after a restart the master sends it again."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kubeyarn.core.container import Container, Grant
from kubeyarn.core.nodes import Node
from kubeyarn.core.resources import Resource


@dataclass(frozen=True, slots=True)
class Want:
    """A master's total for one priority and request id. `charge` is `size` with the rest of the pod."""

    grant: Grant
    count: int
    size: Resource
    charge: Resource


@dataclass(eq=False)
class Row:
    """What is still owed of a want. A pod takes seconds, so those on their way count against it."""

    want: Want
    count: int
    coming: dict[Container, None] = field(default_factory=dict)
    losses: int = 0
    not_before: float = 0


@dataclass(eq=False)
class Registration:
    nodes: Mapping[str, Node]  # As the master last heard of them.
    rows: dict[Grant, Row] = field(default_factory=dict)
    ready: dict[Container, Row] = field(default_factory=dict)  # Granted, for the next answer.
    told: list[Container] = field(default_factory=list)  # The endings in the last answer.

    @property
    def owed(self) -> int:
        return sum(row.count - len(row.coming) for row in self.rows.values())


@dataclass(frozen=True, slots=True)
class Allocation:
    granted: list[Container]
    completed: list[Container]
    updated_nodes: list[Node]
