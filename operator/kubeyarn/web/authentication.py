"""Who sent a request, and which application it may see. The rules are those of the client port."""

import base64
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import NAMESPACE_OWNER, Access
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.logs.archive import Unavailable
from kubeyarn.refusal_log import Refusals
from kubeyarn.web.backend import WebBackend


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass
class Reception:
    """The port opens for the probes long before there is anything to show."""

    backend: WebBackend | None = None
    closed_because: str = "the operator waits for the Lease, or is recovering; try again"


RECEPTION = web.AppKey("reception", Reception)
REFUSALS = web.AppKey("refusals", Refusals)
_USER = web.RequestKey("user", str)


def route_of(request: web.Request) -> str:
    """For the log. The path itself may hold a ticket, and the query a token."""
    resource = request.match_info.route.resource
    return f"{request.method} {resource.canonical if resource else 'an unknown path'}"


def user_of(request: web.Request) -> str:
    """For the log. It is whom the request claims to be from, if it got as far as saying."""
    return str(request.get(_USER, ""))


def note_refusal(request: web.Request, why: object) -> None:
    request.app[REFUSALS].note(route_of(request), user_of(request), request.remote or "", why)


def holder_of(request: web.Request, token: Token, *, for_logs: bool = False) -> Caller:
    request[_USER] = tokens.owner_in(token.identifier)
    return backend_of(request).callers.shown(token, for_logs=for_logs)


def backend_of(request: web.Request) -> WebBackend:
    reception = request.app[RECEPTION]
    if reception.backend is None:
        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reception.closed_because)
    return reception.backend


def host_of(request: web.Request) -> str:
    """As the browser knows it."""
    return request.headers.get(tunnel.HOST) or request.host


def scheme_of(request: web.Request) -> str:
    is_secure = request.headers.get("X-Forwarded-Proto") == "https" and tunnel.HOST not in request.headers
    return "https" if is_secure else "http"


def check_origin(request: web.Request) -> None:
    """A browser says which page a change comes from. No other page, a master's least of all, may use the session."""
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != host_of(request):
        raise Refusal(HTTPStatus.FORBIDDEN, "a page of another origin may not change anything here")


def header_token(request: web.Request) -> str | None:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":  # For tools that know only a password.
        try:
            return base64.b64decode(value).decode().rpartition(":")[2]
        except ValueError as error:
            raise InvalidToken("the Authorization header is not base64") from error
    return request.headers.get(tunnel.TOKEN) or (value if scheme.lower() == "bearer" else None)


def is_local(url: str) -> bool:
    return url.startswith("/") and url.isascii() and url.isprintable() and "\\" not in url and url[1:2] != "/"


def number(request: web.Request, name: str, default: int | None = None, least: int = 0) -> int | None:
    if not (text := request.query.get(name, "").strip()):
        return default
    if not (text.isascii() and text.removeprefix("-").isdigit() and len(text) < 21 and least <= int(text) < 2**63):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"{name} must be a whole number of {least} or more")
    return int(text)


def application_id(text: str) -> ApplicationId:
    try:
        return ApplicationId.parse(text[:100])
    except ValueError as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from error


def find(backend: WebBackend, text: str) -> Application:
    application = backend.cluster.by_id.get(identity := application_id(text))
    if application is None or application.in_store.state is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"app with id: {identity} not found")
    return application


@dataclass(frozen=True)
class AuthenticatedRequest:
    backend: WebBackend
    caller: Caller

    async def may(self, access: Access, application: Application) -> bool:
        return await self.backend.callers.may(self.caller, access, application)

    async def open(self, text: str, access: Access = Access.VIEW) -> Application:
        if not await self.may(access, application := find(self.backend, text)):
            raise self._denial(access, application.id)
        return find(self.backend, text)  # It may have been deleted meanwhile.

    async def open_logs(self, text: str) -> Application:
        """They outlive the application, and so do its ACLs."""
        identity, archive = application_id(text), self.backend.archive
        live = self.backend.cluster.by_id.get(identity)
        if archive is None or (live and not self._may_be_a_namesake(live)):
            return await self.open(text)
        former: list[Application] = []
        with suppress(Unavailable) if live else nullcontext():
            former = await archive.former(identity)
        if own := [each for each in former if each.profile.user == self.caller.user and not self.caller.master_of]:
            return own[0]
        if live or not former:
            return await self.open(text)
        for application in former:
            if await self.may(Access.VIEW, application):
                return application
        raise self._denial(Access.VIEW, identity)

    def _may_be_a_namesake(self, live: Application) -> bool:
        """After a restart, someone else can submit under the id of the caller's deleted application."""
        is_old = live.id.cluster_timestamp < self.backend.cluster.epoch.cluster_timestamp
        return is_old and live.profile.user != self.caller.user and not live.profile.user.startswith(NAMESPACE_OWNER)

    def _denial(self, access: Access, identity: ApplicationId) -> AccessDenied:
        return AccessDenied(f"User {self.caller.user} cannot perform operation {access.name}_APP on {identity}")

    def applications(self) -> list[Application]:
        """Those that it may list. What it may see of each is for `may` to say."""
        own = self.caller.master_of
        return [own] if own else list(self.backend.cluster.by_id.values())


async def authenticate(request: web.Request) -> AuthenticatedRequest:
    backend = backend_of(request)
    if request.method not in ("GET", "HEAD"):
        check_origin(request)
    if text := header_token(request) or request.cookies.get(tunnel.COOKIE):
        return AuthenticatedRequest(backend, holder_of(request, tokens.from_text(text)))
    if name := request.query.get("user.name"):
        request[_USER] = name
        return AuthenticatedRequest(backend, await backend.callers.vouched(request.remote or "", name))
    raise InvalidToken("this needs a token; run `kubeyarn token`, and send it as Authorization: Bearer TOKEN")
