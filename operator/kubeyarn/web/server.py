"""Builds the web port's server. The probes are open; REST, logs, the masters' proxy and the UI need a token."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from http import HTTPStatus
from ssl import SSLContext
from typing import Any
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler

from kubeyarn import tls
from kubeyarn.hadoop import errors, tunnel
from kubeyarn.hadoop.conf.site import LOGS_TOKEN_PATH
from kubeyarn.logs.archive import Full, Unavailable
from kubeyarn.refusal_log import Refusals
from kubeyarn.web import proxy, sessions, spnego
from kubeyarn.web.authentication import (
    BACKEND_SLOT,
    REFUSALS,
    BackendSlot,
    note_refusal,
    route_of,
    takes_tickets,
    user_of,
)
from kubeyarn.web.connection_limit import ConnectionLimit
from kubeyarn.web.logs import routes as log_routes
from kubeyarn.web.logs import webhdfs
from kubeyarn.web.origins import scheme_of
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.rest import (
    application_routes,
    change_routes,
    cluster_routes,
    history_routes,
    stock_tools,
    token_routes,
)
from kubeyarn.web.rest.errors import failure
from kubeyarn.web.timeline import version_1, version_2
from kubeyarn.web.ui import (
    application_page,
    applications_page,
    cluster_page,
    log_pages,
    node_pages,
    queue_page,
    rendering,
)

log = logging.getLogger(__name__)

MAX_BODY = 2**16
_STATUSES: dict[type[Exception], int] = {
    errors.Malformed: HTTPStatus.BAD_REQUEST,
    errors.InvalidResourceRequest: HTTPStatus.BAD_REQUEST,
    errors.InvalidAuxService: HTTPStatus.BAD_REQUEST,
    errors.InvalidToken: HTTPStatus.UNAUTHORIZED,
    errors.AccessDenied: HTTPStatus.FORBIDDEN,
    errors.ApplicationNotFound: HTTPStatus.NOT_FOUND,
    errors.ApplicationAttemptNotFound: HTTPStatus.NOT_FOUND,
    errors.ContainerNotFound: HTTPStatus.NOT_FOUND,
    errors.Retriable: HTTPStatus.SERVICE_UNAVAILABLE,
    Full: HTTPStatus.BAD_REQUEST,
    Unavailable: HTTPStatus.SERVICE_UNAVAILABLE,
}
_OWN_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_BEGUN = web.RequestKey("begun", bool)


@web.middleware
async def _render_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Turns a failure into Hadoop's exception for the APIs, and into a page or a redirect to sign in for the UI."""
    try:
        proxy.confine(request)
        return await handler(request)
    except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
        status, message = error.status, f"kubeyarn does not serve {request.method} {request.path[:200]}"
    except Refusal as error:
        status, message = error.status, str(error)
    except (errors.YarnError, Unavailable, ConnectionError) as error:
        if request.get(_BEGUN) and request.transport:
            request.transport.abort()  # The status is already sent, so only this can show that the body is incomplete.
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), HTTPStatus.BAD_GATEWAY)
        message = str(error)
    # A Kerberos client first comes with nothing, in order to be asked for its ticket.
    is_first = takes_tickets(request) and not (user_of(request) or "Authorization" in request.headers)
    if status == HTTPStatus.FORBIDDEN or (status == HTTPStatus.UNAUTHORIZED and not is_first):
        note_refusal(request, message)
    if request.path.startswith(("/ws/", "/node/", "/webhdfs/", LOGS_TOKEN_PATH)):
        return failure(request, status, message)
    is_browser = "text/html" in request.headers.get("Accept", "")
    if status == HTTPStatus.UNAUTHORIZED and is_browser and not proxy.is_masters_origin(request):
        raise web.HTTPSeeOther(f"/login?{urlencode({'next': request.raw_path})}")
    user = None if status == HTTPStatus.UNAUTHORIZED else user_of(request)
    return await rendering.page(
        request, "error.html", status=status, title=HTTPStatus(status).phrase, message=message, user=user
    )


