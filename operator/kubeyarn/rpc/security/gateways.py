"""Lets trusted gateways act for users without a token, like Hadoop's proxy users.

This is needed because `--proxy-user` drops a caller's tokens.
"""

import ipaddress

from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.ipc.handshake import NO_TOKEN
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import Gateway

HINT = "Run `kubeyarn env` for a token."
MAX_NAME = 256
# The identifier need not expire: it never leaves its connection, which may last as long as the job that it follows.
CONNECTION_SECONDS = 100 * 365 * 86400


class Gateways:
    """Recognises the configured gateways by the address from which they call."""

    def __init__(self, listed: tuple[Gateway, ...], backend: Backend, keyring: Keyring) -> None:
        self._listed = listed
        self._backend = backend
        self._keyring = keyring

    async def vouch(self, peer: str, user: str) -> bytes:
        """Gives the identifier that a token of this user would have, if a gateway at `peer` may act for them.

        The name that the gateway gives for itself proves nothing, so it is not used.
        """
        for gateway in self._listed:
            if _may_act_for(gateway, user) and await self._is_at(gateway, peer):
                return self._keyring.client_token(user, Claims(groups=gateway.groups), CONNECTION_SECONDS).identifier
        raise AccessDenied(
            f"{NO_TOKEN} No gateway at {peer} may act for {user[:MAX_NAME]!r}: "
            f"see the chart's settings.hadoop.proxyUsers. {HINT}"
        )

    async def _is_at(self, gateway: Gateway, peer: str) -> bool:
        address = ipaddress.ip_address(peer)
        if any(address in network for network in gateway.networks):
            return True
        return gateway.account is not None and await self._backend.reviews.runs_at(*gateway.account, peer)


def _may_act_for(gateway: Gateway, user: str) -> bool:
    """Whether the gateway lists this user. `*` does not cover Kubernetes' own names, such as service accounts."""
    is_ordinary = 0 < len(user) <= MAX_NAME and user.isprintable() and not user.startswith("system:")
    return user in gateway.users or (is_ordinary and "*" in gateway.users)
