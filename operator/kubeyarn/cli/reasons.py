"""The command `why`, which says why an application waits or why it ended, and what to do next."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from kubeyarn.api.model import Json
from kubeyarn.cli import history, terminal
from kubeyarn.cli.applications import container_counts, has_ended, outcome_or_state
from kubeyarn.cli.options import Format
from kubeyarn.cli.session import Session
from kubeyarn.core.records.endings import Ending, ExitStatus, describe_exit
from kubeyarn.core.records.states import AttemptState, FinalStatus
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError
from kubeyarn.text import inert

FAILURES_SHOWN = 3
_ADVICE = {
    ExitStatus.KILLED_EXCEEDED_PMEM: "Give it more memory, or have it use less.",
    ExitStatus.KILLED_FOR_EXCESS_LOGS: "Have it write less, or raise the queue's localDirSize.",
    ExitStatus.PREEMPTED: "Its queue had borrowed that capacity. A guarantee keeps it.",
}


def failures(containers: list[Json]) -> list[Json]:
    """Gives the statuses of the containers that failed by their own fault, in the order in which they ended."""
    ended = [each["status"] for each in containers if "finishTime" in each["status"]]
    blamed = [each for each in ended if Ending(each["exitStatus"], "").is_failure]
    return sorted(blamed, key=lambda each: each.get("endingNumber", 0))


def _headline(body: Json) -> str:
    """Gives the rest of a sentence that begins with the application's name."""
    if not (status := body.get("status")):
        return "has not been taken in. See that the operator runs, and that the chart's namespaces has this one."
    waiting = status["containers"].get("pending", 0) + status["containers"].get("allocated", 0)
    if has_ended(body):
        return f"ended as {outcome_or_state(status)}."
    if "refusedStarts" in status:
        return "has had the start of a container refused."
    if waiting:
        return f"waits for {waiting} container{'s' * (waiting > 1)}."
    if status.get("attemptState") == AttemptState.LAUNCHED:
        return "waits for its master to fetch its files, start and register."
    return "runs, and waits for nothing."


def _queue_usage(name: str, status: Json) -> str:
    def size(part: str) -> str:
        return f"{status[part]['memory']} and {status[part]['vcores']} vcores"

    live = sum(status["applications"].values())
    return (
        f'Queue "{name}" holds {size("used")} for {live} applications, and may hold {size("maximum")}. '
        f"It is guaranteed {size('guarantee')}. To see who holds the cluster: kubeyarn top"
    )


def _details(status: Json, containers: list[Json]) -> Iterator[str]:
    """Yields the paragraphs below the headline. They leave out what the application's diagnostics already say."""
    diagnostics = status["diagnostics"].strip()
    yield diagnostics
    for earlier in status.get("earlierAttempts", ())[-FAILURES_SHOWN:]:
        if earlier["diagnostics"].strip() not in diagnostics:
            yield earlier["diagnostics"].partition("\n")[0]
    blamed = [] if outcome_or_state(status) == FinalStatus.SUCCEEDED else failures(containers)[-FAILURES_SHOWN:]
    for failed in blamed:
        name, words = failed.get("containerId", "A container"), failed["diagnostics"].strip()
        lines = [f"{name} ended with {describe_exit(failed['exitStatus'])} on {failed.get('node', 'no node')}."]
        lines += [textwrap.indent(words, "  ")] if words not in diagnostics else []
        lines += [f"Its logs: kubeyarn logs {name}"] if "startTime" in failed else []
        yield "\n".join(lines)
    endings = Counter(each["status"]["exitStatus"] for each in containers)
    yield from (
        f"{endings[code]} ended with {describe_exit(code)}. {advice}"
        for code, advice in _ADVICE.items()
        if endings[code]
    )
    yield f"Containers: {container_counts(status)}."


async def show(session: Session, target: str, output: Format) -> None:
    body = await history.find(session, target)
    status, name = body.get("status"), body["metadata"]["name"]
    details = list(filter(None, _details(status, await history.containers(session, body)))) if status else []
    if status and not has_ended(body) and status["containers"].get("pending"):
        with suppress(ApiError):  # Not every user may read queues.
            queue = await session.client.get(kinds.QUEUE, None, status["queue"]) or {}
            if "used" in queue.get("status", {}):
                details.append(_queue_usage(status["queue"], queue["status"]))
    summary = f"{name} {_headline(body)}"
    if not terminal.as_data(
        {"name": name, "state": outcome_or_state(status or {}), "summary": summary, "details": details}, output
    ):
        print(inert("\n\n".join([summary, *details])))
