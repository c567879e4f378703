"""Works out who sent an HTTP request and which applications they may see, by the rules of the client port."""

import base64
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import NAMESPACE_OWNER, Access
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.errors import AccessDenied, InvalidToken, YarnError
from kubeyarn.hadoop.ipc.protocols import Answer, Method, Request
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.logs.archive import Unavailable
from kubeyarn.refusal_log import Refusals
from kubeyarn.web import spnego
from kubeyarn.web.backend import WebBackend
from kubeyarn.web.origins import check_origin
from kubeyarn.web.parameters import parsed
from kubeyarn.web.refusal import Refusal


@dataclass
class BackendSlot:
    """Holds the backend once there is one. The port opens earlier, for the probes, and answers 503 until then."""

    backend: WebBackend | None = None
    unavailable_because: str = "the operator waits for the Lease, or is recovering; try again"


BACKEND_SLOT = web.AppKey("backend_slot", BackendSlot)
REFUSALS = web.AppKey("refusals", Refusals)
_USER = web.RequestKey("user", str)


def route_of(request: web.Request) -> str:
    """Names the route for the log. The path itself may hold a signed link, and the query a token."""
    resource = request.match_info.route.resource
    return f"{request.method} {resource.canonical if resource else 'an unknown path'}"


def user_of(request: web.Request) -> str:
    """Gives the user that the request named, if any, for the log. The name may not have been verified."""
    return str(request.get(_USER, ""))


def note_refusal(request: web.Request, why: object) -> None:
    request.app[REFUSALS].note(route_of(request), user_of(request), request.remote or "", why)


def caller_of(request: web.Request, token: Token, *, for_logs: bool = False) -> Caller:
    """Checks a token and gives its caller. The name in it is noted first, so that a refusal can log it."""
    request[_USER] = tokens.owner_in(token.identifier)
    return backend_of(request).callers.authenticate(token, for_logs=for_logs)


def backend_of(request: web.Request) -> WebBackend:
    backend_slot = request.app[BACKEND_SLOT]
    if backend_slot.backend is None:
        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, backend_slot.unavailable_because)
    return backend_slot.backend


def takes_tickets(request: web.Request) -> bool:
    backend = request.app[BACKEND_SLOT].backend
    return backend is not None and backend.callers.principals is not None


def header_token(request: web.Request) -> str | None:
    """Gives the token in the Authorization header or in Hadoop's own header, if there is one."""
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":  # Tools that can only send a password give the token as that.
        try:
            return base64.b64decode(value).decode().rpartition(":")[2]
        except ValueError as error:
            raise InvalidToken("the Authorization header is not base64") from error
    return request.headers.get(tunnel.TOKEN) or (value if scheme.lower() == "bearer" else None)


def find(backend: WebBackend, text: str) -> Application:
    """Gives the application with this id, without checking the caller's access to it."""
    application = backend.cluster.by_id.get(identity := parsed(ApplicationId, text))
    if application is None or application.in_store.state is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"app with id: {identity} not found")
    return application


