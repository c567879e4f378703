"""The rules of the container protocol, between a master and a node."""

import asyncio
import io
import tarfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from e2e.conformance.target import FOREVER, SMALL, ByHand, Departure, Target, eventually, refused, text_of
from kubeyarn.client import (
    Container,
    ContainerState,
    ContainerStatus,
    ExitStatus,
    FinalStatus,
    Launch,
    LocalResource,
    Master,
    Registration,
    YarnError,
)
from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records


async def _complete_at_node(master: ByHand, container: Container) -> ContainerStatus:
    async def probe() -> ContainerStatus | None:
        status = await master.nodes.status(container)
        return status if status.state is ContainerState.COMPLETE else None

    return await eventually(probe)


def _with_token(container: Container, **changes: bytes) -> Container:
    message = records.Container.FromString(container.message.SerializeToString())
    for name, value in changes.items():
        setattr(message.container_token, name, value)
    return replace(container, message=message)


async def cont_1(target: Target) -> None:
    master, end = await target.registered(), target.folder() / "end"
    [container] = await master.get()
    await master.nodes.start(container, Launch(f"until [ -e {end} ]; do sleep 0.2; done"))
    assert (await master.nodes.status(container)).state is ContainerState.RUNNING
    report = (await master.live())[container.id]
    assert (report.container_state, report.node_id) == (records.CONTAINER_RUNNING, container.message.node_id)
    assert report.resource.memory == SMALL["memory"] and report.creation_time > 0
    end.touch()
    assert (await master.ending(container)).state is ContainerState.COMPLETE
    with refused(errors.ContainerNotFound):
        await target.yarn.channel.call(protocols.CONTAINER, calls.OneContainer(container_id=container.message.id))


async def cont_2(target: Target) -> None:
    master = await target.registered()
    for code in (0, 3):
        assert (await master.ending(await master.run(f"exit {code}"))).exit_status == code
    running = await master.run()
    assert (await master.nodes.status(running)).exit_status == ExitStatus.INVALID
    signal = calls.SignalRequest(container_id=running.message.id, command=records.SIGNAL_FORCEFUL_SHUTDOWN)
    await target.yarn.channel.call(protocols.SIGNAL, signal)
    assert (await master.ending(running)).exit_status == 137


async def cont_3(target: Target) -> None:
    master, other = await target.registered(), await target.registered()
    [container], [foreign] = await master.get(), await other.get()
    with refused(errors.InvalidToken):
        await master.nodes.start(_with_token(container, password=b"forged"), Launch("true"))
    with refused(YarnError, errors.InvalidToken):
        await master.nodes.start(replace(foreign, node=container.node), Launch("true"))
    launch = Launch("true").to_message()
    launch.service_data["no_such_service"] = b""
    request = calls.StartRequest()
    async with master.nodes.channel(container.node) as channel:
        start = request.start_container_request.add(container_launch_context=launch)
        with refused(YarnError, saying="Invalid ContainerToken"):
            await channel.call(protocols.START, request)
        start.container_token.CopyFrom(container.message.container_token)
        [failure] = (await channel.call(protocols.START, request)).failed_requests
    assert failure.exception.class_name == errors.InvalidAuxService.java_class
    running = await master.run()
    with refused(YarnError, saying="relaunch the same container"):
        await master.nodes.start(running, Launch("true"))


