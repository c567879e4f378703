"""Hadoop's own MockNM, from the released tests jar, makes every call that it has."""

import asyncio
import subprocess

import pytest

from e2e.conformance.target import ask, eventually
from kubeyarn.client import Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from tests.harness.checkout import ROOT
from tests.harness.java import launcher
from tests.harness.waiting import matches


@pytest.fixture
def mock_nm(joining):
    command, jars = launcher("server mock_nm")
    program = ROOT / "tests/java/MockNodeManager.java", f"127.0.0.1:{joining.ports['node-manager']}"
    with subprocess.Popen(
        [*command, jars, *program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def call(*words):
            print(*words, file=process.stdin, flush=True)
            answer = next(line for line in process.stdout if line.startswith("answer "))
            return dict(each.split("=") for each in answer.strip().removeprefix("answer ").split("|"))

        yield call
        process.kill()


def resize(container, memory, kind):
    size = convert.from_resource(Resource(memory=memory, vcores=1))
    version = container.message.version
    return calls.ContainerUpdate(
        container_id=container.message.id, container_version=version, update_type=kind, capability=size
    )


async def test_mock_nm_drives_every_call_that_it_has(joining, target, mock_nm):
    async def told(**wanted):
        async def probe():
            return matches(mock_nm("heartbeat"), wanted)

        await eventually(probe)

    # NODE-3, NODE-2 and NODE-4
    assert mock_nm("heartbeat")["action"] == "RESYNC"
    assert matches(mock_nm("register"), {"action": "NORMAL", "labelsAccepted": "true"})
    assert [mock_nm(*each)["id"] for each in (["heartbeat"], ["opportunistic"], ["with_id", 1])] == ["1", "2", "2"]
    mock_nm("set_id", 7)
    assert mock_nm("heartbeat")["action"] == "RESYNC"
    mock_nm("register_with_application", "application_1_0001")
    assert matches(mock_nm("heartbeat"), {"id": "1", "applications": "[application_1_0001]"})

    # Health and capacity
    joining.status("YarnNode", "localhost", state="RUNNING", nodeLabel="old", registration={"version": "3.5.0"})
    mock_nm("sick")
    joining.status("YarnNode", "localhost", state="UNHEALTHY")
    joining.edit("localhost", "YarnNode", capacity={"memory": "4Gi"})
    await told(memory="4096")

    # A container is started, grown, shrunk and signalled.
    master = await target.registered()
    await master.allocate(ask(1, label="old"))
    [container] = await master.until(lambda: master.granted)
    mock_nm("running", container.id, 64)
    await master.allocate(updates=[resize(container, 128, calls.ContainerUpdate.TYPE_INCREASE_RESOURCE)])
    [grown] = await master.until(lambda: master.updated)
    [name] = (each["metadata"]["name"] for each in joining.api.list("YarnContainer"))
    joining.container(name, fallback={"memory": "64Mi"})
    mock_nm("increased", container.id, 128)
    joining.container(name, fallback=None, resources={"memory": "128Mi"})
    await master.allocate(updates=[resize(grown, 96, calls.ContainerUpdate.TYPE_DECREASE_RESOURCE)])
    await told(updates="[96]")
    assert mock_nm("running", container.id, 96)["updates"] == "[]"
    signal = calls.SignalRequest(container_id=container.message.id, command=records.SIGNAL_OUTPUT_THREAD_DUMP)
    await target.yarn.channel.call(protocols.SIGNAL, signal)
    assert mock_nm("heartbeat")["signals"] == "[OUTPUT_THREAD_DUMP]"
    mock_nm("collector", container.id)
    assert mock_nm("heartbeat")["collectors"] == "[here:1]"

    # NODE-7: it keeps its container, and its own capacity is still known under the override.
    await target.restart()
    assert (await asyncio.to_thread(mock_nm, "heartbeat"))["action"] == "RESYNC"
    mock_nm("register_with_container", container.id, 96)
    assert matches(mock_nm("heartbeat"), {"id": "1", "cleanup": "[]"})
    joining.edit("localhost", "YarnNode", capacity=None)
    await told(memory="2048")

    # It is released, ends and is removed, and then its application is cleaned up.
    await master.register()
    await master.allocate(release=[container.id])
    await told(cleanup=f"[{container.id}]")
    assert mock_nm("complete", container.id)["remove"] == "[]"
    await master.ending(container)
    await master.allocate()
    await told(remove=f"[{container.id}]")
    await master.finish()
    await told(applications=f"[{master.id}]")
    mock_nm("unregister")
    joining.status("YarnNode", "localhost", state="SHUTDOWN")
