import pytest

from tests.harness import manifests
from tests.harness.kind.kubectl import (
    IMAGE,
    apply,
    container,
    containers,
    edit,
    get,
    items,
    kubectl,
    logs,
    status,
    submit,
    wait,
)
from tests.harness.manifests import group, launch
from tests.harness.waiting import says

SLEEP = ("sleep", "600")


def test_kill_gives_killed():
    submit("app", groups=[group(*SLEEP, count=2)])
    status("yapp/app", containers={"running": 2})
    edit("yapp/app", kill=True)
    kubectl("wait", "--for=condition=Finished", "yapp/app")
    status("yapp/app", state="KILLED", finalStatus="KILLED", containers={"running": 0, "aborted": 2})
    wait(lambda: not items("pods"))


@pytest.mark.long
def test_lifetime_gives_killed():
    submit("app", master=launch(*SLEEP), lifetime="5s")
    status("yapp/app", state="KILLED", finalStatus="KILLED", attempt=1, diagnostics=says("lifetime of 5 s"))


def test_deleting_an_application_leaves_nothing_behind():
    submit("app", groups=[group(*SLEEP), group("true", name="quick")])
    apply(manifests.container("running", "app", *SLEEP), manifests.container("ended", "app", "true"))
    status("yapp/app", containers={"running": 2, "succeeded": 2})
    kubectl("delete", "yapp/app")
    wait(lambda: not items("ycon,pods"))
    status("yq/default", used={"memory": "0Mi", "vcores": 0})


def test_a_master_is_told_its_ids():
    submit("app", master=launch("env"))
    application = status("yapp/app", state="FINISHED", finalStatus="SUCCEEDED")
    master = container("app", exitStatus=0)
    told = dict(line.split("=", 1) for line in logs(master["pod"]).splitlines())
    assert told["CONTAINER_ID"] == master["containerId"] == application["master"]["containerId"]
    assert told["CONTAINER_ID"].endswith("_01_000001")
    assert (told["APPLICATION_ID"], told["APPLICATION_ATTEMPT_ID"]) == (
        application["applicationId"],
        application["attemptId"],
    )
    assert (told["KUBEYARN_APPLICATION"], told["KUBEYARN_ATTEMPT"], told["MAX_APP_ATTEMPTS"]) == ("app", "1", "2")


@pytest.mark.long
def test_masters_leave_capacity_for_workers_in_their_queue(temporary):
    temporary(manifests.queue("narrow", maximum={"memory": "128Mi"}, image=IMAGE))
    for name in ("first", "second"):
        apply(manifests.application(name, queue="narrow", master=launch(*SLEEP)))
    status("yapp/second", state="ACCEPTED", diagnostics=says("masters' share"))
    apply(manifests.container("worker", "first", "true"))
    status("ycon/worker", exitStatus=0)
    edit("yapp/first", kill=True)
    status("yapp/second", state="RUNNING")


def test_placement_and_the_schedulers_reason_for_an_unschedulable_pod():
    def strictly(host):
        return group("true", name=host, placement={"hosts": [host], "relaxLocality": False})

    submit("app", groups=[strictly("kubeyarn-worker"), strictly("kubeyarn-worker2"), strictly("nowhere")])
    claim = {"name": "data", "persistentVolumeClaim": {"claimName": "no-such-claim"}}
    submit("picky", groups=[group("true")], podTemplate={"spec": {"volumes": [claim]}})
    status("yapp/picky", diagnostics=says("unschedulable", '"no-such-claim" not found'))
    status("yapp/app", containers={"succeeded": 2}, diagnostics=says("no usable node"))
    assert [each["status"]["node"] == each["spec"]["member"]["group"] for each in containers("app", exitStatus=0)] == [
        True,
        True,
    ]


def test_bad_input_is_refused_at_kubectl_apply():
    result = apply(manifests.application("app", groups=[group("true", memory="512m")]), check=False)
    assert result.returncode != 0
    assert "spec.groups[0].resources.memory" in result.stderr
    assert "such as 512Mi" in result.stderr
    assert not get("yapp/app")
