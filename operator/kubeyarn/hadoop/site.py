"""The settings with which stock clients find kubeyarn."""

from collections.abc import Iterable, Mapping

from kubeyarn.hadoop.proto.own_pb2 import Addresses

CLIENT_ADDRESS = "yarn.resourcemanager.address"
SCHEDULER_ADDRESS = "yarn.resourcemanager.scheduler.address"
WEB_ADDRESS = "yarn.resourcemanager.webapp.address"
YARN_SITE = "yarn-site.xml"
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
