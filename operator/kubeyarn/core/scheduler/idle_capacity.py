"""Counts what idle pods take of their queues and of their namespaces' quotas.

An idle pod's container has ended, and the pod waits for its application's next one. The scheduler decides whose turn it
is as if those pods were gone, so a pod is never kept against anyone. But they still use their nodes. If a grant would
take a queue past its maximum together with them, enough of them must leave, and the new pod is delayed until they have.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from kubeyarn.core.model.container import Container
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.scheduler import Changed
from kubeyarn.core.scheduler.usage_tracker import UsageTracker


@dataclass(eq=False)
class IdlePod:
    """A pod that runs no container, and what it is counted against."""

    last: Container  # This container ran in it last.
    size: Resource
    since: float
    is_leaving: bool = False  # It is about to end, or to shrink.
    is_shrunk: bool = False  # It stays for its shuffle output, and `size` is what it could not give up.
    queues: tuple[Queue, ...] = ()
    quota_costs: dict[Quota, Resource] = field(default_factory=dict)


@dataclass
class _InQueue:
    """The idle pods in and below one queue, and the containers that wait for some of them to leave."""

    staying: dict[IdlePod, None] = field(default_factory=dict)  # The oldest comes first.
    shrunk: dict[IdlePod, None] = field(default_factory=dict)  # These stay too, and are the last to be asked to leave.
    leaving: Resource = field(default_factory=Resource)
    delayed: dict[Container, Resource] = field(default_factory=dict)  # They are in the order of their grants.


class IdleCapacity:
    """Keeps `idle` and `delayed` of each queue, and says when a delayed container may go ahead."""

    def __init__(self, tracker: UsageTracker, changed: Changed) -> None:
        self._tracker = tracker
        self._changed = changed
        self._queues: dict[Queue, _InQueue] = {}

    def add(self, pod: IdlePod) -> None:
        pod.queues = self._tracker.tree[pod.last.application.queue].lineage
        self._count(pod, 1)

    def remove(self, pod: IdlePod) -> None:
        """Stops counting a pod that has gone, or that a container has taken."""
        self._count(pod, -1)
        for queue in pod.queues:
            self._review(queue)

    def mark_leaving(self, pod: IdlePod) -> None:
        self._count(pod, -1)
        pod.is_leaving = True
        self._count(pod, 1)

    def make_way(self, container: Container, size: Resource, retire: Callable[[IdlePod], None]) -> None:
        """Takes a container that has just been charged for `size` more than its pod has.

        In each queue that it overfills, it retires the oldest idle pods, and delays the container until they have left.
        """
        size = self._tracker.counted(size)
        for queue in self._tracker.tree[container.application.queue].lineage:
            own, others = self._queues.get(queue), queue.used - size
            if own is None or container in own.delayed or not size.excess(queue.maximum, others + queue.idle):
                continue
            while (own.staying or own.shrunk) and size.excess(queue.maximum, others + queue.idle - own.leaving):
                retire(next(iter(own.staying or own.shrunk)))
            if self._queues.get(queue) is not own:  # The last of them has left at once.
                continue
            own.delayed[container], queue.delayed = size, queue.delayed + size
            container.pod.delays += 1
            self._review(queue)

    def make_way_again(self, pod: IdlePod, retire: Callable[[IdlePod], None]) -> None:
        """Takes a pod that was leaving, but has kept some of its capacity. Delayed containers may need that too."""
        for queue in pod.queues if pod.size else ():
            own = self._queues.get(queue, _InQueue())
            while own.delayed and (own.staying or own.shrunk):
                size = sum(own.delayed.values(), Resource())
                if not size.excess(queue.maximum, queue.occupied - own.leaving):
                    break
                retire(next(iter(own.staying or own.shrunk)))

    def forget(self, container: Container) -> None:
        """Takes a container that has ended, which may let others go ahead."""
        for queue in list(self._queues) if container.pod.delays else ():
            if container in self._queues[queue].delayed:
                self._go_ahead(queue, container)
        for queue in self._tracker.tree[container.application.queue].lineage if self._queues else ():
            self._review(queue)

    def _review(self, queue: Queue) -> None:
        """Lets the delayed containers go ahead in their order, as far as the pods that exist leave them capacity."""
        if (own := self._queues.get(queue)) is None:
            return
        while own.delayed:
            container, size = next(iter(own.delayed.items()))
            if queue.idle and size.excess(queue.maximum, queue.occupied):
                return
            self._go_ahead(queue, container)
        if not queue.idle and not own.staying:
            del self._queues[queue]

    def _go_ahead(self, queue: Queue, container: Container) -> None:
        queue.delayed -= self._queues[queue].delayed.pop(container)
        container.pod.delays -= 1
        self._changed(container)

    def _count(self, pod: IdlePod, sign: int) -> None:
        size = pod.size.times(sign)
        for queue in pod.queues if size else ():
            own = self._queues.setdefault(queue, _InQueue())
            staying = own.shrunk if pod.is_shrunk else own.staying
            queue.idle += size
            if pod.is_leaving:
                own.leaving += size
            elif sign > 0:
                staying[pod] = None
            else:
                del staying[pod]
            self._changed(queue)
        for quota, cost in pod.quota_costs.items():
            quota.idle += cost.times(sign)
