"""Keeps the local resources that the pod's containers have used, so that each is fetched only once.

As on a NodeManager, a container may add files to an unpacked archive. Samza's start script does that.
"""

import asyncio
import os
import shutil
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kubeyarn.hadoop.proto.own_pb2 import Assignment, Fetches
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext, LocalResource

# As on a NodeManager, two resources are the same if they have the same URL, time, type and pattern.
_Key = tuple[bytes, int, int, str]
# A file's size and time show whether a container has written to it. An unpacked archive has neither.
_Version = tuple[int, ...]


class FetchFailed(Exception):
    """A local resource could not be fetched. The message says which, and why."""


@dataclass
class _Entry:
    """One resource. It has a numbered folder to itself, and keeps its source's name there."""

    path: Path
    version: _Version | None = None  # It is set once the resource is fetched.
    size: int | None = None  # It is measured only when a container does not use it.

    @property
    def is_fetched(self) -> bool:
        return self.version is not None


def _key_of(resource: LocalResource) -> _Key:
    return resource.resource.SerializeToString(), resource.timestamp, resource.type, resource.pattern


def _version_of(path: Path) -> _Version | None:
    try:
        found = path.lstat()
    except OSError:
        return None
    return () if stat.S_ISDIR(found.st_mode) else (found.st_size, found.st_mtime_ns)


def _size_of(folder: Path) -> int:
    """Adds up the files that the agent can see. A container may have left some that it cannot."""
    size = 0
    for parent, folders, files in os.walk(folder):  # `rglob` would raise if a folder is deleted during the walk.
        for name in (*folders, *files):
            with suppress(OSError):
                size += Path(parent, name).lstat().st_size
    return size


class FileCache:
    """Fetches resources by running the localizer, and removes the least recently used ones when they take too much."""

    def __init__(self, folder: Path, mounts: Path, configuration: Path | None) -> None:
        self._folder = folder
        self._arguments = [str(each) for each in (mounts, configuration) if each]
        self._entries: dict[_Key, _Entry] = {}  # The least recently used comes first.
        self._numbers = count(10)

    async def get(self, launch: LaunchContext, assignment: Assignment) -> dict[str, Path]:
        """Gives the path of each resource by its link name. Unused ones are kept up to `cache_bytes` in all."""
        resources = launch.local_resources
        keys = {link: _key_of(resources[link]) for link in sorted(resources)}
        await self._remove_unused(set(keys.values()), assignment.cache_bytes)
        for link, key in keys.items():
            self._entries[key] = self._entries.pop(key) if key in self._entries else self._new_entry(resources[link])
        entries = {link: self._entries[key] for link, key in keys.items()}
        if lacking := {entry.path: link for link, entry in entries.items() if not entry.is_fetched}:
            fetches = (
                Fetches.Fetch(resource=resources[link], link=link, target=str(path)) for path, link in lacking.items()
            )
            wanted = Fetches(fetches=fetches, tokens=launch.tokens, kms_authority=assignment.kms_authority)
            await self._fetch(wanted, assignment.user)
        for entry in entries.values():
            entry.version = _version_of(entry.path)
        return {link: entry.path for link, entry in entries.items()}

    def _new_entry(self, resource: LocalResource) -> _Entry:
        name = Path(resource.resource.file).name
        return _Entry(self._folder / str(next(self._numbers)) / ("resource" if name in ("", "..") else name))

    async def _remove_unused(self, wanted: set[_Key], most: int) -> None:
        """Drops what is not whole, as after a failed fetch, and what does not fit in `most` bytes."""
        for key, entry in reversed(list(self._entries.items())):
            if _version_of(entry.path) != entry.version:  # A container has changed it or removed it.
                entry.version = entry.size = None
            if entry.is_fetched and key in wanted:
                continue
            if entry.is_fetched and entry.size is None:
                entry.size = await asyncio.to_thread(_size_of, entry.path.parent)
            if entry.size is not None and entry.size <= most:
                most -= entry.size
            else:
                del self._entries[key]
                await asyncio.to_thread(shutil.rmtree, entry.path.parent, ignore_errors=True)

    async def _fetch(self, fetches: Fetches, user: str) -> None:
        fetcher = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "kubeyarn.agent.localizer.fetch", *self._arguments),
            stdin=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            env=os.environ | {"HADOOP_USER_NAME": user},
        )
        try:
            _, errors = await fetcher.communicate(fetches.SerializeToString())
        finally:
            with suppress(ProcessLookupError):
                fetcher.kill()
        if code := fetcher.returncode:
            raise FetchFailed(
                errors.decode(errors="replace") or f"fetching ended with {code}; raise hadoop.agentMemory"
            )
