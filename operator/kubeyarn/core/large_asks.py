"""Keeps small asks from starving a larger one whose turn it is, as YARN's reserved containers do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from kubeyarn.core import holds
from kubeyarn.core.claims import Placing
from kubeyarn.core.container import Container
from kubeyarn.core.fit import SCATTERED
from kubeyarn.core.holds import Hold, Wait
from kubeyarn.core.limits import Limits
from kubeyarn.core.lineup import Kind, Rank
from kubeyarn.core.passers import Passers
from kubeyarn.core.placement import Placement
from kubeyarn.core.queues import GATHERING, Queue
from kubeyarn.core.resources import Resource
from kubeyarn.core.scheduler import Scheduler
from kubeyarn.core.steps import Steps, in_order


class _Next(NamedTuple):
    """The container whose turn it is in a leaf."""

    leaf: Queue
    container: Container
    kind: Kind
    placement: Placement


@dataclass
class _Wait(Wait):
    held: int = 0  # How many containers its application had when it began.


class LargeAsks:
    def __init__(self, scheduler: Scheduler, limits: Limits, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._limits = limits
        self._clock = clock
        self._waits: dict[Container, _Wait] = {}

    def holds(self, placing: Placing, beside: Iterable[Hold], *, is_round: bool) -> Steps[list[Hold]]:
        """None is in a queue in which room is already kept for another."""
        scheduler, serial = self._scheduler, self._scheduler.ledger.serial()
        nexts = {}
        for leaf in list(scheduler.tree):
            if found := (yield from self._next_in(leaf, placing)):
                nexts[found.container] = found
        served = {(each.application, each.size): wait for each, wait in self._waits.items() if each.id}
        waits = {
            each: self._waits.get(each) or self._begin(each, served.get((each.application, each.size)), serial)
            for each in nexts
        }
        # Between two grants the turn can be another's for a moment, which must not undo a long wait.
        self._waits = waits if is_round else {each: wait for each, wait in self._waits.items() if each.ask} | waits
        least, passers = self._least_held(nexts.values()), Passers(scheduler.ledger)

        def is_due(wait: Wait, hold: Hold) -> Steps[bool]:
            # The room that is kept comes out of its rivals' use, so each level is weighed only at the start.
            steps = pairwise(hold.queues[wait.height :])
            is_next = all(scheduler.held_by(queue) <= least[parent] for queue, parent in steps if parent in least)
            _, _, kind, placement = nexts[hold.claimant]
            return is_next and (yield from passers.are_in_the_way(kind, placement, hold, wait.serial))

        in_turn = sorted(waits.items(), key=lambda item: item[1].holding_since is None)
        wanted = ((wait, self._hold(*nexts[container]).narrowing()) for container, wait in in_turn)
        return (yield from holds.kept(wanted, self._clock(), serial, beside=beside, is_due=is_due))

    def waits_beside(self, container: Container) -> bool:
        """Whether a larger one waits for the room that this one has taken."""
        line = self._scheduler.tree[container.application.queue].line
        return any(kind.size.excess(container.size) for queue in line for kind in queue.lineup.fronts())

    def _begin(self, container: Container, before: _Wait | None, serial: int) -> _Wait:
        """Those who passed the one before it passed it too. If that gained nothing, they may be there to stay."""
        held = len(container.application.by_id)
        return _Wait(before.serial if before and held > before.held else serial, self._limits.gang_hold, held=held)

    def _next_in(self, leaf: Queue, placing: Placing) -> Steps[_Next | None]:
        """The first application's smallest, since that would take whatever was kept for a larger one of its own."""
        scheduler, total = self._scheduler, self._scheduler.ledger.total
        for application in (yield from in_order((each for each in leaf.applications if each.asks), scheduler.rank_of)):
            for ask in sorted(application.asks.values(), key=lambda ask: (ask.key.size.share_of(total), ask.key.rank)):
                if ask.containers and not ask.is_gang and ask.first.id is None:
                    kind = scheduler.kind_of(ask)
                    if placement := self._where_it_could_run(leaf, ask.first, kind, placing):
                        return _Next(leaf, ask.first, kind, placement)
                yield
        return None

    def _where_it_could_run(self, leaf: Queue, container: Container, kind: Kind, placing: Placing) -> Placement | None:
        """If all the room were free, but for the masters' share."""
        scheduler, capacity = self._scheduler, self._scheduler.capacity
        if (
            container.ask is None
            or not scheduler.needs_only_room(container.ask)
            or any(queue.short_for_master(kind) for queue in leaf.line)
            or any(room.short(kind.size, Resource()) for room in (*leaf.line, capacity.pool(kind.label)))
        ):
            return None
        placement = placing(container)
        return None if placement is None or scheduler.fit.misfit(placement, kind.size) else placement

    def _least_held(self, nexts: Iterable[_Next]) -> dict[Queue, Rank]:
        """For each parent, by the children that wait and are not at their own maximum."""
        least: dict[Queue, Rank] = {}
        for leaf, _, kind, _ in nexts:
            for queue, parent in pairwise(leaf.line):
                if queue.short(kind.size):
                    break
                held = self._scheduler.held_by(queue)
                least[parent] = min(held, least.get(parent, held))
        return least

    def _hold(self, leaf: Queue, container: Container, kind: Kind, placement: Placement) -> Hold:
        identity = container.application.id
        why = f"room is being kept for a larger container of {identity}, which others have passed for long enough"
        fit = self._scheduler.fit
        is_scattered = fit.is_scattered(kind) or not fit.has_room(placement, kind.size)
        # One that names its nodes is tried again only after this round, and the gates must stand until then.
        is_scattered |= container.ask is not None and container.ask.stall == SCATTERED
        return Hold.of(container, leaf, self._scheduler.capacity, kind, GATHERING, why, is_scattered=is_scattered)
