"""Listens for Spark's executors and driver, reads their frames, and sends them blocks."""

import asyncio
import os
import re
import resource
from collections.abc import Callable
from contextlib import ExitStack, closing, nullcontext, suppress

from kubeyarn.agent.spark_shuffle import wire
from kubeyarn.agent.spark_shuffle.requests import Job, Requests
from kubeyarn.agent.spark_shuffle.wire import LENGTH, Frame, Reader
from kubeyarn.hadoop.errors import AccessDenied, Malformed, SaslFailure, YarnError
from kubeyarn.hadoop.ipc.digest import MAX_MESSAGE
from kubeyarn.refusal_log import Refusals

# Each executor of the job has one connection by default.
MAX_CONNECTIONS = 4096
LOGIN_SECONDS, FRAME_SECONDS, SILENCE_SECONDS = 30, 30, 600
# Only this many frames above SMALL_FRAME_BYTES are in hand at once, which bounds the memory that they take.
LARGE_FRAMES, SMALL_FRAME_BYTES = 4, MAX_MESSAGE + 1024
_PIECE_BYTES = 8 * 2**20
_PUSH = "push-based shuffle is not supported; set spark.shuffle.push.enabled=false"


class Server:
    """Serves one job's blocks on the pod's address."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._listeners: dict[int, asyncio.Server] = {}
        self._connections = 0
        self._large_frames = asyncio.Semaphore(LARGE_FRAMES)
        self._refusals = Refusals()
        # A container runtime may allow a process only 1024 open files, unless it asks for more.
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    async def listen(self, address: str, port: int) -> None:
        if port not in self._listeners:
            self._listeners[port] = await asyncio.start_server(self._serve, address, port, backlog=1024)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections += 1
        try:
            with closing(writer), suppress(OSError, EOFError):
                if self._connections > MAX_CONNECTIONS:
                    raise YarnError(f"the pod has its limit of {MAX_CONNECTIONS} connections")
                await _Connection(self.job, reader, writer, self._large_frames).run()
        except YarnError as error:
            self._refusals.note("Spark's shuffle", "", (writer.get_extra_info("peername") or [""])[0], error)
        finally:
            self._connections -= 1


class _Connection:
    """Answers one frame at a time. Spark sends many at once, and those wait in the socket."""

    def __init__(
        self, job: Job, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, large_frames: asyncio.Semaphore
    ) -> None:
        self._blocks, self._requests = job.blocks, Requests(job)
        self._reader, self._writer = reader, writer
        self._large_frames = large_frames

    async def run(self) -> None:
        with closing(self._requests):
            while True:
                is_trusted = self._requests.is_trusted
                async with asyncio.timeout(SILENCE_SECONDS if is_trusted else LOGIN_SECONDS):
                    await self._writer.drain()
                    size = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))[0] - LENGTH.size
                if not 0 < size <= (most := wire.MAX_FRAME_BYTES if is_trusted else SMALL_FRAME_BYTES):
                    raise Malformed(f"a frame may have at most {most} bytes, and this has {size}")
                async with self._large_frames if size > SMALL_FRAME_BYTES else nullcontext():
                    await self._answer(await self._read_frame(size))
                await asyncio.sleep(0)  # None of the waits above lets other work run if the socket is ready.

    async def _read_frame(self, size: int) -> Reader:
        async with asyncio.timeout(FRAME_SECONDS):
            return Reader(await self._reader.readexactly(size))

    async def _answer(self, frame: Reader) -> None:
        kind = frame.byte()
        if kind == Frame.RPC_REQUEST:
            return await self._answer_rpc(frame.take(8), frame.field())
        if not self._requests.is_trusted:
            raise AccessDenied("the connection has not logged in")
        if kind == Frame.CHUNK_REQUEST:
            chunk = frame.take(12)
            stream, index = (part := Reader(chunk)).int64(), part.int32()
            failure = await self._send(stream, index, lambda length: wire.frame(Frame.CHUNK, chunk, length))
            return self._fail(Frame.CHUNK_FAILURE, chunk, failure)
        if kind == Frame.STREAM_REQUEST:  # A reader asks in this way for a block that it writes to its disk.
            if not (found := re.fullmatch("([0-9]{1,19})_([0-9]{1,10})", frame.text())):
                raise Malformed("a stream must be named by two numbers")
            name, stream, index = wire.text(found[0]), int(found[1]), int(found[2])
            failure = await self._send(
                stream, index, lambda length: wire.frame(Frame.STREAM, name + LENGTH.pack(length))
            )
            return self._fail(Frame.STREAM_FAILURE, name, failure)
        if kind in (Frame.UPLOAD, Frame.MERGED_META_REQUEST):  # Spark then fetches each map's own output.
            call = frame.take(8)
            if kind == Frame.UPLOAD:
                frame.field()
                await self._skip(frame.int64())
            return self._fail(Frame.RPC_FAILURE, call, _PUSH)
        if kind != Frame.ONE_WAY:  # The only such message removes the output that was pushed, and there is none.
            raise Malformed(f"there is no frame of kind {kind}")
        return None

    async def _answer_rpc(self, call: bytes, body: bytes) -> None:
        try:
            self._writer.write(wire.frame(Frame.RPC_RESPONSE, call + wire.field(await self._requests.answer(body))))
        except YarnError as error:
            self._fail(Frame.RPC_FAILURE, call, str(error))
            if isinstance(error, AccessDenied | SaslFailure) or not self._requests.is_trusted:
                raise

    async def _send(self, stream: int, index: int, head: Callable[[int], bytes]) -> str:
        """Sends a block after the head for its length, or else gives the reason why it cannot."""
        with ExitStack() as stack:
            try:
                segment = self._blocks.open(stack, *self._requests.next_block(stream, index))
            except (YarnError, OSError) as error:
                return str(error)
            self._writer.write(head(segment.length))
            file = stack.enter_context(os.fdopen(segment.file, "rb", 0, closefd=False))
            loop, transport, end = asyncio.get_running_loop(), self._writer.transport, segment.offset + segment.length
            for offset in range(segment.offset, end, _PIECE_BYTES):
                count = min(_PIECE_BYTES, end - offset)
                async with asyncio.timeout(SILENCE_SECONDS):
                    if transport.is_closing() or await loop.sendfile(transport, file, offset, count) < count:
                        raise ConnectionAbortedError  # The reader has gone, or the file was cut short meanwhile.
        return ""

    async def _skip(self, count: int) -> None:
        async with asyncio.timeout(SILENCE_SECONDS):
            while count > 0:
                count -= len(await self._reader.readexactly(min(count, 2**16)))

    def _fail(self, kind: Frame, request: bytes, why: str) -> None:
        if why:
            self._writer.write(wire.frame(kind, request + wire.text(why)))
