"""The oldest Kubernetes that the chart accepts, with its real API server. It cannot lower a pod's memory limit."""

import subprocess

import pytest
import yaml

from kubeyarn.client import Launch, Resource
from tests.harness.api import Refused
from tests.harness.checkout import ROOT, tool
from tests.harness.control_plane import installed
from tests.harness.manifests import group
from tests.harness.waiting import says


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("oldest"), is_oldest=True) as plane:
        yield plane


def test_it_is_the_oldest_that_the_chart_accepts_and_takes_all_that_the_chart_has(plane):
    version = plane.api.call("GET", "/version")
    chart = yaml.safe_load((ROOT / "charts/kubeyarn/Chart.yaml").read_text())
    assert chart["kubeVersion"] == f">={version['major']}.{version['minor']}.0-0"
    assert f"Needs Kubernetes {version['major']}.{version['minor']} or later" in (ROOT / "README.md").read_text()
    values = (
        "standby=true,logs.storageClass=any,settings.autoscalingCeiling.memory=1Ti,settings.autoscalingCeiling.vcores=9"
    )
    command = [tool("helm"), "install", "kubeyarn", ROOT / "charts/kubeyarn", "--kubeconfig", plane.kubeconfig]
    flags = "-n", "kubeyarn-system", "--create-namespace", "--no-hooks", "--skip-crds", "--set", values
    subprocess.run([*command, *flags], check=True)


def test_a_container_grows_and_is_told_why_it_cannot_shrink(site):
    site.submit(unmanaged=True)
    site.request("worker", "run", memory="128Mi")
    site.container("worker", state="RUNNING")
    site.edit("worker", "YarnContainer", resources={"memory": "256Mi"})
    site.container("worker", resources={"memory": "256Mi"})
    site.edit("worker", "YarnContainer", resources={"memory": "64Mi"})
    site.container("worker", state="RUNNING", resize={"state": "Refused", "message": says("cannot be decreased")})
    site.submit("plain", groups=[group("exit", "0")])
    site.application("plain", finalStatus="SUCCEEDED")


def test_a_null_in_a_template_never_keeps_an_application_from_being_updated(site):
    metadata = {"creationTimestamp": None, "annotations": None, "labels": {"team": "a"}}
    site.submit(groups=[group("exit", "0")], podTemplate={"metadata": metadata, "spec": {"dnsPolicy": "ClusterFirst"}})
    site.application(finalStatus="SUCCEEDED")
    with pytest.raises(Refused, match="remove the fields that are null"):
        site.submit("nulls", unmanaged=True, podTemplate={"spec": {"nodeSelector": None}})


async def test_a_smaller_container_gets_a_new_pod_where_it_would_have_had_a_larger_ones(target):
    master = await target.registered()
    for memory in (256, 64, 64):
        [container] = await master.get(size=Resource(memory=memory, vcores=1))
        await master.nodes.start(container, Launch("true"))
        assert (container.resource["memory"], (await master.ending(container)).exit_status) == (memory, 0)
