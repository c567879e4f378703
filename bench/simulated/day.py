"""Measures the operator's memory and etcd's size after ten times more work has ended than the retention bounds keep."""

import asyncio
import time
from functools import cache

from bench.shared import driver, etcd, scale
from bench.shared.rounds import Figures
from bench.shared.scale import Scale
from e2e.conformance.target import Target, ask
from kubeyarn.client import ApplicationId
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.metadata import NOT_RETIRED
from kubeyarn.runtime.settings import Settings
from tests.harness.web_site import WebSite

APPLICATIONS, CONTAINERS = Settings().max_completed_applications, Settings().max_completed_containers
TIMES, NODES, LIVE = 10, 200, 10_000
# Most of that work is copied into etcd. The last tenth really runs, and pushes every copy out.
REAL_TIMES = 1
MASTERS_AT_ONCE, COPIES_AT_ONCE = 24, 125
# This is far above the pace of a real day. What ended in the last 30 seconds is kept, whatever the bounds.
APPLIED_PER_SECOND = 40
_APPLICATIONS, _CONTAINERS = "kubeyarn.io/yarnapplications", "kubeyarn.io/yarncontainers"


async def _life(target: Target) -> ApplicationId:
    """Runs one application over RPC. It has so many containers that both bounds are reached together."""
    master, count = await target.registered(), CONTAINERS // APPLICATIONS
    await master.allocate(ask(count))
    while len(master.completed) < count:
        await asyncio.sleep(0.25)
        await master.allocate()
    await master.finish()
    target.channels.remove(master.channel)
    master.channel.close()
    return master.id


async def _lives(site: WebSite, environment: dict[str, str], count: int) -> list[ApplicationId]:
    async def one(target: Target) -> ApplicationId:
        async with limit:
            return await _life(target)

    limit = asyncio.Semaphore(MASTERS_AT_ONCE)
    async with driver.targeting(environment, site.name, site.shared) as target:
        return await asyncio.gather(*(one(target) for _ in range(count)))


def _await_bounds(cluster: Scale) -> None:
    scale.wait(lambda: etcd.count(cluster, _APPLICATIONS) <= 2 * APPLICATIONS)  # Half of them were applied.
    scale.wait(lambda: max(etcd.count(cluster, each) for each in (_CONTAINERS, "pods")) <= CONTAINERS)
    cluster.settle()


def _not_retired(cluster: Scale) -> int:
    return len(cluster.api.call("GET", kinds.APPLICATION.path(), params={"fieldSelector": NOT_RETIRED})["items"])


def _note(found: dict[str, float], name: str, figure: float) -> None:
    found[name] = figure
    print(f"day, {time.strftime('%X')}: {name} is {figure:.1f} MB", flush=True)


def _measure(cluster: Scale) -> dict[str, float]:
    found: dict[str, float] = {}
    site, environment = cluster.site, cluster.site.environment("owner", "create")
    site.submit("applied", unmanaged=True, kill=True)
    site.application("applied", state="KILLED")
    applied = etcd.Original(cluster, "applied")
    applied.clone(APPLICATIONS - 1)
    last = asyncio.run(_lives(site, environment, APPLICATIONS))[-1]
    _await_bounds(cluster)
    # The kernel drops pages of the program's files as it likes, which would hide growth, so they are counted only once.
    files = cluster.operator_megabytes("RssFile")
    _note(found, "first memory", files + cluster.operator_megabytes("RssAnon"))
    _note(found, "first etcd", etcd.live_megabytes(cluster))
    original = etcd.Original(cluster, site.resource_of(last))
    for _ in range((TIMES - REAL_TIMES) * APPLICATIONS // COPIES_AT_ONCE):
        original.clone(COPIES_AT_ONCE)
        scale.wait(lambda: etcd.count(cluster, _APPLICATIONS) <= 2 * APPLICATIONS)
    asyncio.run(_lives(site, environment, REAL_TIMES * APPLICATIONS))
    _await_bounds(cluster)
    _note(found, "last etcd", etcd.live_megabytes(cluster))
    # An application that a user applied stays in etcd until they delete it, so only the operator's memory is bounded.
    for _ in range(TIMES * APPLICATIONS // COPIES_AT_ONCE):
        applied.clone(COPIES_AT_ONCE)
        time.sleep(COPIES_AT_ONCE / APPLIED_PER_SECOND)
    scale.wait(lambda: _not_retired(cluster) <= 2 * APPLICATIONS, 5)
    _note(found, "last memory", files + cluster.operator_megabytes("RssAnon"))
    cluster.fill([f"live-{number}" for number in range(LIVE // 100)], 100)
    _note(found, "peak", cluster.operator_peak_megabytes())
    return found


@cache
def _figures() -> dict[str, float]:
    with scale.running(NODES) as cluster:
        return _measure(cluster)


def memory() -> Figures:
    """Gives the operator's MB at the end, and when the bounds were first reached."""
    return _figures()["last memory"], _figures()["first memory"]


def stored() -> Figures:
    """Gives etcd's MB at the end, and when the bounds were first reached."""
    return _figures()["last etcd"], _figures()["first etcd"]


def memory_with_live() -> tuple[float, None]:
    """Gives the operator's peak MB, once 10,000 live containers are added to all that it keeps."""
    return _figures()["peak"], None
