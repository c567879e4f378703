"""Sends the files in <LOG_DIR> to the log store as they grow, so that a lost node costs only the last minute."""

import logging
import os
import threading
import time
from collections import Counter
from dataclasses import dataclass
from http import HTTPStatus

from kubeyarn.agent import put
from kubeyarn.agent.logs.log_dir import LogDir
from kubeyarn.core.records import logs
from kubeyarn.hadoop.proto.own_pb2 import LogFolder

log = logging.getLogger(__name__)

SCAN_SECONDS, SEND_SECONDS, CALL_SECONDS = 1, 60, 20
# Once the container has ended, an unreachable store is tried for this long. Meanwhile the pod still takes up resources
# on its node.
PATIENCE_SECONDS = 30
OLD_SECONDS = 3600
_TAIL = 64


@dataclass(eq=False)
class _File:
    """A log file and how much of it was sent. It stays open, so that rotation cannot hide or remove it before then."""

    descriptor: int
    name: str
    sent: int = 0
    tail: bytes = b""  # These are the last bytes sent. If the file has others there, it was written anew.

    def unsent(self) -> int:
        """Counts the bytes left to send. A file that was written anew is sent again from its start."""
        if os.pread(self.descriptor, len(self.tail), self.sent - len(self.tail)) != self.tail:
            self.sent, self.tail = 0, b""
        return max(os.fstat(self.descriptor).st_size - self.sent, 0)


