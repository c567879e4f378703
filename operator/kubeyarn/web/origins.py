"""Works out the origin at which a caller sees this server, and keeps requests and redirects to it."""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.hadoop import tunnel
from kubeyarn.web.refusal import Refusal


def host_of(request: web.Request) -> str:
    """Gives the host as the browser knows it, even if the request came through the API server's proxy."""
    return request.headers.get(tunnel.HOST) or request.host


def scheme_of(request: web.Request) -> str:
    is_secure = request.secure or request.headers.get("X-Forwarded-Proto") == "https"
    return "https" if is_secure and tunnel.HOST not in request.headers else "http"


def url_of(request: web.Request) -> str:
    """Gives the URL with which links for this caller begin."""
    return f"{scheme_of(request)}://{host_of(request)}"


def check_origin(request: web.Request) -> None:
    """Refuses a request that a page of another origin sent, such as a master's, which could misuse the session."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != host_of(request):
        raise Refusal(HTTPStatus.FORBIDDEN, "a page of another origin may not change anything here")


def is_local(url: str) -> bool:
    """Whether a redirect to this URL is sure to stay on this origin."""
    return url.startswith("/") and url.isascii() and url.isprintable() and "\\" not in url and url[1:2] != "/"
