"""Signs browsers in and out. A session is only a token in a cookie, so the operator stores nothing for it."""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.web import spnego
from kubeyarn.web.authentication import backend_of, caller_of, note_refusal, takes_tickets
from kubeyarn.web.origins import check_origin, is_local, scheme_of
from kubeyarn.web.ui import rendering

routes = web.RouteTableDef()


@routes.get("/login")
async def _form(request: web.Request) -> web.Response:
    """With Kerberos, the form comes as a 401. A browser that has a ticket answers that, and never shows the form."""
    if not takes_tickets(request):
        return await rendering.page(request, "login.html", title="Sign in")
    try:
        token = spnego.sign_in(request, backend_of(request).callers)
    except (InvalidToken, AccessDenied) as error:
        return await _refusal(request, error)
    if token:
        raise _signed_in(request, token)
    return await rendering.page(request, "login.html", status=HTTPStatus.UNAUTHORIZED, title="Sign in")


@routes.post("/login")
async def _sign_in(request: web.Request) -> web.Response:
    check_origin(request)
    try:
        token = tokens.from_text(str((await request.post()).get("token", "")))
        caller_of(request, token)
    except (InvalidToken, ValueError, LookupError) as error:
        return await _refusal(request, error)
    raise _signed_in(request, token)


async def _refusal(request: web.Request, error: Exception) -> web.Response:
    note_refusal(request, error)
    return await rendering.page(
        request, "login.html", status=HTTPStatus.UNAUTHORIZED, title="Sign in", message=str(error)
    )


def _signed_in(request: web.Request, token: Token) -> web.HTTPSeeOther:
    target = request.query.get("next", "")
    onward = web.HTTPSeeOther(target if is_local(target) else "/cluster")
    is_secure = scheme_of(request) == "https"
    onward.set_cookie(tunnel.COOKIE, tokens.to_text(token), httponly=True, samesite="Lax", secure=is_secure)
    return onward


@routes.post("/logout")
async def _sign_out(request: web.Request) -> web.Response:
    check_origin(request)
    onward = web.HTTPSeeOther("/login")
    onward.del_cookie(tunnel.COOKIE)
    if spnego.COOKIE in request.cookies:
        onward.del_cookie(spnego.COOKIE)
    raise onward
