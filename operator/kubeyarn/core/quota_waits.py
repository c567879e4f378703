"""Keeps those who wait for a ResourceQuota from waiting for ever: behind smaller asks, masters, or what has ended."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.container import Container
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, ExitStatus
from kubeyarn.core.holds import Wait
from kubeyarn.core.ledger import Ledger
from kubeyarn.core.limits import Limits
from kubeyarn.core.quotas import Quota
from kubeyarn.core.resources import Resource
from kubeyarn.core.steps import Steps

# Kubernetes counts an ended pod for a moment longer, which must not be taken for a deadlock.
DEADLOCK_SECONDS = 15


@dataclass
class _State:
    first: Container | None = None
    wait: Wait | None = None
    stuck_since: float | None = None


class QuotaWaits:
    def __init__(self, ledger: Ledger, containers: Containers, limits: Limits, clock: Callable[[], float]) -> None:
        self._ledger = ledger
        self._containers = containers
        self._limits = limits
        self._clock = clock
        self._states: dict[Quota, _State] = {}

    def round(self) -> Steps[None]:
        quotas = [
            (namespace, each) for namespace, own in self._ledger.quotas.by_namespace.items() for each in own.values()
        ]
        self._states = {quota: self._states.get(quota) or _State() for _, quota in quotas}
        for namespace, quota in quotas:
            wanted = {container: cost for container, cost in quota.wanted.items() if container.ask}
            quota.wanted = {}
            self._remove_ended(namespace, quota, wanted)
            self._break_deadlock(quota, wanted)
            yield from self._keep_room(quota, wanted)
            yield

    def _remove_ended(self, namespace: str, quota: Quota, wanted: dict[Container, Resource]) -> None:
        """A quota on the count of objects counts those that have ended too, and which we only keep to be looked at."""
        needed, used = sum(wanted.values(), Resource()), quota.used
        counts = [name for name in needed if name.startswith("count/")]
        if (lack := max((needed[name] + used.of(name) - quota.hard.of(name) for name in counts), default=0)) > 0:
            self._containers.retention.make_room(namespace, lack)

    def _keep_room(self, quota: Quota, wanted: dict[Container, Resource]) -> Steps[None]:
        """As for a gang in a queue: once only those who passed the first are in its way, no more may pass."""
        state, ledger, usable = self._states[quota], self._ledger, quota.usable
        if state.first not in wanted:
            state.first = next((each for each, cost in wanted.items() if not cost.excess(usable, quota.masters)), None)
            state.wait = Wait(ledger.serial(), self._limits.gang_hold)
        quota.kept_for, earlier = None, Resource()
        if state.first is None or state.wait is None:
            return
        for container, cost in list(quota.held.items()):
            if container.is_master or ledger.holding.get(container, state.wait.serial) < state.wait.serial:
                earlier += cost
            yield
        if not wanted[state.first].excess(usable, earlier) and state.wait.keeps(self._clock(), ledger.serial()):
            quota.kept_for = state.first

    def _break_deadlock(self, quota: Quota, wanted: dict[Container, Resource]) -> None:
        """If only masters are in it, and each waits for a worker that the others keep out, the youngest gives way."""
        state, now = self._states[quota], self._clock()
        workers = {each.application: cost for each, cost in wanted.items() if not each.is_master}
        if len(quota.held) < 2 or not all(each.is_master and each.application in workers for each in quota.held):
            state.stuck_since = None
            return
        state.stuck_since = state.stuck_since or now
        masters = sorted(quota.held, key=self._ledger.holding.__getitem__)
        helped = next(
            (each for each in masters if not workers[each.application].excess(quota.usable, quota.held[each])), None
        )
        # One with no second attempt fails, so that is the last resort.
        others = sorted(
            (each for each in masters if each is not helped), key=lambda each: each.application.max_attempts > 1
        )
        if helped and others and now - state.stuck_since >= DEADLOCK_SECONDS:
            quota.needed, state.stuck_since = (helped.application, workers[helped.application]), None
            why = f'Preempted because masters left no room for a worker in ResourceQuota "{quota.name}".'
            self._containers.stop(others[-1], Ending(ExitStatus.PREEMPTED, why))
