"""Both sides of a login. The first byte chooses who reads the rest, and whether as frames or as DIGEST-MD5's text."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from unittest.mock import patch

from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, Malformed, SaslFailure, YarnError
from kubeyarn.hadoop.ipc import digest, frames, protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.ipc.handshake import BY_TOKEN, Handshake
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, Sasl
from tests.fuzz import Damage, wire

RESPONSE, CHALLENGE, IDENTITY, SERVER, GATEWAY, CLIENT = range(6)
_DIRECTIVES = ("username", "realm", "nonce", "cnonce", "digest-uri", "response", "rspauth", "qop", "nc", "charset")
WORDS = [*(f",{name}=".encode() for name in _DIRECTIVES), b'""', b'\\"', b"==", b"TOKEN", b"SIMPLE", b"\n\tat "]
_PROOF = wire.login()[2]


def run(data: bytes) -> None:
    parts = (_response, _challenge, _identity, _server, _gateway, _client)
    with wire.fixed_nonces():
        parts[int.from_bytes(data[:1]) % len(parts)](data[1:])


def _response(text: bytes) -> None:
    with suppress(SaslFailure):
        assert digest.Challenge().verify(text, wire.password_of) == (wire.TOKEN.identifier, _PROOF)


def _challenge(text: bytes) -> None:
    try:
        response, proof, _ = digest.respond(text, wire.TOKEN.identifier, wire.TOKEN.password)
    except SaslFailure:
        return
    with suppress(SaslFailure):
        assert digest.Challenge().verify(response, wire.password_of) == (wire.TOKEN.identifier, proof)


def _identity(data: bytes) -> None:
    identifier, challenge = data[:2048], digest.Challenge()
    response, proof, _ = digest.respond(challenge.text, identifier, data)
    assert challenge.verify(response, lambda identifier: data) == (identifier, proof)
    with suppress(SaslFailure):
        challenge.verify(response, lambda identifier: data + b"\0")
        raise AssertionError("a wrong password was taken")


def _server(stream: bytes, *, takes_names: bool = False) -> None:
    handshake = Handshake(frames.preamble(frames.SASL), wire.password_of, "", takes_names=takes_names)
    with suppress(AccessDenied, Malformed, SaslFailure):
        for frame in map(Frame, wire.split(stream)):
            handshake.receive(frame.read(CallHeader), frame)
            if handshake.done:
                assert handshake.identifier == wire.TOKEN.identifier or (takes_names and handshake.identifier is None)
                assert not (handshake.identifier and handshake.claimed)
                return


def _gateway(stream: bytes) -> None:
    _server(stream, takes_names=True)


def _client(stream: bytes) -> None:
    with suppress(YarnError):
        asyncio.run(call(stream))
        assert _PROOF in stream, "a server was trusted without a proof"


async def call(stream: bytes) -> None:
    peer = wire.Peer(stream)

    async def connect(*address: object, **options: object) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return peer.reader, peer.writer

    with patch.object(asyncio, "open_connection", connect):
        async with Channel(("127.0.0.1", 0), wire.TOKEN) as channel:
            await channel.call(protocols.METRICS, calls.Empty())


def seeds() -> Iterator[bytes]:
    challenge, response, proof = wire.login()
    yield bytes([RESPONSE]) + response
    yield bytes([CHALLENGE]) + challenge
    yield bytes([IDENTITY]) + wire.TOKEN.identifier
    for side in (SERVER, GATEWAY):
        yield bytes([side]) + wire.NEGOTIATE + wire.initiate(response) + wire.context()
        yield bytes([side]) + wire.NEGOTIATE + wire.initiate(response) + wire.context("bob")
        yield bytes([side]) + wire.NEGOTIATE + wire.initiate(b"", "SIMPLE") + wire.context()
    offer = Sasl(
        state=Sasl.SASL_NEGOTIATE, auths=[Sasl.Offer(method=BY_TOKEN[0], mechanism=BY_TOKEN[1], challenge=challenge)]
    )
    offered = bytes([CLIENT]) + frames.answer(wire.SASL_HEADER, offer)
    proved = offered + frames.answer(wire.SASL_HEADER, Sasl(state=Sasl.SASL_SUCCESS, token=proof))
    yield offered + frames.failure(wire.SASL_HEADER, InvalidToken("it has expired"), fatal=True)
    yield proved + frames.failure(CallHeader(call_id=0), AccessDenied("it is not yours"))
    yield proved + frames.answer(CallHeader(call_id=0), calls.MetricsAnswer())


def mutate(data: bytes, chance: Random, damage: Damage) -> bytes:
    is_framed = data[:1] and data[0] % (CLIENT + 1) >= SERVER
    return data[:1] + (wire.reframed(data[1:], chance, damage) if is_framed else damage(data[1:]))
