"""The table of pod outcomes, row by row."""

import pytest

from kubeyarn.api.values import to_time
from kubeyarn.core.model.container import WaitCause
from kubeyarn.kube.pods.outcomes import LIMITS_STORAGE, PodWarning, read_pod, with_warnings

NOW = 1_800_000_000


def ago(seconds):
    return to_time(NOW - seconds)


def exited(code, reason="Error", seconds_ago=1, **fields):
    times = {"startedAt": ago(500), "finishedAt": ago(seconds_ago)}
    return {"terminated": {"exitCode": code, "reason": reason, **times, **fields}}


def waiting(reason, message="details"):
    return {"waiting": {"reason": reason, "message": message}}


RUNNING = {"running": {"startedAt": ago(500)}}
EPOCH = "1970-01-01T00:00:00Z"


def pod(main=None, phase="Failed", *, target=None, deleted=None, grace=0, sidecar=None, init=None, age=1, **status):
    """`deleted` is how many seconds ago the deletion was asked for."""
    metadata = {"name": "p", "creationTimestamp": ago(age)}
    if deleted is not None:
        metadata |= {"deletionTimestamp": ago(deleted - grace), "deletionGracePeriodSeconds": grace}
    if target:
        condition = {"type": "DisruptionTarget", "status": "True", "reason": target, "lastTransitionTime": ago(5)}
        status["conditions"] = [condition]
    states = {"aside": sidecar, "main": main}
    status["containerStatuses"] = [{"name": name, "image": "i", "state": each} for name, each in states.items() if each]
    status["initContainerStatuses"] = [{"name": "fetch", "image": "i", "state": init}] if init else []
    spec = {"nodeName": "n", "containers": [{"name": "main", "resources": {"limits": {"memory": "64Mi"}}}]}
    return {"metadata": metadata, "spec": spec, "status": {"phase": phase, **status}}


def evicted(message, main=None, **fields):
    return pod(main or exited(137), reason="Evicted", message=message, **fields)


def disrupted(target, main=None, phase="Failed"):
    return pod(main or exited(143), phase, target=target, deleted=0)


BY_KUBELET = {"target": "TerminationByKubelet"}
ENDINGS = {
    "own exit 0": (pod(exited(0), "Succeeded"), 0, ""),
    "own exit": (pod(exited(3, message="a\nlast line\n")), 3, "code 3.\nThe end of its output:\na\nlast line"),
    "137 alone": (pod(exited(137)), 137, "code 137"),
    "memory limit": (pod(exited(137, "OOMKilled")), -104, "more than its 64Mi"),
    "a child hit the memory limit": (pod(exited(0, "OOMKilled"), "Succeeded"), 0, ""),
    "node low on memory": (evicted("The node was low on resource: memory.", **BY_KUBELET), -100, "memory"),
    "node low on disk": (evicted("The node was low on resource: ephemeral-storage.", **BY_KUBELET), -101, "disk"),
    "pod storage": (evicted("Pod ephemeral local storage usage exceeds the total limit"), -109, "storage limit"),
    "container storage": (evicted("Container main exceeded its local ephemeral storage limit"), -109, "storage"),
    "emptyDir, exit 0": (evicted('Usage of EmptyDir volume "v" exceeds the limit', exited(0)), -109, "EmptyDir"),
    "preempted": (disrupted("PreemptionByScheduler"), -102, "Preempted by kube-scheduler"),
    "preempted, old name": (disrupted("PreemptionByKubeScheduler"), -102, "Preempted"),
    "preempted, exit 0": (disrupted("PreemptionByScheduler", exited(0), "Succeeded"), -102, "Preempted"),
    "critical pod": (pod(exited(137), reason="Preempting", **BY_KUBELET), -102, "critical pod"),
    "drain": (disrupted("EvictionByEvictionAPI"), -100, "drain"),
    "drain after the exit": (disrupted("EvictionByEvictionAPI", exited(3, seconds_ago=6)), 3, "code 3"),
    "taint": (disrupted("DeletionByTaintManager"), -100, "taint"),
    "node deleted": (disrupted("DeletionByPodGC", RUNNING), -100, "node is gone"),
    "node shutdown": (pod(exited(0), reason="Terminated", **BY_KUBELET), -100, "shut down"),
    "deleted": (pod(exited(0), "Succeeded", deleted=0), -100, "deleted by someone else"),
    "deleted long after the exit": (pod(exited(0, seconds_ago=100), "Succeeded", deleted=0), 0, ""),
    "deleted by force": (pod(RUNNING, "Running", deleted=0), -100, "deleted"),
    "deleted while unscheduled": (pod(None, "Pending", deleted=0), -100, "deleted"),
    "deletion hangs": (pod(RUNNING, "Running", deleted=100, grace=30), -100, "deleted"),
    "marked, but left alone": (pod(exited(3), target="EvictionByEvictionAPI"), 3, "code 3"),
    "out of cpu": (pod(reason="OutOfcpu", message="no cpu"), -100, "Refused by its node (OutOfcpu): no cpu"),
    "node affinity": (pod(reason="NodeAffinity"), -100, "Refused by its node"),
    "admission error": (pod(reason="UnexpectedAdmissionError"), -100, "Refused by its node"),
    "node condition": (pod(reason="Evicted", message="The node had condition: [DiskPressure]."), -100, "DiskPressure"),
    "no such program": (pod(exited(128, "StartError", startedAt=EPOCH, message="not found")), 128, "not found"),
    "no such program, Docker": (pod(exited(127, "ContainerCannotRun", message="not found")), 127, "not be started"),
    "init container": (pod(waiting("PodInitializing"), init=exited(2, message="why")), -1000, '"fetch" failed'),
    "deadline": (pod(exited(137), reason="DeadlineExceeded"), 137, "activeDeadlineSeconds"),
    "deadline, exit 0": (pod(exited(0), reason="DeadlineExceeded"), 143, "activeDeadlineSeconds"),
    "deadline, no exit": (pod(reason="DeadlineExceeded"), 143, "activeDeadlineSeconds"),
    "runtime lost it": (pod(exited(137, "ContainerStatusUnknown")), -100, "runtime lost it"),
    "CRI-O has no code": (pod(exited(-1)), -100, "runtime lost it"),
    "the final phase never comes": (pod(exited(3, seconds_ago=11), "Running"), 3, "code 3"),
}
TO_BE_STOPPED = {
    "bad image name": (pod(waiting("InvalidImageName"), "Pending"), -1000, "cannot be pulled"),
    "never pull": (pod(waiting("ErrImageNeverPull"), "Pending"), -1000, "cannot be pulled"),
    "a sidecar runs on": (pod(exited(0), "Running", sidecar=RUNNING), 0, ""),
    "in its grace period": (pod(RUNNING, "Running", target="PreemptionByScheduler", deleted=1, grace=30), -102, ""),
}


