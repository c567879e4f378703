"""The names, tokens and notices that the writers and readers of stored container logs share.

docs/reference/logs.md describes the layout of the store. Logs that are already stored must stay readable.
"""

import hmac
import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

# This file has what `kubectl logs` shows. A container's other files come from its <LOG_DIR>.
CONSOLE = "console"
# As on YARN, this file in <LOG_DIR> has what a command that writes its logs there does not redirect.
PRELAUNCH = "prelaunch.out"
ABOUT = "about.json"  # It says whose application the logs belong to, and who may read them.
# kubeyarn adds these to a container's log folder. One says that its agent died, and the other lists the files left out.
UNFINISHED, LEFT_OUT = "kubeyarn-unfinished", "kubeyarn-left-out"
MAX_FILES = 256  # Only this many of a container's files are kept.
# An agent puts this marker in its container's log folder when it has sent all its files.
FINISHED = "@finished"
# A file is uploaded in pieces of at most PIECE bytes. Each request gives the piece's offset in the header OFFSET.
PIECE, OFFSET = 2**20, "Kubeyarn-Offset"
NAME = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}"
NODE = "[A-Za-z0-9][A-Za-z0-9.-]{0,252}"


class LogFile(NamedTuple):
    """One file in a listing of a container's logs."""

    container: str
    node: str
    name: str
    size: int
    changed_at: float
    is_whole: bool = True  # It is false for a stored file that may still grow.


def without_copies(files: Sequence[LogFile]) -> list[LogFile]:
    """Leaves out one container's console if it only repeats its other files, which the agent copies to it."""
    others = {each.name: each for each in files if each.name != CONSOLE}
    if not others or others.keys() & {UNFINISHED, LEFT_OUT} or not all(each.is_whole for each in others.values()):
        return list(files)
    console_size = sum(each.size for each in files if each.name == CONSOLE)
    is_copy = PRELAUNCH in others or console_size == sum(each.size for each in others.values())
    return list(others.values() if is_copy else files)


def upload_token(key: bytes, log_folder: str = "") -> str:
    """Gives the token that lets an agent upload files to this log folder.

    With no folder it gives the operator's token, which is valid for the whole store.
    """
    return hmac.digest(key, log_folder.encode(), "sha256").hex()


def kept_name(name: str) -> str:
    """Gives the name under which a file is stored, which is safe in a path, a URL and a terminal."""
    if re.fullmatch(NAME, name) and name not in (CONSOLE, UNFINISHED, LEFT_OUT):
        return name
    safe = re.sub(r"[^\w.-]|^[.-]", "_", name, flags=re.ASCII)[:180]
    return f"{safe}-{zlib.crc32(name.encode(errors='surrogateescape')):08x}"


def cut_notice(left_out: int) -> bytes:
    """Gives the line that stands in for the missing start of a log."""
    return b"[kubeyarn: the first %d bytes were not kept]\n" % left_out


def gap_notice(left_out: int) -> bytes:
    """Gives the line that stands in for a missing part in the middle of a log."""
    return b"\n[kubeyarn: %d bytes were not kept here]\n" % left_out


def end_notice(why: str) -> bytes:
    """Gives the line that ends a log that may be incomplete."""
    return f"\n[kubeyarn: the rest may be missing: {why}]\n".encode(errors="replace")


ROTATED = b"\n[kubeyarn: output may be missing here: the kubelet rotated its file before it was read]\n"


def files_left_out(first: str) -> str:
    """Gives the line of LEFT_OUT for the files past MAX_FILES, of which this is the first."""
    return f"the files from {kept_name(first)} on: only {MAX_FILES} are kept"
