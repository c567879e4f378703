"""Runs long work a slice at a time, so that calls, watches and writes go on between the slices."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import TypeVar

from kubeyarn.core.steps import Steps

T = TypeVar("T")

# A dozen lists and other long jobs can each have a slice in one turn of the loop.
SLICE_SECONDS = 0.005
READERS_SLICE_SECONDS = 0.0005
_readers_turn = asyncio.Lock()


async def sliced(items: Iterable[T]) -> AsyncIterator[T]:
    """Pauses whenever the caller has spent a slice on the items. Give it a copy of whatever may change."""
    until = time.perf_counter() + SLICE_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > until:
            await asyncio.sleep(0)
            until = time.perf_counter() + SLICE_SECONDS


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """For the lists that callers ask for. However many are under way, they share one short slice in each turn."""
    until = 0.0
    for item in items:
        if time.perf_counter() > until:
            async with _readers_turn:
                await asyncio.sleep(0)
            until = time.perf_counter() + READERS_SLICE_SECONDS
        yield item


async def finished(steps: Steps[T], pace: Callable[[Iterable[None]], AsyncIterator[None]] = sliced) -> T:
    result: list[T] = []

    def to_the_end() -> Steps[None]:
        result.append((yield from steps))

    async for _ in pace(to_the_end()):
        pass
    return result[0]
