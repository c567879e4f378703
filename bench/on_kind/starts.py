"""Measures the time from a master's ask until its containers' processes run, with and without warm pods."""

import asyncio
import copy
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
from kubeyarn.kube.pods.agent import AgentDefaults, add_agent
from tests.harness.kind.kubectl import kubectl

QUEUE, BURST = "bench", 50
_POOL = {"count": 1, "resources": {"memory": "256Mi", "vcores": 1}}
_RESOURCES = {"limits": {"memory": "64Mi"}, "requests": {"memory": "64Mi", "cpu": "10m"}}
_MAIN = {"name": "main", "image": "localhost/kubeyarn:dev", "command": ["sleep", "3600"], "resources": _RESOURCES}
_BARE: Json = {"containers": [_MAIN], "terminationGracePeriodSeconds": 1}


@contextmanager
def our_driver(spec: Json) -> Iterator[Driver]:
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


def and_tidy(driver: Driver, count: int, command: str = "start") -> float:
    """Runs a command, and then removes its pods, so that the other side's turn pays nothing for them."""
    seconds = driver(command, count)
    kubectl("delete", "yapp", "--field-selector", f"spec.queue={QUEUE}")
    asyncio.run(plain_burst.rest({"labelSelector": "kubeyarn.io/agent"}, count))
    return seconds


def _bare(spec: Json, count: int) -> float:
    return asyncio.run(plain_burst.bare(spec, count, "Running"))


def _with_sleeping_agent() -> Json:
    """Gives the spec of a pod that has the containers and volumes of one with an agent, and only sleeps in both."""
    spec: Json = copy.deepcopy({**_BARE, **kind.TEMPLATE["spec"]})
    spec["containers"][0] |= _MAIN
    pod: Json = {
        "metadata": {"namespace": "default", "labels": {}},
        "spec": spec | {"automountServiceAccountToken": False},
    }
    add_agent(pod, 96, AgentDefaults(str(_MAIN["image"]), "IfNotPresent", "", ""))
    for each in spec["containers"]:
        each |= {"command": _MAIN["command"], "args": []}
    return dict(pod["spec"])


@cache
def warm_starts() -> dict[str, Figures]:
    """Compares a start from a warm pod with one on Hadoop, with the default heartbeat and with a master that polls."""

    def from_the_pool(command: str) -> float:
        await_pool(1)
        seconds = ours(command, 1)
        await_pool(1)  # Hadoop's turn must not pay for the start of the next warm pod.
        return seconds

    with our_driver({"warmPods": _POOL}) as ours, peers.hadoop() as hadoop, peers.hadoop_driver(hadoop) as theirs:
        from_the_pool("start")
        for _ in range(3):
            theirs("start", 5)
        commands = "start_beating", "start"
        return {each: in_turns(each, partial(from_the_pool, each), partial(theirs, each, 1), 5) for each in commands}


def _without_pool(name: str, bare: Json, count: int, rounds: int) -> Figures:
    """Compares starts that need new pods with as many bare pods."""
    with our_driver({}) as ours:
        and_tidy(ours, 1)
        return in_turns(name, partial(and_tidy, ours, count), partial(_bare, bare, count), rounds)


cold_start = partial(_without_pool, "cold_start", _BARE, 1, 7)
agent_burst = partial(_without_pool, "agent_burst", _with_sleeping_agent(), BURST, 3)
