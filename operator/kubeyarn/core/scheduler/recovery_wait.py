"""Keeps applications from losing their turn when the operator restarts.

A Hadoop master's asks are not stored, so they are unknown until it registers again and repeats them. A leaf queue in
which such asks waited grants nothing until then, or younger applications would take the capacity.
"""

import math
from collections import defaultdict
from collections.abc import Callable

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.scheduler.scheduler import Scheduler

# This is YARN's work-preserving-recovery.scheduling-wait-ms, during which YARN grants nothing in any queue.
SCHEDULING_WAIT_SECONDS = 10


class RecoveryWait:
    """Pauses each such queue until all of its awaited masters have called, or the wait has run out."""

    def __init__(self, scheduler: Scheduler, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._clock = clock
        self._awaited: defaultdict[Queue, set[Application]] = defaultdict(set)
        self._until = math.inf

    def begin(self, application: Application) -> None:
        """Pauses the application's queue, because the restart lost its master's asks."""
        leaf = self._scheduler.tree[application.queue]
        self._scheduler.pause(leaf, is_paused=True)
        self._awaited[leaf].add(application)

    def start_clock(self) -> None:
        """Starts the wait. Call it once masters can connect, since a large cluster's recovery outlasts the wait."""
        self._until = self._clock() + SCHEDULING_WAIT_SECONDS

    def end(self, application: Application) -> None:
        """Notes that the application's master has sent its asks again."""
        if self._awaited and (leaf := self._scheduler.tree.get(application.queue)) and leaf in self._awaited:
            self._awaited[leaf].discard(application)
            if not self._awaited[leaf]:
                self._reopen(leaf)

    def tick(self) -> None:
        if self._clock() >= self._until:
            for leaf in list(self._awaited):
                self._reopen(leaf)

    def _reopen(self, leaf: Queue) -> None:
        del self._awaited[leaf]
        self._scheduler.pause(leaf, is_paused=False)
