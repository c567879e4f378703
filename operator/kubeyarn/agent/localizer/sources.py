"""Says what the localizer needs of a file or a folder, and implements the simplest kind, a file on a web server."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Protocol, cast
from urllib.parse import quote

from kubeyarn.agent.configuration import Configuration
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.records_pb2 import LocalResource
from kubeyarn.hadoop.security.tokens import Credentials


@dataclass(frozen=True, eq=False)
class Access:
    """What a container brings along to reach its file systems."""

    configuration: Configuration
    credentials: Credentials
    kms_authority: str = ""


class Source(Protocol):
    """A file or a folder on any file system."""

    @property
    def changed_at(self) -> int | None:
        """The time of its last change in milliseconds, or None if that is not compared with the expected time."""

    def children(self) -> "Iterator[tuple[str, Source]] | None":
        """Gives a folder's entries with their names, or None for a file."""

    def open(self) -> IO[bytes]: ...


def host_of(url: LocalResource.Url) -> str:
    return site.address(url.host, url.port) if url.port > 0 else url.host


def shown(url: LocalResource.Url) -> str:
    """Gives the URL for a message, without any password."""
    container = f"{url.user_info}@" if url.scheme.startswith("abfs") and url.user_info else ""
    return f"{url.scheme or 'file'}://{container}{host_of(url)}{url.file}"


class _Chunks(io.RawIOBase):
    """Makes a readable stream of an iterable of chunks."""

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
    """A file on an HTTP or HTTPS server."""

    changed_at = None  # As on Hadoop, a web server's time is not compared.

    def __init__(self, url: LocalResource.Url) -> None:
        self._url = f"{url.scheme}://{f'{url.user_info}@' if url.user_info else ''}{host_of(url)}{quote(url.file)}"

    def children(self) -> None:
        return None

    def open(self) -> IO[bytes]:
        import fsspec

        web = fsspec.filesystem("http", encoded=True, client_kwargs={"trust_env": True})  # It obeys HTTPS_PROXY.
        return cast(IO[bytes], web.open(self._url, "rb", block_size=0))
