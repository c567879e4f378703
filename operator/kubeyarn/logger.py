"""The log of kubeyarn's own processes. What containers write is in `logs`."""

import argparse
import logging
import math
import os
import time
from collections import Counter
from enum import StrEnum

from kubeyarn.core.text import inert

log = logging.getLogger(__name__)

LEVEL_VARIABLE = "KUBEYARN_LOG_LEVEL"
# Of lines about refusals. One address cannot use them all up, and so hide what others are refused.
WINDOW_SECONDS, MOST_FOR_AN_ADDRESS, MOST_IN_ALL = 60, 20, 200
MAX_NAME, MAX_REASON = 256, 512


class Level(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class _OneLine(logging.Formatter):
    """Messages quote users' text, which must not forge a line or drive a terminal. A traceback keeps its lines."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return inert(super().formatMessage(record)).replace("\r", "\\r").replace("\n", "\\n")


def configure(level: Level) -> None:
    """Libraries stay at warning or above, since their debug lines would show tokens and whole objects."""
    handler, number = logging.StreamHandler(), logging.getLevelNamesMapping()[level.name]
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=max(number, logging.WARNING), handlers=[handler])
    logging.getLogger("kubeyarn").setLevel(number)


def add_flag(parser: argparse.ArgumentParser) -> None:
    def level(text: str) -> Level:
        return Level(text.lower())

    default = os.environ.get(LEVEL_VARIABLE, Level.INFO)
    parser.add_argument(
        "--log-level", type=level, choices=list(Level), default=default, help="the least that is logged"
    )


class Refusals:
    """Logs who was refused what, and why. A refusal that repeats, or that is past the limits, is only counted."""

    def __init__(self) -> None:
        self._began = -math.inf
        self._logged: set[tuple[str, ...]] = set()
        self._by_address: Counter[str] = Counter()
        self._left_out = 0

    def note(self, what: str, name: str, address: str, why: object) -> None:
        """`name` and `address` are empty where they are not known."""
        if time.monotonic() - self._began >= WINDOW_SECONDS:
            self._begin_window()
        who = repr(name[:MAX_NAME]) if name else "an unnamed caller"
        line = what[:MAX_NAME], f"{who} at {address}" if address else who, str(why)[:MAX_REASON]
        if line in self._logged or len(self._logged) >= MOST_IN_ALL or self._by_address[address] >= MOST_FOR_AN_ADDRESS:
            self._left_out += 1
            return
        self._logged.add(line)
        self._by_address[address] += 1
        log.warning("Refused %s to %s: %s", *line)

    def _begin_window(self) -> None:
        if self._left_out:
            log.warning("%d more refusals were not logged, since they were repeats or too many", self._left_out)
        self._began, self._left_out = time.monotonic(), 0
        self._logged.clear()
        self._by_address.clear()
