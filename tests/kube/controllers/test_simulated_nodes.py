"""Placement, nodes and resizes, with a real kube-scheduler and simulated nodes."""

import pytest

from tests.harness.control_plane import installed
from tests.harness.kubelets.nodes import NodeSite
from tests.harness.manifests import group
from tests.harness.waiting import says, until


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    """One of its own: kube-scheduler would place the pods that other tests place by hand."""
    with installed(tmp_path_factory.mktemp("nodes")) as plane, plane.with_nodes():
        yield plane


@pytest.fixture
def site(plane, tmp_path):
    with NodeSite(plane, tmp_path).open() as site:
        site.operator.start(nodeExpirySeconds=1, nodeUnhealthySeconds=0, preemptionWaitSeconds=0)
        yield site


def wait_for_maximum(site, memory):
    site.queue(maximum={"memory": memory})


def members(site, **wanted):
    statuses = [each.get("status", {}) for each in site.api.list("YarnContainer")]
    return [each for each in statuses if wanted.items() <= each.items()]


def one_on_each(site):
    """Two nodes, and a member that runs on the first."""
    first = site.add_node("a")
    site.submit(groups=[group("run")])
    site.application(containers={"running": 1})
    return first, site.add_node("b")


def is_replaced(site, old, new, *words):
    until(lambda: members(site, state="RUNNING", node=new.node))
    [ended] = members(site, state="COMPLETE", node=old.node)
    return ended["exitStatus"] == -100 and says(*words)(ended["diagnostics"])


def test_hosts_racks_exclusions_and_labels_decide_the_node(site):
    east, west = site.add_node("a", rack="east"), site.add_node("b", rack="west")
    bare, labelled = site.add_node("c"), site.add_node("d", label="gpu")
    site.submit(unmanaged=True)
    for number, (placement, node) in enumerate(
        (
            ({"hosts": [west.node]}, west),
            ({"racks": ["east"]}, east),
            ({"hosts": ["nowhere"], "excludeRacks": ["east", "west"]}, bare),
            ({"racks": ["/west"], "relaxLocality": False}, west),
            ({"racks": ["default-rack"], "relaxLocality": False}, bare),
            ({"hosts": [east.node, west.node], "relaxLocality": False, "excludeHosts": [west.node]}, east),
            ({"hosts": [labelled.node], "excludeHosts": [east.node, bare.node]}, west),
            ({"nodeLabel": "gpu"}, labelled),
        )
    ):
        site.request(f"c{number}", "run", placement=placement)
        assert site.container(f"c{number}", state="RUNNING")["node"] == node.node, placement

    site.request("patient", "run", placement={"hosts": [f"{site.name}-e"], "relaxLocality": False})
    site.container("patient", state="NEW", diagnostics=says("no usable node"))
    site.add_node("e")
    site.container("patient", state="RUNNING")


def test_a_queues_default_label_holds_and_another_must_be_allowed_by_it(site):
    labelled, _ = site.add_node("a", label="gpu"), site.add_node("b", label="ssd")
    site.edit_queue(nodeLabels=["gpu"], defaultNodeLabel="gpu")
    site.submit(unmanaged=True)
    site.request("default", "run")
    site.request("other", "run", placement={"nodeLabel": "ssd"})
    site.container("default", node=labelled.node)
    site.container("other", exitStatus=-1000, diagnostics=says("no access to node label 'ssd'"))


def test_node_5_an_unhealthy_node_loses_its_containers_and_may_come_back(site):
    first, second = one_on_each(site)
    first.report_health("the runtime is down")
    assert is_replaced(site, first, second, "is unhealthy: the runtime is down")
    wait_for_maximum(site, "1024Mi")
    first.report_health()
    wait_for_maximum(site, "2048Mi")


def test_node_6_a_container_that_was_reported_lost_never_comes_back_to_life(site):
    first, second = one_on_each(site)
    [before] = members(site)
    first.frozen = True
    assert is_replaced(site, first, second, "was lost")
    first.thaw()
    until(lambda: site.api.get("Pod", before["pod"]) is None)
    wait_for_maximum(site, "2048Mi")
    site.application(containers={"running": 1, "aborted": 1})
    assert len(members(site, exitStatus=-100)) == len(first.started) == 1


def test_node_8_a_cordoned_node_keeps_its_containers_until_its_timeout(site):
    first, second = one_on_each(site)
    first.edit(spec={"unschedulable": True})
    until(lambda: "NodeUpdated" in site.reasons())
    wait_for_maximum(site, "1024Mi")
    assert members(site, state="RUNNING", node=first.node)
    first.edit(metadata={"annotations": {"kubeyarn.io/decommission-seconds": "1"}})
    assert is_replaced(site, first, second, "was decommissioned, after 1 s")


def test_a_deleted_node_loses_its_containers_at_once(site):
    first, second = one_on_each(site)
    first.frozen = True
    site.api.delete("Node", first.node)
    assert is_replaced(site, first, second, "was deleted")


