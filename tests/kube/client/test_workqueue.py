"""Whose work is done next."""

import asyncio

from kubeyarn.kube.client.fair_queue import TIDYING_EVERY, Flow
from kubeyarn.kube.client.workqueue import WorkQueue


async def order_of(*flows):
    """Each (flow, count) is added in turn. Gives the flows in the order in which their work began."""
    queue, begun, all_begun = WorkQueue(lambda key: key[0]), [], asyncio.Event()
    for flow, count in flows:
        for number in range(count):
            queue.add((flow, number))

    async def job(key):
        begun.append(key[0])
        if len(begun) == sum(count for _, count in flows):
            all_begun.set()

    serving = asyncio.create_task(queue.serve(job, workers=1))
    await all_begun.wait()
    serving.cancel()
    return begun


async def test_namespaces_take_turns_however_many_applications_one_has():
    flood = [(Flow("flood", number), 100) for number in range(15)]
    assert (await order_of(*flood, (Flow("quiet"), 1))).index(Flow("quiet")) == 1


async def test_the_applications_of_a_namespace_take_turns():
    large, small = Flow("team", "large"), Flow("team", "small")
    assert (await order_of((large, 100), (small, 2)))[:5] == [large, small, large, small, large]


async def test_tidying_comes_last_but_is_not_starved():
    tidying, awaited = Flow("team", is_tidying=True), Flow("team")
    turns = [awaited] * (TIDYING_EVERY - 1) + [tidying]
    assert (await order_of((tidying, 100), (awaited, 100)))[: 2 * TIDYING_EVERY] == 2 * turns


async def test_a_namespace_whose_writes_hang_does_not_take_every_worker():
    queue, done = WorkQueue(lambda key: Flow(key[0])), asyncio.Event()

    async def job(key):
        if key[0] == "stuck":
            await asyncio.Future()
        done.set()

    serving = asyncio.create_task(queue.serve(job, workers=4))
    for number in range(100):
        queue.add(("stuck", number))
    for _ in range(20):
        await asyncio.sleep(0)
    queue.add(("other", 0))
    await done.wait()
    assert not serving.done()
    serving.cancel()
