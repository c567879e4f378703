"""Compares containers and applications per second with Kubernetes Jobs, and allocate calls per second with Hadoop."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from bench.shared import peers, scale
from bench.shared.rounds import Figures, in_turns
from bench.shared.scale import Scale
from kubeyarn.api.model import Json
from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.ipc import protection
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.kinds import Kind

LIVES, AT_ONCE, APPLICATIONS, MASTERS, GRANTS = 5000, 500, 1000, 200, 10_000
ROUNDS = 3
TIME_TO_LIVE = 1
_JOB = Kind("batch/v1", "Job")


def _job(name: str, count: int) -> Json:
    resources = {"limits": {"memory": "64Mi"}, "requests": {"memory": "64Mi", "cpu": "1"}}
    main = {"name": "main", "image": "any", "command": ["true"], "resources": resources}
    spec = {
        "template": {"spec": {"restartPolicy": "Never", "containers": [main]}},
        "ttlSecondsAfterFinished": TIME_TO_LIVE,
    }
    indexed = {"completions": count, "parallelism": AT_ONCE, "completionMode": "Indexed"}
    return {"metadata": {"name": name}, "spec": spec | (indexed if count > 1 else {})}


def _rate(kind: Kind, body: Callable[[Scale, str, int], Json], objects: int, each: int) -> float:
    """Runs `objects` objects of `each` pods until all that has ended is deleted, and gives pods per second.

    Each round has a control plane of its own, so that it pays for nothing that another round left behind.
    """
    with scale.running() as cluster:
        cluster.site.edit(cluster.site.name, "YarnQueue", maximum={"vcores": AT_ONCE})
        cluster.settle()
        if kind is _JOB:
            cluster.kill_operator()
        began = time.perf_counter()
        cluster.create(kind, [body(cluster, f"work-{number}", each) for number in range(objects)])
        for left in (kind, kinds.CONTAINER, kinds.POD):
            scale.wait(partial(_has_none, cluster, left))
        seconds = time.perf_counter() - began
        assert _pods_made(cluster) == objects * each
        return objects * each / seconds


def _has_none(cluster: Scale, kind: Kind) -> bool:
    return not cluster.api.call("GET", kind.path(cluster.site.name), params={"limit": 1})["items"]


def _pods_made(cluster: Scale) -> int:
    """Reads from the API server's metrics how many pods it has created, since no object is left to show it."""
    samples = (
        each
        for family in text_string_to_metric_families(cluster.api.send("GET", "/metrics").text)
        for each in family.samples
    )
    wanted = {"resource": "pods", "subresource": "", "verb": "POST", "code": "201"}.items()
    return int(
        sum(each.value for each in samples if each.name == "apiserver_request_total" and wanted <= each.labels.items())
    )


def _application(cluster: Scale, name: str, count: int) -> Json:
    body = scale.application(name, count, "true", cluster.site.name)
    return body | {"spec": body["spec"] | {"ttlAfterFinished": TIME_TO_LIVE}}


def _against_jobs(name: str, objects: int, each: int) -> Figures:
    ours = partial(_rate, kinds.APPLICATION, _application, objects, each)
    return in_turns(name, ours, partial(_rate, _JOB, lambda _, name, count: _job(name, count), objects, each), ROUNDS)


churn = partial(_against_jobs, "churn", 1, LIVES)
applications = partial(_against_jobs, "applications", APPLICATIONS, 1)


def _client_with(cluster: Scale, level: Protection) -> dict[str, str]:
    """Gives the variables of a user whose configuration allows only this level."""
    environment: dict[str, str] = cluster.site.environment("owner", "create")
    site_files.write(Path(environment["HADOOP_CONF_DIR"], "core-site.xml"), {protection.PROPERTY: level})
    return environment


def heartbeats(name: str, level: Protection) -> Figures:
    with (
        scale.running(nodes=1) as cluster,
        peers.driver(_client_with(cluster, level), cluster.site.name, cluster.site.shared) as ours,
        peers.hadoop({protection.PROPERTY: level}) as hadoop,
        peers.hadoop_driver(hadoop) as theirs,
    ):
        for warm_up in (ours, theirs, theirs, theirs):
            warm_up("beat", MASTERS)
        return in_turns(name, partial(ours, "beat", MASTERS), partial(theirs, "beat", MASTERS), ROUNDS)


def hadoop_grants() -> float:
    """Gives Hadoop's raw grants per second, of containers that are never started."""
    with peers.hadoop() as hadoop, peers.hadoop_driver(hadoop) as theirs:
        return sorted(theirs("grant", GRANTS) for _ in range(ROUNDS))[ROUNDS // 2]
