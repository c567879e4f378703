"""What has been read of the consoles and is not yet in the log store. It is on disk, and has a bound."""

from collections import deque
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from kubeyarn.core.records.logs import PIECE

MOST_BYTES = 2**30


@dataclass(eq=False)
class Piece:
    path: Path
    offset: int
    size: int = 0
    position: str = ""  # Where the console goes on after it.
    is_sealed: bool = False


class Spool:
    def __init__(self, folder: Path) -> None:
        self.held: dict[Backlog, int] = {}
        self._folder = folder
        self._numbers = count()
        self._size = 0

    def new_path(self) -> Path:
        return self._folder / str(next(self._numbers))

    def count(self, backlog: "Backlog", size: int) -> None:
        """Whoever holds most gives way. The store shows the gap, since the pieces that follow have their offsets."""
        self._size += size
        self.held[backlog] = self.held.get(backlog, 0) + size
        if not self.held[backlog]:
            del self.held[backlog]
        if size > 0 and self._size > MOST_BYTES:
            largest = max(self.held, key=self.held.__getitem__)
            largest.has_gap = True
            largest.drop(largest.pieces[0])


class Backlog:
    """Of one console."""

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
        try:
            with piece.path.open("ab") as file:
                file.write(data)
        except OSError:  # The disk may have room again later, and the next piece's offset shows what is missing.
            piece.is_sealed, self.has_gap, self.end = True, True, self.end + len(data)
            if not piece.size:
                self.pieces.pop().path.unlink(missing_ok=True)
            return
        piece.size, piece.position, self.end = piece.size + len(data), position, self.end + len(data)
        self._spool.count(self, len(data))

    def drop(self, piece: Piece) -> None:
        if self.pieces and self.pieces[0] is piece:
            self.pieces.popleft().path.unlink()
            self._spool.count(self, -piece.size)
