"""Issues, renews and cancels the ResourceManager's delegation tokens, with which a job acts for a Kerberos user."""

import hmac
import secrets
import time

from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.kube.backend.delegation_tokens import DelegationTokenStore
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.security.principals import Principals


class DelegationTokens:
    """Keeps the issued tokens, and checks no caller's rights. It is also the renewer's `Service` for them."""

    def __init__(self, store: DelegationTokenStore, keyring: Keyring, principals: Principals, life: int) -> None:
        self.principals = principals
        self.check = store.check
        self._store = store
        self._keyring = keyring
        self._life = life

    async def issue(self, caller: Caller, renewer: str) -> tuple[Token, float]:
        """Gives a new token, and the time at which it expires unless it is renewed."""
        rules, now = self.principals.rules, time.time()
        real_user = rules.short_name(caller.claims.principal)
        identifier = DelegationIdentifier(
            owner=caller.user,
            renewer=renewer and rules.short_name(renewer),
            real_user="" if real_user == caller.claims.user_name else real_user,
            issue_date=convert.milliseconds(now),
            max_date=convert.milliseconds(now + self._life),
            sequence_number=1 + secrets.randbelow(2**31 - 1),
        )
        claims = Claims(user_name=caller.claims.user_name, principal=caller.claims.principal)
        token = tokens.issue(tokens.CLIENT_KIND, self._keyring.client_key, identifier, claims)
        await self._store.add(token.identifier, caller.user, expiry := self._expiry(identifier))
        return token, expiry

    def identifier_of(self, token: Token) -> DelegationIdentifier:
        """Gives what a token says, if it is one of ours."""
        expected = tokens.password(self._keyring.client_key, token.identifier)
        if not (tokens.is_delegation(token) and hmac.compare_digest(token.password, expected)):
            raise InvalidToken("that is not a delegation token of this cluster")
        return tokens.read(DelegationIdentifier, token.identifier)

    def has_issued(self, token: Token) -> bool:
        return token.kind == tokens.CLIENT_KIND

    async def look_up(self) -> None:
        """Its tokens are known by their kind, whatever address they name."""

    async def renew(self, token: Token) -> float:
        await self._store.extend(token.identifier, expiry := self._expiry(self.identifier_of(token)))
        return expiry

    async def cancel(self, token: Token) -> None:
        self.identifier_of(token)  # This refuses a forged token.
        await self._store.remove(token.identifier)

    def _expiry(self, identifier: DelegationIdentifier) -> float:
        return min(time.time() + self.principals.renew_seconds, identifier.max_date / 1000)
