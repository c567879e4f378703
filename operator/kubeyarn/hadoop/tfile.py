"""Lays out logs as the TFile that a NodeManager would have aggregated, which is what `yarn logs` reads.

The layout needs only each log's size, so nothing is read here. The caller streams each log in its place.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kubeyarn.core.records.logs import LogFile

_MAGIC = bytes.fromhex("d111d36891b5d7b639df414092bae150")
_VERSION = struct.pack(">hh", 1, 0)

Part = bytes | LogFile


class Span(NamedTuple):
    """A log file from this byte to its end."""

    file: LogFile
    start: int


def _number(value: int) -> bytes:
    """Encodes a number in the longest of TFile's own forms, which its readers take for any value."""
    return b"\x87" + value.to_bytes(8, signed=True)


def _string(text: str) -> bytes:
    return _number(len(text)) + text.encode()


def _utf(text: str) -> bytes:
    """Encodes ASCII text as Java's writeUTF does."""
    return len(text).to_bytes(2) + text.encode()


def _region(offset: int, length: int) -> bytes:
    """Encodes a block's offset, and its compressed and raw lengths, which are the same here."""
    return _number(offset) + _number(length) * 2


def size_of(parts: Iterable[Part]) -> int:
    return sum(len(part) if isinstance(part, bytes) else part.size for part in parts)


def _record(container: str, files: Iterable[LogFile]) -> Iterator[Part]:
    """Lays out one container's record. Its value is chunks, each after its length, negated for all but the last."""
    yield _number(len(key := _utf(container))) + key
    for file in files:
        heading = _utf(file.name) + _utf(str(file.size))
        yield _number(-len(heading) - file.size) + heading
        yield file
    yield _number(0)


def layout(files: Sequence[LogFile]) -> list[Part]:
    """Lays out the whole file: one uncompressed block with a record for each container, and then the indexes."""
    containers = [(name, list(own)) for name, own in groupby(sorted(files), lambda file: file.container)]
    data = [_MAGIC + _VERSION, *(part for name, own in containers for part in _record(name, own))]
    begin, end = size_of(data[:1]), size_of(data)
    first, last = (_number(len(key := _utf(containers[at][0]))) + key for at in (0, -1))
    entry = last + _number(len(containers))
    blocks = {
        "TFile.meta": _VERSION + _number(len(containers)) + _string(""),
        "TFile.index": _number(len(first)) + first + _number(len(entry)) + entry,
        "BCFile.index": _string("none") + _number(1) + _region(begin, end - begin),
    }
    index = _number(len(blocks))
    for name, block in blocks.items():
        index += _string(f"data:{name}") + _string("none") + _region(end, len(block))
        end += len(block)
    return [*data, b"".join([*blocks.values(), index, end.to_bytes(8), _VERSION, _MAGIC])]


def since(parts: Iterable[Part], offset: int) -> Iterator[bytes | Span]:
    """Gives what is left of a layout from this byte on."""
    for part in parts:
        if offset < (size := size_of([part])):
            yield part[offset:] if isinstance(part, bytes) else Span(part, offset)
        offset = max(offset - size, 0)
