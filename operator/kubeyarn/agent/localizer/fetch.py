"""Fetches a container's local resources: python -m kubeyarn.agent.localizer.fetch CACHE MOUNTS [CONFIGURATION].

It reads the launch context on standard input. It is a process of its own, so that a stop can end it, and so that the
memory of its libraries is given back.
"""

import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.localizer import archives
from kubeyarn.agent.localizer.schemes import source_of
from kubeyarn.agent.localizer.sources import Source, shown
from kubeyarn.agent.mounted import Mounted
from kubeyarn.agent.places import places
from kubeyarn.hadoop.proto.records_pb2 import LaunchContext, LocalResource


def fetch(resource: LocalResource, target: Path, configuration: Configuration) -> None:
    """Copies or unpacks one resource, as its type and its name say. As on YARN, its timestamp must match."""
    source = source_of(resource.resource, configuration)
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


def main(cache: Path, mounts: Path, folder: Path | None = None) -> str | None:
    """Fetches every resource. Gives the first failure, with no password in it, for `sys.exit` to print."""
    configuration = Configuration(mounts, folder)
    launch = LaunchContext.FromString(sys.stdin.buffer.read())
    for link, target in places(launch, cache).items():
        resource = launch.local_resources[link]
        try:
            fetch(resource, target, configuration)
        except Exception as error:  # Each file system and format has its own errors, and all end the container alike.
            words = f"{type(error).__name__}: {error}".replace(
                f"{resource.resource.user_info}@", "", bool(resource.resource.user_info)
            )
            return f"{shown(resource.resource)} could not be fetched as {link!r}. {words}"
    return None


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
