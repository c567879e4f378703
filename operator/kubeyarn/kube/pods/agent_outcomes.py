"""Reads the state of a pod that has an agent.

The state of `main` says less here than in a plain pod. It runs before the YARN container starts, while it waits for the
launch script, and the agent goes on running after the container has ended. When `main` did not end by its workload's
own exit, it leaves a note in its termination message that says why.
"""

from dataclasses import replace

from kubeyarn.api.model import Json
from kubeyarn.core.model.container import PodReport
from kubeyarn.core.records.endings import NOTE_PREFIX, Ending, ExitStatus, aborted, invalid
from kubeyarn.core.records.states import Phase
from kubeyarn.kube.client.metadata import is_deleting
from kubeyarn.kube.pods.agent import AGENT
from kubeyarn.kube.pods.outcomes import is_terminal, quote, read_pod
from kubeyarn.kube.pods.spec import MAIN

# The workload could forge a note, so a note may give only these exit statuses, which do not blame the cluster.
_NOTED = {str(int(status)): status for status in (ExitStatus.KILLED_BY_APPMASTER, ExitStatus.INVALID)}


def read_agent_pod(pod: Json, now: float, *, started: bool, is_cut_off: bool = False) -> PodReport:
    """Adjusts the pod's status for the agent, and then reads it like a plain pod's.

    `started` says whether the container has started, which decides the exit status if the agent dies.
    """
    status = dict(pod.get("status", {}))
    containers = {each["name"]: each for each in status.get("containerStatuses", ())}
    agent, main = (containers.get(name, {}).get("state", {}) for name in (AGENT, MAIN))
    note = None
    if exited := main.get("terminated"):
        containers.pop(AGENT, None)
        if exited.get("message", "").startswith(NOTE_PREFIX):
            note = exited["message"].removeprefix(NOTE_PREFIX).strip()
            containers[MAIN] = containers[MAIN] | {"state": {"terminated": exited | {"message": ""}}}
        # An empty note says that Kubernetes sent TERM, and the pod has yet to show why.
        if note != "" and not is_deleting(pod) and all("terminated" in each["state"] for each in containers.values()):
            status["phase"] = "Failed" if exited["exitCode"] else "Succeeded"
    elif "running" in main and not agent.keys() & {"running", "terminated"}:
        del containers[MAIN]  # `read_pod` then reports what keeps the agent from starting.
    status["containerStatuses"] = list(containers.values())
    report = read_pod(pod | {"status": status}, now, is_cut_off=is_cut_off)

    code, _, words = (note or "").partition(" ")
    if code in _NOTED:
        report = replace(report, ending=Ending(_NOTED[code], quote(words)))
    elif not exited and not report.ending and (died := agent.get("terminated")):
        why = f"Its agent died ({died.get('reason')}, exit code {died['exitCode']}). {quote(died.get('message'))}"
        report = replace(report, ending=aborted(why.strip()) if started else invalid(why.strip()))
    # A `main` that is deleted before its wrapper has come leaves no note either.
    if exited and note is None and report.started_at and not is_deleting(pod):
        return replace(report, started_at=report.finished_at)  # It ran, although no heartbeat may have said so.
    return replace(report, phase=Phase.ALLOCATED, started_at=None)


def is_idle(pod: Json) -> bool:
    """Whether a warm pod can still take a container."""
    statuses = pod.get("status", {}).get("containerStatuses", ())
    return not (is_deleting(pod) or is_terminal(pod) or any("terminated" in each["state"] for each in statuses))
