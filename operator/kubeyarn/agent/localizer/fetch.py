"""Fetches a container's local resources: python -m kubeyarn.agent.localizer.fetch MOUNTS [CONFIGURATION].

It reads what to fetch on standard input. It is a process of its own, so that a stop can end it, and so that the memory
of its libraries is given back.
"""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from pathlib import Path

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer import archives
from kubeyarn.agent.localizer.schemes import source_of
from kubeyarn.agent.localizer.sources import Access, Source, shown
from kubeyarn.agent.mounted import Mounted
from kubeyarn.hadoop.proto.own_pb2 import Fetches
from kubeyarn.hadoop.proto.records_pb2 import LocalResource
from kubeyarn.hadoop.security.tokens import Credentials

# A NodeManager fetches as many public files at once. Each takes a few MB of the agent's memory for its buffers.
AT_ONCE = 4


def fetch(resource: LocalResource, target: Path, access: Access) -> None:
    """Copies or unpacks one resource, as its type and its name say. As on YARN, its timestamp must match."""
    source = source_of(resource, access)
    if source.changed_at not in (None, resource.timestamp):
        raise ValueError(
            f"it changed on its file system: its time is {source.changed_at}, and {resource.timestamp} was expected"
        )
    target.parent.mkdir(parents=True)
    name = target.name.lower()
    is_zip, is_tar = name.endswith((".jar", ".zip")), name.endswith((".tar", ".tar.gz", ".tgz"))
    if resource.type == LocalResource.TYPE_FILE or not (is_zip or is_tar) or source.children() is not None:
        return _copy(source, target)
    with ExitStack() as stack:
        file = stack.enter_context(source.open())
        if is_tar:
            return archives.untar(file, target, is_gzipped=name.endswith("gz"))
        if not isinstance(source, Mounted):  # A zip's index is at its end, and a download cannot seek.
            stream, file = file, stack.enter_context(tempfile.TemporaryFile(dir=target.parent))
            shutil.copyfileobj(stream, file)
        if resource.type == LocalResource.TYPE_PATTERN and name.endswith(".jar"):
            archives.unzip(file, target, resource.pattern if resource.HasField("pattern") else None)
            file.seek(0)
            return archives.save(file, target / target.name)
        return archives.unzip(file, target)


def _copy(source: Source, target: Path) -> None:
    if (children := source.children()) is None:
        with source.open() as file:
            return archives.save(file, target)
    target.mkdir()
    for name, child in children:
        if name in ("", ".", "..") or "/" in name:
            raise ValueError(f"its entry {name!r} would land outside its folder")
        _copy(child, target / name)
    return None


def _failure(wanted: Fetches.Fetch, access: Access) -> str:
    """Fetches one resource. Gives why that failed, with no password in it, or "" if it did not."""
    resource = wanted.resource
    try:
        fetch(resource, Path(wanted.target), access)
    except Exception as error:  # Each file system and format has its own errors, and all end the container alike.
        user_info = resource.resource.user_info
        words = f"{type(error).__name__}: {error}".replace(f"{user_info}@", "", bool(user_info))
        return f"{shown(resource.resource)} could not be fetched as {wanted.link!r}. {words}"
    return ""


def main(mounts: Path, folder: Path | None = None) -> None:
    """Fetches the resources side by side. At the first failure it prints that, and exits."""
    given = Fetches.FromString(sys.stdin.buffer.read())
    access = Access(Configuration(mounts, folder), Credentials.parse(given.tokens), given.kms_authority)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for each in as_completed(pool.submit(_failure, wanted, access) for wanted in given.fetches):
            if failure := each.result():
                print(failure, file=sys.stderr, flush=True)
                os._exit(1)  # An ordinary exit would wait for the other fetches.


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
