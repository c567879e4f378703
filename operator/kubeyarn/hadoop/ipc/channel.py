"""A Hadoop RPC client. It calls methods on one address, and opens a connection whenever it has none."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator, Sequence
from ssl import SSLContext
from typing import Self

from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.errors import Retriable, Unreachable, YarnError
from kubeyarn.hadoop.ipc import frames, protection, protocols
from kubeyarn.hadoop.ipc.frames import Frame, Stream
from kubeyarn.hadoop.ipc.login import Credential, Login
from kubeyarn.hadoop.ipc.protection import Layer, Protection
from kubeyarn.hadoop.ipc.protocols import Answer, Method, Request
from kubeyarn.hadoop.proto.rpc_pb2 import MethodHeader, ReplyHeader

# This is Hadoop's own limit on an answer.
MAX_ANSWER = 128 * 2**20
CONNECT_SECONDS = 10
CALL_SECONDS = 60
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.05, 2
TLS_NAME = "kubeyarn"


class _Connection:
    """An open connection, which hands each answer to the call that waits for it."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, layer: Layer | None) -> None:
        self.writer = writer
        self.waiting: dict[int, asyncio.Future[Frame]] = {}
        self._layer = layer
        stream = protection.Unwrapped(_unwrap(reader, layer)) if layer else reader
        self._listener = asyncio.create_task(self._listen(stream))

    def send(self, frame: bytes) -> None:
        self.writer.write(protection.from_client(self._layer, frame) if self._layer else frame)

    def close(self, why: Exception) -> None:
        self.writer.transport.abort()
        self._listener.cancel()
        for future in self.waiting.values():
            if not future.done():
                future.set_exception(why)

    async def _listen(self, stream: Stream) -> None:
        try:
            while True:
                frame = await frames.read(stream, MAX_ANSWER)
                header = frame.read(ReplyHeader)
                error, future = frames.error_in(header), self.waiting.get(header.call_id)
                if error and header.status == ReplyHeader.STATUS_FATAL:
                    raise error
                if future is None or future.done():
                    continue
                if error:
                    future.set_exception(error)
                else:
                    future.set_result(frame)
        except (OSError, EOFError, YarnError) as error:
            self.close(error)


async def _unwrap(reader: asyncio.StreamReader, layer: Layer) -> AsyncIterator[bytes]:
    while True:
        yield protection.unwrapped(layer, await frames.read(reader, MAX_ANSWER + protection.OVERHEAD), ReplyHeader)


class Channel:
    """Makes calls as `caller`, with the first of `protections` that the server offers.

    A call that cannot reach the server is sent again for `patience` seconds.
    """

    def __init__(
        self,
        address: tuple[str, int],
        caller: Credential,
        *,
        patience: float = 0,
        tls: SSLContext | None = None,
        protections: Sequence[Protection] = protection.ANY,
    ) -> None:
        self.address = address
        self.caller = caller
        self._patience = patience
        self._tls = tls
        self._protections = protections
        self._client_id = os.urandom(16)
        self._call_ids = itertools.count()
        self._connection: _Connection | None = None
        self._connecting = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close(ConnectionAbortedError("the connection was closed"))

    async def call(self, method: Method[Request, Answer], request: Request) -> Answer:
        clock, pause = asyncio.get_running_loop().time, FIRST_RETRY_SECONDS
        deadline = clock() + self._patience
        while True:
            try:
                return await self._call_once(method, request)
            except Retriable:
                if clock() >= deadline:
                    raise
            await asyncio.sleep(pause)
            pause = min(pause * 2, LAST_RETRY_SECONDS)

    async def _call_once(self, method: Method[Request, Answer], request: Request) -> Answer:
        call_id = next(self._call_ids) % 2**31
        header = MethodHeader(
            method_name=method.name,
            declaring_class_protocol_name=method.protocol,
            client_protocol_version=protocols.VERSION,
        )
        try:
            connection = await self._connect(method.protocol)
            reply = connection.waiting[call_id] = asyncio.Future[Frame]()
            try:
                connection.send(frames.frame(frames.call_header(call_id, self._client_id), header, request))
                async with asyncio.timeout(CALL_SECONDS):
                    return (await reply).read(method.answer)
            finally:
                del connection.waiting[call_id]
        except (OSError, EOFError) as error:
            if isinstance(error, TimeoutError):
                self.close()
            why = "it closed the connection" if isinstance(error, EOFError) else str(error) or "no answer came in time"
            raise Unreachable(f"{method.name} did not reach {NodeId(*self.address)}: {why}") from error

    async def _open(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        name = TLS_NAME if self._tls else None
        return await asyncio.open_connection(*self.address, ssl=self._tls, server_hostname=name)

    async def _connect(self, protocol: str) -> _Connection:
        async with self._connecting, asyncio.timeout(CONNECT_SECONDS):
            if self._connection is None or self._connection.writer.is_closing():
                reader, writer = await self._open()
                try:
                    login = Login(self.address, reader, writer, self._protections)
                    layer = await login.run(self.caller, protocol, self._client_id)
                except BaseException:
                    writer.transport.abort()
                    raise
                self._connection = _Connection(reader, writer, layer)
            return self._connection
