"""Measures an XML file without building its tree, because a small file can stand for a huge one."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from xml.parsers import expat

from kubeyarn.hadoop.errors import Misconfigured

MAX_BYTES = 4 * 2**20
MAX_SIZE = f"{MAX_BYTES // 2**20} MiB"
MAX_NAMESPACE = 256  # The parser copies a namespace into the name of every element and attribute.
MAX_ENTITIES = 128
_REFERENCE = re.compile("&([^&;#]+);")


def size_of(path: Path, data: bytes) -> int:
    """Gives the size with the DOCTYPE's entities and defaults filled in. Raises as soon as that passes the limit."""
    size, entities, references = 0, dict[str, tuple[int, Counter[str]]](), data.count(b"&")
    too_large = Misconfigured(f"{path} is larger than {MAX_SIZE} with its DOCTYPE's entities and defaults")

    def take(more: int) -> None:
        nonlocal size
        if (size := size + more) > MAX_BYTES:
            raise too_large

    def start(tag: str, attributes: dict[str, str]) -> None:
        take(len(tag) + len("</>"))
        for name, value in attributes.items():
            take(len(name) + len(value))
            if name.partition(":")[0] == "xmlns" and len(value) > MAX_NAMESPACE:
                raise Misconfigured(f"{path} has an XML namespace of more than {MAX_NAMESPACE} characters; remove it")

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        """Judges the worst case in advance, since the parser expands a whole attribute before it calls `start`."""
        if len(entities) == MAX_ENTITIES:
            raise Misconfigured(f"{path} declares more than {MAX_ENTITIES} entities")
        if not is_parameter:
            entities[name] = len(value or ""), Counter(_REFERENCE.findall(value or ""))
            if _longest(entities) * references > MAX_BYTES:
                raise too_large

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EntityDeclHandler = start, declare
    parser.CharacterDataHandler = lambda text: take(len(text))
    parser.Parse(data, True)
    return size


def _longest(entities: dict[str, tuple[int, Counter[str]]]) -> int:
    """Gives the length of the longest entity, with the entities that it refers to filled in."""
    open_now: set[str] = set()

    @cache
    def length(name: str) -> int:
        if name in open_now:
            raise ValueError(f"its entity {name[:60]!r} refers to itself")
        open_now.add(name)
        own, uses = entities[name]
        return own + sum(uses[other] * length(other) for other in entities if other in uses)

    return max(map(length, entities))
