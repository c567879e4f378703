"""What this run of the operator has counted (METRIC-1 to METRIC-5). Whatever it found at its start is left out."""

from collections import Counter, deque
from collections.abc import Callable
from enum import StrEnum

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.states import ApplicationState, FinalStatus, Phase


class ContainerType(StrEnum):
    MASTER = "master"
    TASK = "task"


class Step(StrEnum):
    REQUESTED = "requested"
    GRANTED = "granted"
    REVOKED = "revoked"
    RELEASED = "released"


class Outcome(StrEnum):
    SUCCESSFUL = "successful"
    KILLED = "killed"
    FAILED = "failed"
    TIMED_OUT = "timed_out"


_OUTCOMES = {FinalStatus.SUCCEEDED: Outcome.SUCCESSFUL, FinalStatus.KILLED: Outcome.KILLED}


def type_of(container: Container) -> ContainerType:
    return ContainerType.MASTER if container.is_master else ContainerType.TASK


def pending(application: Application) -> dict[ContainerType, int]:
    master = application.attempt.master if application.attempt else None
    masters = int(master is not None and master.phase is Phase.REQUESTED)
    return {ContainerType.MASTER: masters, ContainerType.TASK: application.pending - masters}


class _Line:
    """When each waiting container was asked for. Asks are only counts, so a grant is taken to meet the oldest."""

    def __init__(self) -> None:
        self.count = 0
        self._batches: deque[tuple[float, int]] = deque()

    def follow(self, count: int, now: float) -> int:
        """Gives how many more there are."""
        more, self.count = count - self.count, count
        left = more
        while left < 0:
            now, newest = self._batches.pop()
            left += newest
        if left:
            self._batches.append((now, left))
        return max(more, 0)

    def serve(self) -> float:
        asked_at, count = self._batches.popleft()
        self.count -= 1
        if count > 1:
            self._batches.appendleft((asked_at, count - 1))
        return asked_at


class ClusterMetrics:
    """Each count follows a write, so that what a crash undoes was never counted."""

    def __init__(self) -> None:
        self.containers: Counter[tuple[Step, str, ContainerType]] = Counter()
        self.submitted = 0
        self.logs_lost = 0
        self.outcomes: Counter[Outcome] = Counter()
        # METRIC-5. As on Hadoop, these include the applications that were recovered.
        self.ended: Counter[ApplicationState] = Counter()
        self.on_grant: Callable[[ContainerType, float], None] = lambda kind, waited: None
        self._lines: dict[tuple[Application, ContainerType], _Line] = {}
        self._touched: dict[Application, None] = {}

    def touch(self, application: Application) -> None:
        self._touched[application] = None

    def look(self, now: float) -> bool:
        """Counts one application's new asks, between commands. Says whether any application had changed."""
        if not self._touched:
            return False
        application, _ = self._touched.popitem()
        for kind, more in self._follow(application, now).items() if application.in_store.state else ():
            if more and kind is ContainerType.TASK:
                more, application.in_store.pending_at_restart = (
                    max(more - application.in_store.pending_at_restart, 0),
                    0,
                )
            if more:
                self.containers[Step.REQUESTED, application.queue, kind] += more
        return True

    def adopt(self, application: Application, now: float) -> None:
        found = self._follow(application, now)
        # A Hadoop master sends its asks again.
        application.in_store.pending_at_restart = (
            max(application.in_store.pending_at_restart - sum(found.values()), 0) * application.speaks_hadoop
        )
        self.ended[application.state] += application.end_stored

    def _follow(self, application: Application, now: float) -> dict[ContainerType, int]:
        more = {}
        for kind, count in pending(application).items():
            line = self._lines.pop((application, kind), None) or _Line()
            more[kind] = line.follow(count, now)
            if count:
                self._lines[application, kind] = line
        return more

    def serve(self, container: Container, now: float) -> None:
        kind = type_of(container)
        if (line := self._lines.get((container.application, kind))) and line.count:
            self.on_grant(kind, now - line.serve())

    def grant_stored(self, container: Container) -> None:
        if container.id is not None and not container.in_store.has_grant:
            container.in_store.has_grant = True
            self._count(Step.GRANTED, container)

    def ending_stored(self, container: Container) -> None:
        """METRIC-4: one that was lost with its node was neither preempted nor given back."""
        assert container.ending is not None
        self.grant_stored(container)
        is_lost = container.pod.is_given_up and container.ending.exit_status == ExitStatus.ABORTED
        if container.ending.exit_status == ExitStatus.PREEMPTED:
            self._count(Step.REVOKED, container)
        elif container.id is not None and not is_lost:
            self._count(Step.RELEASED, container)

    def application_stored(self, application: Application, state: ApplicationState) -> None:
        """Before `stored_state` moves to `state`."""
        self.submitted += application.in_store.state is None
        if application.ended and state is application.state and not application.end_stored:
            self.ended[state] += 1
            by_status = _OUTCOMES.get(application.final_status, Outcome.FAILED)
            self.outcomes[Outcome.TIMED_OUT if application.history.timed_out else by_status] += 1

    def _count(self, step: Step, container: Container) -> None:
        self.containers[step, container.application.queue, type_of(container)] += 1
