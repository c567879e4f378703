"""Serves the reads of version 2 of the timeline service that are about one application, as `yarn` makes them."""

import re
from http import HTTPStatus
from urllib.parse import unquote

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.ids import AttemptId, ContainerId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.protocols import in_history
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.history.calls import ENTITIES, EntityQuery
from kubeyarn.history.timeline.entities import Entity
from kubeyarn.history.timeline.rendering import render
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest
from kubeyarn.web.parameters import number, parsed
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.timeline import yarn_entities
from kubeyarn.web.timeline.reading import LISTED, answer, form_of, has_token_for_logs, only, reader
from kubeyarn.web.timeline.yarn_entities import APPLICATION, ATTEMPT, CONTAINER, PARENT

_PARAMETERS = "fields", "limit", "fromid", "createdtimestart", "createdtimeend"
_SHORT_NAMES = {"appattempts": ATTEMPT, "containers": CONTAINER}


async def _application(request: web.Request) -> web.Response:
    """Adds what the operator knows to what the master has written about its application."""
    auth = await reader(request, ["fields"], is_yarns=True)
    application = await auth.view(request.match_info["id"])
    question = calls.OneApplication(application_id=convert.from_application_id(application.id))
    known = yarn_entities.application((await auth.call(in_history(protocols.APPLICATION), question)).application_report)
    if has_token_for_logs(request):
        return answer(render(known, form_of(request, 2, is_single=True)))
    wanted = EntityQuery(form_of(request, 2, is_single=True), APPLICATION, application.key, id=known.id, more=known)
    return only(await auth.backend.past.call(ENTITIES, wanted), known.id)


async def _entities(request: web.Request) -> web.Response:
    kind = request.match_info.get("type") or _SHORT_NAMES[request.match_info["short"]]
    name = request.match_info.get("name")
    is_yarns = kind in (ATTEMPT, CONTAINER)
    of_yarn = "fields", "limit", *(["infofilters"] if kind == CONTAINER else [])
    auth = await reader(request, of_yarn if is_yarns else _PARAMETERS, is_yarns=is_yarns)
    application, form = await auth.view(request.match_info["id"]), form_of(request, 2, is_single=name is not None)
    if is_yarns:
        own = await (_attempts(auth, application) if kind == ATTEMPT else _containers(request, auth, application, name))
        named = [each for each in own if name in (None, each.id)][: number(request, "limit", least=1)]
        found: list[object] = [render(each, form) async for each in paced(named)]
    else:
        wanted = EntityQuery(form, kind, application.key, id=name, from_id=request.query.get("fromid") or None)
        wanted.limit = number(request, "limit", least=1) or LISTED
        wanted.started_from = number(request, "createdtimestart") or 0
        wanted.started_until = number(request, "createdtimeend") or wanted.started_until
        found = [*await auth.backend.past.call(ENTITIES, wanted)]
    return answer(found) if name is None else only(found, f"the {kind} {name}")


async def _attempts(auth: AuthenticatedRequest, application: Application) -> list[Entity]:
    question = calls.OneApplication(application_id=convert.from_application_id(application.id))
    found = await auth.call(in_history(protocols.ATTEMPTS), question)
    return [yarn_entities.attempt(each) for each in found.application_attempts]


async def _containers(
    request: web.Request, auth: AuthenticatedRequest, application: Application, name: str | None
) -> list[Entity]:
    """Gives one container, or those of an attempt that have ended. By default, that is the last attempt."""
    if name and (identity := parsed(ContainerId, name)).attempt.application == application.id:
        question = calls.OneContainer(container_id=convert.from_container_id(identity))
        return [yarn_entities.container((await auth.call(in_history(protocols.CONTAINER), question)).container_report)]
    attempt = application.attempt_id
    if text := unquote(request.query.get("infofilters", "")):  # Hadoop's client encodes it twice.
        if not (parent := re.fullmatch(rf'{PARENT} eq \{{"type":"{ATTEMPT}","id":"(\w+)"\}}', text)):
            raise Refusal(HTTPStatus.BAD_REQUEST, f"infofilters can only name an attempt as the {PARENT}")
        attempt = parsed(AttemptId, parent[1])
    if attempt.application != application.id:
        return []
    of_attempt = calls.OneAttempt(application_attempt_id=convert.from_attempt_id(attempt))
    found = await auth.call(in_history(protocols.CONTAINERS), of_attempt)
    return [yarn_entities.container(each) async for each in paced(found.containers)]


async def _sign_in(request: web.Request) -> web.Response:
    """Answers what Hadoop's client sends first, in order to be asked for its ticket."""
    await reader(request, list(request.query), is_yarns=True)
    return web.Response()


# There is one cluster, so any name for it will do.
_APPLICATIONS = "/ws/v2/timeline/apps/{id}", "/ws/v2/timeline/clusters/{cluster}/apps/{id}"
_LISTS = "/entities/{type}", "/{short:appattempts|containers}"
routes = [
    *(web.get(each, _application) for each in _APPLICATIONS),
    *(
        web.get(each + listed + one, _entities)
        for each in _APPLICATIONS
        for listed in _LISTS
        for one in ("", "/{name}")
    ),
    web.options("/ws/v2/timeline/{rest:.*}", _sign_in),
]
