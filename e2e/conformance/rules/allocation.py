"""The rules for asks, sizes, releases and expiry."""

from e2e.conformance.target import SMALL, Departure, Target, ask, eventually, refused
from kubeyarn.client import ContainerId, ExitStatus, Launch, Resource, YarnError
from kubeyarn.hadoop import errors

LARGER = Resource(memory=128, vcores=1)


async def alloc_1(target: Target) -> None:
    """The asks of one call are applied in order, with no grant between them."""
    master = await target.registered()
    await master.allocate(ask(2), ask(2))
    await master.allocate(ask(3, priority=1), ask(0, priority=1))
    await master.allocate(ask(1, SMALL, priority=2), ask(1, LARGER, priority=2))
    await master.until(lambda: len(master.granted) >= 3)
    await master.settle()
    got = sorted((each.priority, each.resource["memory"]) for each in master.granted)
    assert got == [(0, 64), (0, 64), (2, 128)], got


async def alloc_2(target: Target) -> None:
    master = await target.registered()
    await master.get(1)
    await master.settle()
    assert len(master.granted) == 1
    await master.get(1)  # This sends the same count again, like a master that had not seen the grant.
    assert len(master.granted) == 2


async def alloc_5(target: Target) -> None:
    """Both clusters cap an application's priority at 10."""
    master = await target.registered(priority=50)
    keys = [(2, 0), (1, 9), (1, 3)]
    answer = await master.allocate(*(ask(1, priority=priority, request_id=number) for priority, number in keys))
    await master.until(lambda: len(master.granted) == len(keys))
    in_order = sorted(master.granted, key=lambda each: each.id)
    assert [(each.priority, each.message.allocation_request_id) for each in in_order] == sorted(keys)
    assert answer.application_priority.priority == 10


async def alloc_6(target: Target) -> None:
    """Both clusters have a minimum of 32 MB."""
    master = await target.registered()
    [least], [odd] = await master.get(1, Resource()), await master.get(1, Resource(memory=65, vcores=1))
    assert least.resource == {"memory": 32, "vcores": 1}
    if odd.resource["memory"] == 65:
        raise Departure("sizes are not rounded up")
    assert odd.resource["memory"] == 96


async def alloc_7(target: Target) -> None:
    master = await target.unmanaged()
    most = (await master.register()).maximum
    [held] = await master.get()
    for size in (
        most + Resource(memory=1),
        Resource(memory=64, vcores=most["vcores"] + 1),
        Resource(memory=-1, vcores=1),
    ):
        with refused(errors.InvalidResourceRequest):
            await master.allocate(ask(1), ask(1, size, priority=1), release=[held.id])
    await master.settle()
    assert master.granted == [held] and held.id in await master.live()


async def alloc_8(target: Target) -> None:
    """Both clusters are set to allow 1 TiB, which no node has."""
    most = (await (await target.unmanaged()).register()).maximum["memory"]
    largest = max(each.capability["memory"] for each in await target.yarn.nodes() if each.state == "RUNNING")
    assert largest - 128 <= most <= largest < 2**20


async def alloc_11(target: Target) -> None:
    master, other = await target.registered(), await target.registered()
    running = await master.run()
    with refused(errors.InvalidContainerRelease):
        await other.allocate(release=[running.id])
    await master.allocate(release=[running.id, ContainerId(master.attempt, running.id.epoch, 999)])
    assert (await master.ending(running)).exit_status == ExitStatus.ABORTED
    await master.allocate(release=[running.id])
    await master.settle()
    assert [each.id for each in master.completed].count(running.id) == 1


async def alloc_12(target: Target) -> None:
    master = await target.registered()
    [unused] = await master.get()
    ending = await master.ending(unused)
    assert ending.exit_status == ExitStatus.ABORTED and "expired" in ending.diagnostics
    await master.settle()
    assert master.granted == [unused]
    with refused(YarnError, errors.Unreachable, errors.InvalidToken):
        await master.nodes.start(unused, Launch("true"))

    # A container is lost before its master has received it. Here the master releases an id that it read in a report.
    await master.allocate(ask(1, priority=7))

    async def unseen() -> ContainerId | None:
        return next((each for each, report in (await master.live()).items() if report.priority.priority == 7), None)

    lost = await eventually(unseen)
    await master.allocate(release=[lost])
    again = await master.until(lambda: [each for each in master.granted if each.priority == 7])
    assert lost not in [each.id for each in again]
