from kubeyarn.core.model.container import Member
from kubeyarn.kube.client.metadata import CONTAINER_ID, container_name, pod_name
from tests.harness.kubelets.scripted import environment
from tests.harness.manifests import group, launch, resource
from tests.harness.waiting import says, until


def test_a_pod_is_built_from_the_request_and_the_template(site):
    site.operator.restart(millicoresPerVcore=250, nodeSelector={"pool": "batch"}, toleratedTaints=["batch"])
    zone = {"key": "zone", "operator": "Exists"}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchExpressions": [zone]}]}}
    template = {
        "metadata": {"labels": {"team": "etl"}},
        "spec": {
            "affinity": {"nodeAffinity": required},
            "containers": [{"name": "main", "env": [{"name": "A", "value": "template's"}]}],
        },
    }
    site.submit(unmanaged=True, podTemplate=template)
    site.request(
        "worker",
        "echo",
        "$(A) $$",
        image="own",
        resources={"memory": "1G", "vcores": 2},
        env=[{"name": "A", "value": "$B"}],
        placement={"hosts": ["n1"], "racks": ["r1"], "relaxLocality": False},
    )
    pod, status = site.running_pod(), site.container("worker", state="RUNNING")
    [main] = pod["spec"]["containers"]
    assert (main["name"], main["image"], main["command"]) == ("main", "own", ["echo", "$$(A) $$$$"])
    assert main["resources"] == {"limits": {"memory": "954Mi"}, "requests": {"memory": "954Mi", "cpu": "500m"}}
    assert [each["value"] for each in main["env"] if each["name"] == "A"] == ["$$B"]
    ids = {
        "kubeyarn.io/container-id": status["containerId"],
        "kubeyarn.io/application-id": site.application()["applicationId"],
    }
    assert pod["metadata"]["labels"] == ids | {"team": "etl"}
    assert site.api.get("YarnContainer", "worker")["metadata"]["labels"] == ids
    assert pod["spec"]["automountServiceAccountToken"] is False
    assert {"key": "batch", "operator": "Exists"} in pod["spec"]["tolerations"]
    pool = {"key": "pool", "operator": "In", "values": ["batch"]}
    assert pod["spec"]["affinity"]["nodeAffinity"][next(iter(required))]["nodeSelectorTerms"] == [
        {"matchExpressions": [zone, pool, {"key": key, "operator": "In", "values": [value]}]}
        for key, value in (("kubernetes.io/hostname", "n1"), ("topology.kubernetes.io/zone", "r1"))
    ]


def test_a_request_waits_for_capacity_and_can_be_stopped_or_released_meanwhile(site):
    site.edit_queue(maximum={"memory": "64Mi"})
    site.submit(unmanaged=True)
    site.request("first", "run")
    site.container("first", state="RUNNING")
    for name in ("stopped", "released", "patient"):
        site.request(name, "run")
        site.container(name, state="NEW", exitStatus=-1000, diagnostics=says("is full"))
    site.application(containers={"pending": 3, "running": 1}, diagnostics=says("is full"))
    site.edit("stopped", "YarnContainer", stop=True)
    site.container("stopped", exitStatus=-105)
    site.api.delete("YarnContainer", "released")
    site.api.delete("YarnContainer", "first")
    site.container("patient", state="RUNNING", diagnostics="")
    site.application(containers={"pending": 0, "running": 1}, diagnostics="")
    assert [each["KUBEYARN_CONTAINER"] for each in site.kubelet.started] == ["first", "patient"]


def test_an_ending_outlasts_the_operators_downtime(site):
    site.submit(unmanaged=True)
    site.request("worker", "run")
    pod = site.running_pod()
    site.operator.kill()
    site.kubelet.exit(pod, 3)
    site.edit("worker", "YarnContainer", stop=True)
    site.operator.start()
    assert site.container("worker", state="COMPLETE")["exitStatus"] == 3


def test_a_recorded_pod_that_vanishes_is_aborted_and_never_made_again(site):
    site.submit(unmanaged=True)
    site.request("worker", "run")
    name = site.container("worker", state="RUNNING")["pod"]
    site.operator.kill()
    site.api.patch("Pod", name, {"metadata": {"finalizers": None}})
    site.api.delete("Pod", name, gracePeriodSeconds=0)
    site.operator.start()
    site.container("worker", exitStatus=-100, diagnostics=says("gone"))
    assert (len(site.kubelet.started), site.api.list("Pod")) == (1, [])


def test_a_masters_yarncontainer_that_vanishes_is_a_lost_attempt(site):
    site.submit(master=launch("run"))
    name = environment(site.master_pod(1))["KUBEYARN_CONTAINER"]
    site.application(state="RUNNING")
    site.operator.kill()
    site.api.patch("YarnContainer", name, {"metadata": {"finalizers": None}})
    site.api.delete("YarnContainer", name)
    site.operator.start()
    assert environment(site.master_pod(2))["CONTAINER_ID"].startswith("container_e01_")
    until(lambda: len(site.api.list("Pod")) == 1)
    assert "attemptFailureTimes" not in site.application(attempt=2)


