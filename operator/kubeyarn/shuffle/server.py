"""The shuffle's HTTP server. Agents upload map outputs, and reducers fetch them as they would from a NodeManager."""

import asyncio
import hmac
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import shuffle
from kubeyarn.refusal_log import Refusals
from kubeyarn.shuffle.outputs import Full, Outputs, Segment

log = logging.getLogger(__name__)

# A map says that it is done before its output has been handed over, so a reducer can be here first.
ARRIVAL_SECONDS = 20
SILENCE_SECONDS = 60
_VERSION = {"name": "mapreduce", "version": "1.0.0"}
_APPLICATION = "/applications/{application:application_[0-9]{1,18}_[0-9]{1,9}}"
_JOB, _NUMBER = re.compile("job_([0-9]{1,18}_[0-9]{1,9})"), re.compile("[0-9]{1,9}")
_CHUNK = 2**20


class Server:
    """An agent proves itself with its application's upload token, and a reducer by signing with the job's secret."""

    def __init__(self, outputs: Outputs, key: Callable[[], bytes], port: int) -> None:
        self._outputs = outputs
        self._key = key
        self._port = port
        self._refusals = Refusals()
        self.app = web.Application(
            middlewares=[self._logging],
            client_max_size=shuffle.MAX_SECRET + 1,
            handler_args={"read_bufsize": _CHUNK // 4},
        )
        self.app.router.add_put(_APPLICATION, self._open)
        self.app.router.add_put(f"{_APPLICATION}/{{map}}", self._store)
        self.app.router.add_get("/mapOutput", self._fetch, allow_head=False)

    @web.middleware
    async def _logging(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        what = f"{request.method} {request.path_qs}"
        log.debug("%s sent %s", request.remote, what)
        try:
            return await handler(request)
        except web.HTTPError as error:
            self._refusals.note(what, "", request.remote or "", error.text)
            raise

    def _authorized(self, request: web.Request) -> ApplicationId:
        """Checks the agent's upload token, and gives the application that the request is for."""
        application = ApplicationId.parse(request.match_info["application"])
        authorization = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(authorization, f"Bearer {shuffle.upload_token(self._key(), application)}".encode()):
            raise web.HTTPUnauthorized(text=f"only the agents of {application} may do this")
        return application

    async def _open(self, request: web.Request) -> web.Response:
        application = self._authorized(request)
        if not (secret := await request.read()):
            raise web.HTTPBadRequest(text="the body must be the job's secret")
        await self._outputs.open(application, secret)
        return web.Response(status=204)

    async def _store(self, request: web.Request) -> web.Response:
        application, name = self._authorized(request), request.match_info["map"]
        if not request.content_length or not re.fullmatch(shuffle.MAP_NAME, name, re.ASCII):
            raise web.HTTPBadRequest(text="a map needs a length, and a name like an attempt's")
        if self._outputs.secret(application) is None:
            raise web.HTTPConflict(text=f"{application} has not been opened here, or has ended")
        try:
            await self._outputs.store(application, name, request.content_length, _body(request))
        except (Full, OSError) as error:
            raise web.HTTPInsufficientStorage(text=str(error)) from error
        return web.Response(status=204)

    async def _fetch(self, request: web.Request) -> web.StreamResponse:
        """Answers a reducer with its partition of each map that it names, in the format of Hadoop's ShuffleHandler."""
        application, names, reduce = _asked(request)
        secret, url_hash = self._outputs.secret(application), request.headers.get("UrlHash", "")
        if not (proof := secret and shuffle.reply_hash(secret, self._port, request.raw_path, url_hash)):
            raise web.HTTPUnauthorized(text="the request is not signed by a job that runs", headers=_VERSION)
        segments = await self._find(application, names, reduce)
        headers = [
            shuffle.record_header(name, each.partition, reduce) for name, each in zip(names, segments, strict=True)
        ]
        response = web.StreamResponse(headers=_VERSION | {"ReplyHash": proof})
        response.content_length = sum(map(len, headers)) + sum(each.partition.length for each in segments)
        with suppress(ConnectionError):
            await response.prepare(request)
            for header, each in zip(headers, segments, strict=True):
                await response.write(header)
                await _send(request, each)
        return response

    async def _find(self, application: ApplicationId, names: list[str], reduce: int) -> list[Segment]:
        segments: list[Segment] = []
        try:
            async with asyncio.timeout(ARRIVAL_SECONDS):
                for name in names:
                    segments.append(await self._outputs.find(application, name, reduce))
        except TimeoutError:
            if self._outputs.is_arriving(application, names[len(segments)]):
                # Unlike any other error, this does not count towards running the map again.
                raise web.HTTPTooManyRequests(headers=_VERSION | {"Retry-After": "1000"}) from None
            raise web.HTTPNotFound(text=f"{names[len(segments)]} is not on this node", headers=_VERSION) from None
        except (ValueError, OSError) as error:
            raise web.HTTPNotFound(text=str(error), headers=_VERSION) from error
        return segments


async def _body(request: web.Request) -> AsyncIterator[bytes]:
    while chunk := await asyncio.wait_for(request.content.read(_CHUNK), SILENCE_SECONDS):
        yield chunk


def _asked(request: web.Request) -> tuple[ApplicationId, list[str], int]:
    """Gives the application, the maps and the partition that a reducer asks for."""
    if any(request.headers.get(name) != value for name, value in _VERSION.items()):
        raise web.HTTPBadRequest(text="Incompatible shuffle request version", headers=_VERSION)
    job, reduce = _JOB.fullmatch(request.query.get("job", "")), _NUMBER.fullmatch(request.query.get("reduce", ""))
    names = ",".join(request.query.getall("map", ())).split(",")
    if not job or not reduce or not all(re.fullmatch(shuffle.MAP_NAME, name, re.ASCII) for name in names):
        raise web.HTTPBadRequest(text="a job, a reduce and maps are needed", headers=_VERSION)
    return ApplicationId.parse(f"application_{job[1]}"), names, int(reduce[0])


async def _send(request: web.Request, segment: Segment) -> None:
    if request.transport is None or request.transport.is_closing():
        raise ConnectionResetError
    with await asyncio.to_thread(segment.path.open, "rb") as file:
        if segment.partition.length:
            await asyncio.get_running_loop().sendfile(request.transport, file, segment.start, segment.partition.length)
