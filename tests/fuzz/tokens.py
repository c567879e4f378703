"""Token files, tokens as text, Hadoop's numbers, and the shuffle's formats. The first byte chooses among them."""

import base64
import hmac
import zlib
from collections.abc import Iterator
from contextlib import suppress

from kubeyarn.hadoop import shuffle
from kubeyarn.hadoop.errors import InvalidToken, Malformed
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.tokens import Credentials
from kubeyarn.hadoop.shuffle import COUNT, ENTRY, Partition
from kubeyarn.hadoop.writables import Reader, vint

FILE, TEXT, ENCODED, NUMBER, JOB_TOKEN, INDEX, URL_HASH = range(7)
WORDS = [b"HDTS\0", *map(vint, (127, 128, 2**16, 2**32 - 1, 2**32)), *(kind.encode() for kind in tokens.OWN_KINDS)]
_SECRET, _PORT, _TARGET = b"secret", 13562, "/mapOutput?job=job_1_0001&reduce=0&map=m"


def run(data: bytes) -> None:
    parts = (_file, _text, _encoded, _number, _job_token, _index, _url_hash)
    parts[int.from_bytes(data[:1]) % len(parts)](data[1:])


def _file(data: bytes) -> None:
    try:
        credentials = Credentials.parse(data)
    except Malformed:
        return
    assert Credentials.parse(bytes(credentials)) == credentials
    kept = Credentials.parse(bytes(credentials.without(*tokens.OWN_KINDS)))
    assert all(kept.find(kind) is None for kind in tokens.OWN_KINDS)


def _text(data: bytes) -> None:
    try:
        token = tokens.from_text(data.decode(errors="surrogateescape"))
    except InvalidToken:
        return
    again = tokens.from_text(tokens.to_text(token))
    assert (again.identifier, again.password, again.kind) == (token.identifier, token.password, token.kind)
    with suppress(InvalidToken):
        tokens.read(Claims, token.identifier)


def _encoded(data: bytes) -> None:
    _text(base64.urlsafe_b64encode(data).rstrip(b"="))


def _number(data: bytes) -> None:
    try:
        number = Reader(data).number()
    except ValueError:
        return
    reader = Reader(vint(number))
    assert (reader.number(), reader.read()) == (number, b"")


def _job_token(data: bytes) -> None:
    with suppress(Malformed):
        secret = shuffle.secret_in(data)
        assert 0 < len(secret) <= shuffle.MAX_SECRET and secret in data


def _index(entries: bytes) -> None:
    shuffle.data_length(entries)
    index = entries + COUNT.pack(zlib.crc32(entries))  # No fuzzer would hit upon the checksum.
    if (length := shuffle.data_length(index)) is None:
        assert not entries or len(entries) % ENTRY.size
        return
    partitions = [Partition(*each) for each in ENTRY.iter_unpack(entries)]
    assert shuffle.preamble(index) == COUNT.pack(len(partitions)) + entries
    for reduce, partition in enumerate(partitions):
        assert length >= max(0, partition.offset + partition.length)
        if min(partition) >= 0:  # The server refuses the others when it reads them back.
            assert Reader(shuffle.record_header("map", partition, reduce)).field() == b"map"


def _signed(algorithm: str) -> bytes:
    return base64.b64encode(hmac.digest(_SECRET, f"{_PORT}{_TARGET}".encode(), algorithm))


_SIGNATURES = [_signed(name) for name in ("sha1", "sha224", "sha256", "sha384", "sha512")]


def _url_hash(data: bytes) -> None:
    proof = shuffle.reply_hash(_SECRET, _PORT, _TARGET, data.decode(errors="surrogateescape"))
    assert (proof is not None) == (data in _SIGNATURES)


def seeds() -> Iterator[bytes]:
    own = tokens.issue(tokens.CLIENT_KIND, b"key", Claims(groups=["staff"]), service="a:1")
    other = Token(identifier=bytes(300), password=_SECRET, kind="HDFS_DELEGATION_TOKEN", service="é:1")
    yield bytes([FILE]) + bytes(Credentials(secrets={b"name": _SECRET}).add(own, tokens.for_logs(own), other))
    yield bytes([FILE]) + bytes(Credentials()) + bytes(8)
    yield bytes([TEXT]) + tokens.to_text(own).encode()
    yield bytes([NUMBER]) + vint(70_000)
    for part in (ENCODED, JOB_TOKEN):
        yield bytes([part]) + base64.urlsafe_b64decode(tokens.to_text(own) + "==")
    yield bytes([INDEX]) + ENTRY.pack(0, 2, 6) + ENTRY.pack(6, 300, 304)
    yield from (bytes([URL_HASH]) + signature for signature in _SIGNATURES)
