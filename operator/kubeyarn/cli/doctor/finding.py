"""What one check has found."""

from enum import StrEnum
from typing import NamedTuple


class Result(StrEnum):
    """Only FAILED makes the command exit with status 1."""

    OK = "OK"
    SKIPPED = "SKIPPED"
    WARNING = "WARNING"
    FAILED = "FAILED"


class Finding(NamedTuple):
    """The result, what was seen, and what to do about it."""

    result: Result
    seen: str
    mend: str = ""


def ok(seen: str) -> Finding:
    return Finding(Result.OK, seen)


def skipped(seen: str, mend: str) -> Finding:
    return Finding(Result.SKIPPED, seen, mend)


def warning(seen: str, mend: str) -> Finding:
    return Finding(Result.WARNING, seen, mend)


def failed(seen: str, mend: str) -> Finding:
    return Finding(Result.FAILED, seen, mend)
