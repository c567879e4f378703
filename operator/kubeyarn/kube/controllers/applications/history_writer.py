"""Sends records to the history store in order, and holds them while it is away."""

import asyncio
import logging
import time
from collections import deque
from itertools import accumulate, takewhile

import msgspec

from kubeyarn.history.client import History
from kubeyarn.history.records import Record
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.logs.archive import Full, Unavailable

log = logging.getLogger(__name__)

# MAX_BYTES holds about 50,000 endings. Once that much waits, only applications' own records are still taken, up to
# MAX_BYTES_WITH_APPLICATIONS, which is about 5,000 more.
MAX_BYTES, MAX_BYTES_WITH_APPLICATIONS = 16 * 2**20, 32 * 2**20
BATCH_BYTES = 2**18
GATHER_SECONDS, LAST_RETRY_SECONDS = 0.1, 5
# This position counts as stored from the start, so nobody waits for a record that has it.
STORED = 0


class HistoryWriter:
    """Numbers the records as they come. A caller keeps that position, to wait until its record is stored."""

    def __init__(self, history: History) -> None:
        self.lost = 0
        self._history = history
        self._unsent: deque[tuple[bytes, float]] = deque()  # Each has the time at which it came.
        self._bytes = self._stored = 0
        self._has_unsent = asyncio.Event()

    @property
    def delay(self) -> float:
        """For how long the oldest record has waited."""
        return time.monotonic() - self._unsent[0][1] if self._unsent else 0

    def put(self, record: Record, *, most: int = MAX_BYTES) -> int:
        """Takes a record, unless more than `most` bytes wait. Gives its position."""
        if self._bytes > most:
            self.lost += 1
            return STORED
        self._unsent.append((encoded := msgspec.json.encode(record), time.monotonic()))
        self._bytes += len(encoded)
        self._has_unsent.set()
        return self._stored + len(self._unsent)

    def is_stored(self, position: int) -> bool:
        return position <= self._stored

    def wait_for(self, position: int, patience: float) -> None:
        """Raises Later until this record is stored, or the store has been away for `patience` seconds."""
        if not self.is_stored(position) and (left := patience - self.delay) > 0:
            raise Later(min(max(self.delay / 2, GATHER_SECONDS / 2), LAST_RETRY_SECONDS, left))

    async def run(self) -> None:
        is_away = False
        while True:
            await self._has_unsent.wait()
            if self._bytes < BATCH_BYTES:
                await asyncio.sleep(GATHER_SECONDS)
            try:
                await self._send()
            except Unavailable as error:
                if not is_away:
                    log.warning("The history is held in memory, since it cannot be stored: %s", error)
                is_away = True
                await asyncio.sleep(min(self.delay / 2, LAST_RETRY_SECONDS))
            else:
                if is_away:
                    log.info("The history is being stored again")
                is_away = False

    async def _send(self) -> None:
        sizes = accumulate(len(each) for each, _ in self._unsent)
        count = max(sum(1 for _ in takewhile(lambda size: size <= BATCH_BYTES, sizes)), 1)
        batch = [self._unsent[at][0] for at in range(count)]
        try:
            await self._history.write(batch)
        except Full:
            await self._send_singly(batch)
        for _ in batch:
            self._bytes -= len(self._unsent.popleft()[0])
        self._stored += count
        if not self._unsent:
            self._has_unsent.clear()

    async def _send_singly(self, batch: list[bytes]) -> None:
        """A record that the store will never take must not cost the others theirs."""
        for record in batch:
            try:
                await self._history.write([record])
            except Full as error:
                self.lost += 1
                log.warning("A record of the history is lost: %s", error)
