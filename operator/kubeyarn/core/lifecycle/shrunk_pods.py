"""Decides how long a pod stays only to serve Spark's shuffle output.

Spark fetches an executor's output from that executor's own address, even after giving the executor back. So the pod
stays, with its requests lowered to nothing, and grows again for its application's next executor. It still takes one of
its node's places for pods, its share of the disk, and a part of a ResourceQuota. If a granted container lacks one of
those, the oldest shrunk pod in its way ends, and Spark computes that output again if it needs it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from kubeyarn.core.model.container import Container, WaitCause
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.idle_capacity import IdlePod
from kubeyarn.core.scheduler.quotas import REQUESTS, Quota
from kubeyarn.core.scheduler.usage_tracker import UsageTracker

# A container is often turned down for a moment only, as while another pod shrinks. So the first pod ends for it only
# after the first of these times, and each further one after the second.
PATIENCE_SECONDS, RETRY_SECONDS = 5, 15


def without_requests(costs: Mapping[Quota, Resource]) -> dict[Quota, Resource]:
    """Gives what a pod still takes of these quotas once it has shrunk."""
    left = {
        quota: Resource({name: amount for name, amount in cost.items() if name in quota.hard.keys() - REQUESTS})
        for quota, cost in costs.items()
    }
    return {quota: cost for quota, cost in left.items() if cost}


@dataclass(eq=False)
class ShrunkPods:
    """Knows each shrunk pod by the container that ran in it last. idle_pods.py acts on the answers."""

    tracker: UsageTracker
    settings: ClusterSettings
    clock: Callable[[], float]
    given_up: int = 0  # So many pods have ended although their output was still wanted.
    _oldest_first: dict[Container, None] = field(default_factory=dict)
    _by_node: dict[str | None, dict[Container, None]] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self._oldest_first)

    def is_wanted(self, last: Container) -> bool:
        """Whether its pod has output that may still be fetched. A new attempt knows nothing of the last one's."""
        application = last.application
        return last.pod.serves_shuffle and not application.ended and last.attempt == application.attempt_number

    def add(self, last: Container) -> list[Container]:
        """Takes a pod that has shrunk, and gives those that are now too many for its node."""
        on_node = self._by_node.setdefault(last.node, {})
        self._oldest_first[last] = on_node[last] = None
        return list(on_node)[: -self.settings.max_shrunk_pods_per_node]

    def give_up(self, last: Container) -> None:
        """Notes that its pod is to end, with whatever output it has."""
        self.given_up += self.is_wanted(last)
        last.pod.serves_shuffle = False
        self.discard(last)

    def discard(self, last: Container) -> None:
        if last in self._oldest_first:
            del self._oldest_first[last], self._by_node[last.node][last]
            if not self._by_node[last.node]:
                del self._by_node[last.node]

    def cannot_grow(self, last: Container, container: Container) -> bool:
        """Whether the pod's node or Kubernetes would not give it this container's size."""
        tracker, node = self.tracker, self.tracker.capacity.nodes.get(last.node or "")
        if node is None or node.state is not NodeState.RUNNING or not self.is_wanted(last):
            return True
        is_taken = tracker.fit.is_needed(node.name, tracker.counted(container.size))
        return is_taken or not container.application.context.has_resizable_pods

    def in_the_way_of(self, container: Container, pods: Mapping[Container, IdlePod]) -> Container | None:
        """Chooses the pod that has to end for a container that kube-scheduler or a quota has turned down."""
        pod, now = container.pod, self.clock()
        pod.make_way_at = pod.make_way_at or now + PATIENCE_SECONDS
        if now < pod.make_way_at or container.stopping:
            return None
        pod.make_way_at = now + RETRY_SECONDS
        if pod.cause is WaitCause.QUOTA:
            lacking = [
                (quota, name)
                for quota, cost in self.tracker.quotas.covering(container)
                for name, most in quota.hard.items()
                if cost.of(name) and quota.counted.of(name) + cost[name] > most
            ]
            return next((each for each in self._oldest_first if _takes_any(pods[each], lacking)), None)
        return next((each for each in self._oldest_first if self._keeps_off(pods[each], container)), None)

    def _keeps_off(self, pod: IdlePod, container: Container) -> bool:
        """Whether the container's pod might get this one's node if this one were gone."""
        tracker = self.tracker
        if not (pod.size or container.pod.cause is WaitCause.TOO_MANY_PODS):
            return False
        host = tracker.capacity.usable.get(pod.last.node or "")
        if host is None or host.node is None or host.lacks(tracker.counted(container.size)):
            return False
        return tracker.may_keep_off(container, host.node, pod.size)


def _takes_any(pod: IdlePod, lacking: Iterable[tuple[Quota, str]]) -> bool:
    return any(pod.quota_costs.get(quota, Resource()).of(name) for quota, name in lacking)
