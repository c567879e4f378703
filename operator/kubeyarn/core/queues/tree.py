"""The tree of queues, and how the cluster's capacity is divided into their guarantees and maxima (QUEUE-1)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kubeyarn.core.queues.configuration import ROOT, QueueConfiguration
from kubeyarn.core.queues.queue import Queue, User
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource

# A leaf's share for masters is a share of all that it may borrow, so the masters of many leaves could fill the cluster
# and leave nothing for workers. Parents therefore limit masters too, to this or to their children's highest percentage.
PARENTS_MASTER_PERCENT = 50


class Tree:
    """All the queues, by the names of their YarnQueues."""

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
        """Gives the queue of an application. If that is not in force, it gives a placeholder that counts the usage."""
        if name not in self._queues:
            self._attach(queue := Queue(name=name), self.root)
            self._queues[name] = queue
        return self._queues[name]

    def get(self, name: str) -> Queue | None:
        """Gives the queue only if it is in force."""
        queue = self._queues.get(name)
        return queue if queue and queue.configured else None

    def named(self, text: str) -> list[Queue]:
        """Finds the queues that a Hadoop client may mean by this text.

        It tries the path, with or without `root.`, then the last part of the path, which several queues may share, and
        then the name of the YarnQueue.
        """
        known = self._by_yarn_name
        found = known.get(f"{ROOT}.{text}") or known.get(text)
        return found or ([queue] if (queue := self.get(text.removeprefix(f"{ROOT}."))) else [])

    def yarn_name(self, name: str) -> str:
        """Gives the shortest name by which a Hadoop client finds this queue and no other."""
        if (queue := self.get(name)) is None:
            return name
        short_name = queue.path.removeprefix(f"{queue.lineage[1].path}.") if queue is not self.root else ROOT
        return short_name if self.named(short_name) == [queue] else queue.path

    def arrange(self, configurations: Mapping[str, QueueConfiguration]) -> None:
        """Rebuilds the tree from configurations that have passed validation. A queue that moves keeps its usage."""
        self._queues = {name: queue for name, queue in self._queues.items() if queue.is_busy or name in configurations}
        self._queues[ROOT] = self.root
        children = defaultdict(list)
        for name in configurations.keys() - self._queues.keys():
            self._queues[name] = Queue(name=name)
        for name, queue in sorted(self._queues.items()):
            queue.configured, queue.children = (
                configurations.get(name, QueueConfiguration() if name == ROOT else None),
                [],
            )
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
        short_name = queue.configuration.yarn_name or queue.name
        queue.path, queue.lineage = f"{parent.path}.{short_name}", (queue, *parent.lineage)
        parent.children.append(queue)
        if queue.configured:
            for name in (short_name, queue.path):
                self._by_yarn_name.setdefault(name, []).append(queue)

    def divide(self, capacity: Resource, counted: Resource) -> None:
        """Works out the maximum and the guarantee of every queue.

        `counted` is the capacity without the resources that the scheduler ignores.
        """
        root = self.root
        root.maximum, root.guarantee, root.share = capacity, counted, counted
        for queue in root.descendants():
            queue.masters.limit = queue.maximum.percent(queue.master_percent)
            for child in queue.children:
                _set_maximum(child, queue)
            _set_guarantees(queue, counted)


def _add_up(whole: Usage, parts: Sequence[Usage]) -> None:
    whole.used, whole.count = sum((each.used for each in parts), Resource()), sum(each.count for each in parts)


def _set_maximum(queue: Queue, parent: Queue) -> None:
    configuration = queue.configuration
    queue.maximum = parent.maximum.percent(configuration.maximum_percent).capped(configuration.maximum)
    queue.limit = queue.maximum if configuration.maximum_percent < 100 else configuration.maximum


def _set_guarantees(parent: Queue, capacity: Resource) -> None:
    """Divides a parent's guarantee among its children. If it is too small for all, theirs shrink in proportion."""
    asked = {child: _configured_guarantee(child, parent, capacity) for child in parent.children}
    promised = sum(asked.values(), Resource())
    whole = Resource({**capacity, **parent.guarantee}) if parent.guarantee else Resource()
    for child, own in asked.items():
        scaled = {name: amount * whole.of(name) // (promised.of(name) or 1) for name, amount in own.items()}
        guarantee = own.capped(Resource(scaled)).capped(child.maximum)
        child.guarantee = child.share = guarantee if guarantee.positive() else Resource()
    # Children with no guarantee share what is left over. Otherwise a borrower could keep them from ever running.
    others = [child for child in parent.children if child.configured and not child.guarantee]
    rest = Resource(
        {name: (amount - promised.of(name)) // max(len(others), 1) for name, amount in parent.share.items()}
    )
    for child in others:
        child.share = rest.positive()


def _configured_guarantee(queue: Queue, parent: Queue, capacity: Resource) -> Resource:
    """Gives the guarantee that a queue's configuration asks for.

    If fixed amounts leave out memory or vcores, that resource does not limit the guarantee. If they leave out any other
    resource, the queue is guaranteed none of it.
    """
    configuration = queue.configuration
    if not configuration.guarantee:
        return parent.guarantee.percent(configuration.guarantee_percent)
    names = (name for name in capacity if name in configuration.guarantee or name not in (MEMORY, VCORES))
    return Resource({name: configuration.guarantee.of(name) for name in names})
