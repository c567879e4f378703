"""The messages of Spark's block transfer protocol, without I/O.

A frame is its own length, a kind and that kind's fields. The body of an RPC is again a kind and its fields. Numbers are
big-endian, and a text or a list begins with its length.
"""

import struct
from collections.abc import Collection, Iterator
from enum import IntEnum

from kubeyarn.hadoop.errors import Malformed

LENGTH = struct.Struct(">q")
# A request names each block in 4 bytes or more, so this is enough for half a million.
MAX_FRAME_BYTES = 2 * 2**20


class Frame(IntEnum):
    """The kinds of frame."""

    CHUNK_REQUEST, CHUNK, CHUNK_FAILURE = 0, 1, 2
    RPC_REQUEST, RPC_RESPONSE, RPC_FAILURE = 3, 4, 5
    STREAM_REQUEST, STREAM, STREAM_FAILURE = 6, 7, 8
    ONE_WAY, UPLOAD, MERGED_META_REQUEST = 9, 10, 11


class Rpc(IntEnum):
    """The kinds of an RPC's body."""

    OPEN_BLOCKS, REGISTER_EXECUTOR, STREAM_HANDLE = 0, 2, 3
    REMOVE_BLOCKS, BLOCKS_REMOVED, FETCH_SHUFFLE_BLOCKS = 7, 8, 9
    GET_LOCAL_DIRS, LOCAL_DIRS = 10, 11
    DIAGNOSE_CORRUPTION, CORRUPTION_CAUSE = 16, 17
    SASL = 0xEA


class Reader:
    """Takes a message's fields in turn, and raises Malformed if it ends too soon."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self._data) - self._at:
            raise Malformed("the message ends before one of its fields does")
        self._at += count
        return self._data[self._at - count : self._at]

    def byte(self) -> int:
        return self.take(1)[0]

    def int32(self) -> int:
        return int.from_bytes(self.take(4), signed=True)

    def int64(self) -> int:
        return int.from_bytes(self.take(8), signed=True)

    def field(self) -> bytes:
        return self.take(self.int32())

    def text(self) -> str:
        return self.field().decode(errors="replace")

    def texts(self) -> Iterator[str]:
        return (self.text() for _ in range(self.int32()))

    def numbers(self, size: int) -> bytes:
        """Gives a list of numbers of this size as it is sent."""
        return self.take(self.int32() * size)


def int32(number: int) -> bytes:
    return number.to_bytes(4, signed=True)


def field(data: bytes) -> bytes:
    return int32(len(data)) + data


def text(words: str) -> bytes:
    return field(words.encode(errors="replace"))


def texts(all_words: Collection[str]) -> bytes:
    return int32(len(all_words)) + b"".join(map(text, all_words))


def frame(kind: Frame, fields: bytes, more: int = 0) -> bytes:
    """Gives a frame, or its beginning if `more` bytes are still to follow."""
    return LENGTH.pack(LENGTH.size + 1 + len(fields) + more) + bytes([kind]) + fields
