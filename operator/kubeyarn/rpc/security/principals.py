"""Decides which Kubernetes user a Kerberos principal is, and for whom it may act."""

import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.security.auth_to_local import AuthToLocal

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Acceptor

# Every user who comes by Kerberos is in this group.
EVERYONE = "kubeyarn:kerberos"


@dataclass(frozen=True)
class ProxyUser:
    """For whom a service such as Oozie may act, and from where. With no networks, it may call from anywhere."""

    users: frozenset[str]
    groups: frozenset[str]
    networks: tuple[ipaddress.IPv4Network | ipaddress.IPv6Network, ...]


@dataclass(frozen=True)
class Principals:
    """The settings for users who come by Kerberos. `groups` and `proxy_users` go by short names."""

    acceptor: "Acceptor"
    rules: AuthToLocal
    prefix: str
    groups: Mapping[str, tuple[str, ...]]
    proxy_users: Mapping[str, ProxyUser]
    renew_seconds: int  # A delegation token lasts this long from its last renewal.

    def user(self, short_name: str) -> str:
        """Gives the name by which RBAC and the queues know this user."""
        return self.prefix + short_name

    def groups_of(self, short_name: str) -> tuple[str, ...]:
        return *self.groups.get(short_name, ()), EVERYONE

    def acting_as(self, address: str, principal: str, claimed: str) -> str:
        """Gives the short name in which a caller acts: its own, or `claimed` if it is a proxy user for that one."""
        own = self.rules.short_name(principal)
        if claimed in ("", principal) or (other := self.rules.short_name(claimed)) == own:
            return own
        proxy = self.proxy_users.get(own)
        groups = "*", *self.groups_of(other)
        if proxy is None or (proxy.users.isdisjoint(("*", other)) and proxy.groups.isdisjoint(groups)):
            raise AccessDenied(
                f"User: {principal} is not allowed to impersonate {other}; see settings.kerberos.proxyUsers"
            )
        if proxy.networks and not any(ipaddress.ip_address(address) in each for each in proxy.networks):
            raise AccessDenied(
                f"User: {principal} may not act for others from {address}; see settings.kerberos.proxyUsers"
            )
        return other
