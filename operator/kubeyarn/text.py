"""Formats text for people: it makes untrusted text safe to show, and writes sizes and durations."""

import re

# This matches control characters except tabs and line ends, the marks that reorder text, and halves of surrogate pairs.
_ACTIVE = re.compile("\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Escapes the characters that a terminal or a browser would act on instead of showing them."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def megabytes(amount: int) -> str:
    """Writes an amount of YARN's megabytes in the largest unit that suits it, such as "1.5 GiB"."""
    for unit, size in (("TiB", 2**20), ("GiB", 2**10)):
        if amount >= size:
            return f"{amount / size:.1f}".removesuffix(".0") + f" {unit}"
    return f"{amount} MiB"


def size(amount: int) -> str:
    """Writes a number of bytes in the same units as memory."""
    for unit, least in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if amount >= least:
            return f"{amount / least:.1f}".removesuffix(".0") + f" {unit}"
    return f"{amount} bytes"


def duration(seconds: float) -> str:
    """Writes a duration in its two largest units, such as "2h5m", as kubectl shows an age."""
    whole = max(int(seconds), 0)
    for large, unit, small, part in ((86400, "d", 3600, "h"), (3600, "h", 60, "m"), (60, "m", 1, "s")):
        if whole >= large:
            rest = whole % large // small
            return f"{whole // large}{unit}" + (f"{rest}{part}" if rest else "")
    return f"{whole}s"
