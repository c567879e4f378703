"""Defines `settings.kerberos`, and builds from it the parts that accept users' tickets and renew their tokens."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, Self

import aiohttp
from pydantic import AfterValidator, Field, IPvAnyNetwork, PositiveInt, model_validator

from kubeyarn.core.records.acls import USER_NAME
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.ipc import login
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.security.auth_to_local import AuthToLocal
from kubeyarn.hadoop.security.kms import KmsAddress
from kubeyarn.renewal.services import Kms, NameNodes, Service
from kubeyarn.rpc.security import principals
from kubeyarn.runtime.section import Section

if TYPE_CHECKING:
    from kubeyarn.hadoop.kerberos import Acceptor, Initiator


class Identities(NamedTuple):
    """The operator as a Kerberos server, and as a client."""

    acceptor: "Acceptor"
    initiator: "Initiator"


def _kms(uri: str) -> str:
    try:
        KmsAddress.parse(uri)
    except Misconfigured as error:
        raise ValueError(str(error)) from error
    return uri


ServicePrincipal = Annotated[str, Field(pattern="^[^/@ ]+/[^/@ ]+@[^/@ ]+$")]
ShortName = Annotated[str, Field(pattern=USER_NAME)]
HostAndPort = Annotated[str, Field(pattern=r"^([-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\]):[1-9][0-9]{0,4}$")]


class KerberosProxyUser(Section):
    """A service that may act for users, as `hadoop.proxyuser` lets it on Hadoop."""

    name: ShortName
    """The short name of the service's principal, such as `oozie`."""
    users: list[str] = []
    """The short names of the users for whom it may act, or `*` for all."""
    groups: list[str] = []
    """It may also act for the members of these groups."""
    addresses: list[IPvAnyNetwork] = []
    """The networks from which it may do so. If there are none, it may from anywhere."""


class Hdfs(Section):
    """An HDFS whose tokens are renewed."""

    nameservice: str | None = None
    """Its name in `dfs.nameservices`, if it has several NameNodes."""
    name_nodes: Annotated[list[HostAndPort], Field(min_length=1)]
    """The RPC address of each NameNode, as HOST:PORT."""
    principal: ServicePrincipal
    """The NameNodes' principal, such as `nn/_HOST@EXAMPLE.COM`."""


class Kerberos(Section):
    """The settings of Kerberos logins and of token renewal."""

    principal: ServicePrincipal
    """The operator's principal, such as `rm/kubeyarn.example.com@EXAMPLE.COM`. It renews jobs' tokens."""
    keytab: str = "/keytab/keytab"
    """The file with that principal's keys, and those of `HTTP/HOST` for the web port. The chart mounts it here."""
    auth_to_local: str = "DEFAULT"
    """The rules that give a principal its short name, as in `hadoop.security.auth_to_local`."""
    user_prefix: Annotated[str, Field(pattern="^([-a-z0-9.]{1,63}:)?$")] = "kerberos:"
    """This and the short name make a user's name for RBAC and for queues. It is empty, or ends in a colon."""
    groups: dict[str, list[ShortName]] = {}
    """The short names in each group. Every Kerberos user is also in the group `kubeyarn:kerberos`."""
    proxy_users: list[KerberosProxyUser] = []
    """The services that may act for users."""
    hdfs: list[Hdfs] = []
    """The file systems at which the operator renews and cancels tokens. It calls no other."""
    kms: list[Annotated[str, AfterValidator(_kms)]] = []
    """The key servers at which it does so, each as in `hadoop.security.key.provider.path`."""
    token_renew_seconds: PositiveInt = 86_400
    """How long the operator's own delegation tokens last after each renewal, within `hadoop.tokenSeconds` in all."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if login.ANY_HOST in self.principal:
            raise ValueError(f"principal may not have {login.ANY_HOST}, since a pod's host name changes; name the host")
        if self.user_prefix == "system:":
            raise ValueError("userPrefix may not be system:, which is for Kubernetes' own names")
        if len({each.name for each in self.proxy_users}) < len(self.proxy_users):
            raise ValueError("proxyUsers has a name twice")
        try:
            self._rules()
        except Misconfigured as error:
            raise ValueError(f"authToLocal: {error}") from error
        return self

    def _rules(self) -> AuthToLocal:
        return AuthToLocal(self.auth_to_local, self.principal.partition("@")[2])

    def identities(self) -> Identities:
        """Opens the keytab. Raises a YarnError if it has no key of the principal."""
        # It is imported only here, because it needs gssapi, which is optional.
        from kubeyarn.hadoop.kerberos import Acceptor, Initiator

        acceptor = Acceptor(self.principal, Path(self.keytab))
        acceptor.check_keytab()
        return Identities(acceptor, Initiator(self.principal, Path(self.keytab)))

    def principals(self, acceptor: "Acceptor") -> principals.Principals:
        """Builds the part that turns a ticket's principal into a user with groups."""
        groups = defaultdict[str, tuple[str, ...]](tuple)
        for group, members in self.groups.items():
            for member in members:
                groups[member] += (group,)
        proxy_users = {
            each.name: principals.ProxyUser(frozenset(each.users), frozenset(each.groups), tuple(each.addresses))
            for each in self.proxy_users
        }
        rules, seconds = self._rules(), self.token_renew_seconds
        return principals.Principals(acceptor, rules, self.user_prefix, dict(groups), proxy_users, seconds)

    def services(
        self, initiator: "Initiator", protections: Sequence[Protection], session: aiohttp.ClientSession, authority: str
    ) -> list[Service]:
        """Builds a client for each KMS and each HDFS at which tokens are renewed."""
        services: list[Service] = [Kms(KmsAddress.parse(each), initiator, session, authority) for each in self.kms]
        for hdfs in self.hdfs:
            addresses = [(each.host, each.port) for each in map(NodeId.parse, hdfs.name_nodes)]
            caller = login.Kerberos(initiator, hdfs.principal)
            services.append(NameNodes(hdfs.nameservice, addresses, caller, protections))
        return services
