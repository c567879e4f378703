"""Callers with no token: listed gateways may act for listed users. `--proxy-user` drops a caller's tokens."""

import ipaddress

from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.ipc.handshake import NO_TOKEN
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import Gateway

HINT = "Run `kubeyarn env` for a token."
MAX_NAME = 256
# The identifier never leaves its connection, which may be as old as the job that it follows.
_SECONDS = 100 * 365 * 86400


class Gateways:
    def __init__(self, listed: tuple[Gateway, ...], backend: Backend, keyring: Keyring) -> None:
        self._listed = listed
        self._backend = backend
        self._keyring = keyring

    async def vouch(self, peer: str, user: str) -> bytes:
        """The identifier that a token of this user would have. The name that the gateway gives itself is only words."""
        for gateway in self._listed:
            if _lists(gateway, user) and await self._is_at(gateway, peer):
                return self._keyring.client_token(user, Claims(groups=gateway.groups), _SECONDS).identifier
        raise AccessDenied(
            f"{NO_TOKEN} No gateway at {peer} may act for {user[:MAX_NAME]!r}: "
            f"see the chart's settings.hadoop.proxyUsers. {HINT}"
        )

    async def _is_at(self, gateway: Gateway, peer: str) -> bool:
        address = ipaddress.ip_address(peer)
        if any(address in network for network in gateway.networks):
            return True
        return gateway.account is not None and await self._backend.reviews.runs_at(*gateway.account, peer)


def _lists(gateway: Gateway, user: str) -> bool:
    """Kubernetes' own names, such as those of service accounts, must be spelled out."""
    is_ordinary = 0 < len(user) <= MAX_NAME and user.isprintable() and not user.startswith("system:")
    return user in gateway.users or (is_ordinary and "*" in gateway.users)
