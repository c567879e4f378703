"""Measures how much a flood of work in one namespace slows a small job in another.

Each figure is the time of a one-member job divided by that of a bare pod that is created at the same moment.
"""

import asyncio
import itertools
import statistics
import time
from collections.abc import Callable

from bench.shared import rounds, scale
from bench.shared import site as sites
from bench.shared.rounds import Figures
from bench.shared.scale import NEIGHBOUR, Scale
from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.kube.client.metadata import version_of
from tests.harness import manifests

APPLICATIONS, MEMBERS, WAITING = 15, 100, 1500
ROUNDS, IDLE_ROUNDS, NODES = 3, 9, 100
# The job is submitted this long after the flood, so that the operator has received all of the flood by then.
DELAY_SECONDS = 1
_names = (f"work-{number}" for number in itertools.count())


async def _seconds(client: Client, kind: Kind, body: Json, has_ended: Callable[[Json], bool]) -> float:
    began, name = time.perf_counter(), body["metadata"]["name"]
    since = version_of(await client.create(kind, body | {"metadata": {"namespace": NEIGHBOUR, "name": name}}))
    while True:  # A busy API server closes watches that it cannot keep up with.
        async for event in client.watch(kind, NEIGHBOUR, {"fieldSelector": f"metadata.name={name}"}, since, 600):
            since = version_of(event["object"])
            if has_ended(event["object"].get("status", {})):
                return time.perf_counter() - began


def _ratio(cluster: Scale, beside: str) -> float:
    async def both() -> tuple[float, float]:
        main = {"name": "main", "image": "any", "command": ["true"], "resources": {"requests": {"memory": "64Mi"}}}
        pod = {"metadata": {"name": next(_names)}, "spec": {"restartPolicy": "Never", "containers": [main]}}
        job = scale.application(next(_names), 1, "true", NEIGHBOUR)
        async with sites.client_for(cluster.site.kubeconfig) as client:
            await asyncio.gather(*(client.empty_page(kinds.POD) for _ in range(2)))  # Opens the connections.
            return await asyncio.gather(
                _seconds(client, kinds.APPLICATION, job, lambda status: status.get("finalStatus") == "SUCCEEDED"),
                _seconds(client, kinds.POD, pod, lambda status: status.get("phase") == "Succeeded"),
            )

    time.sleep(DELAY_SECONDS)
    ours, bare = asyncio.run(both())
    print(f"neighbour, {beside}: the job {ours:.3f} s, the bare pod {bare:.3f} s", flush=True)
    return ours / bare


def _beside_starts(cluster: Scale) -> float:
    """Measures while 1,500 containers start."""
    names = [next(_names) for _ in range(APPLICATIONS)]
    cluster.create(kinds.APPLICATION, [scale.application(each, MEMBERS, "run", cluster.site.name) for each in names])
    ratio = _ratio(cluster, "beside starts")
    cluster.await_running(names, MEMBERS)
    return ratio


def _beside_kills(cluster: Scale) -> float:
    """Measures while an application is killed. Its queue fits one of its containers, so the other 1,500 wait."""
    name = next(_names)
    cluster.site.add_queue(name, image="any", maximum={"vcores": 1})
    cluster.site.submit(name, queue=name, unmanaged=True)
    cluster.create(
        kinds.CONTAINER, [manifests.container(f"{name}-{number}", name, "run") for number in range(WAITING + 1)]
    )
    scale.wait(lambda: cluster.status(name).get("containers", {}).get("pending") == WAITING)
    cluster.settle()
    cluster.site.edit(name, kill=True)
    ratio = _ratio(cluster, "beside kills")
    cluster.settle()
    return ratio


def measure() -> Figures:
    """Gives the ratio beside the worse flood, and the ratio when the operator is idle."""
    with scale.running(NODES) as cluster:
        cluster.site.add_queue(NEIGHBOUR, image="any")
        idle = statistics.median(_ratio(cluster, "idle") for _ in range(IDLE_ROUNDS))
        floods = _beside_starts, _beside_kills
        return max(statistics.median(flood(cluster) for _ in range(rounds.count(ROUNDS))) for flood in floods), idle
