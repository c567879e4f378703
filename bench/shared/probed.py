"""python -m bench.shared.probed FILE ARGUMENT...: runs `kubeyarn ARGUMENT...`, and lists its loop's stalls in FILE.

A stall is the CPU time of the loop's thread between two runs of a timer. Unlike wall time, that does not depend on what
else the machine is doing.
"""

import asyncio
import sys
import time
from pathlib import Path
from typing import Any, TextIO
from unittest import mock

from kubeyarn.cli.main import app
from kubeyarn.runtime import tasks

PERIOD_SECONDS, LEAST_SECONDS = 0.005, 0.02


def _check(stalls: TextIO, before: float) -> None:
    now = time.thread_time()
    if now - before >= LEAST_SECONDS:
        print(now - before, file=stalls, flush=True)
    asyncio.get_running_loop().call_later(PERIOD_SECONDS, _check, stalls, now)


def main(path: str, *arguments: str) -> None:
    async def probed(*given: Any) -> None:
        _check(stalls, time.thread_time())
        await operate(*given)

    operate = tasks.operate
    with Path(path).open("a") as stalls, mock.patch.object(tasks, "operate", probed):
        app(list(arguments))


if __name__ == "__main__":
    main(*sys.argv[1:])
