"""Gives memory back in ways that suit a process with a large heap that runs for months."""

import asyncio
import ctypes
import gc
import logging
import math
import sys
import time

log = logging.getLogger(__name__)

LOOK_SECONDS = 3600
GROWTH = 1.25
TRIM_SECONDS = 10
_NEVER = 2**30


async def collect_rarely() -> None:
    """Collects cycles only now and then.

    A full collection looks at every object in one step, which takes about a second in a large cluster. Python makes one
    each time that the heap has grown by a quarter, and so several in a burst, when the loop can least afford them. What
    has ended does not wait for it, since the core undoes its own cycles.
    """
    gc.freeze()
    gc.set_threshold(10_000, 10, _NEVER)
    after_last = math.inf  # What a start loads is no garbage, so the first look only takes note.
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        if (blocks := sys.getallocatedblocks()) > GROWTH * after_last:
            began, found = time.monotonic(), gc.collect()
            after_last = sys.getallocatedblocks()
            log.debug("A full collection freed %d objects in %.2f s", found, time.monotonic() - began)
        after_last = min(after_last, blocks)


async def trim_often() -> None:
    """glibc keeps freed pages that lie below one in use, so without this the heap stays as large as its worst burst."""
    libc = ctypes.CDLL(None)
    while True:
        await asyncio.sleep(TRIM_SECONDS)
        if hasattr(libc, "malloc_trim"):
            libc.malloc_trim(0)
