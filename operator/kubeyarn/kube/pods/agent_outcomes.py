"""Reads the state of a pod that has an agent.

The state of `main` says less here than in a plain pod. It runs before the YARN container starts, while it waits for the
launch script, and the agent goes on running after the container has ended. When `main` did not end by its workload's
own exit, it leaves a note in its termination message that says why.

If `main` outlives a container, the agent reports the ending. The termination message has it too until the next
container starts, in case the pod ends before the operator has stored it.
"""

import copy
import re
import signal
from dataclasses import replace

from kubeyarn.api.model import Json
from kubeyarn.copier.section import start_of
from kubeyarn.core.model.container import Container, PodReport
from kubeyarn.core.records.endings import NOTE_PREFIX, OUTLIVED_PREFIX, Ending, ExitStatus, aborted, exited, invalid
from kubeyarn.core.records.states import Phase
from kubeyarn.kube.client.metadata import is_deleting
from kubeyarn.kube.pods.agent import AGENT
from kubeyarn.kube.pods.outcomes import is_terminal, main_state, quote, read_pod
from kubeyarn.kube.pods.spec import MAIN

# The workload could forge a note, so a note may give only these exit statuses, which do not blame the cluster.
_NOTED = {str(int(status)): status for status in (ExitStatus.KILLED_BY_APPMASTER, ExitStatus.INVALID)}
_OUTLIVED = re.compile(rf"(.*?)\n?{OUTLIVED_PREFIX} (\S+) ([0-9]{{1,3}})\n?", re.DOTALL)
_NEVER_BEGAN = aborted("The idle pod that it was given ended before it was started there.")


def read_container(pod: Json, container: Container, now: float, *, is_cut_off: bool) -> PodReport:
    """Reports what a pod shows of this container, which need not be the first that it has run."""
    has_started = container.phase is not Phase.ALLOCATED
    pod = _without_earlier_output(pod, container) if container.pod.first_container else pod
    pod = without_sidecars(pod) if container.pod.serves_shuffle else pod
    main = main_state(pod).get("terminated", {})
    found = _OUTLIVED.fullmatch(main.get("message", ""))
    is_own = found is not None and found[2] == str(container.id)
    # The wrapper empties the message at each start, so one that names another container shows that this one never ran.
    if container.pod.first_container and found and not is_own and has_started:
        return _read_interrupted_start(pod, now, is_cut_off=is_cut_off)
    report = read_agent_pod(pod, now, started=container.started_at is not None, is_cut_off=is_cut_off)
    if found and is_own:
        noted = _noted(found[1].removeprefix(NOTE_PREFIX).strip()) if found[1].startswith(NOTE_PREFIX) else None
        started_at = None if noted else container.allocation.granted_at  # No heartbeat may have said that it ran.
        ending = noted or exited(int(found[3]))
        return replace(report, started_at=started_at, ending=ending)
    if container.pod.first_container and (found or (report.ending and not main and not has_started)):
        return PodReport(node=report.node, ending=_NEVER_BEGAN, over=report.over)
    return report


def without_sidecars(pod: Json) -> Json:
    """Hides the sidecars of a pod that serves shuffle output. Any other pod is deleted if they outlive `main`."""
    own = [each for each in pod["status"].get("containerStatuses", ()) if each["name"] in (MAIN, AGENT)]
    return pod | {"status": pod["status"] | {"containerStatuses": own}} if has_live_agent(pod) else pod


def _read_interrupted_start(pod: Json, now: float, *, is_cut_off: bool) -> PodReport:
    """Reads a pod that ended while a container was localizing. The exit code and the note are an earlier one's."""
    ended = main_state(pod := copy.deepcopy(pod))["terminated"]
    ended["message"] = NOTE_PREFIX if ended["exitCode"] == 128 + signal.SIGTERM else ""
    report = read_agent_pod(pod, now, started=False, is_cut_off=is_cut_off)
    if (ending := report.ending) and ending.exit_status >= 0:
        has_agent_ended = any(
            each["name"] == AGENT and "terminated" in each["state"] for each in pod["status"]["containerStatuses"]
        )
        ending = invalid("Its agent ended before it was started.") if has_agent_ended else _NEVER_BEGAN
    return PodReport(node=report.node, ending=ending, over=report.over)


def _without_earlier_output(pod: Json, container: Container) -> Json:
    """If `main` fails, the kubelet gives the end of its console, which may begin with an earlier container's output."""
    start = start_of(str(container.id)).decode()
    if start not in main_state(pod).get("terminated", {}).get("message", ""):
        return pod
    ended = main_state(pod := copy.deepcopy(pod))["terminated"]
    ended["message"] = ended["message"].rpartition(start)[2]
    return pod


def _noted(note: str) -> Ending | None:
    code, _, words = note.partition(" ")
    return Ending(_NOTED[code], quote(words)) if code in _NOTED else None


def read_agent_pod(pod: Json, now: float, *, started: bool, is_cut_off: bool = False) -> PodReport:
    """Adjusts the pod's status for the agent, and then reads it like a plain pod's.

    `started` says whether the container has started, which decides the exit status if the agent dies.
    """
    status = dict(pod.get("status", {}))
    containers = {each["name"]: each for each in status.get("containerStatuses", ())}
    agent, main = (containers.get(name, {}).get("state", {}) for name in (AGENT, MAIN))
    note = None
    if ended := main.get("terminated"):
        containers.pop(AGENT, None)
        if ended.get("message", "").startswith(NOTE_PREFIX):
            note = ended["message"].removeprefix(NOTE_PREFIX).strip()
            containers[MAIN] = containers[MAIN] | {"state": {"terminated": ended | {"message": ""}}}
        # An empty note says that Kubernetes sent TERM, and the pod has yet to show why.
        if note != "" and not is_deleting(pod) and all("terminated" in each["state"] for each in containers.values()):
            status["phase"] = "Failed" if ended["exitCode"] else "Succeeded"
    elif "running" in main and not agent.keys() & {"running", "terminated"}:
        del containers[MAIN]  # `read_pod` then reports what keeps the agent from starting.
    status["containerStatuses"] = list(containers.values())
    report = read_pod(pod | {"status": status}, now, is_cut_off=is_cut_off)

    if noted := _noted(note or ""):
        report = replace(report, ending=noted)
    elif not ended and not report.ending and (died := agent.get("terminated")):
        why = f"Its agent died ({died.get('reason')}, exit code {died['exitCode']}). {quote(died.get('message'))}"
        report = replace(report, ending=aborted(why.strip()) if started else invalid(why.strip()))
    # A `main` that is deleted before its wrapper has come leaves no note either.
    if ended and note is None and report.started_at and not is_deleting(pod):
        return replace(report, started_at=report.finished_at)  # It ran, although no heartbeat may have said so.
    return replace(report, phase=Phase.ALLOCATED, started_at=None)


def has_live_agent(pod: Json) -> bool:
    """Whether its agent runs, and nothing is about to end it."""
    statuses = pod.get("status", {}).get("containerStatuses", ())
    is_running = any(each["name"] == AGENT and "running" in each["state"] for each in statuses)
    return is_running and not is_deleting(pod) and not is_terminal(pod)


def is_idle(pod: Json) -> bool:
    """Whether a warm pod can still take a container."""
    statuses = pod.get("status", {}).get("containerStatuses", ())
    return not (is_deleting(pod) or is_terminal(pod) or any("terminated" in each["state"] for each in statuses))
