"""A Hadoop RPC client. It calls methods on one address, and opens a connection whenever it has none."""

import asyncio
import itertools
import os
from ssl import SSLContext
from typing import Self

from kubeyarn.hadoop.errors import Retriable, SaslFailure, Unreachable, YarnError
from kubeyarn.hadoop.ipc import digest, frames, protocols
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.ipc.handshake import MECHANISM, METHOD
from kubeyarn.hadoop.ipc.protocols import Answer, Method, Request
from kubeyarn.hadoop.ipc.server import read_frame
from kubeyarn.hadoop.proto.rpc_pb2 import ConnectionContext, MethodHeader, ReplyHeader, Sasl, Token

# This is Hadoop's own limit on an answer.
MAX_ANSWER = 128 * 2**20
CONNECT_SECONDS = 10
CALL_SECONDS = 60
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.05, 2
TLS_NAME = "kubeyarn"


class _Connection:
    """An open connection, which hands each answer to the call that waits for it."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.writer = writer
        self.waiting: dict[int, asyncio.Future[Frame]] = {}
        self._listener = asyncio.create_task(self._listen(reader))

    def close(self, why: Exception) -> None:
        self.writer.transport.abort()
        self._listener.cancel()
        for future in self.waiting.values():
            if not future.done():
                future.set_exception(why)

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        try:
            while True:
                frame = await read_frame(reader, MAX_ANSWER)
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


class Channel:
    """Makes calls as `caller`, which is a token, or a bare user name for a server that trusts names.

    A call that cannot reach the server is sent again for `patience` seconds.
    """

    def __init__(
        self, address: tuple[str, int], caller: Token | str, *, patience: float = 0, tls: SSLContext | None = None
    ) -> None:
        self.address = address
        self.caller = caller
        self._patience = patience
        self._tls = tls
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
                connection.writer.write(frames.frame(frames.call_header(call_id, self._client_id), header, request))
                async with asyncio.timeout(CALL_SECONDS):
                    return (await reply).read(method.answer)
            finally:
                del connection.waiting[call_id]
        except (OSError, EOFError) as error:
            if isinstance(error, TimeoutError):
                self.close()
            why = "it closed the connection" if isinstance(error, EOFError) else str(error) or "no answer came in time"
            raise Unreachable(f"{method.name} did not reach {self.address[0]}:{self.address[1]}: {why}") from error

    async def _connect(self, protocol: str) -> _Connection:
        async with self._connecting, asyncio.timeout(CONNECT_SECONDS):
            if self._connection is None or self._connection.writer.is_closing():
                name = TLS_NAME if self._tls else None
                reader, writer = await asyncio.open_connection(*self.address, ssl=self._tls, server_hostname=name)
                try:
                    await self._greet(reader, writer, protocol)
                except BaseException:
                    writer.transport.abort()
                    raise
                self._connection = _Connection(reader, writer)
            return self._connection

    async def _greet(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, protocol: str) -> None:
        """Does the client's side of the handshake. With a token, the server must prove that it knows the password."""

        async def exchange(message: Sasl) -> Sasl:
            writer.write(frames.frame(frames.call_header(frames.SASL_ID, b""), message))
            frame = await read_frame(reader, MAX_ANSWER)
            if error := frames.error_in(frame.read(ReplyHeader)):
                raise error
            return frame.read(Sasl)

        context = ConnectionContext(protocol=protocol)
        writer.write(frames.preamble(frames.PLAIN if isinstance(self.caller, str) else frames.SASL))
        if isinstance(self.caller, str):
            context.user_info.effective_user = self.caller
        else:
            offers = (await exchange(Sasl(state=Sasl.SASL_NEGOTIATE))).auths
            offer = next((each for each in offers if (each.method, each.mechanism) == (METHOD, MECHANISM)), None)
            if offer is None:
                raise SaslFailure(f"{self.address[0]}:{self.address[1]} takes no tokens")
            response, proof = digest.respond(offer.challenge, self.caller.identifier, self.caller.password)
            offer.ClearField("challenge")
            if (await exchange(Sasl(state=Sasl.SASL_INITIATE, token=response, auths=[offer]))).token != proof:
                raise SaslFailure(f"{self.address[0]}:{self.address[1]} does not know the token's password")
        writer.write(frames.frame(frames.call_header(frames.CONTEXT_ID, self._client_id), context))
