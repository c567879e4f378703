"""Serves the pages of an application's logs. static/log.js follows a log from where its page ends."""

from itertools import groupby

from aiohttp import web

from kubeyarn.core.records.logs import CONSOLE, kept_name
from kubeyarn.slices import paced
from kubeyarn.web.authentication import authenticate
from kubeyarn.web.logs.sources import Logs
from kubeyarn.web.parameters import container_id
from kubeyarn.web.streaming import stream
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.paging import page_of

routes = web.RouteTableDef()

SHOWN_BYTES = 2**18
_LOGS = "/cluster/app/{id}/logs"


@routes.get(_LOGS)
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


@routes.get(_LOGS + "/{container}")
async def _log(request: web.Request) -> web.Response:
    auth, identity = await authenticate(request), container_id(request)
    logs = Logs(auth.backend, application := await auth.open_logs(request.match_info["id"]))
    # This is checked before the log is read, so that the page follows a container that ends in between.
    is_live = identity in application.containers.by_id
    container = str(identity)
    files = await logs.files(container)
    file, size, content = None, 0, b""
    if files or logs.trouble:
        name = request.query.get("file") or (files[0].name if files else "")
        content, size = await logs.tail(file := logs.pick(files, container, name), SHOWN_BYTES)
    return await rendering.page(
        request,
        "log.html",
        title=container,
        section="apps",
        user=auth.caller.user,
        application=application,
        files=files,
        file=file,
        start=size - len(content),
        end=size,
        text=content.decode(errors="replace"),
        is_live=is_live,
        message=logs.trouble,
    )


@routes.get(_LOGS + "/{container}/{name}", allow_head=False)
async def _download(request: web.Request) -> web.StreamResponse:
    auth = await authenticate(request)
    logs = Logs(auth.backend, await auth.open_logs(request.match_info["id"]))
    file = await logs.file(str(container_id(request)), request.match_info["name"])
    saved_as = f"{file.container}-{kept_name(file.name) if file.name != CONSOLE else CONSOLE}.txt"
    return await stream(request, logs.read(file), headers={"Content-Disposition": f'attachment; filename="{saved_as}"'})
