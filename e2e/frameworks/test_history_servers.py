"""Hadoop's and Spark's own history servers beside kubeyarn, from examples/history-servers."""

import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import cluster, container, kubectl, status, wait
from tests.harness.kind.spark import GATEWAY

pytestmark = pytest.mark.long

# It follows the link that a job printed at its start, as that job's owner, and prints where it led.
FOLLOW = """
import os, sys, urllib.request
from kubeyarn.hadoop.security import tokens
own = tokens.Credentials.parse(open(os.environ["HADOOP_TOKEN_FILE_LOCATION"], "rb").read()).find(tokens.CLIENT_KIND)
request = urllib.request.Request(sys.argv[1])
request.add_unredirected_header("Authorization", "Bearer " + tokens.to_text(own))
with urllib.request.urlopen(request) as answer:
    print(answer.url, answer.read().decode())
"""


def test_a_mapreduce_jobs_link_and_client_reach_its_history_server_after_it_is_deleted(shell, job_history):
    assert "Estimated value of Pi" in shell.run("hadoop org.apache.hadoop.examples.ExampleDriver pi 1 10").stdout
    name = estate.newest_application()
    identity = status(f"yapp/{name}", finalStatus="SUCCEEDED", containers={"running": 0})["applicationId"]
    job = identity.replace("application", "job")
    master = container(name, containerId=lambda each: each.endswith("_000001"), exitStatus=0)
    syslog = cluster("exec", "kubeyarn", "logs", master["containerId"], "--file=syslog").stdout
    assert "History url is" in syslog and "\n\tat " not in syslog.partition("History url is")[2]
    kubectl("delete", "yapp", name)

    url, _, page = shell.run(f"python3 - http://{estate.WEB}/proxy/{identity}/", stdin=FOLLOW).stdout.partition(" ")
    assert url.startswith("http://mapreduce-history.default.svc") and url.endswith(job) and "QuasiMonteCarlo" in page
    said = shell.run(f"hadoop org.apache.hadoop.mapred.JobClient -status {job}").stdout
    assert "Job state: SUCCEEDED" in said and "Launched map tasks=1" in said


def test_a_spark_jobs_link_leads_to_its_history_server(submit):
    with estate.history_server("spark"):
        settings = {
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": "file:///shared/spark-events",
            "spark.yarn.historyServer.address": "spark-history.default.svc:18080",
            "spark.executor.instances": "2",
        }
        job = submit("plain", "cluster", **settings)
        job.result()
        ended = status(f"yapp/{job.name}")
        server, identity = "http://spark-history.default.svc:18080", ended["applicationId"]
        assert ended["master"]["trackingUrl"] == f"{server.removeprefix('http://')}/history/{identity}/1"

        def fetched(path):
            program = "import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).read().decode())"
            return kubectl(*GATEWAY, "python3", "-c", program, server + path, stdin="", check=False).stdout

        wait(lambda: "Spark Jobs" in fetched(f"/history/{identity}/1"))
        assert {each["status"] for each in json.loads(fetched(f"/api/v1/applications/{identity}/1/jobs"))} == {
            "SUCCEEDED"
        }
