"""A container, from the request for it to its ending."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING

from kubeyarn.core.model.node import is_node_manager
from kubeyarn.core.model.placement import ANYWHERE, Placement
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import Completion, Phase

if TYPE_CHECKING:
    from kubeyarn.core.model.application import Application
    from kubeyarn.core.model.ask import Ask

# The successor of a container that ran for less than this has to wait, so that a crash loop stays slow.
STEADY_SECONDS = 60
MAX_BACKOFF_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Member:
    """The role of one run of a group's index.

    `retry` counts the runs before it, and `failures` counts those of them that failed by their own fault.
    """

    group: str
    index: int
    retry: int = 0
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Master:
    """The role of the container that runs an attempt's application master."""

    attempt: int


@dataclass(frozen=True, slots=True)
class SchedulerRequestKey:
    """The role of a container that a master asked for over Hadoop RPC, under this priority and request id."""

    priority: int
    request_id: int


Role = Member | Master | SchedulerRequestKey


class WaitCause(Enum):
    """Why a granted container has not started, for the code that acts on that. People read its `obstacle`."""

    OTHER = auto()
    NO_NODE = auto()  # kube-scheduler has turned its pod down.
    NODES_FULL = auto()  # The same, and it lacks something that any pod takes, such as memory.
    TOO_MANY_PODS = auto()  # The same, and a node has no place or disk for it, which even a shrunk pod takes.
    QUOTA = auto()  # A ResourceQuota refuses its pod.
    BROKEN = auto()  # Its image or its configuration is wrong, which ends it if it lasts.


@dataclass(frozen=True, slots=True)
class PodReport:
    """What a container's pod shows at one moment, in YARN's terms."""

    phase: Phase = Phase.ALLOCATED
    node: str | None = None
    host: str | None = None
    started_at: float | None = None
    finished_at: float | None = None
    obstacle: str = ""  # Why it has not started.
    cause: WaitCause = WaitCause.OTHER
    ending: Ending | None = None  # Unless `over` is set too, the pod has to be stopped before the container ends so.
    over: bool = False  # Nothing of the container runs any more.


@dataclass(frozen=True, slots=True)
class AgentReport:
    """What an agent says of its container. It gives an ending only if the pod is clean, and could run another."""

    node_id: NodeId
    phase: Phase = Phase.ALLOCATED
    is_reusable: bool = False
    started_at: float | None = None
    finished_at: float | None = None
    ending: Ending | None = None
    serves_shuffle: bool = False


@dataclass(slots=True)
class Request:
    """What was asked for."""

    priority: int = 0
    size: Resource | None = None  # Without the agent and the sidecars. If it is None, the container's size is meant.
    placement: Placement = ANYWHERE
    not_before: float = 0  # It is not granted before this time, because its predecessors ended too soon.
    pod_size: Resource | None = None  # It is set while the container waits for a NodeManager alone, at its own size.


class Handover(Enum):
    """Whether a container that was asked for over Hadoop RPC has been given to its master."""

    PENDING = auto()
    ACQUIRED = auto()  # It has been in an allocate answer, or may have been before a restart.
    CANCELLED = auto()  # The master never had it, and so is not told of its ending.


@dataclass(slots=True)
class Allocation:
    """The grant of a container, and the deadlines that run from it."""

    granted_at: float | None = None
    # The allocation expiry runs from here: from the first report of its pod, and again when its master is given it.
    expires_from: float | None = None
    handover: Handover = Handover.PENDING
    preempt_at: float | None = None
    # If its size has changed, this is when it last did, and the resource-seconds that it had used by then.
    resized: tuple[float, Resource] | None = None


class Reuse(Enum):
    """What has become of the pod of a container that has ended."""

    NONE = auto()  # It has ended too.
    IDLE = auto()  # It waits for its application's next container.
    SHRINKING = auto()  # It stays for its shuffle output, and its requests are being lowered.
    SHRUNK = auto()  # It stays for its shuffle output, with requests as low as Kubernetes allows.
    LEAVING = auto()  # Its agent is to end it.
    PASSED_ON = auto()  # Another container has it.


@dataclass(slots=True)
class PodState:
    """What is known of a container's pod and of the agent in it.

    On a stock NodeManager, that takes the place of the agent, and nothing about a pod is set.
    """

    host: str | None = None
    node_id: NodeId | None = None  # Where its agent listens.
    cause: WaitCause = WaitCause.OTHER
    broken_since: float | None = None
    refusal: str = ""  # Why its agent would not start it.
    is_given_up: bool = False  # Its node is lost, unhealthy or decommissioned.

    # The rest is for pods that run several containers. lifecycle/idle_pods.py explains those.
    is_reusable: bool = False  # Its agent can end the container and keep the pod.
    is_kept_on_stop: bool = False  # The container is being stopped in that way.
    agent_asked_at: float | None = None  # Its agent was asked then to stop it, or the idle pod to end or to shrink.
    is_last: bool = False  # The pod runs no container after this one.
    serves_shuffle: bool = False  # Its agent serves Spark's shuffle output. lifecycle/shrunk_pods.py explains that.
    has_main_ended: bool = False  # Only that agent still runs.
    make_way_at: float | None = None  # If it is still turned down then, a shrunk pod that is in its way has to end.
    reuse: Reuse = Reuse.NONE
    first_container: ContainerId | None = None  # It is None if this container is the pod's first.
    # These two link a container to the one that ran before it in the pod, until the agent has gone on to it.
    previous: "Container | None" = None
    next: "Container | None" = None
    needs_resize: bool = False  # The pod still has the size of the previous container, or may be shrunk.
    delays: int = 0  # In this many queues, idle pods must leave before this pod may be made or may grow.

    @property
    def is_idle(self) -> bool:
        """Whether it still runs, although its container has ended and no other has taken it."""
        return self.reuse not in (Reuse.NONE, Reuse.PASSED_ON)

    @property
    def is_shrinking_or_shrunk(self) -> bool:
        return self.reuse in (Reuse.SHRINKING, Reuse.SHRUNK)

    @property
    def is_unschedulable(self) -> bool:
        return self.cause in (WaitCause.NO_NODE, WaitCause.NODES_FULL, WaitCause.TOO_MANY_PODS)


