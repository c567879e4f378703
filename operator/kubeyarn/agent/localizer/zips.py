"""Reads a zip's index one entry at a time.

`zipfile` loads the whole index, which for a conda environment takes all of an agent's memory.
"""

import os
import struct
import time
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple, cast
from zipfile import BadZipFile, ZipExtFile, ZipInfo

# These are the records of PKWARE's APPNOTE, each after its signature. Fields that we do not need are skipped.
_END = b"PK\5\6", struct.Struct("<6xHIIH")
_END_64 = b"PK\6\6", struct.Struct("<28xQQQ")
_LOCATOR = b"PK\6\7", struct.Struct("<16x")
_INDEXED = b"PK\1\2", struct.Struct("<4xHHHHIIIHHH8xI")
_LOCAL = b"PK\3\4", struct.Struct("<22xHH")
_ZIP_64, _NTFS_TIMES, _UNIX_TIMES, _UNICODE_NAME = 0x0001, 0x000A, 0x5455, 0x7075
_ENCRYPTED, _SEE_ZIP_64, _MAX_COMMENT = 1, 2**32 - 1, 2**16 - 1
_SECONDS_FROM_1601 = 11_644_473_600

_Record = tuple[bytes, struct.Struct]


class Entry(NamedTuple):
    """One file or folder in a zip."""

    name: str
    changed_at: float
    info: ZipInfo


def _length(record: _Record) -> int:
    return len(record[0]) + record[1].size


class Archive:
    """A zip or zip64 file. Iterating over it reads its index, the central directory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        tail_at = file.seek(max(file.seek(0, os.SEEK_END) - _MAX_COMMENT - _length(_END), 0))
        if (found := file.read().rfind(_END[0])) < 0:
            raise BadZipFile("it is not a zip, or its end is missing")
        self._end = tail_at + found
        self.count, size, offset, _ = self._read(_END, self._end)
        file.seek(max(self._end - _length(_LOCATOR), 0))
        if file.read(len(_LOCATOR[0])) == _LOCATOR[0]:
            self._end -= _length(_LOCATOR) + _length(_END_64)
            self.count, size, offset = self._read(_END_64, self._end)
        self._start = self._end - size
        self._shift = self._start - offset  # A jar that can be run may begin with a script.

    def __iter__(self) -> Iterator[Entry]:
        position, count = self._start, 0
        while position < self._end:
            flags, method, clock, day, crc, packed, size, *lengths, offset = self._read(_INDEXED, position)
            raw, extras = self._file.read(lengths[0]), _extras(self._file.read(lengths[1]))
            position, count = position + _length(_INDEXED) + sum(lengths), count + 1
            info, name = ZipInfo(), _name(raw, extras)
            if flags & _ENCRYPTED:
                raise BadZipFile(f"its entry {name!r} is encrypted")
            info.filename, info.compress_type, info.CRC = name, method, crc
            info.file_size, info.compress_size, info.header_offset = _widened([size, packed, offset], extras)
            yield Entry(name, _changed_at(day, clock, extras), info)
        # Old tools let the count wrap round.
        if (count - self.count) % 2**16:
            raise BadZipFile(f"its index has {count} entries, and says that it has {self.count}")

    def open(self, entry: Entry) -> IO[bytes]:
        """Gives a stream that checks the entry's checksum. It is valid until the next entry is asked for."""
        self._file.seek(sum(self._read(_LOCAL, entry.info.header_offset + self._shift)), os.SEEK_CUR)
        return cast(IO[bytes], ZipExtFile(self._file, "r", entry.info))

    def _read(self, record: _Record, position: int) -> tuple[int, ...]:
        signature, fields = record
        self._file.seek(max(position, 0))
        data = self._file.read(_length(record))
        if position < 0 or len(data) < _length(record) or not data.startswith(signature):
            raise BadZipFile(f"it is damaged at byte {position}")
        return fields.unpack_from(data, len(signature))


def _extras(data: bytes) -> dict[int, bytes]:
    """Splits an entry's extra field into its parts, by tag."""
    found, position = {}, 0
    while position + 4 <= len(data):
        tag, size = struct.unpack_from("<HH", data, position)
        found[tag] = data[position + 4 : (position := position + 4 + size)]
    return found


def _widened(figures: list[int], extras: dict[int, bytes]) -> list[int]:
    """Replaces each size or offset that overflowed 32 bits with its value from the zip64 extra field."""
    wide = extras.get(_ZIP_64, b"")
    values = (int.from_bytes(wide[start : start + 8], "little") for start in range(0, len(wide), 8))
    return [next(values, each) if each == _SEE_ZIP_64 else each for each in figures]


def _name(raw: bytes, extras: dict[int, bytes]) -> str:
    """Decodes a name as UTF-8 whatever its flag says, as a NodeManager does. macOS and Info-ZIP leave that unset."""
    other = extras.get(_UNICODE_NAME, b"")
    try:
        name = (other[5:] if other[1:5] == struct.pack("<I", zlib.crc32(raw)) else raw).decode()
    except UnicodeDecodeError:
        raise BadZipFile(f"its entry {raw!r} is not named in UTF-8; pack it with another tool") from None
    return name if "/" in name else name.replace("\\", "/")  # PowerShell writes backslashes.


def _changed_at(day: int, clock: int, extras: dict[int, bytes]) -> float:
    """Gives an entry's Unix or NTFS time if it has one, and otherwise its DOS time."""
    unix, ntfs = extras.get(_UNIX_TIMES, b""), extras.get(_NTFS_TIMES, b"")
    if len(unix) >= 5 and unix[0] & 1:
        return int.from_bytes(unix[1:5], "little", signed=True)
    if len(ntfs) >= 16:
        return int.from_bytes(ntfs[8:16], "little") / 10**7 - _SECONDS_FROM_1601
    date = 1980 + (day >> 9), day >> 5 & 15, day & 31
    return time.mktime((*date, clock >> 11, clock >> 5 & 63, (clock & 31) * 2, 0, 0, -1))
