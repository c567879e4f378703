"""An application, with its fields grouped by the part of the core that writes them."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from kubeyarn.core.model.ask import Ask, AskKey
from kubeyarn.core.model.attempt import Attempt, AttemptSummary, MasterInfo
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ending_counts import EndingCounts
from kubeyarn.core.model.group import Group
from kubeyarn.core.model.node_requirements import NO_REQUIREMENTS, NodeRequirements
from kubeyarn.core.model.ordering import OrderingPolicy
from kubeyarn.core.model.placement import ANYWHERE, Placement, PodShape
from kubeyarn.core.model.registration import Registration
from kubeyarn.core.records.acls import NAMESPACE_OWNER, Acls
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import FINAL_STATES, ApplicationState, AttemptState, FinalStatus


class Mode(Enum):
    """Who acts as an application's master."""

    GROUPS = auto()  # The operator does, for the groups in the application's spec.
    MASTER = auto()  # A container that the operator launches does.
    UNMANAGED = auto()  # A process that the user runs does.


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """Whose an application is and what it is called."""

    namespace: str = ""
    user: str = ""
    user_name: str = ""  # It runs under this name, by which Hadoop's file systems know it.
    name: str = ""
    type: str = "YARN"
    tags: tuple[str, ...] = ()
    acls: Acls = field(default_factory=dict)


@dataclass(slots=True)
class SubmissionContext:
    """What the submitter asked for. The sizes and requirements change only with the namespace's policy."""

    master_size: Resource | None = None  # Of the master's whole pod.
    master_asked: Resource | None = None  # Without the rest of that pod.
    master_placement: Placement = ANYWHERE
    label: str = ""  # The node label of containers that name none.
    requirements: NodeRequirements = NO_REQUIREMENTS
    has_resizable_pods: bool = True  # An idle pod can be resized for the next container. A refusal clears this.
    max_attempts: int = 1
    failure_validity: float = 0
    keep_containers: bool = False


@dataclass(frozen=True, slots=True)
class QueueDefaults:
    """What an application takes from its queue. It is fixed on entry, so that no edit to a queue can kill it."""

    priority: int = 0
    default_lifetime: float | None = None
    max_lifetime: float | None = None

    def lifetime(self, asked: float | None) -> float | None:
        """Gives the lifetime in force for an application that asked for this one (QUEUE-5)."""
        return min(filter(None, (asked or self.default_lifetime, self.max_lifetime)), default=None)


@dataclass(slots=True)
class Timeouts:
    """For how long an application may run, and for how long it is kept after its end."""

    lifetime: float | None = None
    time_to_live: float | None = None
    is_expired: bool = False  # Its time to live has run out.


@dataclass(slots=True)
class AttemptHistory:
    """What is remembered of the attempts that have failed."""

    earlier: list[AttemptSummary] = field(default_factory=list)
    failures: list[float] = field(default_factory=list)  # When each attempt that counts against the limit ended.
    timed_out: bool = False  # The last attempt failed because its master fell silent.


@dataclass(slots=True)
class ApplicationInStore:
    """What the application's status is known to hold."""

    attempt: int = 0  # The ids of an attempt are given out only once it is stored.
    state: ApplicationState | None = None  # Clients are told of an end only once it is stored.
    pending_at_restart: int = 0  # How many containers waited when an earlier operator last stored it.


@dataclass(slots=True)
class Preempted:
    """The containers that an application has lost to preemption."""

    masters: int = 0
    tasks: int = 0
    size: Resource = field(default_factory=Resource)


@dataclass(slots=True)
class Totals:
    """Sums over an application's containers whose endings are stored."""

    endings: EndingCounts = field(default_factory=EndingCounts)
    resource_seconds: Resource = field(default_factory=Resource)
    preempted_seconds: Resource = field(default_factory=Resource)
    preempted: Preempted = field(default_factory=Preempted)
    # These resource-seconds have been counted for chargeback. They include those of running containers, and never fall.
    metered: Resource = field(default_factory=Resource)

    def add_usage(self, container: Container) -> None:
        assert container.ending is not None
        used = container.resource_seconds(container.finished_at or 0)
        self.resource_seconds += used
        if container.ending.exit_status == ExitStatus.PREEMPTED:
            self.preempted_seconds += used
            self.preempted.size += container.size
            self.preempted.masters += container.is_master
            self.preempted.tasks += not container.is_master


@dataclass(slots=True)
class LogAggregation:
    """Counts the containers whose logs are still being copied to the store, and those whose logs have a gap."""

    pending: int = 0
    lost: int = 0


@dataclass(slots=True)
class ContainerSets:
    """An application's containers, by how far they have come. A dict with no values serves as an ordered set."""

    live: dict[Container, None] = field(default_factory=dict)  # They have not ended.
    by_id: dict[ContainerId, Container] = field(default_factory=dict)  # They are live and granted.
    starting: dict[Container, None] = field(default_factory=dict)  # They are granted and do not run yet.
    unacknowledged: dict[Container, None] = field(default_factory=dict)  # Something still depends on their endings.
    retained: dict[Container, None] = field(default_factory=dict)  # They have ended, and are kept for people.


