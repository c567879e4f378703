"""Measures the longest stall of the operator's event loop when 30,000 asks of 10,000 applications can be granted."""

import os

from bench.shared import scale
from bench.shared.scale import Scale
from kubeyarn.kube.client import kinds

APPLICATIONS, MEMBERS = int(os.environ.get("APPLICATIONS", "10000")), 3


def _await_waiting(cluster: Scale, names: list[str], count: int) -> None:
    for name in names:
        scale.wait(lambda name=name: cluster.status(name).get("containers", {}).get("pending") == count)  # type: ignore[misc]


def measure() -> tuple[float, None]:
    """Gives the longest stall in seconds, from the first submission until no application's status has a waiting ask."""
    names = [f"work-{number}" for number in range(APPLICATIONS)]
    with scale.running(is_probed=True) as cluster:
        site = cluster.site
        # One application takes all that the queue may have, so that the others wait.
        site.edit_queue(maximum={"vcores": 1})
        cluster.fill(["first"], 1)
        cluster.longest_stall()
        cluster.create(kinds.APPLICATION, [scale.application(each, MEMBERS, "run", site.name) for each in names])
        _await_waiting(cluster, names, MEMBERS)
        print(f"longest_stall: {(before := cluster.longest_stall()):.3f} s before the maximum is lifted", flush=True)
        site.edit(site.name, "YarnQueue", maximum=None)
        _await_waiting(cluster, names, 0)
        print(f"longest_stall: the operator's peak is {cluster.operator_peak_megabytes():.0f} MB", flush=True)
        return max(before, cluster.longest_stall()), None
