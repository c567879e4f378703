"""Serves the REST API's routes that read applications, their attempts and their containers."""

from collections import Counter
from collections.abc import AsyncIterator
from http import HTTPStatus

from aiohttp import web
from msgspec.structs import replace

from kubeyarn.api.model import Json
from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import AttemptId
from kubeyarn.core.records.states import ApplicationState, FinalStatus
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.search import Filter
from kubeyarn.history import terms
from kubeyarn.logs.archive import Unavailable
from kubeyarn.rpc.client_rm.past import MAX_LISTED, search_for
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate, backend_of
from kubeyarn.web.origins import url_of
from kubeyarn.web.parameters import chosen, container_id, number, parsed, words
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.rest import BASE, applications, media, stock_tools
from kubeyarn.web.rest.queries import applications_request
from kubeyarn.web.rest.resources import listed

routes = web.RouteTableDef()

APPLICATION = BASE + "/apps/{id}"
_ATTEMPT = APPLICATION + "/appattempts/{attempt}"


def _described(request: web.Request, application: Application, left_out: set[str], *, viewable: bool) -> Json:
    backend = backend_of(request)
    found = applications.application(
        application, backend.cluster, url_of(request), viewable=viewable, keeps_logs=bool(backend.archive)
    )
    return {name: value for name, value in found.items() if name not in left_out} if left_out else found


@routes.get(BASE + "/apps", allow_head=False)
async def _applications(request: web.Request) -> web.StreamResponse:
    auth = await authenticate(request)
    cluster, limit = auth.backend.cluster, number(request, "limit", least=1)
    asked = applications_request(request, cluster)
    wanted, search = Filter(asked, cluster), search_for(asked, cluster, auth.caller)
    statuses = chosen(request, FinalStatus, "finalStatus")
    left_out = chosen(request, applications.OPTIONAL, "deSelects")

    async def found() -> AsyncIterator[Json]:
        count = 0
        async for each in paced(auth.applications()):
            if each.in_store.state and wanted.takes(each) and (not statuses or reports.final_status(each) in statuses):
                yield _described(request, each, left_out, viewable=await auth.may(Access.VIEW, each))
                if (count := count + 1) == limit:
                    return
        async for older in paced(past[: limit and limit - count]):
            yield _described(request, older, left_out, viewable=True)

    past, headers = [], {}
    if search:
        search = replace(search, conditions=search.conditions + ([terms.any_of("final", statuses)] if statuses else []))
        try:
            past = await auth.backend.past.beyond_memory(auth.caller, search, limit or MAX_LISTED, cluster)
        except Unavailable:  # Schedulers follow their jobs through this list, so it must not fail with the history.
            headers["Warning"] = '199 - "past applications are left out, since the history does not answer"'
    return await media.answer_list(request, "apps", "app", found(), headers=headers)


@routes.get(BASE + "/appstatistics")
async def _statistics(request: web.Request) -> web.Response:
    """Counts the applications in each state, of one type or of all."""
    auth, kinds = await authenticate(request), {each.lower() for each in words(request, "applicationTypes")}
    states, counts = chosen(request, ApplicationState, "states"), Counter[str]()
    if len(kinds) > 1:
        raise Refusal(HTTPStatus.BAD_REQUEST, "applicationTypes may name only one type here")
    kind = kinds.pop() if kinds else "*"
    async for each in paced(auth.applications()):
        if each.in_store.state and kind in ("*", each.profile.type.strip().lower()):
            counts[reports.shown_state(each)] += 1
    items = [
        {"state": state, "type": kind, "count": counts[state]}
        for state in ApplicationState
        if not states or state in states
    ]
    return media.answer(request, "appStatInfo", {"statItem": items})


@routes.get(APPLICATION)
async def _application(request: web.Request) -> web.Response:
    left_out = chosen(request, applications.OPTIONAL, "deSelects")
    application, viewable = await (await authenticate(request)).look_up(request.match_info["id"])
    return media.answer(request, "app", _described(request, application, left_out, viewable=viewable))


@routes.get(APPLICATION + "/appattempts", allow_head=False)
async def _attempts(request: web.Request) -> web.Response:
    if stock_tools.is_anonymous(request):
        return await stock_tools.masters(request)
    auth, url = await authenticate(request), url_of(request)
    application, viewable = await auth.look_up(request.match_info["id"])
    found = [applications.attempt(application, each, url, viewable=viewable) for each in application.summaries()]
    if found and viewable and auth.caller.has_ticket:  # With Kerberos, `yarn logs -am` comes here.
        found[-1]["nodeHttpAddress"] = stock_tools.masters_log_address(request, application)
    return media.answer(request, "appAttempts", listed("appAttempt", found))


async def _open_attempt(request: web.Request) -> tuple[AuthenticatedRequest, AttemptId]:
    auth = await authenticate(request)
    application = await auth.view(request.match_info["id"])
    attempt = parsed(AttemptId, request.match_info["attempt"])
    if attempt.application != application.id:
        raise Refusal(HTTPStatus.NOT_FOUND, f"{attempt} is not an attempt of {application.id}")
    return auth, attempt


@routes.get(_ATTEMPT)
async def _attempt(request: web.Request) -> web.Response:
    auth, attempt = await _open_attempt(request)
    answer = await auth.call(
        protocols.ATTEMPT, calls.OneAttempt(application_attempt_id=convert.from_attempt_id(attempt))
    )
    return media.answer(request, "appAttempt", applications.attempt_report(answer.application_attempt_report))


@routes.get(_ATTEMPT + "/containers", allow_head=False)
async def _containers(request: web.Request) -> web.StreamResponse:
    auth, attempt = await _open_attempt(request)
    question = calls.OneAttempt(application_attempt_id=convert.from_attempt_id(attempt))
    answer = await auth.call(protocols.CONTAINERS, question)
    found = (applications.container(each) async for each in paced(answer.containers))
    return await media.answer_list(request, "containers", "container", found, is_wrapped=False)


@routes.get(_ATTEMPT + "/containers/{container}")
async def _container(request: web.Request) -> web.Response:
    auth, attempt = await _open_attempt(request)
    if (identity := container_id(request)).attempt != attempt:
        raise Refusal(HTTPStatus.NOT_FOUND, f"{identity} is not a container of {attempt}")
    answer = await auth.call(protocols.CONTAINER, calls.OneContainer(container_id=convert.from_container_id(identity)))
    return media.answer(request, "container", applications.container(answer.container_report))
