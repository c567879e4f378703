"""python -m bench [PATTERN]: runs the rows whose names match, or all of them, and updates build/bench.json."""

import json
import re
import sys
import time
import traceback
from collections.abc import Callable
from typing import NamedTuple

from bench.components import history_query, schedule_growth, shuffle_handover
from bench.on_kind import agent_memory, mapreduce_job, plain_burst, short_tasks, spark_job, starts
from bench.shared.scale import LIMIT_MEGABYTES
from bench.simulated import (
    big_cluster,
    big_start,
    day,
    growth,
    longest_stall,
    neighbour,
    node_heartbeats,
    throughput,
    web_load,
)
from kubeyarn.hadoop.ipc.protection import Protection
from tests.harness.checkout import ROOT

RESULT = ROOT / "build/bench.json"


class Row(NamedTuple):
    """One benchmark and its target. `measure` gives our figure and the baseline's, or None if there is no baseline."""

    measure: Callable[[], tuple[float, float | None]]
    most: float | None = None
    least: float | None = None
    figure: str = "ratio"  # The target applies to this figure: the "ratio" to the baseline, or "ours" itself.

    def is_met(self, figure: float) -> bool:
        return (self.most is None or figure <= self.most) and (self.least is None or figure >= self.least)


def _at_scale(name: str, most: float | None = None) -> Row:
    return Row(lambda: (growth.figures()[name], None), most, figure="ours")


ROWS = {
    "short_tasks": Row(short_tasks.short_tasks, 0.9),
    "task_rate": Row(short_tasks.task_rate, least=1),
    "next_start": Row(short_tasks.next_start, 0.7),
    "mapreduce_job": Row(mapreduce_job.measure, 1),
    "warm_start": Row(lambda: starts.warm_starts()["start_beating"], 0.25),
    "warm_start_polled": Row(lambda: starts.warm_starts()["start"]),
    "cold_start": Row(starts.cold_start, 1.2),
    "plain_burst": Row(plain_burst.measure, 1.15),
    "agent_burst": Row(starts.agent_burst, 1.4),
    "spark_job": Row(spark_job.measure, 1),
    "agent_memory": Row(agent_memory.measure, agent_memory.TARGET_MB, figure="ours"),
    "heartbeats": Row(lambda: throughput.heartbeats("heartbeats", Protection.AUTHENTICATION), least=0.7),
    "heartbeats_private": Row(lambda: throughput.heartbeats("heartbeats_private", Protection.PRIVACY), least=0.7),
    "node_heartbeats": Row(node_heartbeats.measure, least=0.7),
    "churn": Row(throughput.churn, least=0.45),
    "applications": Row(throughput.applications, least=0.45),
    "hadoop_grants": Row(lambda: (throughput.hadoop_grants(), None), figure="ours"),
    "growth": Row(growth.growth, 1.3),
    "recovery": Row(growth.recovery, 3),
    "operator_memory": _at_scale("memory", 700),
    "allocate_p99": _at_scale("allocate"),
    "writes_per_life": _at_scale("writes", 8),
    "day_memory": Row(day.memory, 1.2),
    "day_memory_live": Row(day.memory_with_live, LIMIT_MEGABYTES, figure="ours"),
    "day_etcd": Row(day.stored, 1.2),
    "big_start": Row(big_start.stall, 0.5, figure="ours"),
    "big_start_memory": Row(big_start.memory, LIMIT_MEGABYTES, figure="ours"),
    "big_cluster": Row(lambda: (big_cluster.figures()["restart"], None), figure="ours"),
    "big_cluster_memory": Row(lambda: (big_cluster.figures()["memory"], None), figure="ours"),
    "longest_stall": Row(longest_stall.measure, 0.25, figure="ours"),
    "neighbour": Row(neighbour.measure, 3),
    "schedule_growth": Row(schedule_growth.measure, schedule_growth.TARGET),
    "shuffle_handover": Row(shuffle_handover.measure, shuffle_handover.TARGET),
    "history_query": Row(history_query.measure, history_query.TARGET),
    "web_heartbeat": Row(web_load.heartbeat, web_load.HEARTBEAT_TARGET_SECONDS, figure="ours"),
    "web_page": Row(web_load.page, web_load.PAGE_TARGET_SECONDS, figure="ours"),
}


def _save(results: dict[str, dict[str, float]]) -> None:
    RESULT.write_text(json.dumps(results, indent=2) + "\n")


def main(pattern: str = "") -> str | None:
    results, missed, failed = json.loads(RESULT.read_text()) if pattern and RESULT.exists() else {}, [], []
    RESULT.parent.mkdir(exist_ok=True)
    for name, row in ROWS.items():
        if not re.search(pattern, name):
            continue
        began = time.monotonic()
        try:
            ours, baseline = row.measure()
        except (Exception, SystemExit):  # A whole run takes hours, so one row's failure must not cost the others.
            traceback.print_exc()
            failed.append(name)
            results.pop(name, None)
            _save(results)
            continue
        found = {"ratio": ours / baseline, "ours": ours, "baseline": baseline} if baseline else {"ours": ours}
        results[name] = {key: float(f"{value:.4g}") for key, value in found.items()}
        _save(results)
        print(f"{name}: {results[name]}, measured in {time.monotonic() - began:.0f} s", flush=True)
        if not row.is_met(found[row.figure]):
            missed.append(name)
    faults = {"could not be measured": failed, "miss their targets": missed}
    return "\n".join(f"These {words}: {', '.join(names)}" for words, names in faults.items() if names) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
