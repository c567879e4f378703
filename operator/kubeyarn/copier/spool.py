"""Keeps on disk, within a limit, what has been read of the consoles and is not yet in the log store."""

from collections import deque
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kubeyarn.core.records.logs import PIECE

MOST_BYTES = 2**30


@dataclass(eq=False)
class Piece:
    """A file with the bytes of one upload. Nothing is added to it once it is sealed."""

    path: Path
    offset: int
    size: int = 0
    position: str = ""  # The console goes on from this position after the piece.
    is_sealed: bool = False


class Spool:
    """The folder that all backlogs share, and how many bytes each has there."""

    def __init__(self, folder: Path) -> None:
        self.sizes: dict[Backlog, int] = {}
        self._folder = folder
        self._numbers = count()
        self._size = 0

    def new_path(self) -> Path:
        return self._folder / str(next(self._numbers))

    def count(self, backlog: "Backlog", size: int) -> None:
        """Counts a change in a backlog's size. Past the limit, the largest backlog loses its oldest piece.

        The store shows that gap, since the pieces that follow keep their offsets.
        """
        self._size += size
        self.sizes[backlog] = self.sizes.get(backlog, 0) + size
        if not self.sizes[backlog]:
            del self.sizes[backlog]
        if size > 0 and self._size > MOST_BYTES:
            largest = max(self.sizes, key=self.sizes.__getitem__)
            largest.has_gap = True
            largest.drop(largest.pieces[0])


class Backlog:
    """The pieces of one console that wait to be sent, oldest first. `end` counts every byte that was read."""

    def __init__(self, spool: Spool) -> None:
        self.pieces: deque[Piece] = deque()
        self.end = 0
        self.has_gap = False
        self._spool = spool

    def add(self, data: bytes | bytearray, position: str) -> None:
        if not data:
            return
        if not self.pieces or self.pieces[-1].is_sealed or self.pieces[-1].size + len(data) > PIECE:
            self.pieces.append(Piece(self._spool.new_path(), self.end))
        piece = self.pieces[-1]
        self.end += len(data)
        try:
            with piece.path.open("ab") as file:
                file.write(data)
        except OSError:  # The disk may have space again later, and the next piece's offset shows what is missing.
            piece.is_sealed = self.has_gap = True
            if not piece.size:
                self.pieces.pop().path.unlink(missing_ok=True)
            return
        piece.size += len(data)
        piece.position = position
        self._spool.count(self, len(data))

    def drop(self, piece: Piece) -> None:
        """Removes the oldest piece, if that is still this one."""
        if self.pieces and self.pieces[0] is piece:
            self.pieces.popleft().path.unlink()
            self._spool.count(self, -piece.size)
