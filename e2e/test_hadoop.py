"""Hadoop RPC on kind, with the example master and no JVM."""

import re

from tests.harness.kind.kubectl import container, containers, items, kubectl, logs, status, submit, wait
from tests.harness.kind.shell_job import submitted
from tests.harness.manifests import launch, queue
from tests.harness.waiting import says

# Notes each start, and ends when told to. The second line shows that the agent's token is out of reach.
WORK = "echo began as $$; ls /kubeyarn; until [ -e /tmp/done ]; do sleep 0.2; done"


def test_hadoop_master_submitted_through_a_port_forward_adopts_its_containers_when_killed(tmp_path):
    with submitted(tmp_path, WORK) as (name, client):
        status(f"yapp/{name}", state="RUNNING", containers={"running": 3})
        live = containers(name, state="RUNNING")
        [first] = [each["status"] for each in live if each["spec"].get("master")]
        workers = [each["status"] for each in live if "grant" in each["spec"]]
        held = wait(lambda: len(found := re.findall("allocated (.*)", logs(first["pod"]))) == 2 and found)
        assert sorted(held) == sorted(f"{each['containerId']} on {each['nodeId']} with 64 MiB" for each in workers)

        kill = "for p in /proc/[0-9]*; do if [ $(cat $p/comm) = python3 ]; then kill -KILL ${p#/proc/}; fi; done"
        kubectl("exec", first["pod"], "--", "sh", "-c", kill, check=False)
        status(f"yapp/{name}", state="RUNNING", attempt=2, diagnostics=says("exit status 137"))
        second = container(name, attempt=2, state="RUNNING")
        wait(lambda: sorted(re.findall("adopted (.*)", logs(second["pod"]))) == sorted(held))

        for each in workers:
            kubectl("exec", each["pod"], "--", "touch", "/tmp/done", check=False)  # The container may end first.
        assert client.stdout.read().split() == ["FINISHED", "SUCCEEDED"]
    status(f"yapp/{name}", containers={"succeeded": 3, "failed": 1, "aborted": 0})
    for each in workers:
        assert re.fullmatch(r"began as \d+\ncontrol\ndata\n", logs(each["pod"]))
        wait(
            lambda each=each: kubectl("get", "pod", each["pod"], "-o", "jsonpath={.status.phase}").stdout == "Succeeded"
        )


def test_hadoop_pods_pass_pod_security_restricted_under_another_uid_and_an_oom_kill_is_told():
    secure = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    pod = {"runAsNonRoot": True, "runAsUser": 4321, "seccompProfile": {"type": "RuntimeDefault"}}
    template = {"spec": {"securityContext": pod, "containers": [{"name": "main", "securityContext": secure}]}}
    hungry = launch("bash", "-c", "id -un >$LOG_DIRS/stdout; sleep 1; exec python3 -c 'bytearray(2**29)'")
    kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
    try:
        submit("app", protocol="Hadoop", master=hungry, podTemplate=template, maxAttempts=1)
        ended = container("app", state="COMPLETE")
    finally:
        kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce-")
    assert ended["exitStatus"] == -104
    assert logs(ended["pod"]).startswith("yarn\n")


def test_hadoop_master_starts_in_a_warm_pod_that_is_shrunk_and_named(temporary):
    temporary(queue("warm", warmPods={"count": 1, "resources": {"memory": "512Mi"}}))
    status("yq/warm", warmPods={"ready": 1})
    [warm] = items("pods", "-l", "kubeyarn.io/warm")
    submit("app", queue="warm", protocol="Hadoop", master=launch("sleep", "600"))
    name = container("app", state="RUNNING")["pod"]
    assert name == warm["metadata"]["name"]
    limit = "cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes"
    wait(lambda: kubectl("exec", name, "--", "sh", "-c", limit, check=False).stdout.split() == [str(64 * 2**20)])
    [successor] = wait(lambda: [each for each in items("pods", "-l", "kubeyarn.io/warm") if "podIP" in each["status"]])
    finding = "exec", successor["metadata"]["name"], "--", "getent", "hosts", name
    wait(lambda: kubectl(*finding, check=False).stdout.startswith(warm["status"]["podIP"] + " "))
    kubectl("patch", "yq/warm", "--type=merge", "-p", '{"spec": {"warmPods": null}}')
