"""Strips the kubelet's timestamps from a console, and uses them to skip what an earlier read has given.

A kubelet cannot be asked for a log from a byte on, only from a second on. So each read begins a little early, and seeks
the last line that is known. If that line is no longer there, the file was rotated and a notice marks the gap.
"""

import re
from datetime import datetime

from kubeyarn.core.records.logs import ROTATED

_PIECES = re.compile(rb"[^\n]*\n|[^\n]+")
STAMP = re.compile(rb"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}(?:Z|[+-]\d\d:\d\d)) ")
_LONGEST_STAMP = 36
# The lines of standard output and standard error can be out of order by this many seconds.
_DISORDER = 0.01


class Garbled(Exception):
    """The stream has text with no timestamp, which is how the kubelet reports its own errors."""


def moment(stamp: bytes) -> float:
    return datetime.fromisoformat(stamp.decode()).timestamp()


class Lines:
    """Turns overlapping reads of a console into one text. For each read, call `begin`, then `take`, then `end`."""

    def __init__(self, position: str) -> None:
        # A position is the last timestamp and how many bytes had it, since a runtime may give many lines the same.
        stamp, _, count = position.partition(" ")
        self._stamp, self._count = stamp.encode(), int(count or 0)
        self.has_gap = False  # A line that was read before is gone. A gap that is only suspected does not count.
        self.begin()

    @property
    def position(self) -> str:
        """Says how far the console has been read, as text from which another copier can go on."""
        return f"{self._stamp.decode()} {self._count}" if self._stamp else ""

    @property
    def since(self) -> float | None:
        """The time to read from. Such a read has the last line again, unless the kubelet has rotated its file."""
        return moment(self._stamp) - 1 if self._stamp else None

    def begin(self, unseen: tuple[float, float] | None = None) -> None:
        """Starts a read. `unseen` is a period in which nobody read the console.

        If no line is known yet and the first one is from that period, earlier lines may have been rotated away.
        """
        self.is_seeking, self._unseen = bool(self._stamp), None if self._stamp else unseen
        self._head, self._line, self._again = b"", b"", 0
        # The runtime stores a long line in fragments, and a read may begin with a later one, which has no timestamp.
        self._may_be_midway, self._unstamped = self.is_seeking, b""

    def end(self) -> None:
        """Ends a read, and raises Garbled if it ended with text that has no timestamp."""
        if text := self._head or self._unstamped:
            raise Garbled(text.decode(errors="replace"))

    def take(self, chunk: bytes, new: bytearray) -> None:
        """Appends to `new` the part of this chunk that no earlier read has given."""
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
        """Gives a line's text without its timestamp, and ends the seeking at or after the last known line."""
        if (found := STAMP.match(piece)) is None:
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
        elif self.is_seeking and moment(self._line) > moment(self._stamp) + _DISORDER:
            self.is_seeking, self.has_gap = False, True
            new += ROTATED
        elif self._unseen and self._unseen[0] < moment(self._line) < self._unseen[1]:
            new += ROTATED
        self._unseen = None
        return piece[found.end() :]
