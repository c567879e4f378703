"""Tracks resource usage.

An allocated container is counted once against its queue and each ancestor, its user, its node, its label's pool of
nodes and its namespace's quotas. A master also counts against the masters' share of those queues and of that user.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, WaitCause
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.placement import PodShape, shape_of
from kubeyarn.core.queues import division
from kubeyarn.core.queues.configuration import DEFAULT_PARTITION
from kubeyarn.core.queues.division import Whole
from kubeyarn.core.queues.queue import Queue, User
from kubeyarn.core.queues.tree import Tree
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.scheduler.capacity import Capacity
from kubeyarn.core.scheduler.fit import Fit
from kubeyarn.core.scheduler.quotas import Quotas


class UsageTracker:
    """Counts each grant, ending, resize and move in every usage that it affects, so that the usages always agree."""

    def __init__(self, *, memory_only: bool) -> None:
        self.tree = Tree()
        self.capacity = Capacity()
        self.fit = Fit(self.capacity)
        self.quotas = Quotas()
        self.total = Resource()  # This is the capacity, in the resources that are counted.
        # Each has a serial number, and they are in the order of their grants.
        self.allocated: dict[Container, int] = {}
        self._memory_only = memory_only
        self._divided: tuple[Resource, dict[str, Resource]] = Resource(), {}
        self._serials = count()

    def counted(self, amounts: Resource) -> Resource:
        """Gives the part of these amounts that scheduling counts, which has no vcores under `memory_only`."""
        if not self._memory_only:
            return amounts.positive()
        return Resource({name: amount for name, amount in amounts.items() if name != VCORES and amount > 0})

    def divide(self) -> None:
        """Works out each queue's guarantee and maximum from the present capacity.

        With an autoscaler, limits are shares of the ceiling. As shares of the present nodes, they would stop a queue
        while those still have space, and the cluster would never grow.
        """
        self.total = self.counted(self.capacity.total)
        root, grown, partitions = self.tree.root, self.capacity.grown, self._partitions()
        self._divided = self.capacity.total, partitions
        cluster = Whole(self.total, grown(self.capacity.total))
        split = {label: Whole(each, self.counted(grown(each))) for label, each in partitions.items()}
        if self.capacity.ceiling:
            largest = {label: Whole(each.most, each.most) for label, each in split.items()}
            division.divide(root, Whole(self.counted(cluster.most), cluster.most), largest)
        largest_guarantees = [each.guarantee for each in self.tree]
        division.divide(root, cluster, split)
        # If no nodes come, masters must not have taken all that there are.
        root.masters.limit = self.capacity.total.percent(root.master_percent)
        for queue, guarantee in zip(self.tree, largest_guarantees, strict=True):
            queue.largest_guarantee = guarantee if self.capacity.ceiling else queue.guarantee

    def free_on_kind(self, use: NodeManagerUse) -> Resource | None:
        """Gives what is free on the one kind of machine that may be used, or None if every machine may be used."""
        capacity, theirs = self.capacity, self.capacity.on_node_managers
        if use is NodeManagerUse.ONLY:
            return theirs.limit - theirs.used
        return capacity.free - (theirs.limit - theirs.used) if use is NodeManagerUse.NEVER and theirs.limit else None

    def lacks_for_master(self, master: Container, *, is_pod: bool) -> bool:
        """Whether this is a master, and masters already have their share of the Kubernetes nodes or the NodeManagers.

        Each kind of machine has a share of its own, because some queues' workers may use only that kind.
        """
        capacity, root, theirs = self.capacity, self.tree.root, self.capacity.masters_without_pods
        if not (master.is_master and capacity.on_node_managers.limit):
            return False
        used, size = (root.masters.used - theirs.used, master.size) if is_pod else (theirs.used, master.capability)
        share = (capacity.for_pods if is_pod else capacity.on_node_managers.limit).percent(root.master_percent)
        return bool(used and self.counted(size).excess(share, used))

    @property
    def is_divided(self) -> bool:
        """Whether the queues' guarantees and maxima are still those of the present capacity."""
        return self._divided == (self.capacity.total, self._partitions())

    def _partitions(self) -> dict[str, Resource]:
        """Gives the capacity of each partition."""
        labels = self.tree.root.partitions
        found = {label: self.counted(self.capacity.pool(label).limit) for label in labels if label != DEFAULT_PARTITION}
        return found | {DEFAULT_PARTITION: self.total - sum(found.values(), Resource())} if labels else {}

    def set_node(self, name: str, node: Node | None) -> None:
        with self.fit.changing(name):
            self.capacity.set_node(name, node)

    def shape_of(self, container: Container) -> PodShape:
        return shape_of(container.request.placement, self.counted(container.size))

    def may_keep_off(self, container: Container, node: Node, size: Resource) -> bool:
        """Says whether a pod of this size on this node may be why kube-scheduler has turned the container's down."""
        needed, pod = self.counted(container.size), container.pod
        if not (pod.is_unschedulable and container.request.placement.admits(node) and needed.fits(node.capability)):
            return False
        return pod.cause is not WaitCause.NO_NODE or any(size.of(name) for name in needed.keys() - {MEMORY, VCORES})

    def serial(self) -> int:
        """Gives the next number in the sequence that numbers grants. Every later grant has a higher one."""
        return next(self._serials)

    def queue_usages(self, application: Application, label: str, *, is_master: bool) -> list[Usage]:
        """Gives the usages in the queue tree that a container of this application counts against."""
        queue = self.tree[application.queue]
        owners: list[Queue | User] = [*queue.lineage, queue.user(application.profile.user)]
        usages: list[Usage] = [*owners, *(each.masters for each in owners if is_master)]
        if label:
            usages.append(queue.labelled[label])
        if queue.partitions:
            usages += (each.on(label) for each in queue.lineage)
        return usages

    def usages(self, container: Container) -> list[Usage]:
        """Gives every usage that this container counts against, in the queue tree and on the nodes."""
        return [
            *self.queue_usages(container.application, container.request.placement.label, is_master=container.is_master),
            *self.capacity.usages(container),
        ]

    def snapshot(self) -> dict[Usage, Resource]:
        """Gives a copy of how much is used now of every queue, partition, user, masters' share, node and pool."""
        owners: list[Queue | User] = [*self.tree, *(user for queue in self.tree for user in queue.users.values())]
        partitions = [each for queue in self.tree for each in queue.partitions.values()]
        usages = [*owners, *(each.masters for each in owners), *partitions, *self.capacity.all_usages()]
        return {usage: usage.used for usage in usages}

    def charge(self, container: Container) -> None:
        """Starts to count a container that has been granted."""
        self.allocated[container] = self.serial()
        self._count(container, 1)

    def refund(self, container: Container) -> None:
        """Stops counting a container that has ended."""
        del self.allocated[container]
        self._count(container, -1)

    @contextmanager
    def updating(self, container: Container) -> Iterator[None]:
        """Keeps the usages right across a change to the container's size or node."""
        self._count(container, -1)
        yield
        self._count(container, 1)

    def move(self, application: Application, queue: Queue) -> None:
        """Moves an application's usage to another queue as a few sums, and not a container at a time."""
        self._count_in_queues(application, -1)
        application.queue = queue.name
        self._count_in_queues(application, 1)

    def _count_in_queues(self, application: Application, sign: int) -> None:
        alike = Counter(
            (each.request.placement.label, each.is_master, each.size) for each in application.containers.by_id.values()
        )
        for (label, is_master, size), number in alike.items():
            for usage in self.queue_usages(application, label, is_master=is_master):
                usage.used += size.times(number * sign)
                usage.count += number * sign

    def _count(self, container: Container, sign: int) -> None:
        application, size = container.application, container.size.times(sign)
        with self.fit.changing(container.node or ""):
            for usage in self.usages(container):
                usage.used += size
                usage.count += sign
        application.scheduling.used += size
        self.quotas.recount(container, sign)
        if container.node is None:
            application.scheduling.unplaced += sign
            self.fit.unplaced[pod := self.shape_of(container)] += sign
            if not self.fit.unplaced[pod]:
                del self.fit.unplaced[pod]
        elif sign > 0:
            host = self.capacity.host(container.node)
            host.containers[container] = None
            host.applications.add(application)
        else:
            del self.capacity.host(container.node).containers[container]
