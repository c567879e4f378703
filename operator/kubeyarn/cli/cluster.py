"""The commands `queues`, `nodes` and `top`, which read the operator's REST API."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext

from rich.console import Group
from rich.live import Live
from rich.text import Text

from kubeyarn.api.model import Json
from kubeyarn.cli import terminal
from kubeyarn.cli.options import Format
from kubeyarn.cli.session import Session
from kubeyarn.text import duration, megabytes

REST = "/ws/v1/cluster"
WATCH_SECONDS, TOP_ROWS = 2, 15


def _children(queue: Json) -> list[Json]:
    return list(queue.get("queues", {}).get("queue", ()))


def _tree(queue: Json, indent: str = "") -> Iterator[tuple[str, Json]]:
    """Yields every queue below this one, depth first, each with the branch lines to draw before its name."""
    children = _children(queue)
    for child in children:
        is_last = child is children[-1]
        yield indent + ("└─ " if is_last else "├─ "), child
        yield from _tree(child, indent + ("   " if is_last else "│  "))


def _size(amounts: Json) -> str:
    return f"{megabytes(amounts['memory'])}, {amounts['vCores']} vc" if amounts["memory"] or amounts["vCores"] else "-"


async def queues(session: Session, output: Format) -> None:
    """Prints the tree of queues, with each one's usage against its guarantee and its maximum."""
    if terminal.as_data(answer := await session.get(f"{REST}/scheduler"), output):
        return
    root = answer["scheduler"]["schedulerInfo"]
    whole = root["capacities"]["queueCapacitiesByPartition"][0]["effectiveMaxResource"]
    rows: list[tuple[object, ...]] = [("root", "", terminal.bar(root["usedCapacity"] / 100), "", "", _size(whole))]
    for branch, queue in _tree(root):
        share = terminal.bar(queue["absoluteUsedCapacity"] / 100, queue["absoluteCapacity"] / 100)
        sizes = (_size(queue[part]) for part in ("resourcesUsed", "minEffectiveCapacity", "maxEffectiveCapacity"))
        rows.append(
            (
                branch + queue["queueName"],
                queue["state"],
                share,
                *sizes,
                queue["numApplications"],
                queue["pendingContainers"],
            )
        )
    terminal.show(terminal.table(("QUEUE", "STATE", "SHARE", "HOLDS", "GUARANTEE", "MAXIMUM", "APPS", "PENDING"), rows))


async def nodes(session: Session, output: Format) -> None:
    """Prints each node's usage against its capacity."""

    def row(node: Json) -> tuple[object, ...]:
        memory, vcores = node["usedMemoryMB"], node["usedVirtualCores"]
        all_memory, all_vcores = memory + node["availMemoryMB"], vcores + node["availableVirtualCores"]
        return (
            node["id"].removesuffix(":0"),
            terminal.state(node["state"]),
            terminal.bar(max(memory / (all_memory or 1), vcores / (all_vcores or 1))),
            f"{megabytes(memory)} of {megabytes(all_memory)}",
            f"{vcores} of {all_vcores}",
            node["numContainers"],
            node["rack"],
            ",".join(node.get("nodeLabels", ())),
            node["healthReport"],
        )

    if not terminal.as_data(answer := await session.get(f"{REST}/nodes"), output):
        headings = ("NODE", "STATE", "SHARE", "MEMORY", "VCORES", "CONTAINERS", "RACK", "LABEL", "HEALTH")
        shown = slice(None if output is Format.WIDE else -3)
        found = sorted(answer["nodes"].get("node", ()), key=lambda node: node["id"])
        terminal.show(terminal.table(headings[shown], (row(each)[shown] for each in found)))


async def _usage(session: Session) -> Json:
    """Fetches the usage of the cluster, of each user and of each application, with the most memory first."""
    paths = "metrics", "scheduler", "apps?states=ACCEPTED,RUNNING&deSelects=resourceInfo,timeouts"
    metrics, scheduler, applications = await asyncio.gather(*(session.get(f"{REST}/{path}") for path in paths))
    users = defaultdict[str, Counter[str]](Counter)
    for _, queue in _tree(scheduler["scheduler"]["schedulerInfo"]):
        for user in queue.get("users", {}).get("user", ()):
            used, count = user["resourcesUsed"], user["numActiveApplications"] + user["numPendingApplications"]
            users[user["username"]].update(memory=used["memory"], vCores=used["vCores"], applications=count)
    return {
        "cluster": metrics["clusterMetrics"],
        "users": [{"user": name, **users[name]} for name in sorted(users, key=lambda name: -users[name]["memory"])],
        "applications": sorted(applications["apps"].get("app", ()), key=lambda each: -each["allocatedMB"]),
    }


def _top_tables(found: Json) -> Group:
    whole = found["cluster"]

    def cells(memory: int, vcores: int) -> tuple[Text, str]:
        share = max(memory / (whole["totalMB"] or 1), vcores / (whole["totalVirtualCores"] or 1))
        return terminal.bar(share), _size({"memory": memory, "vCores": vcores})

    summary = (
        f"{whole['appsRunning']} applications run and {whole['appsPending']} wait. "
        f"{whole['containersAllocated']} containers hold {megabytes(whole['allocatedMB'])} of "
        f"{megabytes(whole['totalMB'])} and {whole['allocatedVirtualCores']} of {whole['totalVirtualCores']} vcores; "
        f"{whole['containersPending']} wait."
    )
    users = [(each["user"], *cells(each["memory"], each["vCores"]), each["applications"]) for each in found["users"]]
    applications = [
        (
            each["id"],
            each["name"],
            each["queue"],
            *cells(each["allocatedMB"], each["allocatedVCores"]),
            duration(each["elapsedTime"] / 1000),
        )
        for each in found["applications"]
        if each["allocatedMB"]
    ]
    return Group(
        Text(summary + "\n"),
        terminal.table(("USER", "SHARE", "HOLDS", "APPS"), users[:TOP_ROWS]),
        "",
        terminal.table(("ID", "NAME", "QUEUE", "SHARE", "HOLDS", "AGE"), applications[:TOP_ROWS]),
    )


async def top(session: Session, output: Format, *, watch: bool) -> None:
    """Prints who uses the cluster. With `watch` it repeats, and on a terminal it redraws in place."""
    console = terminal.console()
    is_drawn = watch and console.is_terminal and output in (Format.TEXT, Format.WIDE)
    with Live(console=console, auto_refresh=False) if is_drawn else nullcontext() as live:
        while True:
            found = await _usage(session)
            if live:
                live.update(_top_tables(found), refresh=True)
            elif not terminal.as_data(found, output):
                terminal.show(_top_tables(found))
            if not watch:
                return
            await asyncio.sleep(WATCH_SECONDS)
