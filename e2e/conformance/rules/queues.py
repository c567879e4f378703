"""The rules for queues and preemption. e2e/conformance/capacity-scheduler.xml defines the queues."""

import asyncio
from dataclasses import replace

from e2e.conformance.target import FOREVER, ByHand, Target, ask, eventually, refused
from kubeyarn.client import ApplicationId, ApplicationState, ExitStatus, Launch, Resource
from kubeyarn.hadoop import convert, errors
from kubeyarn.hadoop.proto import records_pb2 as records

# With its agent, this is 512 MB. So the same number fit in a queue, whether or not that pays for the agent.
UNIT = Resource(memory=416, vcores=1)
LENDING_MB = 2048


async def _gets_only(master: ByHand, count: int, of: int) -> None:
    await master.allocate(ask(of, UNIT))
    await master.until(lambda: len(master.granted) >= count)
    await master.gets_no_more()
    assert len(master.granted) == count, master.granted


async def _failure(target: Target, identity: ApplicationId) -> str:
    report = await target.yarn.wait(identity)
    assert report.state is ApplicationState.FAILED
    return report.diagnostics


async def queue_1(target: Target) -> None:
    """`busy` is guaranteed two and may have three. With `idle`, it may have four."""
    busy, idle = await target.registered(queue="busy"), await target.registered(queue="idle")

    async def idle_gets(count: int) -> None:
        async def has_them() -> bool:
            await asyncio.gather(busy.allocate(), idle.allocate())
            return len(idle.granted) == count

        await eventually(has_them)
        await idle.nodes.start(idle.granted[-1], Launch(FOREVER))

    await _gets_only(busy, 3, of=5)
    for each in busy.granted:  # Unless they are started, they may expire on a slow machine and be granted anew.
        await busy.nodes.start(each, Launch(FOREVER))
    assert (await busy.allocate()).limit.memory < UNIT["memory"]
    parent = await target.yarn.queue("lending")
    assert parent and parent.queue_statistics.allocated_containers == 3
    assert sorted(each.queue_path for each in parent.child_queues) == [
        f"root.suite.lending.{name}" for name in ("busy", "idle")
    ]

    # The parent is filled up. Otherwise Hadoop keeps trying each child, and a release can fall between two tries.
    held = parent.queue_statistics.allocated_memory_mb
    agent = held // 3 - UNIT["memory"]
    await idle.allocate(ask(1, Resource(memory=LENDING_MB - held - agent, vcores=1)))
    await idle_gets(1)

    # What comes free goes to the queue that is below its guarantee, although the other asked first.
    await idle.allocate(ask(1, UNIT, priority=1))
    await busy.allocate(release=[busy.granted[0].id])
    await idle_gets(2)
    await busy.gets_no_more()
    assert len(busy.granted) == 3


async def queue_2(target: Target) -> None:
    """Masters may hold a tenth of `masters`, which is less than one of these."""
    first = await target.managed(queue="masters", resource=UNIT)
    await first.register()
    second = await target.submit(queue="masters", resource=UNIT, master=Launch(FOREVER))
    await first.get(1, UNIT)
    await first.gets_no_more()
    report = await target.yarn.report(second)
    assert (report.state, report.message.app_resource_usage.num_used_containers) == (ApplicationState.ACCEPTED, 0)
    await target.yarn.kill(first.id)
    await target.yarn.wait(second, lambda report: report.message.app_resource_usage.num_used_containers == 1)


async def queue_3(target: Target) -> None:
    """`users` is guaranteed two and may have eight, with a user limit factor of 1."""
    await _gets_only(await target.registered(queue="users"), 3, of=6)


async def queue_4(target: Target) -> None:
    """`capped` takes two applications, and runs one."""
    assert "STOPPED" in await _failure(target, await target.submit(queue="stopped"))
    assert "leaf" in await _failure(target, await target.submit(queue="lending"))
    first = await target.managed(queue="capped")
    await first.register()
    second = await target.submit(queue="capped", master=Launch(FOREVER))
    await first.get()
    await first.gets_no_more()
    assert "already has" in await _failure(target, await target.submit(queue="capped"))
    report = await target.yarn.report(second)
    assert (report.state, report.message.app_resource_usage.num_used_containers) == (ApplicationState.ACCEPTED, 0)
    await target.yarn.kill(first.id)
    await target.yarn.wait(second, lambda report: report.message.app_resource_usage.num_used_containers == 1)


