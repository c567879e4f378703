"""Hadoop's configuration files: reading them, and the one with which stock clients find kubeyarn."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.proto.own_pb2 import Addresses

CLIENT_ADDRESS = "yarn.resourcemanager.address"
SCHEDULER_ADDRESS = "yarn.resourcemanager.scheduler.address"
WEB_ADDRESS = "yarn.resourcemanager.webapp.address"
YARN_SITE = "yarn-site.xml"
MAX_FILE_BYTES = 4 * 2**20
MAX_FILE_SIZE = f"{MAX_FILE_BYTES // 2**20} MiB"
MAX_NAMESPACE = 256  # The parser copies it into the name of every element and attribute.
MAX_SUBSTITUTIONS = 20
_ELSEWHERE = (
    "yarn.resourcemanager.",
    "yarn.client.failover",
    "yarn.federation.",
    "yarn.http.policy",
    "yarn.log-aggregation.",
    "yarn.nodemanager.remote-app-log-dir",
    "yarn.timeline-service.",
    "yarn.web-proxy.",
)
# Masters read the first to know which attempt is their last, and other settings may refer to the second.
_STILL_TRUE = ("yarn.resourcemanager.am.", "yarn.resourcemanager.hostname")
_VARIABLE = re.compile(r"\$\{([^}$ ]{1,1024})\}")


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def service(addresses: Addresses, others: Iterable[str] = ()) -> str:
    """A client picks its token by the IP and port that it dials, or by the name if use_ip is off."""
    own = (address(host, addresses.client_port) for host in (*addresses.ips, addresses.host))
    return ",".join(dict.fromkeys([*others, *own]))


def yarn_site(addresses: Addresses) -> dict[str, str]:
    return {
        CLIENT_ADDRESS: address(addresses.host, addresses.client_port),
        SCHEDULER_ADDRESS: address(addresses.host, addresses.scheduler_port),
        WEB_ADDRESS: address(addresses.host, addresses.web_port),
        # A master's page answers only those who call from an address of this host.
        "yarn.web-proxy.address": address(addresses.proxy_host or addresses.host, addresses.web_port),
        # An operator is back in seconds; Hadoop's default waits 30 between tries.
        "yarn.resourcemanager.connect.retry-interval.ms": "2000",
        # A pod's agent never comes back; Hadoop's default goes on calling it for 3 minutes.
        "yarn.client.nodemanager-connect.max-wait-ms": "200",
        "yarn.client.nodemanager-connect.retry-interval-ms": "200",
        "ipc.client.connect.timeout": "3000",
    }


def log_site(web_address: str) -> dict[str, str]:
    """Where `yarn logs` reads those of ended containers."""
    return {
        "yarn.log-aggregation-enable": "true",
        "yarn.log-aggregation.file-formats": "TFile",
        "yarn.nodemanager.remote-app-log-dir": f"webhdfs://{web_address}/logs",
        "yarn.nodemanager.remote-app-log-dir-include-older": "false",
    }


def redirected(theirs: Mapping[str, str], ours: Mapping[str, str]) -> dict[str, str]:
    """A YARN cluster's yarn-site.xml, without what would still lead clients to that cluster."""
    return {
        name: value for name, value in theirs.items() if name.startswith(_STILL_TRUE) or not name.startswith(_ELSEWHERE)
    } | dict(ours)


def write(path: Path, properties: Mapping[str, str]) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = value
    ElementTree.indent(root)
    path.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def read(path: Path, opened: IO[bytes] | None = None) -> bytes:
    try:
        with opened or path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Misconfigured(f"{path} cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise Misconfigured(f"{path} is larger than {MAX_FILE_SIZE}")
    return data


def _check_growth(path: Path, data: bytes) -> None:
    """A small file can stand for a huge tree. This pass builds none, and leaves namespaces as they are written."""
    room = MAX_FILE_BYTES

    def take(size: int) -> None:
        nonlocal room
        if (room := room - size) < 0:
            raise Misconfigured(f"{path} is larger than {MAX_FILE_SIZE} with its DOCTYPE's entities and defaults")

    def start(tag: str, attributes: dict[str, str]) -> None:
        take(len(tag) + len("</>"))
        for name, value in attributes.items():
            take(len(name) + len(value))
            if name.partition(":")[0] == "xmlns" and len(value) > MAX_NAMESPACE:
                raise Misconfigured(f"{path} has an XML namespace of more than {MAX_NAMESPACE} characters; remove it")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.CharacterDataHandler = lambda text: take(len(text))
    parser.Parse(data, True)


def parse(path: Path, opened: IO[bytes] | None = None) -> ElementTree.Element:
    data = read(path, opened)
    try:
        _check_growth(path, data)
        root = ElementTree.fromstring(data)
    except (expat.ExpatError, ElementTree.ParseError, ValueError, LookupError) as error:
        raise Misconfigured(f"{path} is not well-formed XML: {error}") from error
    if root.find(".//{*}include") is not None:
        raise Misconfigured(f"{path} includes another file, which is not supported; put what that holds in it")
    return root


def tag_of(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def part_of(entry: ElementTree.Element, name: str) -> str:
    return entry.findtext("{*}" + name) or entry.get(name, "")


def properties(root: ElementTree.Element, repeated: Callable[[str], None] = lambda name: None) -> dict[str, str]:
    """Values keep their white space, which matters in an ACL. `repeated` hears of names with two values."""
    found: dict[str, str] = {}
    stripped: dict[str, str] = {}
    final: set[str] = set()
    for entry in root.iterfind(".//{*}property"):
        name, value = part_of(entry, "name").strip(), part_of(entry, "value")
        if value and name in found and stripped[name] != value.strip():
            repeated(name)
        if name and value and name not in final:
            found[name], stripped[name] = value, value.strip()
        if part_of(entry, "final").strip() == "true":
            final.add(name)
    return found


def expanded(text: str, known: Mapping[str, str]) -> str:
    """With ${name} replaced. One that is not known, or that leads back to itself, stays."""
    for _ in range(MAX_SUBSTITUTIONS):
        if len(text) <= MAX_FILE_BYTES:
            text = _VARIABLE.sub(lambda found: known.get(found[1], found[0]), text, count=1)
    return text
