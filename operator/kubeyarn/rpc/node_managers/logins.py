"""Decides who may call as a NodeManager."""

import asyncio
import ipaddress
import secrets
from typing import NamedTuple

from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, Retriable
from kubeyarn.hadoop.hosts import ips_of
from kubeyarn.hadoop.ipc import login, protection
from kubeyarn.hadoop.ipc.server import KerberosLogins, Server
from kubeyarn.rpc.security.principals import Principals
from kubeyarn.rpc.settings import NodeManagerSettings, RpcSettings

_HINT = "A NodeManager needs a ticket of the principal in settings.nodeManagers.principal."


class Login(NamedTuple):
    """Who is on one connection. As bytes it is that connection's identifier, and no two are the same."""

    address: str
    host: str  # Its Kerberos principal has this host. It is empty without Kerberos.
    nonce: str

    @classmethod
    def of(cls, identifier: bytes) -> "Login":
        return cls(*identifier.decode().split(" "))

    def __bytes__(self) -> bytes:
        return " ".join(self).encode()


class Logins:
    """Owns the port's server. Only the listed addresses may connect, and with Kerberos they need a ticket too."""

    def __init__(self, own: NodeManagerSettings, settings: RpcSettings, principals: Principals | None) -> None:
        self._own = own
        self.server = Server(
            _refuse_token,
            _HINT,
            None if principals else self._by_address,
            # Without Kerberos, Hadoop's clients have no SASL here, and so no protection.
            protections=settings.protections if principals else lambda: protection.ANY,
            kerberos=KerberosLogins(principals.acceptor, self._by_principal) if principals else None,
        )

    async def _by_address(self, address: str, _: str) -> bytes:
        return self._admit(address, "")

    def _by_principal(self, address: str, principal: str, _: str) -> bytes:
        host = principal.partition("@")[0].partition("/")[2]
        if " " in host or principal != self._own.principal.replace(login.ANY_HOST, host):
            raise AccessDenied(f"{principal} is not a NodeManager; see settings.nodeManagers.principal")
        return self._admit(address, host.lower())

    def _admit(self, address: str, host: str) -> bytes:
        if not any(ipaddress.ip_address(address) in each for each in self._own.networks):
            raise AccessDenied(f"no NodeManager may call from {address}; see settings.nodeManagers.addresses")
        return bytes(Login(address, host, secrets.token_hex(16)))


async def check_host(caller: Login, host: str) -> None:
    """Raises unless the caller is on this host. Masters call a NodeManager there with their tokens."""
    if caller.host:
        if caller.host != host.lower():
            raise AccessDenied(f"the principal of {caller.host} cannot register the host {host}")
        return
    try:
        ips = await asyncio.to_thread(ips_of, host)
    except (OSError, UnicodeError) as error:
        raise Retriable(f"the operator cannot resolve the host {host}, and so neither could a pod: {error}") from error
    if caller.address not in ips:
        raise AccessDenied(f"the call came from {caller.address}, which is not an address of the host {host}")


def _refuse_token(identifier: bytes) -> bytes:
    raise InvalidToken("this port is for NodeManagers, and takes no token")
