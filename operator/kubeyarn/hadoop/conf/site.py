"""The settings with which stock clients find kubeyarn."""

from collections.abc import Iterable

from kubeyarn.hadoop.proto.own_pb2 import Addresses

CLIENT_ADDRESS = "yarn.resourcemanager.address"
SCHEDULER_ADDRESS = "yarn.resourcemanager.scheduler.address"
WEB_ADDRESS = "yarn.resourcemanager.webapp.address"
ADMIN_ADDRESS = "yarn.resourcemanager.admin.address"
HOST = "yarn.resourcemanager.hostname"
YARN_SITE = "yarn-site.xml"
# A web address may go on with this path and a token for logs. See web/stock_tools.py.
LOGS_TOKEN_PATH = "/logs-token"
# Each pod is a new host to MapReduce, so it would seldom count several failures on one. It is told to blacklist
# a host at the first, and the operator counts those by node.
BLACKLISTING = {
    "mapreduce.job.maxtaskfailures.per.tracker": "1",
    "yarn.app.mapreduce.am.job.node-blacklisting.ignore-threshold-node-percent": "-1",
}
# With hostNetwork a host is a node, and MapReduce's own defaults are right.
BLACKLISTING_BY_NODE = dict(zip(BLACKLISTING, ("3", "33"), strict=True))


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def service(addresses: Addresses, others: Iterable[str] = ()) -> str:
    """Gives a token's service field, which lists every address of the operator.

    A client picks its token by the IP and port that it dials, or by the host's name if use_ip is off.
    """
    own = (address(host, addresses.client_port) for host in (*addresses.ips, addresses.host))
    return ",".join(dict.fromkeys([*others, *own]))


def yarn_site(addresses: Addresses) -> dict[str, str]:
    """Gives the properties of yarn-site.xml that lead a client or a master to the operator."""
    return BLACKLISTING | {
        HOST: addresses.host,  # Every address that is not set derives from this.
        CLIENT_ADDRESS: address(addresses.host, addresses.client_port),
        # This way `yarn rmadmin` is told at once what to do instead.
        ADMIN_ADDRESS: address(addresses.host, addresses.client_port),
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
    """Gives the properties that tell `yarn logs` where to read the logs of ended containers."""
    return {
        "yarn.log-aggregation-enable": "true",
        "yarn.log-aggregation.file-formats": "TFile",
        "yarn.nodemanager.remote-app-log-dir": f"webhdfs://{web_address}/logs",
        "yarn.nodemanager.remote-app-log-dir-include-older": "false",
    }
