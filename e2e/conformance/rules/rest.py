"""The rules for the REST API. What is given to `note` is also compared, field by field, between the two clusters."""

import time
from typing import Any

from e2e.conformance.target import Target, eventually, text_of
from kubeyarn.client import ApplicationId, ApplicationState
from kubeyarn.hadoop import convert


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


async def rest_7(target: Target) -> None:
    rest, folder = target.rest, target.folder()
    new = rest.note("new", await rest.send("POST", "apps/new-application"))
    assert new["maximum-resource-capability"]["memory"] >= 1024
    (script := folder / "say it.sh").write_text(f"echo $WORD $NUMBER >{folder}/said; sleep 3600\n")
    file = {"resource": script.as_uri(), "type": "FILE", "visibility": "APPLICATION", "size": script.stat().st_size}
    file["timestamp"] = script.stat().st_mtime_ns // 10**6
    body = {
        "application-id": new["application-id"],
        "application-name": "by REST",
        "application-type": "Rest7",
        "application-tags": {"tag": ["a", "b"]},
        "queue": target.queue,
        "priority": 3,
        "max-app-attempts": 1,
        "resource": {"memory": 64, "vCores": 1},
        "am-container-spec": {
            "local-resources": {"entry": [{"key": "run.sh", "value": file}]},
            "environment": {"entry": [{"key": "WORD", "value": "hello"}, {"key": "NUMBER", "value": 7}]},
            "commands": {"command": "bash run.sh"},
            "application-acls": {"entry": [{"key": "VIEW_APP", "value": target.stranger_name}]},
        },
    }
    await rest.send("POST", "apps", body | {"application-id": "none"}, 400)
    await rest.send("POST", "apps", body | {"resource": {"memory": 64, "vCores": 1000}}, 400)
    await rest.send("POST", "apps", body, 202)
    target.submitted.append(identity := ApplicationId.parse(new["application-id"]))
    assert await text_of(folder / "said") == "hello 7"
    app = (await target.strangers_rest.get(f"apps/{identity}"))["app"]
    assert (app["name"], app["applicationType"], app["priority"], app["runningContainers"]) == (
        "by REST",
        "Rest7",
        3,
        1,
    )
    assert sorted(app["applicationTags"].split(",")) == ["a", "b"]


async def rest_8(target: Target) -> None:
    rest, master = target.rest, await target.registered(priority=2)
    await master.reaches(ApplicationState.RUNNING)
    path, expiry = f"apps/{master.id}", convert.from_moment(int(time.time()) + 900)
    assert (await rest.get(f"{path}/queue"))["queue"].endswith(f".{target.queue}")
    assert await rest.get(f"{path}/priority") == {"priority": 2}
    unlimited = {"type": "LIFETIME", "expiryTime": "UNLIMITED", "remainingTimeInSeconds": -1}
    assert await rest.get(f"{path}/timeouts") == {"timeouts": {"timeout": [unlimited]}}
    assert await rest.get(f"{path}/timeouts/lifetime") == {"timeout": unlimited}
    await rest.get(f"{path}/timeouts/other", 400)
    changes = {
        "priority": {"priority": 5},
        "timeout": {"timeout": {"type": "LIFETIME", "expiryTime": expiry}},
        "queue": {"queue": "root.suite.brief"},
    }
    answers = {}
    for name, body in changes.items():
        assert (await target.strangers_rest.call("PUT", f"{path}/{name}", body))[0] == 403, name
        answers[name] = rest.note(name, await rest.send("PUT", f"{path}/{name}", body))
    assert (answers["priority"], answers["queue"]) == (changes["priority"], changes["queue"])
    assert 700 < answers["timeout"]["timeout"]["remainingTimeInSeconds"] <= 901
    report = await target.yarn.report(master.id)
    assert report.message.queue.endswith("brief") and report.message.priority.priority == 5


