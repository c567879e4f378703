"""Caps on the applications that run side by side (QUEUE-4). The rest wait in ACCEPTED, and are let in in turn."""

from collections import Counter
from collections.abc import Iterator

from kubeyarn.core.application import Application
from kubeyarn.core.queues import Queue
from kubeyarn.core.tree import Tree

# A queue's own cap, or the one on a user there.
Cap = tuple[Queue, str | None]


def _most(cap: Cap) -> int | None:
    terms, user = cap[0].terms, cap[1]
    return terms.max_parallel if user is None else terms.max_parallel_of.get(user, terms.max_parallel_per_user)


class Parallel:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._running: Counter[Cap] = Counter()
        self._active: dict[Application, list[Cap]] = {}
        self._new: dict[Application, None] = {}
        self._waiting: dict[Cap, dict[Application, None]] = {}
        self._stopped_by: dict[Application, Cap] = {}
        self._eased: set[Cap] = set()

    def enter(self, application: Application, *, active: bool = False) -> None:
        """One that was let in before, in this queue or another, is never put out again."""
        if active or application.by_id or (application.attempt and application.attempt.last_container):
            self._activate(application)
        else:
            self._new[application] = None

    def leave(self, application: Application) -> bool:
        """Whether it had been let in."""
        self._new.pop(application, None)
        self._unpark(application)
        caps = self._active.pop(application, None)
        for cap in caps or ():
            self._running[cap] -= 1
            if not self._running[cap]:
                del self._running[cap]
            self._eased.add(cap)
        return caps is not None

    def recount(self) -> None:
        """After the tree has changed."""
        for application in [*self._active, *self._stopped_by]:
            self.enter(application, active=self.leave(application))

    def admit(self) -> Iterator[Application]:
        """Yields each application whose standing has changed."""
        eased, self._eased = self._eased, set()
        new, self._new = self._new, {}
        candidates = [*new, *(each for cap in eased for each in self._waiting.get(cap, ()))]
        for application in sorted(candidates, key=lambda each: (-each.priority, each.id)):
            if application in self._stopped_by and self._is_full(self._stopped_by[application]):
                continue
            self._unpark(application)
            if full := next(filter(self._is_full, self._caps(application)), None):
                self._waiting.setdefault(full, {})[application] = None
                self._stopped_by[application] = full
            else:
                self._activate(application)
            yield application

    def is_active(self, application: Application) -> bool:
        return application in self._active

    def obstacle(self, application: Application) -> str:
        if (cap := self._stopped_by.get(application)) is None:
            return ""
        own = "Of" if cap[1] in cap[0].terms.max_parallel_of else "PerUser"
        whose, field = ("", "") if cap[1] is None else (" of its user", own)
        return f"{cap[0]} runs at most {_most(cap)} applications{whose} at once (spec.maxParallelApplications{field})"

    def _caps(self, application: Application) -> list[Cap]:
        caps = (
            (queue, user) for queue in self._tree[application.queue].line for user in (None, application.profile.user)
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