async def cont_4(target: Target) -> None:
    master, folder = await target.registered(), target.folder()
    (folder / "note.txt").write_text("file")
    for name in ("pack.zip", "job.jar"):
        with zipfile.ZipFile(folder / name, "w") as archive:
            archive.writestr("lib/a", "zip")
            archive.writestr("other/b", "more")
    with tarfile.open(folder / "pack.tar.gz", "w:gz") as tar:
        (entry := tarfile.TarInfo("deep/c")).size = 3
        tar.addfile(entry, io.BytesIO(b"tar"))
    resources = {
        "in/renamed": LocalResource.of(folder / "note.txt"),
        "zipped": LocalResource.of(folder / "pack.zip", "ARCHIVE"),
        "tarred": LocalResource.of(folder / "pack.tar.gz", "ARCHIVE"),
        "job.jar": LocalResource.of(folder / "job.jar", "PATTERN", "lib/.*"),
    }
    shown = 'echo $(cat in/renamed zipped/lib/a tarred/deep/c) $(ls job.jar/) "$B" ${PWD#$LOCAL_DIRS/}'
    good, bad, missing, changed = await master.get(4)
    await master.nodes.start(good, Launch(f"{shown} >{folder}/out", {"B": "{{Z}}<CPS>$b", "Z": "z"}, resources))
    await master.nodes.start(bad, Launch("no-such-program"))
    await master.nodes.start(missing, Launch("true", resources={"gone": LocalResource(f"file://{folder}/gone", 1, 1)}))
    await master.nodes.start(changed, Launch("true", resources={"old": replace(resources["in/renamed"], timestamp=1)}))
    endings = [await master.ending(each) for each in (good, bad, missing, changed)]
    assert [each.exit_status for each in endings] == [0, 127, ExitStatus.INVALID, ExitStatus.INVALID], endings
    assert await text_of(folder / "out") == f"fileziptar job.jar lib z:$b {good.id}"
    assert "gone" in endings[2].diagnostics and "changed" in endings[3].diagnostics


async def cont_5(target: Target) -> None:
    master = await target.registered()
    running, [unstarted] = await master.run(), await master.get()
    await master.nodes.stop(running)
    assert (await _complete_at_node(master, running)).exit_status == ExitStatus.KILLED_BY_APPMASTER
    await master.nodes.stop(running)
    assert (await master.ending(running)).exit_status == ExitStatus.KILLED_BY_APPMASTER
    with refused(YarnError, saying="is not handled by this NodeManager"):
        await master.nodes.stop(unstarted)


async def cont_6(target: Target) -> None:
    master = await target.registered()
    container = await master.run("exit 3")
    status = await _complete_at_node(master, container)
    assert status.exit_status == 3 and status.diagnostics

    async def error() -> YarnError | None:
        await master.allocate()
        try:
            await master.nodes.status(container)
        except YarnError as raised:
            return raised
        return None

    assert "was recently stopped" in str(await eventually(error))
    await master.settle()
    await master.allocate()
    # This is longer than a pod is idle and its agent lingers, and far less than Hadoop's 10 minutes.
    await asyncio.sleep(12)
    if isinstance(await error(), errors.Unreachable):
        raise Departure("the node goes soon after its master has received the ending")


class _Callbacks(Master):
    def __init__(self) -> None:
        super().__init__()
        self.received: list[str] = []

    async def on_registered(self, registration: Registration) -> None:
        self.request(SMALL)

    async def on_containers_allocated(self, containers: Sequence[Container]) -> None:
        [container] = containers
        self.get_status(container)
        self.stop(container)
        self.start(container, Launch(FOREVER))
        self.start(container, Launch(FOREVER))
        self.get_status(container)
        self.stop(container)

    async def on_container_started(self, container: Container) -> None:
        self.received.append("started")

    async def on_container_status_received(self, container: Container, status: ContainerStatus) -> None:
        self.received.append("status")

    async def on_container_stopped(self, container: Container) -> None:
        self.received.append("stopped")
        self.finish(FinalStatus.SUCCEEDED)

    async def on_start_container_error(self, container: Container, error: YarnError) -> None:
        self.received.append(str(error) and "start error")

    async def on_get_container_status_error(self, container: Container, error: YarnError) -> None:
        self.received.append(str(error) and "status error")

    async def on_stop_container_error(self, container: Container, error: YarnError) -> None:
        self.received.append(str(error) and "stop error")


async def cont_7(target: Target) -> None:
    master = _Callbacks()
    await master.run(await target.yarn.as_master(await target.submit()))
    assert master.received == ["status error", "stop error", "started", "start error", "status", "stopped"], (
        master.received
    )
