"""What is known of a registered Hadoop master. It is never stored, since after a restart the master sends it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kubeyarn.core.model.container import Container, SchedulerRequestKey
from kubeyarn.core.model.locality import Locality
from kubeyarn.core.model.node import Node
from kubeyarn.core.records.resources import Resource


@dataclass(frozen=True, slots=True)
class ResourceRequest:
    """How many containers a master wants in all under one priority and request id."""

    key: SchedulerRequestKey
    count: int
    size: Resource
    charge: Resource  # The size together with the rest of the pod.
    label: str = ""
    is_strict: bool = False


@dataclass(frozen=True, slots=True)
class LocalityRequest:
    """How many of those containers the master would like on one host or rack."""

    key: SchedulerRequestKey
    name: str
    count: int
    relax: bool = True


@dataclass(frozen=True, slots=True)
class AllocateRequest:
    """What one allocate call asks for. It is false if the call is only a heartbeat."""

    asks: Sequence[ResourceRequest] = ()
    places: Sequence[LocalityRequest] = ()
    blacklist_additions: Sequence[str] = ()
    blacklist_removals: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.asks or self.places or self.blacklist_additions or self.blacklist_removals)


@dataclass(frozen=True, slots=True)
class AllocateResponse:
    """What one allocate call is told. It is false if nothing has happened since the last."""

    granted: list[Container]
    completed: list[Container]
    updated_nodes: list[Node]
    resized: Mapping[Container, bool] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.granted or self.completed or self.updated_nodes or self.resized)


@dataclass(eq=False)
class OutstandingRequest:
    """What a master is still owed of one request."""

    request: ResourceRequest
    count: int
    coming: dict[Container, None] = field(default_factory=dict)  # They wait for a grant, or for their pods to start.
    # For each ready container, this has the hosts and racks whose counts it lowered, in case they must be raised again.
    met: dict[Container, dict[str, bool]] = field(default_factory=dict)
    losses: int = 0  # How many containers in a row ended before the master had them.
    not_before: float = 0


@dataclass(eq=False)
class Registration:
    """The state of the AM protocol for one attempt."""

    nodes: Mapping[str, Node]  # The nodes as the master was last told of them.
    outstanding: dict[SchedulerRequestKey, OutstandingRequest] = field(default_factory=dict)
    localities: dict[SchedulerRequestKey, Locality] = field(default_factory=dict)
    blacklist: dict[str, str] = field(default_factory=dict)  # Each name as it was given, with its node or rack.
    avoid: frozenset[str] = frozenset()  # The nodes and racks that the blacklist keeps pods off.
    ready: dict[Container, OutstandingRequest] = field(default_factory=dict)  # The grants for the next answer.
    resized: dict[Container, bool] = field(default_factory=dict)  # The resizes for it, and whether each was to grow.
    told: list[Container] = field(default_factory=list)  # The endings in the last answer.

    @property
    def owed(self) -> int:
        """How many wanted containers are only a count so far."""
        return sum(each.count - len(each.coming) for each in self.outstanding.values())
