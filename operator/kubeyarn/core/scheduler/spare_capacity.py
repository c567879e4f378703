"""Finds capacity for warm pods.

They use only what no container wants, so they count against no queue and never make a container wait.
"""

from collections import defaultdict

from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.usage_tracker import UsageTracker


class SpareCapacity:
    """Shares out the capacity that is free at this moment, first come, first served."""

    def __init__(self, tracker: UsageTracker) -> None:
        self._tracker = tracker
        self._taken: defaultdict[Usage, Resource] = defaultdict(Resource)

    def take(self, queue: str, label: str, size: Resource, count: int) -> int:
        """Takes capacity for up to `count` pods, and gives how many fit.

        They must fit within the maxima of the queue and its ancestors, and on the nodes that have this label.
        """
        tracker, size = self._tracker, self._tracker.counted(size)
        usages: list[Usage] = [*tracker.tree[queue].bounds(label), tracker.capacity.pool(label)]
        for taken in range(count):
            if any(usage.lacks(size, usage.used + self._taken[usage]) for usage in usages):
                return taken
            for usage in usages:
                self._taken[usage] += size
        return count
