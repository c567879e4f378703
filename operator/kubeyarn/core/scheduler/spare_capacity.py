"""Warm pods hold only room that no container wants, so they are on no books and never make one wait."""

from collections import defaultdict

from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.usage_tracker import UsageTracker


class SpareCapacity:
    """What is left just now, shared out to those who ask first."""

    def __init__(self, tracker: UsageTracker) -> None:
        self._tracker = tracker
        self._taken: defaultdict[Usage, Resource] = defaultdict(Resource)

    def take(self, queue: str, label: str, size: Resource, count: int) -> int:
        """How many of these fit under each maximum above the queue, and on the label's nodes."""
        tracker, size = self._tracker, self._tracker.counted(size)
        usages: list[Usage] = [*tracker.tree[queue].lineage, tracker.capacity.pool(label)]
        for taken in range(count):
            if any(usage.lacks(size, usage.used + self._taken[usage]) for usage in usages):
                return taken
            for usage in usages:
                self._taken[usage] += size
        return count
