"""What the localizer needs of a file or a folder, wherever it is, and the simplest kind: a file on a web server."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Protocol, cast
from urllib.parse import quote

from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.records_pb2 import LocalResource


class Source(Protocol):
    @property
    def changed_at(self) -> int | None:
        """In ms. None if it is not compared."""

    def children(self) -> "Iterator[tuple[str, Source]] | None":
        """None for a file."""

    def open(self) -> IO[bytes]: ...


def host_of(url: LocalResource.Url) -> str:
    return site.address(url.host, url.port) if url.port > 0 else url.host


def shown(url: LocalResource.Url) -> str:
    """Without its password, if it has one."""
    return f"{url.scheme or 'file'}://{host_of(url)}{url.file}"


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._left = filter(len, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(left))
        buffer[:size], self._left = left[:size], left[size:]
        return size


def streamed(chunks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Chunks(chunks))


class Web:
    changed_at = None  # As on Hadoop, a web server's time is not compared.

    def __init__(self, url: LocalResource.Url) -> None:
        self._url = f"{url.scheme}://{f'{url.user_info}@' if url.user_info else ''}{host_of(url)}{quote(url.file)}"

    def children(self) -> None:
        return None

    def open(self) -> IO[bytes]:
        import fsspec

        return cast(IO[bytes], fsspec.filesystem("http", encoded=True).open(self._url, "rb", block_size=0))
