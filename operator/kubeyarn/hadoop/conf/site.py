"""The settings with which stock clients find kubeyarn."""

from collections.abc import Iterable
from ipaddress import IPv6Address

from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.ipc import protection
from kubeyarn.hadoop.proto.own_pb2 import Addresses

CLIENT_ADDRESS = "yarn.resourcemanager.address"
SCHEDULER_ADDRESS = "yarn.resourcemanager.scheduler.address"
WEB_ADDRESS = "yarn.resourcemanager.webapp.address"
ADMIN_ADDRESS = "yarn.resourcemanager.admin.address"
TLS_WEB_ADDRESS = "yarn.resourcemanager.webapp.https.address"
PRINCIPAL = "yarn.resourcemanager.principal"
AUTHENTICATION = "hadoop.security.authentication"
MAX_ATTEMPTS = "yarn.resourcemanager.am.max-attempts"
GLOBAL_MAX_ATTEMPTS = "yarn.resourcemanager.am.global.max-attempts"
HOST = "yarn.resourcemanager.hostname"
YARN_SITE = "yarn-site.xml"
# A web address may go on with this path and a token for logs. See web/rest/stock_tools.py.
LOGS_TOKEN_PATH = "/logs-token"
# Each pod is a new host to MapReduce, so it would seldom count several failures on one. It is told to blacklist
# a host at the first, and the operator counts those by node.
BLACKLISTING = {
    "mapreduce.job.maxtaskfailures.per.tracker": "1",
    "yarn.app.mapreduce.am.job.node-blacklisting.ignore-threshold-node-percent": "-1",
}
# With hostNetwork or NodeManagers a host is a node, and MapReduce's own defaults are right.
BLACKLISTING_BY_NODE = dict(zip(BLACKLISTING, ("3", "33"), strict=True))


def address(host: str, port: int) -> str:
    return str(NodeId(host, port))


def pod_host(ip: str, domain: str) -> str:
    """Gives the host by which Hadoop's clients know a pod. `domain` is NAMESPACE.pod.CLUSTER-DOMAIN.

    They split an address at each colon, so an IPv6 pod goes by the name that the cluster's DNS has for its address.
    """
    return f"{IPv6Address(ip).exploded.replace(':', '-')}.{domain}" if ":" in ip and domain else ip


def service(addresses: Addresses, others: Iterable[str] = ()) -> str:
    """Gives a token's service field, which lists every address of the operator.

    A client picks its token by the IP and port that it dials, or by the host's name if use_ip is off.
    """
    return ",".join(dict.fromkeys([*others, *services(addresses.host, addresses.ips, addresses.client_port)]))


def services(host: str, ips: Iterable[str], port: int) -> list[str]:
    """Gives each name under which a client may look for its token for this address."""
    hosts = dict.fromkeys([*ips, host])
    return [*(address(each, port) for each in hosts), *(f"{_as_in_java(each)}:{port}" for each in hosts if ":" in each)]


def _as_in_java(ip: str) -> str:
    """Java writes all eight parts of an IPv6 address, and Hadoop adds the port with no brackets."""
    return ":".join(f"{int(part, 16):x}" for part in IPv6Address(ip.partition("%")[0]).exploded.split(":"))


def collector_services(addresses: Addresses) -> list[str]:
    return services(addresses.collector.host, addresses.collector_ips, addresses.collector.port)


def web_property(addresses: Addresses) -> str:
    """Gives the property from which Hadoop's tools take the web port's address."""
    return TLS_WEB_ADDRESS if addresses.is_web_tls else WEB_ADDRESS


def defaults(addresses: Addresses) -> dict[str, str]:
    """Gives the properties to set only where the user's files do not, because they apply to HDFS too."""
    return {protection.PROPERTY: addresses.protections} if addresses.protections else {}


def yarn_site(addresses: Addresses) -> dict[str, str]:
    """Gives the properties of yarn-site.xml that lead a client or a master to the operator."""
    principal = {PRINCIPAL: addresses.principal} if addresses.principal else {}
    web = address(addresses.host, addresses.web_port)
    tls = {"yarn.http.policy": "HTTPS_ONLY", TLS_WEB_ADDRESS: web} if addresses.is_web_tls else {}
    # A framework cleans up after what it takes for its last attempt. An older operator does not send these.
    attempts = {MAX_ATTEMPTS: addresses.default_max_attempts, GLOBAL_MAX_ATTEMPTS: addresses.max_attempts}
    return {
        **{name: str(count) for name, count in attempts.items() if count},
        **BLACKLISTING,
        **principal,
        **tls,
        HOST: addresses.host,  # Every address that is not set derives from this.
        CLIENT_ADDRESS: address(addresses.host, addresses.client_port),
        # This way `yarn rmadmin` is told at once what to do instead.
        ADMIN_ADDRESS: address(addresses.host, addresses.client_port),
        SCHEDULER_ADDRESS: address(addresses.host, addresses.scheduler_port),
        WEB_ADDRESS: web,
        # A master's page answers only those who call from an address of this host.
        "yarn.web-proxy.address": address(addresses.proxy_host or addresses.host, addresses.web_port),
        # An operator is back in seconds; Hadoop's default waits 30 between tries.
        "yarn.resourcemanager.connect.retry-interval.ms": "2000",
        # A pod's agent never comes back; Hadoop's default goes on calling it for 3 minutes.
        "yarn.client.nodemanager-connect.max-wait-ms": "200",
        "yarn.client.nodemanager-connect.retry-interval-ms": "200",
        "ipc.client.connect.timeout": "3000",
    }


def log_site(web_address: str, *, is_tls: bool) -> dict[str, str]:
    """Gives the properties that tell `yarn logs` where to read the logs of ended containers."""
    return {
        "yarn.log-aggregation-enable": "true",
        "yarn.log-aggregation.file-formats": "TFile",
        "yarn.nodemanager.remote-app-log-dir": f"{'swebhdfs' if is_tls else 'webhdfs'}://{web_address}/logs",
        "yarn.nodemanager.remote-app-log-dir-include-older": "false",
    }