def test_a_pod_that_loses_its_labels_is_not_taken_for_gone(site):
    site.submit(groups=[group("run")])
    pod = site.running_pod()
    site.api.patch("Pod", pod["metadata"]["name"], {"metadata": {"labels": None}})
    site.running_pod("kubeyarn.io/container-id")
    site.operator.kill()
    site.api.patch("Pod", pod["metadata"]["name"], {"metadata": {"labels": None}})
    site.operator.start()
    site.kubelet.exit(site.running_pod("kubeyarn.io/container-id"), 0)
    site.application(finalStatus="SUCCEEDED", containers={"succeeded": 1, "aborted": 0})


def test_unschedulable_pods_are_capped_and_expire(site):
    site.operator.restart(maxUnscheduledPods=2, allocationExpirySeconds=6)
    site.submit(groups=[group("pend", count=10)])
    pods = until(lambda: len(pods := site.api.list("Pod")) == 2 and pods)
    condition = {"type": "PodScheduled", "status": "False", "message": "0/3 nodes are available"}
    for pod in pods:
        site.api.patch("Pod", pod["metadata"]["name"], {"status": {"conditions": [condition]}}, "status")
    site.application(state="ACCEPTED", containers={"allocated": 2, "pending": 8}, diagnostics=says("0/3 nodes"))
    name = environment(pods[0])["KUBEYARN_CONTAINER"]
    site.container(name, exitStatus=-100, diagnostics=says("Not started within 6 s", "0/3 nodes"))


def test_a_refused_deletion_is_told_and_tried_again(site):
    site.submit(unmanaged=True)
    site.request("worker", "run")
    site.container("worker", state="RUNNING")
    site.proxy.before = lambda method, path: method == "DELETE" and 403
    site.edit("worker", "YarnContainer", stop=True)
    until(lambda: "StopContainerError" in site.reasons("worker"))
    assert site.container("worker")["state"] == "RUNNING"
    site.proxy.before = lambda method, path: None
    site.container("worker", exitStatus=-105)


def test_a_pod_is_recorded_as_soon_as_it_is_made(site):
    site.submit(unmanaged=True)
    site.request("worker", "pend")
    [pod] = until(lambda: site.api.list("Pod"))
    site.container("worker", state="NEW", pod=pod["metadata"]["name"], podUid=pod["metadata"]["uid"])


def test_a_label_that_is_planted_while_the_operator_is_away_is_no_grant(site):
    site.edit_queue(maximum={"memory": "64Mi"})
    uid = site.submit(groups=[group("run", count=2)])["metadata"]["uid"]
    site.running_pod()
    site.operator.kill()
    [first] = site.api.list("YarnContainer")
    labels = first["metadata"]["labels"] | {CONTAINER_ID: first["metadata"]["labels"][CONTAINER_ID][:-1] + "2"}
    name = container_name("app", uid, Member("work", 1))
    spec = first["spec"] | {"member": first["spec"]["member"] | {"index": 1}}
    site.api.create(
        resource("YarnContainer", name, spec, labels=labels, ownerReferences=first["metadata"]["ownerReferences"])
    )
    site.operator.start()
    assert "containerId" not in site.container(name, diagnostics=says("is full"))


def test_a_members_life_takes_eight_writes(site):
    site.operator.restart(maxEndedContainers=0)
    site.submit(groups=[group("pend")])
    [pod] = until(lambda: site.api.list("Pod"))
    site.container(name := pod["metadata"]["ownerReferences"][0]["name"], pod=pod["metadata"]["name"])
    site.kubelet.bind(pod)
    site.api.patch("YarnContainer", name, {"metadata": {"annotations": {"looked-at": "again"}}})
    site.submit("later", unmanaged=True)  # By its answer the operator has seen both changes.
    site.application("later", state="RUNNING")
    site.kubelet.run(pod)
    site.container(name, state="RUNNING", node="node-a")
    site.kubelet.exit(pod, 0)
    until(lambda: not site.api.list("YarnContainer"))
    site.operator.kill()
    ours = [(method, path) for method, path in site.proxy.writes if "/yarncontainers" in path or "/pods" in path]
    # No garbage collector runs here, so the operator may have deleted the pod as well.
    assert len([each for each in ours if each[0] != "DELETE" or "/pods" not in each[1]]) <= 8, ours


def test_a_pod_that_comes_late_under_an_id_that_was_given_up_is_stopped(site):
    held = []

    def die(method, path):
        if method == "POST" and path.endswith("/pods"):
            held.append(site.operator.process.kill())
            return 500
        return None

    site.proxy.before = die
    site.submit(groups=[group("run")])
    until(lambda: held)
    site.proxy.before = lambda method, path: None
    site.edit(site.name, "YarnQueue", maximum={"memory": "32Mi"})
    site.operator.restart()
    [metadata] = [each["metadata"] for each in site.api.list("YarnContainer")]
    site.container(metadata["name"], state="NEW", containerId=None)

    main = {"name": "main", "image": "any", "command": ["pend"]}
    late = {"name": pod_name(metadata["name"], metadata["uid"]), "labels": metadata["labels"]}
    site.api.create({"kind": "Pod", "metadata": late, "spec": {"containers": [main]}})
    site.container(metadata["name"], exitStatus=-100, diagnostics=says("under another id"))
    until(lambda: not site.api.list("Pod"))
