"""The tree of queues, and the names by which Hadoop's clients find them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from kubeyarn.core.queues.configuration import DEFAULT_PARTITION, ROOT, QueueConfiguration
from kubeyarn.core.queues.queue import Queue, User
from kubeyarn.core.queues.usage import Partition, Usage
from kubeyarn.core.records.resources import Resource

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
        then the name of the YarnQueue. Anyone can have a queue made on demand, so such a queue never hides another.
        """
        known, resource = self._by_yarn_name, self.get(text.removeprefix(f"{ROOT}."))
        choices = [known.get(f"{ROOT}.{text}", []), known.get(text, []), [resource] if resource else []]
        if text.startswith(f"{ROOT}.") and text in known:
            return known[text]
        lasting = ([each for each in found if not each.configuration.is_auto_created] for found in choices)
        return next(filter(None, (*lasting, *choices)), [])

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
            queue.configured = configurations.get(name, QueueConfiguration() if name == ROOT else None)
            queue.children = []
            if name != ROOT:
                children[queue.configuration.parent].append(queue)
        self._by_yarn_name = {ROOT: [self.root]}
        labels = {label for each in configurations.values() for label in each.partition_labels}
        _set_partitions(self.root, sorted(labels and labels | {DEFAULT_PARTITION}))
        order = [self.root]
        for parent in order:
            for queue in children[parent.name]:
                self._attach(queue, parent)
                order.append(queue)
        for queue in reversed(order):
            parts: list[Queue | User] = [*queue.children, *queue.users.values()]
            _add_up(queue, parts)
            _add_up(queue.masters, [each.masters for each in parts])
            _split_usage(queue)
            below = [each.master_percent for each in queue.children]
            queue.master_percent = (
                max(PARENTS_MASTER_PERCENT, *below) if below else queue.configuration.max_master_percent
            )

    def _attach(self, queue: Queue, parent: Queue) -> None:
        short_name = queue.configuration.yarn_name or queue.name
        queue.path, queue.lineage = f"{parent.path}.{short_name}", (queue, *parent.lineage)
        _set_partitions(queue, parent.partitions)
        parent.children.append(queue)
        if queue.configured:
            for name in (short_name, queue.path):
                self._by_yarn_name.setdefault(name, []).append(queue)


def _set_partitions(queue: Queue, labels: Iterable[str]) -> None:
    """Gives the queue a partition for each label. Existing ones stay, since a preemption plan may refer to them."""
    queue.partitions = {label: queue.partitions.get(label) or Partition() for label in labels}


def _split_usage(queue: Queue) -> None:
    """Fills in the usage of a queue's partitions, once its children's have theirs."""
    labelled = {label: each for label, each in queue.partitions.items() if label != DEFAULT_PARTITION}
    for label, partition in labelled.items():
        _add_up(partition, [queue.labelled[label], *(child.partitions[label] for child in queue.children)])
    if rest := queue.partitions.get(DEFAULT_PARTITION):
        _add_up(rest, list(labelled.values()))
        rest.used, rest.count = queue.used - rest.used, queue.count - rest.count


def _add_up(whole: Usage, parts: Sequence[Usage]) -> None:
    whole.used, whole.count = sum((each.used for each in parts), Resource()), sum(each.count for each in parts)
