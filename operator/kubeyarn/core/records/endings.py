"""How a container ends (CONT-2), and whether its application is to blame (APP-8)."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class ExitStatus(IntEnum):
    """YARN's ContainerExitStatus. Any other exit status is the process's own."""

    SUCCESS = 0
    ABORTED = -100
    DISKS_FAILED = -101
    PREEMPTED = -102
    KILLED_EXCEEDED_VMEM = -103
    KILLED_EXCEEDED_PMEM = -104
    KILLED_BY_APPMASTER = -105
    KILLED_BY_RESOURCEMANAGER = -106
    KILLED_AFTER_APP_COMPLETION = -107
    KILLED_BY_CONTAINER_SCHEDULER = -108
    KILLED_FOR_EXCESS_LOGS = -109
    INVALID = -1000


# The machine or the scheduler ended these, so the application is not to blame.
BLAMELESS = {
    ExitStatus.ABORTED,
    ExitStatus.DISKS_FAILED,
    ExitStatus.PREEMPTED,
    ExitStatus.KILLED_BY_RESOURCEMANAGER,
}


class Verdict(StrEnum):
    """How an ending counts. FAILED is the application's own fault, and ABORTED is not."""

    SUCCEEDED = "succeeded"
    FAILED = "failed"
    ABORTED = "aborted"


@dataclass(frozen=True, slots=True)
class Ending:
    """A container's exit status, with the diagnostics that explain it to people."""

    exit_status: int
    diagnostics: str

    @property
    def verdict(self) -> Verdict:
        if self.exit_status == ExitStatus.SUCCESS:
            return Verdict.SUCCEEDED
        return Verdict.ABORTED if self.exit_status in BLAMELESS else Verdict.FAILED

    @property
    def is_failure(self) -> bool:
        """Whether someone will want to investigate it. It is routine for a master to stop a container."""
        return self.verdict is Verdict.FAILED and self.exit_status != ExitStatus.KILLED_BY_APPMASTER


def aborted(diagnostics: str) -> Ending:
    return Ending(ExitStatus.ABORTED, diagnostics)


def invalid(diagnostics: str) -> Ending:
    return Ending(ExitStatus.INVALID, diagnostics)


def exited(code: int) -> Ending:
    """Gives the ending of a container whose process exited by itself."""
    return Ending(code, f"Its process exited with code {code}." if code else "")


def describe_exit(exit_status: int) -> str:
    """Writes an exit status, with its name if it is one of YARN's own."""
    is_yarns = exit_status < 0 and exit_status in set(ExitStatus)
    return f"{exit_status} ({ExitStatus(exit_status).name})" if is_yarns else str(exit_status)


# An agent that ends `main` says why in a termination message with this prefix, so the reason is in the pod's status.
NOTE_PREFIX = "kubeyarn-ending:"
# If `main` outlives a container, the message's last line has this prefix, that container's id and its exit code.
OUTLIVED_PREFIX = "kubeyarn-ended:"
# `main` leaves this file on the data volume if it gets a TERM while it still waits for its agent.
EARLY_TERM_FILE = "terminated"

STOPPED = Ending(ExitStatus.KILLED_BY_APPMASTER, "Stopped by its master, through spec.stop.")
DELETED = aborted("Released: its YarnContainer was deleted.")
