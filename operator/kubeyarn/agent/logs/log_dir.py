"""Reads the files in <LOG_DIR>. The user's process writes that folder, so nothing in it can be trusted."""

import os
import stat
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from kubeyarn.core.records import logs
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.proto.own_pb2 import LogFiles

PIECE = 2**19


class Opened(NamedTuple):
    """An open log file, under the name that it has in the log store."""

    name: str
    descriptor: int
    about: os.stat_result


class LogDir:
    """A container's <LOG_DIR>. Only its plain files are read, and no link is followed."""

    def __init__(self, path: Path) -> None:
        # The folder stays open, so that no link that `main` puts in its place can lead elsewhere.
        self._folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        self._listing = threading.Lock()  # Threads share the descriptor, and so its position in the listing.

    def close(self) -> None:
        os.close(self._folder)

    def files(self, left_out: Callable[[str], None] = lambda why: None) -> Iterator[Opened]:
        """Yields each file, which stays open until the next is asked for. `left_out` is told why any is skipped."""
        with self._listing:
            names = sorted(os.listdir(self._folder))  # noqa: PTH208 (pathlib takes no descriptor)
        if len(names) > logs.MAX_FILES:
            left_out(logs.files_left_out(names[logs.MAX_FILES]))
        for name in names[: logs.MAX_FILES]:
            try:
                file = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=self._folder)
            except OSError as error:
                if not isinstance(error, FileNotFoundError):
                    left_out(f"{logs.kept_name(name)}: it is a link, or the agent may not read it")
                continue
            try:
                if stat.S_ISREG((about := os.fstat(file)).st_mode):
                    yield Opened(logs.kept_name(name), file, about)
            finally:
                os.close(file)

    def listing(self) -> LogFiles:
        found = LogFiles()
        for name, _, about in self.files():
            found.files.add(name=name, size=about.st_size, changed_at=about.st_mtime)
        return found

    def piece(self, name: str, offset: int) -> bytes:
        """Reads up to PIECE bytes of one file."""
        for each in self.files():
            if each.name == name:
                return os.pread(each.descriptor, PIECE, max(offset, 0))
        raise YarnError(f"the container has no log file {name[:200]!r}")
