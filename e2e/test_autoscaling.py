"""The real Karpenter on simulated nodes, and real jobs on kind's workers under a stand-in for an autoscaler."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.harness.background import in_background
from tests.harness.checkout import ROOT, tool
from tests.harness.kind import flink
from tests.harness.kind.kubectl import HOME, apply, container, get, installed_with, items, kubectl, status, submit, wait
from tests.harness.manifests import group, launch
from tests.harness.waiting import says

pytestmark = pytest.mark.long

POOL = "karpenter.sh/nodepool"
KEEP = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false", "karpenter.sh/do-not-disrupt": "true"}
WORKERS = "kubeyarn-worker", "kubeyarn-worker2"


def autoscaling(label, memory):
    settings = {"nodeSelector": {label: "elastic"}, "autoscalingCeiling": {"memory": memory, "vcores": 1000}}
    return installed_with(*(f"--set-json=settings.{name}={json.dumps(value)}" for name, value in settings.items()))


def placeholders():
    return items("pods", *HOME, "-l", "kubeyarn.io/placeholder")


def start(stack, folder, program, *flags, **variables):
    log = stack.enter_context((folder / f"{program}.log").open("w"))
    command = [ROOT / "e2e/cluster", "exec", tool(program), *map(str, flags)]
    stack.callback(
        stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | variables)).kill
    )


@pytest.fixture
def karpenter(tmp_path):
    """Karpenter with its kwok provider, whose nodes have 4 GiB. kwok plays their kubelets."""
    source, stages = (Path(tool(each)).with_name("source") for each in ("karpenter", "kwok"))
    crds = "-f", source / "pkg/apis/crds", "-f", source / "kwok/apis/crds"
    metadata = {"name": "elastic"}
    node_class = {"group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "elastic"}
    kinds = [{"key": "node.kubernetes.io/instance-type", "operator": "In", "values": ["c-2x-amd64-linux"]}]
    pool = {
        "template": {"spec": {"nodeClassRef": node_class, "requirements": kinds}},
        "disruption": {"consolidateAfter": "0s", "budgets": [{"nodes": "100%"}]},
    }
    with contextlib.ExitStack() as stack:
        stack.callback(kubectl, "delete", *crds)
        kubectl("apply", "--server-side", *crds)
        kubectl("wait", "--for=condition=Established", *crds)
        names = (
            "node/fast/node-initialize",
            "node/heartbeat-with-lease/node-heartbeat-with-lease",
            "pod/fast/pod-ready",
            "pod/fast/pod-delete",
        )
        simulated = (
            "--manage-nodes-with-annotation-selector=kwok.x-k8s.io/node=fake",
            "--node-lease-duration-seconds=40",
        )
        start(
            stack,
            tmp_path,
            "kwok",
            *simulated,
            "--cidr=10.99.0.0/16",
            *(f"--config={stages}/kustomize/stage/{each}.yaml" for each in names),
        )
        ports = "--metrics-port=0", "--health-probe-port=0"
        start(stack, tmp_path, "karpenter", "--disable-leader-election", *ports, SYSTEM_NAMESPACE="kube-system")
        stack.callback(kubectl, "delete", "nodepool,kwoknodeclass", "elastic", "--cascade=foreground", "--timeout=180s")
        apply(
            {"apiVersion": "karpenter.kwok.sh/v1alpha1", "kind": "KWOKNodeClass", "metadata": metadata},
            {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": metadata, "spec": pool},
        )
        with autoscaling(POOL, "10Gi"):
            yield lambda: [each["metadata"]["name"] for each in items("nodes", "-l", POOL)]


def test_autoscaling_by_karpenter_grows_from_nothing_to_the_ceiling_spares_the_master_and_shrinks_again(karpenter):
    submit("master", master=launch("sleep", "600", memory="1Gi"))
    master = container("master", state="RUNNING")
    # A blacklist puts a host's name in the pod's affinity, and Karpenter takes no notice of such a pod.
    submit("work", groups=[group("sleep", "600", count=50, memory="1Gi", placement={"excludeHosts": ["other"]})])
    status("yapp/work", containers={"running": 11}, diagnostics=says("autoscalingCeiling"))
    wait(lambda: not placeholders())
    assert len(karpenter()) == 4  # Each has space for three.

    kubectl("delete", "yapp/work")
    wait(lambda: karpenter() == [master["node"]], karpenter)
    wait(
        lambda: (
            "do-not-disrupt"
            in json.dumps(
                items("events", "--field-selector", f"reason=DisruptionBlocked,involvedObject.name={master['node']}")
            )
        )
    )
    status("yapp/master", attempt=1, containers={"running": 1})
    kubectl("delete", "yapp/master")
    wait(lambda: not karpenter(), karpenter)


@pytest.fixture
def workers_on_demand():
    """No worker is in the YARN cluster until a placeholder is unschedulable. It then gets the label of the selector."""

    def add_nodes(done):
        for node in WORKERS:
            while not any("Unschedulable" in json.dumps(each["status"]) for each in placeholders()):
                if done.wait(0.5):
                    return
            kubectl("label", "node", node, "e2e/pool=elastic")
            if done.wait(30):
                return

    with autoscaling("e2e/pool", "16Gi"):
        try:
            with in_background(add_nodes):
                yield
        finally:
            kubectl("label", "node", *WORKERS, "e2e/pool-")


def test_autoscaling_starts_flink_on_no_nodes(hdfs, shell, workers_on_demand):
    assert not items("nodes", "-l", "e2e/pool")
    name = flink.submit(shell, 20)
    master = container(name, state="RUNNING", attempt=1)
    assert get("pod", master["pod"])["metadata"]["annotations"].items() >= KEEP.items()
    status(f"yapp/{name}", finalStatus="SUCCEEDED")


def test_autoscaling_keeps_a_node_for_as_long_as_its_map_output_is_needed(job_history, shell, workers_on_demand):
    job = shell.start("hadoop org.apache.hadoop.examples.ExampleDriver pi 4 10")
    [keeper] = wait(
        lambda: [
            each
            for each in placeholders()
            if each["metadata"]["annotations"].items() >= KEEP.items() and each["spec"].get("nodeName")
        ]
    )
    assert keeper["spec"]["nodeName"] == WORKERS[0] and job.poll() is None
    assert job.wait(600) == 0
    wait(lambda: not placeholders(), placeholders)
