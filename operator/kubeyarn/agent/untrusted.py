"""Opens what `main` has written, without following a link that could lead to the agent's own files."""

import os
import stat
from contextlib import ExitStack


def open_in(stack: ExitStack, folder: int, name: str, flags: int = 0) -> int | None:
    """Opens a name in a folder. Gives None if it is not there, or is not the expected plain file or folder."""
    try:
        file = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | flags, dir_fd=folder)
    except PermissionError:
        raise
    except OSError:
        return None
    stack.callback(os.close, file)
    return file if flags or stat.S_ISREG(os.fstat(file).st_mode) else None
