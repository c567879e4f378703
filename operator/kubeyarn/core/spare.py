"""Warm pods hold only room that no container wants, so they are on no books and never make one wait."""

from collections import defaultdict

from kubeyarn.core.ledger import Ledger
from kubeyarn.core.resources import Resource
from kubeyarn.core.rooms import Room


class Spare:
    """What is left just now, shared out to those who ask first."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._taken: defaultdict[Room, Resource] = defaultdict(Resource)

    def take(self, queue: str, label: str, size: Resource, count: int) -> int:
        """How many of these fit under each maximum above the queue, and on the label's nodes."""
        ledger, size = self._ledger, self._ledger.counted(size)
        rooms: list[Room] = [*ledger.tree[queue].line, ledger.capacity.pool(label)]
        for taken in range(count):
            if any(room.short(size, room.used + self._taken[room]) for room in rooms):
                return taken
            for room in rooms:
                self._taken[room] += size
        return count
