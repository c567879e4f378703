"""Starts the operator on 100,000 ended YarnContainers and pods, far more than it keeps, and has it trim them."""

import os
import time
from functools import cache, partial

from bench.shared import etcd, scale
from bench.shared.scale import Scale
from kubeyarn.kube.client import kinds
from kubeyarn.runtime.settings import Settings

CONTAINERS, PER_APPLICATION = int(os.environ.get("CONTAINERS", "100000")), int(os.environ.get("MEMBERS", "100"))
NODES = 100
_PREFIXES = "kubeyarn.io/yarncontainers", "pods"


def _run(cluster: Scale, name: str, members: int) -> None:
    cluster.create(kinds.APPLICATION, [scale.application(name, members, "true", cluster.site.name)])
    scale.wait(lambda: cluster.status(name).get("finalStatus") == "SUCCEEDED")


def _fill(cluster: Scale) -> None:
    """Runs one real application, stops the operator, and fills etcd with copies of that application."""
    _run(cluster, "original", PER_APPLICATION)
    scale.wait(lambda: not any("finalizers" in each["metadata"] for each in cluster.api.list("YarnContainer")))
    cluster.settle()
    cluster.kill_operator()
    etcd.Original(cluster, "original").clone(CONTAINERS // PER_APPLICATION - 1)
    assert [etcd.count(cluster, each) for each in _PREFIXES] == [CONTAINERS] * 2


def _is_trimmed(cluster: Scale, most: int) -> bool:
    """Says whether etcd has at most this many of each kind. It fails at once if the operator has died."""
    return bool(cluster.operator_megabytes()) and all(etcd.count(cluster, each) <= most for each in _PREFIXES)


@cache
def _figures() -> dict[str, float]:
    found, kept = {}, Settings().max_completed_containers
    with scale.running(NODES, is_probed=True) as cluster:
        _fill(cluster)
        cluster.longest_stall()
        began = time.perf_counter()
        cluster.start_operator()
        found["seconds to serve"] = time.perf_counter() - began
        _run(cluster, "first", 1)
        found["seconds to run a job"] = time.perf_counter() - began
        print(f"big_start: {found}, at {cluster.operator_peak_megabytes():.0f} MB", flush=True)
        for most in (CONTAINERS // 2, kept):  # On a slow machine, the whole trim outlasts one wait's limit.
            scale.wait(partial(_is_trimmed, cluster, max(most, kept)), 5)
        found["seconds to trim"] = time.perf_counter() - began
        found["stall"], found["peak"] = cluster.longest_stall(), cluster.operator_peak_megabytes()
    print(f"big_start: {found}", flush=True)
    return found


def stall() -> tuple[float, None]:
    return _figures()["stall"], None


def memory() -> tuple[float, None]:
    return _figures()["peak"], None
