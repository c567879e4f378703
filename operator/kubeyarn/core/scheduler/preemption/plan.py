"""Chooses the fewest victims that let each queue have what it asks for within its guarantee.

A queue may preempt only if it is still within its guarantee after the grant, and a container is taken only from a queue
that is above its own. So capacity is never taken back and forth.

The plan tries each wanted grant on a copy of the usage, which simulation.py keeps. It first frees enough on a single
node, since a pod cannot be split, and then in each full queue and in the pool of nodes. If any of that fails, the
victims chosen for that grant are put back. At the end, victims that later choices have made needless are spared.

Once every queue has been planned for, the plan turns to what applications may take within their own queue. The rule for
that is in intra_queue.py.

A plan takes many steps, and containers end between them. That is why it works on a snapshot, which it takes on finding
the first demand.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.model.placement import Placement, narrowed
from kubeyarn.core.queues import user_limits
from kubeyarn.core.queues.queue import ENTITLED, RESERVING, Queue, User
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.capacity import SchedulerNode
from kubeyarn.core.scheduler.preemption import intra_queue
from kubeyarn.core.scheduler.preemption.simulation import Simulation
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.reservations.reservation import Reservation
from kubeyarn.core.scheduler.scheduler import ChoosePlacement, Scheduler
from kubeyarn.core.steps import Steps, in_order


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
        self._simulation = Simulation(scheduler.tracker)
        self.victims = self._simulation.victims
        self.reservations: list[Reservation] = []
        self.planned: list[Queue] = []  # These are the queues that the plan had time for.
        self._scheduler, self._tracker = scheduler, scheduler.tracker
        self._choose_placement, self._granted_since = choose_placement, granted_since
        self._nodes_by_shape: dict[tuple[Placement, Resource], _Nodes] = {}
        self._met = Counter[Container]()  # This many grants are planned for the demand of each container.

    def make(self, leaves: Iterable[Queue]) -> Steps[None]:
        """Plans for these leaf queues in order, until the simulation's checks are used up."""
        for leaf in leaves:
            if self._simulation.is_exhausted:
                break
            self.planned.append(leaf)
            if any(each.guarantee and each.used.share_of(each.guarantee) <= 1 for each in leaf.on_each_label):
                yield from self._plan_for(leaf, is_within=False)
        for leaf in list(filter(intra_queue.may_have_victims, self.planned)):
            if self._simulation.is_exhausted:
                self.planned.remove(leaf)
            else:
                yield from self._plan_for(leaf, is_within=True)
        yield from self._simulation.spare_unneeded()

    def _plan_for(self, leaf: Queue, *, is_within: bool) -> Steps[None]:
        """Plans for a leaf's guarantee, or with `is_within` for its applications against each other."""
        failed, has_candidates = set(), not is_within
        for application in (yield from in_order(leaf.applications, self._scheduler.rank_of)):
            for demand in self._demands(leaf, application, is_within=is_within):
                if self._simulation.is_exhausted:
                    return
                if not self._simulation.has_snapshot:
                    yield from self._simulation.take_snapshot()
                if not has_candidates:
                    yield from self._simulation.confine_to(leaf)
                    has_candidates = True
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
        self._simulation.checks += 1 + (len(self._scheduler.capacity.usable) // 10 if has_own_places else 0)
        if placement is None:
            return
        if not ask.first.id and self._tracker.lacks_for_master(ask.first, is_pod=False):
            placement = narrowed(placement, NodeManagerUse.NEVER)
        # Each of a Hadoop master's strict containers has hosts of its own, and only the next one's are known.
        count = 1 if has_own_places and placement.is_strict else ask.count
        if not (ask.first.id or full_quotas):
            count = self._tracker.quotas.how_many_fit(ask.first, count)
        times, together = (1, count) if ask.is_gang else (count, 1)
        yield _Demand(ask.first, kind, placement.bounds, times, together, full_quotas=full_quotas)

    def _nodes(self, placement: Placement, size: Resource) -> Steps[_Nodes]:
        if (placement, size) not in self._nodes_by_shape:
            capacity, with_space, free = self._scheduler.capacity, [], 0
            hosts = None if capacity.fixed else list(capacity.admitting(placement))
            self._simulation.checks += len(capacity.usable) // 2
            for host in hosts or ():
                own = placement.requirements.size_on(host.node, size)
                if not host.lacks(own, self._simulation.planned_use(host)):
                    with_space.append(host)
                    free += own.times_within(host.limit - host.used)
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
        self._simulation.checks += 1
        size, mark = demand.kind.size, self._simulation.mark
        saved_space = list(with_space) if demand.together > 1 else None
        whole = size.times(0 if demand.is_granted else demand.together)
        asker, label, is_within = demand.container.application, demand.kind.label, victims is _Victims.OWN_WORKERS
        queue_usages = self._tracker.queue_usages(asker, label, is_master=demand.kind.is_master)
        is_entitled = is_within or self._guarantees(leaf, label, whole)
        if self._simulation.is_exhausted or not (is_entitled and self._is_within_limits(leaf, queue_usages, whole)):
            return False

        is_allowed: Callable[[Container], bool] = partial(self._may_preempt, leaf, label, whole)
        if is_within:
            is_allowed = intra_queue.rule(leaf, asker, label, self._simulation.planned_use, self._tracker.total)
            self._simulation.checks += len(leaf.users)

        def may_take(victim: Container) -> bool:
            self._simulation.checks += 1
            if victim in self.victims or (victim.is_master and victims is not _Victims.MASTERS_TOO):
                return False
            return is_allowed(victim) and all(victim in each.costs for each in demand.full_quotas)

        bounds, is_met = [*leaf.bounds(label), self._scheduler.capacity.pool(label)], True
        for _ in range(demand.together):
            is_met = is_met and (
                hosts is None
                or (yield from self._simulation.place_on_node(leaf, demand.kind, hosts, with_space, may_take))
            )
            yield
        for usage in bounds:
            is_met = is_met and (
                yield from self._simulation.take_victims(leaf, usage, whole, self._simulation.candidates, may_take)
            )
        if not is_met:
            self._simulation.roll_back(mark)
            with_space[:] = with_space if saved_space is None else saved_space
            return False
        self._simulation.add_use([*queue_usages, bounds[-1]], whole)
        self._simulation.relied_on.update(bounds)
        return True

    def _is_within_limits(self, leaf: Queue, queue_usages: Iterable[Usage], size: Resource) -> bool:
        """Says whether a grant of this size would respect the user's limit and the masters' share."""
        for usage in queue_usages:
            used = self._simulation.planned_use(usage)
            if isinstance(usage, User) and size.positive() and user_limits.is_above(usage, used):
                return False
            if used and usage.lacks(size, used) and any(usage is each.masters for each in leaf.lineage):
                return False
        return True

    def _guarantees(self, queue: Queue, label: str, size: Resource) -> bool:
        return queue.on(label).guarantees(size, self._simulation.planned_use(queue.on(label)))

    def _may_preempt(self, leaf: Queue, label: str, size: Resource, victim: Container) -> bool:
        """Says whether `leaf` may take this victim for a grant of this size.

        Only the queues below their nearest common ancestor matter. Each one on the victim's side must be above its
        guarantee, and each one on the leaf's side must stay within its own.
        """
        victim_lineage = self._scheduler.tree[victim.application.queue].lineage
        borrowers = (each.on(victim.request.placement.label) for each in victim_lineage if each not in leaf.lineage)
        return (
            leaf is not victim_lineage[0]
            and all(each.borrows(victim.size, self._simulation.planned_use(each)) for each in borrowers)
            and all(self._guarantees(each, label, size) for each in leaf.lineage if each not in victim_lineage)
        )
