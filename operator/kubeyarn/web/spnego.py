"""Signs callers in with a Kerberos ticket, which comes in the header `Authorization: Negotiate` (RFC 4559)."""

import base64

from aiohttp import web

from kubeyarn.hadoop.errors import InvalidToken, SaslFailure
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import delegation, tokens
from kubeyarn.rpc.security.callers import Callers

SCHEME = "Negotiate"
# Hadoop's HTTP client shows its ticket once, and from then on this cookie.
COOKIE = "hadoop.auth"
# This is the life of that cookie on Hadoop.
SESSION_SECONDS = 10 * 3600
# A ticket from Active Directory can reach 48,000 bytes, and base64 makes that longer.
MAX_HEADER = 2**16
_SIGNED_IN = web.RequestKey("signed_in", tuple[bytes, Token])


def sign_in(request: web.Request, callers: Callers) -> Token | None:
    """Checks the request's ticket, if it has one, and gives a token that stands for it."""
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != SCHEME.lower():
        return None
    if callers.principals is None:
        raise InvalidToken("this takes no Kerberos tickets, since the chart's kerberos.keytabSecret is not set")
    if _SIGNED_IN not in request:  # A second check would take the ticket for a replay.
        try:
            context, proof = callers.principals.acceptor.accept_spnego(base64.b64decode(value))
        except (SaslFailure, ValueError) as error:
            raise InvalidToken(f"the Authorization header has no good ticket: {error}") from error
        request[_SIGNED_IN] = proof, callers.token_for(request.remote or "", context.client, "", SESSION_SECONDS)
    return request[_SIGNED_IN][1]


def cookie_token(request: web.Request) -> str:
    return request.cookies.get(COOKIE, "").partition("&s=")[2]


def complete(request: web.Request, response: web.StreamResponse, *, is_secure: bool) -> None:
    """Proves the server to a caller who has just signed in, and sets the cookie in the form that Hadoop parses."""
    if _SIGNED_IN not in request:
        return
    proof, token = request[_SIGNED_IN]
    identifier = delegation.identifier_of(token)
    name = identifier.owner.rpartition(":")[2]
    value = f"u={name}&p={name}&t=kerberos&e={identifier.max_date}&s={tokens.to_text(token)}"
    cookie = f'{COOKIE}="{value}"; Path=/; HttpOnly; SameSite=Lax' + "; Secure" * is_secure
    response.headers.add("Set-Cookie", cookie)
    if proof:
        response.headers["WWW-Authenticate"] = f"{SCHEME} {base64.b64encode(proof).decode()}"
