"""Appends a piece to a log, and drops the oldest parts once the container is over its limit."""

import asyncio
from weakref import WeakValueDictionary

from kubeyarn.core.records import logs
from kubeyarn.logs.parts import Log, logs_in, path_of
from kubeyarn.logs.store import Full, LogStore

# A smaller part is written again with the new piece, so that a log that grows slowly does not have countless parts.
SMALL_PART = 2**18
# An agent sends at most 256 files at a time, but rotation gives them new names as time goes by.
MAX_FILES = 1024


class Appender:
    """Appends to logs, one piece at a time for the logs that share a limit."""

    def __init__(self, store: LogStore, most: int) -> None:
        """`most` is the limit in bytes for a console, and again for a container's other files together."""
        self._store, self._most = store, most
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def append(self, file: str, offset: int, piece: bytes) -> None:
        """Stores a piece at its offset. Bytes that the log already has are skipped, so a sender may safely retry."""
        log_folder, is_console = file.rpartition("/")[0], file.endswith(f"/{logs.CONSOLE}")
        async with self._locks.setdefault(file if is_console else log_folder, asyncio.Lock()):
            found = logs_in(await self._store.listing(log_folder))
            siblings = {path: each for path, each in found.items() if path.endswith(f"/{logs.CONSOLE}") == is_console}
            is_ours = file.endswith((f"/{logs.LEFT_OUT}", f"/{logs.UNFINISHED}"))
            if file not in siblings and len(siblings) >= MAX_FILES and not is_ours:
                raise Full(f"a container may keep at most {MAX_FILES} files")
            log = siblings.setdefault(file, Log())
            offset, piece = max(offset, log.end), piece[max(log.end - offset, 0) :]
            if piece or not log.parts or offset > log.end:
                await self._write(file, log, offset, piece)
                await self._trim(siblings, file, len(piece))

    async def _write(self, file: str, log: Log, offset: int, piece: bytes) -> None:
        if log.parts and offset == log.end and (last := log.parts[-1]).size < SMALL_PART:
            offset, piece = last.offset, await self._store.read(last.path) + piece
            log.parts[-1] = last._replace(size=0)  # It is the new part now, and must not be dropped as an old one.
        await self._store.put(path_of(file, offset), piece, len(piece))

    async def _trim(self, siblings: dict[str, Log], written: str, added: int) -> None:
        """Drops the oldest parts of the largest log. Each log keeps its last part, which shows how it ended."""
        sizes = {path: each.stored + (added if path == written else 0) for path, each in siblings.items()}
        spare = {path: each.parts if path == written else each.parts[:-1] for path, each in siblings.items()}
        spare = {path: [part for part in parts if part.size] for path, parts in spare.items()}
        while sum(sizes.values()) > self._most and any(spare.values()):
            largest = max((path for path in spare if spare[path]), key=sizes.__getitem__)
            await self._store.remove([oldest := spare[largest].pop(0)])
            sizes[largest] -= oldest.size
