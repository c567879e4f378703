"""Serves the reads of version 1 of the timeline service, which Tez's UI makes."""

from contextlib import suppress
from http import HTTPStatus
from typing import Any

import msgspec
from aiohttp import web

from kubeyarn.api.model import Json
from kubeyarn.core.records import acls
from kubeyarn.core.records.acls import Access
from kubeyarn.hadoop import convert, reports
from kubeyarn.history.calls import ENTITIES, EntityQuery
from kubeyarn.history.timeline.entities import DOMAIN, text_of
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest
from kubeyarn.web.origins import url_of
from kubeyarn.web.parameters import number
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.rest import applications
from kubeyarn.web.timeline.reading import LISTED, answer, form_of, only, reader

routes = web.RouteTableDef()

_BASE, _HISTORY = "/ws/v1/timeline", "/ws/v1/applicationhistory/apps/{id}"
_PARAMETERS = "limit", "fields", "fromId", "windowStart", "windowEnd", "primaryFilter", "secondaryFilter"


def _filter(text: str) -> tuple[str, str]:
    """Reads NAME:VALUE. The value is JSON if it can be, so Tez's UI puts names in quotes."""
    name, colon, value = text.partition(":")
    if not colon:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"the filter {text[:100]!r} is not NAME:VALUE")
    with suppress(msgspec.DecodeError):
        value = text_of(msgspec.json.decode(value, type=str | int))
    return name.strip(), value.strip()


async def _find(request: web.Request, auth: AuthenticatedRequest, kind: str, **given: Any) -> list[msgspec.Raw]:
    viewer, also = await auth.backend.callers.viewer(auth.caller), []
    if viewer:  # The store does not know the ACLs and the queues of applications that have not ended.
        tree = auth.backend.cluster.tree
        queues = {each.name for name in viewer.queues if (top := tree.get(name)) for each in top.descendants()}
        async for each in paced(auth.applications()):
            acl = each.profile.acls.get(Access.VIEW, acls.NOBODY)
            also += [each.key] if each.queue in queues or acls.lists(acl, viewer.user, viewer.groups) else []
    wanted = EntityQuery(form_of(request, 1), kind, viewer=viewer, also_viewable=also, **given)
    return await auth.backend.past.call(ENTITIES, wanted)


@routes.get(_BASE)
@routes.get(_BASE + "/")
async def _about(request: web.Request) -> web.Response:
    await reader(request)
    return answer({"About": "Timeline API"})


@routes.get(_BASE + "/domain/{id}")
async def _domain(request: web.Request) -> web.Response:
    name = request.match_info["id"]
    return only(await _find(request, await reader(request), DOMAIN, id=name), f"the domain {name}")


@routes.get(_BASE + "/{type}")
async def _entities(request: web.Request) -> web.Response:
    auth, query = await reader(request, _PARAMETERS), request.query
    found = await _find(
        request,
        auth,
        request.match_info["type"],
        limit=number(request, "limit", LISTED, least=1),
        from_id=query.get("fromId") or None,
        started_from=min((number(request, "windowStart") or -1) + 1, 2**63 - 1),
        started_until=number(request, "windowEnd", 2**63 - 1),
        primary_filter=_filter(query["primaryFilter"]) if query.get("primaryFilter") else None,
        secondary_filters=[_filter(each) for each in query.get("secondaryFilter", "").split(",") if each],
    )
    return answer({"entities": found})


@routes.get(_BASE + "/{type}/{id}")
async def _entity(request: web.Request) -> web.Response:
    kind, name = request.match_info["type"], request.match_info["id"]
    return only(await _find(request, await reader(request, ["fields"]), kind, id=name), f"the {kind} {name}")


@routes.get(_HISTORY)
async def _application(request: web.Request) -> web.Response:
    auth = await reader(request)
    application = await auth.view(request.match_info["id"])
    known = applications.application(application, auth.backend.cluster, url_of(request), viewable=True, keeps_logs=True)
    times = "startedTime", "launchTime", "finishedTime", "elapsedTime"
    same = "user", "name", "queue", "progress", "trackingUrl", *times, "applicationTags"
    renamed = {"id": "appId", "applicationType": "type", "state": "appState", "finalStatus": "finalAppStatus"}
    found: Json = {renamed.get(name, name): known[name] for name in (*renamed, *same) if name in known}
    found |= {"diagnosticsInfo": known["diagnostics"], "submittedTime": convert.milliseconds(application.submitted_at)}
    return answer(found | ({"currentAppAttemptId": str(application.attempt_id)} if application.attempt else {}))


@routes.get(_HISTORY + "/appattempts")
async def _attempts(request: web.Request) -> web.Response:
    application = await (await reader(request)).view(request.match_info["id"])
    found = (reports.attempt_report(application, each, url_of(request)) for each in application.summaries())
    return answer({"appAttempt": [applications.attempt_report(each) for each in found]})
