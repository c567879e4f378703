"""Copies one container's console, from its start until the log store has all of it.

Two tasks do the work. One reads from the kubelet into a backlog on disk. It follows the console as a stream if the
limits on streams allow that, and polls it otherwise. The other sends the backlog to the store, about once a minute.

The operator delays the deletion of a pod until the copy reports OPEN, since a stream that is open can be read to its
end. If anything may be missing, the stored console gets a notice that says so.
"""

import asyncio
import logging
import random
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from kubeyarn.copier.kubelets import POLL_SECONDS, ROTATION_SECONDS, Kubelets, Unreadable
from kubeyarn.copier.lines import Garbled, Lines
from kubeyarn.copier.orders import LARGE_BYTES, Answer, Order, Stage, Word
from kubeyarn.copier.section import Section
from kubeyarn.copier.spool import Backlog, Piece, Spool
from kubeyarn.core.records import logs
from kubeyarn.logs.archive import Archive, Full, Unavailable
from kubeyarn.logs.parts import UNFINISHED_WHY

log = logging.getLogger(__name__)
T = TypeVar("T")

SEND_SECONDS = 60
# The container runtime puts this many bytes before each line of its file.
_LINE_OVERHEAD = 40
# A stream costs the API server a new connection, so a container in a reused pod is followed only after this long.
SHORT_SECONDS = 0.5
# The container runtime gets this long to write the last lines of a container whose `main` still runs.
RUNTIME_SECONDS = 2
# A pod's deletion waits this long for a kubelet to open the stream.
OPEN_SECONDS = 3
# A silent stream is left open this long after its container's end, since a busy kubelet is slow to close it.
SILENT_SECONDS = 10
# A kubelet gets this long to answer, however long ago the container ended.
LEAST_PATIENCE_SECONDS = 15
# An agent may go on sending its files for this long after its container's end.
AGENT_SECONDS = 90
# For a container that has ended, an unreachable store is tried for this long.
STORE_SECONDS = 3600
MAX_PAUSE_SECONDS = 10
# A kubelet or a container runtime says one of these when the container's log has been removed.
_REMOVED = re.compile(
    "unable to retrieve container logs|failed to try resolving symlinks|no such file|not found|NotFound"
)
# A kubelet that has sent the whole file asks the runtime whether the container still runs, and passes on this answer.
_REMOVED_AT_END = "rpc error: code = NotFound"
_ENDED = Stage.ENDED, Stage.OVER


@dataclass
class Shared:
    """What all the copies share."""

    kubelets: Kubelets
    archive: Archive
    spool: Spool
    reply: Callable[[Answer], None]
    storing: asyncio.Semaphore
    away_since: float | None = None  # The store has been unreachable since this time.


