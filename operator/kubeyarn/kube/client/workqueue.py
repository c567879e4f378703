"""A work queue in the manner of client-go's: it runs a job for each key that is added, until the job succeeds.

A key that is added several times while it waits runs once. A key never has two jobs at a time: if it is added while its
job runs, it runs again afterwards. A job that fails is tried again with exponential backoff.
"""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from kubeyarn.kube.client.api import FAILURES, ApiError, LeaseLost
from kubeyarn.kube.client.fair_queue import FairQueue, Flow
from kubeyarn.together import first_to_end

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 0.02
LAST_RETRY_SECONDS = 10

K = TypeVar("K", bound=Hashable)


class Later(Exception):
    """A job raises this to be run again after some seconds. With no time given, it backs off as after a failure."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds


class WorkQueue(Generic[K]):
    """Holds the keys that need a job. `flow_of` says whose a key is, so that namespaces and applications take turns."""

    def __init__(self, flow_of: Callable[[K], Flow] = lambda key: Flow()) -> None:
        self._flow_of = flow_of
        self._ready: FairQueue[K] = FairQueue()
        self._dirty: set[K] = set()
        self._running: set[K] = set()
        self._failures: dict[K, int] = {}
        self._timers: dict[K, asyncio.TimerHandle] = {}

    def add(self, key: K) -> None:
        if key not in self._dirty:
            self._dirty.add(key)
            if key not in self._running:
                self._ready.put(key, self._flow_of(key))

    async def serve(self, job: Callable[[K], Awaitable[None]], workers: int) -> None:
        """Runs jobs until it is cancelled, at most `workers` at a time for one namespace.

        There are twice as many workers in all, so that one namespace's slow writes do not block the others.
        """
        await first_to_end(*(self._work(job, workers) for _ in range(2 * workers)))

    async def _work(self, job: Callable[[K], Awaitable[None]], per_namespace: int) -> None:
        while True:
            async with self._ready.turn(per_namespace) as key:
                self._dirty.remove(key)
                self._running.add(key)
                await self._try(job, key)
                self._running.remove(key)
                if key in self._dirty:
                    self._ready.put(key, self._flow_of(key))
                # A job with nothing to write never yields, and thousands of them would stall the loop.
                await asyncio.sleep(0)

    async def _try(self, job: Callable[[K], Awaitable[None]], key: K) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()
        try:
            await job(key)
            self._failures.pop(key, None)
        except Later as later:
            self._retry(key, later.seconds)
        except FAILURES as error:
            if not (isinstance(error, ApiError) and error.outdated):
                log.warning("Will try %s again: %r", key, error)
            self._retry(key)
        except LeaseLost:
            raise
        except Exception:
            log.exception("Will try %s again", key)
            self._retry(key)

    def _retry(self, key: K, seconds: float | None = None) -> None:
        if seconds is None:
            failures = self._failures[key] = min(self._failures.get(key, 0) + 1, 20)
            seconds = min(FIRST_RETRY_SECONDS * 2**failures, LAST_RETRY_SECONDS) * random.uniform(0.5, 1)
        self._timers[key] = asyncio.get_running_loop().call_later(seconds, self.add, key)
