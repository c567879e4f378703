"""Finds one container's output in the console of a pod that runs several containers in turn.

Between two containers the wrapper in `main` prints "kubeyarn: ONE has ended, and NEXT starts", even in the middle of
a line. So a pod that runs a single container shows only that container's output.
"""

import re

from kubeyarn.copier.lines import STAMP, moment
from kubeyarn.core.records.logs import ROTATED

# If the lines are this much later than a container's start, the line that marks that start has been rotated away.
LATE_SECONDS = 10
_STAMPED_LINE = re.compile(b"^" + STAMP.pattern, re.MULTILINE)
_LONGEST_HEAD = 200


def start_of(container: str) -> bytes:
    """Gives the text that comes before the output of a container that is not its pod's first."""
    return f" has ended, and {container} starts\n".encode()


class Section:
    """Cuts one read of a console, with its timestamps, down to the output of one container."""

    def __init__(self, container: str, started_at: float | None) -> None:
        """`started_at` is given if the read begins in an earlier container's output."""
        self._start, self._end = start_of(container), f"kubeyarn: {container} has ended, and ".encode()
        self._late = None if started_at is None else started_at + LATE_SECONDS
        self._held = b""
        self.has_gap = False  # The first of its output is gone.
        self.is_over = False  # The last of its output has been given.

    @property
    def has_begun(self) -> bool:
        return self._late is None

    def take(self, chunk: bytes) -> bytes:
        """Gives the part of this chunk that is the container's."""
        if self.is_over:
            return b""
        text, self._held = self._held + chunk, b""
        text = text if self.has_begun else self._from_start(text)
        own, found, _ = text.partition(self._end)
        if found:
            self.is_over = True
            return own
        # The next chunk may complete the text that ends it.
        tail = text[-len(self._end) :]
        kept = next((len(tail) - at for at in range(len(tail)) if self._end.startswith(tail[at:])), 0)
        self._held += text[len(text) - kept :]
        return text[: len(text) - kept]

    def rest(self) -> bytes:
        """Gives what was held back, when the read has ended."""
        return self._held if self.has_begun else b""

    def _from_start(self, text: bytes) -> bytes:
        """Drops what comes before the container's output, and notes when that has begun."""
        assert self._late is not None
        _, found, own = text.partition(self._start)
        if found:
            self._late = None
            return own
        for line in _STAMPED_LINE.finditer(text):
            if moment(line[1]) > self._late:
                self._late, self.has_gap = None, True
                return b"".join(line[0] + each for each in ROTATED.splitlines(keepends=True)) + text[line.start() :]
        self._held = text[-_LONGEST_HEAD:]
        return b""
