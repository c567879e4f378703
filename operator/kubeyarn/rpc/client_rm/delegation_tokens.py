"""Implements the client protocol's methods about delegation tokens."""

from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.rpc.security.callers import Callers
from kubeyarn.rpc.security.delegation_tokens import DelegationTokens


class DelegationTokenService:
    """Serves only callers with a Kerberos ticket, as Hadoop does. Otherwise a stolen token could last for ever."""

    def __init__(self, callers: Callers, issuer: DelegationTokens | None) -> None:
        self._issuer = issuer
        callers.offer(protocols.GET_TOKEN, self._get)
        callers.offer(protocols.RENEW_TOKEN, self._renew)
        callers.offer(protocols.CANCEL_TOKEN, self._cancel)

    def _issuer_for(self, caller: Caller) -> DelegationTokens:
        if self._issuer is None:
            raise AccessDenied("delegation tokens need Kerberos, and the chart's kerberos.keytabSecret is not set")
        if not caller.has_ticket:
            raise AccessDenied("a delegation token can be issued, renewed or cancelled only with a Kerberos ticket")
        return self._issuer

    async def _get(self, caller: Caller, request: calls.TokenRequest) -> calls.OneToken:
        token, _ = await self._issuer_for(caller).issue(caller, request.renewer)
        return calls.OneToken(token=token)

    async def _renew(self, caller: Caller, request: calls.OneToken) -> calls.RenewalAnswer:
        issuer = self._issuer_for(caller)
        if (renewer := issuer.identifier_of(request.token).renewer) != caller.claims.user_name:
            raise AccessDenied(
                f"{caller.claims.user_name} may not renew a token whose renewer is {renewer or 'nobody'}"
            )
        return calls.RenewalAnswer(new_expiry_time=convert.milliseconds(await issuer.renew(request.token)))

    async def _cancel(self, caller: Caller, request: calls.OneToken) -> calls.Empty:
        issuer = self._issuer_for(caller)
        identifier = issuer.identifier_of(request.token)
        if caller.user != identifier.owner and caller.claims.user_name != identifier.renewer:
            raise AccessDenied(f"{caller.claims.user_name} may not cancel a token as neither its owner nor its renewer")
        await issuer.cancel(request.token)
        return calls.Empty()
