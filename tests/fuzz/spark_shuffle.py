"""The requests of Spark's shuffle service. The first byte says whether the job has a secret."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from kubeyarn.agent.spark_shuffle import wire
from kubeyarn.agent.spark_shuffle.blocks import Blocks
from kubeyarn.agent.spark_shuffle.requests import Job, Requests
from kubeyarn.agent.spark_shuffle.wire import Rpc
from kubeyarn.hadoop.errors import YarnError
from tests.harness.spark_shuffle import write_map

WORDS = [b"shuffle_", b"rdd_", b"blockmgr-", b"..", b"\x7f\xff\xff\xff", b"\xff" * 8]
_APPLICATION, _PARTITIONS = "application_1_1", (b"first", b"second")
_FOLDER = tempfile.TemporaryDirectory()


@cache
def _blocks() -> Blocks:
    blocks, folder = Blocks(Path(_FOLDER.name)), Path(_FOLDER.name, "blockmgr-1")
    write_map(folder, 0, 0, *_PARTITIONS)
    blocks.register("1", [str(folder)], 64)
    return blocks


def run(data: bytes) -> None:
    job = Job(_APPLICATION, _blocks(), lambda: None, b"secret" * (int.from_bytes(data[:1]) % 2))
    requests = Requests(job)
    with suppress(YarnError), ExitStack() as stack:
        asyncio.run(requests.answer(data[1:]))
        assert not job.secret or (data[1] == Rpc.SASL and not requests.is_trusted)
        for index in range(4):
            segment = job.blocks.open(stack, *requests.next_block(0, index))
            assert 0 <= segment.offset <= segment.offset + segment.length <= sum(map(len, _PARTITIONS))
    requests.close()
    assert not job.stream_bytes


def seeds() -> Iterator[bytes]:
    one_map = wire.int32(0) + wire.int32(1) + bytes(8) + wire.int32(1) + wire.int32(2) + wire.int32(0) + wire.int32(1)
    requests = {
        Rpc.SASL: wire.field(b""),
        Rpc.REGISTER_EXECUTOR: wire.text("2") + wire.texts([f"{_FOLDER.name}/blockmgr-2"]) + wire.int32(64),
        Rpc.FETCH_SHUFFLE_BLOCKS: wire.text("1") + one_map + b"\0",
        Rpc.OPEN_BLOCKS: wire.text("1") + wire.texts(["shuffle_0_0_1", "rdd_0_0"]),
        Rpc.GET_LOCAL_DIRS: wire.texts(["1"]),
        Rpc.REMOVE_BLOCKS: wire.text("1") + wire.texts(["rdd_0_0"]),
    }
    for kind, fields in requests.items():
        yield from (bytes([has_secret, kind]) + wire.text(_APPLICATION) + fields for has_secret in (0, 1))
