"""From an earlier commit to this checkout and back, under running work. FROM names a commit of this clone."""

import os
import subprocess

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import (
    HOME,
    IMAGE,
    UNTIL_TOLD,
    cluster,
    container,
    containers,
    get,
    items,
    kubectl,
    status,
    submit,
    wait,
)
from tests.harness.kind.shell_job import submitted
from tests.harness.manifests import group, queue

RELEASED = "03615ff"


def install(commit, folder):
    """As its own `make up` would, on a cluster that has never had kubeyarn."""
    cluster("exec", "helm", "uninstall", "kubeyarn", *HOME, "--timeout=3m")
    kubectl("delete", "-f", "crds")
    kubectl(*HOME, "delete", "secret/kubeyarn-keys", "configmap/kubeyarn-epoch")
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([folder / "e2e/cluster", "up"], check=True)
    # Under a tag of its own, so that a rollback finds it again.
    for node in ("kubeyarn-worker", "kubeyarn-worker2"):
        tag = "ctr", "-n", "k8s.io", "images", "tag", "--force", IMAGE, IMAGE.replace(":dev", ":earlier")
        cluster("exec", "docker", "exec", node, *tag)
    subprocess.run([folder / "e2e/cluster", "install", "--set=image.tag=earlier"], check=True)


def operators_image():
    [pod] = items(*HOME, "pods", "-l", "app.kubernetes.io/component=operator")
    return pod["status"]["containerStatuses"][0]["imageID"]


def is_in_the_log_store(application, text):
    search = "grep", "-r", text, f"/logs/v1/{application}"
    return kubectl(*HOME, "exec", "deployment/kubeyarn-logs", "--", *search, check=False).returncode == 0


@pytest.mark.long
def test_work_that_an_earlier_commit_started_finishes_after_an_upgrade_and_the_other_way_round(tmp_path, temporary):
    (earlier := tmp_path / "earlier").mkdir()
    try:
        install(os.environ.get("FROM") or RELEASED, earlier)
        temporary(queue("one", maximum={"memory": "64Mi"}))
        submit("ended", groups=[group("echo", "kept through the upgrade")])
        submit("members", queue="one", groups=[group("sh", "-c", f"[ $KUBEYARN_INDEX = 1 ] || {UNTIL_TOLD}", count=2)])
        ended, member = status("yapp/ended", finalStatus="SUCCEEDED"), container("members", state="RUNNING")
        with submitted(tmp_path / "conf", UNTIL_TOLD) as (name, _):
            status(f"yapp/{name}", state="RUNNING", containers={"running": 3})
        workers = [each["status"] for each in containers(name, state="RUNNING") if "grant" in each["spec"]]
        # Just after an install the log server may be out of reach, and a console is lost if its pod goes meanwhile.
        wait(lambda: is_in_the_log_store(ended["applicationId"], "kept through the upgrade"))
        kubectl("delete", "yapp/ended")
        old_image = operators_image()
    finally:
        cluster("up")
    assert operators_image() != old_image

    for each in (member, *workers):
        assert get("pod", each["pod"])["metadata"]["uid"] == each["podUid"]
        kubectl("exec", each["pod"], "--", "touch", "/tmp/done", check=False)
    status("yapp/members", finalStatus="SUCCEEDED", containers={"succeeded": 2, "failed": 0, "aborted": 0})
    status(f"yapp/{name}", finalStatus="SUCCEEDED", attempt=1, containers={"succeeded": 3, "failed": 0, "aborted": 0})
    assert "kept through the upgrade" in cluster("exec", "kubeyarn", "logs", ended["applicationId"]).stdout

    with submitted(tmp_path / "conf", UNTIL_TOLD) as (name, _):
        status(f"yapp/{name}", state="RUNNING", containers={"running": 3})
    submit("later", groups=[group("sh", "-c", UNTIL_TOLD)])
    pods = [container("later", state="RUNNING")["pod"]]
    pods += [each["status"]["pod"] for each in containers(name, state="RUNNING") if "grant" in each["spec"]]
    try:
        cluster("exec", "helm", "rollback", "kubeyarn", *HOME, "--timeout=3m")
        kubectl(*HOME, "rollout", "status", "deployment", "--timeout=3m")
        assert operators_image() == old_image
        for pod in pods:
            kubectl("exec", pod, "--", "touch", "/tmp/done", check=False)
        status("yapp/later", finalStatus="SUCCEEDED", containers={"succeeded": 1, "failed": 0, "aborted": 0})
        status(f"yapp/{name}", finalStatus="SUCCEEDED", attempt=1, containers={"succeeded": 3, "aborted": 0})
    finally:
        cluster("install")