async def rest_9(target: Target) -> None:
    rest, master = target.rest, await target.managed(type="Rest9")
    await master.register()
    container, path = await master.run(), f"apps/{master.id}/appattempts/{master.attempt}"
    # Hadoop 3.5 fails to write this one answer as JSON.
    attempt = {each.tag: each.text for each in rest.note_xml(await rest.xml("GET", path))}
    assert (attempt["host"], attempt["rpcPort"], attempt["appAttemptState"]) == ("master.example", "7077", "RUNNING")
    listed = rest.note("containers", await rest.get(f"{path}/containers"))["container"]
    assert sorted(each["containerId"] for each in listed) == [attempt["amContainerId"], str(container.id)]
    one = rest.note("container", await rest.get(f"{path}/containers/{container.id}"))["container"]
    assert (one["allocatedMB"], one["containerState"], one["nodeId"]) == (64, "RUNNING", str(container.node))
    await rest.get(f"{path}/containers/{str(container.id)[:-2]}99", 404)
    await rest.get(f"apps/{master.id}/appattempts/appattempt_1_0001_000001/containers", 404)
    assert (await target.strangers_rest.call("GET", f"{path}/containers"))[0] >= 400

    counts = rest.note("statistics", await rest.get("appstatistics?applicationTypes=REST9&states=running,killed"))
    assert sorted(tuple(each.values()) for each in counts["appStatInfo"]["statItem"]) == [
        ("KILLED", "rest9", 0),
        ("RUNNING", "rest9", 1),
    ]
    assert {each["type"] for each in (await rest.get("appstatistics"))["appStatInfo"]["statItem"]} == {"*"}
    await rest.get("appstatistics?applicationTypes=a,b", 400)


async def rest_10(target: Target) -> None:
    rest, name = target.rest, "<XML> & é"
    new = rest.note_xml(await rest.xml("POST", "apps/new-application"))
    identity, folder = ApplicationId.parse(new.findtext("application-id", "")), target.folder()
    body = f"""<application-submission-context>
      <application-id>{identity}</application-id>
      <application-name>&lt;XML&gt; &amp; é</application-name>
      <queue>{target.queue}</queue>
      <am-container-spec>
        <local-resources/>
        <environment><entry><key>WORD</key><value>hello</value></entry></environment>
        <commands><command>echo $WORD &gt;{folder}/said;</command><command>sleep 3600</command></commands>
      </am-container-spec>
      <unmanaged-AM>false</unmanaged-AM>
      <resource><memory>64</memory><vCores>1</vCores></resource>
    </application-submission-context>"""
    await rest.xml("POST", "apps", body, 202)
    target.submitted.append(identity)
    assert await text_of(folder / "said") == "hello"
    path = f"apps/{identity}"
    assert (await rest.xml("GET", path)).findtext("name") == name
    # Only for an application that came by REST does Hadoop show an empty node label, where kubeyarn shows none.
    rest.note_xml(await rest.xml("GET", f"apps/{(await target.managed()).id}"))
    assert name in [each.text for each in (await rest.xml("GET", "apps?states=accepted")).iterfind("app/name")]
    attempt = rest.note_xml(await rest.xml("GET", f"{path}/appattempts")).findtext("appAttempt/appAttemptId")
    for each in (
        "info",
        "metrics",
        "nodes?states=running",
        "appstatistics",
        f"{path}/appattempts/{attempt}/containers",
    ):
        rest.note_xml(await rest.xml("GET", each))
    for each in ("state", "queue", "priority", "timeouts", "timeouts/LIFETIME"):
        rest.note_xml(await rest.xml("GET", f"{path}/{each}"))
    rest.note_xml(await rest.xml("GET", "apps/application_1_0001", status=404))
    queues = (await rest.xml("GET", "scheduler")).iterfind("schedulerInfo//queue")
    [leaf] = [each for each in queues if each.findtext("queueName") == "stopped"]
    assert list(rest.note_xml(leaf).attrib.values()) == ["capacitySchedulerLeafQueueInfo"]
    change = "<applicationpriority><priority>4</priority></applicationpriority>"
    assert (await rest.xml("PUT", f"{path}/priority", change)).findtext("priority") == "4"
