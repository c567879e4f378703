"""The commands `apps`, `status` and `kill`, which work on YarnApplications, and on the history for past ones."""

import asyncio
import math
import time
from dataclasses import dataclass
from http import HTTPStatus

from rich.table import Table
from rich.text import Text

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.cli import history, terminal
from kubeyarn.cli.options import Format
from kubeyarn.cli.session import Session
from kubeyarn.core.records.endings import describe_exit
from kubeyarn.core.records.states import ApplicationState, FinalStatus
from kubeyarn.hadoop.search import names_of
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.client.metadata import key_of, uid_of
from kubeyarn.text import inert

POLL_SECONDS, KILL_SECONDS = 0.3, 60


@dataclass(frozen=True)
class Filter:
    """Which applications `kubeyarn apps` lists."""

    states: list[str]
    queue: str | None
    user: str | None
    everywhere: bool
    name: str | None
    since: str | None
    until: str | None
    past: bool
    limit: int  # This bounds only how many come from the history.

    @property
    def has_past(self) -> bool:
        return self.past or any(each is not None for each in (self.name, self.since, self.until))


def has_ended(body: Json) -> bool:
    return "finishTime" in body.get("status", {})


def outcome_or_state(status: Json) -> str:
    """Gives an application's final status once it has one, and its state until then."""
    final = status.get("finalStatus", FinalStatus.UNDEFINED)
    return str(status.get("state", ApplicationState.NEW) if final == FinalStatus.UNDEFINED else final)


def container_counts(status: Json) -> str:
    """Sums up an application's containers in words, such as "2 running, 1 pending"."""
    return ", ".join(f"{count} {word}" for word, count in status.get("containers", {}).items() if count) or "none"


async def show_all(session: Session, wanted: Filter, output: Format) -> None:
    """Lists the applications that match the filter, oldest first."""
    states = {word.strip().upper() for each in wanted.states for word in each.split(",")}
    known = {*ApplicationState, *FinalStatus}
    if unknown := states - known:
        raise StartError(f"{min(unknown)!r} is no state; choose from {', '.join(sorted(known))}")

    since, until = history.moment(wanted.since, "--since"), history.moment(wanted.until, "--until")
    namespace = None if wanted.everywhere else session.namespace

    def is_wanted(body: Json) -> bool:
        status = body.get("status", {})
        ended_at = 1000 * (from_time(status.get("finishTime")) or time.time())
        return (
            (not states or not states.isdisjoint((status.get("state", "NEW"), status.get("finalStatus"))))
            and wanted.queue in (None, status.get("queue"))
            and wanted.user in (None, *names_of(status.get("user", "")))
            and wanted.name in (None, body["metadata"]["name"], body["spec"].get("applicationName"))
            and (since or 0) <= ended_at <= (math.inf if until is None else until)
        )

    past: list[Json] = []
    if wanted.has_past:
        names = {"namespace": namespace, "name": wanted.name, "user": wanted.user, "queue": wanted.queue}
        past = await history.applications(
            session, **names, states=",".join(states), since=since, until=until, limit=wanted.limit
        )
        if len(past) == wanted.limit:
            terminal.remark(
                f"Only the last {len(past)} that ended are listed from the history; see --limit and --until."
            )
    try:
        present = await session.every(kinds.APPLICATION, namespace)
    except ApiError as error:  # One who may not list resources may still see their own history.
        if not (wanted.has_past and error.status == HTTPStatus.FORBIDDEN):
            raise
        present = []
        terminal.remark(f"Only applications that have ended are listed: {error.message}")
    by_uid = {uid_of(each): each for each in (*past, *filter(is_wanted, present))}
    found = sorted(by_uid.values(), key=lambda each: each["metadata"]["creationTimestamp"])
    if terminal.as_data({"apiVersion": "v1", "kind": "List", "items": found}, output):
        return None
    if not found:
        where = "" if wanted.everywhere else f" in namespace {session.namespace}"
        return terminal.remark(
            f"No applications found{where}.{'' if wanted.has_past else ' Add --past for deleted ones.'}"
        )
    return terminal.show(_table(found, wanted, output))


