"""Translates a pod's status for YARN: how far the container has come, why it waits, and how it ended.

An ending has two possible sources. A disruption is what Kubernetes or a person did to the pod, such as an eviction, a
preemption or a deletion. It outranks the pod's own ending, which is the exit of `main`. A report is `over` once nothing
runs in the pod any more, so that its resources are free.

To add an outcome, see `_DISRUPTIONS`, `_by_kubelet`, `_own_ending` and `_waiting`.
"""

import re
import signal
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.core.model.container import PodReport, WaitCause
from kubeyarn.core.records import endings
from kubeyarn.core.records.endings import Ending, ExitStatus, aborted, invalid
from kubeyarn.core.records.states import Phase
from kubeyarn.kube.client.metadata import is_deleting
from kubeyarn.kube.pods.spec import MAIN

VANISHED = PodReport(ending=aborted("Its pod is gone: someone else deleted it."), over=True)

# The kubelet may show `main` ended one update before it shows that it evicted the pod.
PHASE_LAG_SECONDS = 10
# The kubelet's last delete moves deletionTimestamp to just after the exit that the deletion caused.
FINAL_DELETE_SECONDS = 30
# If a deletion is this far past its grace period, the kubelet is not going to confirm it.
HUNG_DELETION_SECONDS = 60
SLOW_START_SECONDS = 30
# The kubelet sends its Event about an eviction before it stops the pod, but the two come by different watches.
EVENT_LAG_SECONDS = 3
MAX_QUOTE = 4096
# The cached copy of a pod's spec has this key if the pod can be evicted for a container's or an emptyDir's limit.
LIMITS_STORAGE = "limitsStorage"

# kube-scheduler gives its reasons only as text. These say that other pods are in the way.
_CROWDED = {
    WaitCause.TOO_MANY_PODS: re.compile("Too many pods|Insufficient ephemeral-storage"),
    WaitCause.NODES_FULL: re.compile("Insufficient (cpu|memory)|free ports"),
}
_NEVER_STARTS = {"InvalidImageName", "ErrImageNeverPull"}
_PULL_FAILURES = {"ErrImagePull", "ImagePullBackOff", "ImageInspectError", "RegistryUnavailable", *_NEVER_STARTS}
_CONFIG_FAILURES = {"CreateContainerConfigError", "CreateContainerError", "RunContainerError"}
# With these words such a failure is a busy node's, and not the pod's. The kubelet tries again.
_SLOW_NODE = re.compile(r"failed to sync \S+ cache|not registered|deadline exceeded|failed to reserve container name")
_CANNOT_RUN = {"StartError", "ContainerCannotRun"}
# The kubelet uses these words when it evicts a pod for exceeding its own storage limit.
_OWN_STORAGE = (
    "ephemeral local storage usage exceeds",
    "local ephemeral storage limit",
    "Usage of EmptyDir volume",
)
_PREEMPTED = ExitStatus.PREEMPTED, "Preempted by kube-scheduler for a pod of higher priority"
# This gives the exit status and the diagnostics for each reason of a DisruptionTarget condition.
_DISRUPTIONS = {
    "PreemptionByScheduler": _PREEMPTED,
    "PreemptionByKubeScheduler": _PREEMPTED,
    "EvictionByEvictionAPI": (ExitStatus.ABORTED, "Evicted from its node, as a drain does"),
    "DeletionByTaintManager": (ExitStatus.ABORTED, "Evicted by a taint on its node"),
    "DeletionByPodGC": (ExitStatus.ABORTED, "Its node is gone"),
}


class PodWarning(NamedTuple):
    """A warning Event about a pod, with the first and the last time that it occurred."""

    reason: str
    message: str
    first_at: float
    last_at: float


def is_steady(pod: Json) -> bool:
    """Whether the pod reads the same however much time passes."""
    return "running" in main_state(pod) and not is_deleting(pod)


def has_exited(pod: Json) -> bool:
    """Whether `main` has ended, even if other containers of the pod still run."""
    return is_terminal(pod) or "terminated" in main_state(pod)


def with_warnings(
    report: PodReport, pod: Json, warnings: Collection[PodWarning], now: float, grace: float
) -> PodReport:
    """Adds what only the kubelet's Events say. `grace` is how many seconds a ConfigMap or a Secret may be missing."""
    if report.ending and report.ending.exit_status == ExitStatus.SUCCESS:
        # A process that exits 0 when it is evicted leaves a pod that has Succeeded, with no trace of the eviction.
        for each in warnings:
            if each.reason == "Evicted" and (ending := _by_kubelet(pod, each.reason, each.message)):
                return replace(report, ending=ending)
        is_recent = 0 <= now - (report.finished_at or 0) < EVENT_LAG_SECONDS
        return replace(report, ending=None, over=False) if is_recent and pod["spec"].get(LIMITS_STORAGE) else report
    if report.ending or report.cause is WaitCause.BROKEN or not report.node or pod["status"].get("phase") != "Pending":
        return report
    latest = max(warnings, key=lambda each: each.last_at, default=None)
    if latest is None or report.phase is not Phase.ALLOCATED:
        return report
    # Only a warning that came again shows that the cause has lasted, and that the kubelet is not pulling an image now.
    if (
        latest.reason == "FailedMount"
        and latest.message.endswith("not found")
        and latest.last_at - latest.first_at >= grace
    ):
        return replace(report, ending=invalid(f"Could not start: {latest.message}"))
    return replace(report, obstacle=f"node {report.node} says: {latest.message}")


