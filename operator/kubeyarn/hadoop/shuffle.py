"""The formats of `mapreduce_shuffle`, and of the hand-over from an agent to its node's server. No I/O."""

import base64
import hmac
import struct
import zlib
from typing import NamedTuple

from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop.errors import Malformed
from kubeyarn.hadoop.writables import Reader, vint

SERVICE = "mapreduce_shuffle"
# What a map leaves in LOCAL_DIRS/output/ATTEMPT/.
OUTPUTS, DATA, INDEX = "output", "file.out", "file.out.index"
MAP_NAME = r"\w[\w.-]{0,199}"
MAX_PARTITIONS = 200_000
MAX_SECRET = 1024
# A map is handed over as the number of its partitions, an entry for each, and its data.
COUNT, ENTRY = struct.Struct(">q"), struct.Struct(">qqq")
MAX_INDEX_BYTES = MAX_PARTITIONS * ENTRY.size + COUNT.size
# A job chooses its algorithm in its own configuration, and the signature's length shows which.
_ALGORITHMS = {20: "sha1", 28: "sha224", 32: "sha256", 48: "sha384", 64: "sha512"}


class Partition(NamedTuple):
    offset: int
    raw_length: int
    length: int


def metadata(port: int) -> bytes:
    return port.to_bytes(4)


def secret_in(service_data: bytes) -> bytes:
    """The password of the job's token."""
    reader = Reader(service_data)
    try:
        _, secret = reader.field(), reader.field()
    except ValueError as error:
        raise Malformed(f"the data for {SERVICE} is not a job token: {error}") from error
    if not 0 < len(secret) <= MAX_SECRET:
        raise Malformed(f"the job token for {SERVICE} needs a password of 1 to {MAX_SECRET} bytes")
    return secret


def data_length(index: bytes) -> int | None:
    """How long the data is that an index describes. None while the index is not whole."""
    entries, checksum = index[: -COUNT.size], index[-COUNT.size :]
    if not entries or len(entries) % ENTRY.size or COUNT.pack(zlib.crc32(entries)) != checksum:
        return None
    return max(0, *(offset + length for offset, _, length in ENTRY.iter_unpack(entries)))


def preamble(index: bytes) -> bytes:
    entries = index[: -COUNT.size]
    return COUNT.pack(len(entries) // ENTRY.size) + entries


def record_header(map_name: str, partition: Partition, reduce: int) -> bytes:
    name = map_name.encode()
    return vint(len(name)) + name + b"".join(map(vint, (partition.length, partition.raw_length, reduce)))


def reply_hash(secret: bytes, port: int, target: str, url_hash: str) -> str | None:
    """The server's own proof, if the request's is right. `target` is its path and query."""
    for size, algorithm in _ALGORITHMS.items():
        if len(url_hash) == len(base64.b64encode(bytes(size))):
            expected = base64.b64encode(hmac.digest(secret, f"{port}{target}".encode(errors="replace"), algorithm))
            if hmac.compare_digest(expected, url_hash.encode(errors="replace")):
                return base64.b64encode(hmac.digest(secret, expected, algorithm)).decode()
    return None


def upload_token(key: bytes, application: ApplicationId | None) -> str:
    """Lets an application's agents hand its maps over. With none, it shows a server to the operator."""
    return hmac.digest(key, str(application or "").encode(), "sha256").hex()
