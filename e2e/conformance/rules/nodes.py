"""The rules for which an administrator changes `target.node`. Each runs with no other beside it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from e2e.conformance.rules.queues import fill, takes
from e2e.conformance.target import ANY, FOREVER, ByHand, Target, ask, eventually
from kubeyarn.client import Container, ExitStatus, Launch, NodeReport, Resource
from kubeyarn.hadoop.proto import records_pb2 as records

USABLE, UNUSABLE = records.NodeReport.UPDATE_USABLE, records.NodeReport.UPDATE_UNUSABLE


async def _ask_there(master: ByHand) -> None:
    node = master.target.node
    await master.allocate(*(ask(1, at=name, relax=name == node) for name in (node, "/default-rack", ANY)))


async def _running_there(target: Target) -> tuple[ByHand, Container]:
    master = await target.registered()
    await _ask_there(master)
    [container] = await master.until(lambda: master.granted)
    mark = target.folder() / "began"
    await master.nodes.start(container, Launch(f"echo >{mark}; {FOREVER}"))
    await master.until(mark.exists)
    return master, container


async def _report(target: Target, state: str = "RUNNING") -> NodeReport:
    async def probe() -> NodeReport | None:
        every = await target.yarn.nodes([state])
        return next((each for each in every if each.id.host == target.node), None)

    return await eventually(probe)


async def _is_told(master: ByHand, state: str, kind: records.NodeReport.Update) -> None:
    def find() -> bool:
        reported = ((each.id.host, each.state, each.message.node_update_type) for each in master.node_updates)
        return (master.target.node, state, kind) in reported

    await master.until(find)
    master.node_updates.clear()


@asynccontextmanager
async def _while(target: Target, action: str, undoing: str) -> AsyncIterator[None]:
    await target.admin(action)
    try:
        yield
    finally:
        await target.admin(undoing)
    await _report(target)


async def node_1(target: Target) -> None:
    """A master is told even of a node on which it has nothing."""
    master, before = await target.registered(), len(await target.yarn.nodes(["RUNNING"]))
    async with _while(target, "sicken", "heal"):
        await _is_told(master, "UNHEALTHY", UNUSABLE)
        assert (await _report(target, "UNHEALTHY")).message.health_report
        assert len(await target.yarn.nodes(["RUNNING"])) == (await master.allocate()).num_cluster_nodes == before - 1
    await _is_told(master, "RUNNING", USABLE)


async def node_5(target: Target) -> None:
    master, container = await _running_there(target)
    async with _while(target, "sicken", "heal"):
        assert (await master.ending(container)).exit_status == ExitStatus.ABORTED
        await _ask_there(master)
        await master.gets_no_more()
    await master.until(lambda: len(master.granted) == 2)


async def node_6(target: Target) -> None:
    master, container = await _running_there(target)
    async with _while(target, "freeze", "thaw"):
        ending = await master.ending(container)
        assert ending.exit_status == ExitStatus.ABORTED and "lost" in ending.diagnostics
        await _is_told(master, "LOST", UNUSABLE)
    await _ask_there(master)
    await master.until(lambda: len(master.granted) == 2)
    assert container.id not in await master.live()


async def node_8(target: Target) -> None:
    master, container = await _running_there(target)
    async with _while(target, "drain", "undrain"):
        await _is_told(master, "DECOMMISSIONING", records.NodeReport.UPDATE_DECOMMISSIONING)
        await _ask_there(master)
        await master.gets_no_more()
        assert master.granted == [container]
    await master.until(lambda: len(master.granted) == 2)
    assert master.completed == []


async def node_9(target: Target) -> None:
    """The override is 20 GiB and 50 vcores."""
    own = (await _report(target)).capability
    async with _while(target, "override", "restore"):

        async def changed() -> Resource | None:
            capability = (await _report(target)).capability
            return None if capability == own else capability

        assert await eventually(changed) == {"memory": 20480, "vcores": 50}
        largest = max(each.capability["memory"] for each in await target.yarn.nodes(["RUNNING"]))
        assert largest - 128 <= (await (await target.unmanaged()).register()).maximum["memory"] <= largest


async def queue_7(target: Target) -> None:
    """Under the label `big`, `lender` is guaranteed three of four and `borrower` one. Elsewhere each has two."""
    async with _while(target, "label", "unlabel"):

        async def is_labelled() -> bool:
            return "big" in (await _report(target)).message.node_labels

        await eventually(is_labelled)
        borrower, lender = await target.registered(queue="borrower"), await target.registered(queue="lender")
        await fill(borrower, 4, "big")
        await takes(lender, 3, borrower, of=4, label="big")
        await target.clean_up()
