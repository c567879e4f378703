"""Keeps small asks from starving a larger one whose turn it is, as YARN's reserved containers do."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from kubeyarn.core.asks import Ask
from kubeyarn.core.claims import Placing
from kubeyarn.core.container import Container
from kubeyarn.core.holds import Hold, Wait
from kubeyarn.core.limits import Limits
from kubeyarn.core.lineup import Rank
from kubeyarn.core.queues import GATHERING, Queue
from kubeyarn.core.resources import Resource
from kubeyarn.core.rooms import Room
from kubeyarn.core.scheduler import Scheduler


class LargeAsks:
    def __init__(self, scheduler: Scheduler, limits: Limits, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._limits = limits
        self._clock = clock
        self._waits: dict[Container, Wait] = {}

    def holds(self, placing: Placing, beside: Iterable[Hold]) -> list[Hold]:
        """None is in a queue in which room is already kept for another."""
        scheduler, ledger, now = self._scheduler, self._scheduler.ledger, self._clock()
        asks = {leaf: ask for leaf in scheduler.tree if (ask := self._next_in(leaf, placing))}
        self._waits = {
            ask.first: self._waits.get(ask.first) or Wait(ledger.serial(), self._limits.gang_hold)
            for ask in asks.values()
        }
        least, kept, holds = self._least_held(asks), {queue for hold in beside for queue in hold.queues}, []
        for leaf, ask in sorted(asks.items(), key=lambda item: self._waits[item[1].first].holding_since is None):
            wait, hold = self._waits[ask.first], self._hold(leaf, ask)
            # The room that is kept comes out of its rivals' use, so they are weighed only at the start.
            is_next = wait.holding_since is not None or all(
                scheduler.held_by(queue) <= least[parent] for queue, parent in pairwise(hold.queues) if parent in least
            )
            if not (is_next and kept.isdisjoint(hold.queues) and self._was_passed(ask, hold, wait)):
                wait.holding_since = None
            elif wait.keeps(now, ledger.serial()):
                holds.append(hold)
                kept.update(hold.queues)
        return holds

    def _next_in(self, leaf: Queue, placing: Placing) -> Ask | None:
        """The first application's smallest, since that would take whatever was kept for a larger one of its own."""
        scheduler, total = self._scheduler, self._scheduler.ledger.total
        asking = [each for each in leaf.applications if each.asks] if leaf.limits else []
        for application in sorted(asking, key=scheduler.rank_of):
            for ask in sorted(application.asks.values(), key=lambda ask: (ask.key.size.share_of(total), ask.key.rank)):
                is_ordinary = not ask.is_gang and ask.first.id is None
                if is_ordinary and not self._is_held_back(leaf, ask) and self._could_run(leaf, ask, placing):
                    return ask
        return None

    def _is_held_back(self, leaf: Queue, ask: Ask) -> bool:
        application, kind = ask.first.application, self._scheduler.kind_of(ask)
        user = leaf.users.get(application.profile.user)
        is_capped = (user and user.obstacle) or any(queue.short_for_master(kind) for queue in leaf.line)
        return bool(is_capped) or not self._scheduler.is_in_line(application, is_master=kind.is_master)

    def _could_run(self, leaf: Queue, ask: Ask, placing: Placing) -> bool:
        """If all the room were free."""
        capacity, kind = self._scheduler.capacity, self._scheduler.kind_of(ask)
        if any(room.short(kind.size, Resource()) for room in (*leaf.line, capacity.pool(kind.label))):
            return False
        placement = placing(ask.first)
        return placement is not None and capacity.has_node_for(placement)

    def _least_held(self, asks: dict[Queue, Ask]) -> dict[Queue, Rank]:
        """For each parent, by the children that wait and are not at their own maximum."""
        least: dict[Queue, Rank] = {}
        for leaf, ask in asks.items():
            size = self._scheduler.kind_of(ask).size
            for queue, parent in pairwise(leaf.line):
                if queue.short(size):
                    break
                held = self._scheduler.held_by(queue)
                least[parent] = min(held, least.get(parent, held))
        return least

    def _hold(self, leaf: Queue, ask: Ask) -> Hold:
        kind, identity = self._scheduler.kind_of(ask), ask.first.application.id
        why = f"room is being kept for a larger container of {identity}, which others have passed for long enough"
        # What its own queues lack is not kept from the rest of the cluster.
        is_capped = any(queue.short(kind.size) for queue in leaf.line)
        pool = Room() if is_capped else self._scheduler.capacity.pool(kind.label)
        return Hold.of(ask.first, leaf, pool, kind, GATHERING, why, is_scattered=False)

    def _was_passed(self, ask: Ask, hold: Hold, wait: Wait) -> bool:
        """Whether it lacks room, and only smaller ones that passed it are in its way."""
        scheduler, ledger, kind = self._scheduler, self._scheduler.ledger, self._scheduler.kind_of(ask)
        passers = [
            container
            for queue in hold.queues[-1].descendants()
            for application in queue.applications.keys() - {ask.first.application}
            for container in application.by_id.values()
            if ledger.holding.get(container, 0) > wait.serial
            and any(0 < container.size.of(name) < kind.size.of(name) for name in hold.names)
        ]
        return bool(passers) and not any(
            room.short(kind.size, room.used - sum((c.size for c in passers if room in ledger.rooms(c)), Resource()))
            for room in (*hold.queues, scheduler.capacity.pool(kind.label))
            if room.short(kind.size)
        )
