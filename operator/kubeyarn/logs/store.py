"""Keeps objects on a volume or in an object store, within a total size and an age.

When the store is full, logs are evicted from the namespace that uses most, so one tenant cannot push out another's.
"""

import asyncio
import json
import logging
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING
from urllib.parse import urlsplit

from obstore.exceptions import BaseError
from obstore.store import LocalStore, ObjectStore, from_url

from kubeyarn import s3
from kubeyarn.core.records.logs import ABOUT
from kubeyarn.logs.parts import Part, logs_in, path_of

if TYPE_CHECKING:
    from obstore import GetResult, ObjectMeta

log = logging.getLogger(__name__)

# Only objects under this prefix are counted and removed. A later layout would get another prefix.
LAYOUT = "v1"
FAILURES = (BaseError, OSError)
# An application with more than a tenth of the store loses a hundredth at a time, and not all its logs at once.
LARGE, TRIMMED = 0.1, 0.01


class Full(Exception):
    """The store will never take this, whatever it evicts."""


@dataclass(slots=True)
class _Folder:
    """What is known of one application's folder."""

    size: int = 0
    changed_at: float = 0
    about: int = 0  # This is the hash of the about.json that was last written.
    owner: tuple[str, str] | None = None  # These are the application's namespace and user.


def _folder_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def _is_about(path: str) -> bool:
    return path == f"{_folder_of(path)}/{ABOUT}"


def _owner_in(about: bytes) -> tuple[str, str]:
    fields = json.loads(about)
    return sys.intern(fields.get("namespace", "")), sys.intern(fields.get("user", ""))


def _open(place: str) -> ObjectStore:
    if "://" not in place:
        return LocalStore(place, automatic_cleanup=True, mkdir=True)
    url = urlsplit(place)
    if url.scheme == "s3" and (region := s3.region_of(url.netloc)):
        return from_url(place, region=region)
    return from_url(place)


