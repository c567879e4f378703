"""Measures the time from a master's ask until its containers' processes run, with and without warm pods."""

import asyncio
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

from bench.on_kind import plain_burst
from bench.shared import peers, scale
from bench.shared.peers import Driver
from bench.shared.rounds import Figures, in_turns
from e2e.conformance import kind
from kubeyarn.api.model import Json
from tests.harness.kind.kubectl import kubectl

QUEUE, BURST = "bench", 50
_POOL = {"count": 1, "resources": {"memory": "256Mi", "vcores": 1}}
_RESOURCES = {"limits": {"memory": "64Mi"}, "requests": {"memory": "64Mi", "cpu": "10m"}}
_MAIN = {"name": "main", "image": "localhost/kubeyarn:dev", "command": ["sleep", "3600"], "resources": _RESOURCES}
_BARE = {"containers": [_MAIN], "terminationGracePeriodSeconds": 1}


@contextmanager
def _ours(spec: Json) -> Iterator[Driver]:
    """Creates a queue with this spec, and runs the driver against it from a pod."""
    spec |= {"submissions": {"podTemplate": kind.TEMPLATE}}
    queue = {"apiVersion": "kubeyarn.io/v1alpha1", "kind": "YarnQueue", "metadata": {"name": QUEUE}, "spec": spec}
    with (
        kind.with_pod([queue], "bench"),
        peers.driver(kind.environment(kind.OWNER), QUEUE, kind.SHARED, kind.IN_POD) as driver,
    ):
        yield driver


def await_pool(count: int) -> None:
    """Waits until this many warm pods run, and their agents have had time to register."""

    def running() -> int:
        pods = json.loads(kubectl("get", "pods", "-l", "kubeyarn.io/warm", "-o", "json").stdout)["items"]
        return sum(pod["status"]["phase"] == "Running" for pod in pods)

    scale.wait(lambda: running() == count)
    time.sleep(2)


def _cold(driver: Driver, count: int) -> float:
    seconds = driver("start", count)
    kubectl("delete", "yapp", "--field-selector", f"spec.queue={QUEUE}")
    asyncio.run(plain_burst.rest({"labelSelector": "kubeyarn.io/agent"}, count))
    return seconds


def _bare(count: int) -> float:
    return asyncio.run(plain_burst.bare(_BARE, count, "Running"))


@cache
def warm_starts() -> dict[str, Figures]:
    """Compares a start from a warm pod with one on Hadoop, with the default heartbeat and with a master that polls."""

    def from_the_pool(command: str) -> float:
        await_pool(1)
        seconds = ours(command, 1)
        await_pool(1)  # Hadoop's turn must not pay for the start of the next warm pod.
        return seconds

    with _ours({"warmPods": _POOL}) as ours, peers.hadoop() as hadoop, peers.hadoop_driver(hadoop) as theirs:
        from_the_pool("start")
        for _ in range(3):
            theirs("start", 5)
        commands = "start_beating", "start"
        return {each: in_turns(each, partial(from_the_pool, each), partial(theirs, each, 1), 5) for each in commands}


def _without_pool(name: str, count: int, rounds: int) -> Figures:
    """Compares starts that need new pods with as many bare pods."""
    with _ours({}) as ours:
        _cold(ours, 1)
        return in_turns(name, partial(_cold, ours, count), partial(_bare, count), rounds)


cold_start = partial(_without_pool, "cold_start", 1, 7)
agent_burst = partial(_without_pool, "agent_burst", BURST, 3)
