"""A copy of the cluster's usage, on which a preemption plan tries grants and takes victims.

plan.py decides what is wanted and which containers may be taken for it. This chooses the cheapest of those, and can
undo its choices.
"""

from collections.abc import Callable, Iterable, Sequence

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.capacity import SchedulerNode
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps, for_each, in_order

# Nothing is granted during a round, so a plan stops after about this many checks of a container or a node.
# The queues that it did not reach go first in the next round.
MAX_CHECKS = 30_000
# Each choice of a victim or of a node compares only this many candidates.
VICTIM_CHOICES, HOST_CHOICES = 16, 4


class Simulation:
    """The usage as it would be once the victims have gone and the planned grants are made."""

    def __init__(self, tracker: UsageTracker) -> None:
        self.victims: dict[Container, Queue] = {}  # Each has the queue that it is preempted for.
        self.candidates: dict[Container, int] = {}  # Each possible victim has its place in the order of taking.
        self.relied_on: set[Usage] = set()  # The planned grants need capacity in these.
        self.checks = 0
        self._tracker = tracker
        self._used: dict[Usage, Resource] = {}
        self._undo: list[tuple[Sequence[Usage], Resource, Container | None]] = []

    @property
    def has_snapshot(self) -> bool:
        return bool(self._used)

    @property
    def is_exhausted(self) -> bool:
        return self.checks > MAX_CHECKS

    @property
    def mark(self) -> int:
        """Names the present state, for `roll_back`."""
        return len(self._undo)

    def take_snapshot(self) -> Steps[None]:
        """Copies the usage, counts the containers that are being stopped as gone, and ranks the possible victims.

        Masters come last, and warned containers first. Otherwise the next candidate is from the queue that would still
        be furthest above its guarantee. Within a queue, the lowest priority comes first, and then the youngest
        container.
        """
        tree, total, allocated = self._tracker.tree, self._tracker.total, dict(self._tracker.allocated)
        self._used, excess_share = self._tracker.snapshot(), dict[Container, float]()
        preemptible = (queue.on_each_label for queue in tree if queue.configuration.preemptible)
        preemptible_use = {each: each.used for partitions in preemptible for each in partitions}
        excess = {queue: used - queue.guarantee for queue, used in preemptible_use.items()}
        borrowed = []
        for container in allocated:
            queue = tree[container.application.queue].on(container.request.placement.label)
            if container.stopping or container.ending or container.application.is_over:
                self.add_use(self._tracker.usages(container), container.size.times(-1))
            elif queue in preemptible_use and queue.borrows(container.size, preemptible_use[queue]):
                borrowed.append((container, queue))
            yield
        cheapest_first = yield from in_order(
            borrowed, lambda each: (*_victim_cost(each[0]), -(each[0].allocation.granted_at or 0), -allocated[each[0]])
        )
        for container, queue in cheapest_first:
            excess_share[container] = excess[queue].share_of(total)
            excess[queue] -= container.size
            yield
        order = yield from in_order(
            excess_share, lambda each: (each.is_master, each.allocation.preempt_at is None, -excess_share[each])
        )
        self.candidates = {container: place for place, container in enumerate(order)}

    def confine_to(self, leaf: Queue) -> Steps[None]:
        """Makes a leaf's own workers the possible victims: the lowest priority first, and then the youngest."""
        every = [each for application in leaf.applications for each in application.containers.by_id.values()]
        serials = self._tracker.allocated
        order = yield from in_order(every, lambda each: (*_victim_cost(each), -serials.get(each, 0)))
        staying = (each for each in order if not (each.stopping or each.ending or each.application.is_over))
        self.candidates = {container: place for place, container in enumerate(staying) if not container.is_master}

    def place_on_node(
        self,
        leaf: Queue,
        kind: RequestKind,
        hosts: list[SchedulerNode],
        with_space: list[SchedulerNode],
        may_take: Callable[[Container], bool],
    ) -> Steps[bool]:
        """Finds a node for one pod, and says whether it could.

        Capacity that is spread over several nodes is of no use to a pod. If no node has enough, this takes victims from
        the node on which that costs least.
        """
        while with_space and with_space[-1].lacks(_size_on(with_space[-1], kind), self.planned_use(with_space[-1])):
            with_space.pop()
        if not with_space:
            if not (costs := (yield from self._host_costs(leaf, kind, hosts, may_take))):
                return False
            with_space.append(host := min(costs, key=costs.__getitem__))
            yield from self.take_victims(leaf, host, _size_on(host, kind), self._candidates_on(host), may_take)
        self.add_use([with_space[-1]], _size_on(with_space[-1], kind))
        self.relied_on.add(with_space[-1])
        return True

    def _host_costs(
        self, leaf: Queue, kind: RequestKind, hosts: list[SchedulerNode], may_take: Callable[[Container], bool]
    ) -> Steps[dict[SchedulerNode, tuple[float, ...]]]:
        """Gives the cost of making space for this kind on each of the first few nodes where that can be done.

        Each trial is rolled back. Nodes compare by their costliest victim, and then by how much is taken in all.
        """
        untried, costs = {host.node.name: host for host in hosts if host.node}, dict[SchedulerNode, tuple[float, ...]]()
        self.checks += len(hosts) // 50
        for candidate in self.candidates:
            if not untried or self.is_exhausted or len(costs) == HOST_CHOICES:
                break
            if candidate.node in untried and may_take(candidate):
                host, mark = untried.pop(candidate.node), self.mark
                size = _size_on(host, kind)
                is_enough = yield from self.take_victims(leaf, host, size, self._candidates_on(host), may_take)
                taken = [victim for _, _, victim in self._undo[mark:] if victim]
                self.roll_back(mark)
                if is_enough:
                    share_taken = sum(each.size.share_of(self._tracker.total) for each in taken)
                    costs[host] = (*max(map(_victim_cost, taken), default=()), share_taken)
            yield
        return costs

    def _candidates_on(self, host: SchedulerNode) -> list[Container]:
        return sorted((each for each in host.containers if each in self.candidates), key=self.candidates.__getitem__)

    def take_victims(
        self,
        leaf: Queue,
        usage: Usage,
        size: Resource,
        among: Iterable[Container],
        may_take: Callable[[Container], bool],
    ) -> Steps[bool]:
        """Takes victims until this queue, node or pool has capacity for this size, and says whether it then has.

        The caller must roll back after a failure.
        """
        while name := usage.lacks(size, self.planned_use(usage)):
            if self.is_exhausted:
                return False
            shortage, choices = self.planned_use(usage).of(name) + size[name] - usage.limit.of(name), {}
            for each in among:
                if each.size.of(name) and may_take(each) and usage in self._tracker.usages(each):
                    # At equal cost, this prefers the smallest victim that is enough alone, or else the largest.
                    choices[each] = (*_victim_cost(each), each.size[name] < shortage, abs(each.size[name] - shortage))
                    if len(choices) == VICTIM_CHOICES:
                        break
                yield
            if not choices:
                return False
            victim = min(choices, key=choices.__getitem__)
            self.victims[victim] = leaf
            self.add_use(self._tracker.usages(victim), victim.size.times(-1), victim)
        return True

    def spare_unneeded(self) -> Steps[None]:
        return for_each(sorted(self.victims, key=_victim_cost, reverse=True), self._spare_if_unneeded)

    def _spare_if_unneeded(self, victim: Container) -> None:
        """Spares a victim if the planned grants fit without it.

        A large one taken late can make earlier ones needless.
        """
        usages, size = self._tracker.usages(victim), self._tracker.counted(victim.size)
        if not any(usage.lacks(size, self.planned_use(usage)) for usage in usages if usage in self.relied_on):
            self.add_use(usages, victim.size)
            del self.victims[victim]

    def planned_use(self, usage: Usage) -> Resource:
        return self._used.get(usage, usage.used)

    def add_use(self, usages: Sequence[Usage], size: Resource, victim: Container | None = None) -> None:
        """Adds a size, which is negative for a victim, to the planned usage, and notes that for `roll_back`."""
        for usage in usages:
            self._used[usage] = self.planned_use(usage) + size
        self._undo.append((usages, size, victim))

    def roll_back(self, mark: int) -> None:
        """Undoes every change that was made since this mark."""
        while len(self._undo) > mark:
            usages, size, victim = self._undo.pop()
            for usage in usages:
                self._used[usage] -= size
            if victim:
                del self.victims[victim]


def _size_on(host: SchedulerNode, kind: RequestKind) -> Resource:
    return kind.requirements.size_on(host.node, kind.size)


def _victim_cost(container: Container) -> tuple[bool, bool, int]:
    """Ranks a victim, with the cheapest first: workers before masters, then the warned, then the lowest priority.

    Warned containers are preferred because otherwise each plan might choose others, and no warning would ever run out.
    """
    return container.is_master, container.allocation.preempt_at is None, container.application.priority
