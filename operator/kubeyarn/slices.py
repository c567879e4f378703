"""Runs long work a slice at a time, so that calls, watches and writes go on between the slices."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeVar

from kubeyarn.core.steps import Steps

T = TypeVar("T")

# Slices are short, because a dozen long jobs can each take one in a single turn of the event loop.
SLICE_SECONDS = 0.005
READERS_SLICE_SECONDS = 0.0005
_readers_turn = asyncio.Lock()


async def sliced(items: Iterable[T]) -> AsyncIterator[T]:
    """Yields the items, and lets other tasks run whenever the caller has spent a slice on them.

    Pass it a copy of any collection that those tasks may change.
    """
    until = time.perf_counter() + SLICE_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > until:
            await asyncio.sleep(0)
            until = time.perf_counter() + SLICE_SECONDS


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """Works like `sliced`, for the lists that clients ask for.

    However many lists are under way, they share one short slice in each turn of the event loop.
    """
    until = 0.0
    for item in items:
        if time.perf_counter() > until:
            async with _readers_turn:
                await asyncio.sleep(0)
            until = time.perf_counter() + READERS_SLICE_SECONDS
        yield item


async def finished(steps: Steps[T], pace: Callable[[Iterable[None]], AsyncIterator[None]] = sliced) -> T:
    """Runs the steps to their end, a slice at a time, and gives their result."""
    result: list[T] = []

    def to_the_end() -> Steps[None]:
        result.append((yield from steps))

    async for _ in pace(to_the_end()):
        pass
    return result[0]