@dataclass(slots=True)
class Scheduling:
    """What the scheduler keeps for each application."""

    used: Resource = field(default_factory=Resource)
    unplaced: int = 0  # How many granted containers have no node yet.
    asks: dict[AskKey, Ask] = field(default_factory=dict)
    gangs: dict[Ask, None] = field(default_factory=dict)
    ordering: OrderingPolicy[Ask] = field(default_factory=OrderingPolicy)
    # For each shape of pod that kube-scheduler has turned down, this has the one container that goes on trying.
    turned_down: dict[PodShape, Container] = field(default_factory=dict)
    warned: dict[Container, None] = field(default_factory=dict)  # They are about to be preempted.


@dataclass(slots=True)
class StartRefusals:
    """The starts that agents have refused since one last accepted a start from this application's master."""

    since: float
    count: int = 0
    last: str = ""


@dataclass(slots=True)
class Agents:
    """What the agents of a Hadoop application have reported."""

    addresses: dict[str, tuple[NodeId, str]] = field(default_factory=dict)  # Each one's NodeId and node, by host.
    has_started: bool = False  # One of them has accepted a start.
    refusals: StartRefusals | None = None
    needs_shuffle: bool = False  # The application's containers need a node that has a shuffle server.


@dataclass(eq=False)
class Application:
    """One YARN application, whether it was applied as a resource or submitted over RPC."""

    key: str  # The UID of its YarnApplication.
    id: ApplicationId
    queue: str
    submitted_at: float
    profile: Profile = field(default_factory=Profile)
    speaks_hadoop: bool = False
    context: SubmissionContext = field(default_factory=SubmissionContext)
    groups: dict[str, Group] = field(default_factory=dict)

    # The commands in cluster.py write these.
    queue_defaults: QueueDefaults = QueueDefaults()
    priority: int = 0
    timeouts: Timeouts = field(default_factory=Timeouts)
    in_store: ApplicationInStore = field(default_factory=ApplicationInStore)
    removed: bool = False  # Its YarnApplication is deleted or retired.
    token_trouble: str = ""  # Why one of its delegation tokens is not being renewed.

    # lifecycle/attempts.py writes these.
    state: ApplicationState = ApplicationState.NEW
    final_status: FinalStatus = FinalStatus.UNDEFINED
    diagnostics: str = ""
    finished_at: float | None = None
    attempt: Attempt | None = None
    contact: MasterInfo = field(default_factory=MasterInfo)
    history: AttemptHistory = field(default_factory=AttemptHistory)

    containers: ContainerSets = field(default_factory=ContainerSets)
    scheduling: Scheduling = field(default_factory=Scheduling)
    agents: Agents = field(default_factory=Agents)
    totals: Totals = field(default_factory=Totals)
    logs: LogAggregation = field(default_factory=LogAggregation)
    surplus: bool = False  # It has ended, and is past the bounds on what is kept.

    def __repr__(self) -> str:
        return str(self.id)

    @property
    def mode(self) -> Mode:
        if self.groups:
            return Mode.GROUPS
        return Mode.UNMANAGED if self.context.master_size is None else Mode.MASTER

    @property
    def ended(self) -> bool:
        return self.state in FINAL_STATES

    @property
    def is_over(self) -> bool:
        """Whether all of its containers are being stopped. A master that has finished gets a while to exit first."""
        return self.ended and not (self.attempt and self.attempt.state is AttemptState.FINISHING)

    @property
    def is_applied(self) -> bool:
        """Whether someone applied its resource. Otherwise it came by RPC, and the operator wrote the resource."""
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
        return self.ended and self.in_store.state is self.state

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
        """How many containers wait to be granted, including those that are only a count so far."""
        idle = sum(group.idle for group in self.groups.values()) + (self.registration.owed if self.registration else 0)
        return (0 if self.ended else idle) + len(self.containers.live) - len(self.containers.by_id)

    @property
    def wanted(self) -> Resource:
        """The total size of the containers that wait to be granted."""
        return sum((ask.key.size.times(ask.count) for ask in self.scheduling.asks.values()), Resource())

    @property
    def obstacle(self) -> str:
        """Why it waits. A container that cannot start tells more than one that is not granted, so it comes first."""
        for container in self.containers.starting:
            if container.obstacle:
                return f"Container {container.id} waits: {container.obstacle}"
        if self.agents.refusals:
            return f"An agent refused to start a container: {self.agents.refusals.last}"
        for ask in self.scheduling.asks.values():
            if ask.obstacle and not ask.first.id:
                return f"Waiting for a container: {ask.obstacle}"
        return ""

    @property
    def shown_diagnostics(self) -> str:
        """Its diagnostics or, while it waits, the reason for that. Any trouble with its tokens comes first."""
        if self.ended:
            return self.diagnostics
        return "\n".join(filter(None, (self.token_trouble, self.obstacle or self.diagnostics)))

    def resource_seconds(self, now: float) -> Resource:
        """Gives what it has used so far, including the containers that its totals do not count yet."""
        unstored = (each for each in self.containers.unacknowledged if not each.ending_stored)
        uncounted = *self.containers.by_id.values(), *unstored
        return sum((each.resource_seconds(now) for each in uncounted), self.totals.resource_seconds)

    def summary(self) -> AttemptSummary:
        """Describes the current attempt."""
        assert self.attempt is not None
        attempt, master = self.attempt, self.attempt.master
        contact = replace(self.contact, host=self.contact.host or (master.pod.host if master else None))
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
        """Describes the attempts that are remembered, oldest first."""
        return [*self.history.earlier, self.summary()] if self.attempt else []
