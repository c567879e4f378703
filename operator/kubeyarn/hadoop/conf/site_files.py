"""Reads and writes Hadoop's XML files of properties."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree
from xml.parsers import expat

from kubeyarn.hadoop.conf import xml_limits
from kubeyarn.hadoop.errors import Misconfigured

MAX_FILE_BYTES, MAX_FILE_SIZE = xml_limits.MAX_BYTES, xml_limits.MAX_SIZE
MAX_INCLUDES = 256
MAX_SUBSTITUTIONS = 20
_VARIABLE = re.compile(r"\$\{([^}$ ]{1,1024})\}")

Opener = Callable[[Path], IO[bytes]]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def write(path: Path, properties: Mapping[str, str], final: Collection[str] = ()) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = value
        if name in final:
            ElementTree.SubElement(entry, "final").text = "true"
    ElementTree.indent(root)
    path.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def read(path: Path, opener: Opener = _open) -> bytes:
    """Reads a file, and raises Misconfigured if it is unreadable or too large."""
    try:
        with opener(path) as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Misconfigured(f"{path} cannot be read: {error.strerror or error}") from error
    if len(data) > MAX_FILE_BYTES:
        raise Misconfigured(f"{path} is larger than {MAX_FILE_SIZE}")
    return data


def parse(path: Path, opener: Opener = _open) -> ElementTree.Element:
    """Parses a file. In a <configuration>, each XInclude is replaced with what it includes."""
    return _Parser(path, opener).parse([path])


class _Parser:
    """Parses a file and those that it includes, which share one limit on their size and number."""

    def __init__(self, top: Path, opener: Opener) -> None:
        self._top, self._opener = top, opener
        self._bytes_left, self._includes = MAX_FILE_BYTES, 0

    def parse(self, chain: list[Path]) -> ElementTree.Element:
        """Parses the last file in `chain`. The files before it are those whose includes led to it."""
        data = read(path := chain[-1], self._opener)
        try:
            self._bytes_left -= max(xml_limits.size_of(path, data), len(data))
            if self._bytes_left < 0:
                raise Misconfigured(f"{self._top} is larger than {MAX_FILE_SIZE} with what it includes")
            root = ElementTree.fromstring(data)
        except (expat.ExpatError, ElementTree.ParseError, ValueError, LookupError) as error:
            raise Misconfigured(f"{path} is not well-formed XML: {error}") from error
        # The fair scheduler's file has another root, and Hadoop includes nothing there.
        pending = [root] if len(chain) > 1 or tag_of(root) == "configuration" else []
        while pending:
            if tag_of(element := pending.pop()) == "include":
                included = self._included(element, chain)
                element.tag = "configuration"
                if included is not None:
                    element[:] = [included]
                    continue
                element[:] = element.iterfind("{*}fallback/*")
            pending += element
        return root

    def _included(self, include: ElementTree.Element, chain: list[Path]) -> ElementTree.Element | None:
        """Parses the file that an include names. Gives None if that is missing and there is a fallback."""
        href = include.get("href", "")
        url, self._includes = urlsplit(href), self._includes + 1
        if not url.path or url.scheme not in ("", "file"):
            raise Misconfigured(f"{chain[-1]} includes {href[:200]!r}, which is not a file; copy it beside the others")
        if self._includes > MAX_INCLUDES:
            raise Misconfigured(f"{self._top} has more than {MAX_INCLUDES} includes")
        # Hadoop looks on its class path first, which begins with the folder of its configuration.
        for folder in (self._top.parent, chain[-1].parent):
            if (path := folder / (unquote(url.path) if url.scheme else href)) in chain:
                raise Misconfigured(f"{path} includes itself")
            try:
                return self.parse([*chain, path])
            except Misconfigured as error:
                if not isinstance(error.__cause__, FileNotFoundError):
                    raise
        if include.find("{*}fallback") is None:
            raise Misconfigured(f"{chain[-1]} includes {href[:200]!r}, which is not there")
        return None


def tag_of(element: ElementTree.Element) -> str:
    """Gives an element's tag without its XML namespace."""
    return element.tag.rpartition("}")[2]


def part_of(entry: ElementTree.Element, name: str) -> str:
    """Gives a property's name, value or the like, which Hadoop takes as a child element or as an attribute."""
    return entry.findtext("{*}" + name) or entry.get(name, "")


def properties(root: ElementTree.Element, repeated: Callable[[str], None] = lambda name: None) -> dict[str, str]:
    """Gives the properties by name. As in Hadoop, the last value counts unless an earlier one is final.

    Values keep their white space, which matters in an ACL. `repeated` is called with each name that has two values.
    """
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


def finals(root: ElementTree.Element) -> set[str]:
    entries = root.iterfind(".//{*}property")
    return {part_of(each, "name").strip() for each in entries if part_of(each, "final").strip() == "true"}


def expanded(text: str, known: Mapping[str, str]) -> str:
    """Replaces each ${name} with its value. One that is not known, or that leads back to itself, stays."""
    for _ in range(MAX_SUBSTITUTIONS):
        if len(text) <= MAX_FILE_BYTES:
            text = _VARIABLE.sub(lambda found: known.get(found[1], found[0]), text, count=1)
    return text
