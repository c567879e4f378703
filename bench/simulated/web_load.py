"""Times the web pages at 10,000 applications, and a master's heartbeats while others list them all without a pause."""

import asyncio
import multiprocessing
import statistics
import time
from functools import cache

from bench.shared import site as sites
from kubeyarn.kube.client import kinds
from tests.harness.web_site import User, WebSite, call

APPLICATIONS, READERS, BEATS = 10_000, 4, 2000
HEARTBEAT_TARGET_SECONDS, PAGE_TARGET_SECONDS = 0.026, 0.13
_LIST = "/ws/v1/cluster/apps"


def _read(url: str, token: str) -> None:
    while True:
        with call("GET", url, headers={"Authorization": f"Bearer {token}"}, stream=True, timeout=600) as answer:
            for _ in answer.iter_content(2**20):
                pass


def _seconds(user: User, path: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        user.get(path).raise_for_status()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(5))


async def _fill(site: WebSite) -> None:
    def body(number: int) -> dict[str, object]:
        spec = {"queue": site.name, "unmanaged": True, "kill": number % 10 > 0}
        return {"metadata": {"namespace": site.name, "name": f"job-{number}"}, "spec": spec}

    async with sites.client_for(site.kubeconfig) as client:
        await sites.for_each(range(APPLICATIONS), lambda number: client.create(kinds.APPLICATION, body(number)))
    while site.metrics()["applications_submitted_total",] < APPLICATIONS:  # noqa: ASYNC110 (it is another process)
        await asyncio.sleep(1)
    await asyncio.sleep(10)  # The operator still has the last Events to write.


async def _measure(site: WebSite) -> dict[str, float]:
    user = User(site, "reader", "get")
    await _fill(site)
    pages = "/cluster", "/cluster/apps", "/cluster/apps?q=job-77&page=2", f"{_LIST}?states=RUNNING&limit=100"
    found = {"list": _seconds(user, _LIST), "page": max(_seconds(user, each) for each in pages)}
    async with site.targeting() as target:
        master = await target.registered()

        async def slow_beat() -> float:
            times = []
            for _ in range(BEATS):
                began = time.perf_counter()
                await master.allocate()
                times.append(time.perf_counter() - began)
                await asyncio.sleep(0.005)
            return statistics.quantiles(times, n=100)[98]

        found["idle beat"] = await slow_beat()
        with multiprocessing.get_context("spawn").Pool(READERS) as pool:
            pool.starmap_async(_read, [(site.url + _LIST, user.token)] * READERS, chunksize=1)
            await asyncio.sleep(5)
            found["busy beat"] = await slow_beat()
            found["busy page"] = max(_seconds(user, each) for each in pages)
    return found


@cache
def _figures() -> dict[str, float]:
    with sites.running(maxCompletedApplications=APPLICATIONS) as site:
        found = asyncio.run(_measure(site))
    print({name: round(seconds, 4) for name, seconds in found.items()})
    return found


def heartbeat() -> tuple[float, None]:
    """Gives the 99th percentile of an allocate call beside the readers, in seconds."""
    return _figures()["busy beat"], None


def page() -> tuple[float, None]:
    """Gives the time of the slowest page with no readers, in seconds."""
    return _figures()["page"], None
