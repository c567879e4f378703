"""Looks into a folder that a running server writes to."""

import contextlib
import os
from pathlib import Path


def file_sizes(folder, pattern="*"):
    """The size of each matching file below the folder. Unlike `rglob`, this passes over what is deleted meanwhile."""
    sizes = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            if path.match(pattern):
                with contextlib.suppress(FileNotFoundError):
                    sizes[path] = path.stat().st_size
    return sizes