def read_pod(pod: Json, now: float, *, is_cut_off: bool = False) -> PodReport:
    """Reports what a pod shows. `is_cut_off` says that its node is lost, so no kubelet will confirm a deletion."""
    status, state = pod.get("status", {}), main_state(pod)
    exited = state.get("terminated")
    started_at = _started_at(state)
    localizing = any(_started_at(each["state"]) for each in status.get("initContainerStatuses", ()))
    report = PodReport(
        phase=Phase.RUNNING if started_at else Phase.LOCALIZING if localizing else Phase.ALLOCATED,
        node=pod["spec"].get("nodeName"),
        host=status.get("podIP"),
        started_at=started_at,
        finished_at=from_time(exited.get("finishedAt")) if exited and started_at else None,
    )
    terminal = is_terminal(pod)
    disruption = _disruption(pod, terminal=terminal)
    if exited and disruption and _ended_first(pod, report.finished_at):
        disruption = None

    if is_deleting(pod):
        metadata = pod["metadata"]
        hung = now - (from_time(metadata["deletionTimestamp"]) or now) > HUNG_DELETION_SECONDS
        over = terminal or is_cut_off or hung or not metadata.get("deletionGracePeriodSeconds")
        return replace(report, ending=disruption or _own_ending(pod), over=over)
    if terminal:
        return replace(report, ending=disruption or _own_ending(pod), over=True)
    if disruption:
        return replace(report, ending=disruption)
    if exited:
        # Sidecars keep the pod running, so it has to be stopped; otherwise the final phase is about to come.
        sidecars = any("terminated" not in each["state"] for each in status["containerStatuses"])
        if sidecars or now - (report.finished_at or now) > PHASE_LAG_SECONDS:
            return replace(report, ending=_own_ending(pod), over=not sidecars)
        return report
    return report if started_at else _waiting(pod, report, now)


def is_terminal(pod: Json) -> bool:
    return pod.get("status", {}).get("phase") in ("Succeeded", "Failed")


def main_state(pod: Json) -> Json:
    statuses = pod.get("status", {}).get("containerStatuses", ())
    return next((each["state"] for each in statuses if each["name"] == MAIN), {})


def _started_at(state: Json) -> float | None:
    """Gives None for a process that never ran, although containerd gives that a start time in 1970."""
    run = state.get("running") or state.get("terminated") or {}
    return None if run.get("reason") in _CANNOT_RUN else from_time(run.get("startedAt")) or None


def _condition(pod: Json, kind: str, holds: str) -> Json:
    conditions = pod.get("status", {}).get("conditions", ())
    return next((each for each in conditions if (each["type"], each["status"]) == (kind, holds)), {})


def quote(text: str | None) -> str:
    """Makes other people's text safe to show. It removes terminal control codes, and keeps only a long text's end."""
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text or "").strip()[-MAX_QUOTE:]


def _sentence(summary: str, detail: str | None) -> str:
    return f"{summary}: {quote(detail)}" if detail else f"{summary}."


def _disruption(pod: Json, *, terminal: bool) -> Ending | None:
    """Gives the ending that others caused. It outranks the exit code, which may be 0 if SIGTERM is handled."""
    status, target = pod.get("status", {}), _condition(pod, "DisruptionTarget", "True")
    if terminal and status.get("reason") and (ending := _by_kubelet(pod, status["reason"], status.get("message", ""))):
        return ending
    # The condition alone is no ending: it can be set on a pod that is then left alone.
    by_kubelet = terminal and target.get("reason") == "TerminationByKubelet"
    if target and (is_deleting(pod) or by_kubelet):
        exit_status, summary = _DISRUPTIONS.get(target["reason"], (ExitStatus.ABORTED, "Stopped by Kubernetes"))
        return Ending(exit_status, _sentence(summary, target.get("message")))
    return aborted("Its pod was deleted by someone else.") if is_deleting(pod) else None


