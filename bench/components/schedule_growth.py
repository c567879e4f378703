"""Measures the core's CPU for one grant in a large cluster, against one with a tenth of its applications and queues.

Both clusters run on a virtual clock, end containers at the same rate, and tick as often as the operator does. So a
grant's cost includes its share of the ticks, and of the rounds of preemption and reservation that they begin.
"""

import gc
import random
import statistics
import time
from itertools import chain

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, Profile
from kubeyarn.core.model.container import Container, PodReport
from kubeyarn.core.model.group import Group
from kubeyarn.core.queues.configuration import QueueConfiguration
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.ids import Epoch
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import Phase
from kubeyarn.kube.controllers.wiring import TICK_SECONDS
from kubeyarn.runtime.settings import Settings

TARGET = 2.0
APPLICATIONS, QUEUES = 10_000, 1000
FAN_OUT, GRANTS, ROUNDS = 10, 2000, 7
# This is about the most that the operator's one thread sustains. It decides how many grants share one tick.
ENDINGS_PER_SECOND = 50
SIZES = [Resource(memory=512 * step, vcores=vcores) for step in range(1, 9) for vcores in range(1, 5)]
_RUNNING = PodReport(phase=Phase.RUNNING)
_DONE = PodReport(phase=Phase.RUNNING, ending=Ending(0, ""), over=True)


class _FullCluster:
    """A cluster in which every application waits for more, so each ending leads to a choice among them all."""

    def __init__(self, applications: int, queues: int) -> None:
        self._random = random.Random(0)
        self._dirty: dict[object, None] = {}
        self._running: list[Container] = []
        self._now, self._next_tick = 0.0, TICK_SECONDS
        self._cluster = cluster = Cluster(Epoch(0, 1), Settings().limits(), lambda: self._now, self._dirty.setdefault)
        cluster.set_capacity(Resource(memory=2304 * 2 * applications, vcores=5 * applications))
        cluster.set_queues(tree := _tree(queues))
        leaves = sorted(tree.keys() - {each.parent for each in tree.values()})
        for number in range(applications):
            group = Group("work", 100_000, 0, self._random.choice(SIZES))
            queue, profile = leaves[number % len(leaves)], Profile(user=f"user-{self._random.randrange(5)}")
            identity = cluster.ids.new()
            cluster.submit(Application(str(number), identity, queue, 0, profile, groups={"work": group}))
        self._settle()

    def microseconds_per_grant(self) -> float:
        """Includes the ticks, and the ending that freed the capacity, since that reorders the waiting applications."""
        running, grants = self._running, 0
        gc.collect()
        began = time.process_time()
        while grants < GRANTS:
            index = self._random.randrange(len(running))
            running[index], running[-1] = running[-1], running[index]
            if (container := running.pop()).ending:  # It was preempted.
                continue
            self._cluster.report(container, _DONE)
            grants += self._settle() + self._advance_clock()
        return (time.process_time() - began) / grants * 10**6

    def _advance_clock(self) -> int:
        """Lets the time between two endings go by, and ticks if that is due. Says how many were granted."""
        self._now += 1 / ENDINGS_PER_SECOND
        if self._now < self._next_tick:
            return 0
        self._next_tick += TICK_SECONDS
        for _ in chain(self._cluster.tick(), self._cluster.schedule()):
            pass
        return self._settle()

    def _settle(self) -> int:
        """Plays Kubernetes: stores every change, and starts and stops pods, at once. Says how many were granted."""
        cluster, before = self._cluster, len(self._running)
        while self._dirty:
            changes = list(self._dirty)
            self._dirty.clear()
            for each in changes:
                if isinstance(each, Application):
                    attempt, endings = each.attempt_number, each.totals.endings.counted
                    cluster.application_stored(each, state=each.state, attempt=attempt, endings=endings)
                elif isinstance(each, Container) and each.ending:
                    cluster.ending_stored(each)
                elif isinstance(each, Container) and each.stopping:
                    cluster.report(each, _DONE)
                elif isinstance(each, Container) and each.id and not each.in_store.exists:
                    cluster.container_stored(each)
                    cluster.report(each, _RUNNING)
                    self._running.append(each)
            for _ in cluster.schedule():
                pass
        return len(self._running) - before


def _tree(count: int) -> dict[str, QueueConfiguration]:
    """Builds a tree of queues, in which every other queue is fair and every fifth has user limits."""
    return {
        f"q{number}": QueueConfiguration(
            parent="root" if number < FAN_OUT else f"q{number // FAN_OUT - 1}",
            guarantee_percent=100 / FAN_OUT,
            maximum_percent=50,
            is_fair=number % 2 == 0,
            min_user_percent=25 if number % 5 == 0 else 100,
        )
        for number in range(count)
    }


def measure() -> tuple[float, float]:
    """Gives the median microseconds of both sides. The first round only warms up."""
    large, small = _FullCluster(APPLICATIONS, QUEUES), _FullCluster(APPLICATIONS // 10, QUEUES // 10)
    rounds = [(large.microseconds_per_grant(), small.microseconds_per_grant()) for _ in range(ROUNDS + 1)][1:]
    ours, baseline = map(statistics.median, zip(*rounds, strict=True))
    return ours, baseline
