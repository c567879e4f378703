"""/proxy/ID/: the page of an application's master.

That page is the tenant's code. A browser is sent to an origin that serves nothing else, where the viewer's session is
not known. Callers with a token in a header get it on our own origin, in a sandbox.
"""

import re
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import quote, unquote, urlencode, urlsplit

import aiohttp
from aiohttp import web
from yarl import URL

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken
from kubeyarn.web.authentication import Refusal, authenticate, backend_of, find, header_token, host_of, scheme_of

routes = web.RouteTableDef()

FOREIGN = web.ResponseKey("foreign", bool)
TICKET, TICKET_SECONDS = "kubeyarn-ticket", 3600
_OWN_ORIGIN = re.compile(r"(application-[0-9]+-[0-9]+)\.")
_SENT = ("Accept", "Accept-Language", "User-Agent", "If-Modified-Since", "If-None-Match")
# No cookie, and nothing else by which a server gives a browser orders.
_RETURNED = ("Content-Type", "Content-Disposition", "Last-Modified", "ETag")
# Masters take orders by GET, and by default from anybody. Spark has the first of these, and Flink the last two.
_ORDERS = {"kill", "cancel", "stop", "shutdown", "yarn-cancel", "yarn-stop"}
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=60)


def _label_of(request: web.Request) -> str | None:
    found = _OWN_ORIGIN.match(host_of(request).lower())
    return found[1].replace("-", "_") if found else None


def is_masters_origin(request: web.Request) -> bool:
    return _label_of(request) is not None


def confine(request: web.Request) -> None:
    if (own := _label_of(request)) and request.path.split("/")[1:3] != ["proxy", own]:
        raise Refusal(HTTPStatus.NOT_FOUND, f"this host serves only /proxy/{own}/")


def _subject(application: Application, *, may_modify: bool) -> str:
    return f"proxy/{application.key}" + "/modify" * may_modify


def _holder(request: web.Request, application: Application, ticket: str) -> tuple[str, bool]:
    """Their name, and whether they may modify the application."""
    signed_links = backend_of(request).signed_links
    with suppress(InvalidToken):
        return signed_links.check(_subject(application, may_modify=True), ticket), True
    return signed_links.check(_subject(application, may_modify=False), ticket), False


def _is_order(path: str) -> bool:
    """However the master may read the path: servers decode it, some twice, and drop what follows a `;`."""
    return not _ORDERS.isdisjoint(re.split(r"[/\\;?#\s\0]", unquote(unquote(path)).lower()))


@routes.get("/proxy/redirect/{rest:.*}")
async def _sent_back(request: web.Request) -> web.Response:
    """Where a master sends those who call it directly."""
    raise web.HTTPFound(request.raw_path.replace("/redirect", "", 1))


@routes.get("/proxy/{id}")
async def _bare(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"/proxy/{find(backend_of(request), request.match_info['id']).id}/")


@routes.get("/proxy/{id}/{rest:.*}")
async def _proxy(request: web.Request) -> web.StreamResponse:
    backend = backend_of(request)
    if is_masters_origin(request):
        return await _at_own_origin(request, find(backend, request.match_info["id"]))
    visitor = await authenticate(request)
    application = await visitor.open(request.match_info["id"])
    may_modify = await visitor.may(Access.MODIFY, application)
    if tunnel.COOKIE not in request.cookies or header_token(request):
        return await _relay(request, application, visitor.caller.user, may_modify=may_modify)
    if (domain := _domain(request)) is None:
        why = "a master's page needs a host of its own: use `kubeyarn ui`, or set the chart's settings.web.proxyDomain"
        raise Refusal(HTTPStatus.NOT_FOUND, why)
    ticket = backend.signed_links.issue(
        _subject(application, may_modify=may_modify), TICKET_SECONDS, visitor.caller.user
    )
    origin = f"{scheme_of(request)}://{str(application.id).replace('_', '-')}.{domain}"
    raise web.HTTPFound(f"{origin}/proxy/{application.id}/?{urlencode({TICKET: ticket})}")


