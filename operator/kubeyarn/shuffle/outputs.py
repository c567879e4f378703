"""The map outputs on this node's disk: a folder for each application, with its secret and a file for each map."""

import asyncio
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import AsyncIterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kubeyarn.core.ids import ApplicationId
from kubeyarn.hadoop.shuffle import COUNT, ENTRY, Partition

_SECRET, _PART = ".secret", ".part"


class Full(Exception): ...


class Slice(NamedTuple):
    path: Path
    start: int
    partition: Partition


class Outputs:
    def __init__(self, folder: Path, size: int) -> None:
        self._folder = folder
        self._size = size
        self._secrets: dict[ApplicationId, bytes] = {}
        self._used: Counter[ApplicationId] = Counter()
        self._arriving: Counter[Path] = Counter()
        self._arrived = asyncio.Condition()
        # What an earlier run of this container left is still wanted.
        for each in list(folder.iterdir()):
            if not (each / _SECRET).exists():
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
        """An id can be used again once its application is deleted, and another secret must not open the old maps."""
        if self._secrets.get(application, secret) != secret:
            await self.remove(application)
        if application not in self._secrets:
            (folder := self._folder / str(application)).mkdir(exist_ok=True)
            (folder / _SECRET).write_bytes(secret)
            self._secrets[application] = secret

    async def remove(self, application: ApplicationId) -> None:
        if self._secrets.pop(application, None) is None:
            return
        del self._used[application]
        doomed = Path(tempfile.mkdtemp(dir=self._folder))
        (self._folder / str(application)).rename(doomed / "maps")
        await asyncio.to_thread(shutil.rmtree, doomed)

    async def store(self, application: ApplicationId, name: str, length: int, chunks: AsyncIterable[bytes]) -> None:
        path = self._folder / str(application) / name
        if path.exists():
            return  # The answer to an earlier try was lost.
        if self._used.total() + length > self._size:
            raise Full(
                f"this node keeps at most {self._size // 2**20} MiB of map output; raise the chart's shuffle.sizeGi"
            )
        self._used[application] += length
        self._arriving[path] += 1
        try:
            with tempfile.NamedTemporaryFile(dir=path.parent, prefix=_PART) as part:
                async for chunk in chunks:
                    await asyncio.to_thread(part.write, chunk)
                part.flush()
                with suppress(FileExistsError):
                    os.link(part.name, path)
                    length = 0
        finally:
            if application in self._used:
                self._used[application] -= length
            self._arriving -= Counter([path])
            async with self._arrived:
                self._arrived.notify_all()

    def is_arriving(self, application: ApplicationId, name: str) -> bool:
        return self._folder / str(application) / name in self._arriving

    async def find(self, application: ApplicationId, name: str, reduce: int) -> Slice:
        """Waits for a map that has not come. Raises ValueError if it has no such partition."""
        path = self._folder / str(application) / name
        async with self._arrived:
            await self._arrived.wait_for(path.exists)
        return await asyncio.to_thread(_slice, path, reduce)


def _slice(path: Path, reduce: int) -> Slice:
    with path.open("rb") as file:
        count, size = int.from_bytes(file.read(COUNT.size)), os.fstat(file.fileno()).st_size
        data = COUNT.size + count * ENTRY.size
        if reduce >= count or data > size:
            raise ValueError(f"{path.name} has no partition {reduce}")
        partition = Partition(*ENTRY.unpack(os.pread(file.fileno(), ENTRY.size, COUNT.size + reduce * ENTRY.size)))
    if min(partition) < 0 or data + partition.offset + partition.length > size:
        raise ValueError(f"the index of {path.name} points outside its data")
    return Slice(path, data + partition.offset, partition)
