"""Adds a piece to a log, and drops the oldest parts past its container's bound."""

import asyncio
from weakref import WeakValueDictionary

from kubeyarn.core.records import logs
from kubeyarn.logs.parts import Log, logs_in, path_of
from kubeyarn.logs.store import Full, LogStore

# A smaller part is written again with the new piece, so that a log that grows slowly does not have countless parts.
SMALL_PART = 2**18
# Rotation gives an agent's 256 files new names as time goes by.
MAX_FILES = 1024


class Appender:
    def __init__(self, store: LogStore, most: int) -> None:
        """`most` is for a console, and again for a container's other files together."""
        self._store, self._most = store, most
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def append(self, file: str, offset: int, piece: bytes) -> None:
        """A piece that comes twice is taken once."""
        log_folder, is_console = file.rpartition("/")[0], file.endswith(f"/{logs.CONSOLE}")
        async with self._turns.setdefault(file if is_console else log_folder, asyncio.Lock()):
            found = logs_in(await self._store.listing(log_folder))
            beside = {path: each for path, each in found.items() if path.endswith(f"/{logs.CONSOLE}") == is_console}
            is_ours = file.endswith((f"/{logs.LEFT_OUT}", f"/{logs.UNFINISHED}"))
            if file not in beside and len(beside) >= MAX_FILES and not is_ours:
                raise Full(f"a container may keep at most {MAX_FILES} files")
            log = beside.setdefault(file, Log())
            offset, piece = max(offset, log.end), piece[max(log.end - offset, 0) :]
            if piece or not log.parts or offset > log.end:
                await self._write(file, log, offset, piece)
                await self._trim(beside, file, len(piece))

    async def _write(self, file: str, log: Log, offset: int, piece: bytes) -> None:
        if log.parts and offset == log.end and (last := log.parts[-1]).size < SMALL_PART:
            offset, piece = last.offset, await self._store.read(last.path) + piece
            log.parts[-1] = last._replace(size=0)  # It is the new part now, and must not be dropped as an old one.
        await self._store.put(path_of(file, offset), piece, len(piece))

    async def _trim(self, beside: dict[str, Log], written: str, added: int) -> None:
        """The largest gives way. Each keeps its last part, which has how the container ended."""
        held = {path: each.stored + (added if path == written else 0) for path, each in beside.items()}
        spare = {path: each.parts if path == written else each.parts[:-1] for path, each in beside.items()}
        spare = {path: [part for part in parts if part.size] for path, parts in spare.items()}
        while sum(held.values()) > self._most and any(spare.values()):
            largest = max((path for path in spare if spare[path]), key=held.__getitem__)
            await self._store.remove([oldest := spare[largest].pop(0)])
            held[largest] -= oldest.size
