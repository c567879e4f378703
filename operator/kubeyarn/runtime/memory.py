"""Gives memory back in ways that suit a process with a large heap that runs for months."""

import asyncio
import ctypes
import gc
import logging
import math
import sys
import time

log = logging.getLogger(__name__)

CHECK_SECONDS = 3600
GROWTH = 1.25
TRIM_SECONDS = 10
_NEVER = 2**30


async def collect_rarely() -> None:
    """Replaces Python's automatic full garbage collections with at most one an hour.

    A full collection examines every object in one step, which takes about a second in a large cluster. Python makes one
    each time that the heap has grown by a quarter, and so several in a burst, when the loop can least afford them.
    Ended applications and containers are freed without it, since the core breaks its own reference cycles.
    """
    gc.freeze()
    # An object that replaces another is not counted, so a generation can hold several times its threshold.
    # The middle generation is therefore emptied often, so that it stays small enough to examine in one step.
    gc.set_threshold(10_000, 2, _NEVER)
    after_last = math.inf  # What is loaded at the start is not garbage, so the first check only sets the baseline.
    while True:
        await asyncio.sleep(CHECK_SECONDS)
        if (blocks := sys.getallocatedblocks()) > GROWTH * after_last:
            began, found = time.monotonic(), gc.collect()
            after_last = sys.getallocatedblocks()
            log.debug("A full collection freed %d objects in %.2f s", found, time.monotonic() - began)
        after_last = min(after_last, blocks)


async def trim_often() -> None:
    """Returns freed pages to the system. glibc keeps those below a page in use, so the heap would stay at its peak."""
    libc = ctypes.CDLL(None)
    while True:
        await asyncio.sleep(TRIM_SECONDS)
        if hasattr(libc, "malloc_trim"):
            libc.malloc_trim(0)
