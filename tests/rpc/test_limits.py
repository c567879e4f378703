"""Past each limit of docs/reference/limits.md comes a refusal that names it, with little memory and CPU to spare."""

import asyncio
import contextlib
import resource
from pathlib import Path

import pytest

from e2e.conformance.target import ask, refused
from kubeyarn.client import ContainerId, FinalStatus, Launch, Resource, YarnError
from kubeyarn.hadoop import errors
from kubeyarn.hadoop.ipc import frames, peers, protection, protocols, server
from kubeyarn.hadoop.ipc.login import Login
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.rpc_pb2 import ReplyHeader
from tests.harness.api import Refused
from tests.harness.manifests import group
from tests.harness.waiting import says

SPARE_MIB, CPU_SECONDS = 256, 30


@pytest.fixture(autouse=True)
def capped(hadoop):
    """Past either cap the operator dies, and with it the test."""
    pid = hadoop.operator.process.pid
    data = int(Path(f"/proc/{pid}/status").read_text().split("VmData:")[1].split()[0]) * 1024
    resource.prlimit(pid, resource.RLIMIT_DATA, (data + SPARE_MIB * 2**20,) * 2)
    resource.prlimit(pid, resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    yield
    assert hadoop.operator.process.is_alive()


@contextlib.asynccontextmanager
async def connections(address, count):
    """From an address of their own, so that the test's other callers are not the same peer."""
    opened = [await asyncio.open_connection(*address, local_addr=("127.0.0.2", 0)) for _ in range(count)]
    try:
        yield opened
    finally:
        for _, writer in opened:
            writer.transport.abort()


async def log_in(channel, reader, writer):
    await Login(channel.address, reader, writer, protection.ANY).run(channel.caller, protocols.CLIENT, bytes(16))


async def refusal(reader):
    return (await frames.read(reader, 2**20)).read(ReplyHeader).error_msg


async def test_a_frame_is_refused_by_its_length_alone(target):
    address = target.yarn.configuration.client_address
    async with connections(address, 2) as [(stranger, to_stranger), (known, to_known)]:
        to_stranger.write(frames.preamble(frames.SASL) + (2**31).to_bytes(4))
        assert "past the limit of 16384" in await refusal(stranger)
        await log_in(target.yarn.channel, known, to_known)
        to_known.write((2**31).to_bytes(4))
        assert "past the limit of 4194304" in await refusal(known)


async def test_a_caller_who_opens_connections_and_says_nothing_keeps_nobody_out(target):
    master = await target.registered()
    async with connections(master.channel.address, peers.MAX_CONNECTIONS + 1) as opened:
        assert "at most 512 connections" in await refusal(opened[-1][0])
        await (await target.registered()).run()


async def test_a_caller_who_sends_large_calls_slowly_holds_little_and_keeps_nobody_out(target):
    async with connections(target.yarn.configuration.client_address, 100) as opened:
        for reader, writer in opened:
            await log_in(target.yarn.channel, reader, writer)
        for _, writer in opened:
            writer.write(server.MAX_FRAME.to_bytes(4) + bytes(server.MAX_FRAME - 1))
        refusals = asyncio.as_completed([refusal(reader) for reader, _ in opened])
        for _ in range(100 - peers.MAX_HELD_MIB // 4):
            assert "at most 32 MiB" in await next(refusals)
        await target.submit(master=Launch("sleep 600", {f"V{number}": "x" * 50_000 for number in range(10)}))
    await asyncio.gather(*refusals, return_exceptions=True)


async def test_an_allocate_call_past_a_limit_changes_nothing(target):
    master = await target.registered()
    many = [ContainerId(master.attempt, 0, number) for number in range(10_001)]
    sizes = [ask(1, Resource(memory=64 + number, vcores=1), number) for number in range(101)]
    for words, asks, more in (
        ("at most 10000 asks", [ask(0, priority=number) for number in range(10_001)], {}),
        ("at most 10000 releases", [], {"release": many}),
        ("at most 100 different sizes", sizes, {}),
        ("at most 2000 pairs", [ask(1, priority=number) for number in range(2001)], {}),
        ("from 0 to 1000000", [ask(1_000_001)], {}),
        ("at most 2000 names", [], {"blacklist_additions": [f"host-{number}" for number in range(2001)]}),
        ("at most 253 characters", [ask(1, at="h" * 254)], {}),
    ):
        with refused(errors.InvalidResourceRequest, errors.InvalidResourceBlacklistRequest, saying=words):
            await master.allocate(*asks, **more)
    await master.gets_no_more()

    for call in range(10):
        await master.allocate(*(ask(1, at=f"host-{call}-{number}") for number in range(10_000)))
    with refused(errors.InvalidResourceRequest, saying="at most 100000 asks for hosts"):
        await master.allocate(ask(1, at="one-more"))


async def test_a_million_asks_are_only_a_count(hadoop, target):
    hadoop.edit_queue(maximum={"memory": "320Mi"})
    master = await target.registered()
    await master.allocate(ask(1_000_000))
    hadoop.application(hadoop.resource_of(master.id), containers={"pending": 999_998})


async def test_a_launch_context_past_a_limit_is_refused(hadoop, target):
    with refused(YarnError, saying="larger than 900 KiB"):
        await target.submit(master=Launch("true", {f"V{number}": "x" * 100_000 for number in range(30)}))
    request = calls.SubmitRequest()
    context = request.application_submission_context
    context.application_id.CopyFrom(
        (await target.yarn.channel.call(protocols.NEW_APPLICATION, calls.Empty())).application_id
    )
    for number in range(10_001):
        context.am_container_spec.local_resources[str(number)].resource.file = "/f"
    with refused(YarnError, saying="at most 10000 local resources"):
        await target.yarn.channel.call(protocols.SUBMIT, request)
    assert hadoop.leftovers() == []


async def test_diagnostics_are_cut_over_rpc_so_that_the_application_still_ends(hadoop, target):
    master = await target.registered()
    await master.finish(FinalStatus.FAILED, "\x01" * 3_000_000 + "the cause")
    diagnostics = hadoop.application(hadoop.resource_of(master.id), state="FINISHED")["diagnostics"]
    assert (len(diagnostics), diagnostics[-9:]) == (65_536, "the cause")
    with pytest.raises(Refused, match="65536"):
        hadoop.submit(unmanaged=True, finish={"finalStatus": "FAILED", "diagnostics": "x" * 65_537})


def test_an_application_has_only_so_many_containers(hadoop):
    with pytest.raises(Refused, match="100000"):
        hadoop.submit(groups=[group("true", count=60_000), group("true", name="more", count=40_001)])
    hadoop.operator.restart(maxRequestedContainers=2)
    hadoop.submit(unmanaged=True)
    for name in ("first", "second"):
        hadoop.request(name, "sleep", "600")
        hadoop.container(name, state="RUNNING")
    hadoop.request("third", "true")
    hadoop.container("third", exitStatus=-1000, diagnostics=says("has 2 containers", "maxRequestedContainers"))


async def test_only_a_users_newest_unused_ids_are_kept(target):
    oldest, *_, newest = [await target.yarn.new_application() for _ in range(1001)]
    with refused(YarnError, saying="1000 unused ids"):
        await target.submit(oldest)
    await target.submit(newest)
