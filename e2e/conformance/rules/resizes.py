"""The rules for growing and shrinking a container."""

from e2e.conformance.target import ByHand, Target
from kubeyarn.client import Container, ContainerId, Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.calls_pb2 import ContainerUpdate

GROW, SHRINK = ContainerUpdate.TYPE_INCREASE_RESOURCE, ContainerUpdate.TYPE_DECREASE_RESOURCE


def _update(of: ContainerId, kind: ContainerUpdate.Type, memory: int, vcores: int = 1, at: int = 0) -> ContainerUpdate:
    return ContainerUpdate(
        container_id=convert.from_container_id(of),
        container_version=at,
        update_type=kind,
        capability=convert.from_resource(Resource(memory=memory, vcores=vcores)),
    )


async def _resized(master: ByHand, container: Container, kind: ContainerUpdate.Type, memory: int) -> Container:
    before = len(master.updated)
    answer = await master.allocate(updates=[_update(container.id, kind, memory, at=container.message.version)])
    assert not answer.update_errors, answer.update_errors
    [updated] = await master.until(lambda: master.updated[before:])
    assert (updated.id, updated.resource["memory"]) == (container.id, memory)
    return updated


async def _node_shows(master: ByHand, container: Container, memory: int) -> None:
    while (await master.nodes.status(container)).message.capability.memory != memory:
        await master.idle()


async def cont_8(target: Target) -> None:
    master = await target.registered()
    running = (await master.run()).id
    for updates, reason, version in (
        ([_update(ContainerId(master.attempt, running.epoch, 999), GROW, 128)], "INVALID_CONTAINER_ID", -1),
        ([_update(running, GROW, 128, at=5)], "INCORRECT_CONTAINER_VERSION_ERROR", 0),
        ([_update(running, GROW, 2**21)], "RESOURCE_OUTSIDE_ALLOWED_RANGE", 0),
        ([_update(running, GROW, 128), _update(running, GROW, 192)], "UPDATE_OUTSTANDING_ERROR", 0),
    ):
        [error] = (await master.allocate(updates=updates)).update_errors
        assert (error.reason, error.current_container_version) == (reason, version), error
        assert error.update_request.capability.memory == updates[-1].capability.memory


async def cont_9(target: Target) -> None:
    master = await target.registered()
    kept, lapsing = await master.run(), await master.run()
    await _resized(master, lapsing, GROW, 256)
    assert (await master.live())[lapsing.id].resource.memory == 256

    grown = await _resized(master, kept, GROW, 256)
    await master.nodes.update(grown)
    await _node_shows(master, kept, 256)
    shrunk = await _resized(master, grown, SHRINK, 128)
    await _node_shows(master, kept, 128)
    assert [each.message.version for each in (kept, grown, shrunk)] == [0, 1, 2]

    while (live := await master.live())[lapsing.id].resource.memory != 64:
        await master.idle()
    assert live[kept.id].resource.memory == 128
