"""In a rush of new containers, the writes that nothing rests on wait, so that the API server starts pods instead."""

import math
import time
from collections import deque
from collections.abc import Callable

from kubeyarn.core.container import Container

# A rush is so many new containers within so many seconds.
RUSH_CONTAINERS, RUSH_SECONDS = 50, 10
# The longest that a status waits after the grant, and that an ended container waits to be tidied away.
STATUS_SECONDS, TIDY_SECONDS = 10, 300
# Each takes memory here and in etcd. Kubernetes' own bound on ended pods is 12,500.
MOST_UNTIDY = 10_000
# Tidying goes at this pace, so that a new container does not queue behind all of it.
TIDIED_PER_TICK = 50


class Rush:
    def __init__(self, wake: Callable[[Container], None], clock: Callable[[], float] = time.time) -> None:
        self._wake = wake
        self._clock = clock
        self._arrivals = deque([-math.inf] * RUSH_CONTAINERS, RUSH_CONTAINERS)
        self._untidy: dict[Container, None] = {}
        self._spared: set[str] = set()

    @property
    def is_on(self) -> bool:
        return self._clock() - self._arrivals[0] < RUSH_SECONDS

    def count(self) -> None:
        self._arrivals.append(self._clock())

    def status_wait(self, container: Container) -> float:
        """How much longer its status may wait for the next one to take its place."""
        return self._left(container.granted_at, STATUS_SECONDS)

    def puts_off(self, container: Container) -> bool:
        """Whether this ended container stays as it is for now. It is woken when its turn comes."""
        may_stay = len(self._untidy) < MOST_UNTIDY and container.application.profile.namespace not in self._spared
        if may_stay and self._left(container.finished_at, TIDY_SECONDS):
            self._untidy[container] = None
        return container in self._untidy

    def spare(self, namespace: str) -> None:
        """For one whose ResourceQuota has refused something: it may count what has ended."""
        if namespace not in self._spared:
            self._spared.add(namespace)
            for container in [each for each in self._untidy if each.application.profile.namespace == namespace]:
                del self._untidy[container]
                self._wake(container)

    def tick(self) -> None:
        for _ in range(min(len(self._untidy), TIDIED_PER_TICK)):
            if self._left((oldest := next(iter(self._untidy))).finished_at, TIDY_SECONDS):
                return
            del self._untidy[oldest]
            self._wake(oldest)

    def _left(self, since: float | None, seconds: float) -> float:
        return max((since or 0) + seconds - self._clock(), 0) if self.is_on else 0