async def _at_own_origin(request: web.Request, application: Application) -> web.StreamResponse:
    """Masters take orders by GET, such as to kill a job. So another origin can only lead to the first page."""
    if ticket := request.query.get(TICKET):
        _holder(request, application, ticket)
        # After a redirect the browser would still say that the request came from elsewhere.
        onward = web.Response(text="Opening the page.", headers={"Refresh": f"0; url=/proxy/{application.id}/"})
        onward.set_cookie(TICKET, ticket, httponly=True, samesite="Lax", secure=scheme_of(request) == "https")
        return onward
    if TICKET not in request.cookies or request.headers.get("Sec-Fetch-Site") not in ("same-origin", "none"):
        raise InvalidToken("open this from the application's page, over HTTPS or on localhost")
    user, may_modify = _holder(request, application, request.cookies[TICKET])
    return await _relay(request, application, user, may_modify=may_modify)


def _domain(request: web.Request) -> str | None:
    """Browsers take every name under localhost for loopback."""
    local = re.fullmatch(r"(?:localhost|127\.0\.0\.1)(:[0-9]+)?", host_of(request))
    return f"localhost{local[1] or ''}" if local else backend_of(request).proxy_domain


def _master_url(application: Application) -> URL:
    """A master names any host that it likes, so only its port and path are taken."""
    master, said = application.attempt.master if application.attempt else None, application.contact.tracking_url
    if application.ended or not (said and master and master.pod.host) or master.ending or master.stopping:
        where = f" It gave its address as {said}" if said else ""
        raise Refusal(HTTPStatus.NOT_FOUND, f"{application.id} has no master in a pod that serves a page now.{where}")
    try:
        parts = urlsplit(said if "://" in said else f"http://{said}")
        port = parts.port or 80
    except ValueError as error:
        raise Refusal(HTTPStatus.BAD_GATEWAY, f"its master's tracking URL {said!r} is not one: {error}") from error
    if parts.scheme != "http":
        raise Refusal(HTTPStatus.BAD_GATEWAY, f"its master's page is at {said}, and only http is supported")
    return URL(f"http://{site.address(master.pod.host, port)}{quote(parts.path.rstrip('/'), safe='/%')}", encoded=True)


async def _relay(request: web.Request, application: Application, user: str, *, may_modify: bool) -> web.StreamResponse:
    if not may_modify and _is_order(request.rel_url.raw_path):
        raise AccessDenied(f"User {user} cannot perform operation MODIFY_APP on {application.id}")
    base, prefix = _master_url(application), f"/proxy/{application.id}"
    url = URL(f"{str(base).rstrip('/')}/{str(request.rel_url).split('/', 3)[3]}", encoded=True)
    headers = {name: request.headers[name] for name in _SENT if name in request.headers}
    headers["Cookie"] = f"proxy-user={quote(user, safe='')}"  # By which Hadoop's masters apply their own ACLs.
    try:
        async with backend_of(request).to_masters.request(
            request.method, url, headers=headers, allow_redirects=False, timeout=_TIMEOUT
        ) as answer:
            response = web.StreamResponse(status=answer.status)
            response[FOREIGN] = True
            response.headers.update({name: answer.headers[name] for name in _RETURNED if name in answer.headers})
            response.headers["Cache-Control"] = "private, no-cache"
            if not is_masters_origin(request):
                response.headers["Content-Security-Policy"] = "sandbox allow-scripts allow-downloads"
            if location := answer.headers.get("Location"):
                response.headers["Location"] = _redirected(url.join(URL(location)), base, prefix)
            await response.prepare(request)
            async for chunk in answer.content.iter_chunked(2**16):
                await response.write(chunk)
            return response
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise ConnectionError(f"the master of {application.id} does not answer at {base}: {error!r}") from error


def _redirected(target: URL, base: URL, prefix: str) -> str:
    if target.path.startswith("/proxy/redirect/"):
        raise Refusal(
            HTTPStatus.BAD_GATEWAY,
            "its master does not know this proxy's address. After the operator has moved, that takes up to 5 minutes",
        )
    if target.path.startswith(f"{prefix}/"):
        return target.raw_path_qs
    if target.origin() == base.origin():
        return prefix + target.raw_path_qs.removeprefix(base.raw_path.rstrip("/"))
    return str(target)
