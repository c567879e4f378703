"""The names under which containers' logs are kept. docs/logs.md has the layout, which must stay readable."""

import hmac
import re
import zlib
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # Agents import this, and these would be a fifth of their start.
    from kubeyarn.core.application import Application
    from kubeyarn.core.container import Container

# What `kubectl logs` shows. The other files are those of <LOG_DIR>.
CONSOLE = "console"
ABOUT = "about.json"
NAME = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}"
NODE = "[A-Za-z0-9][A-Za-z0-9.-]{0,252}"


class LogFile(NamedTuple):
    container: str
    node: str
    name: str
    size: int
    changed_at: float


def folder_of(application: "Application") -> str:
    """An id can be used again once its application is deleted, so the UID keeps their logs apart."""
    return f"{application.id}/{application.key}"


def shelf_of(container: "Container") -> str:
    return f"{folder_of(container.application)}/{container.id}/{container.node or 'unknown'}"


def permit(key: bytes, shelf: str = "") -> str:
    """Lets an agent put files on its container's shelf. With no shelf, it is the operator's, and opens everything."""
    return hmac.digest(key, shelf.encode(), "sha256").hex()


def kept_name(name: str) -> str:
    """One that is safe in a path, a URL and a terminal."""
    if re.fullmatch(NAME, name) and name != CONSOLE:
        return name
    safe = re.sub(r"[^\w.-]|^[.-]", "_", name, flags=re.ASCII)[:180]
    return f"{safe}-{zlib.crc32(name.encode(errors='surrogateescape')):08x}"


def cut_notice(left_out: int) -> bytes:
    return b"[kubeyarn: the first %d bytes were not kept]\n" % left_out
