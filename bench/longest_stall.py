"""Room opens for 30,000 asks among 10,000 applications, on 5,000 nodes. Then the operator starts again among them."""

import os
import time
from functools import cache

from bench import scale
from kubeyarn.kube import kinds

APPLICATIONS, MEMBERS, NODES = int(os.environ.get("APPLICATIONS", "10000")), 3, 5000
IDLE_SECONDS = 20


@cache
def _figures() -> dict[str, float]:
    found, names = {}, [f"work-{number}" for number in range(APPLICATIONS)]
    with scale.running(NODES, is_probed=True) as cluster:
        site = cluster.site
        # One application takes all that the queue may have, so that the others wait for room.
        site.edit_queue(maximum={"vcores": 1})
        cluster.fill(["first"], 1)
        cluster.create(kinds.APPLICATION, [scale.application(each, MEMBERS, "run", site.name) for each in names])
        for name in names:
            scale.wait(lambda name=name: cluster.status(name).get("containers", {}).get("pending") == MEMBERS)  # type: ignore[misc]
        found["stall as they come"] = cluster.longest_stall()
        began = time.perf_counter()
        site.edit(site.name, "YarnQueue", maximum=None)
        for name in names:
            scale.wait(lambda name=name: cluster.status(name)["containers"]["running"] == MEMBERS)  # type: ignore[misc]
        found["seconds until all run"] = time.perf_counter() - began
        found["stall"], found["peak"] = cluster.longest_stall(), cluster.operator_peak_megabytes()
        print(f"longest_stall: {found}", flush=True)
        cluster.kill_operator()
        began = time.perf_counter()
        cluster.start_operator()
        found["seconds to restart"] = time.perf_counter() - began
        time.sleep(IDLE_SECONDS)
        cpu = cluster.operator_cpu()
        time.sleep(IDLE_SECONDS)
        found["share of a core when idle"] = (cluster.operator_cpu() - cpu) / IDLE_SECONDS
        found["stall in a restart"] = cluster.longest_stall()
        found["peak"] = max(found["peak"], cluster.operator_peak_megabytes())
    print(f"longest_stall: {found}", flush=True)
    return found


def measure() -> tuple[float, None]:
    return _figures()["stall"], None
