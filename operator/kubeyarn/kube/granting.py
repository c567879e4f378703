"""Runs the scheduler: after each change, and within an allocate call that warm pods can answer."""

import asyncio
import time
from collections.abc import Awaitable

from kubeyarn.core.application import Application
from kubeyarn.core.container import Container
from kubeyarn.kube.books import Books
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.warm import WarmPods

# An allocate call waits this long for its warm pods. Those that take longer come with a later call.
ANSWER_SECONDS = 1
# Longer than other work's, since every start waits for the scheduler.
SLICE_SECONDS = 0.02


class Granting:
    def __init__(self, books: Books, intake: Intake) -> None:
        self.warm = WarmPods(books, intake)
        self._books = books
        self._intake = intake
        self._granted: list[Container] = []
        books.cluster.on_grant = self._granted.append

    async def serve(self) -> None:
        while True:
            await self._books.dirty.schedule.wait()
            self._grant()
            await asyncio.sleep(0)

    def hurry(self, application: Application) -> Awaitable[None] | None:
        if not self.warm.has_any(application):
            return None
        taken = [each for each in self._grant() if each.application is application]
        return self._books.dirty.until_warm(lambda: all(map(_is_settled, taken)), ANSWER_SECONDS) if taken else None

    def _grant(self) -> list[Container]:
        """Schedules for one slice. Gives those that got a warm pod."""
        self._intake.follow_queues()
        until = time.perf_counter() + SLICE_SECONDS
        for _ in self._books.cluster.schedule():
            if time.perf_counter() > until:
                self._books.dirty.schedule.set()
                break
        else:
            self._books.dirty.schedule.clear()
        taken = [each for each in self._granted if each.has_agent and self.warm.take(each)]
        self._granted.clear()
        return taken


def _is_settled(container: Container) -> bool:
    registration = container.application.registration
    return bool(container.stopping or container.ending or not registration or container in registration.ready)
