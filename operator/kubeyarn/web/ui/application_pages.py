"""Serves the pages about one application: its attempts, its containers and their logs."""

import time
from itertools import groupby

from aiohttp import web

from kubeyarn.core.model.container import Container, Member
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.endings import Verdict
from kubeyarn.core.records.logs import CONSOLE
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto.calls_pb2 import KillRequest
from kubeyarn.slices import paced
from kubeyarn.web.authentication import authenticate, container_id
from kubeyarn.web.logs.sources import Logs
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.cluster_pages import display_state
from kubeyarn.web.ui.paging import page_of

routes = web.RouteTableDef()

SHOWN_BYTES = 2**18


def _role(container: Container) -> str:
    if isinstance(member := container.role, Member):
        return f"{member.group} {member.index}"
    return "master" if container.is_master else "task"


@routes.get("/cluster/app/{id}")
async def _application(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    application, kube = await auth.open(request.match_info["id"]), auth.backend.kube
    name = kube.name_of(application)
    containers = sorted(kube.containers_of(application), key=lambda each: each.allocation.granted_at or 0)
    failed = [each for each in containers if each.ending and each.ending.verdict is Verdict.FAILED]
    ends = [each.finished_at or time.time() for each in containers]
    proxy = f"/proxy/{application.id}/"
    url = reports.tracking_url(application, application.summary(), "") if application.attempt else ""
    return await rendering.page(
        request,
        "application.html",
        title=application.profile.name or str(application.id),
        section="apps",
        user=auth.caller.user,
        application=application,
        name=name,
        display_state=display_state(application),
        attempts=application.summaries(),
        containers=page_of(request, containers, 100),
        failed=max(failed, key=lambda each: each.ending_number, default=None),
        span=max(max([application.finished_at or time.time(), *ends]) - application.submitted_at, 1),
        role=_role,
        # A master may give any URL, even a javascript: one, so only these kinds become a link.
        master_page=url if url.startswith(("http://", "https://", proxy)) else "",
        may_kill=not application.ended and await auth.may(Access.MODIFY, application),
    )


@routes.post("/cluster/app/{id}/kill")
async def _kill(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    application = await auth.open(request.match_info["id"], Access.MODIFY)
    await auth.call(protocols.KILL, KillRequest(application_id=convert.from_application_id(application.id)))
    raise web.HTTPSeeOther(f"/cluster/app/{application.id}")


@routes.get("/cluster/app/{id}/logs")
async def _logs(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    logs = Logs(auth.backend, application := await auth.open_logs(request.match_info["id"]))
    containers = [list(files) async for _, files in paced(groupby(await logs.files(), lambda file: file.container))]
    return await rendering.page(
        request,
        "logs.html",
        title=f"Logs of {application.profile.name}",
        section="apps",
        user=auth.caller.user,
        application=application,
        containers=page_of(request, containers, 100),
        message=logs.trouble,
    )


@routes.get("/cluster/app/{id}/logs/{container}")
async def _log(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    logs = Logs(auth.backend, application := await auth.open_logs(request.match_info["id"]))
    files = await logs.files(container := str(container_id(request)))
    file = await logs.measured(
        logs.pick(files, container, request.query.get("file") or (files[0].name if files else CONSOLE))
    )
    start = max(file.size - SHOWN_BYTES, 0)
    return await rendering.page(
        request,
        "log.html",
        title=container,
        section="apps",
        user=auth.caller.user,
        application=application,
        files=files,
        file=file,
        start=start,
        text=b"".join([chunk async for chunk in logs.read(file, start)]).decode(errors="replace"),
        message=logs.trouble,
    )
