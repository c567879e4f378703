"""Tells a stuck application from a slow machine. An application makes progress when one of its containers succeeds."""

import time
from collections.abc import Callable
from dataclasses import dataclass

# The run is stuck if nothing succeeds for this long. The longest fault and the back-off after it take far less.
QUIET_SECONDS = 300
# An application is stuck if this many later ones in its queue run to their ends while it makes no progress.
OVERTAKEN = 8


@dataclass
class _Open:
    queue: str
    succeeded: int = 0
    overtaken: int = 0


class Progress:
    """Tracks the progress of the applications that have not ended."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._open: dict[str, _Open] = {}  # Oldest first.
        self._last: float | None = None

    def begin(self, name: str, queue: str) -> None:
        self._open[name] = _Open(queue)
        self._last = self._clock() if self._last is None else self._last

    def note(self, name: str, succeeded: int) -> None:
        if succeeded > (application := self._open[name]).succeeded:
            application.succeeded, application.overtaken, self._last = succeeded, 0, self._clock()

    def end(self, name: str) -> None:
        earlier = list(self._open.values())[: list(self._open).index(name)]
        queue, self._last = self._open.pop(name).queue, self._clock()
        for each in earlier:
            each.overtaken += each.queue == queue

    def stuck(self) -> dict[str, str]:
        """Gives the applications that are stuck, each with how that showed."""
        if self._clock() - (self._last or 0) >= QUIET_SECONDS:
            return dict.fromkeys(self._open, f"no container succeeded for {QUIET_SECONDS} s")
        overtaken = (name for name, each in self._open.items() if each.overtaken >= OVERTAKEN)
        return dict.fromkeys(overtaken, f"{OVERTAKEN} later applications ended while it made no progress")
