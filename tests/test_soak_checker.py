"""The soak's checker passes a sound run, and finds each fault that is planted in it."""

import pytest

from e2e.soak.checker import Evidence, report_lost, violations
from e2e.soak.progress import OVERTAKEN, QUIET_SECONDS, Progress

MEMBER, WORKER = "container_e01_7_0001_01_000001", "container_e01_7_0002_01_000002"


def application(name, number, **spec):
    status = {"applicationId": f"application_7_000{number}", "finalStatus": "SUCCEEDED", "containers": {"succeeded": 1}}
    return {"metadata": {"name": name}, "spec": spec, "status": status}


def container(identity, name, **spec):
    return {
        "spec": {"application": name, **spec},
        "status": {"containerId": identity, "state": "COMPLETE", "exitStatus": 0}
        | {"podUid": f"pod of {name}", "applicationUid": name},
    }


def sound():
    journal = [
        {"what": "began", "container": MEMBER},
        {"what": "exited", "container": MEMBER, "index": "0", "code": "0"},
        {"what": "held", "container": WORKER},
        {"what": "began", "container": WORKER},
        {"what": "exited", "container": WORKER, "index": "none", "code": "0"},
        {"what": "received", "container": WORKER, "status": 0},
        {"what": "followed", "name": "rpc", "outcome": "SUCCEEDED"},
    ]
    applications = [application("groups", 1, groups=[{"count": 1}]), application("rpc", 2)]
    containers = [container(MEMBER, "groups", member={"index": 0, "retry": 0}), container(WORKER, "rpc", grant={})]
    ordered = {"groups": False, "rpc": True}
    return Evidence(
        journal,
        ordered,
        applications,
        containers,
        {MEMBER: ["uid"]},
        {MEMBER: 0},
        {"queue": 64},
        {"queue": 64},
    )


def overlap(run):
    run.containers[0]["status"].update(podUid="pod of rpc", applicationUid="rpc")
    run.journal.insert(3, run.journal.pop(0))


def test_a_sound_run_has_no_violation():
    assert violations(sound()) == []


def test_a_member_that_never_had_a_yarncontainer_is_counted_only_if_its_successor_shows_that_it_was_there():
    (run := sound()).containers[0]["spec"]["member"]["retry"] = 1
    run.applications[0]["status"]["containers"]["aborted"] = 1
    assert violations(run) == []
    run.applications[0]["status"]["containers"]["aborted"] = 2
    assert violations(run) == ["groups counts 3 endings of 1 containers"]


@pytest.mark.parametrize(("stored", "is_found"), [(-100, False), (-102, True), (1, True)])
def test_a_container_that_ended_on_a_lost_node_may_be_stored_as_aborted_and_as_nothing_else(stored, is_found):
    (run := sound()).cut_off.append(MEMBER)
    run.containers[0]["status"].update(exitStatus=stored)
    assert any("ended by itself with 0" in each for each in violations(run)) == is_found


@pytest.mark.parametrize(
    ("plant", "words"),
    [
        (lambda run: run.journal.append(run.journal[0]), "ran 2 times"),
        (lambda run: run.pods_by_container[MEMBER].append("other"), "had 2 pods"),
        (lambda run: run.containers.append(run.containers[0]), "succeeded twice"),
        (lambda run: run.containers[0]["status"].update(state="RUNNING"), "has no stored ending"),
        (lambda run: run.journal[4].update(code="3"), "but itself wrote 3"),
        (lambda run: run.containers[1]["status"].update(exitStatus=141), "141, but itself wrote 0"),
        (lambda run: run.containers[0]["status"].update(exitStatus=-100), "ended by itself with 0"),
        (lambda run: run.containers[1]["status"].update(podUid="pod of groups"), "in the pod of another application"),
        (overlap, f"{WORKER} still ran when {MEMBER} began"),
        (report_lost, f"{WORKER} is stored with exit status -100"),
        (lambda run: run.journal.pop(5), "its master received nothing"),
        (lambda run: run.journal.append(run.journal[5] | {"status": -100}), "its master received [-100, 0]"),
        (lambda run: run.applications[0]["status"]["containers"].update(aborted=1), "counts 2 endings of 1"),
        (lambda run: run.journal.append({"what": "obeyed", "application": "rpc", "attempt": 2}), "obeyed an attempt"),
        (lambda run: run.peaks.update(queue=65), "past its maximum"),
        (lambda run: run.applications[1]["status"].update(finalStatus="UNDEFINED"), "has not succeeded"),
        (lambda run: run.stuck.update(rpc="others passed it"), "rpc was stuck"),
        (lambda run: run.applications.pop(), "rpc is missing"),
        (lambda run: run.journal[6].update(outcome="Unreachable"), "the client of rpc got Unreachable"),
        (lambda run: run.applications[0]["spec"]["groups"][0].update(count=2), "members [1] never did"),
        (lambda run: run.leftovers.append("pod/one"), "pod/one is left"),
    ],
)
def test_a_planted_fault_is_found(plant, words):
    plant(run := sound())
    assert [each for each in violations(run) if words in each]


def test_a_slow_application_is_not_stuck_but_one_that_others_keep_passing_is():
    progress = Progress(clock=lambda: now)
    now = 0
    progress.begin("slow", "queue")
    for number in range(OVERTAKEN):
        assert progress.stuck() == {}
        now += QUIET_SECONDS - 1
        progress.begin(str(number), "queue")
        progress.note(str(number), 1)
        progress.end(str(number))
    assert list(progress.stuck()) == ["slow"]
    progress.note("slow", 1)
    assert progress.stuck() == {}
    now += QUIET_SECONDS
    assert list(progress.stuck()) == ["slow"]
