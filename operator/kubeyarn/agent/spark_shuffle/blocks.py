"""Finds blocks in the folders that the pod's executors have registered.

`main` can write there, and must not get the agent's token by way of a link. So no link is ever followed.
"""

import os
import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from kubeyarn.agent.untrusted import open_in
from kubeyarn.hadoop.errors import YarnError

MAX_EXECUTORS = 1000
MAX_SUBFOLDERS = 4096
# wrapper.sh spares the folders of this name when it cleans up.
_FOLDER = re.compile(r"blockmgr-[\w-]{1,100}", re.ASCII)
_FILE = re.compile(r"(shuffle|rdd)_[\w.]{1,100}", re.ASCII)
# Spark leaves a map's checksums behind when it removes the output, so those do not count as a block.
_BLOCK = re.compile(r"shuffle_\w+\.index|rdd_\w+", re.ASCII)
_OFFSET = struct.Struct(">q")


class Block(NamedTuple):
    """Some partitions of a map's output, or without `partitions` a whole file of a cached RDD."""

    name: str
    partitions: range | None = None

    @classmethod
    def of_map(cls, shuffle: int, map_id: int, partitions: range) -> "Block":
        return cls(f"shuffle_{shuffle}_{map_id}_0", partitions)

    @classmethod
    def parse(cls, block_id: str) -> "Block":
        if found := re.fullmatch("shuffle_([0-9]{1,10})_([0-9]{1,19})_([0-9]{1,10})", block_id):
            shuffle, map_id, partition = map(int, found.groups())
            return cls.of_map(shuffle, map_id, range(partition, partition + 1))
        if re.fullmatch("rdd_[0-9]{1,10}_[0-9]{1,10}", block_id):
            return cls(block_id)
        raise YarnError(f"{block_id[:200]!r} names neither a map's output nor a cached RDD")


class Segment(NamedTuple):
    """A part of an open file."""

    file: int
    offset: int
    length: int


class _Executor(NamedTuple):
    """The name of an executor's folder, and how many subfolders it spreads its files over."""

    folder: str
    subfolders: int


class Blocks:
    """The blocks of each executor that has run in the pod."""

    def __init__(self, local_dir: Path) -> None:
        self._local_dir = local_dir
        self._root = os.open(local_dir, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        self._executors: dict[str, _Executor] = {}

    @property
    def is_full(self) -> bool:
        return len(self._executors) >= MAX_EXECUTORS

    def register(self, executor: str, folders: list[str], subfolders: int) -> None:
        folder = Path(folders[0] if len(folders) == 1 else "")
        if folder.parent != self._local_dir or not _FOLDER.fullmatch(folder.name):
            raise YarnError(f"an executor must keep its blocks in one folder, in {self._local_dir}")
        if not 0 < subfolders <= MAX_SUBFOLDERS:
            raise YarnError(f"spark.diskStore.subDirectories must be from 1 to {MAX_SUBFOLDERS}")
        if len(executor) > 100 or (self.is_full and executor not in self._executors):
            raise YarnError(f"a pod serves at most {MAX_EXECUTORS} executors, whose ids have at most 100 characters")
        self._executors[executor] = _Executor(folder.name, subfolders)

    def folder_of(self, executor: str) -> str:
        """A later executor in the same pod reads the files from there, and does not fetch them."""
        return str(self._local_dir / self._registered(executor).folder)

    def open(self, stack: ExitStack, executor: str, block: Block) -> Segment:
        """Opens the file that has this block. `stack` closes it."""
        if (partitions := block.partitions) is None:
            file = self._open_file(stack, executor, block.name)
            return Segment(file, 0, os.fstat(file).st_size)
        index, data = (self._open_file(stack, executor, f"{block.name}.{suffix}") for suffix in ("index", "data"))
        # The index has the offset of each partition, and then the end of the last.
        if not 0 <= partitions.start <= partitions.stop < os.fstat(index).st_size // _OFFSET.size:
            raise YarnError(f"{block.name} has no partitions {partitions.start} to {partitions.stop - 1}")
        start, end = (
            int.from_bytes(os.pread(index, _OFFSET.size, at * _OFFSET.size))
            for at in (partitions.start, partitions.stop)
        )
        if not start <= end <= os.fstat(data).st_size:
            raise YarnError(f"the index of {block.name} points outside its data")
        return Segment(data, start, end - start)

    def remove(self, executor: str, names: Iterable[str]) -> int:
        """Removes the files that the driver needs no more, and says how many there were."""
        removed = 0
        for name in filter(_FILE.fullmatch, names):
            with ExitStack() as stack, suppress(OSError):
                if (folder := self._open_subfolder(stack, executor, name)) is not None:
                    os.unlink(name, dir_fd=folder)
                    removed += 1
        return removed

    def has_any(self) -> bool:
        return any(any(map(_BLOCK.fullmatch, self._names(each))) for each in list(self._executors.values()))

    def _names(self, executor: _Executor) -> Iterator[str]:
        for number in range(executor.subfolders):
            with ExitStack() as stack, suppress(OSError):
                if (folder := self._open_numbered(stack, executor, number)) is not None:
                    yield from (each.name for each in stack.enter_context(os.scandir(folder)))

    def _registered(self, executor: str) -> _Executor:
        if executor not in self._executors:
            raise YarnError(f"Executor is not registered: {executor[:100]!r} has not run in this pod")
        return self._executors[executor]

    def _open_file(self, stack: ExitStack, executor: str, name: str) -> int:
        folder = self._open_subfolder(stack, executor, name)
        if folder is None or (file := open_in(stack, folder, name)) is None:
            raise YarnError(f"executor {executor} has no file {name}")
        return file

    def _open_subfolder(self, stack: ExitStack, executor: str, name: str) -> int | None:
        registered = self._registered(executor)
        return self._open_numbered(stack, registered, _hash(name) % registered.subfolders)

    def _open_numbered(self, stack: ExitStack, executor: _Executor, number: int) -> int | None:
        top = open_in(stack, self._root, executor.folder, os.O_DIRECTORY)
        return None if top is None else open_in(stack, top, f"{number:02x}", os.O_DIRECTORY)


def _hash(name: str) -> int:
    """Gives the absolute value of Java's String.hashCode, by which Spark spreads files over subfolders."""
    code = 0
    for letter in name.encode():
        code = (31 * code + letter) % 2**32
    return min(code, 2**32 - code) % 2**31
