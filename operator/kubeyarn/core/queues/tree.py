"""The tree of queues, and what each is guaranteed and allowed of the cluster (QUEUE-1)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kubeyarn.core.queues.configuration import ROOT, QueueConfiguration
from kubeyarn.core.queues.queue import Queue, User
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource

# Each leaf's share for masters is of all that it may borrow, so together they could leave no room for any worker.
PARENTS_MASTER_PERCENT = 50


class Tree:
    def __init__(self) -> None:
        self.root = Queue(configured=QueueConfiguration())
        self.root.lineage = (self.root,)
        self._queues = {ROOT: self.root}
        self._by_yarn_name: dict[str, list[Queue]] = {ROOT: [self.root]}

    def __iter__(self) -> Iterator[Queue]:
        return iter(self._queues.values())

    def __len__(self) -> int:
        return len(self._queues)

    def __getitem__(self, name: str) -> Queue:
        """For the queue of an application, which holds on to it even if it was never in force."""
        if name not in self._queues:
            self._attach(queue := Queue(name=name), self.root)
            self._queues[name] = queue
        return self._queues[name]

    def get(self, name: str) -> Queue | None:
        """Only one that is in force."""
        queue = self._queues.get(name)
        return queue if queue and queue.configured else None

    def named(self, text: str) -> list[Queue]:
        """By its path, with or without `root.`; by its own name in YARN, which several may share; or as a resource."""
        known = self._by_yarn_name
        found = known.get(f"{ROOT}.{text}") or known.get(text)
        return found or ([queue] if (queue := self.get(text.removeprefix(f"{ROOT}."))) else [])

    def yarn_name(self, name: str) -> str:
        """The shortest name by which a Hadoop client finds it."""
        if (queue := self.get(name)) is None:
            return name
        lacks = queue.path.removeprefix(f"{queue.lineage[1].path}.") if queue is not self.root else ROOT
        return lacks if self.named(lacks) == [queue] else queue.path

    def arrange(self, limits: Mapping[str, QueueConfiguration]) -> None:
        """Takes a tree that has been vetted. Queues keep their books wherever they move."""
        self._queues = {name: queue for name, queue in self._queues.items() if queue.is_busy or name in limits}
        self._queues[ROOT] = self.root
        children = defaultdict(list)
        for name in limits.keys() - self._queues.keys():
            self._queues[name] = Queue(name=name)
        for name, queue in sorted(self._queues.items()):
            queue.configured, queue.children = limits.get(name, QueueConfiguration() if name == ROOT else None), []
            if name != ROOT:
                children[queue.configuration.parent].append(queue)
        self._by_yarn_name = {ROOT: [self.root]}
        order = [self.root]
        for parent in order:
            for queue in children[parent.name]:
                self._attach(queue, parent)
                order.append(queue)
        for queue in reversed(order):
            parts: list[Queue | User] = [*queue.children, *queue.users.values()]
            _add_up(queue, parts)
            _add_up(queue.masters, [each.masters for each in parts])
            below = [each.master_percent for each in queue.children]
            queue.master_percent = (
                max(PARENTS_MASTER_PERCENT, *below) if below else queue.configuration.max_master_percent
            )

    def _attach(self, queue: Queue, parent: Queue) -> None:
        lacks = queue.configuration.yarn_name or queue.name
        queue.path, queue.lineage = f"{parent.path}.{lacks}", (queue, *parent.lineage)
        parent.children.append(queue)
        if queue.configured:
            for name in (lacks, queue.path):
                self._by_yarn_name.setdefault(name, []).append(queue)

    def divide(self, capacity: Resource, counted: Resource) -> None:
        """`counted` is the capacity without the resources that the scheduler ignores."""
        root = self.root
        root.maximum, root.guarantee, root.share = capacity, counted, counted
        for queue in root.descendants():
            queue.masters.limit = queue.maximum.percent(queue.master_percent)
            for child in queue.children:
                _bound(child, queue)
            _promise(queue, counted)


def _add_up(whole: Usage, parts: Sequence[Usage]) -> None:
    whole.used, whole.count = sum((each.used for each in parts), Resource()), sum(each.count for each in parts)


def _bound(queue: Queue, parent: Queue) -> None:
    configuration = queue.configuration
    queue.maximum = parent.maximum.percent(configuration.maximum_percent).capped(configuration.maximum)
    queue.limit = queue.maximum if configuration.maximum_percent < 100 else configuration.maximum


def _promise(parent: Queue, capacity: Resource) -> None:
    """Where a shrunken cluster cannot keep every guarantee, all shrink alike."""
    asked = {child: _asked(child, parent, capacity) for child in parent.children}
    promised = sum(asked.values(), Resource())
    whole = Resource({**capacity, **parent.guarantee}) if parent.guarantee else Resource()
    for child, own in asked.items():
        scaled = {name: amount * whole.of(name) // (promised.of(name) or 1) for name, amount in own.items()}
        guarantee = own.capped(Resource(scaled)).capped(child.maximum)
        child.guarantee = child.share = guarantee if guarantee.positive() else Resource()
    # Those without one share what was promised to nobody, or a borrower could keep them from ever running.
    others = [child for child in parent.children if child.configured and not child.guarantee]
    rest = Resource(
        {name: (amount - promised.of(name)) // max(len(others), 1) for name, amount in parent.share.items()}
    )
    for child in others:
        child.share = rest.positive()


def _asked(queue: Queue, parent: Queue, capacity: Resource) -> Resource:
    """Memory or vcores that it does not name do not bound it. Of any other resource it is then promised none."""
    configuration = queue.configuration
    if not configuration.guarantee:
        return parent.guarantee.percent(configuration.guarantee_percent)
    names = (name for name in capacity if name in configuration.guarantee or name not in (MEMORY, VCORES))
    return Resource({name: configuration.guarantee.of(name) for name in names})
