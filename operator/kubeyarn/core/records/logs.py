"""The names under which containers' logs are kept. docs/logs.md has the layout, which must stay readable."""

import hmac
import re
import zlib
from typing import NamedTuple

# What `kubectl logs` shows. The other files are those of <LOG_DIR>.
CONSOLE = "console"
ABOUT = "about.json"
# Files of our own on a container's shelf. One says that its agent died, and the other which files it left out.
UNFINISHED, LEFT_OUT = "kubeyarn-unfinished", "kubeyarn-left-out"
# An agent puts this on its shelf when it has sent all.
FINISHED = "@finished"
# A file grows by pieces of at most this, each put with its offset in this header.
PIECE, OFFSET = 2**20, "Kubeyarn-Offset"
NAME = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}"
NODE = "[A-Za-z0-9][A-Za-z0-9.-]{0,252}"


class LogFile(NamedTuple):
    container: str
    node: str
    name: str
    size: int
    changed_at: float
    is_whole: bool = True  # False for one in the store that may still grow.


def upload_token(key: bytes, log_folder: str = "") -> str:
    """Lets an agent put files on its container's shelf. With no shelf, it is the operator's, and opens everything."""
    return hmac.digest(key, log_folder.encode(), "sha256").hex()


def kept_name(name: str) -> str:
    """One that is safe in a path, a URL and a terminal."""
    if re.fullmatch(NAME, name) and name not in (CONSOLE, UNFINISHED, LEFT_OUT):
        return name
    safe = re.sub(r"[^\w.-]|^[.-]", "_", name, flags=re.ASCII)[:180]
    return f"{safe}-{zlib.crc32(name.encode(errors='surrogateescape')):08x}"


def cut_notice(left_out: int) -> bytes:
    return b"[kubeyarn: the first %d bytes were not kept]\n" % left_out


def gap_notice(left_out: int) -> bytes:
    return b"\n[kubeyarn: %d bytes were not kept here]\n" % left_out


def end_notice(why: str) -> bytes:
    return f"\n[kubeyarn: the rest may be missing: {why}]\n".encode(errors="replace")


ROTATED = b"\n[kubeyarn: output may be missing here: the kubelet rotated its file before it was read]\n"
