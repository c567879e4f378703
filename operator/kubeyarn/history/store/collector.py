"""Takes masters' writes to the timeline service. It runs in the log server, so they cost the operator nothing."""

import asyncio
from collections.abc import Callable
from functools import partial
from weakref import WeakValueDictionary

import sqlalchemy as sa
from aiohttp import web

from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidToken
from kubeyarn.hadoop.security import timeline_tokens, tokens
from kubeyarn.history.records import Owner
from kubeyarn.history.store import entities, schema
from kubeyarn.history.store.bounds import Bounds
from kubeyarn.history.store.database import Database, DatabaseAway
from kubeyarn.history.store.entities import Writer
from kubeyarn.history.timeline import parsing
from kubeyarn.history.timeline.entities import MAX_BYTES, Entity, Refused, Version
from kubeyarn.refusal_log import Refusals

PATH = "/ws/"
MAX_HELD = 64 * 2**20
BODY_SECONDS = 30
# A user's other writes wait, so that no one user fills the memory or the database's queue.
WRITES_PER_USER = 2


class Collector:
    """Serves the writes of versions 1 and 2. A token says which application, or which user, a write is from."""

    def __init__(self, database: Database, bounds: Bounds, log_key: Callable[[], bytes]) -> None:
        self._database, self._bounds, self._log_key = database, bounds, log_key
        self._refusals = Refusals()
        self._turns: WeakValueDictionary[Owner, asyncio.Semaphore] = WeakValueDictionary()
        self._held = 0
        self._storing = asyncio.Lock()  # This way the operator's own writes wait for one of these at most.
        self.routes = [
            *(web.post(f"/ws/v1/timeline{end}", partial(self._write, 1, parsing.version_1)) for end in ("", "/")),
            web.put("/ws/v1/timeline/domain", partial(self._write, 1, parsing.domain)),
            web.put("/ws/v2/timeline/entities", partial(self._write, 2, parsing.version_2)),
            web.route("*", PATH + "{rest:.*}", self._other),
        ]

    async def _other(self, request: web.Request) -> web.Response:
        self._writer_of(request)
        if request.method != "OPTIONS":
            raise web.HTTPNotFound(text="this address takes only entities and domains; read them at the web port")
        return web.Response()

    def _refused(self, request: web.Request, user: str, answer: web.HTTPError) -> web.HTTPError:
        self._refusals.note("a timeline write", user, request.remote or "", answer.text)
        return answer

    def _writer_of(self, request: web.Request) -> Writer:
        try:
            if not (text := request.headers.get(timeline_tokens.HEADER)):
                raise InvalidToken("a write needs the timeline token of a master, or the one that kubeyarn env gives")
            user, claims = timeline_tokens.check(tokens.from_text(text), self._log_key())
        except InvalidToken as error:
            raise self._refused(request, "", web.HTTPUnauthorized(text=str(error))) from None
        own = str(convert.application_id(claims.timeline.application_id)) if claims.timeline.application_uid else ""
        if request.query.get("appid", own) != own:
            raise self._refused(request, user, web.HTTPForbidden(text="the token is not one of that application"))
        return Writer(Owner(claims.timeline.namespace, user), claims.timeline.application_uid, own)

    async def _write(
        self, version: Version, parse: Callable[[bytes], list[Entity]], request: web.Request
    ) -> web.Response:
        writer, body = self._writer_of(request), bytearray()

        def store(connection: sa.Connection) -> None:
            entities.add(connection, writer, version, parse(bytes(body)))
            self._bounds.trim(connection, schema.entities)

        try:
            if version == 2 and not writer.application_uid:
                raise Refused("version 2 takes only the token that comes in a master's allocate answer")
            async with self._turns.setdefault(writer.owner, asyncio.Semaphore(WRITES_PER_USER)):
                await self._receive(request, body)
                async with self._storing:
                    await self._database.write(store)
        except Refused as error:
            raise self._refused(request, writer.owner.user, web.HTTPBadRequest(text=str(error))) from None
        except DatabaseAway as error:
            self._refusals.note("a timeline write", writer.owner.user, request.remote or "", error)
            raise web.HTTPServiceUnavailable(text="the history database cannot be used now") from None
        finally:
            self._held -= len(body)
        return web.json_response({"errors": []}) if version == 1 else web.Response()

    async def _receive(self, request: web.Request, body: bytearray) -> None:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.content.iter_any():
                    body += chunk
                    self._held += len(chunk)
                    if max(len(body), request.content_length or 0) > MAX_BYTES:
                        raise Refused(f"a write may have at most {MAX_BYTES // 2**20} MiB")
                    if self._held > MAX_HELD:
                        raise web.HTTPServiceUnavailable(text="too many large writes are under way")
        except (TimeoutError, ConnectionError):
            raise Refused(f"the body did not come whole within {BODY_SECONDS} s") from None
