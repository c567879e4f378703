"""Long lists share the loop with masters' heartbeats."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

T = TypeVar("T")
SLICE_SECONDS = 0.0005
_turn = asyncio.Lock()


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """However many lists are under way, they get one slice between them for each round of the loop."""
    until = 0.0
    for item in items:
        if time.perf_counter() > until:
            async with _turn:
                await asyncio.sleep(0)
            until = time.perf_counter() + SLICE_SECONDS
        yield item
