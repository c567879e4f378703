"""How a container ends (CONT-2), and who is to blame (APP-8)."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class ExitStatus(IntEnum):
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
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    ABORTED = "aborted"


@dataclass(frozen=True, slots=True)
class Ending:
    exit_status: int
    diagnostics: str

    @property
    def verdict(self) -> Verdict:
        if self.exit_status == ExitStatus.SUCCESS:
            return Verdict.SUCCEEDED
        return Verdict.ABORTED if self.exit_status in BLAMELESS else Verdict.FAILED

    @property
    def is_failure(self) -> bool:
        """Whether someone will want to look into it. Masters stop containers as a matter of course."""
        return self.verdict is Verdict.FAILED and self.exit_status != ExitStatus.KILLED_BY_APPMASTER


def aborted(diagnostics: str) -> Ending:
    return Ending(ExitStatus.ABORTED, diagnostics)


def invalid(diagnostics: str) -> Ending:
    return Ending(ExitStatus.INVALID, diagnostics)


def describe_exit(exit_status: int) -> str:
    is_yarns = exit_status < 0 and exit_status in set(ExitStatus)
    return f"{exit_status} ({ExitStatus(exit_status).name})" if is_yarns else str(exit_status)


# Begins the termination message by which a pod's own status says why its agent ended `main`.
NOTE_PREFIX = "kubeyarn-ending:"

STOPPED = Ending(ExitStatus.KILLED_BY_APPMASTER, "Stopped by its master, through spec.stop.")
DELETED = aborted("Released: its YarnContainer was deleted.")