class LogStore:
    """Reads and writes the objects, and counts how much each application uses."""

    def __init__(self, url: str, size: int, seconds: float, taken: Callable[[], int] = lambda: 0) -> None:
        """`url` may be a folder's path. The store keeps at most `size` bytes, each for at most `seconds`.

        `taken` says how many of those bytes the history has now, if that is on the same volume.
        """
        self._taken = taken
        self._objects = _open(f"{url.rstrip('/')}/{LAYOUT}")
        self._size, self._seconds = size, seconds
        self._folders: defaultdict[str, _Folder] = defaultdict(_Folder)
        self._used = 0
        self._evicting = asyncio.Lock()

    async def listing(self, prefix: str | None) -> "list[ObjectMeta]":
        return list(await self._objects.list(prefix).collect_async())

    async def abouts(self, application: str) -> "list[ObjectMeta]":
        """Lists the about.json of each application that has had this id."""
        folders = (await self._objects.list_with_delimiter_async(application))["common_prefixes"]
        return [about for each in folders for about in (await self._objects.list_with_delimiter_async(each))["objects"]]

    async def get(self, path: str, start: int, end: int) -> "GetResult":
        return await self._objects.get_async(path, options={"range": (start, end)})

    async def read(self, path: str) -> bytes:
        return bytes(await (await self._objects.get_async(path)).bytes_async())

    async def describe(self, name: str, about: bytes) -> None:
        """Writes an application's about.json, unless it is unchanged.

        It comes with each piece of a console, since a folder can be evicted while its application still runs.
        """
        if self._folders[name].about != hash(about):
            await self._objects.put_async(f"{name}/{ABOUT}", about)
            self._folders[name].about, self._folders[name].owner = hash(about), _owner_in(about)

    async def put(self, path: str, content: IO[bytes] | bytes, size: int) -> None:
        await self._evict(name := _folder_of(path), size - await self._size_of(path))
        size -= await self._size_of(path)  # The object that it replaces may just have been evicted.
        await self._objects.put_async(path, content, max_concurrency=2)
        self._count(name, size)
        self._folders[name].changed_at = time.time()

    async def mark(self, path: str, content: bytes | None) -> None:
        """Writes the few bytes that say how far a log has come, which evict nothing. None removes the mark."""
        with suppress(FileNotFoundError):
            await (self._objects.delete_async(path) if content is None else self._objects.put_async(path, content))

    async def remove(self, parts: Sequence[Part]) -> None:
        for part in parts:
            with suppress(FileNotFoundError):
                await self._objects.delete_async(part.path)
                self._count(_folder_of(part.path), -part.size)

    async def _size_of(self, path: str) -> int:
        with suppress(FileNotFoundError):
            return (await self._objects.head_async(path))["size"]
        return 0

    def _count(self, name: str, size: int) -> None:
        self._folders[name].size += size
        self._used += size

    async def _evict(self, writer: str, size: int) -> None:
        """Removes logs until `size` more bytes fit in the folder `writer`."""
        if size > (most := self._size - self._taken()):
            raise Full(f"the store holds at most {most // 2**20} MiB; raise logs.sizeGi")
        async with self._evicting:
            while (excess := self._used + size - most) > 0:
                name = self._next_to_evict(writer, size)
                if name == writer or self._folders[name].size > max(excess, LARGE * self._size):
                    await self._trim(name, max(excess, TRIMMED * self._size))
                else:
                    await self._objects.delete_async([each["path"] for each in await self.listing(name)])
                    self._used -= self._folders.pop(name).size
                    log.info("Removed the logs of %s, to free space", name)

    def _next_to_evict(self, writer: str, size: int) -> str:
        """Picks the namespace that would use most, then its user likewise, then the folder written longest ago."""
        users, namespaces = Counter({self._folders[writer].owner or ("", ""): size}), Counter[str]()
        for folder in self._folders.values():
            users[folder.owner or ("", "")] += folder.size
        for (namespace, _), used in users.items():
            namespaces[namespace] += used

        def rank(name: str) -> tuple[int, int, bool, float]:
            owner = self._folders[name].owner or ("", "")
            return -namespaces[owner[0]], -users[owner], name == writer, self._folders[name].changed_at

        return min((name for name, folder in self._folders.items() if folder.size > 0), key=rank)

    async def _trim(self, name: str, size: float) -> None:
        """Removes an application's oldest parts. An empty part stays at a log's end, to show how much is missing."""
        objects = await self.listing(name)
        times = {each["path"]: each["last_modified"] for each in objects}
        found = ((part, file, each) for file, each in logs_in(objects).items() for part in each.parts)
        for part, file, whole in sorted(found, key=lambda each: (times[each[0].path], each[0].offset)):
            if size <= 0:
                return
            if part.size and not _is_about(file):
                if part.end == whole.end:
                    await self.mark(path_of(file, part.end), b"")
                await self.remove([part])
                size -= part.size
        self._count(name, -self._folders[name].size)  # Nothing is left, whatever was counted.

    async def sweep(self) -> None:
        """Removes what is too old, and counts the rest anew. Uploads may go on meanwhile."""
        began, old, folders = time.time(), [], defaultdict[str, _Folder](_Folder)
        async for page in self._objects.list(chunk_size=1000):
            for each in page:
                if (changed_at := each["last_modified"].timestamp()) < began - self._seconds:
                    old.append(each["path"])
                else:
                    folder = folders[_folder_of(each["path"])]
                    folder.size += 0 if _is_about(each["path"]) else each["size"]
                    folder.changed_at = max(folder.changed_at, changed_at)
        async with self._evicting:
            for name, known in self._folders.items():
                if known.changed_at >= began:
                    folders[name] = _Folder(max(known.size, folders[name].size), known.changed_at)
                if name in folders:
                    folders[name].owner = known.owner
            self._folders, self._used = folders, sum(each.size for each in folders.values())
        await self._objects.delete_async(
            [each for each in old if not (_is_about(each) and _folder_of(each) in folders)]
        )
        for name, folder in list(folders.items()):
            with suppress(FileNotFoundError):
                folder.owner = folder.owner or _owner_in(await self.read(f"{name}/{ABOUT}"))
        log.info("Counted %d MiB of logs, of %d applications", self._used // 2**20, len(folders))
