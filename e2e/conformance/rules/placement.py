"""The rules for hosts, racks, blacklists and labels."""

from e2e.conformance.target import ANY, Target, ask, refused
from kubeyarn.hadoop import errors

RACK = "/default-rack"


async def alloc_3(target: Target) -> None:
    master = await target.registered()
    await master.allocate(ask(2, at=target.node), ask(2, at=RACK))
    await master.settle()
    assert master.granted == []
    await master.get(1)
    await master.settle()
    assert len(master.granted) == 1


async def alloc_4(target: Target) -> None:
    master = await target.registered()
    for priority, host in enumerate(("nowhere.invalid", target.node), start=2000):
        await master.allocate(*(ask(1, priority=priority, at=name, relax=name == host) for name in (host, RACK, ANY)))
    await master.allocate(*(ask(1, priority=1, at=name) for name in ("nowhere.invalid", RACK, ANY)))
    await master.allocate(ask(0, priority=2000))  # Hadoop would serve no later priority while this one waits.
    await master.until(lambda: len(master.granted) == 2)
    await master.allocate(ask(1, priority=2000, relax=False))
    await master.gets_no_more()
    assert sorted(each.priority for each in master.granted) == [1, 2001]


async def alloc_9(target: Target) -> None:
    master = await target.registered()
    held, hosts = await master.run(), [each.id.host for each in await target.yarn.nodes()]
    with refused(errors.InvalidResourceBlacklistRequest):
        await master.allocate(blacklist_additions=[ANY])
    await master.allocate(ask(1), blacklist_additions=[*hosts, RACK])
    await master.gets_no_more()
    await master.allocate(blacklist_removals=hosts)
    await master.gets_no_more()
    assert master.granted == [held] and list(await master.live()) == [held.id]
    await master.allocate(blacklist_removals=[RACK])
    await master.until(lambda: len(master.granted) == 2)


async def alloc_10(target: Target) -> None:
    """`brief` has access to no label, and no node has one."""
    master, barred = await target.registered(), await target.registered(queue="brief")
    for asker, asks in (
        (master, [ask(1, at=target.node, label="gpu"), ask(1, at=RACK), ask(1)]),
        (master, [ask(1, label="gpu && ssd")]),
        (master, [ask(1, label="gpu")]),
        (barred, [ask(1, label="gpu")]),
    ):
        with refused(errors.InvalidLabelResourceRequest):
            await asker.allocate(*asks)
    await barred.allocate(ask(1, label=""))
    await barred.until(lambda: barred.granted)
