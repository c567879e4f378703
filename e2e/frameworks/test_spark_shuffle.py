"""Spark with its external shuffle service and dynamic allocation, as most clusters run it."""

import pytest
from kubernetes.utils import parse_quantity

from tests.harness.kind import estate
from tests.harness.kind.kubectl import get, items, status
from tests.harness.kind.spark import SPARK_3, SPARK_4, assert_shuffled_between
from tests.harness.manifests import queue

pytestmark = pytest.mark.long

ELASTIC = {
    "spark.shuffle.service.enabled": "true",
    "spark.dynamicAllocation.enabled": "true",
    "spark.dynamicAllocation.initialExecutors": 2,
    "spark.dynamicAllocation.maxExecutors": 2,
    "spark.dynamicAllocation.executorIdleTimeout": "5s",
}


@pytest.fixture(scope="module", autouse=True)
def spark3():
    estate.install("spark3")


def gives_back(job):
    """Waits until the executors that ran the maps have ended and their pods request nothing. Gives those executors."""

    def requested():
        pods = items("pods", *(each["pod"] for each in executors))
        return {each["allocatedResources"]["memory"] for pod in pods for each in pod["status"]["containerStatuses"]}

    job.reach("shuffled")
    status(f"yapp/{job.name}", state="RUNNING", containers={"running": 1})
    executors = job.mappers()
    job.wait(lambda: requested() == {"0"})
    return executors


@pytest.mark.parametrize(
    ("home", "mode", "authenticate"),
    [(SPARK_3, "cluster", False), (SPARK_3, "client", True), (SPARK_4, "client", False), (SPARK_4, "cluster", True)],
    ids=["3.5-cluster", "3.5-client-authenticated", "4-client", "4-cluster-authenticated"],
)
def test_spark_shuffle_serves_the_output_of_executors_that_were_given_back(submit, home, mode, authenticate):
    job = submit("elastic", mode, home=home, **ELASTIC, **{"spark.authenticate": str(authenticate).lower()})
    first = gives_back(job)
    earlier = {each["containerId"] for each in job.executors(startTime=bool)}
    if mode == "cluster" and authenticate:
        # No pod grows again after this, so the job's new executors must fetch from other pods.
        estate.restart_operator()
    job.allow("shrunk")
    result = job.result()
    assert_shuffled_between(result["before"], first)
    assert (result["after"], result["maps"]) == (result["before"], 2)
    later = {each["pod"] for each in job.executors(startTime=bool) if each["containerId"] not in earlier}
    pods = {each["pod"] for each in first}
    assert later and (later.isdisjoint(pods) if mode == "cluster" and authenticate else later <= pods)


def test_spark_shuffle_lets_three_jobs_finish_that_each_once_filled_the_cluster(submit, temporary):
    """Each node has disk for three pods. As with its 110 places for pods, a shrunk pod does not give that up."""
    disk = parse_quantity(get("node/kubeyarn-worker")["status"]["allocatable"]["ephemeral-storage"])
    spec = get("yq/spark")["spec"]
    size = f"{int(disk / 2**20 * 3 / 10)}Mi"
    temporary(queue("tight", image=spec["image"], submissions=spec["submissions"], localDirSize=size))
    impatient = {"spark.shuffle.io.maxRetries": 0, "spark.shuffle.io.connectionCreationTimeout": "10s"}
    jobs = []
    for _ in range(3):
        jobs.append(submit("elastic", "client", "--queue=tight", home=SPARK_3, **ELASTIC, **impatient))
        jobs[-1].reach("shuffled")
        status(f"yapp/{jobs[-1].name}", containers={"running": 1})
    for job in jobs:
        job.allow("shrunk")
    results = [job.result() for job in jobs]
    assert [{word: len(hosts) for word, hosts in each["after"].items()} for each in results] == [
        {"file": 2, "archive": 2}
    ] * 3
    print("maps run by each job:", [each["maps"] for each in results])
    assert results[0]["maps"] > 2, "the oldest pods were to make way"
