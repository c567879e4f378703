"""Serves /proxy/ID/, which relays the web page of an application's master, as YARN's web proxy does.

That page is the tenant's code, so it must not see the viewer's session. A browser is therefore redirected, with a
signed link, to an origin that serves only this application's page. Callers with a token in a header get the page on our
own origin, in a sandbox.
"""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import quote, unquote, urlencode, urlsplit

import aiohttp
from aiohttp import web
from yarl import URL

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import ApplicationId, ContainerId
from kubeyarn.core.records.logs import CONSOLE
from kubeyarn.hadoop import reports, tunnel
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken
from kubeyarn.web import log_links
from kubeyarn.web.authentication import authenticate, backend_of, find, header_token
from kubeyarn.web.logs.sources import Logs
from kubeyarn.web.origins import host_of, scheme_of
from kubeyarn.web.parameters import number, parsed
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.streaming import stream

routes = web.RouteTableDef()

# This marks a response that is relayed from a master, and so does not get the UI's own headers.
FOREIGN = web.ResponseKey("foreign", bool)
# The signed link comes in a query parameter of this name, and is then kept in a cookie of the same name.
LINK_PARAMETER, LINK_SECONDS = "kubeyarn-ticket", 3600
_MASTERS_HOST = re.compile(r"(application-[0-9]+-[0-9]+)\.")
_REQUEST_HEADERS = ("Accept", "Accept-Language", "User-Agent", "If-Modified-Since", "If-None-Match")
# Only these are relayed, so that a master cannot set a cookie or any other policy in the browser.
_RESPONSE_HEADERS = ("Content-Type", "Content-Disposition", "Last-Modified", "ETag")
# Masters accept commands by GET, and by default from anybody. Spark has the first of these, and Flink the last two.
_COMMANDS = {"kill", "cancel", "stop", "shutdown", "yarn-cancel", "yarn-stop"}
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=60)


def _application_of_host(request: web.Request) -> str | None:
    """Gives the application id in the request's host name, if that is a master's origin."""
    found = _MASTERS_HOST.match(host_of(request).lower())
    return found[1].replace("-", "_") if found else None


def is_masters_origin(request: web.Request) -> bool:
    return _application_of_host(request) is not None


def confine(request: web.Request) -> None:
    """Refuses a request to a master's origin for anything but that master's page."""
    if (own := _application_of_host(request)) and request.path.split("/")[1:3] != ["proxy", own]:
        raise Refusal(HTTPStatus.NOT_FOUND, f"this host serves only /proxy/{own}/")


def _subject(application: Application, *, may_modify: bool) -> str:
    return f"proxy/{application.key}" + "/modify" * may_modify


def _check_link(request: web.Request, application: Application, signed_link: str) -> tuple[str, bool]:
    """Gives the user of a signed link, and whether they may modify the application."""
    signed_links = backend_of(request).signed_links
    with suppress(InvalidToken):
        return signed_links.check(_subject(application, may_modify=True), signed_link), True
    return signed_links.check(_subject(application, may_modify=False), signed_link), False


def _is_command(path: str) -> bool:
    """Whether a master might take this path for a command, such as to kill a job.

    It allows for any way of reading the path: servers decode it, some twice, and drop what follows a `;`.
    """
    return not _COMMANDS.isdisjoint(re.split(r"[/\\;?#\s\0]", unquote(unquote(path)).lower()))


@routes.get("/proxy/redirect/{rest:.*}")
async def _sent_back(request: web.Request) -> web.Response:
    """Leads back to the proxy. A master redirects here when someone calls it directly."""
    raise web.HTTPFound(request.raw_path.replace("/redirect", "", 1))


@routes.get("/proxy/{id}")
async def _bare(request: web.Request) -> web.Response:
    raise web.HTTPFound(f"/proxy/{parsed(ApplicationId, request.match_info['id'])}/")


@routes.get("/proxy/{id}/{rest:.*}")
async def _proxy(request: web.Request) -> web.StreamResponse:
    backend = backend_of(request)
    if is_masters_origin(request):
        return await _at_masters_origin(request, find(backend, request.match_info["id"]))
    auth = await authenticate(request)
    application = await auth.view(request.match_info["id"])
    if application.ended:
        # As on YARN, only its owner is sent on unasked to an address that the master chose. Others get a link.
        onward = reports.history_url(application) if await backend.callers.owns(auth.caller, application) else ""
        raise web.HTTPFound(onward or reports.page_url("", application))
    may_modify = await auth.may(Access.MODIFY, application)
    # A browser shows its cookie or its ticket by itself, even for a request that another site has led it to.
    has_ambient_ticket = auth.caller.has_ticket and request.headers.get("User-Agent", "").startswith("Mozilla")
    if not (tunnel.COOKIE in request.cookies or has_ambient_ticket) or header_token(request):
        return await _relay(request, application, auth.caller.user, may_modify=may_modify)
    if (domain := _domain(request)) is None:
        why = "a master's page needs a host of its own: use `kubeyarn ui`, or set the chart's settings.web.proxyDomain"
        raise Refusal(HTTPStatus.NOT_FOUND, why)
    subject = _subject(application, may_modify=may_modify)
    signed_link = backend.signed_links.issue(subject, LINK_SECONDS, auth.caller.user)
    origin = f"{scheme_of(request)}://{str(application.id).replace('_', '-')}.{domain}"
    raise web.HTTPFound(f"{origin}/proxy/{application.id}/?{urlencode({LINK_PARAMETER: signed_link})}")


