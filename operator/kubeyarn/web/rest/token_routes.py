"""Serves the REST API's routes that issue, renew and cancel delegation tokens, by the RPC methods for the same."""

from aiohttp import web

from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.errors import Malformed
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.security import delegation, tokens
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate, by_ticket
from kubeyarn.web.rest import BASE, bodies, media

routes = web.RouteTableDef()

_PATH, _ROOT = BASE + "/delegation-token", "delegation-token"


@routes.post(_PATH)
async def _issue(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    wanted = calls.TokenRequest(renewer=(await bodies.DelegationToken.of(request)).renewer)
    identifier = delegation.identifier_of(token := (await auth.call(protocols.GET_TOKEN, wanted)).token)
    assert auth.backend.callers.principals is not None
    expiry = identifier.issue_date + 1000 * auth.backend.callers.principals.renew_seconds
    found = {
        "token": tokens.to_text(token),
        "renewer": identifier.renewer,
        "owner": identifier.owner,
        "kind": token.kind,
        "expiration-time": min(expiry, identifier.max_date),
        "max-validity": identifier.max_date,
    }
    return media.answer(request, _ROOT, found, is_wrapped=False)


def _caller_and_token(request: web.Request) -> tuple[AuthenticatedRequest, calls.OneToken]:
    """Here Hadoop's header has the token that the request is about, and does not say who calls."""
    auth = by_ticket(request)
    if not (text := request.headers.get(tunnel.TOKEN)):
        raise Malformed(f"the header {tunnel.TOKEN} must have the token")
    return auth, calls.OneToken(token=tokens.from_text(text))


@routes.post(_PATH + "/expiration")
async def _renew(request: web.Request) -> web.Response:
    auth, token = _caller_and_token(request)
    expiry = (await auth.call(protocols.RENEW_TOKEN, token)).new_expiry_time
    return media.answer(request, _ROOT, {"expiration-time": expiry}, is_wrapped=False)


@routes.delete(_PATH)
async def _cancel(request: web.Request) -> web.Response:
    auth, token = _caller_and_token(request)
    await auth.call(protocols.CANCEL_TOKEN, token)
    return web.Response()