@dataclass(frozen=True)
class AuthenticatedRequest:
    """The verified caller of one request, with the checks of what they may access."""

    backend: WebBackend
    caller: Caller

    async def may(self, access: Access, application: Application) -> bool:
        return await self.backend.callers.may(self.caller, access, application)

    async def call(self, method: Method[Request, Answer], request: Request) -> Answer:
        """Runs a method of the client protocol. An error of no particular kind is a refusal of what was asked."""
        try:
            return await self.backend.callers.call(self.caller, method, request)
        except YarnError as error:
            if type(error) is YarnError:
                raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from error
            raise

    async def open(self, text: str, access: Access = Access.VIEW) -> Application:
        """Gives the application with this id, or raises if the caller lacks this access to it."""
        if not await self.may(access, application := find(self.backend, text)):
            raise self._denial(access, application.id)
        return find(self.backend, text)  # It may have been deleted meanwhile.

    async def present(self, text: str) -> Application:
        """Gives the application with this id. Anyone may see that it exists, except another application's master."""
        return await self.open(text) if self.caller.master_of else find(self.backend, text)

    async def look_up(self, text: str) -> tuple[Application, bool]:
        """Gives the application with this id, even a past one, and whether the caller may view it."""
        identity = parsed(ApplicationId, text)
        if identity not in self.backend.cluster.by_id and (past := await self.backend.past.find(self.caller, identity)):
            return past.application, True
        application = await self.present(text)
        return application, await self.may(Access.VIEW, application)

    async def view(self, text: str) -> Application:
        """Gives the application with this id, even a past one, or raises if the caller may not view it."""
        application, viewable = await self.look_up(text)
        if not viewable:
            raise self._denial(Access.VIEW, application.id)
        return application

    async def open_logs(self, text: str) -> Application:
        """Gives the application whose logs the caller may read under this id.

        Logs outlive their application, and so do its ACLs, so it may be a deleted one that only the log store knows.
        """
        identity, archive = parsed(ApplicationId, text), self.backend.archive
        live = self.backend.cluster.by_id.get(identity)
        if archive is None or (live and not self._may_have_reused_id(live)):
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

    def _may_have_reused_id(self, live: Application) -> bool:
        """Whether someone else may have submitted this, after a restart, under the id of the caller's deleted one."""
        is_old = live.id.cluster_timestamp < self.backend.cluster.epoch.cluster_timestamp
        return is_old and live.profile.user != self.caller.user and not live.profile.user.startswith(NAMESPACE_OWNER)

    def _denial(self, access: Access, identity: ApplicationId) -> AccessDenied:
        return AccessDenied(f"User {self.caller.user} cannot perform operation {access.name}_APP on {identity}")

    def applications(self) -> list[Application]:
        """Gives the applications that the caller may list. Use `may` before showing the details of one."""
        own = self.caller.master_of
        return [own] if own else list(self.backend.cluster.by_id.values())


async def authenticate(request: web.Request) -> AuthenticatedRequest:
    """Identifies the caller by a token in a header, a Kerberos ticket, a cookie, or a gateway's `user.name`."""
    backend = _backend_for_caller(request)
    if text := header_token(request):
        return _acting(request, caller_of(request, tokens.from_text(text)))
    if token := spnego.sign_in(request, backend.callers):
        return _acting(request, caller_of(request, token))
    if text := request.cookies.get(tunnel.COOKIE) or spnego.cookie_token(request):
        return _acting(request, caller_of(request, tokens.from_text(text)))
    if name := request.query.get("user.name"):
        request[_USER] = name = _acts_for(request) or name  # Hue sends its own name, and its user's beside that.
        try:
            return AuthenticatedRequest(backend, await backend.callers.vouched(request.remote or "", name))
        except AccessDenied as error:
            # Hadoop's client sends its name in any case, and shows its ticket only after a 401.
            raise (InvalidToken(str(error)) if backend.callers.principals else error) from None
    wanted = "a Kerberos ticket or a token" if backend.callers.principals else "a token"
    raise InvalidToken(f"this needs {wanted}; run `kubeyarn token`, and send it as Authorization: Bearer TOKEN")


def by_ticket(request: web.Request) -> AuthenticatedRequest:
    """Identifies the caller by a Kerberos ticket, or by the cookie that stands for one, and by nothing else."""
    token, text = spnego.sign_in(request, _backend_for_caller(request).callers), spnego.cookie_token(request)
    if not (token or text):
        raise InvalidToken("this needs a Kerberos ticket; run kinit")
    return _acting(request, caller_of(request, token or tokens.from_text(text)))


def _backend_for_caller(request: web.Request) -> WebBackend:
    backend = backend_of(request)
    if request.method not in ("GET", "HEAD"):
        check_origin(request)
    return backend


def _acts_for(request: web.Request) -> str:
    """Gives the user that the query's `doAs` names. WebHDFS spells that parameter in lower case."""
    return request.query.get("doAs") or request.query.get("doas", "")


def _acting(request: web.Request, caller: Caller) -> AuthenticatedRequest:
    """Lets a proxy user act for the user that the query names."""
    backend = backend_of(request)
    if (user := _acts_for(request)) not in ("", caller.user, caller.claims.user_name):
        caller = backend.callers.acting_for(caller, request.remote or "", user)
    return AuthenticatedRequest(backend, caller)
