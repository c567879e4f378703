"""Caps on the applications that run side by side (QUEUE-4). The rest wait in ACCEPTED, and are let in in turn."""

import heapq
from collections import Counter
from itertools import count

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.tree import Tree
from kubeyarn.core.records.endings import Verdict
from kubeyarn.core.steps import Steps

# A queue's own cap, or the one on a user there.
Cap = tuple[Queue, str | None]


def _most(cap: Cap) -> int | None:
    configuration, user = cap[0].configuration, cap[1]
    return (
        configuration.max_parallel
        if user is None
        else configuration.max_parallel_of.get(user, configuration.max_parallel_per_user)
    )


class RunningApplicationLimits:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._running: Counter[Cap] = Counter()
        self._active: dict[Application, list[Cap]] = {}
        self._candidates: set[Application] = set()
        self._order: list[tuple[int, int, int, int, Application]] = []  # A heap, which may hold former candidates.
        self._serials = count()
        self._waiting: dict[Cap, dict[Application, None]] = {}
        self._stopped_by: dict[Application, Cap] = {}
        self._eased: set[Cap] = set()
        self._recounts = 0  # Nobody is let in while one is under way, since the counts are not whole.

    def enter(self, application: Application, *, active: bool = False) -> None:
        """One that was let in before, in this queue or another, is never put out again."""
        has_succeeded = application.totals.endings.counts[Verdict.SUCCEEDED]  # Such containers may have gone.
        if (
            active
            or has_succeeded
            or (application.attempt and application.attempt.last_container)
            or application.containers.by_id
        ):
            self._activate(application)
        else:
            self._add_candidate(application)

    def leave(self, application: Application) -> bool:
        """Whether it had been let in."""
        self._candidates.discard(application)
        self._unpark(application)
        caps = self._active.pop(application, None)
        for cap in caps or ():
            self._running[cap] -= 1
            if not self._running[cap]:
                del self._running[cap]
            self._eased.add(cap)
        return caps is not None

    def recount(self) -> Steps[None]:
        """After the tree has changed."""
        self._recounts += 1
        for application in [*self._active, *self._stopped_by]:
            if application in self._active or application in self._stopped_by:
                self.enter(application, active=self.leave(application))
            yield
        self._recounts -= 1

    def next_candidate(self) -> Application | None:
        """The next one that is new, or whose cap may have room now."""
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
        """Lets a candidate in if its caps allow. Says whether its standing has changed."""
        if application in self._stopped_by and self._is_full(self._stopped_by[application]):
            return False
        self._unpark(application)
        if full := next(filter(self._is_full, self._caps(application)), None):
            self._waiting.setdefault(full, {})[application] = None
            self._stopped_by[application] = full
        else:
            self._activate(application)
        return True

    def is_active(self, application: Application) -> bool:
        return application in self._active

    def obstacle(self, application: Application) -> str:
        if (cap := self._stopped_by.get(application)) is None:
            return ""
        own = "Of" if cap[1] in cap[0].configuration.max_parallel_of else "PerUser"
        whose, field = ("", "") if cap[1] is None else (" of its user", own)
        return f"{cap[0]} runs at most {_most(cap)} applications{whose} at once (spec.maxParallelApplications{field})"

    def _add_candidate(self, application: Application) -> None:
        if application not in self._candidates:
            self._candidates.add(application)
            rank = -application.priority, application.id.cluster_timestamp, application.id.sequence
            heapq.heappush(self._order, (*rank, next(self._serials), application))

    def _caps(self, application: Application) -> list[Cap]:
        caps = (
            (queue, user)
            for queue in self._tree[application.queue].lineage
            for user in (None, application.profile.user)
        )
        return [cap for cap in caps if _most(cap) is not None]

    def _is_full(self, cap: Cap) -> bool:
        return (most := _most(cap)) is not None and self._running[cap] >= most

    def _activate(self, application: Application) -> None:
        self._active[application] = self._caps(application)
        self._running.update(self._active[application])

    def _unpark(self, application: Application) -> None:
        if cap := self._stopped_by.pop(application, None):
            del self._waiting[cap][application]
            if not self._waiting[cap]:
                del self._waiting[cap]
