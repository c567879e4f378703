"""Limits how many applications run side by side (QUEUE-4).

The others wait in ACCEPTED. They are activated by priority, and then in order of submission.
"""

import heapq
from collections import Counter
from itertools import count

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.tree import Tree
from kubeyarn.core.records.endings import Verdict
from kubeyarn.core.steps import Steps

# A cap is a queue's limit on one user, or its limit on all users together if the user is None.
Cap = tuple[Queue, str | None]


def _limit_of(cap: Cap) -> int | None:
    queue, user = cap
    configuration = queue.configuration
    if user is None:
        return configuration.max_parallel
    return configuration.max_parallel_of.get(user, configuration.max_parallel_per_user)


class RunningApplicationLimits:
    """Decides which applications are active. Only those are granted containers.

    A new application is a candidate. `admit` either activates it, or makes it wait at a cap that is full. It becomes a
    candidate again when an application that counts against that cap leaves.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._running: Counter[Cap] = Counter()
        self._active: dict[Application, list[Cap]] = {}
        self._candidates: set[Application] = set()
        self._order: list[tuple[int, int, int, int, Application]] = []  # This heap may hold former candidates.
        self._serials = count()
        self._waiting: dict[Cap, dict[Application, None]] = {}
        self._stopped_by: dict[Application, Cap] = {}
        self._eased: set[Cap] = set()  # An application has left these, so those that wait there are tried again.
        self._recounts = 0  # Nothing is activated during a recount, because the counts are incomplete then.

    def enter(self, application: Application, *, active: bool = False) -> None:
        """Takes an application. One that was active before, in this queue or another, is never made to wait again."""
        has_succeeded = application.totals.endings.counts[Verdict.SUCCEEDED]  # Those containers may be gone by now.
        was_granted = application.attempt and application.attempt.last_container
        if active or has_succeeded or was_granted or application.containers.by_id:
            self._activate(application)
        else:
            self._add_candidate(application)

    def leave(self, application: Application) -> bool:
        """Removes an application, and says whether it was active."""
        self._candidates.discard(application)
        self._stop_waiting(application)
        caps = self._active.pop(application, None)
        for cap in caps or ():
            self._running[cap] -= 1
            if not self._running[cap]:
                del self._running[cap]
            self._eased.add(cap)
        return caps is not None

    def recount(self) -> Steps[None]:
        """Counts every application against its caps again, after the tree has changed."""
        self._recounts += 1
        for application in [*self._active, *self._stopped_by]:
            if application in self._active or application in self._stopped_by:
                self.enter(application, active=self.leave(application))
            yield
        self._recounts -= 1

    def next_candidate(self) -> Application | None:
        """Takes the next application that is new, or that waits at a cap that may no longer be full."""
        if self._recounts:
            return None
        while self._eased:
            for application in self._waiting.get(self._eased.pop(), ()):
                self._add_candidate(application)
        while self._order:
            if (application := heapq.heappop(self._order)[-1]) in self._candidates:
                self._candidates.remove(application)
                return application
        return None

    def admit(self, application: Application) -> bool:
        """Activates a candidate if its caps allow it. Gives False if it still waits at the same cap."""
        if application in self._stopped_by and self._is_full(self._stopped_by[application]):
            return False
        self._stop_waiting(application)
        if full := next(filter(self._is_full, self._caps(application)), None):
            self._waiting.setdefault(full, {})[application] = None
            self._stopped_by[application] = full
        else:
            self._activate(application)
        return True

    def is_active(self, application: Application) -> bool:
        return application in self._active

    def stopped_at(self, application: Application) -> Queue | None:
        """Gives the queue at whose cap the application waits, if it does."""
        return cap[0] if (cap := self._stopped_by.get(application)) else None

    def obstacle(self, application: Application) -> str:
        """Says which cap the application waits at, or gives "" if there is none."""
        if (cap := self._stopped_by.get(application)) is None:
            return ""
        queue, user = cap
        start = f"{queue} runs at most {_limit_of(cap)} applications"
        if user is None:
            return f"{start} at once (spec.maxParallelApplications)"
        suffix = "Of" if user in queue.configuration.max_parallel_of else "PerUser"
        return f"{start} of its user at once (spec.maxParallelApplications{suffix})"

    def _add_candidate(self, application: Application) -> None:
        if application not in self._candidates:
            self._candidates.add(application)
            rank = -application.priority, application.id.cluster_timestamp, application.id.sequence
            heapq.heappush(self._order, (*rank, next(self._serials), application))

    def _caps(self, application: Application) -> list[Cap]:
        """Gives the caps that are set for this application, in its queue and in that queue's ancestors."""
        caps = (
            (queue, user)
            for queue in self._tree[application.queue].lineage
            for user in (None, application.profile.user)
        )
        return [cap for cap in caps if _limit_of(cap) is not None]

    def _is_full(self, cap: Cap) -> bool:
        return (most := _limit_of(cap)) is not None and self._running[cap] >= most

    def _activate(self, application: Application) -> None:
        self._active[application] = self._caps(application)
        self._running.update(self._active[application])

    def _stop_waiting(self, application: Application) -> None:
        if cap := self._stopped_by.pop(application, None):
            del self._waiting[cap][application]
            if not self._waiting[cap]:
                del self._waiting[cap]
