"""The files in <LOG_DIR>: shown to the operator while the container runs, and given to the log store at its end."""

import logging
import os
import stat
import time
from collections import deque
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kubeyarn.agent import put
from kubeyarn.core import logs
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.proto.own_pb2 import LogFiles, Shelf

log = logging.getLogger(__name__)

MAX_FILES = 256
PIECE = 2**19
# The pod holds its room on the node for as long as the agent tries.
CALL_SECONDS, PATIENCE_SECONDS, PAUSE_SECONDS = 20, 5, 1


class Opened(NamedTuple):
    name: str
    descriptor: int
    about: os.stat_result


class LogDir:
    def __init__(self, path: Path) -> None:
        # Held open, so that no link that `main` puts in its place can lead elsewhere.
        self._folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)

    def files(self) -> Iterator[Opened]:
        """Each is open until the next is asked for."""
        for name in sorted(os.listdir(self._folder))[:MAX_FILES]:  # noqa: PTH208 (pathlib takes no descriptor)
            try:
                file = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=self._folder)
            except OSError:
                continue  # A link, a private file, or one that has just gone.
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
        for each in self.files():
            if each.name == name:
                return os.pread(each.descriptor, PIECE, max(offset, 0))
        raise YarnError(f"the container has no log file {name[:200]!r}")

    def keep(self, shelf: Shelf) -> None:
        """The small files go first."""
        deadline, sizes = time.monotonic() + PATIENCE_SECONDS, {each.name: each.about.st_size for each in self.files()}
        most, waiting = _share(sorted(sizes.values()), shelf.bytes), deque(sorted(sizes, key=sizes.__getitem__))
        while waiting:
            name = waiting.popleft()
            try:
                self._put(shelf, name, most)
            except put.FAILURES as error:
                log.warning("The log store does not take %s: %r", name, error)
                if time.monotonic() > deadline:
                    return
                if not isinstance(error, put.Refused):
                    waiting.append(name)
                    time.sleep(PAUSE_SECONDS)

    def _put(self, shelf: Shelf, wanted: str, most: int) -> None:
        for name, file, about in self.files():
            if name == wanted:
                start = max(about.st_size - most, 0)
                body = chain([logs.cut_notice(start)] if start else [], put.chunks(file, start, about.st_size))
                put.put(shelf.server, shelf.permit, f"/logs/{shelf.path}/{name}", body, CALL_SECONDS)


def _share(sizes: list[int], budget: int) -> int:
    """The most that one file may have, if the small ones are kept whole and the others share the rest."""
    for taken, size in enumerate(sizes):
        if size > (share := budget // (len(sizes) - taken)):
            return share
        budget -= size
    return sizes[-1] if sizes else 0
