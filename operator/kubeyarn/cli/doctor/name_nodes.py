"""Finds the NameNodes in a folder of Hadoop's configuration."""

from pathlib import Path
from urllib.parse import urlsplit

from kubeyarn.hadoop.conf import site_files
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.kube.client.connection import StartError

# The pod that tries them has only a short message for its results.
MAX_NAME_NODES = 40
DEFAULT_PORT = 8020


def addresses(base: Path | None, given: list[str]) -> list[str]:
    """Gives each NameNode once, as HOST:PORT."""
    found = list(dict.fromkeys(map(_with_port, [*given, *(_in_folder(base) if base else ())])))
    if len(found) > MAX_NAME_NODES:
        raise StartError(f"at most {MAX_NAME_NODES} NameNodes can be tried at once; name some with --name-node")
    return found


def _in_folder(base: Path) -> list[str]:
    paths = [base / name for name in ("core-site.xml", "hdfs-site.xml") if (base / name).exists()]
    if not paths:
        raise StartError(f"{base} has neither core-site.xml nor hdfs-site.xml")
    try:
        known = {name: value for each in paths for name, value in site_files.properties(site_files.parse(each)).items()}
    except Misconfigured as error:
        raise StartError(str(error)) from error
    values = {name: site_files.expanded(value, known).strip() for name, value in known.items()}
    found = [value for name, value in values.items() if name.startswith("dfs.namenode.rpc-address") and value]
    scheme, _, rest = values.get("fs.defaultFS", "").partition("://")
    nameservices = [each.strip() for each in values.get("dfs.nameservices", "").split(",")]
    default = rest.partition("/")[0]
    return found + ([default] if scheme == "hdfs" and default and default.partition(":")[0] not in nameservices else [])


def _with_port(address: str) -> str:
    try:
        parts = urlsplit("//" + address.strip().removeprefix("hdfs://"))
        if parts.hostname and "$" not in parts.netloc:
            return parts.netloc if parts.port else f"{parts.netloc.rstrip(':')}:{DEFAULT_PORT}"
    except ValueError:
        pass
    raise StartError(f"the NameNode {address!r} is not HOST or HOST:PORT")
