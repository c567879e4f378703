"""Answers the RPCs of one connection: first the login if the job has a secret, and then the requests for blocks."""

import asyncio
import base64
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass

from kubeyarn.agent.spark_shuffle import wire
from kubeyarn.agent.spark_shuffle.blocks import Block, Blocks
from kubeyarn.agent.spark_shuffle.wire import Reader, Rpc
from kubeyarn.hadoop.errors import AccessDenied, Malformed, YarnError
from kubeyarn.hadoop.ipc.digest import Challenge

# The requests whose blocks are yet to be fetched may take this much memory. Each takes its own size and the overhead.
MAX_STREAM_BYTES, STREAM_OVERHEAD = 16 * 2**20, 2048
_UNKNOWN_CAUSE = 2


@dataclass
class Job:
    """What the connections of one pod share. `removed` is called when blocks have been removed."""

    application: str
    blocks: Blocks
    removed: Callable[[], None]
    secret: bytes = b""
    stream_bytes: int = 0


@dataclass
class _Stream:
    """The blocks of one request, which the reader then fetches one by one, in order."""

    executor: str
    blocks: Iterator[Block]
    count: int
    size: int
    fetched: int = 0


def _as_password(secret: bytes) -> bytes:
    """Spark's Base64 begins a new line after 76 characters."""
    return base64.encodebytes(secret).rstrip(b"\n")


class Requests:
    """The state of one connection."""

    def __init__(self, job: Job) -> None:
        self.is_trusted = not job.secret
        self._job = job
        self._challenge: Challenge | None = None
        self._streams: dict[int, _Stream] = {}
        self._numbers = itertools.count()

    async def answer(self, body: bytes) -> bytes:
        """Gives the answer to an RPC, or raises a YarnError."""
        request, blocks = Reader(body), self._job.blocks
        kind = request.byte()
        if not self.is_trusted and kind != Rpc.SASL:
            raise AccessDenied("this job sets spark.authenticate, so a connection must begin with SASL")
        if (application := request.text()) != self._job.application:
            raise AccessDenied(f"this pod has no output of {application[:100]!r}")
        match kind:
            case Rpc.SASL:
                return self._log_in(request.field())
            case Rpc.REGISTER_EXECUTOR:
                blocks.register(request.text(), list(itertools.islice(request.texts(), 2)), request.int32())
                return b""
            case Rpc.FETCH_SHUFFLE_BLOCKS:
                return self._open(request.text(), *_map_outputs(request), len(body))
            case Rpc.OPEN_BLOCKS:
                executor, count = request.text(), request.int32()
                return self._open(executor, (Block.parse(request.text()) for _ in range(count)), count, len(body))
            case Rpc.GET_LOCAL_DIRS:
                folders = {each: blocks.folder_of(each) for each in request.texts()}
                counts = wire.int32(len(folders)) + wire.int32(1) * len(folders)
                return bytes([Rpc.LOCAL_DIRS]) + wire.texts(folders) + counts + wire.texts(folders.values())
            case Rpc.REMOVE_BLOCKS:
                removed = await asyncio.to_thread(blocks.remove, request.text(), request.texts())
                self._job.removed()
                return bytes([Rpc.BLOCKS_REMOVED]) + wire.int32(removed)
            case Rpc.DIAGNOSE_CORRUPTION:  # The reader then fetches the block once more.
                return bytes([Rpc.CORRUPTION_CAUSE, _UNKNOWN_CAUSE])
        raise YarnError(f"this shuffle service has no request of kind {kind}; push-based shuffle is not supported")

    def next_block(self, number: int, index: int) -> tuple[str, Block]:
        """Gives the executor and the block that a chunk of a stream stands for."""
        stream = self._streams.get(number)
        if stream is None or index != stream.fetched:
            raise YarnError(f"stream {number} is closed, or chunk {index} is not its next")
        stream.fetched += 1
        if stream.fetched == stream.count:
            self._job.stream_bytes -= self._streams.pop(number).size
        if (block := next(stream.blocks, None)) is None:
            raise Malformed(f"stream {number} has no chunk {index}")
        return stream.executor, block

    def close(self) -> None:
        self._job.stream_bytes -= sum(each.size for each in self._streams.values())

    def _log_in(self, token: bytes) -> bytes:
        if self.is_trusted:
            raise AccessDenied("this connection needs no login")
        if self._challenge is None:
            self._challenge = Challenge(as_text=_as_password)
            return self._challenge.text
        _, proof = self._challenge.verify(token, lambda user: self._job.secret)
        self.is_trusted = True
        return proof

    def _open(self, executor: str, blocks: Iterator[Block], count: int, size: int) -> bytes:
        if self._job.stream_bytes + (size := size + STREAM_OVERHEAD) > MAX_STREAM_BYTES:
            raise YarnError("this pod has been asked for too many blocks that have not been fetched")
        if count <= 0:
            raise Malformed("the request names no block")
        self._streams[number := next(self._numbers)] = _Stream(executor, blocks, count, size)
        self._job.stream_bytes += size
        return bytes([Rpc.STREAM_HANDLE]) + wire.LENGTH.pack(number) + wire.int32(count)


def _map_outputs(request: Reader) -> tuple[Iterator[Block], int]:
    """Reads which partitions of which maps are wanted. Gives those blocks and their number."""
    shuffle, map_count = request.int32(), request.int32()
    maps = copy(request)
    request.take(map_count * 8)
    if request.int32() != map_count:
        raise Malformed("the request's partitions do not match its maps")
    partitions = copy(request)
    sizes = Counter(len(request.numbers(4)) // 4 for _ in range(map_count))
    # In a batch, each map has one block, from the first of its two numbers up to the second.
    if (is_batch := request.byte()) and sizes.keys() != {2}:
        raise Malformed("a batch needs two partitions for each map")

    def blocks() -> Iterator[Block]:
        """Reads the request again as it goes, since a list of all its blocks would take too much memory."""
        for _ in range(map_count):
            map_id, count = maps.int64(), partitions.int32()
            for _ in range(1 if is_batch else count):
                first = partitions.int32()
                yield Block.of_map(shuffle, map_id, range(first, partitions.int32() if is_batch else first + 1))

    return blocks(), map_count if is_batch else sum(size * count for size, count in sizes.items())
