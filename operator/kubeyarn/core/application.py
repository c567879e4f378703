"""An application and its current attempt."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from kubeyarn.core.acls import NAMESPACE_OWNER, Acls
from kubeyarn.core.asks import Ask, AskKey
from kubeyarn.core.container import Container, Grant
from kubeyarn.core.endings import ExitStatus
from kubeyarn.core.groups import Group
from kubeyarn.core.ids import ApplicationId, AttemptId, ContainerId, NodeId
from kubeyarn.core.lineup import Lineup
from kubeyarn.core.needs import NO_NEEDS, Needs
from kubeyarn.core.placement import ANYWHERE, Placement
from kubeyarn.core.registration import Registration
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import APPLICATION_MOVES, ApplicationState, AttemptState, FinalStatus
from kubeyarn.core.tally import Tally

if TYPE_CHECKING:
    from kubeyarn.core.fit import Pod


class Mode(Enum):
    GROUPS = auto()
    MASTER = auto()
    UNMANAGED = auto()


@dataclass(frozen=True, slots=True)
class Contact:
    """What a master says about itself."""

    host: str | None = None
    port: int | None = None
    tracking_url: str | None = None
    progress: float = 0


@dataclass(frozen=True, slots=True)
class Profile:
    """What describes an application, and decides nothing about its containers."""

    namespace: str = ""
    user: str = ""
    name: str = ""
    type: str = "YARN"
    tags: tuple[str, ...] = ()
    acls: Acls = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class AttemptSummary:
    number: int
    state: AttemptState
    master: ContainerId | None
    contact: Contact
    diagnostics: str
    started_at: float | None
    finished_at: float | None


@dataclass(eq=False)
class Attempt:
    number: int
    state: AttemptState = AttemptState.SCHEDULED
    master: Container | None = None
    master_id: ContainerId | None = None  # Once the master's YarnContainer has gone.
    registered_at: float | None = None
    last_container: int = 0
    started_at: float | None = None
    heard_at: float | None = None
    registration: Registration | None = None
    # Pods that were on their way at a restart, until its master has asked again.
    unclaimed: dict[Grant, list[Container]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Terms:
    """What an application has from its queue. They are fixed when it enters, so no edit to a queue can kill it."""

    priority: int = 0
    default_lifetime: float | None = None
    max_lifetime: float | None = None

    def lifetime(self, asked: float | None) -> float | None:
        """QUEUE-5."""
        return min(filter(None, (asked or self.default_lifetime, self.max_lifetime)), default=None)


@dataclass
class Refusals:
    """Of its master's starts, since an agent last accepted one."""

    since: float
    count: int = 0
    last: str = ""


@dataclass
class Preempted:
    masters: int = 0
    tasks: int = 0
    size: Resource = field(default_factory=Resource)


