"""Counts containers and applications for the metrics (METRIC-1 to METRIC-5).

The counts cover this run of the operator. What had already happened when it started is left out.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection
from enum import StrEnum

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.states import ApplicationState, FinalStatus, Phase


class ContainerType(StrEnum):
    """Whether a container is a master, as a label of the metrics."""

    MASTER = "master"
    TASK = "task"


class Step(StrEnum):
    """The events in a container's life that are counted. REVOKED means preempted."""

    REQUESTED = "requested"
    GRANTED = "granted"
    REVOKED = "revoked"
    RELEASED = "released"


class Outcome(StrEnum):
    """How an application ended, as a label of the metrics."""

    SUCCESSFUL = "successful"
    KILLED = "killed"
    FAILED = "failed"
    TIMED_OUT = "timed_out"


# An ending is known a moment after its time, so a running container is counted only up to this long ago.
METER_LAG = 5
_OUTCOMES = {FinalStatus.SUCCEEDED: Outcome.SUCCESSFUL, FinalStatus.KILLED: Outcome.KILLED}


def type_of(container: Container) -> ContainerType:
    return ContainerType.MASTER if container.is_master else ContainerType.TASK


def pending(application: Application) -> dict[ContainerType, int]:
    """Gives how many masters and how many tasks the application waits for."""
    master = application.attempt.master if application.attempt else None
    masters = int(master is not None and master.phase is Phase.REQUESTED)
    return {ContainerType.MASTER: masters, ContainerType.TASK: application.pending - masters}


class _RequestTimes:
    """When each waiting container was asked for. Asks are only counts, so a grant is taken to meet the oldest."""

    def __init__(self) -> None:
        self.count = 0
        self._batches: deque[tuple[float, int]] = deque()  # Each has a time and a count, oldest first.

    def set_count(self, count: int, now: float) -> int:
        """Takes the number that wait now, and gives by how much it rose. If it fell, the newest are dropped."""
        more, self.count = count - self.count, count
        left = more
        while left < 0:
            now, newest = self._batches.pop()
            left += newest
        if left:
            self._batches.append((now, left))
        return max(more, 0)

    def take_oldest(self) -> float:
        """Removes the oldest request, and gives the time at which it was made."""
        asked_at, count = self._batches.popleft()
        self.count -= 1
        if count > 1:
            self._batches.appendleft((asked_at, count - 1))
        return asked_at


class ClusterMetrics:
    """The operator's counters. They follow the writes to etcd, so what a crash undoes was never counted."""

    def __init__(self) -> None:
        self.containers: Counter[tuple[Step, str, ContainerType]] = Counter()
        self.resource_seconds: Counter[tuple[str, str]] = Counter()  # By queue and resource.
        self.submitted = 0
        self.logs_lost = 0
        self.outcomes: Counter[Outcome] = Counter()
        # METRIC-5. As on Hadoop, these include the applications that were recovered.
        self.ended: Counter[ApplicationState] = Counter()
        self.on_grant: Callable[[ContainerType, float], None] = lambda kind, waited: None
        self._request_times: dict[tuple[Application, ContainerType], _RequestTimes] = {}
        self._touched: dict[Application, None] = {}

    def keep_only(self, queues: Collection[str]) -> None:
        """Drops the counters of queues that have gone, since those that are made on demand come and go for ever."""
        for key in [key for key in self.containers if key[1] not in queues]:
            del self.containers[key]
        for queue, resource in [key for key in self.resource_seconds if key[0] not in queues]:
            del self.resource_seconds[queue, resource]

    def meter(self, application: Application, now: float) -> None:
        """Counts what the application has used since it was last metered."""
        more = (application.resource_seconds(now - METER_LAG) - application.totals.metered).positive()
        application.totals.metered += more
        self.resource_seconds.update({(application.queue, name): amount for name, amount in more.items()})

    def touch(self, application: Application) -> None:
        """Notes that the application's asks may have changed."""
        self._touched[application] = None

    def count_requests(self, now: float) -> bool:
        """Counts the new asks of one changed application, and says whether there was one. Call it between commands."""
        if not self._touched:
            return False
        application, _ = self._touched.popitem()
        in_store = application.in_store
        if not in_store.state:
            return True
        for kind, more in self._update_pending(application, now).items():
            if more and kind is ContainerType.TASK:
                # Asks that a master repeats after a restart were counted before it.
                more = max(more - in_store.pending_at_restart, 0)
                in_store.pending_at_restart = 0
            if more:
                self.containers[Step.REQUESTED, application.queue, kind] += more
        return True

    def adopt(self, application: Application, now: float) -> None:
        """Takes a recovered application, without counting the asks that it already had."""
        found = self._update_pending(application, now)
        # Only a Hadoop master sends again the asks that were not recovered.
        not_recovered = max(application.in_store.pending_at_restart - sum(found.values()), 0)
        application.in_store.pending_at_restart = not_recovered if application.speaks_hadoop else 0
        self.ended[application.state] += application.end_stored
        application.totals.metered = application.resource_seconds(now - METER_LAG)

    def _update_pending(self, application: Application, now: float) -> dict[ContainerType, int]:
        """Notes how many containers of each type wait now, and gives how many of them are new."""
        more = {}
        for kind, count in pending(application).items():
            times = self._request_times.pop((application, kind), None) or _RequestTimes()
            more[kind] = times.set_count(count, now)
            if count:
                self._request_times[application, kind] = times
        return more

    def serve(self, container: Container, now: float) -> None:
        """Reports how long a container waited for the grant that it is getting now."""
        kind = type_of(container)
        if (times := self._request_times.get((container.application, kind))) and times.count:
            self.on_grant(kind, now - times.take_oldest())

    def grant_stored(self, container: Container) -> None:
        if container.id is not None and not container.in_store.has_grant:
            container.in_store.has_grant = True
            self._count(Step.GRANTED, container)

    def ending_stored(self, container: Container) -> None:
        """Counts an ending. A container that was lost with its node is neither revoked nor released (METRIC-4)."""
        assert container.ending is not None
        self.grant_stored(container)
        is_lost = container.pod.is_given_up and container.ending.exit_status == ExitStatus.ABORTED
        if container.ending.exit_status == ExitStatus.PREEMPTED:
            self._count(Step.REVOKED, container)
        elif container.id is not None and not is_lost:
            self._count(Step.RELEASED, container)

    def application_stored(self, application: Application, state: ApplicationState) -> None:
        """Counts a submission or an end. Call it before `application.in_store.state` is set to `state`."""
        self.submitted += application.in_store.state is None
        if application.ended and state is application.state and not application.end_stored:
            self.ended[state] += 1
            by_status = _OUTCOMES.get(application.final_status, Outcome.FAILED)
            self.outcomes[Outcome.TIMED_OUT if application.history.timed_out else by_status] += 1

    def _count(self, step: Step, container: Container) -> None:
        self.containers[step, container.application.queue, type_of(container)] += 1