async def queue_5(target: Target) -> None:
    """`brief` has containers of at most 256 MB, a default lifetime of 600 s and a maximum of 1200 s."""
    for asked, lifetime in ((None, 600), (900, 900), (9000, 1200)):
        master = await target.unmanaged(queue="brief", lifetime=asked)
        assert (await master.register()).maximum["memory"] == 256
        [timeout] = (await target.yarn.report(master.id)).message.app_timeouts
        assert lifetime - 200 < timeout.application_timeout.remaining_time <= lifetime
    with refused(errors.InvalidResourceRequest):
        await master.allocate(ask(1, UNIT))


async def queue_6(target: Target) -> None:
    """`personal` makes at most two children, each of which takes one application and goes after 10 idle seconds."""
    paths = [f"root.suite.personal.{name}" for name in ("ann", "Bob_1", "cy")]
    assert await target.yarn.queue(paths[0]) is None
    first, _ = [await target.registered(queue=path) for path in paths[:2]]
    made = await target.yarn.queue(paths[1])
    assert made and (made.queue_name, made.queue_path) == ("Bob_1", paths[1])
    assert "already has" in await _failure(target, await target.submit(queue=paths[0]))
    for path in (paths[2], "root.suite.lending.other"):
        await _failure(target, await target.submit(queue=path))
        assert await target.yarn.queue(path) is None
    await target.yarn.kill(first.id)

    async def is_gone() -> bool:
        return await target.yarn.queue(paths[0]) is None

    await eventually(is_gone)
    assert await target.yarn.queue(paths[1])
    await target.registered(queue=paths[2])


async def fill(master: ByHand, count: int, label: str | None = None) -> None:
    """Starts this many containers, so that none expires while the rule waits."""
    await master.allocate(ask(count, UNIT, label=label))
    await master.until(lambda: len(master.granted) == count)
    for container in master.granted:
        await master.nodes.start(container, Launch(FOREVER))


async def takes(asker: ByHand, count: int, victim: ByHand, of: int, label: str | None = None) -> None:
    """Asserts that, of the containers that it asks for, the asker gets just so many, and all by preemption."""
    await asker.allocate(ask(of, UNIT, label=label))

    async def has_them() -> bool:
        await asyncio.gather(asker.allocate(), victim.allocate())
        return len(asker.granted) >= count

    await eventually(has_them)
    await asyncio.gather(asker.gets_no_more(), victim.gets_no_more())
    assert len(asker.granted) == count
    assert [each.exit_status for each in victim.completed] == [ExitStatus.PREEMPTED] * count


async def queue_8(target: Target) -> None:
    """`ranked` may have four, and preempts within itself. Its minimum user limit is 25%."""
    low, high = await target.registered(queue="ranked"), await target.registered(queue="ranked", priority=5)
    await fill(low, 4)
    await takes(high, 2, low, of=2)
    for each in (low, high):
        await target.yarn.kill(each.id)

    second_user = replace(target, yarn=target.stranger, submitted=[], channels=[])
    early, late = await target.registered(queue="ranked"), await second_user.registered(queue="ranked")
    try:
        await fill(early, 4)
        await takes(late, 1, early, of=1)
    finally:
        await second_user.clean_up()


async def queue_9(target: Target) -> None:
    """`stopped` is guaranteed 512 MB, and could borrow far more."""
    queue = await target.yarn.queue("stopped")
    assert queue and (queue.queue_statistics.available_memory_mb, queue.queue_statistics.available_vcores) == (512, 4)


async def alloc_13(target: Target) -> None:
    """`borrower` and `lender` are each guaranteed two of four."""
    borrower, lender = await target.managed(queue="borrower", resource=UNIT), await target.registered(queue="lender")
    await borrower.register()
    for container in await borrower.get(3, UNIT):
        await borrower.nodes.start(container, Launch(FOREVER))
    await lender.allocate(ask(1, Resource(memory=928, vcores=1)))

    async def warning() -> list[records.ContainerId]:
        await lender.allocate()
        contract = (await borrower.allocate()).preempt.contract
        assert bool(contract.container) == any(each.resource.num_containers for each in contract.resource)
        return [each.id for each in contract.container]

    warned = set(map(convert.container_id, await eventually(warning)))
    assert warned <= {each.id for each in borrower.granted} and not borrower.completed
    await lender.until(lambda: lender.granted)
    await borrower.gets_no_more()
    assert [(each.id in warned, each.exit_status) for each in borrower.completed] == [(True, ExitStatus.PREEMPTED)] * 2
