"""Works out the least that has to end so that each queue can have what it asks for within its guarantee.

A claim is good only if the queue is within its guarantee once it is met, and a container is taken only from a queue
that is above its own. So nothing is ever taken back and forth.

A plan takes many steps, and containers end between them. So it works on a snapshot, taken at the first claim.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues import user_limits
from kubeyarn.core.queues.queue import ENTITLED, Queue, User
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.capacity import SchedulerNode
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.reservations.reservation import Reservation
from kubeyarn.core.scheduler.scheduler import Placing, Scheduler
from kubeyarn.core.steps import Steps, for_each, in_order

# These bound a round, during which nothing is granted. Queues that are left over go first in the next.
MAX_LOOKS = 30_000
CHOICES, HOST_CHOICES = 16, 4


class _Nodes(NamedTuple):
    """Where pods of one size and placement may go."""

    hosts: list[SchedulerNode] | None  # None if the capacity is fixed.
    with_space: list[SchedulerNode]  # Those that would have room for one.
    free: int  # How many there is room for now.


class _Demand(NamedTuple):
    container: Container
    kind: RequestKind  # Of one container.
    placement: Placement
    times: int
    together: int = 1
    is_charged: bool = False  # It was granted, but no node has room for its pod.
    within: tuple[Quota, ...] = ()  # Only containers in these make room for it.


class PreemptionPlan:
    def __init__(self, scheduler: Scheduler, placing: Placing, granted_since: float) -> None:
        """A pod that was granted earlier and still has no node is taken to lack something other than room."""
        self.victims: dict[Container, Queue] = {}  # With the queue that each goes for.
        self.reservations: list[Reservation] = []
        self.planned: list[Queue] = []  # Those for which there was time.
        self._scheduler, self._tracker = scheduler, scheduler.tracker
        self._placing, self._granted_since = placing, granted_since
        self._used: dict[Usage, Resource] = {}  # As it would be.
        self._candidates: dict[Container, int] = {}  # All that might be taken, each with its place.
        self._undo: list[tuple[Sequence[Usage], Resource, Container | None]] = []
        self._needed: set[Usage] = set()
        self._nodes_by_shape: dict[tuple[Placement, Resource], _Nodes] = {}
        self._looks = 0

    def plan(self, leaves: Iterable[Queue]) -> Steps[None]:
        for leaf in leaves:
            if self._looks > MAX_LOOKS:
                break
            self.planned.append(leaf)
            if leaf.used.share_of(leaf.guarantee) <= 1:
                yield from self._plan_for(leaf)
        yield from for_each(sorted(self.victims, key=_cost, reverse=True), self._spare)

    def _plan_for(self, leaf: Queue) -> Steps[None]:
        failed = set()
        for application in (yield from in_order(leaf.applications, self._scheduler.rank_of)):
            for demand in self._demands(leaf, application):
                if self._looks > MAX_LOOKS:
                    return
                if not self._used:
                    yield from self._take_snapshot()
                alike = (
                    demand.kind,
                    demand.placement,
                    demand.together,
                    demand.is_charged,
                    demand.within,
                    application.profile.user,
                )
                if alike not in failed and not (yield from self._press(leaf, demand)):
                    failed.add(alike)
                yield
            yield

    def _demands(self, leaf: Queue, application: Application) -> Iterator[_Demand]:
        scheduler, counted = self._scheduler, self._tracker.counted
        for container in [each for each in application.containers.starting if each.pod.is_unschedulable]:
            is_stuck = container.pod.is_unschedulable and not (container.stopping or container.ending)
            is_recent = (container.allocation.expires_from or 0) >= self._granted_since
            if is_stuck and is_recent and not leaf.borrows(container.size, leaf.used):
                placement = container.request.placement
                kind = RequestKind(
                    counted(container.size), placement.label, container.is_master, placement.requirements
                )
                yield _Demand(container, kind, container.request.placement.bounds, 1, is_charged=True)
        for ask in sorted(application.scheduling.asks.values(), key=lambda ask: ask.key.rank):
            if not ask.containers:
                continue
            kind = scheduler.kind_of(ask)
            is_held = leaf.reserved_against(kind, scheduler.rank_of(application))
            is_ready = ask.is_whole if ask.is_gang else not ask.stall or ask.is_fragmented
            # A quota that is full is no obstacle if those who give way are in it.
            full = () if ask.first.id else self._tracker.quotas.full_for(ask.first, ask.together)
            is_ready &= scheduler.is_in_line(ask) if full else scheduler.needs_only_capacity(ask)
            if is_ready and not is_held and leaf.guarantees(kind.size, self._use(leaf)):
                yield from self._demand_of(ask, kind._replace(size=counted(ask.key.size)), full)

    def _demand_of(self, ask: Ask, kind: RequestKind, full: tuple[Quota, ...]) -> Iterator[_Demand]:
        placement = ask.key.placement if ask.first.id else self._placing(ask.first)
        is_its_own = placement is not None and placement.places != ask.key.placement.places
        self._looks += 1 + (len(self._scheduler.capacity.usable) // 10 if is_its_own else 0)
        if placement is None:
            return
        # Each of a Hadoop master's strict containers has hosts of its own, and only the next one's are known.
        count = 1 if is_its_own and placement.is_strict else ask.count
        if not (ask.first.id or full):
            count = self._tracker.quotas.how_many_fit(ask.first, count)
        times, together = (1, count) if ask.is_gang else (count, 1)
        yield _Demand(ask.first, kind, placement.bounds, times, together, within=full)

    def _take_snapshot(self) -> Steps[None]:
        """Counts what is being stopped as gone, and ranks the rest: the deepest in debt first, then the youngest."""
        tree, total, allocated = self._scheduler.tree, self._tracker.total, dict(self._tracker.allocated)
        self._used, depth = self._tracker.snapshot(), dict[Container, float]()
        before = {queue: queue.used for queue in tree if queue.configuration.preemptible}
        debts = {queue: used - queue.guarantee for queue, used in before.items()}
        borrowed = []
        for container in allocated:
            queue = tree[container.application.queue]
            if container.stopping or container.ending or container.application.is_over:
                self._shift(self._tracker.usages(container), container.size.times(-1))
            elif queue in before and queue.borrows(container.size, before[queue]):
                borrowed.append((container, queue))
            yield
        for container, queue in (
            yield from in_order(
                borrowed, lambda each: (*_cost(each[0]), -(each[0].allocation.granted_at or 0), -allocated[each[0]])
            )
        ):
            depth[container] = debts[queue].share_of(total)
            debts[queue] -= container.size
            yield
        order = yield from in_order(
            depth, lambda each: (each.is_master, each.allocation.preempt_at is None, -depth[each])
        )
        self._candidates = {container: place for place, container in enumerate(order)}

    def _nodes(self, placement: Placement, size: Resource) -> Steps[_Nodes]:
        if (placement, size) not in self._nodes_by_shape:
            capacity, with_space, free = self._scheduler.capacity, [], 0
            hosts = None if capacity.fixed else list(capacity.admitting(placement))
            self._looks += len(capacity.usable) // 2
            for host in hosts or ():
                if not host.lacks(size, self._use(host)):
                    with_space.append(host)
                    free += size.times_within(host.limit - host.used)
                yield
            self._nodes_by_shape[placement, size] = _Nodes(hosts, with_space, free)
        return self._nodes_by_shape[placement, size]

    def _press(self, leaf: Queue, demand: _Demand) -> Steps[bool]:
        """Whether all of it is met."""
        capacity, size = self._scheduler.capacity, demand.kind.size
        hosts, with_space, free = yield from self._nodes(demand.placement, size)
        is_scattered = hosts is not None and free < demand.together
        if demand.is_charged and not is_scattered:
            return True
        met = 0
        while met < demand.times and (
            (yield from self._meet(leaf, demand, hosts, with_space, masters=False))
            or (yield from self._meet(leaf, demand, hosts, with_space, masters=True))
        ):
            met += 1
            yield
        if met:
            why = f"capacity is being taken back for {leaf}, which is below its guarantee"
            kind = demand.kind._replace(size=size.times(demand.together))
            self.reservations.append(
                Reservation.of(demand.container, leaf, capacity, kind, ENTITLED, why, is_scattered=is_scattered)
            )
        return met == demand.times

    def _meet(
        self,
        leaf: Queue,
        demand: _Demand,
        hosts: list[SchedulerNode] | None,
        with_space: list[SchedulerNode],
        *,
        masters: bool,
    ) -> Steps[bool]:
        """Makes room for one container or one gang, or else changes nothing."""
        self._looks += 1
        size, mark, before = demand.kind.size, len(self._undo), list(with_space) if demand.together > 1 else None
        whole = size.times(0 if demand.is_charged else demand.together)
        shares = self._tracker.shares(demand.container.application, is_master=demand.kind.is_master)
        if self._looks > MAX_LOOKS or not self._is_due(leaf, shares, whole):
            return False

        def may_go(victim: Container) -> bool:
            is_owed = (masters or not victim.is_master) and self._is_owed(leaf, whole, victim)
            return is_owed and all(victim in each.held for each in demand.within)

        bounds, is_met = [*leaf.lineage, self._scheduler.capacity.pool(demand.kind.label)], True
        for _ in range(demand.together):
            is_met = is_met and (hosts is None or (yield from self._lay(leaf, size, hosts, with_space, may_go)))
            yield
        for usage in bounds:
            is_met = is_met and (yield from self._clear(leaf, usage, whole, self._candidates, may_go))
        if not is_met:
            self._back_to(mark)
            with_space[:] = with_space if before is None else before
            return False
        self._shift([*shares, bounds[-1]], whole)
        self._needed.update(bounds)
        return True

    def _is_due(self, leaf: Queue, shares: Iterable[Usage], size: Resource) -> bool:
        for usage in shares:
            used = self._use(usage)
            if isinstance(usage, User) and size.positive() and user_limits.is_above(usage, used):
                return False
            if used and usage.lacks(size, used) and any(usage is each.masters for each in leaf.lineage):
                return False
        return leaf.guarantees(size, self._use(leaf))

    def _is_owed(self, leaf: Queue, size: Resource, victim: Container) -> bool:
        """Below the queue that they share, all on the victim's side borrow, and none on the claimant's would."""
        self._looks += 1
        theirs = self._scheduler.tree[victim.application.queue].lineage
        return (
            victim not in self.victims
            and leaf is not theirs[0]
            and all(each.borrows(victim.size, self._use(each)) for each in theirs if each not in leaf.lineage)
            and all(each.guarantees(size, self._use(each)) for each in leaf.lineage if each not in theirs)
        )

    def _lay(
        self,
        leaf: Queue,
        size: Resource,
        hosts: list[SchedulerNode],
        with_space: list[SchedulerNode],
        may_go: Callable[[Container], bool],
    ) -> Steps[bool]:
        """Room that is spread over several nodes is of no use to one pod."""
        while with_space and with_space[-1].lacks(size, self._use(with_space[-1])):
            with_space.pop()
        if not with_space:
            if not (costs := (yield from self._costs(leaf, size, hosts, may_go))):
                return False
            with_space.append(host := min(costs, key=costs.__getitem__))
            yield from self._clear(leaf, host, size, self._candidates_on(host), may_go)
        self._shift([with_space[-1]], size)
        self._needed.add(with_space[-1])
        return True

    def _costs(
        self, leaf: Queue, size: Resource, hosts: list[SchedulerNode], may_go: Callable[[Container], bool]
    ) -> Steps[dict[SchedulerNode, tuple[float, ...]]]:
        """Of making room on each of the first few hosts where that can be done."""
        untried, costs = {host.node.name: host for host in hosts if host.node}, dict[SchedulerNode, tuple[float, ...]]()
        self._looks += len(hosts) // 50
        for candidate in self._candidates:
            if not untried or self._looks > MAX_LOOKS or len(costs) == HOST_CHOICES:
                break
            if candidate.node in untried and may_go(candidate):
                host, mark = untried.pop(candidate.node), len(self._undo)
                is_enough = yield from self._clear(leaf, host, size, self._candidates_on(host), may_go)
                taken = [victim for _, _, victim in self._undo[mark:] if victim]
                self._back_to(mark)
                if is_enough:
                    held = sum(each.size.share_of(self._tracker.total) for each in taken)
                    costs[host] = (*max(map(_cost, taken), default=()), held)
            yield
        return costs

    def _candidates_on(self, host: SchedulerNode) -> list[Container]:
        return sorted((each for each in host.containers if each in self._candidates), key=self._candidates.__getitem__)

    def _clear(
        self, leaf: Queue, usage: Usage, size: Resource, among: Iterable[Container], may_go: Callable[[Container], bool]
    ) -> Steps[bool]:
        while name := usage.lacks(size, self._use(usage)):
            if self._looks > MAX_LOOKS:
                return False
            shortage, fits = self._use(usage).of(name) + size[name] - usage.limit.of(name), {}
            for each in among:
                if each.size.of(name) and may_go(each) and usage in self._tracker.usages(each):
                    # The smallest that is enough alone, or else the largest.
                    fits[each] = (*_cost(each), each.size[name] < shortage, abs(each.size[name] - shortage))
                    if len(fits) == CHOICES:
                        break
                yield
            if not fits:
                return False
            victim = min(fits, key=fits.__getitem__)
            self.victims[victim] = leaf
            self._shift(self._tracker.usages(victim), victim.size.times(-1), victim)
        return True

    def _spare(self, victim: Container) -> None:
        """A large container that was taken late can make those before it needless."""
        usages, size = self._tracker.usages(victim), self._tracker.counted(victim.size)
        if not any(usage.lacks(size, self._use(usage)) for usage in usages if usage in self._needed):
            self._shift(usages, victim.size)
            del self.victims[victim]

    def _use(self, usage: Usage) -> Resource:
        return self._used.get(usage, usage.used)

    def _shift(self, usages: Sequence[Usage], size: Resource, victim: Container | None = None) -> None:
        for usage in usages:
            self._used[usage] = self._use(usage) + size
        self._undo.append((usages, size, victim))

    def _back_to(self, mark: int) -> None:
        while len(self._undo) > mark:
            usages, size, victim = self._undo.pop()
            for usage in usages:
                self._used[usage] -= size
            if victim:
                del self.victims[victim]


def _cost(container: Container) -> tuple[bool, bool, int]:
    """Masters go last. One that has been warned goes first, or no warning might ever run out."""
    return container.is_master, container.allocation.preempt_at is None, container.application.priority
