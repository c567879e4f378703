"""Placeholders, with a real kube-scheduler. The tests play the autoscaler, and add simulated nodes."""

import pytest

from tests.harness.control_plane import installed
from tests.harness.kubelets.nodes import NodeSite
from tests.harness.manifests import group
from tests.harness.waiting import says, until

CLASSES = "/apis/scheduling.k8s.io/v1/priorityclasses"


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("placeholders")) as plane, plane.with_nodes():
        plane.api.call("POST", CLASSES, json={"metadata": {"name": "kubeyarn-placeholder"}, "value": -10})
        plane.api.call("POST", CLASSES, json={"metadata": {"name": "polite"}, "value": 0, "preemptionPolicy": "Never"})
        yield plane


@pytest.fixture
def site(plane, tmp_path):
    with NodeSite(plane, tmp_path).open() as site:
        site.operator.start(autoscalingCeiling={"memory": "4Gi", "vcores": 100})
        yield site


def placeholders(site):
    pods = site.plane.api.within(site.home).list("Pod")
    return [each for each in pods if "deletionTimestamp" not in each["metadata"]]


def wait_for(site, pending, bound=0):
    def counts():
        nodes = [each["spec"].get("nodeName") for each in placeholders(site)]
        return nodes.count(None), len(nodes) - nodes.count(None)

    until(lambda: counts() == (pending, bound), counts)


def test_placeholders_follow_what_waits_from_no_nodes_to_the_ceiling_across_a_restart(site):
    site.submit(
        groups=[group("run", count=20, memory="512Mi")], podTemplate={"spec": {"nodeSelector": {"site": site.name}}}
    )
    wait_for(site, 8)
    site.application(diagnostics=says("the autoscaler has been asked"))
    spec = placeholders(site)[0]["spec"]
    assert (spec["containers"][0]["resources"]["requests"], spec["nodeSelector"]) == (
        {"cpu": "1", "memory": "512Mi"},
        {"site": site.name},
    )
    site.add_node("a")
    site.application(containers={"running": 2})
    wait_for(site, 6)
    site.operator.restart()
    site.add_node("b", memory="3Gi")
    site.application(containers={"running": 8, "aborted": 0}, diagnostics=says("autoscalingCeiling"))
    wait_for(site, 0)


def test_a_gangs_placeholders_hold_the_free_space_and_give_it_up_to_a_pod_that_never_preempts(site):
    site.add_node("a")
    site.edit_queue(allow={"priorityClasses": ["polite"]})
    site.submit(groups=[group("run", count=3, memory="512Mi", gang=True)])
    wait_for(site, pending=1, bound=2)
    site.submit("small", groups=[group("run")], podTemplate={"spec": {"priorityClassName": "polite"}}, priority=9)
    site.application("small", containers={"running": 1})
    wait_for(site, pending=2, bound=1)
    site.add_node("b")
    site.application(containers={"running": 3})
    wait_for(site, 0)


def test_a_placeholder_that_is_refused_says_so_and_holds_up_no_other(site):
    mistyped = {"spec": {"nodeSelector": {"pool": "not valid"}}}
    site.submit("mistyped", groups=[group("run", count=60)], podTemplate=mistyped, priority=9)
    site.application("mistyped", diagnostics=says("refuses its placeholder", "not valid"))
    site.submit(groups=[group("run", count=8, memory="512Mi")])
    wait_for(site, 8)


@pytest.mark.parametrize("taint", ["ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"])
def test_a_node_that_an_autoscaler_is_removing_is_decommissioning(site, taint):
    node = site.add_node("a")
    site.submit(groups=[group("run")])
    site.application(containers={"running": 1})
    node.edit(spec={"taints": [{"key": taint, "effect": "NoSchedule"}]})
    until(lambda: any("DECOMMISSIONING" in each["note"] for each in site.api.list("Event")))