class Copy:
    """The copy of one console. `run` does the work, and `update` takes each later order for its container."""

    def __init__(self, shared: Shared, order: Order) -> None:
        self._shared, self._order = shared, order
        self._changed, self._due = asyncio.Event(), asyncio.Event()
        self._backlog, self._lines = Backlog(shared.spool), Lines("")
        self._reported: set[Word] = set()
        self._idle: asyncio.Timeout | None = None  # This is the timeout of the followed stream, while one is open.
        self._was_read = self._is_read = False
        self._is_over = False  # The line that follows the container's output has been read.
        self._has_begun = order.since is None  # The reads have come past the output of earlier containers.
        self._has_seen_end = False  # A followed stream came to its end, and nothing has failed since.
        self._read_until = 0.0
        self._line_count = 0
        self._loss = ""  # This says why the logs are not kept whole, if they are not.

    @property
    def _size(self) -> int:
        """How much of the kubelet's file the container's output takes."""
        return self._backlog.end + self._line_count * _LINE_OVERHEAD

    def update(self, order: Order) -> None:
        self._order = order
        self._changed.set()
        if self._idle:
            self._report_open()
            self._limit_silence()

    async def run(self) -> None:
        """Copies the console, waits for the container's end, and reports KEPT or LOST."""
        try:
            await self._copy()
        except (Unavailable, OSError) as error:
            self._loss = str(error)
        finally:
            while self._backlog.pieces:
                self._backlog.drop(self._backlog.pieces[0])
        while self._order.stage not in _ENDED:
            self._report_open()
            await self._pause(POLL_SECONDS)
        if self._lines.has_gap or self._backlog.has_gap:
            self._loss = self._loss or "a part of its console is missing"
        if self._loss:
            log.warning("The logs of %s are not kept whole: %s", self._order.container, self._loss)
        self._report(Word.LOST if self._loss else Word.KEPT)

    async def _copy(self) -> None:
        if self._order.is_inherited:
            progress = await self._store(partial(self._shared.archive.progress, self._order.log_folder))
            self._backlog.end, self._lines = progress.offset, Lines(progress.position)
            if progress.has_console:
                return
        reading, sending = asyncio.create_task(self._read_all()), asyncio.create_task(self._send_all())
        try:
            await asyncio.gather(reading, sending)
        finally:
            reading.cancel()
            sending.cancel()
        if self._order.has_agent:
            await self._await_files()

    # From the kubelet

    async def _read_all(self) -> None:
        """Follows or polls the console until the container has ended, and then reads what is left."""
        kubelets, pause = self._shared.kubelets, 0.25
        if self._order.since is not None and self._order.stage is Stage.RUNNING:
            await self._pause(SHORT_SECONDS)
        while self._order.stage not in _ENDED and not self._is_over:
            is_stopping = self._order.stage is Stage.STOPPING
            is_large = self._size > LARGE_BYTES
            if is_stopping or kubelets.may_follow(self._order.node, is_large=is_large):
                async with kubelets.following(self._order.node):
                    await self._try(follow=True)
                await self._pause(0 if self._is_over else (pause := min(2 * pause, MAX_PAUSE_SECONDS)))
            else:
                with kubelets.unfollowed() as seconds:
                    is_cut_short = await self._pause(seconds if self._was_read else ROTATION_SECONDS)
                if not is_cut_short:
                    async with kubelets.polling:
                        await self._try(follow=False)
        if self._order.is_outlived and not (self._is_over or self._has_seen_end):
            await self._await_last_lines()
        await self._read_last()
        self._is_read = True
        self._report(Word.OPEN)
        self._due.set()

    async def _await_last_lines(self) -> None:
        """Gives the runtime time to write the last lines. They are all there once the pod's next container begins."""
        await asyncio.sleep(SHORT_SECONDS)
        async with self._shared.kubelets.reading:
            await self._try(follow=False)
        self._report_open()
        await asyncio.sleep(0 if self._is_over else RUNTIME_SECONDS)

    async def _read_last(self) -> None:
        """Reads an ended container's console once more, and adds a notice if its end may be missing."""
        kubelets, pause = self._shared.kubelets, 0.1
        deadline = max((self._order.finished_at or 0) + kubelets.access.patience, time.time() + LEAST_PATIENCE_SECONDS)
        error = None
        while not self._is_over:
            async with kubelets.reading:
                error = await self._try(follow=False)
            if error is None or error.is_gone or time.time() > deadline:
                break
            await asyncio.sleep(pause := min(2 * pause, MAX_PAUSE_SECONDS))
        if self._has_seen_end or (error is None and self._has_begun and not self._lines.is_seeking):
            return
        self._loss = f"its console could not be read to its end: {error}" if error else "its console was rotated"
        self._backlog.add(logs.end_notice(self._loss) if error else logs.ROTATED, self._lines.position)

    async def _try(self, *, follow: bool) -> Unreadable | None:
        """Reads once, and gives the error if that fails."""
        # A kubelet that does not answer must not delay the pod's deletion for long.
        waiting = asyncio.get_running_loop().call_later(OPEN_SECONDS, self._report_open)
        try:
            await self._read(follow=follow)
        except (Unreadable, Garbled) as cause:
            error = cause if isinstance(cause, Unreadable) else Unreadable(f"the kubelet says: {cause}")
            log.debug("Could not read the console of %s: %s", self._order.container, error)
            # As it removes a container, a kubelet says in the stream that it has no such log.
            if follow and isinstance(cause, Garbled) and _REMOVED_AT_END in str(cause) and not self._lines.is_seeking:
                self._has_seen_end = True
            self._has_seen_end &= error.has_no_log or bool(_REMOVED.search(str(cause)))
            self._report_open()
            return error
        finally:
            waiting.cancel()
        return None

    async def _read(self, *, follow: bool) -> None:
        """Reads from the last known line on, and adds what is new to the backlog."""
        order, lines = self._order, self._lines
        # If the console went unread for long enough, its first line may have been rotated away.
        unseen_after = max(order.started_at, self._read_until) + ROTATION_SECONDS
        lines.begin((unseen_after, now) if (now := time.time()) > unseen_after + ROTATION_SECONDS else None)
        is_later = order.since is not None and not lines.position
        section = Section(order.container, order.started_at if is_later else None)
        async with (
            self._shared.kubelets.console(order, lines.since or order.since, follow=follow) as chunks,
            asyncio.timeout(None) as idle,
        ):
            self._idle, self._was_read = idle if follow else None, True
            if follow:
                self._report_open()
                self._limit_silence()
            try:
                async for chunk in chunks:
                    self._take(section.take(chunk))
                    if follow and section.is_over:  # Any other answer is read to its end, which keeps the connection.
                        break
                self._take(section.rest())
            finally:
                self._idle, self._read_until = None, time.time()
                self._has_begun |= section.has_begun
                lines.has_gap |= section.has_gap
        lines.end()
        self._is_over = section.is_over
        self._has_seen_end |= follow and section.has_begun and not lines.is_seeking

    def _take(self, chunk: bytes) -> None:
        new = bytearray()
        try:
            self._lines.take(chunk, new)
        finally:
            self._backlog.add(new, self._lines.position)
        self._line_count += new.count(b"\n")
        self._has_seen_end &= not new
        if self._size > LARGE_BYTES:
            self._report(Word.LARGE)
        if sum(not each.is_sealed for each in self._backlog.pieces) > 1:
            self._due.set()
        self._limit_silence()

    def _limit_silence(self) -> None:
        """Times out a silent stream once its container has ended. A stream from a lost node never ends by itself."""
        if self._idle and not self._idle.expired() and self._order.stage in _ENDED:
            self._idle.reschedule(asyncio.get_running_loop().time() + SILENT_SECONDS)

    # To the store

    async def _send_all(self) -> None:
        """Sends the backlog at intervals, or sooner when a piece is full, until the store has the last piece."""
        backlog, is_whole = self._backlog, False
        while not is_whole:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._due.wait(), SEND_SECONDS * random.uniform(0.8, 1))
            self._due.clear()
            is_read, pieces = self._is_read, list(backlog.pieces)
            for piece in pieces:
                piece.is_sealed = True
                is_whole = is_read and piece.offset + piece.size == backlog.end
                await self._store(partial(self._send, piece, is_last=is_whole))
                backlog.drop(piece)
            if is_read and not is_whole:
                is_whole = True
                await self._store(partial(self._send, None, is_last=True))

    async def _send(self, piece: Piece | None, *, is_last: bool) -> None:
        """Sends one piece, unless the spool has dropped it. The last call marks the console as complete."""
        archive, order = self._shared.archive, self._order
        await archive.describe(order.log_folder.rsplit("/", 2)[0], order.about)
        file = f"{order.log_folder}/{logs.CONSOLE}"
        if piece and piece in self._backlog.pieces:
            position = None if is_last else piece.position
            await archive.append(file, piece.offset, piece.path.read_bytes()[: piece.size], position)
        elif is_last:
            await archive.append(file, self._backlog.end, b"")

    async def _await_files(self) -> None:
        """Waits until the agent has uploaded the files of <LOG_DIR>, and stores a notice if it dies first."""
        archive, log_folder, pause = self._shared.archive, self._order.log_folder, 0.1
        deadline = max(self._order.finished_at or 0, time.time() - AGENT_SECONDS / 2) + AGENT_SECONDS
        while True:
            is_last = self._order.stage is Stage.OVER or time.time() > deadline
            if (await self._store(partial(archive.progress, log_folder))).has_files:
                return
            if is_last:
                break
            await self._pause(pause := min(2 * pause, MAX_PAUSE_SECONDS))
        self._loss = self._loss or UNFINISHED_WHY
        await self._store(
            partial(archive.append, f"{log_folder}/{logs.UNFINISHED}", 0, logs.end_notice(UNFINISHED_WHY))
        )

    async def _store(self, call: Callable[[], Awaitable[T]]) -> T:
        """Makes a call to the log store, and retries it while the store is unreachable."""
        shared, pause, began = self._shared, 0.1, time.monotonic()
        while True:
            try:
                async with shared.storing:
                    answer = await call()
            except Unavailable as error:
                shared.away_since = shared.away_since or time.monotonic()
                is_ended, away = self._order.stage in _ENDED, time.monotonic() - shared.away_since
                if isinstance(error, Full) or (is_ended and time.monotonic() - began > STORE_SECONDS):
                    raise
                if self._order.is_inherited and not self._was_read:
                    self._report_open()
                if is_ended and away >= shared.kubelets.access.patience:
                    self._report(Word.RELEASED)
                await asyncio.sleep(pause := min(2 * pause, MAX_PAUSE_SECONDS))
            else:
                shared.away_since = None
                return answer

    # To the operator

    async def _pause(self, seconds: float) -> bool:
        """Sleeps, and says whether a new order cut the sleep short."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), seconds)
        was_changed = self._changed.is_set()
        self._changed.clear()
        return was_changed

    def _report_open(self) -> None:
        """Lets the operator delete the pod, if the container is being stopped or has ended."""
        if self._order.stage is not Stage.RUNNING:
            self._report(Word.OPEN)

    def _report(self, word: Word) -> None:
        """Sends the operator this answer, at most once."""
        if word not in self._reported:
            self._reported.add(word)
            self._shared.reply(Answer(self._order.container, word, self._size))
