"""All that a caller sends on one connection. The first byte chooses the kind of port."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from google.protobuf.message import Message

from kubeyarn.hadoop.errors import AccessDenied, ApplicationNotFound, Malformed, ServerFault
from kubeyarn.hadoop.ipc import frames, protocols
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.ipc.protocols import Method
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, MethodHeader, ReplyHeader
from tests.fuzz import Damage, wire

OPEN, TOKENS, TOKENS_OR_NAMES = range(3)
_METHODS: list[Method[Any, Any]] = [protocols.PROFILE, protocols.SUBMIT, protocols.ALLOCATE, protocols.START]
_VOUCHED = b"vouched"
_MAY_CALL = {OPEN: [b""], TOKENS: [wire.TOKEN.identifier], TOKENS_OR_NAMES: [wire.TOKEN.identifier, _VOUCHED]}
WORDS = [
    frames.MAGIC,
    b"TOKEN",
    b"SIMPLE",
    b"\xff" * 9 + b"\1",
    *(word.encode() for method in _METHODS for word in (method.name, method.protocol)),
]


def run(data: bytes) -> None:
    port, stream = int.from_bytes(data[:1]) % 3, data[1:]
    for body in wire.split(stream[frames.PREAMBLE_BYTES :])[:8]:
        _round_trip(body)
    replies(port, stream)


def _round_trip(body: bytes) -> None:
    frame = Frame(body)
    messages: list[Message] = []
    with suppress(Malformed):
        for kind in (CallHeader, MethodHeader, calls.SubmitRequest):
            messages.append(frame.read(kind))
    [written] = wire.split(frames.frame(*messages))
    again = Frame(written)
    assert [again.read(type(each)) for each in messages] == messages


def replies(port: int, stream: bytes) -> list[ReplyHeader]:
    with wire.fixed_nonces():
        received = asyncio.run(_serve(port, stream))
    bodies = wire.split(received)
    assert wire.joined(bodies) == received
    headers = [Frame(body).read(ReplyHeader) for body in bodies]
    # The server turns a handler's failed assertion into this too.
    assert all(each.exception_class_name != ServerFault.java_class for each in headers)
    assert all(each.status != ReplyHeader.STATUS_FATAL for each in headers[:-1])
    return headers


async def _serve(port: int, stream: bytes) -> bytes:
    async def vouch(address: str, name: str) -> bytes:
        if name != "alice":
            raise AccessDenied(f"{name} is not known")
        return _VOUCHED

    async def handle(method: Method[Any, Any], identifier: bytes, request: Message) -> Any:
        assert identifier in _MAY_CALL[port]
        if method is protocols.START:
            raise ApplicationNotFound("there is none")
        return method.answer()

    server = Server(None if port == OPEN else wire.password_of, vouch=vouch if port == TOKENS_OR_NAMES else None)
    for method in _METHODS:
        server.offer(method, partial(handle, method))
    peer = wire.Peer(stream)
    await server._connected(peer.reader, peer.writer)
    assert peer.is_closing()
    return peer.received


def _call(number: int, method: Method[Any, Any], request: Message) -> bytes:
    header = MethodHeader(
        method_name=method.name,
        declaring_class_protocol_name=method.protocol,
        client_protocol_version=protocols.VERSION,
    )
    return frames.frame(frames.call_header(number, bytes(16)), header, request)


def seeds() -> Iterator[bytes]:
    submit = calls.SubmitRequest()
    submit.application_submission_context.am_container_spec.environment["NAME"] = "value"
    talk = [
        frames.frame(frames.call_header(frames.PING_ID, bytes(16))),
        _call(0, protocols.START, calls.StartRequest()),
        _call(1, protocols.SUBMIT, submit),
        _call(2, protocols.ALLOCATE, calls.AllocateRequest(response_id=1)),
        _call(3, protocols.PROFILE, calls.ProfileRequest(profile="small")),
    ]
    plain, sasl = frames.preamble(frames.PLAIN), frames.preamble(frames.SASL) + wire.NEGOTIATE
    for port, opening in (
        (OPEN, plain),
        (TOKENS, sasl + wire.initiate(wire.login()[1])),
        (TOKENS_OR_NAMES, sasl + wire.initiate(b"", "SIMPLE")),
        (TOKENS_OR_NAMES, plain),
    ):
        yield bytes([port]) + opening + wire.context() + b"".join(talk)


def mutate(data: bytes, chance: Random, damage: Damage) -> bytes:
    start = 1 + frames.PREAMBLE_BYTES
    return data[:start] + wire.reframed(data[start:], chance, damage)
