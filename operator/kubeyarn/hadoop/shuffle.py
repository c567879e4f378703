"""The formats of `mapreduce_shuffle`, and of an agent's upload to its node's shuffle server, without I/O."""

import base64
import hmac
import struct
import zlib
from typing import NamedTuple

from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop.errors import Malformed
from kubeyarn.hadoop.writables import Reader, vint

SERVICE = "mapreduce_shuffle"
# A map leaves these two files in LOCAL_DIRS/output/ATTEMPT/.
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
    """One entry of a map's index. `raw_length` is the length before compression."""

    offset: int
    raw_length: int
    length: int


def metadata(port: int) -> bytes:
    """Gives the service's metadata, from which a master learns the shuffle port."""
    return port.to_bytes(4)


def secret_in(service_data: bytes) -> bytes:
    """Gives the password of the job's token, which a master sends as the service's data."""
    reader = Reader(service_data)
    try:
        _, secret = reader.field(), reader.field()
    except ValueError as error:
        raise Malformed(f"the data for {SERVICE} is not a job token: {error}") from error
    if not 0 < len(secret) <= MAX_SECRET:
        raise Malformed(f"the job token for {SERVICE} needs a password of 1 to {MAX_SECRET} bytes")
    return secret


def data_length(index: bytes) -> int | None:
    """Gives the length of the data that an index describes, or None while the index is not complete."""
    entries, checksum = index[: -COUNT.size], index[-COUNT.size :]
    if not entries or len(entries) % ENTRY.size or COUNT.pack(zlib.crc32(entries)) != checksum:
        return None
    return max(0, *(offset + length for offset, _, length in ENTRY.iter_unpack(entries)))


def preamble(index: bytes) -> bytes:
    """Gives what an upload has before the map's data: the number of partitions, and their entries."""
    entries = index[: -COUNT.size]
    return COUNT.pack(len(entries) // ENTRY.size) + entries


def record_header(map_name: str, partition: Partition, reduce: int) -> bytes:
    """Gives Hadoop's ShuffleHeader, which comes before each map's partition in an answer to a reducer."""
    name = map_name.encode()
    return vint(len(name)) + name + b"".join(map(vint, (partition.length, partition.raw_length, reduce)))


def reply_hash(secret: bytes, port: int, target: str, url_hash: str) -> str | None:
    """Gives the server's own proof, or None if the request's is wrong. `target` is the request's path and query."""
    for size, algorithm in _ALGORITHMS.items():
        if len(url_hash) == len(base64.b64encode(bytes(size))):
            expected = base64.b64encode(hmac.digest(secret, f"{port}{target}".encode(errors="replace"), algorithm))
            if hmac.compare_digest(expected, url_hash.encode(errors="replace")):
                return base64.b64encode(hmac.digest(secret, expected, algorithm)).decode()
    return None


def upload_token(key: bytes, application: ApplicationId | None) -> str:
    """Gives the token with which an application's agents upload its maps.

    With no application, it gives the token with which a shuffle server proves itself to the operator.
    """
    return hmac.digest(key, str(application or "").encode(), "sha256").hex()
