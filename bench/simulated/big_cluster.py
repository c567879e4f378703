"""Restarts the operator among 5,000 nodes that run 100,000 containers, and measures its time, memory and stalls."""

import os
import time
from functools import cache

from bench.shared import etcd, scale

NODES, CONTAINERS, PER_APPLICATION = 5000, int(os.environ.get("CONTAINERS", "100000")), 100
IDLE_SECONDS = 30


@cache
def figures() -> dict[str, float]:
    found = {}
    with scale.running(NODES, is_probed=True) as cluster:
        cluster.fill(["original"], PER_APPLICATION)
        scale.wait(lambda: all(each.get("status", {}).get("startTime") for each in cluster.api.list("YarnContainer")))
        cluster.kill_operator()
        cluster.processes.close()  # No more pods start, and each of these processes would cache every pod.
        etcd.Original(cluster, "original").clone(CONTAINERS // PER_APPLICATION - 1)
        cluster.longest_stall()
        began = time.perf_counter()
        cluster.start_operator()
        found["restart"], found["cpu"] = time.perf_counter() - began, cluster.operator_cpu()
        print(f"big_cluster: {found}", flush=True)
        assert cluster.site.metrics()["containers_running", cluster.site.name, "task"] == CONTAINERS
        time.sleep(IDLE_SECONDS)
        found["memory"], found["stall"] = cluster.operator_peak_megabytes(), cluster.longest_stall()
    print(f"big_cluster: {found}", flush=True)
    return found
