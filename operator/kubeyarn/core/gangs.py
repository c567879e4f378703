"""Keeps small requests from starving a gang, without keeping room idle for one that could not use it.

A gang lets others pass for as long as it would not fit even without them. Once only those who passed it are in its
way, no more may pass.
"""

import math
from collections import defaultdict
from collections.abc import Callable

from kubeyarn.core import holds
from kubeyarn.core.application import Application
from kubeyarn.core.asks import Ask
from kubeyarn.core.holds import Hold, Wait
from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import GATHERING
from kubeyarn.core.resources import Resource
from kubeyarn.core.rooms import Room
from kubeyarn.core.scheduler import Scheduler
from kubeyarn.core.steps import Steps, in_order

SCATTERED = "the room that is free does not hold them, node by node"


class Gangs:
    def __init__(self, scheduler: Scheduler, limits: Limits, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._limits = limits
        self._clock = clock
        self._waits: dict[Ask, Wait] = {}

    def holds(self) -> Steps[list[Hold]]:
        scheduler, serial, waits = self._scheduler, self._scheduler.ledger.serial(), {}
        for application in list(scheduler.asking):
            for ask in application.gangs:
                if ask.is_whole and scheduler.needs_only_room(ask):
                    waits[ask] = self._waits.get(ask) or Wait(serial, self._limits.gang_hold)
            yield
        self._waits = waits
        wanted = yield from self._wanted()
        in_turn = yield from in_order(wanted, lambda ask: _turn(wanted[ask].claimant.application))
        for ask in waits.keys() - wanted.keys():
            waits[ask].holding_since = None
        return (yield from holds.kept(((waits[ask], [wanted[ask]]) for ask in in_turn), self._clock(), serial))

    def _wanted(self) -> Steps[dict[Ask, Hold]]:
        """Goes back through the grants once, from the gang that has waited least to the one that has waited most."""
        ledger, wanted = self._scheduler.ledger, {}
        passed: defaultdict[Room, Resource] = defaultdict(Resource)
        granted = list(ledger.holding) if self._waits else []
        for ask, wait in sorted(self._waits.items(), key=lambda item: -item[1].serial):
            while granted and ledger.holding.get(granted[-1], math.inf) > wait.serial:
                if (container := granted.pop()) in ledger.holding:
                    for room in ledger.rooms(container):
                        passed[room] += container.size
                yield
            if ask.containers and (hold := self._hold(ask, lambda room: room.used - passed[room])):
                wanted[ask] = hold
            yield
        return wanted

    def _hold(self, ask: Ask, without_them: Callable[[Room], Resource]) -> Hold | None:
        scheduler, application = self._scheduler, ask.first.application
        kind, leaf = scheduler.kind_of(ask), scheduler.tree[application.queue]
        pool, size = scheduler.capacity.pool(kind.label), scheduler.ledger.counted(ask.key.size)
        if any(room.short(kind.size, without_them(room)) for room in (*leaf.line, pool)):
            return None
        if not scheduler.capacity.holds(ask.key.placement, size, ask.count, without_them):
            return None
        fits_now = scheduler.capacity.holds(ask.key.placement, size, ask.count, lambda room: room.used)
        # One that has just come to fit is tried again after this round, and the gates must stand until then.
        is_scattered = not fits_now or ask.stall == SCATTERED
        why = f"room is being kept for a gang of {application.id}, which others have passed for long enough"
        return Hold.of(ask.first, leaf, scheduler.capacity, kind, GATHERING, why, is_scattered=is_scattered)


def _turn(application: Application) -> tuple[int, ...]:
    return -application.priority, application.id.cluster_timestamp, application.id.sequence
