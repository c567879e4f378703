"""The Events that a stored change of status calls for. Only first lines: a container's output stays out of them."""

from collections.abc import Iterator
from typing import NamedTuple

from kubeyarn.api.model import Json
from kubeyarn.core.container import ResizeState
from kubeyarn.core.containers import REFUSED
from kubeyarn.core.endings import ExitStatus, describe_exit
from kubeyarn.core.states import AttemptState, ContainerState, FinalStatus


class News(NamedTuple):
    reason: str
    note: str
    warning: bool = False


def _first_line(text: str | None) -> str:
    return (text or "").partition("\n")[0]


def application_news(old: Json, new: Json, queue: str) -> Iterator[News]:
    def gained(field: str) -> bool:
        return field in new and new[field] != old.get(field)

    identity = new["applicationId"]
    if "attempt" in new and "attempt" not in old:
        yield News("ApplicationAccepted", f'{identity} was accepted into queue "{queue}".')
    elif gained("attempt"):
        yield News("AttemptFailed", _first_line(new.get("lastAttemptFailure")) or "An attempt failed.", warning=True)
    if gained("queue") and "queue" in old:
        yield News("ApplicationMoved", f'{identity} moved from queue "{old["queue"]}" to "{queue}".')
    if gained("moveRefusal"):
        yield News("MoveRefused", f'{identity} stays in queue "{queue}": {new["moveRefusal"]}.', warning=True)
    if gained("launchTime") or (gained("attempt") and "launchTime" in new):
        yield News("ApplicationRunning", f"{identity} is running, in attempt {new['attempt']}.")
    if gained("attemptState") and new["attemptState"] == AttemptState.FAILED:
        yield News("AttemptFailed", _first_line(new["diagnostics"]), warning=True)
    if gained("finishTime"):
        # A master's own diagnostics may hold anything, so they too are cut to a line.
        note = f"{identity} is {new['state']} with final status {new['finalStatus']}. {_first_line(new['diagnostics'])}"
        yield News("ApplicationFinished", note.strip(), warning=new["finalStatus"] == FinalStatus.FAILED)


_ENDING_REASONS = {
    ExitStatus.KILLED_BY_APPMASTER: "ContainerStopped",
    ExitStatus.PREEMPTED: "ContainerPreempted",
}


def container_news(old: Json, new: Json, name: str) -> Iterator[News]:
    identity = new.get("containerId", f'YarnContainer "{name}"')
    if "containerId" in new and "containerId" not in old:
        size = new["charged"]
        yield News(
            "ContainerAllocated",
            f"{identity} was granted <memory:{size['memory']}, vCores:{size['vcores']}>.",
        )
    if "startTime" in new and "startTime" not in old:
        yield News("ContainerStarted", f"{identity} started on {new.get('node')}, in pod {new['pod']}.")
    if new["diagnostics"].startswith(f"Waiting: {REFUSED}") and new["diagnostics"] != old.get("diagnostics"):
        why = _first_line(new["diagnostics"].removeprefix("Waiting: "))
        yield News("StartContainerError", f"{identity}: {why}", warning=True)
    if "preemptionTime" in new and "preemptionTime" not in old:
        note = f"{identity} holds borrowed room, and will be preempted at {new['preemptionTime']}."
        yield News("PreemptionWarning", note, warning=True)
    if new.get("version") != old.get("version"):
        size = new["resources"]
        yield News("ContainerResized", f"{identity} now has <memory:{size['memory']}, vCores:{size['vcores']}>.")
    if (resize := new.get("resize")) and resize != old.get("resize") and resize["state"] == ResizeState.REFUSED:
        yield News("ResizeContainerError", f"{identity} keeps its size: {_first_line(resize['message'])}", warning=True)
    if new["state"] != ContainerState.COMPLETE or old.get("state") == ContainerState.COMPLETE:
        return
    exit_status, why = new["exitStatus"], _first_line(new["diagnostics"])
    is_refusal = REFUSED in why and REFUSED not in old.get("diagnostics", "")
    if exit_status in _ENDING_REASONS:
        yield News(_ENDING_REASONS[exit_status], f"{identity}: {why}", warning=exit_status == ExitStatus.PREEMPTED)
    elif "startTime" not in new and (exit_status > 0 or exit_status == ExitStatus.INVALID or is_refusal):
        yield News("StartContainerError", f"{identity}: {why}", warning=True)
    note = f"{identity} completed with exit status {describe_exit(exit_status)}. {why}"
    yield News("ContainerCompleted", note.strip(), warning=exit_status not in (0, ExitStatus.KILLED_BY_APPMASTER))
