"""Reads the properties of capacity-scheduler.xml."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar
from xml.etree.ElementTree import Element

from kubeyarn.hadoop.conf import site_files
from kubeyarn.importer.drafts import Notes, reading

PREFIX = "yarn.scheduler.capacity."
_TEMPLATE, _LEAF_TEMPLATE = ".auto-queue-creation-v2.template.", ".auto-queue-creation-v2.leaf-template."
_WITH_DEFAULT = re.compile(r"\$\{env\.\w{1,256}:?-([^}$ ]{0,1024})\}")

T = TypeVar("T")


class Properties:
    """Removes each property as it is read, so that those that remain can be reported as not carried over."""

    def __init__(self, document: Element, notes: Notes) -> None:
        self._notes = notes
        self._all = site_files.properties(
            document,
            partial(notes.changed, how="it is given twice; as on Hadoop, the last counts, or the first that is final"),
        )
        # Only leaves get a template here, so what Hadoop's `leaf-template` says takes the place of its `template`.
        in_order = sorted(self._all.items(), key=lambda item: _LEAF_TEMPLATE in item[0])
        self.unread = {name.replace(_LEAF_TEMPLATE, _TEMPLATE): text for name, text in in_order}
        # All expanded values share one size limit, since each use of a variable makes another copy of it.
        self._bytes_left = site_files.MAX_FILE_BYTES
        for element in document:
            if site_files.tag_of(element) not in ("property", "configuration"):
                notes.lost(f"<{site_files.tag_of(element)}>", "it is not a <property>")
        for element in document.iterfind(".//{*}property"):
            if (name := site_files.part_of(element, "name").strip()) not in self._all:
                notes.lost(name or "<property>", "it has no name or no value, so Hadoop too ignores it")

    def __contains__(self, key: str) -> bool:
        return PREFIX + key in self.unread

    def take(self, key: str, parse: Callable[[str], T]) -> T | None:
        """Parses a property with its variables filled in, and marks it as read. Gives None if it is not set."""
        if (text := self.unread.pop(PREFIX + key, None)) is None:
            return None
        with reading(PREFIX + key, text):
            text = site_files.expanded(text, self._all)
            self._bytes_left -= len(text)
            if self._bytes_left < 0:
                raise ValueError(f"and with its variables filled in the file is larger than {site_files.MAX_FILE_SIZE}")
            text = _WITH_DEFAULT.sub(r"\1", text)
            if "${" in text and not re.search("acl_|queue-mappings$", key):
                raise ValueError("and the file does not define that variable; write its value")
            if "${" in text:  # Hadoop too takes it literally, as a name.
                self._notes.changed(PREFIX + key, "the file does not define its variable; write its value instead")
            return parse(text) if text.strip() or "acl_" in key else None

    def take_with_notes(self, key: str, parse: Callable[[str, str, Notes], T]) -> T | None:
        """Does what `take` does, for a parser that may add notes."""
        return self.take(key, lambda text: parse(text, PREFIX + key, self._notes))
