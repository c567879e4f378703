"""Runs the core's scheduler: after each change, and within an allocate call that warm pods can answer."""

import asyncio
import time
from collections.abc import Awaitable

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.controllers.warm_pods import WarmPods

# An allocate call waits this long for its warm pods. Those that take longer come with a later call.
ANSWER_SECONDS = 1
# This is longer than the slice of other work, since every start waits for the scheduler.
SLICE_SECONDS = 0.02


class SchedulingLoop:
    """Lets the scheduler run a slice at a time, and offers each container that it grants a warm pod."""

    def __init__(self, cluster: Cluster, queues: QueueSpecs, is_due: asyncio.Event, warm_pods: WarmPods) -> None:
        self._cluster = cluster
        self._queues = queues
        self._is_due = is_due
        self._warm_pods = warm_pods
        self._granted: list[Container] = []
        cluster.on_grant = self._granted.append

    async def run(self) -> None:
        while True:
            await self._is_due.wait()
            self._schedule()
            await asyncio.sleep(0)

    def hurry(self, application: Application) -> Awaitable[None] | None:
        """If some of its asks can get a warm pod now, gives a short wait for those containers to be ready."""
        if not self._warm_pods.has_any(application):
            return None
        taken = [each for each in self._schedule() if each.application is application]
        return self._warm_pods.pools.until(lambda: all(map(_is_settled, taken)), ANSWER_SECONDS) if taken else None

    def _schedule(self) -> list[Container]:
        """Schedules for one slice, and gives the containers that got a warm pod."""
        self._queues.settle()
        until = time.perf_counter() + SLICE_SECONDS
        for _ in self._cluster.schedule():
            if time.perf_counter() > until:
                self._is_due.set()
                break
        else:
            self._is_due.clear()
        taken = [each for each in self._granted if each.has_agent and self._warm_pods.take(each)]
        self._granted.clear()
        return taken


def _is_settled(container: Container) -> bool:
    registration = container.application.registration
    return bool(container.stopping or container.ending or not registration or container in registration.ready)
