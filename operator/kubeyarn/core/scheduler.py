"""Decides who gets the next container, and keeps the books. kube-scheduler decides where it runs."""

from collections import Counter
from collections.abc import Callable, Iterator, Set

from kubeyarn.core.application import Application, Ask, Mode, ask_key
from kubeyarn.core.container import Container
from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import Queue
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import AttemptState

Changed = Callable[[Application | Container | Queue], None]


class Scheduler:
    def __init__(self, limits: Limits, changed: Changed) -> None:
        self.capacity = Resource()
        self.usable_nodes: Set[str] | None = None  # None if the capacity is a fixed figure.
        self.used = Resource()
        self.queues: dict[str, Queue] = {}
        self._limits = limits
        self._changed = changed
        self.containers_on: Counter[str] = Counter()
        self._held_on: dict[str, Resource] = {}
        self._asking: set[Application] = set()

    def queue(self, name: str) -> Queue:
        if name not in self.queues:
            self.queues[name] = Queue(name)
        return self.queues[name]

    def held_on(self, node: str) -> Resource:
        return self._held_on.get(node, Resource())

    def headroom(self, name: str) -> Resource:
        queue = self.queue(name)
        left = (queue.maximum(self.capacity) if queue.limits else Resource()) - queue.used
        free = self.capacity - self.used
        return Resource({name: max(min(left.get(name, 0), free.get(name, 0)), 0) for name in self.capacity})

    def ask(self, container: Container) -> None:
        application = container.application
        ask = application.asks.setdefault(ask_key(container), Ask())
        ask.containers[container] = None
        container.obstacle = ask.obstacle
        self._asking.add(application)

    def withdraw(self, container: Container) -> None:
        application, key = container.application, ask_key(container)
        if key not in application.asks:
            return
        application.asks[key].containers.pop(container, None)
        if not application.asks[key].containers:
            del application.asks[key]
        if not application.asks:
            self._asking.discard(application)

    def charge(self, container: Container) -> None:
        queue = self.queue(container.application.queue)
        queue.charge(container.size, master=container.is_master)
        self.used += container.size
        self.place(container)
        self._changed(queue)

    def place(self, container: Container) -> None:
        if container.node:
            self.containers_on[container.node] += 1
            self._held_on[container.node] = self.held_on(container.node) + container.size

    def refund(self, container: Container) -> None:
        queue = self.queue(container.application.queue)
        queue.refund(container.size, master=container.is_master)
        self.used -= container.size
        if container.node:
            self._held_on[container.node] -= container.size
            self.containers_on[container.node] -= 1
            if not self.containers_on[container.node]:
                del self._held_on[container.node], self.containers_on[container.node]
        self._changed(queue)

    def grants(self) -> Iterator[Container]:
        """The containers to grant now: by application priority, then in order of submission.

        The caller grants each one before it takes the next, so every decision sees true books.
        """
        if not self._asking:
            return
        # A cordoned or silent node has left the capacity, so what still runs there takes nothing from the rest.
        unusable = () if self.usable_nodes is None else self._held_on.keys() - self.usable_nodes
        stranded = sum((self._held_on[node] for node in unusable), Resource())
        for application in sorted(self._asking, key=lambda each: (-each.priority, each.id)):
            if application.stored_attempt == application.attempt_number:
                # Grants only take room, so a size that did not fit will not fit later in the same pass.
                blocked: dict[tuple[bool, Resource], str] = {}
                for key in sorted(application.asks, key=lambda key: key[:-1]):
                    while (ask := application.asks.get(key)) and (container := self._next_of(ask, stranded, blocked)):
                        yield container

    def _next_of(self, ask: Ask, stranded: Resource, blocked: dict[tuple[bool, Resource], str]) -> Container | None:
        first = next(iter(ask.containers))
        kind = first.is_master, first.size
        obstacle = blocked.get(kind) or self._obstacle(first, stranded)
        if not obstacle:
            return first
        blocked[kind] = obstacle
        if obstacle != ask.obstacle:
            ask.obstacle = obstacle
            self._changed(first.application)
            for container in ask.containers:
                container.obstacle = obstacle
                self._changed(container)
        return None

    def _obstacle(self, container: Container, stranded: Resource) -> str:
        application, size = container.application, container.size
        assert application.attempt is not None
        registered = application.attempt.state is AttemptState.RUNNING
        if application.mode is Mode.MASTER and not container.is_master and not registered:
            return "the application's master is not running yet"
        for name, amount in size.items():
            if amount > self.capacity.get(name, 0):
                return f"the cluster's usable nodes have less than {size.describe(name)} to give"
        if obstacle := self.queue(application.queue).obstacle(size, self.capacity, master=container.is_master):
            return obstacle
        if short := size.excess(self.capacity, self.used - stranded):
            return f"the cluster is full: it has no room for {size.describe(short)} more"
        most = self._limits.max_unscheduled_pods
        if len(application.starting) >= most and sum(not each.node for each in application.starting) >= most:
            return f"{most} of the application's containers still wait for a node"
        return ""
