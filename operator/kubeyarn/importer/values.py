"""Parses numbers, sizes and ACLs as scheduler files spell them.

The message of each ValueError continues a sentence that begins "NAME is VALUE, ". See `drafts.reading`.
"""

import re
from collections.abc import Iterable

from kubeyarn.api.model import Json
from kubeyarn.api.values import INT32_MAX, LABEL_PATTERN, MAX_ACL, MAX_AMOUNT, MAX_EXTENDED, megabytes
from kubeyarn.core.records.acls import NOBODY
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.hadoop.convert import USUAL_GPU, YARN_GPU
from kubeyarn.importer.drafts import Notes

NUMBER = r"[-+]?(?:[0-9]{1,19}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?"
MAX_MEGABYTES = 9_999_999
_NAMES = {"memory": MEMORY, "memory-mb": MEMORY, "vcores": VCORES}
_EXTENDED = re.compile(r"[a-z0-9][-a-z0-9.]{0,200}/[A-Za-z0-9][-_.A-Za-z0-9]{0,62}")


def number(text: str, least: float = 0, most: float = INT32_MAX) -> float:
    """Parses a number in a range. A whole one becomes an int, so that 50 and 50.0 give the same manifest."""
    if not least <= (value := _as_java_reads(text.strip())) <= most:
        raise ValueError(f"which is not from {least:g} to {most:.10g}")
    return int(value) if value.is_integer() else value


def _as_java_reads(text: str) -> float:
    if re.fullmatch("-?0[xX][0-9a-fA-F]{1,16}", text):
        return float(int(text, 16))
    if not re.fullmatch(f"{NUMBER}[fFdD]?|[-+]?Infinity", text):
        raise ValueError("which is not a number; write one such as 50 or 12.5")
    return float(text.rstrip("fFdD"))


def nearest(text: str, where: str, notes: Notes, least: float = 0, most: float = INT32_MAX) -> float:
    """Parses a number whose range Hadoop does not check. One out of range becomes the nearest in range."""
    if (value := min(max(given := _as_java_reads(text.strip()), least), most)) != given:
        notes.changed(where, f"{given:g} is not from {least:g} to {most:.10g}, so it is taken as {value:.10g}")
    return number(f"{value:f}", least, most)


def count(text: str) -> int | None:
    """Parses a limit. Gives None for no limit, which Hadoop spells as a negative number or as the largest int."""
    if not isinstance(value := number(text, -(2**63), 2**63), int):
        raise ValueError("which is not a whole number")
    return value if 0 <= value < INT32_MAX else None


def truth(text: str, where: str, notes: Notes) -> bool:
    """Parses a boolean. As on Hadoop, anything but "true" is false."""
    if (word := text.strip().lower()) not in ("true", "false"):
        notes.changed(where, f"{text.strip()[:40]!r} is not true or false; as on Hadoop, it is taken as false")
    return word == "true"


def one_of(text: str, *choices: str) -> str:
    if (found := next((each for each in choices if each.lower() == text.strip().lower()), None)) is None:
        raise ValueError(f"which is not {' or '.join(choices)}")
    return found


def names(text: str) -> list[str]:
    """Splits a list at its commas, and drops blanks and repeats."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def label(text: str, where: str, notes: Notes) -> str:
    if re.fullmatch(LABEL_PATTERN, name := text.strip()):
        return name
    notes.lost(where, f"{name[:70]!r} cannot be the value of a Kubernetes label; rename it")
    return ""


def master_percent(text: str, where: str, notes: Notes) -> float:
    """Turns the masters' share of a queue from a fraction into a percentage above 0 and below 100."""
    percent = round(_as_java_reads(text.strip()) * 100, 6)
    if not 0 < percent < 100:
        percent = 0.000001 if percent == 0 else 99
        notes.changed(where, f"masters may hold {percent:f}".rstrip("0.") + "%: it must be above 0 and below 100")
    return number(f"{percent:f}")


def pairs(text: str) -> dict[str, str]:
    """Parses a list of `name=value`, separated by commas."""
    parts = [part.partition("=") for part in text.split(",") if part.strip()]
    if not parts or not all(name.strip() and value.strip() for name, _, value in parts):
        raise ValueError("which is not a list of resources such as memory=4096,vcores=2")
    return {_NAMES.get(name.strip().lower(), name.strip()): value.strip() for name, _, value in parts}


def amounts(given: Iterable[tuple[str, str]], where: str, notes: Notes) -> dict[str, int]:
    """Parses amounts of resources, under Kubernetes' names for them. Memory is in MB unless it has a unit."""
    found = {}
    for name, text in given:
        if name in ("gpu", YARN_GPU):
            notes.changed(where, f"{name} became {USUAL_GPU}; change that if your nodes offer another")
            name = USUAL_GPU
        if name == MEMORY:
            if not (match := re.fullmatch(rf"({NUMBER})\s*(Ki|Mi|Gi|Ti|Pi|k|M|G|T|P)?", text)):
                raise ValueError(f"in which {text[:40]!r} is not a number of MB, or a size such as 100Gi")
            found[name] = megabytes(f"{number(match[1], most=2**53):f}{match[2] or 'Mi'}")
        elif name == VCORES or _EXTENDED.fullmatch(name):
            found[name] = int(number(text, most=2**63))
        else:
            notes.lost(where, f"Kubernetes has no resource {name[:60]!r}; add it under `extended`, with its domain")
    if len(found.keys() - {MEMORY, VCORES}) > MAX_EXTENDED:
        raise ValueError(f"which names more than {MAX_EXTENDED} resources besides memory and vcores; leave some out")
    return found


def size(given: dict[str, int]) -> Json | None:
    """Writes amounts as a YarnQueue does. It leaves out zeros, and figures so large that they stand for no limit."""
    found: Json = {}
    for name, amount in given.items():
        if name == MEMORY and amount:
            in_gibibytes = amount % 1024 == 0 or amount > MAX_MEGABYTES
            if amount // 1024 <= MAX_MEGABYTES:
                found[name] = f"{amount // 1024}Gi" if in_gibibytes else f"{amount}Mi"
        elif name != MEMORY and 0 < amount <= MAX_AMOUNT:
            (found if name == VCORES else found.setdefault("extended", {}))[name] = amount
    return {name: found[name] for name in (MEMORY, VCORES, "extended") if name in found} or None


def acl(text: str, where: str, notes: Notes) -> str:
    """Parses an ACL, which is users, a space, and then groups. So a space at the start means that it has no users."""
    if len(text) > MAX_ACL:
        raise ValueError(f"which has more than {MAX_ACL} characters; name groups instead of users")
    if text.strip() in ("", "*"):
        return text.strip() or NOBODY
    indent = text[: len(text) - len(text.lstrip())]
    is_indented = "\n" in indent or "\t" in indent
    text = re.sub(r",\s*\n\s*", ",", text.strip() if is_indented else text.rstrip())
    if is_indented and len(text.split()) == 1:
        text, kind = (f" {text}", "groups") if " " in indent else (text, "users")
        notes.changed(where, f"as on Hadoop, its indent makes these {kind}; if that is wrong, put it on one line")
    users, groups = (*re.split(r"\s", text, maxsplit=1), "")[:2]
    if users.endswith(","):
        notes.changed(where, f"as on Hadoop, the users end at the first space, so {groups[:60]!r} are groups")
    return f"{','.join(names(users))} {','.join(names(groups))}".rstrip() or NOBODY
