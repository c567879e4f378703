"""Compares containers and applications per second with Kubernetes Jobs, and allocate calls per second with Hadoop."""

import time
from collections.abc import Callable
from functools import partial

from bench.shared import peers, scale
from bench.shared.rounds import Figures, in_turns
from bench.shared.scale import Scale
from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.runtime.settings import Settings

LIVES, AT_ONCE, APPLICATIONS, MASTERS, GRANTS = 5000, 500, 1000, 200, 10_000
ROUNDS = 3
KEPT = Settings().max_ended_containers
_JOB = Kind("batch/v1", "Job")


def _job(name: str, count: int) -> Json:
    resources = {"limits": {"memory": "64Mi"}, "requests": {"memory": "64Mi", "cpu": "1"}}
    main = {"name": "main", "image": "any", "command": ["true"], "resources": resources}
    spec = {"template": {"spec": {"restartPolicy": "Never", "containers": [main]}}}
    indexed = {"completions": count, "parallelism": AT_ONCE, "completionMode": "Indexed"}
    return {"metadata": {"name": name}, "spec": spec | (indexed if count > 1 else {})}


def _rate(
    kind: Kind,
    has_succeeded: Callable[[Json], bool],
    body: Callable[[Scale, str, int], Json],
    shape: tuple[int, int],
    then: Callable[[Scale], None] = lambda cluster: None,
) -> float:
    """Runs work to its end, and gives pods per second. `shape` is the number of objects, and of pods in each.

    Each round has a control plane of its own, so that it pays for nothing that another round left behind.
    """
    objects, each = shape
    with scale.running() as cluster:
        cluster.site.edit(cluster.site.name, "YarnQueue", maximum={"vcores": AT_ONCE})
        cluster.settle()
        if kind is _JOB:
            cluster.kill_operator()
        began = time.perf_counter()
        cluster.create(kind, [body(cluster, f"work-{number}", each) for number in range(objects)])
        for number in range(objects):
            path = kind.path(cluster.site.name, f"work-{number}")
            scale.wait(lambda path=path: has_succeeded(cluster.api.call("GET", path).get("status", {})))  # type: ignore[misc]
        then(cluster)
        return objects * each / (time.perf_counter() - began)


_ours = partial(
    _rate,
    kinds.APPLICATION,
    lambda status: status.get("finalStatus") == "SUCCEEDED",
    lambda cluster, name, count: scale.application(name, count, "true", cluster.site.name),
)
_jobs = partial(_rate, _JOB, lambda status: "completionTime" in status, lambda _, name, count: _job(name, count))


def churn() -> Figures:
    return in_turns("churn", partial(_ours, (1, LIVES)), partial(_jobs, (1, LIVES)), ROUNDS)


def churn_tidied() -> float:
    """Measures as `churn` does, but until the ended containers that are not kept have gone, with their pods."""

    def is_tidy(cluster: Scale) -> bool:
        page = cluster.api.call("GET", kinds.POD.path(cluster.site.name), params={"limit": KEPT})
        return "continue" not in page["metadata"]

    return _ours((1, LIVES), lambda cluster: scale.wait(lambda: is_tidy(cluster), 1))


def applications() -> Figures:
    return in_turns("applications", partial(_ours, (APPLICATIONS, 1)), partial(_jobs, (APPLICATIONS, 1)), ROUNDS)


def heartbeats() -> Figures:
    with (
        scale.running(nodes=1) as cluster,
        peers.driver(cluster.site.environment("owner", "create"), cluster.site.name, cluster.site.shared) as ours,
        peers.hadoop() as hadoop,
        peers.hadoop_driver(hadoop) as theirs,
    ):
        for warm_up in (ours, theirs, theirs, theirs):
            warm_up("beat", MASTERS)
        return in_turns("heartbeats", partial(ours, "beat", MASTERS), partial(theirs, "beat", MASTERS), ROUNDS)


def hadoop_grants() -> float:
    """Gives Hadoop's raw grants per second, which a design with a pod for each container cannot match."""
    with peers.hadoop() as hadoop, peers.hadoop_driver(hadoop) as theirs:
        return sorted(theirs("grant", GRANTS) for _ in range(ROUNDS))[ROUNDS // 2]