@dataclass(eq=False)
class Application:
    key: str
    id: ApplicationId
    queue: str
    submitted_at: float
    profile: Profile = field(default_factory=Profile)
    speaks_hadoop: bool = False
    master_size: Resource | None = None
    master_asked: Resource | None = None
    master_placement: Placement = ANYWHERE
    label: str = ""  # Of the nodes for containers that name none.
    needs: Needs = NO_NEEDS
    needs_shuffle: bool = False
    groups: dict[str, Group] = field(default_factory=dict)
    max_attempts: int = 1
    failure_validity: float = 0
    keep_containers: bool = False
    terms: Terms = Terms()
    priority: int = 0
    lifetime: float | None = None
    time_to_live: float | None = None

    state: ApplicationState = ApplicationState.NEW
    final_status: FinalStatus = FinalStatus.UNDEFINED
    diagnostics: str = ""
    finished_at: float | None = None
    attempt: Attempt | None = None
    contact: Contact = field(default_factory=Contact)
    earlier: list[AttemptSummary] = field(default_factory=list)
    failures: list[float] = field(default_factory=list)  # When the attempts that count ended.
    stored_attempt: int = 0  # Ids of an attempt are given out only once it is stored.
    stored_state: ApplicationState | None = None  # An end is told only once it is stored.
    expired: bool = False
    surplus: bool = False  # Ended, and pushed out of the ones that are kept.
    removed: bool = False

    tally: Tally = field(default_factory=Tally)
    resource_seconds: Resource = field(default_factory=Resource)  # Of the endings that the tally has.
    preempted_seconds: Resource = field(default_factory=Resource)
    preempted: Preempted = field(default_factory=Preempted)
    timed_out: bool = False  # Its last attempt expired.
    asked_before: int = 0  # How many containers waited when an earlier operator last stored it.
    logs_owed: int = 0  # Of how many containers they are being collected.
    logs_lost: int = 0
    live: dict[Container, None] = field(default_factory=dict)
    by_id: dict[ContainerId, Container] = field(default_factory=dict)  # The live ones that have room.
    used: Resource = field(default_factory=Resource)
    unplaced: int = 0  # How many of those have no node.
    # For each kind of pod that kube-scheduler has turned down, the one container that goes on trying.
    turned_down: "dict[Pod, Container]" = field(default_factory=dict)
    has_started: bool = False  # Whether an agent has accepted a start from its master.
    refusals: Refusals | None = None
    asks: dict[AskKey, Ask] = field(default_factory=dict)
    gangs: dict[Ask, None] = field(default_factory=dict)
    lineup: Lineup[Ask] = field(default_factory=Lineup)
    warned: dict[Container, None] = field(default_factory=dict)  # Of preemption.
    addresses: dict[str, tuple[NodeId, str]] = field(default_factory=dict)  # Of its agents, with their nodes, by host.
    starting: dict[Container, None] = field(default_factory=dict)  # Granted, but not yet running.
    unheard: dict[Container, None] = field(default_factory=dict)  # Ended, and still needed as the record.
    kept: dict[Container, None] = field(default_factory=dict)  # Ended, acknowledged, and within the bounds.

    def __repr__(self) -> str:
        return str(self.id)

    @property
    def mode(self) -> Mode:
        if self.groups:
            return Mode.GROUPS
        return Mode.UNMANAGED if self.master_size is None else Mode.MASTER

    @property
    def ended(self) -> bool:
        return self.state not in APPLICATION_MOVES

    @property
    def is_over(self) -> bool:
        """Whether all of its containers are being stopped. A master that has finished gets a while to exit first."""
        return self.ended and not (self.attempt and self.attempt.state is AttemptState.FINISHING)

    @property
    def is_applied(self) -> bool:
        """Whether someone applied its resource. Otherwise it came by RPC, and the operator wrote it."""
        return self.profile.user.startswith(NAMESPACE_OWNER)

    @property
    def attempt_number(self) -> int:
        return self.attempt.number if self.attempt else 0

    @property
    def attempt_id(self) -> AttemptId:
        return AttemptId(self.id, self.attempt_number)

    @property
    def registration(self) -> Registration | None:
        return self.attempt.registration if self.attempt else None

    @property
    def end_stored(self) -> bool:
        return self.ended and self.stored_state is self.state

    @property
    def progress(self) -> float:
        groups = self.groups.values()
        if self.state is ApplicationState.FINISHED:
            return 1
        if groups:
            return round(sum(group.done for group in groups) / sum(group.count for group in groups), 4)
        return self.contact.progress

    @property
    def pending(self) -> int:
        idle = sum(group.idle for group in self.groups.values()) + (self.registration.owed if self.registration else 0)
        return (0 if self.ended else idle) + len(self.live) - len(self.by_id)

    @property
    def wanted(self) -> Resource:
        """What waits for room."""
        return sum((ask.key.size.times(ask.count) for ask in self.asks.values()), Resource())

    def bill(self, container: Container) -> None:
        assert container.ending is not None
        used = container.resource_seconds(container.finished_at or 0)
        self.resource_seconds += used
        if container.ending.exit_status == ExitStatus.PREEMPTED:
            self.preempted_seconds += used
            self.preempted.size += container.size
            self.preempted.masters += container.is_master
            self.preempted.tasks += not container.is_master

    def summary(self) -> AttemptSummary:
        """Of the current attempt."""
        assert self.attempt is not None
        attempt, master = self.attempt, self.attempt.master
        contact = replace(self.contact, host=self.contact.host or (master.host if master else None))
        return AttemptSummary(
            attempt.number,
            attempt.state,
            master.id if master else attempt.master_id,
            contact,
            self.diagnostics if self.ended else "",
            attempt.started_at,
            self.finished_at,
        )

    def summaries(self) -> list[AttemptSummary]:
        return [*self.earlier, self.summary()] if self.attempt else []

    @property
    def obstacle(self) -> str:
        """Why it waits: for a container that cannot start, or else for room."""
        for container in self.starting:
            if container.obstacle:
                return f"Container {container.id} waits: {container.obstacle}"
        if self.refusals:
            return f"An agent refused to start a container: {self.refusals.last}"
        for ask in self.asks.values():
            if ask.obstacle and not ask.first.id:
                return f"Waiting for a container: {ask.obstacle}"
        return ""


def clamped(progress: float) -> float:
    """AM-12. NaN is not above zero either."""
    return min(progress, 1) if progress > 0 else 0
