"""Other people's text, made safe to show."""

import re

# Controls but tab and line feed, the marks that reorder text, and halves of surrogate pairs.
_ACTIVE = re.compile("\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Spells out whatever a terminal or a page would obey."""
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def megabytes(amount: int) -> str:
    for unit, size in (("TiB", 2**20), ("GiB", 2**10)):
        if amount >= size:
            return f"{amount / size:.1f}".removesuffix(".0") + f" {unit}"
    return f"{amount} MiB"


def duration(seconds: float) -> str:
    """In its two largest units, as kubectl gives an age."""
    whole = max(int(seconds), 0)
    for large, unit, small, part in ((86400, "d", 3600, "h"), (3600, "h", 60, "m"), (60, "m", 1, "s")):
        if whole >= large:
            rest = whole % large // small
            return f"{whole // large}{unit}" + (f"{rest}{part}" if rest else "")
    return f"{whole}s"