def _table(bodies: list[Json], wanted: Filter, output: Format) -> Table:
    is_wide = output is Format.WIDE
    optional = {"NAMESPACE": wanted.everywhere, "ENDED": wanted.has_past, "USER": is_wide, "DIAGNOSTICS": is_wide}
    rows = [_row(each) for each in bodies]
    headings = [each for each in rows[0] if optional.get(each, True)]
    return terminal.table(headings, ([row[each] for each in headings] for row in rows))


def _row(body: Json) -> dict[str, object]:
    """Gives an application's cells by their headings."""
    status, (namespace, name) = body.get("status", {}), key_of(body)
    containers = status.get("containers", {})
    return {
        "NAMESPACE": namespace,
        "NAME": body["spec"].get("applicationName", name),
        "ID": status.get("applicationId", ""),
        "QUEUE": status.get("queue", body["spec"]["queue"]),
        "STATE": terminal.state(outcome_or_state(status)),
        "PROGRESS": f"{status.get('progress', 0):.0%}",
        "RUNNING": containers.get("running", 0),
        "PENDING": containers.get("pending", 0),
        "AGE": terminal.age(body),
        "ENDED": status.get("finishTime", ""),
        "USER": status.get("user", ""),
        "DIAGNOSTICS": status.get("diagnostics", ""),
    }


async def show(session: Session, target: str, output: Format) -> None:
    """Prints one application, and a table of its containers."""
    if terminal.as_data(body := await history.find(session, target), output):
        return
    status, (namespace, name) = body.get("status", {}), key_of(body)
    facts = {
        "Name": body["spec"].get("applicationName", name),
        "Resource": f"{namespace}/{name}{' (from the history)' if history.is_past(body) else ''}",
        "Id": status.get("applicationId"),
        "State": Text.assemble(
            terminal.state(outcome_or_state(status)), f" ({status['state']})" if has_ended(body) else ""
        ),
        "Progress": terminal.bar(status.get("progress", 0)),
        "User": status.get("user"),
        "Queue": status.get("queue"),
        "Attempt": status.get("attempt"),
        "Containers": container_counts(status),
        "Age": terminal.age(body),
        "Ended": status.get("finishTime"),
        "Diagnostics": Text(inert(status.get("diagnostics", "").strip())),
    }
    terminal.show(terminal.table(("", ""), ((f"{label}:", value) for label, value in facts.items() if value)))
    if containers := await history.containers(session, body):
        headings = ("CONTAINER", "STATE", "EXIT", "MEMORY", "VCORES", "NODE", "AGE", "POD", "DIAGNOSTICS")
        shown = slice(None if output is Format.WIDE else -2)
        terminal.show("", terminal.table(headings[shown], (_container_row(each)[shown] for each in containers)))


def _container_row(body: Json) -> tuple[object, ...]:
    status = body["status"]
    size = status.get("resources", body["spec"]["resources"])
    return (
        status.get("containerId", body["metadata"]["name"]),
        terminal.state(status["state"]),
        describe_exit(status["exitStatus"]) if "finishTime" in status else "",
        size["memory"],
        size["vcores"],
        status.get("node", ""),
        terminal.age(body),
        status.get("pod", ""),
        status.get("diagnostics", ""),
    )


async def kill(session: Session, targets: list[str], *, wait: bool) -> None:
    """Kills these applications. If any of them cannot be found, none is killed."""
    bodies = [await session.application(target) for target in targets]
    for body in bodies:
        if not has_ended(body):
            await session.client.set_spec(kinds.APPLICATION, body, {"kill": True})
    for body in bodies:
        name = key_of(body)[1]
        current = await _await_end(session, body) if wait else body
        if not has_ended(current):
            print(f"{name} is being killed")
        elif has_ended(body) or outcome_or_state(current["status"]) != FinalStatus.KILLED:
            print(f"{name} had already ended as {outcome_or_state(current['status'])}")
        else:
            print(f"{name} killed")


async def _await_end(session: Session, body: Json) -> Json:
    """Polls until the application has ended. If it is deleted meanwhile, this gives back `body`."""
    for _ in range(int(KILL_SECONDS / POLL_SECONDS)):
        current = await session.client.get(kinds.APPLICATION, *key_of(body))
        if current is None or has_ended(current):
            return current or body
        await asyncio.sleep(POLL_SECONDS)
    raise StartError(f"{key_of(body)[1]} has not ended in {KILL_SECONDS} s; it will once the operator sees it")
