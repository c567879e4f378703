"""Decides whose work is done next, so that a flood of work from one tenant delays another by only a turn."""

import asyncio
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Generic, NamedTuple, TypeVar

# While other work waits, tidying still gets one turn in this many. Otherwise ended objects would pile up in etcd.
TIDYING_EVERY = 4

K = TypeVar("K")


class Flow(NamedTuple):
    """Says whose work a key is, like a flow in the API server's own priority and fairness."""

    namespace: str | None = None
    application: Hashable = None
    is_tidying: bool = False  # Tidying is the cleanup of what has ended. Nobody waits for it.


class _RoundRobin(Generic[K]):
    """Namespaces take turns, and within each its applications do. An application's own work stays in order."""

    def __init__(self) -> None:
        self.namespaces: OrderedDict[str | None, OrderedDict[Hashable, deque[K]]] = OrderedDict()

    def put(self, key: K, flow: Flow) -> None:
        self.namespaces.setdefault(flow.namespace, OrderedDict()).setdefault(flow.application, deque()).append(key)

    def take(self, namespace: str | None) -> K:
        applications = self.namespaces.pop(namespace)
        application, keys = applications.popitem(last=False)
        key = keys.popleft()
        if keys:
            applications[application] = keys
        if applications:
            self.namespaces[namespace] = applications
        return key


class FairQueue(Generic[K]):
    """Hands out keys by round robin, and prefers the work that someone waits for to tidying."""

    def __init__(self) -> None:
        self._awaited: _RoundRobin[K] = _RoundRobin()
        self._tidying: _RoundRobin[K] = _RoundRobin()
        self._running: Counter[str | None] = Counter()
        self._turns = 0
        self._changed = asyncio.Event()
        self._taking = asyncio.Lock()  # With this, a new key wakes only one idle worker.

    def put(self, key: K, flow: Flow) -> None:
        (self._tidying if flow.is_tidying else self._awaited).put(key, flow)
        self._changed.set()

    @asynccontextmanager
    async def turn(self, per_namespace: int) -> AsyncIterator[K]:
        """Waits for the next key of a namespace that has fewer than `per_namespace` keys in progress."""
        async with self._taking:
            while (found := self._next(per_namespace)) is None:
                self._changed.clear()
                await self._changed.wait()
        namespace, key = found
        self._running[namespace] += 1
        try:
            yield key
        finally:
            self._running[namespace] -= 1
            self._changed.set()

    def _next(self, per_namespace: int) -> tuple[str | None, K] | None:
        is_tidyings_turn = self._turns % TIDYING_EVERY == TIDYING_EVERY - 1
        for ring in (self._tidying, self._awaited) if is_tidyings_turn else (self._awaited, self._tidying):
            for namespace in ring.namespaces:
                if self._running[namespace] < per_namespace:
                    self._turns += 1
                    return namespace, ring.take(namespace)
        return None
