"""Holds the settings that the RPC services use."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.hosts import ips_of
from kubeyarn.hadoop.ipc import protection
from kubeyarn.hadoop.proto.own_pb2 import Addresses
from kubeyarn.hadoop.security.caller import Caller


@dataclass(frozen=True)
class Gateway:
    """A trusted service, known by its service account or its address, that may act for users without a token."""

    account: tuple[str, str] | None  # The namespace and name of its service account.
    networks: tuple[IPv4Network | IPv6Network, ...]
    users: frozenset[str]
    groups: tuple[str, ...]


@dataclass(frozen=True)
class NodeManagerSettings:
    """Where stock NodeManagers call, and who they are."""

    port: int
    networks: tuple[IPv4Network | IPv6Network, ...]
    principal: str  # It is empty without Kerberos.
    host: str  # They, and the masters on them, know the operator by this name.


@dataclass(frozen=True)
class RpcSettings:
    """The part of the operator's settings that RPC needs. Times are in seconds; runtime/settings.py explains each."""

    addresses: Addresses
    acls_enabled: bool
    admin_acl: str
    token_life: int
    key_roll: int
    node_expiry: int
    stop_grace: int
    linger: int
    time_to_live: int
    gateways: tuple[Gateway, ...]
    log_server: NodeId | None
    log_bytes: int  # How much of each container's log files is kept.
    log_authority: Callable[[], str]  # It gives the certificates to trust for the log server, or "" without TLS.
    kms_authority: str
    node_managers: NodeManagerSettings | None

    def protections(self) -> tuple[protection.Protection, ...]:
        return protection.listed(self.addresses.protections)

    def web_url(self, caller: Caller) -> str:
        """Gives the web port's URL for links. A caller who uses a port-forward has its address in their token."""
        address = caller.claims.web_address or site.address(self.addresses.host, self.addresses.web_port)
        return f"{'https' if self.addresses.is_web_tls else 'http'}://{address}"

    async def resolved(self) -> Addresses:
        """Gives the addresses together with the hosts' IPs, since Java's clients look up their token by IP."""
        addresses = Addresses.FromString(self.addresses.SerializeToString())
        for host, ips in ((addresses.host, addresses.ips), (addresses.collector.host, addresses.collector_ips)):
            ips.extend(await _ips_if_any(host))
        return addresses

    async def services_for_node_managers(self) -> list[str]:
        """Gives the names under which a master on a NodeManager may look for its token for the client port."""
        host = self.node_managers.host if self.node_managers else ""
        return site.services(host, await _ips_if_any(host), self.addresses.client_port)


async def _ips_if_any(host: str) -> list[str]:
    with suppress(OSError):
        return await asyncio.to_thread(ips_of, host) if host else []
    return []
