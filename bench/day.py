"""The operator's memory and etcd's bytes after ten times more ended work than the bounds keep."""

import asyncio
import time
from functools import cache

from bench import etcd, scale
from bench.rounds import Figures
from bench.scale import Scale
from conformance.target import Target, ask
from kubeyarn.client import ApplicationId
from kubeyarn.kube import kinds
from kubeyarn.runtime.settings import Settings

APPLICATIONS, CONTAINERS = Settings().max_completed_applications, Settings().max_completed_containers
TIMES, NODES, LIVE = 10, 200, 10_000
# Of those ten times, the last are real lives. They push out every copy.
REAL_TIMES = 2
MASTERS_AT_ONCE, COPIES_AT_ONCE = 64, 250
_APPLICATIONS, _CONTAINERS = "kubeyarn.io/yarnapplications", "kubeyarn.io/yarncontainers"


async def _life(target: Target) -> ApplicationId:
    """Over RPC, with as many containers as make both bounds be reached together."""
    master, count = await target.registered(), CONTAINERS // APPLICATIONS
    await master.allocate(ask(count))
    while len(master.completed) < count:
        await asyncio.sleep(0.5)
        await master.allocate()
    await master.finish()
    target.channels.remove(master.channel)
    master.channel.close()
    return master.id


async def _lives(target: Target, count: int) -> list[ApplicationId]:
    async def one() -> ApplicationId:
        async with room:
            return await _life(target)

    room = asyncio.Semaphore(MASTERS_AT_ONCE)
    return await asyncio.gather(*(one() for _ in range(count)))


def _await_bounds(cluster: Scale, applied: int) -> None:
    scale.wait(lambda: etcd.count(cluster, _APPLICATIONS) <= APPLICATIONS + applied)
    scale.wait(lambda: max(etcd.count(cluster, each) for each in (_CONTAINERS, "pods")) <= CONTAINERS)
    cluster.settle()


def _apply_ended(cluster: Scale, numbers: range) -> None:
    spec = {"queue": cluster.site.name, "unmanaged": True, "kill": True}
    for first in range(0, len(numbers), COPIES_AT_ONCE):
        names = [f"applied-{number}" for number in numbers[first : first + COPIES_AT_ONCE]]
        cluster.create(kinds.APPLICATION, [{"metadata": {"name": name}, "spec": spec} for name in names])
        scale.wait(lambda names=names: "finishTime" in cluster.status(names[-1]))  # type: ignore[misc]


def _note(found: dict[str, float], name: str, figure: float) -> None:
    found[name] = figure
    print(f"day, {time.strftime('%X')}: {name} is {figure:.1f} MB", flush=True)


async def _measure(cluster: Scale) -> dict[str, float]:
    found: dict[str, float] = {}
    async with cluster.site.targeting() as target:
        _apply_ended(cluster, range(APPLICATIONS))
        last = (await _lives(target, APPLICATIONS))[-1]
        _await_bounds(cluster, APPLICATIONS)
        _note(found, "first memory", cluster.operator_megabytes())
        _note(found, "first etcd", etcd.live_megabytes(cluster))
        original = etcd.Original(cluster, cluster.site.resource_of(last))
        for _ in range((TIMES - REAL_TIMES) * APPLICATIONS // COPIES_AT_ONCE):
            original.clone(COPIES_AT_ONCE)
            _await_bounds(cluster, APPLICATIONS)
        await _lives(target, REAL_TIMES * APPLICATIONS)
    _await_bounds(cluster, APPLICATIONS)
    _note(found, "last etcd", etcd.live_megabytes(cluster))
    # What a user applied stays in etcd until they delete it, so only our memory is bounded.
    _apply_ended(cluster, range(APPLICATIONS, (TIMES + 1) * APPLICATIONS))
    scale.wait(lambda: cluster.status(f"applied-{TIMES * APPLICATIONS - COPIES_AT_ONCE}").get("retired"))
    _note(found, "last memory", cluster.operator_megabytes())
    cluster.fill([f"live-{number}" for number in range(LIVE // 100)], 100)
    _note(found, "peak", cluster.operator_peak_megabytes())
    return found


@cache
def _figures() -> dict[str, float]:
    with scale.running(NODES) as cluster:
        return asyncio.run(_measure(cluster))


def memory() -> Figures:
    return _figures()["last memory"], _figures()["first memory"]


def stored() -> Figures:
    return _figures()["last etcd"], _figures()["first etcd"]


def memory_with_live() -> tuple[float, None]:
    return _figures()["peak"], None
