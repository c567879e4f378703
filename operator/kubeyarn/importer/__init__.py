"""Turns capacity-scheduler.xml or fair-scheduler.xml into YarnQueues.

capacity.py or fair.py reads the file into a tree of drafts (drafts.py), and manifests.py checks and writes that tree.
Whatever cannot be carried over exactly gets a note, so that nothing is dropped in silence.
"""

from pathlib import Path

from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.importer import capacity, fair, manifests
from kubeyarn.importer.drafts import Notes, Unreadable

__all__ = ["Unreadable", "convert"]


def convert(path: Path) -> tuple[str, list[str]]:
    """Gives the manifests as YAML, and a note for each thing that they leave out or change."""
    notes = Notes()
    try:
        document = site_files.parse(path)
    except Misconfigured as error:
        raise Unreadable(str(error)) from error
    readers = {"configuration": capacity.read, "allocations": fair.read}
    try:
        if (reader := readers.get(tag := site_files.tag_of(document))) is None:
            raise Unreadable(f"it begins with <{tag}>, and a scheduler's file with <configuration> or <allocations>")
        return manifests.text(reader(document, notes)), notes.lines
    except Unreadable as error:
        raise Unreadable(f"{path}: {error}") from error