async def _before_response(request: web.Request, response: web.StreamResponse) -> None:
    """Logs the response, adds the security headers, and renames those that the API server's proxy would act on."""
    request[_BEGUN] = True
    if request.path not in ("/healthz", "/readyz"):
        log.debug("%s (%r) sent %s, and got %d", request.remote, user_of(request), route_of(request), response.status)
    if not response.get(proxy.FOREIGN):
        response.headers.update(_OWN_HEADERS)
        _allow_origin(request, response)
    # A master's page is the tenant's code, so no browser is asked for a ticket on its behalf.
    is_own = not (response.get(proxy.FOREIGN) or proxy.is_masters_origin(request))
    if response.status == HTTPStatus.UNAUTHORIZED and is_own and takes_tickets(request):
        response.headers["WWW-Authenticate"] = spnego.SCHEME
    spnego.complete(request, response, is_secure=scheme_of(request) == "https")
    for name, wrapped in tunnel.WRAPPED.items() if tunnel.HOST in request.headers else ():
        if name in response.headers:
            response.headers[wrapped] = response.headers.pop(name)
        if name == "Content-Type":
            response.headers[name] = "application/octet-stream"


def _allow_origin(request: web.Request, response: web.StreamResponse) -> None:
    """Lets the scripts of a listed site, such as Tez's UI, read the APIs as whoever is signed in."""
    backend, origin = request.app[BACKEND_SLOT].backend, request.headers.get("Origin")
    if backend and origin in backend.allowed_origins and request.method == "GET" and request.path.startswith("/ws/"):
        allowing = {"Access-Control-Allow-Origin": origin, "Access-Control-Allow-Credentials": "true", "Vary": "Origin"}
        response.headers.update(allowing)


def application(
    backend_slot: BackendSlot, troubles: Callable[[], list[str]], serving: Callable[[], bool]
) -> web.Application:
    """Builds the aiohttp application. Any of `troubles` fails both probes, and readiness also needs `serving`."""

    def answer(faults: list[str]) -> web.Response:
        return web.Response(status=503 if faults else 200, text="\n".join(faults or ["ok"]) + "\n")

    async def live(_: web.Request) -> web.Response:
        return answer(troubles())

    async def ready(_: web.Request) -> web.Response:
        return answer(troubles() if serving() else ["waiting for the Lease, or recovering"])

    app = web.Application(middlewares=[_render_errors], client_max_size=MAX_BODY)
    app[BACKEND_SLOT], app[REFUSALS], app[webhdfs.LISTINGS] = backend_slot, Refusals(), {}
    app.on_response_prepare.append(_before_response)
    app.add_routes([web.get("/healthz", live), web.get("/readyz", ready), web.static("/static", rendering.STATIC)])
    rest = cluster_routes, application_routes, change_routes, history_routes, token_routes, stock_tools
    pages = sessions, cluster_page, queue_page, applications_page, application_page, log_pages, node_pages
    for part in (*rest, version_1, version_2, log_routes, webhdfs, proxy, *pages):
        app.add_routes(part.routes)
    return app


@asynccontextmanager
async def listening(
    app: web.Application, host: str, port: int, context: SSLContext | None = None, *, has_kerberos: bool = False
) -> AsyncIterator[None]:
    """Serves the application for as long as the context lasts, with a limit on each address's connections."""
    limits: dict[str, Any] = {"max_field_size": spnego.MAX_HEADER, "max_headers": 64} if has_kerberos else {}
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1, handler_cancellation=True, **limits)
    await runner.setup()
    try:
        assert runner.server is not None
        limited = partial(ConnectionLimit, runner.server, Refusals())
        listener = await asyncio.get_running_loop().create_server(
            limited,
            host,
            port,
            backlog=1024,
            ssl=context,
            ssl_handshake_timeout=tls.HANDSHAKE_SECONDS if context else None,
        )
        with closing(listener):
            yield
    finally:
        await runner.cleanup()
