"""What Kerberos and protected connections add to be read. The first byte chooses the reader.

MIT's library parses the tickets themselves, so a context that wraps nothing stands in for it here.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from random import Random
from typing import Any, cast

from kubeyarn.core.records.acls import USER_NAME
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, Malformed, Misconfigured, SaslFailure, YarnError
from kubeyarn.hadoop.ipc import frames, protection
from kubeyarn.hadoop.ipc.digest_layers import CIPHERS, Integrity, Privacy
from kubeyarn.hadoop.ipc.frames import Frame
from kubeyarn.hadoop.ipc.handshake import BY_KERBEROS, Handshake
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.proto.rpc_pb2 import CallHeader, Sasl, Token
from kubeyarn.hadoop.security import delegation
from kubeyarn.hadoop.security.auth_to_local import AuthToLocal
from kubeyarn.hadoop.security.kms import KmsAddress
from kubeyarn.renewal.services import kms_answer
from tests.fuzz import Damage, wire

LOGIN, PACKETS, LAYER, RULES, PRINCIPAL, IDENTIFIER, KMS_ADDRESS, KMS_ANSWER = range(8)
WORDS = [b"KERBEROS", b"RULE:[2:$1@$0]", b"DEFAULT", b"s///g/L", b"\\Q", b"\\E", b"kms://", b'"RemoteException":{']
_RULES = r"RULE:[2:$1/$2@$0](nn/.*@\QHOME\E)s/(.).*/$1x/g/L RULE:[1:$1](a.*) DEFAULT"
_TICKET = b"ticket"


class _Plain:
    """It is an acceptor, its context and a layer at once."""

    principal, client = "rm/host@HOME", "alice@HOME"

    def accept(self, token: bytes) -> tuple["_Plain", bytes]:
        if token != _TICKET:
            raise SaslFailure("that is no ticket")
        return self, b"proof"

    def wrap(self, data: bytes, **_: bool) -> bytes:
        return data

    def unwrap(self, token: bytes, **_: bool) -> bytes:
        return token


def run(data: bytes) -> None:
    parts = (_login, _packets, _layer, _rules, _principal, _identifier, _kms_address, _kms_answer)
    parts[int.from_bytes(data[:1]) % len(parts)](data[1:])


def _login(stream: bytes) -> Handshake:
    acceptor, preamble = cast(Any, _Plain()), frames.preamble(frames.SASL)
    handshake = Handshake(preamble, wire.password_of, "", protections=[Protection.PRIVACY], acceptor=acceptor)
    with suppress(YarnError):
        for frame in map(Frame, wire.split(stream)):
            handshake.receive(frame.read(CallHeader), frame)
            if handshake.done:
                break
    assert not handshake.done or (handshake.principal == _Plain.client and handshake.layer and _TICKET in stream)
    return handshake


def _packets(stream: bytes) -> None:
    seen, read = bytearray(), bytearray()

    async def contents() -> AsyncIterator[bytes]:
        for body in wire.split(stream):
            seen.extend(data := protection.unwrapped(_Plain(), Frame(body), CallHeader))
            yield data
        raise EOFError

    async def read_all() -> None:
        unwrapped = protection.Unwrapped(contents())
        while True:
            read.extend(prefix := await unwrapped.readexactly(frames.LENGTH_BYTES))
            read.extend(await unwrapped.readexactly(frames.length(prefix, 2**16)))

    with suppress(EOFError, Malformed, SaslFailure):
        asyncio.run(read_all())
    assert seen.startswith(read)


def _layer(data: bytes) -> None:
    for cipher in (None, *CIPHERS):
        sender, receiver = (
            Privacy(bytes(16), cipher, is_client=side) if cipher else Integrity(bytes(16), is_client=side)
            for side in (True, False)
        )
        assert receiver.unwrap(sender.wrap(data)) == data
        with suppress(SaslFailure):
            receiver.unwrap(data)
            raise AssertionError("a forged packet was taken")


def _short_name(rules: str, principal: str) -> None:
    with suppress(Misconfigured, AccessDenied):
        assert re.fullmatch(USER_NAME, name := AuthToLocal(rules, "HOME").short_name(principal)) and "@" not in name


def _rules(data: bytes) -> None:
    for principal in ("nn/a@HOME", "alice@HOME"):
        _short_name(data[:200].decode(errors="replace"), principal)


def _principal(data: bytes) -> None:
    _short_name(_RULES, data.decode(errors="replace"))


def _identifier(data: bytes) -> None:
    with suppress(InvalidToken):
        assert delegation.identifier_of(Token(identifier=data, kind=delegation.HDFS_KIND)).max_date >= 0


def _kms_address(data: bytes) -> None:
    with suppress(Misconfigured):
        address = KmsAddress.parse(data.decode(errors="replace"))
        assert all(re.fullmatch(r"https?://[^/@?#\s]+(/[^?#\s]*)?", address.url(each)) for each in address.hosts)


def _kms_answer(data: bytes) -> None:
    assert isinstance(kms_answer(200, "OK", data), dict)
    with suppress(YarnError):
        kms_answer(403, "Forbidden", data)
        raise AssertionError("a refusal was taken for an answer")


def _sasl(state: Sasl.State, token: bytes) -> bytes:
    return frames.frame(wire.SASL_HEADER, Sasl(state=state, token=token))


def seeds() -> Iterator[bytes]:
    responses = _sasl(Sasl.SASL_RESPONSE, b"") + _sasl(Sasl.SASL_RESPONSE, b"\4\1\0\0alice@HOME")
    login = wire.NEGOTIATE + wire.initiate(_TICKET, BY_KERBEROS[0]) + responses + wire.context()
    assert _login(login).done
    yield bytes([LOGIN]) + login
    inner = wire.context() * 3
    yield bytes([PACKETS]) + _sasl(Sasl.SASL_WRAP, inner[:3]) + _sasl(Sasl.SASL_WRAP, inner[3:])
    yield bytes([LAYER]) + bytes(18) + b"\0\1\0\0\0\1"
    yield bytes([RULES]) + _RULES.encode()
    yield bytes([PRINCIPAL]) + b"nn/host@HOME"
    yield bytes([IDENTIFIER]) + b"\0\5alice\2rm\0\x8a\1\2\3\4\5\6\x8a\1\2\3\4\5\7\1\1"
    yield bytes([KMS_ADDRESS]) + b"kms://https@first;[::1]:9600/kms"
    yield bytes([KMS_ANSWER]) + b'{"long": 1, "RemoteException": {"javaClassName": "a.B", "message": "no"}}'


def mutate(data: bytes, chance: Random, damage: Damage) -> bytes:
    is_framed = data[:1] and data[0] % (KMS_ANSWER + 1) <= PACKETS
    return data[:1] + (wire.reframed(data[1:], chance, damage) if is_framed else damage(data[1:]))
