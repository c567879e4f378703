"""Follows a viewfs mount table to the file system that has the file."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from kubeyarn.hadoop.proto.records_pb2 import LocalResource

_TABLES = "fs.viewfs.mounttable."
# A link may lead into another table.
MAX_LINKS = 8


def resolved(url: LocalResource.Url, properties: Mapping[str, str]) -> LocalResource.Url:
    """Gives the URL that a viewfs URL stands for."""
    for _ in range(MAX_LINKS):
        if (url := _followed(url, properties)).scheme != "viewfs":
            return url
    raise ValueError(f"its viewfs links lead through more than {MAX_LINKS} mount tables")


def _followed(url: LocalResource.Url, properties: Mapping[str, str]) -> LocalResource.Url:
    """Follows one link: the longest that covers the path, or else the table's merge or fallback link."""
    default = urlsplit(properties.get("fs.defaultFS", ""))
    table = url.host or (default.netloc if default.scheme == "viewfs" else "")
    table = table or properties.get(f"{_TABLES}default.name.key", "default")
    prefix, path = f"{_TABLES}{table}.", PurePosixPath("/", url.file)
    entries = {name.removeprefix(prefix): value for name, value in properties.items() if name.startswith(prefix)}
    links = {
        PurePosixPath(name.removeprefix("link.")): value for name, value in entries.items() if name.startswith("link./")
    }
    mount = next((each for each in (path, *path.parents) if each in links), None)
    # A link of either kind could cover the path, and the fallback would then give the wrong file.
    if mount is None and any(name.startswith(("linkRegex", "linkNfly")) for name in entries):
        raise ValueError(f"the mount table {table!r} has linkRegex or linkNfly, which are not supported; add a link")
    if not (target := links[mount] if mount else entries.get("linkMergeSlash") or entries.get("linkFallback")):
        raise FileNotFoundError(f"no link of the mount table {table!r} in the mounted core-site.xml covers {path}")
    parts, file = urlsplit(target), path.relative_to(mount or "/")
    host = parts.netloc.removesuffix(f":{parts.port}").strip("[]")  # `hostname` would lower a nameservice's case.
    return LocalResource.Url(
        scheme=parts.scheme or default.scheme,
        host=host,
        port=parts.port or -1,
        file=str(PurePosixPath("/", unquote(parts.path), file)),
    )
