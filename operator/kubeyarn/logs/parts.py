"""Puts a growing log together from objects, which cannot grow.

Each object is one part of the log and is named by its offset, so a reader can tell where bytes are missing. An object
whose name has a word after the @, and not an offset, is a mark: it says how far an upload has come.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from kubeyarn.core.records import logs

if TYPE_CHECKING:
    from obstore import ObjectMeta

# This mark lies beside a console that is still being copied, and says where the copy goes on.
POSITION = "@position"
UNFINISHED_WHY = "its agent ended before it had sent all its files"


class Part(NamedTuple):
    """One object, which has `size` bytes of a log from `offset` on."""

    offset: int
    size: int
    path: str

    @property
    def end(self) -> int:
        return self.offset + self.size


def path_of(file: str, offset: int) -> str:
    """Names the part at this offset. The first has the file's own name, so a short log is one plain object."""
    return f"{file}@{offset:016}" if offset else file


@dataclass
class Log:
    """The parts of one log, in order.

    `is_whole` says that it will not grow any more, and `is_cut_off` that its agent ended before it had sent all.
    """

    parts: list[Part] = field(default_factory=list)
    changed_at: float = 0
    is_whole: bool = True
    is_cut_off: bool = False

    @property
    def end(self) -> int:
        return self.parts[-1].end if self.parts else 0

    @property
    def stored(self) -> int:
        return sum(each.size for each in self.parts)

    def up_to(self, end: int) -> "Log":
        parts = [each._replace(size=min(each.size, end - each.offset)) for each in self.parts if each.offset < end]
        return Log(parts)

    def as_read(self) -> list[Part | bytes]:
        """Gives the parts as a reader gets them, with a notice wherever bytes are missing."""
        found: list[Part | bytes] = []
        end = 0
        for part in self.parts:
            if part.offset > end:
                found.append(logs.gap_notice(part.offset - end) if end else logs.cut_notice(part.offset))
            found.append(part)
            end = part.end
        return [*found, logs.end_notice(UNFINISHED_WHY)] if self.is_cut_off else found

    @property
    def size(self) -> int:
        return sum(len(each) if isinstance(each, bytes) else each.size for each in self.as_read())


def logs_in(objects: "Iterable[ObjectMeta]") -> dict[str, Log]:
    """Groups the objects of a listing into logs, by the path of each log."""
    found, marks = defaultdict[str, Log](Log), set()
    for each in sorted(objects, key=lambda each: each["path"]):
        file, _, offset = each["path"].partition("@")
        if offset and not offset.isdigit():
            marks.add(each["path"])
            continue
        log = found[file]
        log.parts.append(Part(int(offset or 0), each["size"], each["path"]))
        log.changed_at = max(log.changed_at, each["last_modified"].timestamp())
    for file, log in found.items():
        log_folder, _, name = file.rpartition("/")
        if name == logs.CONSOLE:
            log.is_whole = file + POSITION not in marks
        elif name not in (logs.ABOUT, logs.UNFINISHED) and f"{log_folder}/{logs.FINISHED}" not in marks:
            log.is_whole = log.is_cut_off = f"{log_folder}/{logs.UNFINISHED}" in found
    return dict(found)
