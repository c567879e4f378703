"""Sets up the logging of kubeyarn's own processes. The package `logs` deals with what containers write."""

import argparse
import logging
import os
from enum import StrEnum

from kubeyarn.text import inert

LEVEL_VARIABLE = "KUBEYARN_LOG_LEVEL"


class Level(StrEnum):
    """The values of --log-level."""

    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class _OneLine(logging.Formatter):
    """Keeps each message on one line, because messages quote text from users.

    That text must not be able to forge a log line or to control a terminal. A traceback keeps its line breaks.
    """

    def formatMessage(self, record: logging.LogRecord) -> str:
        return inert(super().formatMessage(record)).replace("\r", "\\r").replace("\n", "\\n")


def configure(level: Level) -> None:
    """Starts logging. Libraries stay at warning or above, because their debug lines show tokens and whole objects."""
    handler, number = logging.StreamHandler(), logging.getLevelNamesMapping()[level.name]
    handler.setFormatter(_OneLine("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=max(number, logging.WARNING), handlers=[handler])
    logging.getLogger("kubeyarn").setLevel(number)


def add_flag(parser: argparse.ArgumentParser) -> None:
    """Adds --log-level, whose default comes from the environment."""

    def level(text: str) -> Level:
        return Level(text.lower())

    default = os.environ.get(LEVEL_VARIABLE, Level.INFO)
    parser.add_argument(
        "--log-level", type=level, choices=list(Level), default=default, help="the least that is logged"
    )
