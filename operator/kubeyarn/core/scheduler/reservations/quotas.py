"""Keeps those who wait for a ResourceQuota from waiting for ever: behind smaller asks, masters, or what has ended."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.model.container import Container
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.reservations.reservation import ReservationTimer
from kubeyarn.core.scheduler.scheduler import Stop
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps

# Kubernetes counts an ended pod for a moment longer, which must not be taken for a deadlock.
DEADLOCK_SECONDS = 15


@dataclass
class _State:
    first: Container | None = None
    wait: ReservationTimer | None = None
    stuck_since: float | None = None


class QuotaReservations:
    def __init__(
        self,
        tracker: UsageTracker,
        stop: Stop,
        remove_ended: Callable[[str, int], None],
        settings: ClusterSettings,
        clock: Callable[[], float],
    ) -> None:
        self._tracker = tracker
        self._stop = stop
        self._remove = remove_ended
        self._settings = settings
        self._clock = clock
        self._states: dict[Quota, _State] = {}

    def round(self) -> Steps[None]:
        quotas = [
            (namespace, each) for namespace, own in self._tracker.quotas.by_namespace.items() for each in own.values()
        ]
        self._states = {quota: self._states.get(quota) or _State() for _, quota in quotas}
        for namespace, quota in quotas:
            wanted = {container: cost for container, cost in quota.wanted.items() if container.ask}
            quota.wanted = {}
            self._remove_ended(namespace, quota, wanted)
            self._break_deadlock(quota, wanted)
            yield from self._reserve(quota, wanted)
            yield

    def _remove_ended(self, namespace: str, quota: Quota, wanted: dict[Container, Resource]) -> None:
        """A quota on the count of objects counts those that have ended too, and which we only keep to be looked at."""
        needed, used = sum(wanted.values(), Resource()), quota.used
        counts = [name for name in needed if name.startswith("count/")]
        if (shortage := max((needed[name] + used.of(name) - quota.hard.of(name) for name in counts), default=0)) > 0:
            self._remove(namespace, shortage)

    def _reserve(self, quota: Quota, wanted: dict[Container, Resource]) -> Steps[None]:
        """As for a gang in a queue: once only those who passed the first are in its way, no more may pass."""
        state, tracker, usable = self._states[quota], self._tracker, quota.usable
        if state.first not in wanted:
            state.first = next((each for each, cost in wanted.items() if not cost.excess(usable, quota.masters)), None)
            state.wait = ReservationTimer(tracker.serial(), self._settings.reservation_seconds)
        quota.kept_for, earlier = None, Resource()
        if state.first is None or state.wait is None:
            return
        for container, cost in list(quota.held.items()):
            if container.is_master or tracker.allocated.get(container, state.wait.serial) < state.wait.serial:
                earlier += cost
            yield
        if not wanted[state.first].excess(usable, earlier) and state.wait.keeps(self._clock(), tracker.serial()):
            quota.kept_for = state.first

    def _break_deadlock(self, quota: Quota, wanted: dict[Container, Resource]) -> None:
        """If only masters are in it, and each waits for a worker that the others keep out, the youngest gives way."""
        state, now = self._states[quota], self._clock()
        workers = {each.application: cost for each, cost in wanted.items() if not each.is_master}
        if len(quota.held) < 2 or not all(each.is_master and each.application in workers for each in quota.held):
            state.stuck_since = None
            return
        state.stuck_since = state.stuck_since or now
        masters = sorted(quota.held, key=self._tracker.allocated.__getitem__)
        helped = next(
            (each for each in masters if not workers[each.application].excess(quota.usable, quota.held[each])), None
        )
        # One with no second attempt fails, so that is the last resort.
        others = sorted(
            (each for each in masters if each is not helped), key=lambda each: each.application.context.max_attempts > 1
        )
        if helped and others and now - state.stuck_since >= DEADLOCK_SECONDS:
            quota.needed, state.stuck_since = (helped.application, workers[helped.application]), None
            why = f'Preempted because masters left too little for a worker in ResourceQuota "{quota.name}".'
            self._stop(others[-1], Ending(ExitStatus.PREEMPTED, why))
