"""Finds the Events to post by comparing an old status with the new one that has been stored.

Only the first line of any diagnostics is used, so that a container's output stays out of Events.
"""

from collections.abc import Iterator

from kubeyarn.api.model import Json
from kubeyarn.core.model.container import ResizeState
from kubeyarn.core.records.endings import ExitStatus, describe_exit
from kubeyarn.core.records.states import AttemptState, ContainerState, FinalStatus
from kubeyarn.kube.client.event_recorder import Event


def _first_line(text: str | None) -> str:
    return (text or "").partition("\n")[0]


def application_events(old: Json, new: Json, queue: str) -> Iterator[Event]:
    def gained(field: str) -> bool:
        return field in new and new[field] != old.get(field)

    identity = new["applicationId"]
    if "attempt" in new and "attempt" not in old:
        yield Event("ApplicationAccepted", f'{identity} was accepted into queue "{queue}".')
    elif gained("attempt"):
        yield Event("AttemptFailed", _first_line(new.get("lastAttemptFailure")) or "An attempt failed.", warning=True)
    if gained("queue") and "queue" in old:
        yield Event("ApplicationMoved", f'{identity} moved from queue "{old["queue"]}" to "{queue}".')
    if gained("moveRefusal"):
        yield Event("MoveRefused", f'{identity} stays in queue "{queue}": {new["moveRefusal"]}.', warning=True)
    if gained("launchTime") or (gained("attempt") and "launchTime" in new):
        yield Event("ApplicationRunning", f"{identity} is running, in attempt {new['attempt']}.")
    if gained("attemptState") and new["attemptState"] == AttemptState.FAILED:
        yield Event("AttemptFailed", _first_line(new["diagnostics"]), warning=True)
    if gained("finishTime"):
        # A master's own diagnostics may hold anything, so they too are cut to a line.
        note = f"{identity} is {new['state']} with final status {new['finalStatus']}. {_first_line(new['diagnostics'])}"
        yield Event("ApplicationFinished", note.strip(), warning=new["finalStatus"] == FinalStatus.FAILED)


_ENDING_REASONS = {
    ExitStatus.KILLED_BY_APPMASTER: "ContainerStopped",
    ExitStatus.PREEMPTED: "ContainerPreempted",
}


def container_events(old: Json, new: Json, name: str, new_refusal: str = "") -> Iterator[Event]:
    """Yields a container's Events. `new_refusal` is why its agent would not start it, if no Event has said so yet."""
    identity = new.get("containerId", f'YarnContainer "{name}"')
    if "containerId" in new and "containerId" not in old:
        size = new["charged"]
        yield Event("ContainerAllocated", f"{identity} was granted <memory:{size['memory']}, vCores:{size['vcores']}>.")
    if "startTime" in new and "startTime" not in old:
        pod = f", in pod {new['pod']}" if "pod" in new else ""
        yield Event("ContainerStarted", f"{identity} started on {new.get('node')}{pod}.")
    if new_refusal:
        note = f"{identity}: its agent refused to start it: {_first_line(new_refusal)}"
        yield Event("StartContainerError", note, warning=True)
    if "preemptionTime" in new and "preemptionTime" not in old:
        note = f"{identity} holds borrowed capacity, and will be preempted at {new['preemptionTime']}."
        yield Event("PreemptionWarning", note, warning=True)
    if new.get("version") != old.get("version"):
        size = new["resources"]
        yield Event("ContainerResized", f"{identity} now has <memory:{size['memory']}, vCores:{size['vcores']}>.")
    if (resize := new.get("resize")) and resize != old.get("resize") and resize["state"] == ResizeState.REFUSED:
        yield Event(
            "ResizeContainerError", f"{identity} keeps its size: {_first_line(resize['message'])}", warning=True
        )
    if new["state"] != ContainerState.COMPLETE or old.get("state") == ContainerState.COMPLETE:
        return
    exit_status, why = new["exitStatus"], _first_line(new["diagnostics"])
    if exit_status in _ENDING_REASONS:
        yield Event(_ENDING_REASONS[exit_status], f"{identity}: {why}", warning=exit_status == ExitStatus.PREEMPTED)
    elif "startTime" not in new and (exit_status > 0 or exit_status == ExitStatus.INVALID):
        yield Event("StartContainerError", f"{identity}: {why}", warning=True)
    note = f"{identity} completed with exit status {describe_exit(exit_status)}. {why}"
    yield Event("ContainerCompleted", note.strip(), warning=exit_status not in (0, ExitStatus.KILLED_BY_APPMASTER))
