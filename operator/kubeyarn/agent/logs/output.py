"""Copies what is written under <LOG_DIR> to `main`'s own output, which is what `kubectl logs` shows."""

import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kubeyarn.agent.logs.log_dir import LogDir

FIRST_PAUSE_SECONDS, LAST_PAUSE_SECONDS = 0.1, 1
CHUNK = 64 * 1024


@dataclass
class _Followed:
    """How far one file has been copied."""

    offset: int = 0
    is_binary: bool = False


class Output(threading.Thread):
    """Follows every log file into the FIFO that `main` prints, and writes `last_words` at the end.

    It is a thread, because each write waits for the container runtime to take the lines.
    """

    def __init__(self, log_dir: LogDir, fifo: Path) -> None:
        super().__init__(daemon=True)
        self._log_dir = log_dir
        self._fifo = fifo
        self.last_words = ""
        self._files: dict[int, _Followed] = {}  # The key is the inode, so a rotated file is not shown again.
        self._last_round = threading.Event()

    def finish(self) -> None:
        """Has the thread copy what is left, and then exit."""
        self._last_round.set()

    def run(self) -> None:
        pause, is_last = FIRST_PAUSE_SECONDS, False
        with suppress(BrokenPipeError), self._fifo.open("wb") as sink:
            while not is_last:
                is_last = self._last_round.wait(pause)
                wrote = self._round(sink, whole_lines=not is_last)
                pause = FIRST_PAUSE_SECONDS if wrote else min(pause * 2, LAST_PAUSE_SECONDS)
            sink.write(self.last_words.encode())

    def _round(self, sink: BinaryIO, *, whole_lines: bool) -> bool:
        """Copies what is new in each file, and says whether there was anything."""
        wrote, known, self._files = False, self._files, {}
        for _, file, about in self._log_dir.files():
            if about.st_ino not in self._files:
                followed = self._files[about.st_ino] = known.get(about.st_ino, _Followed())
                wrote |= _copy(file, about.st_size, followed, sink, whole_lines=whole_lines)
        sink.flush()
        return wrote


def _copy(file: int, size: int, followed: _Followed, sink: BinaryIO, *, whole_lines: bool) -> bool:
    """Copies what is new in one file, and says whether there was anything.

    With `whole_lines` an unfinished line waits, so that the lines of different files are not mixed.
    """
    if size < followed.offset:
        followed.offset = 0  # The file was truncated and begun again.
    began = followed.offset
    while followed.offset < size and not followed.is_binary:
        chunk = os.pread(file, CHUNK, followed.offset)
        followed.is_binary = followed.offset == 0 and b"\0" in chunk[:64]  # It may be a heap dump.
        lines = chunk[: chunk.rfind(b"\n") + 1] or (chunk if len(chunk) == CHUNK or not whole_lines else b"")
        if followed.is_binary or not lines:
            break
        followed.offset += len(lines)
        sink.write(lines if lines.endswith(b"\n") or followed.offset < size else lines + b"\n")
    return followed.offset > began
