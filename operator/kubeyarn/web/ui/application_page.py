"""Serves an application's page, with its attempts and containers, and the page that kills it."""

import time
from contextlib import suppress

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.core.scheduler import waiting
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto.calls_pb2 import KillRequest
from kubeyarn.history.calls import CONTAINERS, ContainerQuery
from kubeyarn.history.records import ContainerRecord
from kubeyarn.logs.archive import Unavailable
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate
from kubeyarn.web.parameters import parsed
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.holders import held, ranking
from kubeyarn.web.ui.paging import Page, last_page, page_number, page_of

routes = web.RouteTableDef()

PAGE_SIZE, HOLDERS_SHOWN = 100, 5
Containers = tuple[Page[ContainerRecord], ContainerRecord | None]  # One page of them, and the last that failed.


async def _recorded_containers(
    request: web.Request, auth: AuthenticatedRequest, application: Application
) -> Containers:
    current = min(page_number(request), 2**31)
    found = await auth.backend.past.call(
        CONTAINERS, ContainerQuery(application.key, (current - 1) * PAGE_SIZE, PAGE_SIZE)
    )
    failed = await auth.backend.past.call(
        CONTAINERS, ContainerQuery(application.key, 0, 1, last=True, only_failures=True)
    )
    items = sorted(found.items, key=lambda each: (each.granted_at or each.finished_at or 0, each.id))
    return Page(items, current, last_page(found.total, PAGE_SIZE), found.total), next(iter(failed.items), None)


async def _containers(request: web.Request, auth: AuthenticatedRequest, application: Application) -> Containers:
    """Prefers the history, which has all containers of an ended application. The operator keeps only the last."""
    if auth.backend.kube.is_recorded(application):
        with suppress(() if application.removed else Unavailable):  # type: ignore[arg-type]
            return await _recorded_containers(request, auth, application)
    kept = sorted(auth.backend.kube.containers_of(application), key=lambda each: each.allocation.granted_at or 0)
    records = [ContainerRecord.of(each) async for each in paced(kept)]
    failed = (each for each in records if each.ending and each.ending.is_failure)
    return page_of(request, records, PAGE_SIZE), max(failed, key=lambda each: each.ending_number, default=None)


async def _with_name(auth: AuthenticatedRequest, text: str) -> tuple[Application, str]:
    """Gives the application, and the name of its resource."""
    identity = parsed(ApplicationId, text)
    if identity not in auth.backend.cluster.by_id and (past := await auth.backend.past.find(auth.caller, identity)):
        return past.application, past.resource["metadata"]["name"]
    return (application := await auth.open(text)), auth.backend.kube.name_of(application)


@routes.get("/cluster/app/{id}")
async def _application(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    application, name = await _with_name(auth, request.match_info["id"])
    containers, failed = await _containers(request, auth, application)
    ends = [each.finished_at or time.time() for each in containers.items]
    url = reports.tracking_url(application, application.summary(), "") if application.attempt else ""
    # A master may give any URL, even a javascript: one, so only these kinds become a link.
    is_link = url.startswith(("http://", "https://", f"/proxy/{application.id}/"))
    contended, holders = waiting.contended(auth.backend.cluster.scheduler, application)
    return await rendering.page(
        request,
        "application.html",
        title=application.profile.name or str(application.id),
        section="apps",
        user=auth.caller.user,
        application=application,
        name=name,
        attempts=application.summaries(),
        containers=containers,
        never_started={each.id for each in containers.items if each.started_at is None},
        failed=failed,
        span=max(max([application.finished_at or time.time(), *ends]) - application.submitted_at, 1),
        master_page=url if is_link and not application.ended else "",
        history_page=reports.history_url(application),
        contended=contended,
        holders=await ranking(auth, holders, held, HOLDERS_SHOWN),
        may_kill=not application.ended and await auth.may(Access.MODIFY, application),
    )


@routes.get("/cluster/app/{id}/kill")
async def _question(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    if (application := await auth.open(request.match_info["id"], Access.MODIFY)).ended:
        raise web.HTTPSeeOther(reports.page_url("", application))
    return await rendering.page(
        request, "kill.html", title="Kill", section="apps", user=auth.caller.user, application=application
    )


@routes.post("/cluster/app/{id}/kill")
async def _kill(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    application = await auth.open(request.match_info["id"], Access.MODIFY)
    await auth.call(protocols.KILL, KillRequest(application_id=convert.from_application_id(application.id)))
    raise web.HTTPSeeOther(reports.page_url("", application))
