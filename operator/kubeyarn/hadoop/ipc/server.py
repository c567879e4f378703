"""A Hadoop RPC server. Whatever one connection sends, only that connection suffers for it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from ssl import SSLContext
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from kubeyarn.hadoop.errors import (
    Malformed,
    NoSuchMethod,
    NoSuchProtocol,
    Retriable,
    ServerFault,
    VersionMismatch,
    YarnError,
)
from kubeyarn.hadoop.ipc import frames, protection, protocols
from kubeyarn.hadoop.ipc.connection import MAX_FRAME, Connection
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.ipc.handshake import Handshake
from kubeyarn.hadoop.ipc.peers import LARGE, MAX_CONNECTIONS, Peer, Peers
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.ipc.protocols import Answer, Method, Request
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, MethodHeader
from kubeyarn.refusal_log import Refusals

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Acceptor

log = logging.getLogger(__name__)

# This limit applies until a token is shown. A DIGEST-MD5 response is at most 4 KiB, and a pod's token about 2.
MAX_ANONYMOUS_FRAME = 16 * 2**10
# A ticket from Active Directory lists its user's groups, and can reach 48,000 bytes.
MAX_TICKET_FRAME = 64 * 2**10
# Further calls of a connection wait unread.
MAX_CALLS_IN_FLIGHT = 16
HANDSHAKE_SECONDS = 30
# Hadoop's clients close a connection after 10 idle seconds, and every client opens a new one when it must.
IDLE_SECONDS = 600
PARTING_SECONDS = 1

# A handler gets the identifier of the caller's token, and must check it again: a connection can outlast its token.
Handler = Callable[[bytes, Request], Awaitable[Answer]]


# This gets the address and the name of a caller who has no token, and gives an identifier or raises.
Vouch = Callable[[str, str], Awaitable[bytes]]


@dataclass(frozen=True)
class KerberosLogins:
    """How a port takes Kerberos tickets."""

    acceptor: "Acceptor"
    # This gets a caller's address, its principal and the user that it acts as. It gives an identifier or raises.
    admit: Callable[[str, str, str], bytes]


class Server:
    """Authenticates each connection, and passes its calls to the handlers that `offer` has registered."""

    def __init__(
        self,
        password_of: Callable[[bytes], bytes] | None,
        hint: str = "",
        vouch: Vouch | None = None,
        name_in: Callable[[bytes], object] = lambda identifier: "",
        *,
        protections: Callable[[], Sequence[Protection]] = lambda: protection.ANY,
        kerberos: KerberosLogins | None = None,
    ) -> None:
        """`password_of` gives the password for a token's identifier. Without it, callers are not authenticated.

        `hint` tells a caller who has no token where to get one, unless `vouch` admits that caller by name. `name_in`
        says whose an identifier is, for the log. `protections` gives the levels that a new caller may choose from.
        """
        self._protections = protections
        self._kerberos = kerberos
        self._name_in = name_in
        self._refusals = Refusals()
        self._vouch = vouch
        self._password_of = password_of
        self._hint = hint
        self._max_frame = MAX_FRAME if password_of else MAX_ANONYMOUS_FRAME
        self._protocols: dict[str, dict[str, tuple[type[Message], Handler[Any, Any]]]] = {}
        self._peers = Peers()
        self._writers: set[asyncio.StreamWriter] = set()
        self.on_call: Callable[[str, float], None] = lambda method, seconds: None
        # This is asked before each answer, since what a process knew before it was frozen may no longer be true.
        self.may_answer: Callable[[], Awaitable[bool]] = _always

    @property
    def methods(self) -> list[str]:
        return [name for methods in self._protocols.values() for name in methods]

    def offer(self, method: Method[Request, Answer], handler: Handler[Request, Answer]) -> None:
        self._protocols.setdefault(method.protocol, {})[method.name] = method.request, handler

    @asynccontextmanager
    async def listening(self, host: str, port: int, tls: SSLContext | None = None) -> AsyncIterator[int]:
        """Listens while the context is open, and gives the port, which is a free one if 0 was asked for."""
        server = await asyncio.start_server(self._connected, host, port, ssl=tls, backlog=1024)
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            server.close()
            for writer in self._writers:
                writer.transport.abort()

    async def _connected(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writers.add(writer)
        address, port = (writer.get_extra_info("peername") or ("", 0))[:2]
        # asyncio logs a traceback for a connection's task that ends as cancelled.
        with self._peers.connected(address) as peer, suppress(OSError, EOFError, asyncio.CancelledError):
            client = Connection(peer, port, reader, writer)
            log.debug("%s connected to port %s", client, (writer.get_extra_info("sockname") or ("", 0))[1])
            try:
                # Explaining a refusal keeps the connection open for a moment, so far past the limit it is just closed.
                if peer.connections <= 2 * MAX_CONNECTIONS:
                    await self._converse(client)
                else:
                    self._note_refusal(client, "the connection", f"its address has over {MAX_CONNECTIONS} to this port")
            finally:
                self._writers.remove(writer)
                await client.close()
                log.debug("%s disconnected", client)

    async def _log_in(self, client: Connection) -> None:
        kerberos = self._kerberos
        handshake = Handshake(
            await client.reader.readexactly(frames.PREAMBLE_BYTES),
            self._password_of,
            self._hint,
            takes_names=self._vouch is not None,
            protections=self._protections(),
            acceptor=kerberos.acceptor if kerberos else None,
        )
        try:
            while not handshake.done:
                frame, _ = await client.read(MAX_TICKET_FRAME if kerberos else MAX_ANONYMOUS_FRAME)
                await client.send(handshake.receive(frame.read(CallHeader), frame))
                if handshake.layer and not client.layer:
                    client.protect(handshake.layer)
        finally:
            with suppress(YarnError):  # The identifier may not be that of a token for this port.
                named = handshake.principal or handshake.claimed
                client.name = str(self._name_in(handshake.shown)) if handshake.shown else named
        if handshake.identifier is not None:
            client.identifier = handshake.identifier
        elif kerberos and handshake.principal:
            client.identifier = kerberos.admit(client.peer.address, handshake.principal, handshake.claimed)
        else:
            assert self._vouch is not None
            client.identifier = await self._vouch(client.peer.address, handshake.claimed)
        log.debug("%s logged in %s a token", client, "with" if handshake.shown else "without")

    def _note_refusal(self, client: Connection, what: str, why: object) -> None:
        log.debug("%s was refused %s: %s", client, what, why)
        self._refusals.note(what, client.name, client.peer.address, why)

    async def _converse(self, client: Connection) -> None:
        """Serves one connection from its login on, and tells the client of the error that ends it."""
        writer, stage = client.writer, "the login"
        try:
            client.peer.check_connections()
            try:
                async with asyncio.timeout(HANDSHAKE_SECONDS):
                    await self._log_in(client)
            except TimeoutError:
                return self._note_refusal(client, stage, f"it took over {HANDSHAKE_SECONDS} s")
            stage = "a call"
            await self._take_calls(client)
        except YarnError as error:
            self._note_refusal(client, stage, error)
            if not await self.may_answer():
                return None
            await client.send(frames.failure(CallHeader(call_id=frames.REFUSAL_ID), error, fatal=True))
            if writer.can_write_eof():
                writer.write_eof()
            # Closing with bytes unread resets the connection, and the client would never see why.
            async with asyncio.timeout(PARTING_SECONDS):
                while await client.reader.read(MAX_ANONYMOUS_FRAME):
                    pass

    async def _take_calls(self, client: Connection) -> None:
        """Reads calls and answers each in a task of its own, until the connection closes or is idle for too long."""
        peer, writer = client.peer, client.writer
        in_flight: set[asyncio.Task[None]] = set()
        clock = asyncio.get_running_loop().time
        try:
            async with asyncio.timeout(IDLE_SECONDS) as idle:
                while True:
                    if len(in_flight) >= MAX_CALLS_IN_FLIGHT:
                        await asyncio.wait(in_flight, return_when=asyncio.FIRST_COMPLETED)
                    await writer.drain()
                    frame, size = await client.read(self._max_frame)
                    if (deadline := clock() + IDLE_SECONDS) > (idle.when() or 0) + 1:  # A new timer is costly.
                        idle.reschedule(deadline)
                    header = frame.read(CallHeader)
                    if header.call_id >= 0 and header.rpc_kind == CallHeader.KIND_PROTOCOL_BUFFER:
                        try:
                            peer.acquire(size)
                        # This is not fatal, since others behind the address have calls under way.
                        except Retriable as error:
                            self._note_refusal(client, "a call", error)
                            await client.send(frames.failure(header, error))
                            await asyncio.sleep(0)
                            continue
                        call = asyncio.create_task(self._answer(client, header, frame))
                        call.add_done_callback(partial(_release, peer, size))
                        in_flight.add(call)
                        call.add_done_callback(in_flight.discard)
                    elif header.call_id == frames.PING_ID:
                        # Pings are under no limit, so a flood of buffered ones would otherwise hold the event loop.
                        await asyncio.sleep(0)
                    else:
                        raise Malformed(f"call {header.call_id} is not a protobuf call")
        finally:
            for call in in_flight:
                call.cancel()

    async def _answer(self, client: Connection, header: CallHeader, frame: Frame) -> None:
        name = "a call"
        await client.peer.turn()
        try:
            began, method = time.perf_counter(), frame.read(MethodHeader)
            request, handler = self._find(method)
            name = method.method_name
            try:
                reply = frames.answer(header, await handler(client.identifier, frame.read(request)))
            finally:
                self.on_call(name, seconds := time.perf_counter() - began)
            log.debug("%s called %s, and got %d bytes in %.1f ms", client, name, len(reply), seconds * 1000)
            if len(reply) > LARGE and await self.may_answer():
                return await client.send_large(reply)
        except Retriable as error:  # This is no refusal, and agents get it in their ordinary course.
            log.debug("%s must try %s again: %s", client, name, error)
            reply = frames.failure(header, error)
        except YarnError as error:
            self._note_refusal(client, name, error)
            reply = frames.failure(header, error)
        except Exception:
            log.exception("Could not answer %s of %s", name, client)
            reply = frames.failure(header, ServerFault("kubeyarn failed to answer; its log says why"))
        if not await self.may_answer():
            reply = frames.failure(header, Retriable("this operator has lost its Lease, and is about to exit"))
        return await client.send(reply)

    def _find(self, header: MethodHeader) -> tuple[type[Message], Handler[Any, Any]]:
        protocol, name = header.declaring_class_protocol_name[:200], header.method_name[:200]
        if protocol not in self._protocols:
            raise NoSuchProtocol(f"Unknown protocol: {protocol}. This port serves {', '.join(self._protocols)}")
        if header.client_protocol_version != protocols.VERSION:
            raise VersionMismatch(f"{protocol} is served in version {protocols.VERSION} only")
        if name not in self._protocols[protocol]:
            raise NoSuchMethod(f"kubeyarn does not support the method {name} of {protocol}")
        return self._protocols[protocol][name]


async def _always() -> bool:
    return True


def _release(peer: Peer, size: int, _: object) -> None:
    peer.release(size)
