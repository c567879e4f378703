"""Compares how many heartbeats of 1,000 simulated NodeManagers are answered each second, here and by Hadoop."""

import asyncio
import time
from functools import partial
from ipaddress import IPv4Address

from bench.shared import peers, site
from bench.shared.rounds import Figures, in_turns
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from tests.harness.node_manager import SETTINGS, SimulatedNodeManager

NODE_MANAGERS, SECONDS, ROUNDS = 1000, 5, 3
_FIRST_ADDRESS = IPv4Address("127.1.0.1")


async def _joined(port: int) -> list[SimulatedNodeManager]:
    """Each calls from an address of its own."""
    every = [SimulatedNodeManager(port, str(_FIRST_ADDRESS + number), patience=60) for number in range(NODE_MANAGERS)]
    await site.for_each(every, lambda each: each.join())
    return every


async def _rate(every: list[SimulatedNodeManager]) -> float:
    """Gives heartbeats per second, with each NodeManager calling as fast as it is answered."""

    async def calls(node: SimulatedNodeManager) -> int:
        count = 0
        while time.perf_counter() < began + SECONDS:
            assert (await node.heartbeat()).node_action == nodes.ACTION_NORMAL
            count += 1
        return count

    began = time.perf_counter()
    return sum(await asyncio.gather(*map(calls, every))) / (time.perf_counter() - began)


def measure() -> Figures:
    with site.running(nodeManagers=SETTINGS) as cluster, peers.hadoop() as hadoop, asyncio.Runner() as runner:
        ours, theirs = (runner.run(_joined(port)) for port in (cluster.ports["node-manager"], hadoop.tracker_port))

        def rate(every: list[SimulatedNodeManager]) -> float:
            return runner.run(_rate(every))

        for warm_up in (ours, theirs, theirs, theirs):
            rate(warm_up)
        before = cluster.api_writes()
        figures = in_turns("node_heartbeats", partial(rate, ours), partial(rate, theirs), ROUNDS)
        written = {name for name, count in cluster.api_writes().items() if count != before.get(name)}
        assert not written, f"idle heartbeats have led to writes of {written}"
        return figures