def test_node_9_an_override_beats_the_nodes_own_size_and_a_wrong_one_is_told(site):
    node = site.add_node("a")
    node.set_memory("2Gi")
    wait_for_maximum(site, "2048Mi")
    node.edit(metadata={"annotations": {"kubeyarn.io/capacity": " memory = 128Mi, vcores=9 "}})
    site.queue(maximum={"memory": "128Mi", "vcores": 9})
    site.submit(groups=[group("run", count=3)])
    site.application(containers={"running": 2, "pending": 1})

    node.edit(metadata={"annotations": {"kubeyarn.io/capacity": "memory=8GB"}})
    site.application(containers={"running": 3})
    notes = until(lambda: [each["note"] for each in site.api.within("default").list("Event") if "8GB" in each["note"]])
    assert "write it like memory=8Gi,vcores=4" in notes[0]


def test_preemption_frees_capacity_on_a_node_and_two_gangs_take_turns(site):
    for name in "ab":
        site.add_node(name, "256Mi")
    site.add_queue("sure", guarantee={"percent": 80}, image="any")
    site.submit(groups=[group("run", count=8)])
    site.application(containers={"running": 8})
    for name in ("first", "second"):
        site.submit(name, queue="sure", groups=[group("run", count=2, memory="192Mi", gang=True)])
        site.application(name, state=bool)
    site.application("first", containers={"running": 2})
    site.application(
        "second", containers={"allocated": 0, "running": 0}, diagnostics=says("needs capacity for 2 at once")
    )
    site.application(containers={"running": 2, "aborted": 6, "failed": 0})
    assert len(members(site, exitStatus=-102)) == 6 and {"PreemptionWarning", "ContainerPreempted"} <= {*site.reasons()}
    site.edit("first", kill=True)
    site.application("second", containers={"running": 2, "aborted": 0})


def resize(site, memory):
    site.edit("worker", "YarnContainer", resources={"memory": memory})


def limit(site):
    return site.running_pod()["spec"]["containers"][0]["resources"]["limits"]["memory"]


def test_a_container_grows_and_shrinks_in_place_within_its_queue_and_across_a_restart(site):
    node = site.add_node("a")
    site.edit_queue(maximum={"memory": "256Mi"})
    site.submit(unmanaged=True)
    site.request("worker", "run")
    site.request("other", "exit", "0", memory="128Mi")
    before = site.container("worker", state="RUNNING")
    resize(site, "256Mi")
    site.container("worker", resources={"memory": "256Mi"}, charged={"memory": "256Mi"}, version=1, resize=None)
    site.request("waiting", "run", memory="128Mi")
    site.container("waiting", diagnostics=says("is full"))

    node.frozen = True
    resize(site, "128Mi")
    site.container("worker", resize={"state": "InProgress"}, charged={"memory": "256Mi"})
    site.operator.restart()
    node.thaw()
    assert site.container("worker", resources={"memory": "128Mi"}, version=2)["podUid"] == before["podUid"]
    site.container("waiting", state="RUNNING")

    resize(site, "192Mi")
    site.container("worker", resize={"state": "Waiting", "message": says("is full")})
    site.api.delete("YarnContainer", "waiting")
    site.container("worker", resources={"memory": "192Mi"}, version=3)


@pytest.mark.parametrize(
    ("cause", "memory", "words"),
    [
        ("too large for the node", "1500Mi", "its node cannot do it: Node didn't have enough capacity"),
        ("too large for any", "9Gi", "allows at most 8192 MiB per container"),
        ("an old kubelet", "128Mi", "without support for resize"),
        ("an old cluster", "128Mi", "this cluster's version cannot resize a pod"),
    ],
)
def test_a_resize_that_cannot_be_done_says_why_and_changes_nothing(site, cause, memory, words):
    for name in "ab":
        site.add_node(name).can_resize = cause != "an old kubelet"
    site.proxy.before = lambda method, path: cause == "an old cluster" and path.endswith("/resize") and 404
    site.submit(unmanaged=True)
    site.request("worker", "run")
    site.container("worker", state="RUNNING")
    resize(site, memory)
    site.container("worker", state="RUNNING", resize={"state": "Refused", "message": says(words)})
    until(lambda: limit(site) == "64Mi" and "ResizeContainerError" in site.reasons())
    site.queue(used={"memory": "64Mi"})
    resize(site, "64Mi")
    site.container("worker", resize=None)


def test_a_nodes_memory_is_never_rounded_up(site):
    nodes = [site.add_node(name, memory="24681188Ki") for name in "ab"]
    other = {"name": "other", "image": "any", "resources": {"requests": {"memory": "620Mi"}}}
    site.kubelet.nodes.clear()
    site.api.create(
        {"kind": "Pod", "metadata": {"name": "other"}, "spec": {"nodeName": nodes[0].node, "containers": [other]}}
    )
    wait_for_maximum(site, "47584Mi")


def test_a_wait_names_the_taint_or_the_selector(site):
    site.add_node("a").edit(spec={"taints": [{"key": "team", "value": "ml", "effect": "NoSchedule"}]})
    site.add_node("b", memory="512Mi")
    wait_for_maximum(site, "512Mi")
    site.submit("large", groups=[group("run", memory="600Mi")])
    site.submit("choosy", groups=[group("run")], podTemplate={"spec": {"nodeSelector": {"disk": "ssd"}}})
    site.application("large", diagnostics=says("the taint team=ml:NoSchedule", "less than 600 MiB"))
    site.application("choosy", diagnostics=says("nodeSelector (disk In ssd)"))
    assert not site.api.list("Pod")
