"""The log of kubeyarn's own processes. What containers write is in `logs`."""

import argparse
import logging
import os
from enum import StrEnum

from kubeyarn.text import inert

LEVEL_VARIABLE = "KUBEYARN_LOG_LEVEL"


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
