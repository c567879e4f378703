"""Takes the kubelet's timestamps off a console, and goes by them to leave out what an earlier read has given."""

import re
from datetime import datetime

from kubeyarn.core.records.logs import ROTATED

_PIECES = re.compile(rb"[^\n]*\n|[^\n]+")
_STAMP = re.compile(rb"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}(?:Z|[+-]\d\d:\d\d)) ")
_LONGEST_STAMP = 36
# The lines of standard output and standard error can be out of order by this many seconds.
_DISORDER = 0.01


class Garbled(Exception):
    """The kubelet puts its own errors into the stream, with no timestamp."""


def _moment(stamp: bytes) -> float:
    return datetime.fromisoformat(stamp.decode()).timestamp()


class Lines:
    def __init__(self, position: str) -> None:
        # The last timestamp, and how many bytes have had it. A runtime may give the same to many lines.
        stamp, _, count = position.partition(" ")
        self._stamp, self._count = stamp.encode(), int(count or 0)
        self.has_gap = False  # A line that we had is gone. What is only suspected does not count.
        self.begin()

    @property
    def position(self) -> str:
        return f"{self._stamp.decode()} {self._count}" if self._stamp else ""

    @property
    def since(self) -> float | None:
        """A read from this moment has the last line again, unless the kubelet has rotated its file."""
        return _moment(self._stamp) - 1 if self._stamp else None

    def begin(self, unseen: tuple[float, float] | None = None) -> None:
        """For each read. If no line is known yet, one from the time that was `unseen` may not be the first."""
        self.is_seeking, self._unseen = bool(self._stamp), None if self._stamp else unseen
        self._head, self._line, self._again = b"", b"", 0
        # The runtime stores a long line in fragments, and a read may begin with a later one, which has no timestamp.
        self._may_be_midway, self._unstamped = self.is_seeking, b""

    def end(self) -> None:
        if said := self._head or self._unstamped:
            raise Garbled(said.decode(errors="replace"))

    def take(self, chunk: bytes, new: bytearray) -> None:
        """Adds what is new in this chunk."""
        pieces, self._head = _PIECES.findall(self._head + chunk), b""
        for piece in pieces:
            text = piece if self._line else self._begin_line(piece, new)
            if self._line and not self.is_seeking:
                self._again = self._again if self._line == self._stamp else 0
                known = min(self._again, len(text))
                self._again -= known
                self._count = (self._count if self._line == self._stamp else 0) + len(text) - known
                self._stamp = self._line
                new += text[known:]
            if piece.endswith(b"\n"):
                self._line = b""

    def _begin_line(self, piece: bytes, new: bytearray) -> bytes:
        if (found := _STAMP.match(piece)) is None:
            if not piece.endswith(b"\n") and len(piece) <= _LONGEST_STAMP:
                self._head = piece
            elif self._may_be_midway:
                self._unstamped, self._may_be_midway = self._unstamped or piece[:200], not piece.endswith(b"\n")
            else:
                raise Garbled(piece[:200].decode(errors="replace"))
            return b""
        self._line, self._may_be_midway, self._unstamped = found[1], False, b""
        if self.is_seeking and self._line == self._stamp:
            self.is_seeking, self._again = False, self._count
        elif self.is_seeking and _moment(self._line) > _moment(self._stamp) + _DISORDER:
            self.is_seeking, self.has_gap = False, True
            new += ROTATED
        elif self._unseen and self._unseen[0] < _moment(self._line) < self._unseen[1]:
            new += ROTATED
        self._unseen = None
        return piece[found.end() :]
