"""Serves logs to `kubeyarn logs`, and those of running containers to `yarn logs`, as a NodeManager would."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import aclosing

from aiohttp import web

from kubeyarn.core.records.logs import LogFile, without_copies
from kubeyarn.hadoop import reports
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.slices import paced
from kubeyarn.web.authentication import authenticate, backend_of
from kubeyarn.web.logs.sources import Logs
from kubeyarn.web.parameters import container_id, number
from kubeyarn.web.streaming import stream

routes = web.RouteTableDef()

# In a NodeManager's path, the part after /node/ is the signed link, since `yarn logs` sends no token there.
_OWN, _NODE = "/ws/v1/kubeyarn/apps/{id}/logs", "/node/{link}/ws/v1/node/containers/{container}/logs"


@routes.get(_OWN)
@routes.get(_OWN + "/{container}")
async def _files(request: web.Request) -> web.Response:
    """Lists log files. With `recent` it lists only containers that still have pods, until the application is over."""
    auth = await authenticate(request)
    logs = Logs(auth.backend, application := await auth.open_logs(request.match_info["id"]))
    is_over = application.removed or (application.ended and not application.containers.live)
    container = str(container_id(request)) if "container" in request.match_info else ""
    files = await logs.files(container, kept=is_over or "recent" not in request.query)
    fields = "containerId", "node", "name", "size"
    listed = ",".join([json.dumps(dict(zip(fields, each, strict=False))) async for each in paced(files)])
    rest = json.dumps({"trouble": logs.trouble, "complete": is_over})
    return web.json_response(text=f'{{"files": [{listed}], {rest[1:]}')


@routes.get(_OWN + "/{container}/{name}", allow_head=False)
async def _file(request: web.Request) -> web.StreamResponse:
    auth = await authenticate(request)
    logs = Logs(auth.backend, await auth.open_logs(request.match_info["id"]))
    lines, follow = number(request, "lines"), request.query.get("follow") == "true"
    file, start = await logs.file(str(container_id(request)), request.match_info["name"]), number(request, "start") or 0
    chunks = (
        logs.read(file, start, follow=follow) if lines is None else await logs.last_lines(file, lines, follow=follow)
    )
    return await stream(request, chunks)


def _open_signed_link(request: web.Request) -> tuple[Logs, str]:
    """Checks the signed link in the path, and gives the application's logs and the container's id."""
    backend, identity = backend_of(request), container_id(request)
    application = backend.cluster.by_id.get(identity.attempt.application)
    if application is None:
        raise InvalidToken("the link has expired; ask for it again")
    backend.signed_links.check(reports.log_subject(application, identity), request.match_info["link"])
    return Logs(backend, application), str(identity)


@routes.route("OPTIONS", _NODE + "{rest:.*}")
@routes.head(_NODE + "{rest:.*}")
async def _preflight(request: web.Request) -> web.Response:
    """Answers OPTIONS and HEAD, both of which Hadoop's client sends before each request."""
    _open_signed_link(request)
    return web.Response()


def _moment(file: LogFile) -> str:
    return time.strftime("%a %b %d %H:%M:%S +0000 %Y", time.gmtime(file.changed_at))


@routes.get(_NODE, allow_head=False)
async def _node_files(request: web.Request) -> web.Response:
    logs, container = _open_signed_link(request)
    files = without_copies([await logs.measured(each) for each in await logs.files(container)])
    listed = [{"fileName": each.name, "fileSize": str(each.size), "lastModifiedTime": _moment(each)} for each in files]
    info = {"containerId": container, "logAggregationType": "LOCAL", "containerLogInfo": listed}
    return web.json_response({"containerLogsInfo": [info]})


@routes.get(_NODE + "/{name}", allow_head=False)
async def _node_file(request: web.Request) -> web.StreamResponse:
    """Sends a file in a NodeManager's format.

    A positive `size` asks for its first bytes, and a negative for its last.
    """
    logs, container = _open_signed_link(request)
    file = await logs.measured(await logs.file(container, request.match_info["name"]))
    size = number(request, "size", file.size, least=-(2**63)) or 0

    async def framed() -> AsyncIterator[bytes]:
        title = f"Container: {container} on {file.node}_0"
        lines = title, "LogAggregationType: LOCAL", "=" * len(title), f"LogType:{file.name}"
        yield "\n".join(
            [*lines, f"LogLastModifiedTime:{_moment(file)}", f"LogLength:{file.size}", "LogContents:\n"]
        ).encode()
        start, left = (max(file.size + size, 0), -size) if size < 0 else (0, size)
        async with aclosing(logs.read(file, start)) as chunks:  # type: ignore[type-var]
            while left > 0 and (chunk := await anext(chunks, None)) is not None:
                yield chunk[:left]
                left -= len(chunk)
        yield f"\nEnd of LogType:{file.name}\n{'*' * 50}\n".encode()

    return await stream(request, framed())
