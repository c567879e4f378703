"""Real nodes that freeze, and real cgroups that change."""

import pytest

from tests.harness import manifests
from tests.harness.kind.kubectl import (
    apply,
    cluster,
    container,
    edit,
    events,
    get,
    items,
    kubectl,
    status,
    submit,
    wait,
)
from tests.harness.manifests import group
from tests.harness.waiting import says

SLEEP = ("sleep", "600")


@pytest.mark.long
def test_a_frozen_nodes_containers_end_as_100_are_replaced_and_never_come_back():
    [operator] = items("pods", "-n", "kubeyarn-system", "-l", "app.kubernetes.io/component=operator")
    [node] = {"kubeyarn-worker", "kubeyarn-worker2"} - {operator["spec"]["nodeName"]}
    submit("app", groups=[group(*SLEEP, placement={"hosts": [node]})])
    lost = container("app", state="RUNNING", node=node)
    cluster("exec", "docker", "pause", node)
    try:
        container("app", pod=lost["pod"], exitStatus=-100, diagnostics=says(f"{node} was lost"))
        container("app", state="RUNNING", node=operator["spec"]["nodeName"])
    finally:
        cluster("exec", "docker", "unpause", node)
    wait(lambda: not get("pod", lost["pod"]))
    kubectl("wait", "--for=condition=Ready", "node", node)
    status("yapp/app", state="RUNNING", containers={"running": 1, "aborted": 1, "failed": 0})
    assert "NodeUpdated" in events("yapp/app", "ContainerCompleted")


def test_the_node_grows_and_shrinks_a_containers_memory_limit_without_a_restart():
    submit("app", unmanaged=True)
    apply(manifests.container("worker", "app", *SLEEP))
    before = status("ycon/worker", state="RUNNING")

    def inside(script):
        return kubectl("exec", before["pod"], "--", "sh", "-c", script).stdout

    began = inside("cut -d' ' -f22 /proc/1/stat")
    for version, megabytes in enumerate((512, 128), start=1):
        edit("ycon/worker", resources={"memory": f"{megabytes}Mi"})
        status("ycon/worker", version=version, charged={"memory": f"{megabytes}Mi"}, podUid=before["podUid"])
        limit = inside("cd /sys/fs/cgroup; cat memory.max 2>/dev/null || cat memory/memory.limit_in_bytes")
        assert int(limit) == megabytes * 2**20
        inside(f"python3 -c \"held = b'x' * {megabytes * 3 // 4} * 2**20\"")
    assert inside("cut -d' ' -f22 /proc/1/stat") == began
    events("ycon/worker", "ContainerResized")
