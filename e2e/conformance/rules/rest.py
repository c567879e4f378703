"""The rules REST-1 to REST-6. What is given to `note` is also compared, field by field, between the two clusters."""

from typing import Any

from e2e.conformance.target import Target, eventually
from kubeyarn.client import ApplicationState


async def rest_1(target: Target) -> None:
    rest, identity = target.rest, await target.submit()
    info = rest.note("info", await rest.get("info"))["clusterInfo"]
    assert (info["id"], info["state"], info["haState"]) == (identity.cluster_timestamp, "STARTED", "ACTIVE")
    await (await target.registered()).run()
    metrics = rest.note("metrics", await rest.get("metrics"))["clusterMetrics"]
    assert metrics["appsSubmitted"] >= 2 and min(metrics["appsRunning"], metrics["containersAllocated"]) >= 1
    assert 64 <= metrics["allocatedMB"] < metrics["totalMB"] and metrics["activeNodes"] == len(
        await target.yarn.nodes()
    )


async def rest_2(target: Target) -> None:
    def lineage(queue: Any) -> list[Any]:
        """Gives the queues from the suite's leaf up to this one."""
        if queue["queueName"] == target.queue:
            return [queue]
        below = [each for child in queue.get("queues", {}).get("queue", ()) for each in lineage(child)]
        return [*below, queue | {"queues": {}}] if below else []

    rest, master = target.rest, await target.registered()
    await master.run()
    leaf, *above = lineage((await rest.get("scheduler"))["scheduler"]["schedulerInfo"])
    for queue in (leaf, *above):
        rest.note(queue["queueType"] + str(queue["queuePath"].count(".")), queue)
    assert (leaf["type"], above[-1]["type"]) == ("capacitySchedulerLeafQueueInfo", "capacityScheduler")
    user = (await target.yarn.report(master.id)).user
    [own] = [each for each in leaf["users"]["user"] if each["username"] == user]
    assert min(leaf["resourcesUsed"]["memory"], own["resourcesUsed"]["memory"]) >= 64 and leaf["numApplications"] >= 1


async def rest_3(target: Target) -> None:
    rest = target.rest
    nodes = rest.note("nodes", await rest.get("nodes?states=running,unhealthy"))["nodes"]["node"]
    [node] = [each for each in nodes if each["nodeHostName"] == target.node]
    assert node["state"] == "RUNNING" and node["totalResource"]["memory"] >= node["availMemoryMB"] > 0
    assert rest.note("node", await rest.get(f"nodes/{node['id']}"))["node"]["id"] == node["id"]
    assert await rest.get("nodes?states=REBOOTED") == {"nodes": {}}
    rest.note("missing", await rest.get("nodes/none:1", 404))
    await rest.get("nodes?states=none", 400)


async def rest_4(target: Target) -> None:
    async def found(query: str) -> list[str]:
        answer = await target.rest.get(f"apps?applicationTypes=REST4,other&{query}")
        return sorted(each["id"] for each in answer["apps"].get("app", ()))

    running = str((await target.registered(type="Rest4", tags=["a", "b"], name="first")).id)
    await target.yarn.kill(identity := await target.submit(type="Rest4", tags=["b"]))
    await target.yarn.wait(identity)
    killed = (await target.rest.get(f"apps/{identity}"))["app"]
    both, ended = [running, killed["id"]], [killed["id"]]
    for query, wanted in {
        f"queue={target.queue}&user={killed['user']}": both,
        "states=running,accepted": [running],
        "state=KILLED": ended,
        "finalStatus=KILLED": ended,
        "applicationTags=A,c": [running],
        "name=first": [running],
        "user=nobody": [],
        f"finishedTimeBegin={killed['finishedTime']}": ended,
        f"startedTimeBegin={killed['startedTime'] + 1}": [],
        f"startedTimeEnd={killed['startedTime']}": both,
    }.items():
        assert await found(query) == wanted, query
    assert len(await found("limit=1")) == 1
    assert "timeouts" not in (await target.rest.get(f"apps/{running}?deSelects=timeouts"))["app"]
    for query in ("states=none", "limit=0", "queue=none", "startedTimeBegin=2&startedTimeEnd=1"):
        assert (await target.rest.get(f"apps?{query}", 400))["RemoteException"]["exception"] == "BadRequestException"


async def rest_5(target: Target) -> None:
    rest, master = target.rest, await target.managed(tags=["a"])
    path = f"apps/{master.id}"
    accepted = rest.note("accepted", await rest.get(path))["app"]
    assert (accepted["state"], accepted["finalStatus"], accepted["runningContainers"]) == ("ACCEPTED", "UNDEFINED", 1)
    await master.register()
    await master.allocate(progress=0.25)
    await master.reaches(ApplicationState.RUNNING)

    async def progressed() -> Any:
        answer = await rest.get(path)
        return answer if answer["app"]["progress"] == 25 else None

    running = rest.note("running", await eventually(progressed))["app"]
    assert running["trackingUrl"].endswith(f"/proxy/{master.id}/") and running["queue"].startswith("root.")
    assert (running["amRPCAddress"], running["applicationTags"]) == ("master.example:7077", "a")
    hidden = rest.note("hidden", await target.strangers_rest.get(path))["app"]
    assert (hidden["name"], hidden["startedTime"], hidden["allocatedMB"]) == ("conformance", 0, 0)
    [attempt] = rest.note("attempts", await rest.get(f"{path}/appattempts"))["appAttempts"]["appAttempt"]
    assert (attempt["id"], attempt["appAttemptId"], attempt["containerId"][-6:]) == (1, str(master.attempt), "000001")
    rest.note("hidden attempts", await target.strangers_rest.get(f"{path}/appattempts"))
    await target.yarn.kill(master.id)
    ended = rest.note("ended", await rest.get(path))["app"]
    assert (ended["finalStatus"], ended["trackingUI"], ended["progress"], ended["allocatedMB"]) == (
        "KILLED",
        "History",
        100,
        -1,
    )
    assert ended["elapsedTime"] == ended["finishedTime"] - ended["startedTime"]
    await rest.get("apps/application_1_0001", 404)
    await rest.get("apps/none", 400)


async def rest_6(target: Target) -> None:
    rest, master, kill = target.rest, await target.registered(), {"state": "KILLED", "diagnostics": "enough"}
    await master.reaches(ApplicationState.RUNNING)
    assert await rest.get(path := f"apps/{master.id}/state") == {"state": "RUNNING"}
    assert (await rest.call("PUT", path, {"state": "FAILED"}))[0] == 400
    assert (await target.strangers_rest.call("PUT", path, kill))[0] == 403
    assert (await rest.call("PUT", path, kill))[0] in (200, 202)
    assert "enough" in (await master.reaches(ApplicationState.KILLED)).diagnostics
    assert await rest.call("PUT", path, kill) == (200, '{"state":"KILLED"}')
