"""Signs browsers in and out. A session is only a token in a cookie, so the operator stores nothing for it."""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.security import tokens
from kubeyarn.web.authentication import caller_of, check_origin, is_local, note_refusal, scheme_of
from kubeyarn.web.ui import rendering

routes = web.RouteTableDef()


@routes.get("/login")
async def _form(request: web.Request) -> web.Response:
    return await rendering.page(request, "login.html", title="Sign in")


@routes.post("/login")
async def _sign_in(request: web.Request) -> web.Response:
    check_origin(request)
    try:
        token = tokens.from_text(str((await request.post()).get("token", "")))
        caller_of(request, token)
    except (InvalidToken, ValueError, LookupError) as error:
        note_refusal(request, error)
        return await rendering.page(
            request, "login.html", status=HTTPStatus.UNAUTHORIZED, title="Sign in", message=str(error)
        )
    target = request.query.get("next", "")
    onward = web.HTTPSeeOther(target if is_local(target) else "/cluster")
    is_secure = scheme_of(request) == "https"
    onward.set_cookie(tunnel.COOKIE, tokens.to_text(token), httponly=True, samesite="Lax", secure=is_secure)
    raise onward


@routes.post("/logout")
async def _sign_out(request: web.Request) -> web.Response:
    check_origin(request)
    onward = web.HTTPSeeOther("/login")
    onward.del_cookie(tunnel.COOKIE)
    raise onward
