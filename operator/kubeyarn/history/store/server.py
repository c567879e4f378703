"""Answers the operator's calls to the history store. The log server has checked the caller's token."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import msgspec
import sqlalchemy as sa
from aiohttp import web

from kubeyarn.history import calls
from kubeyarn.history.calls import Answer, Call, Request
from kubeyarn.history.records import EndedApplication, EndedContainer, QueueSample, Reading, Record
from kubeyarn.history.store import applications, entities, queue_samples, schema, usage
from kubeyarn.history.store.bounds import Bounds
from kubeyarn.history.store.database import Database, DatabaseAway
from kubeyarn.history.timeline.entities import Refused

log = logging.getLogger(__name__)

SWEEP_SECONDS, RETRY_SECONDS = 600, 30


class HistoryServer:
    """Has a route for each call, and removes what is past the bounds."""

    def __init__(self, database: Database, bounds: Bounds) -> None:
        self._database, self._bounds = database, bounds
        self.routes = [
            _route(calls.WRITE, self._write, database.write),
            _route(calls.SEARCH, applications.search, database.read),
            _route(calls.READ, applications.read, database.read),
            _route(calls.CONTAINERS, applications.containers_of, database.read),
            _route(calls.USAGE, usage.report, database.read),
            _route(calls.ENTITIES, entities.find, database.read),
            _route(calls.SAMPLES, queue_samples.read, database.read),
        ]

    def _write(self, connection: sa.Connection, records: list[Record]) -> bool:
        """An operator that starts sends again what it still has. What has been removed for its age must stay away."""
        is_old = self._bounds.is_too_old
        if readings := [each for each in records if isinstance(each, Reading) and not is_old(each.at)]:
            usage.add(connection, readings)
        if ended := [each for each in records if isinstance(each, EndedApplication) and not is_old(each.finished_at)]:
            applications.add(connection, ended)
            self._bounds.trim(connection, schema.applications)
        if endings := [each for each in records if isinstance(each, EndedContainer)]:
            applications.add_containers(connection, endings)
            self._bounds.trim(connection, schema.containers)
        if samples := [each for each in records if isinstance(each, QueueSample)]:
            queue_samples.add(connection, samples)
            self._bounds.trim(connection, schema.queue_samples)
        return True

    async def keep_sweeping(self) -> None:
        while True:
            try:
                has_more = await self._database.write(self._bounds.sweep)
                await asyncio.sleep(0 if has_more else SWEEP_SECONDS)
            except DatabaseAway as error:
                log.warning("Could not remove old history: %s", error)
                await asyncio.sleep(RETRY_SECONDS)


def _route(
    call: Call[Request, Answer], work: Callable[[sa.Connection, Request], Answer], run: Callable[..., Any]
) -> web.RouteDef:
    async def handle(request: web.Request) -> web.Response:
        body = await request.read()

        def answer(connection: sa.Connection) -> bytes:
            return msgspec.json.encode(work(connection, msgspec.json.decode(body, type=call.request)))

        try:
            return web.Response(body=await run(answer), content_type="application/json")
        except DatabaseAway as error:
            raise web.HTTPServiceUnavailable(text=str(error)) from None
        except Refused as error:
            raise web.HTTPForbidden(text=str(error)) from None
        except (msgspec.DecodeError, OverflowError, sa.exc.DataError) as error:
            raise web.HTTPForbidden(text=f"the history cannot take this: {getattr(error, 'orig', error)}") from None

    return web.post(calls.PATH + call.name, handle)
