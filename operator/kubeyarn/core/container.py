"""A container, from the request for it to its ending."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from kubeyarn.core.endings import Ending
from kubeyarn.core.ids import ContainerId, NodeId
from kubeyarn.core.placement import ANYWHERE, Placement
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import Phase

if TYPE_CHECKING:
    from kubeyarn.core.application import Application
    from kubeyarn.core.asks import Ask

# A successor to a container that lasted less than this waits, so that a crash loop stays slow.
STEADY_SECONDS = 60
MAX_BACKOFF_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Member:
    """One run of a group's index. `retry` counts the runs before it, `failures` those that were to blame."""

    group: str
    index: int
    retry: int = 0
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Master:
    attempt: int


@dataclass(frozen=True, slots=True)
class Grant:
    """Asked for over Hadoop's protocol, under this key."""

    priority: int
    request_id: int


Role = Member | Master | Grant


@dataclass(frozen=True, slots=True)
class Report:
    """What a container's pod shows."""

    phase: Phase = Phase.ALLOCATED
    node: str | None = None
    host: str | None = None
    started_at: float | None = None
    finished_at: float | None = None
    obstacle: str = ""  # Why it has not started.
    is_unschedulable: bool = False
    failing: bool = False  # The obstacle ends it if it lasts.
    ending: Ending | None = None  # How it ends; with `over` unset, the pod must be stopped first.
    over: bool = False  # Nothing of it runs any more.


class ResizeState(StrEnum):
    WAITING = "Waiting"
    IN_PROGRESS = "InProgress"
    REFUSED = "Refused"


@dataclass(frozen=True, slots=True)
class Resize:
    asked: Resource
    state: ResizeState = ResizeState.WAITING
    message: str = ""


@dataclass(eq=False, slots=True)
class Container:
    application: "Application"
    size: Resource
    attempt: int
    role: Role | None = None  # None for one whose YarnContainer a master or a person applied.
    priority: int = 0
    asked: Resource | None = None  # The size without the rest of its pod, where they differ.
    placement: Placement = ANYWHERE

    ask: "Ask | None" = None  # Where it waits, to start or to grow.
    id: ContainerId | None = None
    phase: Phase = Phase.REQUESTED
    node: str | None = None
    host: str | None = None
    node_id: NodeId | None = None  # Where its agent listens.
    obstacle: str = ""
    is_unschedulable: bool = False
    refusal: str = ""  # Why its agent would not start it.
    is_given_up: bool = False  # For its node's sake.
    stopping: Ending | None = None
    ending: Ending | None = None
    ending_number: int = 0

    version: int = 0  # Rises with each resize.
    resize: Resize | None = None
    fallback: Resource | None = None  # Its size before a growth that its master has yet to take up (CONT-9).

    not_before: float = 0
    preempt_at: float | None = None
    granted_at: float | None = None
    allocated_at: float | None = None  # When the allocation expiry began to run: at the first word of its pod.
    failing_since: float | None = None
    started_at: float | None = None
    finished_at: float | None = None

    stored: bool = False  # It has a YarnContainer.
    stored_version: int = 0
    grant_stored: bool = False
    ending_stored: bool = False
    acquired: bool = False  # It has been, or may have been, in an allocate answer.
    is_unclaimed: bool = False  # It was on its way at a restart, and its master has not asked for it since.
    heard: bool = False  # Its Hadoop master knows how it ended, or need not know.
    surplus: bool = False  # Ended, and pushed out of the ones that are kept.

    def __repr__(self) -> str:
        return str(self.id or f"a request of {self.application}")

    @property
    def is_master(self) -> bool:
        return isinstance(self.role, Master)

    @property
    def has_agent(self) -> bool:
        return self.application.speaks_hadoop and self.role is not None

    @property
    def stored_node_id(self) -> NodeId | None:
        """To a restart, a stored one says that its master may have it."""
        return None if self.is_unclaimed else self.node_id

    @property
    def capability(self) -> Resource:
        return self.asked or self.size

    @property
    def is_resizing(self) -> bool:
        return self.resize is not None and self.resize.state is ResizeState.IN_PROGRESS

    @property
    def growth(self) -> Resource:
        assert self.resize is not None
        return (self.resize.asked - self.capability).positive()

    @property
    def is_size_stored(self) -> bool:
        return self.stored_version == self.version

    def wait(self, why: str) -> None:
        if self.resize:
            self.resize = Resize(self.resize.asked, message=why)
        else:
            self.obstacle = why

    def resource_seconds(self, now: float) -> Resource:
        return self.size.times(max((self.finished_at or now) - self.granted_at, 0)) if self.granted_at else Resource()

    @property
    def wanted_in_store(self) -> bool:
        """Asks wait in memory. A member's successor is the exception: it carries the index's failures."""
        return self.stored or self.id is not None or (isinstance(self.role, Member) and self.role.retry > 0)

    def backoff(self, runs: int, now: float) -> float:
        """When the successor may be granted, this one having been the last of `runs`."""
        steady = self.started_at is not None and now - self.started_at >= STEADY_SECONDS
        return 0 if steady or runs < 2 else now + min(1 << min(runs - 2, 16), MAX_BACKOFF_SECONDS)
