"""Unpacks archives, and writes nothing outside their folder."""

import re
import shutil
import tarfile
import zipfile
from pathlib import Path, PurePosixPath
from typing import IO

# A large conda environment has about 100,000.
MAX_ENTRIES = 1_000_000
MAX_GIB = 64
# As on YARN, every file can be run and none can be changed.
FILE_MODE = 0o555


def save(source: IO[bytes], target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # An archive may hold a name twice, and the last one counts.
    with target.open("xb") as file:
        shutil.copyfileobj(source, file, 2**20)
    target.chmod(FILE_MODE)


def _inside(folder: Path, name: str) -> Path:
    path = PurePosixPath(name.lstrip("/"))
    if ".." in path.parts:
        raise ValueError(f"its entry {name!r} would land outside its folder")
    return folder / path


def _check(count: int, size: int = 0) -> None:
    if size > MAX_GIB * 2**30:
        raise ValueError(f"it unpacks to more than {MAX_GIB} GiB")
    if count > MAX_ENTRIES:
        raise ValueError(f"it has more than {MAX_ENTRIES} entries")


def unzip(source: IO[bytes], folder: Path, pattern: str | None = None) -> None:
    wanted = re.compile(".*" if pattern is None else pattern, re.DOTALL)
    folder.mkdir(exist_ok=True)
    # Opening it reads the whole index into memory, and no public call gives its length before that.
    if end := zipfile._EndRecData(source):  # type: ignore[attr-defined]
        _check(end[zipfile._ECD_ENTRIES_TOTAL])  # type: ignore[attr-defined]
    with zipfile.ZipFile(source) as archive:
        _check(len(archive.filelist), sum(each.file_size for each in archive.filelist))
        for entry in archive.filelist:
            if not wanted.fullmatch(entry.filename):
                continue
            if entry.is_dir():
                _inside(folder, entry.filename).mkdir(parents=True, exist_ok=True)
            else:
                with archive.open(entry) as content:
                    save(content, _inside(folder, entry.filename))


def untar(source: IO[bytes], folder: Path) -> None:
    """Links may point anywhere, as a virtual environment's do. They are made last, so nothing goes through one."""
    links: dict[Path, str] = {}
    size = 0
    folder.mkdir()
    with tarfile.open(fileobj=source, mode="r|*") as archive:
        for count, entry in enumerate(archive, 1):
            _check(count, size := size + entry.size)
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header in memory.
            target = _inside(folder, entry.name)
            (target if entry.isdir() else target.parent).mkdir(parents=True, exist_ok=True)
            if entry.issym():
                links[target] = entry.linkname
            elif entry.islnk() and _inside(folder, entry.linkname) in links:
                links[target] = links[_inside(folder, entry.linkname)]
            elif entry.islnk():
                target.hardlink_to(_inside(folder, entry.linkname))
            elif entry.isfile() and (content := archive.extractfile(entry)):
                save(content, target)
            elif not entry.isdir():
                raise ValueError(f"its entry {entry.name!r} is a device or a FIFO")
    for link, destination in links.items():
        link.symlink_to(destination)
