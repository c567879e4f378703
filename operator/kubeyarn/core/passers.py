"""Finds the smaller containers that were granted while a larger one waited."""

from collections import defaultdict
from collections.abc import Iterator

from kubeyarn.core.container import Container
from kubeyarn.core.holds import Hold
from kubeyarn.core.ledger import Ledger
from kubeyarn.core.lineup import Kind
from kubeyarn.core.placement import Placement
from kubeyarn.core.queues import Queue
from kubeyarn.core.resources import Resource
from kubeyarn.core.steps import Steps


class Passers:
    """For one round. It goes back through the grants only once, however many queues ask."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._earlier = list(ledger.holding)
        # Of each queue and all below it, by size, newest first.
        self._granted: defaultdict[Queue, dict[Resource, list[Container]]] = defaultdict(dict)

    def are_in_the_way(self, kind: Kind, placement: Placement, hold: Hold, serial: int) -> Steps[bool]:
        """Whether the claimant lacks room, and would have it without those that passed it since this serial."""
        ledger, top = self._ledger, hold.queues[-1]
        yield from self._go_back_to(serial)
        if not any(self._below(top, kind, hold, serial)):
            return False
        for room in (*hold.queues[0].line, ledger.capacity.pool(kind.label)):
            used = room.used
            for passer in self._below(next((each for each in hold.queues if each is room), top), kind, hold, serial):
                if not room.short(kind.size, used):
                    break
                if room in ledger.rooms(passer):
                    used -= passer.size
                yield
            if room.short(kind.size, used):
                return False
        return bool(ledger.capacity.fixed) or (yield from self._would_have_a_node(kind, placement, hold, serial))

    def _would_have_a_node(self, kind: Kind, placement: Placement, hold: Hold, serial: int) -> Steps[bool]:
        capacity, passed = self._ledger.capacity, defaultdict[str | None, Resource](Resource)
        for passer in self._below(hold.queues[-1], kind, hold, serial):
            passed[passer.node] += passer.size
            host = capacity.usable.get(passer.node or "")
            is_admitted = host and host.node and placement.admits(host.node)
            if host and is_admitted and not host.short(kind.size, host.used - passed[passer.node]):
                return True
            yield
        return any(not host.short(kind.size) for host in capacity.admitting(placement))

    def _go_back_to(self, serial: int) -> Steps[None]:
        ledger = self._ledger
        while self._earlier and ledger.holding.get(self._earlier[-1], serial + 1) > serial:
            container = self._earlier.pop()
            if container in ledger.holding and not container.application.ended:
                for queue in ledger.tree[container.application.queue].line:
                    self._granted[queue].setdefault(container.size, []).append(container)
            yield

    def _below(self, queue: Queue, kind: Kind, hold: Hold, serial: int) -> Iterator[Container]:
        for size, containers in self._granted[queue].items():
            if any(0 < size.of(name) < kind.size.of(name) for name in hold.names):
                for container in containers:
                    granted = self._ledger.holding.get(container)
                    if granted is not None and granted <= serial:
                        break
                    if granted is not None and container.application is not hold.claimant.application:
                        yield container
