"""Logs on a volume or in an object store, within a size and an age."""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from obstore.exceptions import BaseError
from obstore.store import LocalStore, from_url

from kubeyarn.core.logs import ABOUT

if TYPE_CHECKING:
    from obstore import GetResult, ObjectMeta

log = logging.getLogger(__name__)

# Only what is under this is ours to count and remove. A later layout gets another.
LAYOUT = "v1"
FAILURES = (BaseError, OSError)


class Full(Exception): ...


@dataclass
class _Folder:
    size: int = 0
    changed_at: float = 0
    about: bytes = b""


def _folder_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


class LogStore:
    def __init__(self, url: str, size: int, seconds: float) -> None:
        """`url` may be a folder's path."""
        place = f"{url.rstrip('/')}/{LAYOUT}"
        self._objects = from_url(place) if "://" in url else LocalStore(place, automatic_cleanup=True, mkdir=True)
        self._size, self._seconds = size, seconds
        self._folders: defaultdict[str, _Folder] = defaultdict(_Folder)
        self._used = 0
        self._making_room = asyncio.Lock()

    async def listing(self, prefix: str | None) -> "list[ObjectMeta]":
        return list(await self._objects.list(prefix).collect_async())

    async def abouts(self, application: str) -> "list[ObjectMeta]":
        folders = (await self._objects.list_with_delimiter_async(application))["common_prefixes"]
        return [about for each in folders for about in (await self._objects.list_with_delimiter_async(each))["objects"]]

    async def get(self, path: str, offset: int) -> "GetResult":
        return await self._objects.get_async(path, options={"range": {"offset": offset}} if offset else {})

    async def describe(self, folder: str, about: bytes) -> None:
        """It comes with each container, since a folder can be removed while its application lives."""
        if self._folders[folder].about != about:
            await self._objects.put_async(f"{folder}/{ABOUT}", about)
            self._folders[folder].about = about

    async def put(self, path: str, file: IO[bytes], size: int) -> None:
        with suppress(FileNotFoundError):
            size -= (await self._objects.head_async(path))["size"]  # An agent can put a file again.
        await self._make_room(name := _folder_of(path), size)
        await self._objects.put_async(path, file, max_concurrency=2)
        folder = self._folders[name]
        folder.size, folder.changed_at = folder.size + size, time.time()
        self._used += size

    async def _make_room(self, keep: str, size: int) -> None:
        async with self._making_room:
            if self._folders[keep].size + size > self._size:
                raise Full(f"one application's logs may take at most {self._size // 2**20} MiB; raise logs.sizeGi")
            if self._used + size <= self._size:
                return
            others = (name for name, folder in self._folders.items() if name != keep and folder.size)
            for name in sorted(others, key=lambda name: self._folders[name].changed_at):
                await self._objects.delete_async([each["path"] for each in await self.listing(name)])
                self._used -= self._folders.pop(name).size
                log.info("Removed the logs of %s, to make room", name)
                if self._used + size <= self._size:
                    return

    async def sweep(self) -> None:
        """Removes what is too old, and counts the rest anew. Files may come meanwhile."""
        began, old, folders = time.time(), [], defaultdict[str, _Folder](_Folder)
        async for page in self._objects.list(chunk_size=1000):
            for each in page:
                if (changed_at := each["last_modified"].timestamp()) < began - self._seconds:
                    old.append(each["path"])
                else:
                    folder = folders[_folder_of(each["path"])]
                    folder.size += 0 if _is_about(each["path"]) else each["size"]
                    folder.changed_at = max(folder.changed_at, changed_at)
        async with self._making_room:
            for name, known in self._folders.items():
                if known.changed_at >= began:
                    folders[name] = _Folder(max(known.size, folders[name].size), known.changed_at)
            self._folders, self._used = folders, sum(each.size for each in folders.values())
        await self._objects.delete_async(
            [each for each in old if not (_is_about(each) and _folder_of(each) in folders)]
        )


def _is_about(path: str) -> bool:
    return path == f"{_folder_of(path)}/{ABOUT}"