class ResizeState(StrEnum):
    """How far a resize has come."""

    WAITING = "Waiting"
    IN_PROGRESS = "InProgress"
    REFUSED = "Refused"


@dataclass(frozen=True, slots=True)
class Resize:
    """A change of size that is not done yet, or that was refused."""

    asked: Resource
    state: ResizeState = ResizeState.WAITING
    message: str = ""


@dataclass(slots=True)
class Resizing:
    """The state of a container's resizes."""

    current: Resize | None = None
    version: int = 0  # It rises with each resize that is done.
    fallback: Resource | None = None  # The size to go back to if its master never uses a growth (CONT-9).


@dataclass(slots=True)
class ContainerInStore:
    """How much of a container its YarnContainer is known to hold."""

    exists: bool = False
    has_grant: bool = False
    version: int = 0


@dataclass(eq=False, slots=True)
class Container:
    """One YARN container. It exists from the moment that it is next in its ask, and has an id once it is granted.

    lifecycle/containers.py moves it through its phases. The comments below name the other modules that write to it.
    """

    application: "Application"
    size: Resource  # What its queue is charged, which is the size of its whole pod if it has one.
    attempt: int
    role: Role | None = None  # It is None if a master or a person applied the YarnContainer.
    request: Request = field(default_factory=Request)

    id: ContainerId | None = None
    phase: Phase = Phase.REQUESTED
    node: str | None = None
    obstacle: str = ""  # Why it has not been granted, or has not started.
    started_at: float | None = None
    finished_at: float | None = None
    stopping: Ending | None = None  # How it will end once its pod has stopped.
    ending: Ending | None = None
    ending_number: int = 0  # Its place among the endings of its application.
    allocation: Allocation = field(default_factory=Allocation)
    pod: PodState = field(default_factory=PodState)

    # The scheduler writes this. It is the ask in which the container waits to be granted, or to grow.
    ask: "Ask | None" = None
    # lifecycle/resizes.py writes this.
    resizing: Resizing = field(default_factory=Resizing)
    # These follow the writes to etcd. COMPLETION_MOVES in lifecycle/transitions.py has the order of `completion`.
    in_store: ContainerInStore = field(default_factory=ContainerInStore)
    completion: Completion = Completion.NONE

    def __repr__(self) -> str:
        return str(self.id or f"a request of {self.application}")

    @property
    def is_master(self) -> bool:
        return isinstance(self.role, Master)

    @property
    def is_on_node_manager(self) -> bool:
        """Whether it was placed on a stock NodeManager, and so has no pod."""
        return self.node is not None and is_node_manager(self.node)

    @property
    def has_agent(self) -> bool:
        """Whether it is launched by Hadoop's protocol in a pod, and so has an agent there."""
        return self.application.speaks_hadoop and self.role is not None and not self.is_on_node_manager

    @property
    def capability(self) -> Resource:
        """Its size as its master sees it, without the rest of its pod."""
        return self.request.size or self.size

    @property
    def is_acquired(self) -> bool:
        return self.allocation.handover is Handover.ACQUIRED

    @property
    def is_resizing(self) -> bool:
        return self.resizing.current is not None and self.resizing.current.state is ResizeState.IN_PROGRESS

    @property
    def growth(self) -> Resource:
        """How much more its current resize asks for."""
        assert self.resizing.current is not None
        return (self.resizing.current.asked - self.capability).positive()

    @property
    def is_size_stored(self) -> bool:
        return self.in_store.version == self.resizing.version

    @property
    def ending_stored(self) -> bool:
        return self.completion not in (Completion.NONE, Completion.UNSTORED)

    @property
    def surplus(self) -> bool:
        return self.completion is Completion.SURPLUS

    @property
    def wanted_in_store(self) -> bool:
        """Whether it should have a YarnContainer.

        A container that waits lives in memory only. A member's successor is the exception, because its YarnContainer
        records how often that index has failed.
        """
        return self.in_store.exists or self.id is not None or (isinstance(self.role, Member) and self.role.retry > 0)

    @property
    def console_since(self) -> float | None:
        """From this time its pod's console has all of its output. It is None if no container ran there before it."""
        if self.pod.first_container is None:
            return None
        # The grant is by the operator's clock. The start is by the node's, but is a guess if no heartbeat gave it.
        return min(filter(None, (self.allocation.granted_at, self.started_at))) - 1

    def wait(self, why: str) -> None:
        """Notes why it is not granted, or why it may not grow."""
        if self.resizing.current:
            self.resizing.current = Resize(self.resizing.current.asked, message=why)
        else:
            self.obstacle = why

    def resource_seconds(self, now: float) -> Resource:
        if not self.allocation.granted_at:
            return Resource()
        since, before = self.allocation.resized or (self.allocation.granted_at, None)
        seconds = max((self.finished_at or now) - since, 0)
        used = Resource({name: round(amount * seconds) for name, amount in self.size.items()})
        return used + before if before else used

    def backoff(self, runs: int, now: float) -> float:
        """Gives the time from which its successor may be granted, if this container was the last of `runs`."""
        steady = self.started_at is not None and now - self.started_at >= STEADY_SECONDS
        return 0 if steady or runs < 2 else now + min(1 << min(runs - 2, 16), MAX_BACKOFF_SECONDS)
