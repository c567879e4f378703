"""Runs parts that are each meant to run for good."""

import asyncio
from collections.abc import Awaitable


async def first_to_end(*parts: Awaitable[None]) -> None:
    """When one part returns or fails, the others are stopped."""
    tasks = [asyncio.ensure_future(part) for part in parts]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
