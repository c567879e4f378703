"""The books: every container that holds room is in them once, in each room that it takes from."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from kubeyarn.core.application import Application
from kubeyarn.core.capacity import Capacity
from kubeyarn.core.container import Container
from kubeyarn.core.fit import Fit, Pod, pod_of
from kubeyarn.core.nodes import Node
from kubeyarn.core.queues import Queue, User
from kubeyarn.core.quotas import Quotas
from kubeyarn.core.resources import VCORES, Resource
from kubeyarn.core.rooms import Room
from kubeyarn.core.tree import Tree


class Ledger:
    def __init__(self, *, memory_only: bool) -> None:
        self.tree = Tree()
        self.capacity = Capacity()
        self.fit = Fit(self.capacity)
        self.quotas = Quotas()
        self.total = Resource()  # The capacity, as it is counted.
        self.holding: dict[Container, int] = {}  # With a serial number, in the order of their grants.
        self._memory_only = memory_only
        self._serials = count()

    def counted(self, amounts: Resource) -> Resource:
        if not self._memory_only:
            return amounts.positive()
        return Resource({name: amount for name, amount in amounts.items() if name != VCORES and amount > 0})

    def divide(self) -> None:
        self.total = self.counted(self.capacity.total)
        self.tree.divide(self.capacity.total, self.total)

    def set_node(self, name: str, node: Node | None) -> None:
        with self.fit.changing(name):
            self.capacity.set_node(name, node)

    def pod_of(self, container: Container) -> Pod:
        return pod_of(container.placement, self.counted(container.size))

    def serial(self) -> int:
        return next(self._serials)

    def shares(self, application: Application, *, is_master: bool) -> list[Room]:
        """The rooms that come with an application's queue."""
        queue = self.tree[application.queue]
        rooms: list[Queue | User] = [*queue.line, queue.user(application.profile.user)]
        return [*rooms, *(each.masters for each in rooms if is_master)]

    def rooms(self, container: Container) -> list[Room]:
        return [*self.shares(container.application, is_master=container.is_master), *self.capacity.rooms(container)]

    def snapshot(self) -> dict[Room, Resource]:
        """What is used of every room just now."""
        shares: list[Queue | User] = [*self.tree, *(user for queue in self.tree for user in queue.users.values())]
        return {room: room.used for room in (*shares, *(each.masters for each in shares), *self.capacity.all_rooms())}

    def charge(self, container: Container) -> None:
        self.holding[container] = self.serial()
        self._book(container, 1)

    def refund(self, container: Container) -> None:
        del self.holding[container]
        self._book(container, -1)

    @contextmanager
    def rebooking(self, container: Container) -> Iterator[None]:
        """Around a change to its size or node."""
        self._book(container, -1)
        yield
        self._book(container, 1)

    def move(self, application: Application, queue: Queue) -> None:
        """Takes all of its containers along in one sum."""
        self._book_shares(application, -1)
        application.queue = queue.name
        self._book_shares(application, 1)

    def _book_shares(self, application: Application, sign: int) -> None:
        masters = [each.size for each in application.by_id.values() if each.is_master]
        of_masters = sum(masters, Resource())
        parts = (
            (True, of_masters, len(masters)),
            (False, application.used - of_masters, len(application.by_id) - len(masters)),
        )
        for is_master, size, number in parts:
            for room in self.shares(application, is_master=is_master):
                room.used += size.times(sign)
                room.count += number * sign

    def _book(self, container: Container, sign: int) -> None:
        application, size = container.application, container.size.times(sign)
        with self.fit.changing(container.node or ""):
            for room in self.rooms(container):
                room.used += size
                room.count += sign
        application.used += size
        self.quotas.book(container, sign)
        if container.node is None:
            application.unplaced += sign
            self.fit.unplaced[pod := self.pod_of(container)] += sign
            if not self.fit.unplaced[pod]:
                del self.fit.unplaced[pod]
        elif sign > 0:
            host = self.capacity.host(container.node)
            host.containers[container] = None
            host.guests.add(application)
        else:
            del self.capacity.host(container.node).containers[container]
