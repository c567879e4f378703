"""Opens the URL of a local resource through fsspec."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast
from urllib.parse import quote

import fsspec

from kubeyarn.hadoop import site
from kubeyarn.hadoop.proto.records_pb2 import LocalResource

MAX_LINKS = 40
MAX_DEPTH = 64
_WEB = ("http", "https")


def _host(url: LocalResource.Url) -> str:
    return site.address(url.host, url.port) if url.port > 0 else url.host


def shown(url: LocalResource.Url) -> str:
    """Without its password, if it has one."""
    return f"{url.scheme or 'file'}://{_host(url)}{url.file}"


class Mounted:
    """A path on the volumes that `main` mounts. The agent has those under `root`, and its own token outside it."""

    def __init__(self, root: Path, path: Path, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(f"its folders nest more than {MAX_DEPTH} deep")
        self._files = fsspec.filesystem("file")
        self._root, self._path, self._depth = root, path, depth
        self._real = self._resolve()
        if not self._real.exists():
            raise FileNotFoundError(f"{path} does not exist on a volume that the pod template mounts in `main`")

    def _resolve(self) -> Path:
        """Follows links as `main` would, to whom `root` is the top."""
        real, left, links = self._root, list(self._path.parts), 0
        while left:
            part = left.pop(0)
            if part.startswith("/") or (part == ".." and real == self._root):
                real = self._root
            elif part == "..":
                real = real.parent
            elif not (real / part).is_symlink():
                real /= part
            elif (links := links + 1) > MAX_LINKS:
                raise OSError(f"{self._path} has too many levels of links")
            else:
                left[:0] = (real / part).readlink().parts
        return real

    @property
    def changed_at(self) -> int | None:
        return self._real.stat().st_mtime_ns // 10**6

    def children(self) -> Iterator[tuple[str, "Mounted"]] | None:
        if not self._real.is_dir():
            return None
        names = sorted(each.name for each in self._real.iterdir())
        return ((name, Mounted(self._root, self._path / name, self._depth + 1)) for name in names)

    def open(self) -> IO[bytes]:
        if not self._real.is_file():
            raise OSError(f"{self._path} is not a plain file")
        file = self._files.open(str(self._real), "rb")
        # Someone on a shared volume could have put a link in its way since it was resolved.
        if not Path(os.path.realpath(f"/proc/self/fd/{file.fileno()}")).is_relative_to(self._root):
            raise PermissionError(f"{self._path} leads outside the mounted volumes")
        return cast(IO[bytes], file)


class Web:
    changed_at = None  # As on Hadoop, a web server's time is not compared.

    def __init__(self, url: LocalResource.Url) -> None:
        self._url = f"{url.scheme}://{f'{url.user_info}@' if url.user_info else ''}{_host(url)}{quote(url.file)}"

    def children(self) -> None:
        return None

    def open(self) -> IO[bytes]:
        return cast(IO[bytes], fsspec.filesystem("http", encoded=True).open(self._url, "rb", block_size=0))


def source_of(url: LocalResource.Url, mounts: Path) -> Mounted | Web:
    if url.scheme in ("", "file"):
        return Mounted(mounts.resolve(), Path("/", url.file))
    if url.scheme in _WEB:
        return Web(url)
    raise ValueError(f"the scheme {url.scheme} is not supported; use file on a shared volume, http or https")
