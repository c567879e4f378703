"""Reads and writes Hadoop's XML files of properties."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from kubeyarn.hadoop.errors import Misconfigured

MAX_FILE_BYTES = 4 * 2**20
MAX_FILE_SIZE = f"{MAX_FILE_BYTES // 2**20} MiB"
MAX_NAMESPACE = 256  # The parser copies it into the name of every element and attribute.
MAX_SUBSTITUTIONS = 20
_VARIABLE = re.compile(r"\$\{([^}$ ]{1,1024})\}")


def write(path: Path, properties: Mapping[str, str]) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = value
    ElementTree.indent(root)
    path.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def read(path: Path, opened: IO[bytes] | None = None) -> bytes:
    try:
        with opened or path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Misconfigured(f"{path} cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise Misconfigured(f"{path} is larger than {MAX_FILE_SIZE}")
    return data


def _check_growth(path: Path, data: bytes) -> None:
    """A small file can stand for a huge tree. This pass builds none, and leaves namespaces as they are written."""
    room = MAX_FILE_BYTES

    def take(size: int) -> None:
        nonlocal room
        if (room := room - size) < 0:
            raise Misconfigured(f"{path} is larger than {MAX_FILE_SIZE} with its DOCTYPE's entities and defaults")

    def start(tag: str, attributes: dict[str, str]) -> None:
        take(len(tag) + len("</>"))
        for name, value in attributes.items():
            take(len(name) + len(value))
            if name.partition(":")[0] == "xmlns" and len(value) > MAX_NAMESPACE:
                raise Misconfigured(f"{path} has an XML namespace of more than {MAX_NAMESPACE} characters; remove it")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.CharacterDataHandler = lambda text: take(len(text))
    parser.Parse(data, True)


def parse(path: Path, opened: IO[bytes] | None = None) -> ElementTree.Element:
    data = read(path, opened)
    try:
        _check_growth(path, data)
        root = ElementTree.fromstring(data)
    except (expat.ExpatError, ElementTree.ParseError, ValueError, LookupError) as error:
        raise Misconfigured(f"{path} is not well-formed XML: {error}") from error
    if root.find(".//{*}include") is not None:
        raise Misconfigured(f"{path} includes another file, which is not supported; put what that holds in it")
    return root


def tag_of(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def part_of(entry: ElementTree.Element, name: str) -> str:
    return entry.findtext("{*}" + name) or entry.get(name, "")


def properties(root: ElementTree.Element, repeated: Callable[[str], None] = lambda name: None) -> dict[str, str]:
    """Values keep their white space, which matters in an ACL. `repeated` hears of names with two values."""
    found: dict[str, str] = {}
    stripped: dict[str, str] = {}
    final: set[str] = set()
    for entry in root.iterfind(".//{*}property"):
        name, value = part_of(entry, "name").strip(), part_of(entry, "value")
        if value and name in found and stripped[name] != value.strip():
            repeated(name)
        if name and value and name not in final:
            found[name], stripped[name] = value, value.strip()
        if part_of(entry, "final").strip() == "true":
            final.add(name)
    return found


def expanded(text: str, known: Mapping[str, str]) -> str:
    """With ${name} replaced. One that is not known, or that leads back to itself, stays."""
    for _ in range(MAX_SUBSTITUTIONS):
        if len(text) <= MAX_FILE_BYTES:
            text = _VARIABLE.sub(lambda found: known.get(found[1], found[0]), text, count=1)
    return text
