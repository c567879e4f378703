"""Serves the history to the `kubeyarn` command and to scripts: past applications, their containers, and usage."""

import math
import time
from collections.abc import AsyncIterator
from http import HTTPStatus
from typing import cast

import msgspec
import orjson
from aiohttp import web

from kubeyarn.api.values import to_time
from kubeyarn.core.records.states import ApplicationState, FinalStatus
from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.history import calls, terms
from kubeyarn.history.calls import ContainerQuery, Grouping, Search, UsageQuery
from kubeyarn.rpc.security.callers import NARROW
from kubeyarn.web.authentication import authenticate
from kubeyarn.web.parameters import chosen, number, words
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.streaming import stream

routes = web.RouteTableDef()

_BASE = "/ws/v1/kubeyarn"
LISTED, MAX_CONTAINERS = 100, 1000
HOUR = 3600


def _period(request: web.Request) -> tuple[float | None, float | None]:
    """Reads `since` and `until`, which are in milliseconds like all of Hadoop's times, and gives seconds."""
    since, until = (None if (each := number(request, name)) is None else each / 1000 for name in ("since", "until"))
    if since is not None and until is not None and since > until:
        raise Refusal(HTTPStatus.BAD_REQUEST, "until must not be before since")
    return since, until


def _limit(request: web.Request, most: int) -> int:
    if (limit := number(request, "limit", least=1) or LISTED) > most:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"limit may be at most {most}")
    return limit


@routes.get(_BASE + "/history", allow_head=False)
async def _applications(request: web.Request) -> web.StreamResponse:
    """Lists the YarnApplications that the history has, from the one that ended last."""
    auth, query = await authenticate(request), request.query
    states, past = chosen(request, {*ApplicationState, *FinalStatus}, "states"), auth.backend.past
    conditions = [[f"{kind}={query[kind]}"] for kind in ("id", "namespace", "user") if query.get(kind)]
    conditions += [[f"name={name}", f"resource={name}"]] if (name := query.get("name")) else []
    conditions += (
        [terms.in_queues([queue], auth.backend.cluster.tree.named(queue))] if (queue := query.get("queue")) else []
    )
    conditions += [terms.any_of("state", states) + terms.any_of("final", states)] if states else []
    wanted = Search(conditions, _limit(request, calls.MAX_FOUND), *_period(request))
    found = await past.search(auth.caller, wanted)

    async def body() -> AsyncIterator[bytes]:
        before = b'{"items":['
        async for each in past.read(found):
            yield before + orjson.dumps(each.resource)
            before = b","
        yield before.removeprefix(b",") + b"]}"

    return await stream(request, body(), "application/json")


@routes.get(_BASE + "/history/{id}/containers")
async def _containers(request: web.Request) -> web.Response:
    """Lists the endings of an application's containers in their order. Without `offset`, it gives the last."""
    auth, offset = await authenticate(request), number(request, "offset")
    application, limit = await auth.view(request.match_info["id"]), _limit(request, MAX_CONTAINERS)
    wanted = ContainerQuery(application.key, offset or 0, limit, offset is None, request.query.get("failed") == "true")
    found = await auth.backend.past.call(calls.CONTAINERS, wanted)
    return web.Response(body=msgspec.json.encode(found), content_type="application/json")


@routes.get(_BASE + "/usage")
async def _usage(request: web.Request) -> web.Response:
    auth, named = await authenticate(request), chosen(request, calls.GROUPINGS, "by")
    if auth.caller.master_of:
        raise AccessDenied(NARROW)
    by = cast(list[Grouping], [each for each in dict.fromkeys(map(str.lower, words(request, "by"))) if each in named])
    since, until = _period(request)
    # Usage is kept by the hour, so the period is widened to whole hours.
    end = math.ceil(min(time.time(), math.inf if until is None else until) / HOUR) * HOUR
    start = min(math.floor((since or 0) / HOUR) * HOUR, end)
    wanted = UsageQuery(await auth.backend.callers.viewer(auth.caller), by, start, end)
    found = await auth.backend.past.call(calls.USAGE, wanted)
    rows = [dict(zip(by, each.key, strict=True)) | {"resourceSeconds": each.resource_seconds} for each in found]
    return web.Response(
        body=orjson.dumps({"since": to_time(start), "until": to_time(end), "by": by, "usage": rows}),
        content_type="application/json",
    )
