"""Answers the two REST calls of `yarn top` and `yarn logs -am`, which cannot send a token.

With Kerberos they show a ticket, as any other caller may. The rest of this applies to a cluster without it.

Without Kerberos, Hadoop's HTTP client signs in by stating a user's name. That proves nothing, so it is told only when
the operator started, and the ids of an application's masters. The logs themselves need a token, which `yarn logs` does
send for an application that has ended. For one that runs, it needs a web address that has the token for logs in it.
"""

import asyncio

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import reports, tunnel
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.security import tokens
from kubeyarn.web import spnego
from kubeyarn.web.authentication import (
    AuthenticatedRequest,
    authenticate,
    backend_of,
    caller_of,
    find,
    header_token,
    takes_tickets,
)
from kubeyarn.web.parameters import parsed
from kubeyarn.web.rest import BASE

routes = web.RouteTableDef()

_ANONYMOUS = "anonymous"
_anonymous_look_up = asyncio.Lock()  # Callers with no token must not crowd the others out of the history.
_INFO, _ATTEMPTS = BASE + "/info", BASE + "/apps/{id}/appattempts"
_WITH_TOKEN = site.LOGS_TOKEN_PATH + "/{token}"


@routes.route("OPTIONS", _INFO)
@routes.route("OPTIONS", _ATTEMPTS)
@routes.route("OPTIONS", _WITH_TOKEN + _ATTEMPTS)
@routes.head(_ATTEMPTS)
@routes.head(_WITH_TOKEN + _ATTEMPTS)
async def _sign_in(request: web.Request) -> web.Response:
    """Answers what Hadoop's client sends first: a HEAD, an OPTIONS without a name, and then one with it."""
    answer = web.Response()
    if takes_tickets(request) and "token" not in request.match_info:
        await authenticate(request)
    elif "user.name" in request.query:
        answer.set_cookie(spnego.COOKIE, _ANONYMOUS, httponly=True)
    return answer


def is_anonymous(request: web.Request) -> bool:
    """Whether the caller has signed in only by stating a name. One who just forgot a token gets an error instead."""
    has_more = header_token(request) or tunnel.COOKIE in request.cookies or "user.name" in request.query
    return request.cookies.get(spnego.COOKIE) == _ANONYMOUS and not (has_more or "Authorization" in request.headers)


def start_time(request: web.Request) -> web.Response:
    return web.json_response({"clusterInfo": {"startedOn": backend_of(request).cluster.epoch.cluster_timestamp}})


async def masters(request: web.Request) -> web.Response:
    backend, identity = backend_of(request), parsed(ApplicationId, request.match_info["id"])
    if identity in backend.cluster.by_id:
        return _listing(find(backend, str(identity)), "")
    async with _anonymous_look_up:
        past = await backend.past.find(None, identity)
    return _listing(past.application if past else find(backend, str(identity)), "")


@routes.get(_WITH_TOKEN + _ATTEMPTS, allow_head=False)
async def _masters_with_link(request: web.Request) -> web.Response:
    """Also gives the signed link at which the logs of a running master can be read."""
    backend = backend_of(request)
    caller = caller_of(request, tokens.from_text(request.match_info["token"]), for_logs=True)
    application = await AuthenticatedRequest(backend, caller).view(request.match_info["id"])
    return _listing(application, masters_log_address(request, application))


def masters_log_address(request: web.Request, application: Application) -> str:
    """Gives what `yarn logs -am` takes for the address of the master's NodeManager. The caller must have the right."""
    master = application.summary().master if application.attempt else None
    return reports.log_address(request.host, backend_of(request).signed_links, application, master)


def _listing(application: Application, address: str) -> web.Response:
    """Lists every attempt, even one that is no longer kept, since `-am N` takes the list's Nth item.

    No node is named, so that the logs of an ended master are looked for on all of them.
    """
    ids = {each.number: each.master for each in application.summaries()}
    last = application.attempt_number
    attempts = [
        {"containerId": str(ids.get(number) or ""), "nodeId": "", "nodeHttpAddress": address if number == last else ""}
        for number in range(1, last + 1)
    ]
    return web.json_response({"appAttempts": {"appAttempt": attempts}})
