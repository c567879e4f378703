"""Lets a call wait until something about one object has been stored."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary


class Waiters:
    """Wakes only those who wait for the object that was written, since a thousand may wait for others."""

    def __init__(self) -> None:
        self._events: WeakValueDictionary[object, asyncio.Event] = WeakValueDictionary()

    def notify(self, subject: object) -> None:
        if event := self._events.pop(subject, None):
            event.set()

    async def until(self, subject: object, condition: Callable[[], bool]) -> None:
        """Waits for the condition, and looks at it again at each `notify` of the subject."""
        while not condition():
            await self._events.setdefault(subject, asyncio.Event()).wait()
