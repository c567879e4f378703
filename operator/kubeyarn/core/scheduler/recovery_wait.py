"""After a restart, a leaf waits for masters whose asks waited there, or younger applications would take their turn."""

import math
from collections import defaultdict
from collections.abc import Callable

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.scheduler.scheduler import Scheduler

# YARN's work-preserving-recovery.scheduling-wait-ms, for which it grants nothing anywhere.
SCHEDULING_WAIT_SECONDS = 10


class RecoveryWait:
    def __init__(self, scheduler: Scheduler, clock: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._clock = clock
        self._awaited: defaultdict[Queue, set[Application]] = defaultdict(set)
        self._until = math.inf

    def begin(self, application: Application) -> None:
        leaf = self._scheduler.tree[application.queue]
        self._scheduler.pause(leaf, is_paused=True)
        self._awaited[leaf].add(application)

    def start_clock(self) -> None:
        """Once masters can call: a large cluster's recovery outlasts the wait."""
        self._until = self._clock() + SCHEDULING_WAIT_SECONDS

    def end(self, application: Application) -> None:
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
