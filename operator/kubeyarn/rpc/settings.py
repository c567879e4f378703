"""The settings that the services go by. Times are in seconds; runtime/settings.py has the meanings."""

import asyncio
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.own_pb2 import Addresses
from kubeyarn.hadoop.security.caller import Caller


@dataclass(frozen=True)
class Gateway:
    account: tuple[str, str] | None  # Its namespace and name.
    networks: tuple[IPv4Network | IPv6Network, ...]
    users: frozenset[str]
    groups: tuple[str, ...]


@dataclass(frozen=True)
class RpcSettings:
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
    log_bytes: int  # For each container's files.

    def web_address(self, caller: Caller) -> str:
        return caller.claims.web_address or site.address(self.addresses.host, self.addresses.web_port)

    async def resolved(self) -> Addresses:
        """The addresses, with the IPs by which Java's clients look for their token."""
        addresses = Addresses.FromString(self.addresses.SerializeToString())
        with suppress(OSError):
            found = await asyncio.get_running_loop().getaddrinfo(addresses.host, None, type=socket.SOCK_STREAM)
            addresses.ips.extend(str(each[4][0]) for each in found)
        return addresses
