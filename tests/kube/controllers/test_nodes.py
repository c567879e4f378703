import pytest

from kubeyarn.kube.client.event_recorder import PER_MINUTE
from tests.harness.kubelets.scripted import now
from tests.harness.manifests import group
from tests.harness.waiting import says, until


@pytest.fixture
def add_node(idle_site):
    api, names = idle_site.api, []

    def add_node(name, ready="True", annotations=None, **spec):
        status = {
            "allocatable": {"memory": "1Gi", "cpu": "4", "example.com/gpu": "2", "pods": "10"},
            "conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": now()}],
        }
        metadata = {"name": name, "annotations": annotations}
        api.create({"kind": "Node", "metadata": metadata, "spec": spec, "status": status})
        names.append(name)

    yield add_node
    for name in names:
        api.delete("Node", name)


def test_capacity_is_what_usable_nodes_have_left(idle_site, add_node):
    site = idle_site
    add_node("usable")
    add_node("tolerated", taints=[{"key": "batch", "effect": "NoSchedule"}])
    add_node("tainted", taints=[{"key": "other", "effect": "NoSchedule"}])
    add_node("cordoned", unschedulable=True)
    add_node("unready", ready="False")
    site.kubelet.node = "tolerated"
    site.operator.start(capacity=None, toleratedTaints=["batch"])
    site.status("YarnQueue", site.name, maximum={"memory": "2048Mi", "vcores": 8, "extended": {"example.com/gpu": 4}})

    resources = {"requests": {"memory": "1000Mi", "cpu": "500m"}}
    spec = {
        "nodeName": "usable",
        "containers": [{"name": "c", "image": "i", "command": ["pend"], "resources": resources}],
    }
    site.api.create({"kind": "Pod", "metadata": {"name": "theirs"}, "spec": spec})
    site.status("YarnQueue", site.name, maximum={"memory": "1048Mi", "vcores": 7})
    site.submit(groups=[group("run", count=2, memory="1Gi")])
    site.application(containers={"running": 1, "pending": 1}, diagnostics=says("the cluster is full"))
    site.api.delete("Pod", "theirs", gracePeriodSeconds=0)
    site.application(containers={"running": 2})


def test_containers_on_a_silent_node_are_aborted_and_their_pods_deleted(idle_site, add_node):
    site = idle_site
    add_node("node-a")
    site.operator.start(nodeExpirySeconds=1)
    site.submit(unmanaged=True)
    site.request("worker", "run")
    pod = site.container("worker", state="RUNNING", node="node-a")["pod"]
    site.kubelet.frozen = True
    silent = {"type": "Ready", "status": "Unknown", "lastTransitionTime": now()}
    site.api.patch("Node", "node-a", {"status": {"conditions": [silent]}}, "status")
    site.container("worker", exitStatus=-100, diagnostics=says("node-a was lost"))
    assert "deletionTimestamp" in site.api.get("Pod", pod)["metadata"]
    until(lambda: "NodeUpdated" in site.reasons())


def test_a_mistake_on_every_node_does_not_flood_the_events(idle_site, add_node):
    site = idle_site
    for number in range(3 * PER_MINUTE):
        add_node(f"mistaken-{number}", annotations={"kubeyarn.io/decommission-seconds": "soon"})
    site.operator.start()
    site.submit(unmanaged=True)
    until(site.reasons)  # They are sent in order.
    posted = site.api.call("GET", "/apis/events.k8s.io/v1/namespaces/default/events")["items"]
    # A new minute may begin meanwhile.
    assert PER_MINUTE <= sum(each["regarding"]["name"].startswith("mistaken-") for each in posted) <= 2 * PER_MINUTE


def set_node(site, how):
    ready = {"type": "Ready", "status": "True" if how == "cordoned" else how, "lastTransitionTime": now()}
    site.api.patch("Node", "node-a", {"status": {"conditions": [ready]}}, "status")
    site.api.patch("Node", "node-a", {"spec": {"unschedulable": how == "cordoned"}})


def comes_back_unseen(site):
    site.proxy.mutes = lambda path: path.endswith("nodes")
    set_node(site, "True")


def survives_the_return(site, name):
    def is_settled():
        has_ended = site.container(name)["state"] == "COMPLETE"
        return has_ended or any("node-a is RUNNING" in each["note"] for each in site.api.list("Event"))

    until(is_settled)
    assert site.container(name)["state"] != "COMPLETE"
    pod = site.container(name, state="RUNNING", node="node-a")["pod"]
    assert "deletionTimestamp" not in site.api.get("Pod", pod)["metadata"]


@pytest.fixture
def impatient_site(idle_site, add_node):
    add_node("node-a")
    idle_site.operator.start(nodeExpirySeconds=1, nodeUnhealthySeconds=1, decommissionSeconds=1)
    idle_site.submit(unmanaged=True)
    idle_site.request("first", "run")
    idle_site.container("first", state="RUNNING")
    return idle_site


@pytest.mark.parametrize(("how", "answer"), [("Unknown", 500), ("False", 429), ("cordoned", 204)])
def test_no_container_ends_for_a_node_whose_return_the_watch_has_missed(impatient_site, how, answer):
    site, reads = impatient_site, []

    def refuse_reads(method, path):
        if path.endswith("nodes/node-a"):
            reads.append(path)
            return answer
        return 0

    site.proxy.before = refuse_reads
    set_node(site, how)
    until(lambda: len(reads) > 1)
    comes_back_unseen(site)
    site.proxy.before = lambda method, path: 0
    survives_the_return(site, "first")


def test_a_lost_node_whose_return_the_watch_has_missed_keeps_its_new_containers(impatient_site):
    site = impatient_site
    set_node(site, "Unknown")
    site.container("first", exitStatus=-100)
    comes_back_unseen(site)
    site.request("second", "run")
    survives_the_return(site, "second")
