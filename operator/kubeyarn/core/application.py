"""An application and its current attempt."""

from dataclasses import dataclass, field
from enum import Enum, auto

from kubeyarn.core.container import Container
from kubeyarn.core.groups import Group
from kubeyarn.core.ids import ApplicationId
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import APPLICATION_MOVES, ApplicationState, AttemptState, FinalStatus
from kubeyarn.core.tally import Tally


class Mode(Enum):
    GROUPS = auto()
    MASTER = auto()
    UNMANAGED = auto()


@dataclass(eq=False)
class Attempt:
    number: int
    state: AttemptState = AttemptState.SCHEDULED
    master: Container | None = None
    registered_at: float | None = None
    last_container: int = 0


@dataclass(eq=False)
class Ask:
    """Waiting containers of one size and priority: if the first does not fit, none does."""

    containers: dict[Container, None] = field(default_factory=dict)
    obstacle: str = ""


@dataclass(eq=False)
class Application:
    key: str
    id: ApplicationId
    queue: str
    submitted_at: float
    master_size: Resource | None = None
    groups: dict[str, Group] = field(default_factory=dict)
    max_attempts: int = 1
    failure_validity: float = 0
    keep_containers: bool = False
    priority: int = 0
    lifetime: float | None = None
    time_to_live: float | None = None

    state: ApplicationState = ApplicationState.NEW
    final_status: FinalStatus = FinalStatus.UNDEFINED
    diagnostics: str = ""
    finished_at: float | None = None
    attempt: Attempt | None = None
    failures: list[float] = field(default_factory=list)  # When the attempts that count ended.
    stored_attempt: int = 0  # Ids of an attempt are given out only once it is stored.
    expired: bool = False
    removed: bool = False

    tally: Tally = field(default_factory=Tally)
    live: dict[Container, None] = field(default_factory=dict)
    asks: dict[tuple[bool, int, Resource], Ask] = field(default_factory=dict)
    starting: dict[Container, None] = field(default_factory=dict)  # Granted, but not yet running.
    unheard: dict[Container, None] = field(default_factory=dict)  # Ended, and still needed as the record.
    kept: dict[Container, None] = field(default_factory=dict)  # The operator's own ended ones, oldest first.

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
    def attempt_number(self) -> int:
        return self.attempt.number if self.attempt else 0

    @property
    def pending(self) -> int:
        idle = 0 if self.ended else sum(group.idle for group in self.groups.values())
        return idle + sum(container.id is None for container in self.live)

    @property
    def obstacle(self) -> str:
        """Why it waits: for a container that cannot start, or else for room."""
        for container in self.starting:
            if container.obstacle:
                return f"Container {container.id} waits: {container.obstacle}"
        for ask in self.asks.values():
            if ask.obstacle:
                return f"Waiting for a container: {ask.obstacle}"
        return ""


def ask_key(container: Container) -> tuple[bool, int, Resource]:
    """Sorts by its first two parts: the master, then the smaller priority number (ALLOC-5)."""
    return (not container.is_master, container.priority, container.size)
