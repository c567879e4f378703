"""Reads files on `main`'s volumes as `main` would see them, so that no link can lead to the agent's own files."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from kubeyarn.hadoop.launches import NESTED_MOUNTS

MAX_LINKS = 40
MAX_DEPTH = 64


class Mounted:
    """An existing path on the volumes that `main` mounts. The agent has those under `root`, and its token outside."""

    def __init__(self, root: Path, path: Path, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise ValueError(f"its folders nest more than {MAX_DEPTH} deep")
        self._root, self._path, self._depth = root, path, depth
        self._real = self._resolve()
        if not self._real.exists():
            raise FileNotFoundError(f"{path} does not exist on a volume that the pod template mounts in `main`")

    @classmethod
    def has(cls, root: Path, path: Path) -> bool:
        """Says whether this path exists on the volumes."""
        try:
            return bool(cls(root, path))
        except FileNotFoundError:
            return False

    def _resolve(self) -> Path:
        """Gives the agent's own path for this one. It follows links as `main` would, with `root` as the top."""
        nested = json.loads(os.environ.get(NESTED_MOUNTS, "{}"))

        def real(seen: Path) -> Path:
            mount = next((each for each in (seen, *seen.parents) if str(each) in nested), None)
            return self._root / (nested[str(mount)] / seen.relative_to(mount) if mount else seen).relative_to("/")

        seen, left, links = Path("/"), list(self._path.parts), 0
        while left:
            part = left.pop(0)
            if part.startswith("/"):
                seen = Path("/")
            elif part == "..":
                seen = seen.parent
            elif not real(seen / part).is_symlink():
                seen /= part
            elif (links := links + 1) > MAX_LINKS:
                raise OSError(f"{self._path} has too many levels of links")
            else:
                left[:0] = real(seen / part).readlink().parts
        return real(seen)

    @property
    def changed_at(self) -> int | None:
        return self._real.stat().st_mtime_ns // 10**6

    def names(self) -> list[str] | None:
        """Lists a folder, or gives None for a file."""
        return sorted(each.name for each in self._real.iterdir()) if self._real.is_dir() else None

    def children(self) -> Iterator[tuple[str, "Mounted"]] | None:
        if (names := self.names()) is None:
            return None
        return ((name, Mounted(self._root, self._path / name, self._depth + 1)) for name in names)

    def open(self) -> IO[bytes]:
        if not self._real.is_file():
            raise OSError(f"{self._path} is not a plain file")
        file = self._real.open("rb")
        # Someone on a shared volume could have put a link in its way since it was resolved.
        if not Path(os.path.realpath(f"/proc/self/fd/{file.fileno()}")).is_relative_to(self._root):
            file.close()
            raise PermissionError(f"{self._path} leads outside the mounted volumes")
        return file
