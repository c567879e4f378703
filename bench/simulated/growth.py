"""Compares the operator at 1,000 and at 10,000 live containers: its CPU per container, its memory, and a restart."""

import asyncio
import itertools
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from bench.shared import peers, rounds, scale
from bench.shared import site as sites
from bench.shared.rounds import Figures
from bench.shared.scale import Scale
from kubeyarn.kube.client import kinds

FEW, MANY, PER_APPLICATION = 1000, int(os.environ.get("CONTAINERS", "10000")), 100
LIVES, ROUNDS, BEAT_SECONDS = 500, 3, 10
_names = (f"work-{number}" for number in itertools.count())


def _fill(cluster: Scale, have: int, want: int) -> None:
    cluster.fill([next(_names) for _ in range((want - have) // PER_APPLICATION)], PER_APPLICATION)


def _churn(cluster: Scale, command: str = "true") -> float:
    """Runs and deletes one application. Gives the operator's CPU seconds for each container's whole life."""
    name, cpu = next(_names), cluster.operator_cpu()
    cluster.create(kinds.APPLICATION, [scale.application(name, LIVES, command, cluster.site.name)])
    scale.wait(lambda: "finishTime" in cluster.status(name))
    cluster.api.delete("YarnApplication", name)
    cluster.settle()
    return (cluster.operator_cpu() - cpu) / LIVES


def _writes(cluster: Scale) -> float:
    """Counts the API writes in one container's life. Each runs long enough for its start to be stored."""
    before = cluster.site.api_writes()
    _churn(cluster, "sleep")
    made = {name: (count - before[name]) / LIVES for name, count in cluster.site.api_writes().items()}
    print(f"writes for each life: {made}", flush=True)
    return float(made["pods"] + made["yarncontainers"])


def _listing(cluster: Scale) -> float:
    """Times a bare list of everything that the operator reads when it starts."""

    async def list_all() -> list[object]:
        async with sites.client_for(cluster.site.kubeconfig) as client:
            every = kinds.NODE, kinds.QUEUE, kinds.APPLICATION, kinds.CONTAINER, kinds.POD
            return [len(list(page["items"])) for kind in every async for page in client.pages(kind, None, {})]

    began = time.perf_counter()
    asyncio.run(list_all())
    return time.perf_counter() - began


def _restart(cluster: Scale) -> float:
    cluster.kill_operator()
    began = time.perf_counter()
    cluster.start_operator()
    seconds = time.perf_counter() - began
    cluster.settle()
    return seconds


@cache
def figures() -> dict[str, float]:
    found, count = {}, rounds.count(ROUNDS)
    with scale.running() as cluster:
        site = cluster.site
        _fill(cluster, 0, FEW)
        found["writes"] = _writes(cluster)
        found["few"] = statistics.median(_churn(cluster) for _ in range(count))
        _fill(cluster, FEW, MANY)
        found["many"] = statistics.median(_churn(cluster) for _ in range(count))
        with (
            peers.driver(site.environment("owner", "create"), site.name, site.shared) as master,
            ThreadPoolExecutor() as pool,
        ):
            master("slow_beat", 1)
            beating = pool.submit(master, "slow_beat", BEAT_SECONDS)
            while not beating.done():
                _churn(cluster)
            found["allocate"] = beating.result()
        found["memory"] = cluster.operator_peak_megabytes()
        found["restart"], found["list"] = rounds.in_turns(
            "recovery", lambda: _restart(cluster), lambda: _listing(cluster), ROUNDS
        )
        found["memory"] = max(found["memory"], cluster.operator_peak_megabytes())
    return found


def growth() -> Figures:
    return figures()["many"], figures()["few"]


def recovery() -> Figures:
    return figures()["restart"], figures()["list"]
