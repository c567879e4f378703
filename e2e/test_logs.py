"""Logs after their pods have gone, through `kubeyarn logs` and `yarn logs`."""

import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import (
    HOME,
    IMAGE,
    apply,
    cluster,
    container,
    containers,
    get,
    kubectl,
    kubeyarn,
    leftovers,
    status,
    submit,
    wait,
)
from tests.harness.manifests import application, group, launch

HOG = "import os; print('last words', file=open(os.environ['LOG_DIRS'] + '/gc.log', 'w'), flush=True); b'x' * 2**30"


def comes_to(wanted, *arguments):
    def printed():
        return kubeyarn("logs", *arguments, check=False)

    wait(lambda: printed().stdout == wanted, printed)


def test_logs_of_a_failed_container_are_read_after_its_pod_is_gone(shell):
    estate.install("hadoop")
    yarn = "hadoop org.apache.hadoop.yarn.client.cli.LogsCLI"
    script = "echo before; echo trouble >$LOG_DIRS/stderr; until [ -e /tmp/go ]; do sleep 0.2; done; "
    script += f'exec python3 -c "{HOG}"'
    acls = {"view": "system:serviceaccount:default:gateway"}
    apply(application("hog", protocol="Hadoop", master=launch("sh", "-c", script), maxAttempts=1, acls=acls))
    running, identity = container("hog", state="RUNNING", startTime=bool), status("yapp/hog")["applicationId"]
    said = shell.run(f"{yarn} -applicationId {identity}").stdout
    assert "LogType:stderr" in said and "LogContents:\ntrouble\n" in said and "LogContents:\nbefore\n" in said

    kubectl("exec", running["pod"], "--", "touch", "/tmp/go")
    assert container("hog", state="COMPLETE")["exitStatus"] == -104
    status("yapp/hog", state="FAILED")
    assert "Give it more memory" in kubeyarn("why", "hog").stdout
    comes_to("last words\n", "hog", "--file=gc.log")
    kubectl("delete", "pod", running["pod"])
    assert not get("pod", running["pod"]) and "before\n" in kubeyarn("logs", running["containerId"]).stdout
    said = shell.run(f"{yarn} -applicationId {identity}").stdout
    assert all(f"LogContents:\n{each}\n" in said for each in ("last words", "trouble", "before")), said


def test_logs_have_the_last_words_of_stopped_containers_and_outlive_the_application():
    submit("app", groups=[group("sh", "-c", "trap 'echo goodbye; exit' TERM; echo hello; sleep 600 & wait", count=2)])
    identity = status("yapp/app", containers={"running": 2})["applicationId"]
    first = container("app", containerId=lambda identity: identity.endswith("1"))
    kubectl("delete", "pod", first["pod"])
    wait(lambda: len(containers("app", startTime=bool)) == 3)
    kubectl("delete", "yapp/app")
    comes_to("".join(f"[01_00000{number}] {word}\n" for number in (1, 2, 3) for word in ("hello", "goodbye")), identity)


def test_run_exits_as_its_command_and_the_logs_and_metrics_have_it():
    result = cluster(
        "exec",
        "kubectl",
        "yarn",
        "run",
        f"--image={IMAGE}",
        "--name=once",
        "sh",
        "-c",
        "echo said; exit 7",
        check=False,
    )
    assert (result.returncode, result.stdout) == (7, "said\n")
    comes_to("said\n", "once")
    metrics = kubectl(
        "get", "--raw", "/api/v1/namespaces/kubeyarn-system/services/kubeyarn:metrics/proxy/metrics"
    ).stdout
    assert 'kubeyarn_nodes{state="RUNNING"} 2.0' in metrics


CHATTY = """
import sys, time
for second in range(50):
    sys.stdout.write("".join(f"{second * 8192 + line:0127}\\n" for line in range(8192)))
    sys.stdout.flush()
    time.sleep(1.2)
"""
MANY = """
import asyncio
from kubeyarn.client import *
class Many(Master):
    async def on_registered(self, registration):
        self.request(Resource(memory=32, vcores=1), 30)
    async def on_containers_allocated(self, containers):
        for each in containers:
            self.start(each, Launch("echo hello >$LOG_DIRS/own; trap '' TERM; sleep 600"))
asyncio.run(Many().run())
"""


@pytest.mark.long
def test_logs_have_all_of_a_console_that_the_kubelet_rotates():
    submit("app", groups=[group("python3", "-c", CHATTY)])
    pod = container("app", exitStatus=0)["pod"]
    assert len(kubectl("logs", pod).stdout) < 25 * 2**20
    kubectl("delete", "pod", pod)
    wanted = "".join(f"{number:0127}\n" for number in range(50 * 8192))
    wait(lambda: kubeyarn("logs", "app", "--raw").stdout == wanted, lambda: len(kubeyarn("logs", "app").stdout))


@pytest.mark.long
def test_logs_have_the_files_of_30_containers_that_are_stopped_at_once():
    apply(application("app", protocol="Hadoop", master=launch("python3", "-c", MANY, memory="96Mi")))
    identity = status("yapp/app", containers={"running": 31})["applicationId"]
    wait(lambda: kubeyarn("logs", "app", "--file=own", check=False).stdout.count("hello") == 30)
    kubectl("delete", "yapp/app")
    wait(lambda: not leftovers(), leftovers)
    said = kubeyarn("logs", identity, "--file=ALL").stdout
    assert (said.count(" own] hello"), said.count("[kubeyarn")) == (30, 0)


@pytest.mark.long
def test_logs_go_to_an_object_store_and_outlive_the_log_server(edge):
    estate.install("minio")
    variables = {"ENDPOINT": "http://minio.default.svc:9000", "ALLOW_HTTP": "true"}
    variables |= dict.fromkeys(("ACCESS_KEY_ID", "SECRET_ACCESS_KEY"), estate.S3_KEY)
    env = json.dumps([{"name": f"AWS_{name}", "value": value} for name, value in variables.items()])
    with estate.minio():
        try:
            cluster("install", "--set=logs.url=s3://files/logs", f"--set-json=logs.env={env}")
            submit("app", groups=[group("sh", "-c", "seq 3; exit 1")])
            pod = container("app", state="COMPLETE")["pod"]
            wait(
                lambda: (
                    "console" in kubectl("exec", "minio", "--", "find", "/tmp/data/files/logs/v1", check=False).stdout
                )
            )
            kubectl("delete", "pod", pod)
            kubectl(*HOME, "delete", "pod", "-l", "app.kubernetes.io/component=logs")
            comes_to("2\n3\n", "app", "--tail=2")
        finally:
            cluster("install")