async def _at_masters_origin(request: web.Request, application: Application) -> web.StreamResponse:
    """Exchanges a signed link for a cookie, and relays the requests that bring that cookie.

    Masters accept commands by GET, such as to kill a job. So a link from another origin can only open the first page.
    """
    if signed_link := request.query.get(LINK_PARAMETER):
        _check_link(request, application, signed_link)
        # After a redirect the browser would still say that the request came from elsewhere.
        onward = web.Response(text="Opening the page.", headers={"Refresh": f"0; url=/proxy/{application.id}/"})
        onward.set_cookie(
            LINK_PARAMETER, signed_link, httponly=True, samesite="Lax", secure=scheme_of(request) == "https"
        )
        return onward
    if LINK_PARAMETER not in request.cookies or request.headers.get("Sec-Fetch-Site") not in ("same-origin", "none"):
        raise InvalidToken("open this from the application's page, over HTTPS or on localhost")
    user, may_modify = _check_link(request, application, request.cookies[LINK_PARAMETER])
    return await _relay(request, application, user, may_modify=may_modify)


def _domain(request: web.Request) -> str | None:
    """Gives the domain of the masters' origins. Browsers resolve every name under localhost, so that needs no DNS."""
    local = re.fullmatch(r"(?:localhost|127\.0\.0\.1)(:[0-9]+)?", host_of(request))
    return f"localhost{local[1] or ''}" if local else backend_of(request).proxy_domain


def _master_url(application: Application) -> URL:
    """Gives the URL of the master's page. A master can name any host, so only its port and path are used."""
    master, tracking_url = application.attempt.master if application.attempt else None, application.contact.tracking_url
    if application.ended or not (tracking_url and master and master.pod.host) or master.ending or master.stopping:
        where = f" It gave its address as {tracking_url}" if tracking_url else ""
        raise Refusal(HTTPStatus.NOT_FOUND, f"{application.id} has no managed master that serves a page now.{where}")
    try:
        parts = urlsplit(tracking_url if "://" in tracking_url else f"http://{tracking_url}")
        port = parts.port or 80
    except ValueError as error:
        raise Refusal(
            HTTPStatus.BAD_GATEWAY, f"its master's tracking URL {tracking_url!r} is not one: {error}"
        ) from error
    if parts.scheme != "http":
        raise Refusal(HTTPStatus.BAD_GATEWAY, f"its master's page is at {tracking_url}, and only http is supported")
    return URL(f"http://{site.address(master.pod.host, port)}{quote(parts.path.rstrip('/'), safe='/%')}", encoded=True)


async def _relay(request: web.Request, application: Application, user: str, *, may_modify: bool) -> web.StreamResponse:
    """Sends the request on to the master, and streams its answer back."""
    if (rest := f"/{request.match_info['rest']}").startswith(log_links.PATH):
        return await _log(request, application, rest.removeprefix(log_links.PATH))
    if not may_modify and _is_command(request.rel_url.raw_path):
        raise AccessDenied(f"User {user} cannot perform operation MODIFY_APP on {application.id}")
    base, prefix = _master_url(application), f"/proxy/{application.id}"
    url = URL(f"{str(base).rstrip('/')}/{str(request.rel_url).split('/', 3)[3]}", encoded=True)
    headers = {name: request.headers[name] for name in _REQUEST_HEADERS if name in request.headers}
    headers["Cookie"] = f"proxy-user={quote(backend_of(request).callers.name_at_master(user, application), safe='')}"
    try:
        async with backend_of(request).to_masters.request(
            request.method, url, headers=headers, allow_redirects=False, timeout=_TIMEOUT
        ) as answer:
            response = web.StreamResponse(status=answer.status)
            response[FOREIGN] = True
            response.headers.update(
                {name: answer.headers[name] for name in _RESPONSE_HEADERS if name in answer.headers}
            )
            response.headers["Cache-Control"] = "private, no-cache"
            if not is_masters_origin(request):
                response.headers["Content-Security-Policy"] = "sandbox allow-scripts allow-downloads"
            if location := answer.headers.get("Location"):
                response.headers["Location"] = _redirected(url.join(URL(location)), base, prefix)
            await response.prepare(request)
            chunks, has_links = answer.content.iter_chunked(2**16), answer.content_type in log_links.CONTENT_TYPES
            async for chunk in log_links.rewritten(chunks, prefix) if has_links else chunks:
                await response.write(chunk)
            return response
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise ConnectionError(f"the master of {application.id} does not answer at {base}: {error!r}") from error


async def _log(request: web.Request, application: Application, path: str) -> web.StreamResponse:
    """Sends the log at CONTAINER/USER/FILE, which is a NodeManager's path for it. With no file it is the console.

    As on a NodeManager, a negative `start` asks for so many of the last bytes.
    """
    container, _, name, *_ = f"{path}//".split("/")
    identity = parsed(ContainerId, container)
    logs = Logs(backend_of(request), application)
    file = await logs.measured(await logs.file(str(identity), name or CONSOLE))
    start = number(request, "start", least=-(2**63)) or 0
    start = max(file.size + start, 0) if start < 0 else start

    async def chunks() -> AsyncIterator[bytes]:
        if start:
            yield (
                b"[kubeyarn: this leaves out the first %d bytes; remove ?start= from the address to see them]\n" % start
            )
        async for chunk in logs.read(file, start):
            yield chunk

    return await stream(request, chunks())


def _redirected(target: URL, base: URL, prefix: str) -> str:
    """Rewrites a master's redirect to one of its own pages, so that the browser stays on the proxy."""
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
