"""Finds a large container's overtakers, which are the smaller containers that were granted while it waited."""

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
    """Serves one round, in which it goes back through the grants only once, however many queues ask."""

    def __init__(self, tracker: UsageTracker) -> None:
        self._tracker = tracker
        self._unvisited = list(tracker.allocated)
        # This has the grants in each queue and all below it, by size, with the newest first.
        self._granted: defaultdict[Queue, dict[Resource, list[Container]]] = defaultdict(dict)

    def are_in_the_way(
        self, kind: RequestKind, placement: Placement, reservation: Reservation, serial: int
    ) -> Steps[bool]:
        """Says whether the container has overtakers since this serial number, and would fit without them."""
        tracker, top = self._tracker, reservation.queues[-1]
        yield from self._go_back_to(serial)
        if not any(self._overtakers_in(top, kind, reservation, serial)):
            return False
        for usage in (*reservation.queues[0].bounds(kind.label), tracker.capacity.pool(kind.label)):
            used = usage.used
            queue = next((each for each in reservation.queues if usage in (each, each.on(kind.label))), top)
            for overtaker in self._overtakers_in(queue, kind, reservation, serial):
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
        """Says whether some node that the container may use would take it without the overtakers there."""
        capacity, by_node = self._tracker.capacity, defaultdict[str | None, Resource](Resource)
        size_on = kind.requirements.size_on
        for overtaker in self._overtakers_in(reservation.queues[-1], kind, reservation, serial):
            by_node[overtaker.node] += overtaker.size
            host = capacity.usable.get(overtaker.node or "")
            if host and host.node and placement.admits(host.node):
                used_without_them = host.used - by_node[overtaker.node]
                if not host.lacks(size_on(host.node, kind.size), used_without_them):
                    return True
            yield
        return any(not host.lacks(size_on(host.node, kind.size)) for host in capacity.admitting(placement))

    def _go_back_to(self, serial: int) -> Steps[None]:
        """Sorts the grants since this serial number by queue and size, going on from where the last call stopped."""
        tracker = self._tracker
        while self._unvisited and tracker.allocated.get(self._unvisited[-1], serial + 1) > serial:
            container = self._unvisited.pop()
            if container in tracker.allocated and not container.application.ended:
                for queue in tracker.tree[container.application.queue].lineage:
                    self._granted[queue].setdefault(container.size, []).append(container)
            yield

    def _overtakers_in(
        self, queue: Queue, kind: RequestKind, reservation: Reservation, serial: int
    ) -> Iterator[Container]:
        """Gives the overtakers in this queue and below it.

        They belong to other applications, and each has some of a reserved resource, but less than the waiting container
        needs.
        """
        for size, containers in self._granted[queue].items():
            if any(0 < size.of(name) < kind.size.of(name) for name in reservation.names):
                for container in containers:
                    granted = self._tracker.allocated.get(container)
                    if granted is not None and granted <= serial:
                        break
                    if granted is not None and container.application is not reservation.container.application:
                        yield container
