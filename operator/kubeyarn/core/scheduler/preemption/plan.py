"""Chooses the fewest victims that let each queue have what it asks for within its guarantee.

A queue may preempt only if it is still within its guarantee after the grant, and a container is taken only from a queue
that is above its own. So capacity is never taken back and forth.

The plan simulates each wanted grant on a copy of the usage. It first frees enough on a single node, since a pod cannot
be split, and then in each full queue and in the pool of nodes. If any of that fails, the victims chosen for that grant
are put back. At the end, victims that later choices have made needless are spared.

Once every queue has been planned for, the plan turns to what applications may take within their own queue. The rule for
that is in intra_queue.py.

A plan takes many steps, and containers end between them. That is why it works on a snapshot, which it takes on finding
the first demand.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues import user_limits
from kubeyarn.core.queues.queue import ENTITLED, RESERVING, Queue, User
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.capacity import SchedulerNode
from kubeyarn.core.scheduler.preemption import intra_queue
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.reservations.reservation import Reservation
from kubeyarn.core.scheduler.scheduler import ChoosePlacement, Scheduler
from kubeyarn.core.steps import Steps, for_each, in_order

# Nothing is granted during a round, so a plan stops after about this many checks of a container or a node.
# The queues that it did not reach go first in the next round.
MAX_CHECKS = 30_000
# Each choice of a victim or of a node compares only this many candidates.
VICTIM_CHOICES, HOST_CHOICES = 16, 4


class _Victims(Enum):
    """Names the containers that may be taken for a grant."""

    WORKERS = auto()  # These are the workers of queues that borrow.
    MASTERS_TOO = auto()
    OWN_WORKERS = auto()  # These are in the same leaf queue.


class _Nodes(NamedTuple):
    """Lists the nodes on which pods of one size and placement may run."""

    hosts: list[SchedulerNode] | None  # This is None if the capacity is fixed.
    with_space: list[SchedulerNode]  # These could take one such pod under the plan so far.
    free: int  # This many such pods fit on those nodes now.


class _Demand(NamedTuple):
    """Describes containers that a queue waits for, and may preempt for."""

    container: Container
    kind: RequestKind  # Its size is that of one container, even for a gang.
    placement: Placement
    times: int  # This many separate grants are wanted.
    together: int = 1  # Each grant is of this many containers, which is more than one only for a gang.
    is_granted: bool = False  # The container is granted and counted already, but its pod fits on no node.
    full_quotas: tuple[Quota, ...] = ()  # A victim helps only if it counts against all of these quotas.


class PreemptionPlan:
    """Works out one round's victims and reservations. It changes nothing outside itself."""

    def __init__(self, scheduler: Scheduler, choose_placement: ChoosePlacement, granted_since: float) -> None:
        """Nothing is preempted for a pod that was granted before `granted_since` and still has no node.

        Such a pod is taken to lack something other than capacity.
        """
        self.victims: dict[Container, Queue] = {}  # Each has the queue that it is preempted for.
        self.reservations: list[Reservation] = []
        self.planned: list[Queue] = []  # These are the queues that the plan had time for.
        self._scheduler, self._tracker = scheduler, scheduler.tracker
        self._choose_placement, self._granted_since = choose_placement, granted_since
        self._used: dict[Usage, Resource] = {}  # This is the usage as it would be once the plan is carried out.
        self._candidates: dict[Container, int] = {}  # Each possible victim has its place in the order of taking.
        self._undo: list[tuple[Sequence[Usage], Resource, Container | None]] = []
        self._relied_on: set[Usage] = set()  # The planned grants need capacity in these.
        self._nodes_by_shape: dict[tuple[Placement, Resource], _Nodes] = {}
        self._met = Counter[Container]()  # This many grants are planned for the demand of each container.
        self._checks = 0

    def make(self, leaves: Iterable[Queue]) -> Steps[None]:
        """Plans for these leaf queues in order, until MAX_CHECKS is used up."""
        for leaf in leaves:
            if self._checks > MAX_CHECKS:
                break
            self.planned.append(leaf)
            if any(
                each.guarantee and each.used.share_of(each.guarantee) <= 1
                for each in leaf.partitions.values() or [leaf]
            ):
                yield from self._plan_for(leaf, is_within=False)
        for leaf in list(filter(intra_queue.may_have_victims, self.planned)):
            if self._checks > MAX_CHECKS:
                self.planned.remove(leaf)
            else:
                yield from self._plan_for(leaf, is_within=True)
        yield from for_each(sorted(self.victims, key=_victim_cost, reverse=True), self._spare_if_unneeded)

    def _plan_for(self, leaf: Queue, *, is_within: bool) -> Steps[None]:
        """Plans for a leaf's guarantee, or with `is_within` for its applications against each other."""
        failed, has_candidates = set(), not is_within
        for application in (yield from in_order(leaf.applications, self._scheduler.rank_of)):
            for demand in self._demands(leaf, application, is_within=is_within):
                if self._checks > MAX_CHECKS:
                    return
                if not self._used:
                    yield from self._take_snapshot()
                if not has_candidates:
                    self._candidates, has_candidates = (yield from self._workers_of(leaf)), True
                # If one demand cannot be met, neither can another that is like it.
                alike = (
                    demand.kind,
                    demand.placement,
                    demand.together,
                    demand.is_granted,
                    demand.full_quotas,
                    application.profile.user,
                    is_within and application.priority,
                )
                if alike not in failed and not (yield from self._plan_demand(leaf, demand, is_within=is_within)):
                    failed.add(alike)
                yield
            yield

    def _demands(self, leaf: Queue, application: Application, *, is_within: bool) -> Iterator[_Demand]:
        """Gives what the application may preempt for: first its granted pods that fit on no node, and then its asks."""
        scheduler, counted = self._scheduler, self._tracker.counted
        for container in [each for each in application.containers.starting if each.pod.is_unschedulable]:
            is_stuck = container.pod.is_unschedulable and not (container.stopping or container.ending)
            is_recent = (container.allocation.expires_from or 0) >= self._granted_since
            own = leaf.on((placement := container.request.placement).label)
            if is_stuck and is_recent and (is_within or not own.borrows(container.size, own.used)):
                kind = RequestKind(
                    counted(container.size), placement.label, container.is_master, placement.requirements
                )
                yield _Demand(container, kind, container.request.placement.bounds, 1, is_granted=True)
        for ask in sorted(application.scheduling.asks.values(), key=lambda ask: ask.key.rank):
            if not ask.containers:
                continue
            kind = scheduler.kind_of(ask)
            is_reserved_against = leaf.reserved_against(kind, scheduler.rank_of(application))
            is_ready = ask.is_whole if ask.is_gang else not ask.stall or ask.is_fragmented
            # A full quota is no obstacle if the victims are taken from that quota.
            full_quotas = () if ask.first.id else self._tracker.quotas.full_for(ask.first, ask.together)
            is_ready &= scheduler.is_eligible(ask) if full_quotas else scheduler.needs_only_capacity(ask)
            if is_ready and not is_reserved_against and (is_within or self._guarantees(leaf, kind.label, kind.size)):
                yield from self._demand_of(ask, kind._replace(size=counted(ask.key.size)), full_quotas)

    def _demand_of(self, ask: Ask, kind: RequestKind, full_quotas: tuple[Quota, ...]) -> Iterator[_Demand]:
        """Gives the demand for as many of the ask's containers as can be planned for, if any node will do."""
        placement = ask.key.placement if ask.first.id else self._choose_placement(ask.first)
        has_own_places = placement is not None and placement.places != ask.key.placement.places
        self._checks += 1 + (len(self._scheduler.capacity.usable) // 10 if has_own_places else 0)
        if placement is None:
            return
        # Each of a Hadoop master's strict containers has hosts of its own, and only the next one's are known.
        count = 1 if has_own_places and placement.is_strict else ask.count
        if not (ask.first.id or full_quotas):
            count = self._tracker.quotas.how_many_fit(ask.first, count)
        times, together = (1, count) if ask.is_gang else (count, 1)
        yield _Demand(ask.first, kind, placement.bounds, times, together, full_quotas=full_quotas)

    def _take_snapshot(self) -> Steps[None]:
        """Copies the usage, counts the containers that are being stopped as gone, and ranks the possible victims.

        Masters come last, and warned containers first. Otherwise the next candidate is from the queue that would still
        be furthest above its guarantee. Within a queue, the lowest priority comes first, and then the youngest
        container.
        """
        tree, total, allocated = self._scheduler.tree, self._tracker.total, dict(self._tracker.allocated)
        self._used, excess_share = self._tracker.snapshot(), dict[Container, float]()
        preemptible = (queue.partitions.values() or [queue] for queue in tree if queue.configuration.preemptible)
        preemptible_use = {each: each.used for partitions in preemptible for each in partitions}
        excess = {queue: used - queue.guarantee for queue, used in preemptible_use.items()}
        borrowed = []
        for container in allocated:
            queue = tree[container.application.queue].on(container.request.placement.label)
            if container.stopping or container.ending or container.application.is_over:
                self._add_use(self._tracker.usages(container), container.size.times(-1))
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
        self._candidates = {container: place for place, container in enumerate(order)}

    def _workers_of(self, leaf: Queue) -> Steps[dict[Container, int]]:
        """Ranks a leaf's own workers as possible victims: the lowest priority first, and then the youngest."""
        every = [each for application in leaf.applications for each in application.containers.by_id.values()]
        serials = self._tracker.allocated
        order = yield from in_order(every, lambda each: (*_victim_cost(each), -serials.get(each, 0)))
        staying = (each for each in order if not (each.stopping or each.ending or each.application.is_over))
        return {container: place for place, container in enumerate(staying) if not container.is_master}

    def _nodes(self, placement: Placement, size: Resource) -> Steps[_Nodes]:
        if (placement, size) not in self._nodes_by_shape:
            capacity, with_space, free = self._scheduler.capacity, [], 0
            hosts = None if capacity.fixed else list(capacity.admitting(placement))
            self._checks += len(capacity.usable) // 2
            for host in hosts or ():
                if not host.lacks(size, self._planned_use(host)):
                    with_space.append(host)
                    free += size.times_within(host.limit - host.used)
                yield
            self._nodes_by_shape[placement, size] = _Nodes(hosts, with_space, free)
        return self._nodes_by_shape[placement, size]

    def _plan_demand(self, leaf: Queue, demand: _Demand, *, is_within: bool) -> Steps[bool]:
        """Plans as many of the demand's grants as it can, and says whether that was all of them.

        Masters are taken only if workers are not enough. If any grant is planned, the capacity that comes free is
        reserved for it.
        """
        capacity, size = self._scheduler.capacity, demand.kind.size
        hosts, with_space, free = yield from self._nodes(demand.placement, size)
        is_fragmented = hosts is not None and free < demand.together
        if demand.is_granted and not is_fragmented:
            return True
        container, before = demand.container, self._met[demand.container]
        first = _Victims.OWN_WORKERS if is_within else _Victims.WORKERS
        while self._met[container] < demand.times and (
            (yield from self._plan_grant(leaf, demand, hosts, with_space, first))
            or (not is_within and (yield from self._plan_grant(leaf, demand, hosts, with_space, _Victims.MASTERS_TOO)))
        ):
            self._met[container] += 1
            yield
        if self._met[container] > before:
            tier, why = ENTITLED, f"capacity is being taken back for {leaf}, which is below its guarantee"
            if is_within:
                tier, why = RESERVING, f"capacity is being taken for {container.application.id}, within {leaf}"
            kind = demand.kind._replace(size=size.times(demand.together))
            made = Reservation.for_container(container, leaf, capacity, kind, tier, why, is_fragmented=is_fragmented)
            self.reservations.append(replace(made, is_within_leaf=is_within))
        return self._met[container] >= demand.times

    def _plan_grant(
        self,
        leaf: Queue,
        demand: _Demand,
        hosts: list[SchedulerNode] | None,
        with_space: list[SchedulerNode],
        victims: _Victims,
    ) -> Steps[bool]:
        """Chooses the victims for one container or one whole gang. If that fails, it leaves the plan as it was."""
        self._checks += 1
        size, mark = demand.kind.size, len(self._undo)
        saved_space = list(with_space) if demand.together > 1 else None
        whole = size.times(0 if demand.is_granted else demand.together)
        asker, label, is_within = demand.container.application, demand.kind.label, victims is _Victims.OWN_WORKERS
        queue_usages = self._tracker.queue_usages(asker, label, is_master=demand.kind.is_master)
        is_entitled = is_within or self._guarantees(leaf, label, whole)
        if self._checks > MAX_CHECKS or not (is_entitled and self._is_within_limits(leaf, queue_usages, whole)):
            return False

        is_allowed: Callable[[Container], bool] = partial(self._may_preempt, leaf, label, whole)
        if is_within:
            is_allowed = intra_queue.rule(leaf, asker, label, self._planned_use, self._tracker.total)
            self._checks += len(leaf.users)

        def may_take(victim: Container) -> bool:
            self._checks += 1
            if victim in self.victims or (victim.is_master and victims is not _Victims.MASTERS_TOO):
                return False
            return is_allowed(victim) and all(victim in each.costs for each in demand.full_quotas)

        bounds, is_met = [*leaf.bounds(label), self._scheduler.capacity.pool(label)], True
        for _ in range(demand.together):
            is_met = is_met and (
                hosts is None or (yield from self._place_on_node(leaf, size, hosts, with_space, may_take))
            )
            yield
        for usage in bounds:
            is_met = is_met and (yield from self._take_victims(leaf, usage, whole, self._candidates, may_take))
        if not is_met:
            self._roll_back(mark)
            with_space[:] = with_space if saved_space is None else saved_space
            return False
        self._add_use([*queue_usages, bounds[-1]], whole)
        self._relied_on.update(bounds)
        return True

    def _is_within_limits(self, leaf: Queue, queue_usages: Iterable[Usage], size: Resource) -> bool:
        """Says whether a grant of this size would respect the user's limit and the masters' share."""
        for usage in queue_usages:
            used = self._planned_use(usage)
            if isinstance(usage, User) and size.positive() and user_limits.is_above(usage, used):
                return False
            if used and usage.lacks(size, used) and any(usage is each.masters for each in leaf.lineage):
                return False
        return True

    def _guarantees(self, queue: Queue, label: str, size: Resource) -> bool:
        return queue.on(label).guarantees(size, self._planned_use(queue.on(label)))

    def _may_preempt(self, leaf: Queue, label: str, size: Resource, victim: Container) -> bool:
        """Says whether `leaf` may take this victim for a grant of this size.

        Only the queues below their nearest common ancestor matter. Each one on the victim's side must be above its
        guarantee, and each one on the leaf's side must stay within its own.
        """
        victim_lineage = self._scheduler.tree[victim.application.queue].lineage
        borrowers = (each.on(victim.request.placement.label) for each in victim_lineage if each not in leaf.lineage)
        return (
            leaf is not victim_lineage[0]
            and all(each.borrows(victim.size, self._planned_use(each)) for each in borrowers)
            and all(self._guarantees(each, label, size) for each in leaf.lineage if each not in victim_lineage)
        )

    def _place_on_node(
        self,
        leaf: Queue,
        size: Resource,
        hosts: list[SchedulerNode],
        with_space: list[SchedulerNode],
        may_take: Callable[[Container], bool],
    ) -> Steps[bool]:
        """Finds a node for one pod, and says whether it could.

        Capacity that is spread over several nodes is of no use to a pod. If no node has enough, this takes victims from
        the node on which that costs least.
        """
        while with_space and with_space[-1].lacks(size, self._planned_use(with_space[-1])):
            with_space.pop()
        if not with_space:
            if not (costs := (yield from self._host_costs(leaf, size, hosts, may_take))):
                return False
            with_space.append(host := min(costs, key=costs.__getitem__))
            yield from self._take_victims(leaf, host, size, self._candidates_on(host), may_take)
        self._add_use([with_space[-1]], size)
        self._relied_on.add(with_space[-1])
        return True

    def _host_costs(
        self, leaf: Queue, size: Resource, hosts: list[SchedulerNode], may_take: Callable[[Container], bool]
    ) -> Steps[dict[SchedulerNode, tuple[float, ...]]]:
        """Gives the cost of freeing this size on each of the first few nodes where that can be done.

        Each trial is rolled back. Nodes compare by their costliest victim, and then by how much is taken in all.
        """
        untried, costs = {host.node.name: host for host in hosts if host.node}, dict[SchedulerNode, tuple[float, ...]]()
        self._checks += len(hosts) // 50
        for candidate in self._candidates:
            if not untried or self._checks > MAX_CHECKS or len(costs) == HOST_CHOICES:
                break
            if candidate.node in untried and may_take(candidate):
                host, mark = untried.pop(candidate.node), len(self._undo)
                is_enough = yield from self._take_victims(leaf, host, size, self._candidates_on(host), may_take)
                taken = [victim for _, _, victim in self._undo[mark:] if victim]
                self._roll_back(mark)
                if is_enough:
                    share_taken = sum(each.size.share_of(self._tracker.total) for each in taken)
                    costs[host] = (*max(map(_victim_cost, taken), default=()), share_taken)
            yield
        return costs

    def _candidates_on(self, host: SchedulerNode) -> list[Container]:
        return sorted((each for each in host.containers if each in self._candidates), key=self._candidates.__getitem__)

    def _take_victims(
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
        while name := usage.lacks(size, self._planned_use(usage)):
            if self._checks > MAX_CHECKS:
                return False
            shortage, choices = self._planned_use(usage).of(name) + size[name] - usage.limit.of(name), {}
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
            self._add_use(self._tracker.usages(victim), victim.size.times(-1), victim)
        return True

    def _spare_if_unneeded(self, victim: Container) -> None:
        """Spares a victim if the planned grants fit without it.

        A large one taken late can make earlier ones needless.
        """
        usages, size = self._tracker.usages(victim), self._tracker.counted(victim.size)
        if not any(usage.lacks(size, self._planned_use(usage)) for usage in usages if usage in self._relied_on):
            self._add_use(usages, victim.size)
            del self.victims[victim]

    def _planned_use(self, usage: Usage) -> Resource:
        return self._used.get(usage, usage.used)

    def _add_use(self, usages: Sequence[Usage], size: Resource, victim: Container | None = None) -> None:
        """Adds a size, which is negative for a victim, to the planned usage, and notes that for `_roll_back`."""
        for usage in usages:
            self._used[usage] = self._planned_use(usage) + size
        self._undo.append((usages, size, victim))

    def _roll_back(self, mark: int) -> None:
        """Undoes every change that was made since the undo list had this length."""
        while len(self._undo) > mark:
            usages, size, victim = self._undo.pop()
            for usage in usages:
                self._used[usage] -= size
            if victim:
                del self.victims[victim]


def _victim_cost(container: Container) -> tuple[bool, bool, int]:
    """Ranks a victim, with the cheapest first: workers before masters, then the warned, then the lowest priority.

    Warned containers are preferred because otherwise each plan might choose others, and no warning would ever run out.
    """
    return container.is_master, container.allocation.preempt_at is None, container.application.priority
