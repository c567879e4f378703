"""Runs the core's scheduler: after each change, and within an allocate call that idle or warm pods can answer."""

import asyncio
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from itertools import filterfalse

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.controllers.containers.pod_reports import PodReports
from kubeyarn.kube.controllers.warm_pods import WarmPods
from kubeyarn.kube.tracked import Index

# An allocate call waits this long for its idle and warm pods. Those that take longer come with a later call.
ANSWER_SECONDS = 1
# This is longer than the slice of other work, since every start waits for the scheduler.
SLICE_SECONDS = 0.02


@dataclass(eq=False)
class SchedulingLoop:
    """Lets the scheduler run a slice at a time, and gives each container that it grants an idle or a warm pod."""

    cluster: Cluster
    index: Index
    queues: QueueSpecs
    is_due: asyncio.Event
    pods: PodReports
    warm_pods: WarmPods
    _granted: list[Container] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.cluster.on_grant = self._granted.append

    async def run(self) -> None:
        while True:
            await self.is_due.wait()
            self._schedule()
            await asyncio.sleep(0)

    def hurry(self, application: Application, *, has_asked: bool) -> Awaitable[None] | None:
        """If some of its asks are met by pods that already run, gives a short wait for those containers to be ready."""
        idle_pods = self.cluster.idle_pods
        may_get_more = idle_pods.has_any(application) or (has_asked and self.warm_pods.has_any(application))
        taken = [each for each in self._schedule() if each.application is application] if may_get_more else []
        taken += filterfalse(_is_settled, idle_pods.almost_ready(application))
        return self.warm_pods.pools.until(lambda: all(map(_is_settled, taken)), ANSWER_SECONDS) if taken else None

    def _schedule(self) -> list[Container]:
        """Schedules for one slice, and gives the containers that got a warm pod."""
        self.queues.settle()
        until = time.perf_counter() + SLICE_SECONDS
        for _ in self.cluster.schedule():
            if time.perf_counter() > until:
                self.is_due.set()
                break
        else:
            self.is_due.clear()
        granted = [each for each in self._granted if each.has_agent]
        self._granted.clear()
        return [each for each in granted if not self._give_idle_pod(each) and self.warm_pods.take(each)]

    def _give_idle_pod(self, container: Container) -> bool:
        """Ties the container to the idle pod that the core has chosen for it, and says whether there is one."""
        if container.pod.previous is None:
            return False
        previous = self.index.containers[container.pod.previous]
        if tracked := self.index.open(container):
            self.index.give_pod(tracked, previous.pod_key[1], previous.pod_uid)
            tracked.console_bytes = previous.console_bytes
            self.pods.report(tracked)
        return True


def _is_settled(container: Container) -> bool:
    registration = container.application.registration
    return bool(container.stopping or container.ending or not registration or container in registration.ready)
