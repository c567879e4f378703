"""Keeps a container from waiting for ever for a ResourceQuota.

That could happen in three ways: smaller asks keep overtaking it, masters fill the quota and leave too little for any
worker, or ended containers still count against a limit on the number of objects.
"""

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
    """Holds what is remembered about one quota from round to round."""

    first: Container | None = None  # The quota may be reserved for this container.
    timer: ReservationTimer | None = None
    stuck_since: float | None = None


class QuotaReservations:
    """Acts, once in each round, for the containers that each quota has refused since the round before."""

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
        self._remove_ended_containers = remove_ended
        self._settings = settings
        self._clock = clock
        self._states: dict[Quota, _State] = {}

    def round(self) -> Steps[None]:
        quotas = [
            (namespace, each) for namespace, own in self._tracker.quotas.by_namespace.items() for each in own.values()
        ]
        self._states = {quota: self._states.get(quota) or _State() for _, quota in quotas}
        for namespace, quota in quotas:
            refused = {container: cost for container, cost in quota.refused.items() if container.ask}
            quota.refused = {}
            self._remove_ended(namespace, quota, refused)
            self._break_deadlock(quota, refused)
            yield from self._reserve(quota, refused)
            yield

    def _remove_ended(self, namespace: str, quota: Quota, refused: dict[Container, Resource]) -> None:
        """Removes ended containers early if a quota on the number of objects is full.

        Such a quota counts them too, and they are kept only for users to inspect.
        """
        needed, used = sum(refused.values(), Resource()), quota.used
        counts = [name for name in needed if name.startswith("count/")]
        shortage = max((needed[name] + used.of(name) - quota.hard.of(name) for name in counts), default=0)
        if shortage > 0:
            self._remove_ended_containers(namespace, shortage)

    def _reserve(self, quota: Quota, refused: dict[Container, Resource]) -> Steps[None]:
        """Reserves the quota for the first container that it refused, by the same rule as for a gang in a queue.

        Once only that container's overtakers are in its way, no more may overtake it.
        """
        state, tracker, usable = self._states[quota], self._tracker, quota.usable
        if state.first not in refused:
            state.first = next((each for each, cost in refused.items() if not cost.excess(usable, quota.masters)), None)
            state.timer = ReservationTimer(tracker.serial(), self._settings.reservation_seconds)
        quota.reserved_for, earlier = None, Resource()
        if state.first is None or state.timer is None:
            return
        for container, cost in list(quota.costs.items()):
            if container.is_master or tracker.allocated.get(container, state.timer.serial) < state.timer.serial:
                earlier += cost
            yield
        if not refused[state.first].excess(usable, earlier) and state.timer.may_reserve(
            self._clock(), tracker.serial()
        ):
            quota.reserved_for = state.first

    def _break_deadlock(self, quota: Quota, refused: dict[Container, Resource]) -> None:
        """Preempts the youngest master if only masters are in the quota, and the others keep out each one's worker."""
        state, now = self._states[quota], self._clock()
        workers = {each.application: cost for each, cost in refused.items() if not each.is_master}
        if len(quota.costs) < 2 or not all(each.is_master and each.application in workers for each in quota.costs):
            state.stuck_since = None
            return
        state.stuck_since = state.stuck_since or now
        masters = sorted(quota.costs, key=self._tracker.allocated.__getitem__)
        favoured = next(
            (each for each in masters if not workers[each.application].excess(quota.usable, quota.costs[each])), None
        )
        # An application with no second attempt fails if its master is preempted, so it is the last resort.
        others = sorted(
            (each for each in masters if each is not favoured),
            key=lambda each: each.application.context.max_attempts > 1,
        )
        if favoured and others and now - state.stuck_since >= DEADLOCK_SECONDS:
            quota.starved_worker, state.stuck_since = (favoured.application, workers[favoured.application]), None
            why = f'Preempted because masters left too little for a worker in ResourceQuota "{quota.name}".'
            self._stop(others[-1], Ending(ExitStatus.PREEMPTED, why))
