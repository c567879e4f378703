"""Finds the smaller containers that were granted while a larger one waited."""

from collections import defaultdict
from collections.abc import Iterator

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.reservations.reservation import Reservation
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps


class Overtakers:
    """For one round. It goes back through the grants only once, however many queues ask."""

    def __init__(self, tracker: UsageTracker) -> None:
        self._tracker = tracker
        self._earlier = list(tracker.allocated)
        # Of each queue and all below it, by size, newest first.
        self._granted: defaultdict[Queue, dict[Resource, list[Container]]] = defaultdict(dict)

    def are_in_the_way(
        self, kind: RequestKind, placement: Placement, reservation: Reservation, serial: int
    ) -> Steps[bool]:
        """Whether the claimant lacks room, and would have it without those that passed it since this serial."""
        tracker, top = self._tracker, reservation.queues[-1]
        yield from self._go_back_to(serial)
        if not any(self._below(top, kind, reservation, serial)):
            return False
        for usage in (*reservation.queues[0].lineage, tracker.capacity.pool(kind.label)):
            used = usage.used
            for overtaker in self._below(
                next((each for each in reservation.queues if each is usage), top), kind, reservation, serial
            ):
                if not usage.lacks(kind.size, used):
                    break
                if usage in tracker.usages(overtaker):
                    used -= overtaker.size
                yield
            if usage.lacks(kind.size, used):
                return False
        return bool(tracker.capacity.fixed) or (
            yield from self._would_have_a_node(kind, placement, reservation, serial)
        )

    def _would_have_a_node(
        self, kind: RequestKind, placement: Placement, reservation: Reservation, serial: int
    ) -> Steps[bool]:
        capacity, passed = self._tracker.capacity, defaultdict[str | None, Resource](Resource)
        for overtaker in self._below(reservation.queues[-1], kind, reservation, serial):
            passed[overtaker.node] += overtaker.size
            host = capacity.usable.get(overtaker.node or "")
            is_admitted = host and host.node and placement.admits(host.node)
            if host and is_admitted and not host.lacks(kind.size, host.used - passed[overtaker.node]):
                return True
            yield
        return any(not host.lacks(kind.size) for host in capacity.admitting(placement))

    def _go_back_to(self, serial: int) -> Steps[None]:
        tracker = self._tracker
        while self._earlier and tracker.allocated.get(self._earlier[-1], serial + 1) > serial:
            container = self._earlier.pop()
            if container in tracker.allocated and not container.application.ended:
                for queue in tracker.tree[container.application.queue].lineage:
                    self._granted[queue].setdefault(container.size, []).append(container)
            yield

    def _below(self, queue: Queue, kind: RequestKind, reservation: Reservation, serial: int) -> Iterator[Container]:
        for size, containers in self._granted[queue].items():
            if any(0 < size.of(name) < kind.size.of(name) for name in reservation.names):
                for container in containers:
                    granted = self._tracker.allocated.get(container)
                    if granted is not None and granted <= serial:
                        break
                    if granted is not None and container.application is not reservation.container.application:
                        yield container