class Uploader(threading.Thread):
    """A thread that uploads every minute, sooner if much is waiting, and once more when the container ends."""

    def __init__(self, log_dir: LogDir, log_folder: LogFolder) -> None:
        super().__init__(daemon=True)
        self._log_dir, self._log_folder = log_dir, log_folder
        self.authority = log_folder.authority
        self._files: dict[int, _File] = {}  # The key is the inode, and the oldest file comes first.
        # This has the length of each log in the store. A file that takes an earlier one's name goes on from there.
        self._ends: dict[str, int] = {}
        self._cut: set[str] = set()  # These logs lost a file before it was sent.
        self._refused: dict[str, None] = {}
        self._left_out: list[str] = []
        self._began = time.monotonic()
        self._woken = threading.Event()
        self._scanning = threading.Lock()
        self._last_found: dict[int, _File] = {}
        self._has_ended = self._is_failing = False

    def hurry(self) -> None:
        """Has the thread upload now."""
        self._woken.set()

    def finish(self) -> None:
        """Has the thread upload what is left, mark the logs as complete, and then exit.

        The files are open when this returns, so the folder may then be removed.
        """
        with self._scanning:
            self._last_found, self._has_ended = self._open_all(), True
        self._woken.set()

    def run(self) -> None:
        due = time.monotonic() + SEND_SECONDS
        while not self._has_ended:
            if is_woken := self._woken.wait(SCAN_SECONDS):
                self._woken.clear()  # After a timeout, this could erase a `hurry` that has only just come.
            with self._scanning:
                if not self._has_ended:
                    self._take(self._open_all())
                    self._close_removed()
            is_large = not self._is_failing and sum(each.unsent() for each in self._files.values()) >= logs.PIECE
            if not self._has_ended and (is_woken or is_large or time.monotonic() >= due):
                self._round(is_last=False)
                due = time.monotonic() + SEND_SECONDS
        self._take(self._last_found)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._round(is_last=True) and self._files and time.monotonic() < deadline:
            time.sleep(SCAN_SECONDS)
        for file in self._files.values():
            os.close(file.descriptor)

    def _open_all(self) -> dict[int, _File]:
        found: dict[int, _File] = {}
        self._left_out = []
        for name, descriptor, about in self._log_dir.files(self._left_out.append):
            if about.st_ino not in found:
                found[about.st_ino] = _File(os.dup(descriptor), name)
        return found

    def _take(self, found: dict[int, _File]) -> None:
        """Adds the files that are new. One that is known keeps the name under which it has been sent so far."""
        for inode, file in found.items():
            if (known := self._files.setdefault(inode, file)) is not file:
                os.close(file.descriptor)
                known.name = known.name if known.sent else file.name

    def _close_removed(self) -> None:
        """Closes the deleted files that are sent, or that take too much space."""
        removed = [inode for inode, file in self._files.items() if not os.fstat(file.descriptor).st_nlink]
        pinned = sum(self._files[inode].unsent() for inode in removed)
        for inode in removed:
            unsent, name = self._files[inode].unsent(), self._files[inode].name
            # A deleted file takes up the disk while it is open, so only so much may wait for an unreachable store.
            if not unsent or pinned > self._log_folder.bytes or len(self._files) > 2 * logs.MAX_FILES:
                os.close(self._files.pop(inode).descriptor)
                pinned -= unsent
                if unsent:
                    self._ends[name] = self._ends.get(name, 0) + unsent
                    self._cut.add(name)

    def _round(self, *, is_last: bool) -> bool:
        """Uploads what is new in each file, and says whether the store now has it all."""
        unsent, by_name = {file: file.unsent() for file in self._files.values()}, Counter[str]()
        for file, size in unsent.items():
            by_name[file.name] += size
        most = _share(sorted(unsent.values()), self._log_folder.bytes)
        try:
            for file in sorted(unsent, key=lambda each: by_name[each.name]):  # The small ones go first.
                self._send(file, unsent[file], most)
            if is_last:
                self._close()
        except put.FAILURES as error:
            if not self._is_failing:
                log.warning("The log store does not take the container's files: %r", error)
            self._is_failing = True
        else:
            self._is_failing = False
        return not self._is_failing

    def _close(self) -> None:
        """Tells the store where each log ends, which files were left out, and that the upload is complete."""
        latest = {file.name: file for file in self._files.values() if file.sent}
        # The store may since have removed what was sent long ago. It takes a piece that it still has only once.
        for name in self._ends if time.monotonic() - self._began > OLD_SECONDS else self._cut:
            size = min(file.sent, logs.PIECE) if (file := latest.get(name)) and name not in self._cut else 0
            piece = os.pread(file.descriptor, size, file.sent - size) if file else b""
            self._put(name, piece, self._ends[name] - len(piece))
        if left_out := [*self._left_out, *(f"{name}: the store takes no more files" for name in self._refused)]:
            self._put(logs.LEFT_OUT, "".join(f"{each}\n" for each in left_out).encode()[: logs.PIECE], 0)
        self._put(logs.FINISHED, b"", None)

    def _send(self, file: _File, size: int, most: int) -> None:
        """Sends a file's `size` new bytes, or only the last `most` of them. The offsets show the store any gap."""
        skipped, end = max(size - most, 0), file.sent + size
        offset, start = self._ends.get(file.name, 0) + skipped, file.sent + skipped
        while start < end or file.name not in self._ends:
            piece = os.pread(file.descriptor, min(logs.PIECE, end - start), start)
            self._put(file.name, piece, offset)
            offset, start = offset + len(piece), start + len(piece)
            self._ends[file.name] = offset
            if not piece:
                return
            file.sent, file.tail = start, piece[-_TAIL:]

    def _put(self, name: str, piece: bytes, offset: int | None) -> None:
        log_folder = self._log_folder
        try:
            put.put(
                log_folder.server,
                log_folder.upload_token,
                f"/logs/{log_folder.path}/{name}",
                [piece],
                CALL_SECONDS,
                len(piece),
                offset,
                self.authority,
            )
        except put.Refused as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            self._refused[name] = None  # The store will never take it, and it must not delay the others.


def _share(sizes: list[int], budget: int) -> int:
    """Gives the most that one file may have, if the small ones are kept whole and the others share the rest."""
    for taken, size in enumerate(sizes):
        if size > (share := budget // (len(sizes) - taken)):
            return share
        budget -= size
    return sizes[-1] if sizes else 0
