"""Works out the least that has to end so that each queue can have what it asks for within its guarantee.

A claim is good only if the queue is within its guarantee once it is met, and a container is taken only from a queue
that is above its own. So nothing is ever taken back and forth.

A plan takes many steps, and containers end between them. So it works on a snapshot, taken at the first claim.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from kubeyarn.core import users
from kubeyarn.core.application import Application
from kubeyarn.core.asks import Ask
from kubeyarn.core.capacity import Host
from kubeyarn.core.container import Container
from kubeyarn.core.fit import SCATTERED
from kubeyarn.core.holds import Hold
from kubeyarn.core.lineup import Kind
from kubeyarn.core.placement import Placement
from kubeyarn.core.queues import ENTITLED, Queue, User
from kubeyarn.core.quotas import Quota
from kubeyarn.core.resources import Resource
from kubeyarn.core.rooms import Room
from kubeyarn.core.scheduler import Scheduler
from kubeyarn.core.steps import Steps, for_each, in_order

# These bound a round, during which nothing is granted. Queues that are left over go first in the next.
MAX_LOOKS = 30_000
CHOICES, HOST_CHOICES = 16, 4


Placing = Callable[[Container], Placement | None]


class _Ground(NamedTuple):
    """Where pods of one size and placement may go."""

    hosts: list[Host] | None  # None if the capacity is fixed.
    roomy: list[Host]  # Those that would have room for one.
    free: int  # How many there is room for now.


class _Claim(NamedTuple):
    container: Container
    kind: Kind  # Of one container.
    placement: Placement
    times: int
    together: int = 1
    is_charged: bool = False  # It was granted, but no node has room for its pod.
    within: tuple[Quota, ...] = ()  # Only containers in these make room for it.


class Claims:
    def __init__(self, scheduler: Scheduler, placing: Placing, granted_since: float) -> None:
        """A pod that was granted earlier and still has no node is taken to lack something other than room."""
        self.victims: dict[Container, Queue] = {}  # With the queue that each goes for.
        self.holds: list[Hold] = []
        self.heard: list[Queue] = []  # Those for which there was time.
        self._scheduler, self._ledger = scheduler, scheduler.ledger
        self._placing, self._granted_since = placing, granted_since
        self._used: dict[Room, Resource] = {}  # As it would be.
        self._candidates: dict[Container, int] = {}  # All that might be taken, each with its place.
        self._undo: list[tuple[Sequence[Room], Resource, Container | None]] = []
        self._needed: set[Room] = set()
        self._grounds: dict[tuple[Placement, Resource], _Ground] = {}
        self._looks = 0

    def plan(self, leaves: Iterable[Queue]) -> Steps[None]:
        for leaf in leaves:
            if self._looks > MAX_LOOKS:
                break
            self.heard.append(leaf)
            if leaf.used.share_of(leaf.guarantee) <= 1:
                yield from self._plan_for(leaf)
        yield from for_each(sorted(self.victims, key=_cost, reverse=True), self._spare)

    def _plan_for(self, leaf: Queue) -> Steps[None]:
        failed = set()
        for application in (yield from in_order(leaf.applications, self._scheduler.rank_of)):
            for claim in self._claims(leaf, application):
                if self._looks > MAX_LOOKS:
                    return
                if not self._used:
                    yield from self._take_snapshot()
                alike = (
                    claim.kind,
                    claim.placement,
                    claim.together,
                    claim.is_charged,
                    claim.within,
                    application.profile.user,
                )
                if alike not in failed and not (yield from self._press(leaf, claim)):
                    failed.add(alike)
                yield
            yield

    def _claims(self, leaf: Queue, application: Application) -> Iterator[_Claim]:
        scheduler, counted = self._scheduler, self._ledger.counted
        for container in [each for each in application.starting if each.is_unschedulable]:
            is_stuck = container.is_unschedulable and not (container.stopping or container.ending)
            is_recent = (container.allocated_at or 0) >= self._granted_since
            if is_stuck and is_recent and not leaf.borrows(container.size, leaf.used):
                placement = container.placement
                kind = Kind(counted(container.size), placement.label, container.is_master, placement.needs)
                yield _Claim(container, kind, container.placement.bounds, 1, is_charged=True)
        for ask in sorted(application.asks.values(), key=lambda ask: ask.key.rank):
            if not ask.containers:
                continue
            kind = scheduler.kind_of(ask)
            is_held = leaf.gate_against(kind, scheduler.rank_of(application))
            is_ready = ask.is_whole if ask.is_gang else ask.stall in ("", SCATTERED)
            # A quota that is full is no obstacle if those who give way are in it.
            full = () if ask.first.id else self._ledger.quotas.full_for(ask.first, ask.together)
            is_ready &= scheduler.is_in_line(ask) if full else scheduler.needs_only_room(ask)
            if is_ready and not is_held and leaf.guarantees(kind.size, self._use(leaf)):
                yield from self._claim_of(ask, kind._replace(size=counted(ask.key.size)), full)

    def _claim_of(self, ask: Ask, kind: Kind, full: tuple[Quota, ...]) -> Iterator[_Claim]:
        placement = ask.key.placement if ask.first.id else self._placing(ask.first)
        is_its_own = placement is not None and placement.places != ask.key.placement.places
        self._looks += 1 + (len(self._scheduler.capacity.usable) // 10 if is_its_own else 0)
        if placement is None:
            return
        # Each of a Hadoop master's strict containers has hosts of its own, and only the next one's are known.
        count = 1 if is_its_own and placement.is_strict else ask.count
        if not (ask.first.id or full):
            count = self._ledger.quotas.room_for(ask.first, count)
        times, together = (1, count) if ask.is_gang else (count, 1)
        yield _Claim(ask.first, kind, placement.bounds, times, together, within=full)

    def _take_snapshot(self) -> Steps[None]:
        """Counts what is being stopped as gone, and ranks the rest: the deepest in debt first, then the youngest."""
        tree, total, holding = self._scheduler.tree, self._ledger.total, dict(self._ledger.holding)
        self._used, depth = self._ledger.snapshot(), dict[Container, float]()
        before = {queue: queue.used for queue in tree if queue.terms.preemptible}
        debts = {queue: used - queue.guarantee for queue, used in before.items()}
        borrowed = []
        for container in holding:
            queue = tree[container.application.queue]
            if container.stopping or container.ending or container.application.is_over:
                self._shift(self._ledger.rooms(container), container.size.times(-1))
            elif queue in before and queue.borrows(container.size, before[queue]):
                borrowed.append((container, queue))
            yield
        for container, queue in (
            yield from in_order(borrowed, lambda each: (*_cost(each[0]), -(each[0].granted_at or 0), -holding[each[0]]))
        ):
            depth[container] = debts[queue].share_of(total)
            debts[queue] -= container.size
            yield
        order = yield from in_order(depth, lambda each: (each.is_master, each.preempt_at is None, -depth[each]))
        self._candidates = {container: place for place, container in enumerate(order)}

    def _ground(self, placement: Placement, size: Resource) -> Steps[_Ground]:
        if (placement, size) not in self._grounds:
            capacity, roomy, free = self._scheduler.capacity, [], 0
            hosts = None if capacity.fixed else list(capacity.admitting(placement))
            self._looks += len(capacity.usable) // 2
            for host in hosts or ():
                if not host.short(size, self._use(host)):
                    roomy.append(host)
                    free += size.times_within(host.limit - host.used)
                yield
            self._grounds[placement, size] = _Ground(hosts, roomy, free)
        return self._grounds[placement, size]

    def _press(self, leaf: Queue, claim: _Claim) -> Steps[bool]:
        """Whether all of it is met."""
        capacity, size = self._scheduler.capacity, claim.kind.size
        hosts, roomy, free = yield from self._ground(claim.placement, size)
        is_scattered = hosts is not None and free < claim.together
        if claim.is_charged and not is_scattered:
            return True
        met = 0
        while met < claim.times and (
            (yield from self._meet(leaf, claim, hosts, roomy, masters=False))
            or (yield from self._meet(leaf, claim, hosts, roomy, masters=True))
        ):
            met += 1
            yield
        if met:
            why = f"room is being taken back for {leaf}, which is below its guarantee"
            kind = claim.kind._replace(size=size.times(claim.together))
            self.holds.append(Hold.of(claim.container, leaf, capacity, kind, ENTITLED, why, is_scattered=is_scattered))
        return met == claim.times

    def _meet(
        self, leaf: Queue, claim: _Claim, hosts: list[Host] | None, roomy: list[Host], *, masters: bool
    ) -> Steps[bool]:
        """Makes room for one container or one gang, or else changes nothing."""
        self._looks += 1
        size, mark, before = claim.kind.size, len(self._undo), list(roomy) if claim.together > 1 else None
        whole = size.times(0 if claim.is_charged else claim.together)
        shares = self._ledger.shares(claim.container.application, is_master=claim.kind.is_master)
        if self._looks > MAX_LOOKS or not self._is_due(leaf, shares, whole):
            return False

        def may_go(victim: Container) -> bool:
            is_owed = (masters or not victim.is_master) and self._is_owed(leaf, whole, victim)
            return is_owed and all(victim in each.held for each in claim.within)

        bounds, is_met = [*leaf.line, self._scheduler.capacity.pool(claim.kind.label)], True
        for _ in range(claim.together):
            is_met = is_met and (hosts is None or (yield from self._lay(leaf, size, hosts, roomy, may_go)))
            yield
        for room in bounds:
            is_met = is_met and (yield from self._clear(leaf, room, whole, self._candidates, may_go))
        if not is_met:
            self._back_to(mark)
            roomy[:] = roomy if before is None else before
            return False
        self._shift([*shares, bounds[-1]], whole)
        self._needed.update(bounds)
        return True

    def _is_due(self, leaf: Queue, shares: Iterable[Room], size: Resource) -> bool:
        for room in shares:
            used = self._use(room)
            if isinstance(room, User) and size.positive() and users.is_above(room, used):
                return False
            if used and room.short(size, used) and any(room is each.masters for each in leaf.line):
                return False
        return leaf.guarantees(size, self._use(leaf))

    def _is_owed(self, leaf: Queue, size: Resource, victim: Container) -> bool:
        """Below the queue that they share, all on the victim's side borrow, and none on the claimant's would."""
        self._looks += 1
        theirs = self._scheduler.tree[victim.application.queue].line
        return (
            victim not in self.victims
            and leaf is not theirs[0]
            and all(each.borrows(victim.size, self._use(each)) for each in theirs if each not in leaf.line)
            and all(each.guarantees(size, self._use(each)) for each in leaf.line if each not in theirs)
        )

    def _lay(
        self, leaf: Queue, size: Resource, hosts: list[Host], roomy: list[Host], may_go: Callable[[Container], bool]
    ) -> Steps[bool]:
        """Room that is spread over several nodes is of no use to one pod."""
        while roomy and roomy[-1].short(size, self._use(roomy[-1])):
            roomy.pop()
        if not roomy:
            if not (costs := (yield from self._costs(leaf, size, hosts, may_go))):
                return False
            roomy.append(host := min(costs, key=costs.__getitem__))
            yield from self._clear(leaf, host, size, self._candidates_on(host), may_go)
        self._shift([roomy[-1]], size)
        self._needed.add(roomy[-1])
        return True

    def _costs(
        self, leaf: Queue, size: Resource, hosts: list[Host], may_go: Callable[[Container], bool]
    ) -> Steps[dict[Host, tuple[float, ...]]]:
        """Of making room on each of the first few hosts where that can be done."""
        untried, costs = {host.node.name: host for host in hosts if host.node}, dict[Host, tuple[float, ...]]()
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
                    held = sum(each.size.share_of(self._ledger.total) for each in taken)
                    costs[host] = (*max(map(_cost, taken), default=()), held)
            yield
        return costs

    def _candidates_on(self, host: Host) -> list[Container]:
        return sorted((each for each in host.containers if each in self._candidates), key=self._candidates.__getitem__)

    def _clear(
        self, leaf: Queue, room: Room, size: Resource, among: Iterable[Container], may_go: Callable[[Container], bool]
    ) -> Steps[bool]:
        while name := room.short(size, self._use(room)):
            if self._looks > MAX_LOOKS:
                return False
            lack, fits = self._use(room).of(name) + size[name] - room.limit.of(name), {}
            for each in among:
                if each.size.of(name) and may_go(each) and room in self._ledger.rooms(each):
                    # The smallest that is enough alone, or else the largest.
                    fits[each] = (*_cost(each), each.size[name] < lack, abs(each.size[name] - lack))
                    if len(fits) == CHOICES:
                        break
                yield
            if not fits:
                return False
            victim = min(fits, key=fits.__getitem__)
            self.victims[victim] = leaf
            self._shift(self._ledger.rooms(victim), victim.size.times(-1), victim)
        return True

    def _spare(self, victim: Container) -> None:
        """A large container that was taken late can make those before it needless."""
        rooms, size = self._ledger.rooms(victim), self._ledger.counted(victim.size)
        if not any(room.short(size, self._use(room)) for room in rooms if room in self._needed):
            self._shift(rooms, victim.size)
            del self.victims[victim]

    def _use(self, room: Room) -> Resource:
        return self._used.get(room, room.used)

    def _shift(self, rooms: Sequence[Room], size: Resource, victim: Container | None = None) -> None:
        for room in rooms:
            self._used[room] = self._use(room) + size
        self._undo.append((rooms, size, victim))

    def _back_to(self, mark: int) -> None:
        while len(self._undo) > mark:
            rooms, size, victim = self._undo.pop()
            for room in rooms:
                self._used[room] -= size
            if victim:
                del self.victims[victim]


def _cost(container: Container) -> tuple[bool, bool, int]:
    """Masters go last. One that has been warned goes first, or no warning might ever run out."""
    return container.is_master, container.preempt_at is None, container.application.priority
