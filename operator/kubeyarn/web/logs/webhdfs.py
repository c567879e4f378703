"""Implements as much of WebHDFS as `yarn logs` needs, since that reads ended containers' logs from a file system.

Any path that ends in an application's id is taken for its folder of aggregated logs. The folder has one TFile for each
node, which is put together from the log store as it is read.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from http import HTTPStatus
from itertools import groupby
from operator import attrgetter

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.logs import LogFile, without_copies
from kubeyarn.hadoop import tfile
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens
from kubeyarn.logs.archive import Archive
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate, backend_of, caller_of, takes_tickets
from kubeyarn.web.parameters import number
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.streaming import stream

routes = web.RouteTableDef()

ByNode = dict[str, list[LogFile]]
# A file is read in several requests, and must not change between them. So each listing is kept until the next.
LISTINGS = web.AppKey("listings", dict[str, ByNode])
LISTINGS_KEPT = 32
# A listing waits this long for the logs of an application that has only just ended.
SETTLE_SECONDS = 10
# A client asks for a new token when this has run out.
TOKEN_SECONDS = 3600


async def _authenticate(request: web.Request) -> AuthenticatedRequest:
    """Also accepts a token in the `delegation` parameter, where WebHDFS clients put theirs."""
    if not (text := request.query.get("delegation")):
        return await authenticate(request)
    backend = backend_of(request)
    return AuthenticatedRequest(backend, caller_of(request, tokens.from_text(text), for_logs=True))


def _awaits_logs(application: Application) -> bool:
    """Whether it has ended, but its containers are still stopping or their logs are still being saved."""
    return bool(application.ended and (application.containers.live or application.logs.pending))


async def _listing(request: web.Request, archive: Archive, application: Application, *, is_new: bool) -> ByNode:
    """Gives the application's files by node. It reuses the last listing unless `is_new` is set."""
    listings, deadline = request.app[LISTINGS], time.monotonic() + SETTLE_SECONDS
    if is_new or application.key not in listings:
        while _awaits_logs(application) and time.monotonic() < deadline:  # noqa: ASYNC110 - no one event covers both
            await asyncio.sleep(0.1)
        found = defaultdict[str, list[LogFile]](list)
        async for (_, node), files in paced(groupby(await archive.files(application), attrgetter("container", "node"))):
            found[f"{node}_0"] += without_copies(list(files))
        listings.pop(application.key, None)
        listings[application.key] = found
        if len(listings) > LISTINGS_KEPT:
            del listings[next(iter(listings))]
    return listings[application.key]


def _status(name: str, files: list[LogFile] | None) -> dict[str, object]:
    """Builds WebHDFS's FileStatus for the TFile that holds these files, or for the folder if there are none."""
    changed_at = int(1000 * max((each.changed_at for each in files or ()), default=0))
    return {
        "pathSuffix": name,
        "type": "FILE" if files else "DIRECTORY",
        "length": tfile.size_of(tfile.layout(files)) if files else 0,
        "modificationTime": changed_at,
        "accessTime": changed_at,
        "owner": "kubeyarn",
        "group": "kubeyarn",
        "permission": "444" if files else "555",
        "blockSize": 2**27,
        "replication": 1,
    }


def _logs_token(request: web.Request, auth: AuthenticatedRequest) -> Token:
    """With Kerberos, a WebHDFS client first exchanges its ticket for a token. That can only read logs."""
    claims = auth.caller.claims
    token = auth.backend.callers.token_for(request.remote or "", claims.principal, claims.user_name, TOKEN_SECONDS)
    return tokens.for_logs(token, is_tls=request.secure)


@routes.route("OPTIONS", "/webhdfs/v1/{path:.*}")
async def _sign_in(request: web.Request) -> web.Response:
    """Hadoop's client shows its ticket in a request of this kind."""
    await authenticate(request)
    return web.Response()


@routes.get("/webhdfs/v1/{path:.*}", allow_head=False)
async def _serve(request: web.Request) -> web.StreamResponse:
    try:
        auth = await _authenticate(request)
    except InvalidToken as error:  # Hadoop's client shows the words of a 403, and not those of a 401.
        if takes_tickets(request) and "delegation" not in request.query:
            raise
        raise Refusal(HTTPStatus.FORBIDDEN, str(error)) from error
    operation, archive = request.query.get("op", "").upper(), auth.backend.archive
    *_, above, last = f"//{request.match_info['path'].rstrip('/')}".split("/")
    folder, name = (last, "") if last.startswith("application_") else (above, last)
    if operation == "GETHOMEDIRECTORY":
        return web.json_response({"Path": "/"})
    if operation == "GETDELEGATIONTOKEN" and auth.caller.has_ticket and "delegation" not in request.query:
        return web.json_response({"Token": {"urlString": tokens.to_text(_logs_token(request, auth))}})
    if operation not in ("LISTSTATUS", "GETFILESTATUS", "OPEN"):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"only logs are read here, and {operation[:50]!r} is not supported")
    if archive is None:
        raise Refusal(HTTPStatus.NOT_FOUND, "no logs are kept, since the chart's logs.enabled is false")
    if not folder.startswith("application_"):
        raise Refusal(HTTPStatus.NOT_FOUND, "only an application's own folder can be read; name it by its id")
    application = await auth.open_logs(folder)
    nodes = await _listing(request, archive, application, is_new=operation == "LISTSTATUS")
    if not nodes or (name not in nodes if name else operation == "OPEN"):
        raise Refusal(HTTPStatus.NOT_FOUND, f"no such logs of {application.id} are kept")
    if operation == "GETFILESTATUS":
        return web.json_response({"FileStatus": _status("", nodes[name] if name else None)})
    if operation == "LISTSTATUS":
        listed = [_status("", nodes[name])] if name else [_status(*each) async for each in paced(sorted(nodes.items()))]
        return web.json_response({"FileStatuses": {"FileStatus": listed}})
    if "data" not in request.query:  # The client expects to be sent on to a DataNode.
        host = auth.caller.claims.web_address or request.host
        raise web.HTTPTemporaryRedirect(f"{request.scheme}://{host}{request.rel_url.update_query(data='true')}")
    parts, offset = tfile.layout(nodes[name]), number(request, "offset") or 0
    length = max(tfile.size_of(parts) - offset, 0)
    return await stream(request, _contents(archive, application, parts, offset), "application/octet-stream", length)


async def _contents(
    archive: Archive, application: Application, parts: list[tfile.Part], offset: int
) -> AsyncIterator[bytes]:
    """Streams a TFile from this offset."""
    for part in tfile.since(parts, offset):
        if isinstance(part, bytes):
            yield part
            continue
        # An agent can upload a file again at another size, so it is cut or padded to the size that was listed.
        left = part.file.size - part.start
        async for chunk in archive.read(application, part.file, part.start):
            yield chunk[:left]
            left = max(left - len(chunk), 0)
        yield b"\n" * left
