"""The rules for a restart of the ResourceManager. They run together, after all the others, and share one restart."""

from e2e.conformance.target import Target, refused, text_of
from kubeyarn.client import ApplicationState, ContainerState
from kubeyarn.hadoop import errors


async def id_3(target: Target) -> None:
    master = await target.managed()
    await master.register()
    [before] = await master.get()
    assert (before.message.id.id & (2**40 - 1), before.message.id.id >> 40) == (2, before.id.epoch)
    await target.restart()
    await master.register()
    [after] = await master.get()
    assert after.id.epoch > before.id.epoch and after.message.id.id > before.message.id.id


async def rm_1(target: Target) -> None:
    master, folder = await target.managed(max_attempts=2), target.folder()
    await master.register()
    worker = await master.run(f"echo $$ >>{folder}/starts; until [ -e {folder}/end ]; do sleep 0.2; done; exit 5")
    await target.restart()
    await master.register()
    await master.settle()
    report = await master.reaches(ApplicationState.RUNNING)
    assert report.attempt.number == 1 and worker.id in await master.live()
    assert report.message.app_resource_usage.num_used_containers == 2
    assert (await master.nodes.status(worker)).state is ContainerState.RUNNING
    (folder / "end").touch()
    assert (await master.ending(worker)).exit_status == 5
    assert len((await text_of(folder / "starts")).split()) == 1


async def rm_2(target: Target) -> None:
    master = await target.managed()
    await master.register()
    await master.allocate()
    await target.restart()
    with refused(errors.ApplicationMasterNotRegistered):
        await master.allocate()
    await master.register()
    assert (await master.allocate()).response_id == 1
    assert (await master.ending(await master.run("exit 0"))).exit_status == 0
