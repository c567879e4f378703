"""kubeyarn.client's Master, in what the conformance suite does not show."""

import asyncio

import pytest

from e2e.conformance.target import SMALL
from kubeyarn.client import FinalStatus, Launch, Resource, YarnError
from kubeyarn.hadoop.errors import InvalidResourceRequest
from tests.harness.told import begin


async def test_it_registers_again_and_resends_its_asks_and_releases(hadoop, target):
    identity, master, running = await begin(target)
    master.request(SMALL)
    [first] = await master.received.get()
    master.start(first, Launch("sleep 600"))
    await asyncio.to_thread(hadoop.edit_queue, maximum={"memory": "200Mi"})
    master.request(SMALL)
    await asyncio.to_thread(hadoop.application, hadoop.resource_of(identity), containers={"pending": 1, "running": 1})
    hadoop.operator.kill()
    master.release(first)
    await target.restart()
    [ended], [second] = await master.received.get(), await master.received.get()
    assert (ended.id, ended.exit_status, second.id.epoch) == (first.id, -100, first.id.epoch + 1)
    hadoop.operator.kill()
    master.finish(FinalStatus.SUCCEEDED)
    await target.restart()
    assert await running is FinalStatus.SUCCEEDED is (await target.yarn.report(identity)).final_status


async def test_it_is_told_of_nodes_and_of_its_shutdown(hadoop, target):
    identity, master, running = await begin(target)
    hadoop.api.patch("Node", hadoop.kubelet.node, {"spec": {"unschedulable": True}})
    [node] = await master.received.get()
    assert (node.id.host, node.state) == (hadoop.kubelet.node, "DECOMMISSIONED")
    await target.yarn.kill(identity)
    assert (await master.received.get(), await running) == ("shutdown", FinalStatus.UNDEFINED)


async def test_an_error_goes_to_its_callback_and_then_leaves_run(target):
    identity, master, running = await begin(target)
    master.request(Resource(memory=9000, vcores=1))
    error = await master.received.get()
    assert isinstance(error, InvalidResourceRequest) and "at most 8192 MiB" in str(error)
    with pytest.raises(InvalidResourceRequest):
        await running
    with pytest.raises(YarnError, match="waits for no unmanaged master"):
        await target.yarn.as_master(identity)
