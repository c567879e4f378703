"""Logs who was refused what, and why. A refusal that repeats or is past the limits is only counted."""

import asyncio
import logging
from collections import Counter

log = logging.getLogger(__name__)

# These limit the log lines in one window. Each address has its own limit, so that it cannot hide others' refusals.
WINDOW_SECONDS, MOST_FOR_AN_ADDRESS, MOST_IN_ALL = 60, 20, 200
MAX_NAME, MAX_REASON = 256, 512


class Refusals:
    """Remembers what was logged in the current window, so that a flood of refused calls cannot fill the log."""

    def __init__(self) -> None:
        self._logged: set[tuple[str, ...]] = set()
        self._by_address: Counter[str] = Counter()
        self._left_out = 0

    def note(self, what: str, name: str, address: str, why: object) -> None:
        """Logs or counts one refusal. `name` and `address` describe the caller, and are empty if they are not known."""
        if not self._logged:
            asyncio.get_running_loop().call_later(WINDOW_SECONDS, self._end_window)
        who = repr(name[:MAX_NAME]) if name else "an unnamed caller"
        line = what[:MAX_NAME], f"{who} at {address}" if address else who, str(why)[:MAX_REASON]
        if line in self._logged or len(self._logged) >= MOST_IN_ALL or self._by_address[address] >= MOST_FOR_AN_ADDRESS:
            self._left_out += 1
            return
        self._logged.add(line)
        self._by_address[address] += 1
        log.warning("Refused %s to %s: %s", *line)

    def _end_window(self) -> None:
        if self._left_out:
            log.warning("%d more refusals were not logged, since they were repeats or too many", self._left_out)
        self._left_out = 0
        self._logged.clear()
        self._by_address.clear()
