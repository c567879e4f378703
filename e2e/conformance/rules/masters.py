"""The rules of the AM protocol, between a master and the ResourceManager."""

import math

from e2e.conformance.target import SMALL, ByHand, Departure, Target, ask, eventually, refused, text_of
from kubeyarn.client import Access, ContainerState, ExitStatus, FinalStatus
from kubeyarn.client import ApplicationState as State
from kubeyarn.hadoop import convert, errors
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records


async def am_1(target: Target) -> None:
    master = await target.registered()
    with refused(errors.InvalidApplicationMasterRequest, saying="Application Master is already registered"):
        await master.register()
    keeping = await target.registered(keep_containers=True)
    await keeping.allocate()
    await keeping.allocate()
    await keeping.register()
    assert (await keeping.allocate()).response_id == 1


async def am_2(target: Target) -> None:
    master = await target.managed(max_attempts=2)
    with refused(errors.ApplicationMasterNotRegistered):
        await master.allocate()
    with refused(errors.ApplicationMasterNotRegistered):
        await master.finish()
    await master.register()
    master.exit(1)
    # The calls keep the connection open; a new one would be refused for its token.
    with refused(errors.ApplicationAttemptNotFound):
        await master.until(lambda: None)
    with refused(errors.InvalidApplicationMasterRequest):
        await master.register()
    with refused(errors.InvalidApplicationMasterRequest):
        await master.finish()
    await master.successor()
    master.channel.close()
    with refused(errors.InvalidToken):
        await master.allocate()


async def am_3(target: Target) -> None:
    master = await target.registered()
    assert [(await master.allocate()).response_id for _ in range(3)] == [1, 2, 3]


async def am_4(target: Target) -> None:
    master = await target.registered()
    await master.allocate(ask(1))
    answer = await eventually(lambda: _with_containers(master))
    assert await master.allocate(ask(2, priority=5), response_id=master.response_id - 1) == answer
    for wrong in (master.response_id + 1, master.response_id + 100):
        with refused(errors.InvalidApplicationMasterRequest, saying=f"to be {master.response_id} but get {wrong}"):
            await master.allocate(response_id=wrong)
    await master.settle()
    assert len(master.granted) == 1


async def _with_containers(master: ByHand) -> calls.AllocateAnswer | None:
    answer = await master.allocate()
    return answer if answer.allocated_containers else None


async def am_5(target: Target) -> None:
    master = await target.managed()
    await master.register()
    assert not await master.finish(FinalStatus.SUCCEEDED, "the first word")
    await eventually(lambda: master.finish(FinalStatus.FAILED, "a later word"))
    assert await master.finish(FinalStatus.KILLED)
    master.exit(0)
    report = await master.reaches(State.FINISHED)
    assert (report.final_status, report.diagnostics) == (FinalStatus.SUCCEEDED, "the first word")


async def am_6(target: Target) -> None:
    master = await target.managed()
    await master.register()
    await eventually(master.finish)
    await master.attempt_reaches(records.ATTEMPT_FINISHING)
    for _ in range(10):
        await master.allocate(ask(1))
    assert not master.granted and len(await master.live()) == 1
    master.exit(42)
    await master.attempt_reaches(records.ATTEMPT_FINISHED)
    report = await master.reaches(State.FINISHED)
    assert (report.final_status, report.progress) == (FinalStatus.SUCCEEDED, 1)


async def am_7(target: Target) -> None:
    calling = await target.registered()
    silent, absent = await target.managed(max_attempts=1), await target.managed(max_attempts=1)
    await silent.register()

    async def both_failed() -> bool:
        with refused(errors.InvalidApplicationMasterRequest):
            await calling.allocate(response_id=99)
        return all([(await target.yarn.report(each.id)).ended for each in (silent, absent)])

    await eventually(both_failed)
    for master in (silent, absent):
        assert "timed out" in (await master.reaches(State.FAILED)).diagnostics
    assert (await target.yarn.report(calling.id)).state is State.RUNNING


async def am_8(target: Target) -> None:
    acls = {Access.VIEW: "viewer viewers", Access.MODIFY: "editor"}
    registration = await (await target.unmanaged(acls=acls)).register()
    answer = registration.message
    assert registration.queue.rpartition(".")[2] == target.queue and SMALL.excess(registration.maximum) is None
    assert convert.acls(answer.application_acls) == acls
    assert [(each.name, each.units) for each in answer.resource_types[:2]] == [("memory-mb", "Mi"), ("vcores", "")]
    assert set(answer.scheduler_resource_types) == {answer.COUNTED_MEMORY, answer.COUNTED_CPU}


async def am_9(target: Target) -> None:
    answer = (await (await target.unmanaged()).register()).message
    assert not answer.resource_profiles.resource_profiles_map and not answer.containers_from_previous_attempts
    if answer.client_to_am_token_master_key:
        raise Departure("the client-to-AM key is given although Kerberos is off")


async def am_10(target: Target) -> None:
    for keep in (True, False):
        master = await target.managed(max_attempts=2, keep_containers=keep)
        await master.register()
        running, [unstarted] = await master.run(), await master.get()
        await _known_as_running(master)
        master.exit(1)
        successor = await master.successor()
        inherited = (await successor.register()).previous_containers
        assert [each.id for each in inherited] == ([running.id] if keep else [])
        await successor.settle()
        assert not successor.granted and unstarted.id not in await successor.live()


async def _known_as_running(master: ByHand) -> None:
    """Waits for the node's next heartbeat, which reports the start. One is sent before a later container has ended."""
    await master.ending(await master.run("true"))


async def am_11(target: Target) -> None:
    master, folder = await target.managed(max_attempts=2, keep_containers=True), target.folder()
    await master.register()
    stays = await master.run(f"echo $$ >>{folder}/starts; sleep 3600")
    ends = await master.run(f"until [ -e {folder}/end ]; do sleep 0.2; done; exit 7")
    await _known_as_running(master)
    master.exit(1)
    successor = await master.successor()
    (folder / "end").touch()

    async def has_ended() -> bool:
        return ends.id not in await successor.live()

    await eventually(has_ended)
    registration = await successor.register()
    [inherited] = registration.previous_containers
    assert inherited == stays and len(registration.message.nm_tokens_from_previous_attempts) == 1
    assert (await successor.ending(ends)).exit_status == 7
    assert (await successor.nodes.status(inherited)).state is ContainerState.RUNNING
    await successor.nodes.stop(inherited)
    assert (await successor.ending(inherited)).exit_status == ExitStatus.KILLED_BY_APPMASTER
    assert len((await text_of(folder / "starts")).split()) == 1


async def am_12(target: Target) -> None:
    master = await target.registered()
    for sent, shown in ((0.5, 0.5), (math.nan, 0), (7, 1), (-1, 0)):
        await master.allocate(progress=sent)
        assert (await master.report(lambda report, shown=shown: report.progress == shown)).progress == shown  # type: ignore[misc]


async def am_13(target: Target) -> None:
    master = await target.registered()
    await master.allocate(ask(1))
    answer = await eventually(lambda: _with_containers(master))
    [container] = master.granted
    assert [each.node_id for each in answer.nm_tokens] == [container.message.node_id]
    assert answer.num_cluster_nodes > 0 and answer.limit.memory > 0 and answer.HasField("application_priority")
    await master.allocate(release=[container.id])
    await master.ending(container)
    await master.settle()
    assert master.granted == [container] and [each.id for each in master.completed].count(container.id) == 1
