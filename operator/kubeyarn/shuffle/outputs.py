"""Keeps map outputs on this node's disk: a folder for each application, with its secret and a file for each map."""

import asyncio
import logging
import os
import shutil
import tempfile
import uuid
from collections import Counter
from collections.abc import AsyncIterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop.shuffle import COUNT, ENTRY, Partition

log = logging.getLogger(__name__)

_SECRET, _PART = ".secret", ".part"


class Full(Exception):
    """There is no space for a map's output. The message says which limit was reached."""


class Segment(NamedTuple):
    """Where one partition's data starts in a map's file."""

    path: Path
    start: int
    partition: Partition


class Outputs:
    """The stored map outputs. When space runs out, those of the namespace that uses most are evicted."""

    def __init__(self, folder: Path, size: int, spare: float) -> None:
        """`size` is the limit in bytes, and `spare` is the share of the disk that stays free."""
        self._folder = folder
        self._size, self._spare = size, spare
        self._arriving_bytes = 0
        self._secrets: dict[ApplicationId, bytes] = {}
        self._used: Counter[ApplicationId] = Counter()
        self.namespaces: dict[ApplicationId, str] = {}  # This has only those that the operator has named so far.
        self._arriving: Counter[Path] = Counter()
        self._arrived = asyncio.Condition()
        # What an earlier run of this container left is still wanted.
        for each in list(folder.iterdir()):
            if each.name.startswith(_PART) or not (each / _SECRET).exists():
                shutil.rmtree(each, ignore_errors=True)
                continue
            application = ApplicationId.parse(each.name)
            for part in each.glob(f"{_PART}*"):
                part.unlink()
            self._secrets[application] = (each / _SECRET).read_bytes()
            self._used[application] = sum(file.stat().st_size for file in each.glob("[!.]*"))

    @property
    def applications(self) -> list[ApplicationId]:
        return list(self._secrets)

    def secret(self, application: ApplicationId) -> bytes | None:
        return self._secrets.get(application)

    async def open(self, application: ApplicationId, secret: bytes) -> None:
        """Makes an application's folder, and empties it if the secret is new.

        An id can be used again once its application is deleted, and another secret must not open the old maps.
        """
        if self._secrets.get(application, secret) != secret:
            await self.remove(application)
        if application not in self._secrets:
            (folder := self._folder / str(application)).mkdir(exist_ok=True)
            (folder / _SECRET).write_bytes(secret)
            self._secrets[application] = secret

    async def remove(self, application: ApplicationId) -> None:
        """Removes an application's folder. It creates nothing on the way, since the disk may be full."""
        if application in self._secrets:
            doomed = (self._folder / str(application)).rename(self._folder / f"{_PART}{uuid.uuid4()}")
            del self._secrets[application], self._used[application]
            self.namespaces.pop(application, None)
            await asyncio.to_thread(shutil.rmtree, doomed)

    def _why_full(self, length: int) -> str:
        """Says why `length` more bytes do not fit, or gives "" if they do."""
        if self._used.total() + self._arriving_bytes + length > self._size:
            return f"this node keeps at most {self._size // 2**20} MiB of map output; raise the chart's shuffle.sizeGi"
        disk = shutil.disk_usage(self._folder)
        is_low = disk.free - length < disk.total * self._spare
        return f"less than {self._spare:.0%} of this node's disk would be free (shuffle.sparePercent)" if is_low else ""

    def _next_to_evict(self, application: ApplicationId, length: int) -> ApplicationId | None:
        """Picks the largest application of the namespace that would use most. Gives None if that is the uploader."""
        sizes, shares = self._used + Counter({application: length}), Counter[object]()
        for each, size in sizes.items():
            shares[self.namespaces.get(each, each)] += size
        largest = max(
            sizes, key=lambda each: (shares[self.namespaces.get(each, each)], sizes[each], each == application)
        )
        return None if largest == application else largest

    def _evict(self, application: ApplicationId, more: int, length: int) -> None:
        """Removes other applications' maps until `more` bytes of a map of this length fit, or raises Full.

        MapReduce runs again the maps whose output has gone.
        """
        while why := self._why_full(more):
            # If others have filled the disk, no removal of ours would help.
            largest = self._next_to_evict(application, length)
            is_of_use = largest is not None and not self._why_full(more - self._used[largest])
            if largest is None or not is_of_use or (path := _any_map(self._folder / str(largest))) is None:
                raise Full(why)
            self._used[largest] -= path.stat().st_size
            path.unlink()
            log.info("Removed %s of %s, which holds most here, to free space", path.name, largest)

    async def store(self, application: ApplicationId, name: str, length: int, chunks: AsyncIterable[bytes]) -> None:
        """Stores a map. Space is counted as the bytes arrive, so a length that is only announced keeps nobody out."""
        path, taken = self._folder / str(application) / name, 0
        if path.exists():
            return  # The answer to an earlier try was lost.
        if (why := self._why_full(length)) and self._next_to_evict(application, length) is None:
            raise Full(why)
        self._arriving[path] += 1
        try:
            with tempfile.NamedTemporaryFile(dir=path.parent, prefix=_PART) as part:
                async for chunk in chunks:
                    self._evict(application, len(chunk), length)
                    taken += len(chunk)
                    self._arriving_bytes += len(chunk)
                    await asyncio.to_thread(part.write, chunk)
                part.flush()
                with suppress(FileExistsError):
                    os.link(part.name, path)  # It fails if the application was removed meanwhile.
                    self._used[application] += taken
        finally:
            self._arriving_bytes -= taken
            self._arriving -= Counter([path])
            async with self._arrived:
                self._arrived.notify_all()

    def is_arriving(self, application: ApplicationId, name: str) -> bool:
        return self._folder / str(application) / name in self._arriving

    async def find(self, application: ApplicationId, name: str, reduce: int) -> Segment:
        """Finds a partition, and waits if the map has not come. Raises ValueError if it has no such partition."""
        path = self._folder / str(application) / name
        async with self._arrived:
            await self._arrived.wait_for(path.exists)
        return await asyncio.to_thread(_segment, path, reduce)


def _any_map(folder: Path) -> Path | None:
    with os.scandir(folder) as entries:
        return next((Path(each) for each in entries if not each.name.startswith(".")), None)


def _segment(path: Path, reduce: int) -> Segment:
    with path.open("rb") as file:
        count, size = int.from_bytes(file.read(COUNT.size)), os.fstat(file.fileno()).st_size
        data = COUNT.size + count * ENTRY.size
        if reduce >= count or data > size:
            raise ValueError(f"{path.name} has no partition {reduce}")
        partition = Partition(*ENTRY.unpack(os.pread(file.fileno(), ENTRY.size, COUNT.size + reduce * ENTRY.size)))
    if min(partition) < 0 or data + partition.offset + partition.length > size:
        raise ValueError(f"the index of {path.name} points outside its data")
    return Segment(path, data + partition.offset, partition)
