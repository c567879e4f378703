"""Logs who was refused what, and why. A refusal that repeats, or that is past the limits, is only counted."""

import asyncio
import logging
from collections import Counter

log = logging.getLogger(__name__)

# One address cannot use up all the lines, and so hide what others are refused.
WINDOW_SECONDS, MOST_FOR_AN_ADDRESS, MOST_IN_ALL = 60, 20, 200
MAX_NAME, MAX_REASON = 256, 512


class Refusals:
    def __init__(self) -> None:
        self._logged: set[tuple[str, ...]] = set()
        self._by_address: Counter[str] = Counter()
        self._left_out = 0

    def note(self, what: str, name: str, address: str, why: object) -> None:
        """`name` and `address` are empty where they are not known."""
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
