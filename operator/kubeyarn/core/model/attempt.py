"""An attempt: one try at running an application's master."""

from dataclasses import dataclass

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.registration import Registration
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.core.records.states import AttemptState


@dataclass(frozen=True, slots=True)
class MasterInfo:
    """What a master says about itself."""

    host: str | None = None
    port: int | None = None
    tracking_url: str | None = None
    progress: float = 0


@dataclass(eq=False)
class Attempt:
    """An application's current attempt."""

    number: int
    state: AttemptState = AttemptState.SCHEDULED
    master: Container | None = None
    master_id: ContainerId | None = None  # It takes the place of `master` once that YarnContainer has gone.
    started_at: float | None = None
    registered_at: float | None = None
    last_heartbeat: float | None = None
    last_container: int = 0  # The number in the id of the container that was granted last.
    registration: Registration | None = None


@dataclass(frozen=True, slots=True)
class AttemptSummary:
    """What reports show of an attempt. It is all that is kept of an earlier one."""

    number: int
    state: AttemptState
    master: ContainerId | None
    contact: MasterInfo
    diagnostics: str
    started_at: float | None
    finished_at: float | None


def clamped(progress: float) -> float:
    """Brings a master's progress into the range from 0 to 1, and takes NaN for 0 (AM-12)."""
    return min(progress, 1) if progress > 0 else 0
