"""`queues`, `nodes` and `top`, from the REST API."""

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
    children = _children(queue)
    for child in children:
        is_last = child is children[-1]
        yield indent + ("└─ " if is_last else "├─ "), child
        yield from _tree(child, indent + ("   " if is_last else "│  "))


def _size(amounts: Json) -> str:
    return f"{megabytes(amounts['memory'])}, {amounts['vCores']} vc" if amounts["memory"] or amounts["vCores"] else "-"


async def queues(session: Session, output: Format) -> None:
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
    def row(node: Json) -> tuple[object, ...]:
        pairs = [
            (node[f"used{a}"], node[f"used{a}"] + node[b])
            for a, b in (("MemoryMB", "availMemoryMB"), ("VirtualCores", "availableVirtualCores"))
        ]
        (memory, all_memory), (vcores, all_vcores) = pairs
        return (
            node["nodeHostName"],
            terminal.state(node["state"]),
            terminal.bar(max(used / (whole or 1) for used, whole in pairs)),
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


async def _holders(session: Session) -> Json:
    paths = "metrics", "scheduler", "apps?states=ACCEPTED,RUNNING&deSelects=resourceInfo,timeouts"
    metrics, scheduler, applications = await asyncio.gather(*(session.get(f"{REST}/{path}") for path in paths))
    users = defaultdict[str, Counter[str]](Counter)
    for _, queue in _tree(scheduler["scheduler"]["schedulerInfo"]):
        for user in queue.get("users", {}).get("user", ()):
            held, count = user["resourcesUsed"], user["numActiveApplications"] + user["numPendingApplications"]
            users[user["username"]].update(memory=held["memory"], vCores=held["vCores"], applications=count)
    return {
        "cluster": metrics["clusterMetrics"],
        "users": [{"user": name, **users[name]} for name in sorted(users, key=lambda name: -users[name]["memory"])],
        "applications": sorted(applications["apps"].get("app", ()), key=lambda each: -each["allocatedMB"]),
    }


def _top(found: Json) -> Group:
    whole = found["cluster"]

    def held(memory: int, vcores: int) -> tuple[Text, str]:
        share = max(memory / (whole["totalMB"] or 1), vcores / (whole["totalVirtualCores"] or 1))
        return terminal.bar(share), _size({"memory": memory, "vCores": vcores})

    summary = (
        f"{whole['appsRunning']} applications run and {whole['appsPending']} wait. "
        f"{whole['containersAllocated']} containers hold {megabytes(whole['allocatedMB'])} of "
        f"{megabytes(whole['totalMB'])} and {whole['allocatedVirtualCores']} of {whole['totalVirtualCores']} vcores; "
        f"{whole['containersPending']} wait."
    )
    users = [(each["user"], *held(each["memory"], each["vCores"]), each["applications"]) for each in found["users"]]
    applications = [
        (
            each["id"],
            each["name"],
            each["queue"],
            *held(each["allocatedMB"], each["allocatedVCores"]),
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
    console = terminal.console()
    is_drawn = watch and console.is_terminal and output in (Format.TEXT, Format.WIDE)
    with Live(console=console, auto_refresh=False) if is_drawn else nullcontext() as live:
        while True:
            found = await _holders(session)
            if live:
                live.update(_top(found), refresh=True)
            elif not terminal.as_data(found, output):
                terminal.show(_top(found))
            if not watch:
                return
            await asyncio.sleep(WATCH_SECONDS)
