"""Runs the long-lived parts of a process side by side, so that none goes on after another has ended."""

import asyncio
from collections.abc import Awaitable


async def first_to_end(*parts: Awaitable[None]) -> None:
    """Waits until one part returns or fails, cancels the others, and raises the error if there was one."""
    tasks = [asyncio.ensure_future(part) for part in parts]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