def _by_kubelet(pod: Json, reason: str, message: str) -> Ending | None:
    """Gives the ending for a pod that its kubelet stopped or refused, from the reason and message that it gave."""
    exited = main_state(pod).get("terminated", {})
    if reason == "Evicted" and any(words in message for words in _OWN_STORAGE):
        return Ending(ExitStatus.KILLED_FOR_EXCESS_LOGS, _sentence("Killed for passing its storage limit", message))
    if reason == "Evicted" and re.search("low on resource: (ephemeral-storage|inodes)", message):
        return Ending(ExitStatus.DISKS_FAILED, _sentence("Evicted because its node ran out of disk", message))
    if reason == "Evicted" and "low on resource" in message:
        return aborted(_sentence("Evicted because its node ran short", message))
    if reason == "Preempting":
        return Ending(ExitStatus.PREEMPTED, _sentence("Preempted by its node for a critical pod", message))
    if reason == "DeadlineExceeded":
        code = exited.get("exitCode") or 128 + signal.SIGTERM
        return Ending(code, _with_output("Stopped at its pod's activeDeadlineSeconds.", exited))
    if reason in ("Terminated", "Shutdown", "NodeShutdown"):
        return aborted(_sentence("Its node shut down", message))
    if reason == "NodeLost":
        return None
    started = _started_at(main_state(pod))
    return aborted(_sentence(f"{'Stopped' if started else 'Refused'} by its node ({quote(reason)})", message))


def _ended_first(pod: Json, finished_at: float | None) -> bool:
    """Whether `main` had already ended when the pod was deleted.

    In doubt the answer is no. The container then counts as lost, and at worst it is replaced.
    """
    if finished_at is None or not is_deleting(pod) or pod["status"].get("reason"):
        return False
    if target := _condition(pod, "DisruptionTarget", "True"):
        return finished_at < (from_time(target.get("lastTransitionTime")) or 0)
    grace = pod["metadata"].get("deletionGracePeriodSeconds") or FINAL_DELETE_SECONDS
    return finished_at < (from_time(pod["metadata"]["deletionTimestamp"]) or 0) - grace


def followed_by_output(summary: str, output: str | None) -> str:
    return f"{summary}\nThe end of its output:\n{text}" if (text := quote(output)) else summary


def _with_output(summary: str, exited: Json) -> str:
    return followed_by_output(summary, exited.get("message"))


def _own_ending(pod: Json) -> Ending:
    """Gives the ending that follows from the exit of `main`, or from an init container that kept it from starting."""
    exited = main_state(pod).get("terminated")
    # CRI-O says -1 when it has no code.
    if exited is None or exited.get("reason") == "ContainerStatusUnknown" or exited["exitCode"] == -1:
        return _failed_init(pod) or aborted("The container runtime lost it, so its exit code is unknown.")
    code, reason = exited["exitCode"], exited.get("reason")
    if code == 0:
        return Ending(ExitStatus.SUCCESS, "")
    if reason == "OOMKilled":
        main = next(each for each in pod["spec"]["containers"] if each["name"] == MAIN)
        summary = f"Killed for using more than its {main['resources']['limits']['memory']} of memory; ask for more."
        return Ending(ExitStatus.KILLED_EXCEEDED_PMEM, _with_output(summary, exited))
    if reason in _CANNOT_RUN:
        return Ending(code, _sentence("Its command could not be started", exited.get("message")))
    return Ending(code, _with_output(endings.exited(code).diagnostics, exited))


def _failed_init(pod: Json) -> Ending | None:
    sidecars = {each["name"] for each in pod["spec"].get("initContainers", ()) if "restartPolicy" in each}
    for each in pod["status"].get("initContainerStatuses", ()):
        exited = each["state"].get("terminated", {})
        lost = exited.get("reason") == "ContainerStatusUnknown"
        if exited.get("exitCode") and not lost and each["name"] not in sidecars:
            summary = f'Its init container "{each["name"]}" failed with exit code {exited["exitCode"]}.'
            return invalid(_with_output(summary, exited))
    return None


def _waiting(pod: Json, report: PodReport, now: float) -> PodReport:
    """Adds why a pod has not started, or ends the container if it never can."""
    status = pod.get("status", {})
    if unscheduled := _condition(pod, "PodScheduled", "False"):
        message = unscheduled.get("message", "")
        cause = next((cause for cause, words in _CROWDED.items() if words.search(message)), WaitCause.NO_NODE)
        return replace(report, cause=cause, obstacle=_sentence("its pod is unschedulable", message))
    for each in (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())):
        waiting = each["state"].get("waiting", {})
        if waiting.get("reason") in _PULL_FAILURES:
            obstacle = _sentence(f'image "{each["image"]}" cannot be pulled', waiting.get("message"))
        elif waiting.get("reason") in _CONFIG_FAILURES:
            obstacle = _sentence(f'container "{each["name"]}" cannot be set up', waiting.get("message"))
            if _SLOW_NODE.search(waiting.get("message", "")):
                return replace(report, obstacle=obstacle)
        else:
            continue
        if waiting["reason"] in _NEVER_STARTS:
            return replace(report, ending=invalid(f"Could not start: {obstacle}"))
        return replace(report, obstacle=obstacle, cause=WaitCause.BROKEN)
    slow = now - (from_time(pod["metadata"]["creationTimestamp"]) or now) > SLOW_START_SECONDS
    if slow and report.phase is Phase.ALLOCATED:
        stage = f"node {report.node} is pulling its image or mounting its volumes" if report.node else "it has no node"
        return replace(report, obstacle=f"{stage}; see kubectl describe pod {pod['metadata']['name']}")
    return report
