"""The Hadoop configuration with which stock clients find kubeyarn."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from xml.etree import ElementTree

from kubeyarn.hadoop.proto.own_pb2 import Addresses

CLIENT_ADDRESS = "yarn.resourcemanager.address"
SCHEDULER_ADDRESS = "yarn.resourcemanager.scheduler.address"
YARN_SITE = "yarn-site.xml"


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
        "yarn.resourcemanager.webapp.address": address(addresses.host, addresses.web_port),
        # An operator is back in seconds; Hadoop's default waits 30 between tries.
        "yarn.resourcemanager.connect.retry-interval.ms": "2000",
        # A pod's agent never comes back; Hadoop's default goes on calling it for 3 minutes.
        "yarn.client.nodemanager-connect.max-wait-ms": "200",
        "yarn.client.nodemanager-connect.retry-interval-ms": "200",
        "ipc.client.connect.timeout": "3000",
    }


def write(path: Path, properties: Mapping[str, str]) -> None:
    root = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = value
    ElementTree.indent(root)
    path.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")
