"""python -m bench.shared.driver QUEUE FOLDER: a master that runs the same measurements on kubeyarn and on Hadoop.

It reads lines of the form `COMMAND NUMBER`, such as `start 50`, and answers each with one figure.
"""

import asyncio
import os
import random
import statistics
import sys
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from e2e.conformance.rest import Rest
from e2e.conformance.target import FOREVER, ByHand, Target, ask
from kubeyarn.client import Configuration, Container, Launch, YarnClient

# It calls far more often than a real master does, so that no figure measures the master's own delay.
POLL_SECONDS, BURST_POLL_SECONDS = 0.01, 0.1
BEAT_SECONDS = 5
# This is the default of MapReduce's and DistributedShell's masters.
HEARTBEAT_SECONDS = 1


async def start(target: Target, count: int, heartbeat: float = 0, *, is_next: bool = False) -> float:
    """Gives the seconds from the ask until every container's process has written its file.

    With `is_next`, another container of the same master has run and ended just before.
    """
    master, folder = await target.registered(), target.folder()
    if is_next:
        await master.ending(await master.run("true"))
        master.granted.clear()
    pause, starts = POLL_SECONDS if count == 1 else BURST_POLL_SECONDS, list[asyncio.Task[None]]()

    def begin(container: Container) -> asyncio.Task[None]:
        return asyncio.create_task(master.nodes.start(container, Launch(f"echo >{folder}/$CONTAINER_ID; {FOREVER}")))

    await asyncio.sleep(random.random())  # The ask should fall anywhere between two of a node's heartbeats.
    began = called = time.perf_counter()
    await master.allocate(ask(count))
    while True:
        starts += map(begin, master.granted[len(starts) :])
        if len(list(folder.iterdir())) >= count:
            break
        await asyncio.sleep(pause)
        if len(starts) < count and time.perf_counter() >= called + heartbeat:
            called = time.perf_counter()
            await master.allocate()
    seconds = time.perf_counter() - began
    await asyncio.gather(*starts)
    await master.finish()
    target.submitted.remove(master.id)
    return seconds


async def tasks(target: Target, count: int, heartbeat: float) -> float:
    """Asks for all containers at once, runs `true` in each, and gives the seconds until all have ended."""
    master, starts = await target.registered(), list[asyncio.Task[None]]()
    began = time.perf_counter()
    await master.allocate(ask(count))
    while len(master.completed) < count:
        starts += (
            asyncio.create_task(master.nodes.start(each, Launch("true"))) for each in master.granted[len(starts) :]
        )
        await asyncio.sleep(heartbeat)
        await master.allocate()
    seconds = time.perf_counter() - began
    await asyncio.gather(*starts)
    assert [each.exit_status for each in master.completed] == [0] * count, master.completed
    await master.finish()
    target.submitted.remove(master.id)
    return seconds


async def beat(masters: list[ByHand]) -> float:
    """Gives allocate calls per second, with each master calling as fast as it is answered."""

    async def calls(master: ByHand) -> int:
        count = 0
        while time.perf_counter() < end:
            await master.allocate()
            count += 1
        return count

    end = time.perf_counter() + BEAT_SECONDS
    return sum(await asyncio.gather(*map(calls, masters))) / BEAT_SECONDS


async def slow_beat(master: ByHand, seconds: float) -> float:
    """Calls allocate for this long, and gives the 99th percentile of a call's time."""
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        await master.allocate()
        times.append(time.perf_counter() - began)
        await asyncio.sleep(POLL_SECONDS)
    return statistics.quantiles(times, n=100)[98]


async def grant(target: Target, count: int) -> float:
    """Gives grants per second, of containers that are never started."""
    master, began = await target.registered(), time.perf_counter()
    await master.allocate(ask(count))
    while len(master.granted) < count:
        await asyncio.sleep(BURST_POLL_SECONDS)
        await master.allocate()
    seconds = time.perf_counter() - began
    await master.finish()
    return count / seconds


async def _no_admin(action: str) -> None:
    raise NotImplementedError(action)


@asynccontextmanager
async def targeting(environment: Mapping[str, str], queue: str, shared: Path) -> AsyncIterator[Target]:
    """Gives the conformance suite's Target for one user, with no administrator's actions."""
    async with YarnClient(Configuration.from_environment(environment)) as yarn:
        yield Target(yarn, yarn, "", queue, shared, "", _no_admin, rest := Rest(environment), rest)


async def main(queue: str, shared: str) -> None:
    masters = list[ByHand]()
    async with targeting(os.environ, queue, Path(shared)) as target:
        while line := await asyncio.to_thread(sys.stdin.readline):
            command, count = line.split()[0], int(line.split()[1])
            if command in ("beat", "slow_beat"):
                wanted = count if command == "beat" else 1
                masters += await asyncio.gather(*(target.registered() for _ in range(wanted - len(masters))))
                figure = await (beat(masters) if command == "beat" else slow_beat(masters[0], count))
            elif command == "grant":
                figure = await grant(target, count)
            elif command in ("tasks", "tasks_beating"):
                figure = await tasks(target, count, POLL_SECONDS if command == "tasks" else HEARTBEAT_SECONDS)
            elif command == "start_next":
                figure = await start(target, count, is_next=True)
            else:
                figure = await start(target, count, {"start": 0, "start_beating": HEARTBEAT_SECONDS}[command])
            print(figure, flush=True)
        await target.clean_up()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
