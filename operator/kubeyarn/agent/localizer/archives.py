"""Unpacks archives as a NodeManager does, and writes nothing outside their folder."""

import gzip
import os
import re
import shutil
import tarfile
from pathlib import Path, PurePosixPath
from typing import IO, Self, cast

from kubeyarn.agent.localizer import zips

# A large conda environment has about 100,000 entries.
MAX_ENTRIES = 1_000_000
MAX_GIB = 64
# As on YARN, every file can be run and none can be changed.
FILE_MODE = 0o555
_CHUNK = 2**20


def save(source: IO[bytes], target: Path) -> None:
    """Writes a stream to a file that can be run and cannot be changed."""
    _make_way(target)
    with target.open("xb") as file:
        shutil.copyfileobj(source, file, _CHUNK)
    target.chmod(FILE_MODE)


def _make_way(target: Path) -> None:
    """Removes what is at this path, because an archive may have a name twice and the last one counts."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)


def _set_time(target: Path, changed_at: float) -> None:
    """Keeps an entry's time, because Python compares a compiled file with its source's time, and so does make."""
    os.utime(target, (changed_at, changed_at), follow_symlinks=False)


def _inside(folder: Path, name: str) -> Path:
    """Gives the path for an entry's name, and refuses a name that would leave the folder."""
    path = PurePosixPath(name.lstrip("/"))
    if ".." in path.parts:
        raise ValueError(f"its entry {name!r} would land outside its folder")
    return folder / path


def _check_limits(count: int, size: int = 0) -> None:
    if size > MAX_GIB * 2**30:
        raise ValueError(f"it unpacks to more than {MAX_GIB} GiB")
    if count > MAX_ENTRIES:
        raise ValueError(f"it has more than {MAX_ENTRIES} entries")


def unzip(source: IO[bytes], folder: Path, pattern: str | None = None) -> None:
    """Unpacks the entries whose whole name matches the pattern, or all of them if there is none."""
    wanted = re.compile(".*" if pattern is None else pattern, re.DOTALL)
    archive, size = zips.Archive(source), 0
    _check_limits(archive.count)
    folder.mkdir(exist_ok=True)
    for count, entry in enumerate(archive, 1):
        _check_limits(count, size := size + entry.info.file_size)
        if not wanted.fullmatch(entry.name):
            continue
        target = _inside(folder, entry.name)
        if entry.name.endswith("/"):
            target.mkdir(parents=True, exist_ok=True)
        else:
            save(archive.open(entry), target)
            _set_time(target, entry.changed_at)


class _Header(tarfile.TarInfo):
    """A tar header that raises if it is damaged."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """After the first entry, `tarfile` by itself would take a damaged header for the end of the archive."""
        try:
            return super().fromtarfile(archive)
        except (tarfile.InvalidHeaderError, tarfile.TruncatedHeaderError) as error:  # type: ignore[attr-defined]
            raise tarfile.ReadError(f"its header at byte {archive.offset} is damaged: {error}") from error


def untar(source: IO[bytes], folder: Path, *, is_gzipped: bool) -> None:
    """Unpacks a tar as a stream.

    Links may point anywhere, as a virtual environment's do. They are made last, so nothing is written through one.
    """
    # `tarfile`'s own reader stops after the first member of a gzip file, and checks no checksum.
    plain = cast(IO[bytes], gzip.GzipFile(fileobj=source)) if is_gzipped else source
    folder.mkdir()
    with tarfile.open(fileobj=plain, mode="r|", tarinfo=_Header) as archive:
        links, folders = _unpack(archive, folder)
        while rest := archive.fileobj.read(_CHUNK):
            if rest.strip(b"\0"):
                raise tarfile.ReadError("more follows the mark of its end, and would be left out; pack it again")
    for link, (destination, changed_at) in links.items():
        _make_way(Path(link))
        Path(link).symlink_to(destination)
        _set_time(Path(link), changed_at)
    for path, changed_at in folders.items():
        _set_time(Path(path), changed_at)


def _unpack(archive: tarfile.TarFile, folder: Path) -> tuple[dict[str, tuple[str, float]], dict[str, float]]:
    """Writes the files, and gives what is left to do: the links, and the times of the folders.

    Their paths are kept as text, which takes the least memory.
    """
    links: dict[str, tuple[str, float]] = {}
    folders, size = {}, 0
    for count, entry in enumerate(archive, 1):
        _check_limits(count, size := size + entry.size)
        archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header in memory.
        target = _inside(folder, entry.name)
        original = _inside(folder, entry.linkname) if entry.islnk() else None
        (target if entry.isdir() else target.parent).mkdir(parents=True, exist_ok=True)
        if original == target:
            continue  # tar writes this for a file that it was given twice.
        links.pop(str(target), None)
        if entry.isdir():
            folders[str(target)] = entry.mtime
        elif entry.issym():
            links[str(target)] = entry.linkname, entry.mtime
        elif original and str(original) in links:
            links[str(target)] = links[str(original)]
        elif original:
            _make_way(target)
            target.hardlink_to(original)
        elif entry.isfile() and (content := archive.extractfile(entry)):
            save(content, target)
            _set_time(target, entry.mtime)
        else:
            raise ValueError(f"its entry {entry.name!r} is a device or a FIFO")
    return links, folders