@pytest.mark.parametrize("row", [*ENDINGS, *TO_BE_STOPPED])
def test_an_outcome_gives_its_exit_status(row):
    body, exit_status, words = (ENDINGS | TO_BE_STOPPED)[row]
    report = read_pod(body, NOW)
    assert (report.ending.exit_status, report.over) == (exit_status, row in ENDINGS)
    assert words in report.ending.diagnostics


@pytest.mark.parametrize(
    "body",
    [
        pod(RUNNING, "Running", target="PreemptionByScheduler"),
        pod(RUNNING, "Running", reason="NodeLost"),
        pod(RUNNING, "Running", sidecar=exited(1)),
        pod(exited(0), "Running"),
    ],
    ids=["marked for disruption", "silent node", "a sidecar failed", "the kubelet may yet say that it evicted it"],
)
def test_these_are_no_endings(body):
    assert read_pod(body, NOW).ending is None


def test_a_pod_on_a_lost_node_is_over_only_once_it_is_deleted():
    before, after = (
        read_pod(pod(RUNNING, "Running", deleted=deleted, grace=30), NOW, is_cut_off=True) for deleted in (None, 0)
    )
    assert (before.over, after.over, after.ending.exit_status) == (False, True, -100)


@pytest.mark.parametrize(
    ("body", "words", "failing"),
    [
        (pod(waiting("ErrImagePull"), "Pending"), 'image "i" cannot be pulled: details', True),
        (pod(waiting("ImagePullBackOff"), "Pending"), "cannot be pulled", True),
        (pod(waiting("PodInitializing"), "Pending", init=waiting("ErrImagePull")), "cannot be pulled", True),
        (pod(waiting("CreateContainerConfigError", "no secret"), "Pending"), "cannot be set up: no secret", True),
        (pod(waiting("CreateContainerError"), "Pending"), "cannot be set up", True),
        *(
            (pod(waiting(reason, message), "Pending"), message, False)
            for reason, message in [
                ("CreateContainerConfigError", "failed to sync secret cache: timed out waiting for the condition"),
                ("CreateContainerConfigError", "failed to sync configmap cache: timed out waiting for the condition"),
                ("CreateContainerConfigError", 'object "team"/"settings" not registered'),
                ("CreateContainerError", "context deadline exceeded"),
                ("CreateContainerError", 'failed to reserve container name "main_p_team_1_0"'),
            ]
        ),
        (pod(waiting("ContainerCreating"), "Pending", age=31), "mounting its volumes", False),
        (
            pod(None, "Pending", conditions=[{"type": "PodScheduled", "status": "False", "message": "0/3 nodes"}]),
            "unschedulable: 0/3 nodes",
            False,
        ),
    ],
)
def test_a_pod_that_waits_says_why(body, words, failing):
    report = read_pod(body, NOW)
    assert (report.ending, report.cause is WaitCause.BROKEN, report.phase) == (None, failing, "ALLOCATED")
    assert words in report.obstacle


def test_an_init_container_at_work_is_localizing():
    assert read_pod(pod(waiting("PodInitializing"), "Pending", init=RUNNING), NOW).phase == "LOCALIZING"


def test_output_stays_text():
    report = read_pod(pod(exited(1, message="\x1b[31mred\x1b[0m \x1b]0;title\x07 é\r\n")), NOW)
    assert report.ending.diagnostics.endswith("\nred ]0;title é")


def warned(body, *warnings):
    return with_warnings(read_pod(body, NOW), body, warnings, NOW, grace=60)


def test_a_process_that_exits_0_when_it_is_evicted_for_its_storage_has_not_succeeded():
    evicted = PodWarning("Evicted", 'Usage of EmptyDir volume "scratch" exceeds the limit "1Mi".', NOW, NOW)
    just, earlier = (pod(exited(0, seconds_ago=each), "Succeeded") for each in (1, 5))
    for body in (just, earlier):
        body["spec"][LIMITS_STORAGE] = True
    assert warned(just, evicted).ending.exit_status == -109
    assert (warned(just).ending, warned(earlier).ending.exit_status) == (None, 0)


def test_a_missing_volume_is_named_and_ends_the_container_only_if_it_stays_missing():
    body, words = pod(waiting("ContainerCreating"), "Pending", age=100), 'configmap "settings" not found'
    once, lasting = (warned(body, PodWarning("FailedMount", words, NOW - 100, NOW - each)) for each in (90, 30))
    assert words in once.obstacle and not (once.ending or once.cause is WaitCause.BROKEN)
    assert lasting.ending.exit_status == -1000 and words in lasting.ending.diagnostics
