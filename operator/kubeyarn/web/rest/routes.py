"""Serves the routes under /ws/v1/cluster."""

import json
from collections.abc import AsyncIterator, Iterable
from http import HTTPStatus

from aiohttp import web

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.states import ApplicationState, FinalStatus, NodeState
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.proto.calls_pb2 import ApplicationsRequest, KillRequest
from kubeyarn.hadoop.search import Filter
from kubeyarn.slices import paced
from kubeyarn.web.authentication import AuthenticatedRequest, Refusal, authenticate, find, host_of, number
from kubeyarn.web.demands import all_demands
from kubeyarn.web.rest import applications, cluster, scheduler
from kubeyarn.web.rest.resources import listed
from kubeyarn.web.streaming import stream

routes = web.RouteTableDef()

BASE, JSON = "/ws/v1/cluster", "application/json;charset=utf-8"
_WEBAPP = "org.apache.hadoop.yarn.webapp."
_EXCEPTIONS = {
    400: _WEBAPP + "BadRequestException",
    403: _WEBAPP + "ForbiddenException",
    404: _WEBAPP + "NotFoundException",
}
_FILE_EXCEPTIONS = {403: AccessDenied.java_class, 404: "java.io.FileNotFoundException"}
# Hadoop has these too, but no node of ours is ever in one.
_OTHER_NODE_STATES = ("NEW", "REBOOTED", "SHUTDOWN")
_BATCH = 2**16


def _text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _answer(value: Json, status: int = HTTPStatus.OK) -> web.Response:
    return web.Response(body=_text(value).encode(), status=status, headers={"Content-Type": JSON})


def failure(request: web.Request, status: int, message: str) -> web.Response:
    """Builds an error in the form of Hadoop's RemoteException, with the Java class that its clients expect."""
    known = _FILE_EXCEPTIONS if request.path.startswith("/webhdfs/") else _EXCEPTIONS
    name = known.get(status, "java.io.IOException")
    answer = _answer(
        {"RemoteException": {"exception": name.rpartition(".")[2], "message": message, "javaClassName": name}}, status
    )
    if status == HTTPStatus.UNAUTHORIZED:
        answer.headers["WWW-Authenticate"] = "Bearer"
    return answer


async def _authenticate(request: web.Request) -> AuthenticatedRequest:
    """Authenticates a request, after refusing one that accepts only XML."""
    accepted = request.headers.get("Accept", "")
    if "xml" in accepted and "json" not in accepted and "*" not in accepted:
        raise Refusal(HTTPStatus.NOT_ACCEPTABLE, "XML is not supported; accept application/json")
    return await authenticate(request)


async def _stream_list(request: web.Request, outer: str, inner: str, items: AsyncIterator[Json]) -> web.StreamResponse:
    """Streams {outer: {inner: [items]}} in batches. As on Hadoop, an empty list is left out."""

    async def pieces() -> AsyncIterator[bytes]:
        batch, is_first = bytearray(f'{{"{outer}":{{'.encode()), True
        async for item in items:
            batch += (f'"{inner}":[' if is_first else ",").encode() + _text(item).encode()
            is_first = False
            if len(batch) > _BATCH:
                yield bytes(batch)
                batch.clear()
        yield bytes(batch) + (b"}}" if is_first else b"]}}")

    return await stream(request, pieces(), JSON)


def _words(request: web.Request, *names: str) -> list[str]:
    """Gives the comma-separated values of these query parameters."""
    values = (value for name in names for value in request.query.getall(name, ()))
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


def _chosen(request: web.Request, choices: Iterable[str], *names: str) -> set[str]:
    """Gives the choices that these query parameters name, in upper or lower case, and refuses any other value."""
    known = {each.lower(): each for each in choices}
    for word in _words(request, *names):
        if word.lower() not in known:
            raise Refusal(
                HTTPStatus.BAD_REQUEST, f"{names[0]} has {word[:50]!r}, and may have {', '.join(known.values())}"
            )
    return {known[word.lower()] for word in _words(request, *names)}


@routes.get(BASE)
@routes.get(BASE + "/")
@routes.get(BASE + "/info")
async def _info(request: web.Request) -> web.Response:
    return _answer({"clusterInfo": cluster.info((await _authenticate(request)).backend.cluster)})


@routes.get(BASE + "/metrics")
async def _metrics(request: web.Request) -> web.Response:
    state = (await _authenticate(request)).backend.cluster
    return _answer({"clusterMetrics": cluster.metrics(state, (await all_demands(state))[state.tree.root])})


@routes.get(BASE + "/scheduler", allow_head=False)
async def _scheduler(request: web.Request) -> web.StreamResponse:
    """Streams the tree one queue at a time, since a thousand queues come to many MB.

    Each queue is serialised with a mark in place of its children, which are then written where the mark was.
    """
    backend = (await _authenticate(request)).backend
    waiting, root = await all_demands(backend.cluster), backend.cluster.tree.root
    mark = {"children": None}

    async def pieces(queue: Queue, start: str = "", end: str = "") -> AsyncIterator[bytes]:
        children = list(queue.children)
        marks: list[Json] = [mark] if children else []
        if queue is root:
            own = scheduler.root(backend.cluster, marks)
        else:
            own = scheduler.queue(queue, backend.cluster, waiting[queue], backend.kube.defaults_of(queue.name), marks)
        before, _, after = _text(own).partition(_text(mark))
        yield (start + before).encode()
        async for child in paced(children):
            async for piece in pieces(child, "" if child is children[0] else ","):
                yield piece
        yield (after + end).encode()

    return await stream(request, pieces(root, '{"scheduler":{"schedulerInfo":', "}}"), JSON)


@routes.get(BASE + "/nodes", allow_head=False)
async def _nodes(request: web.Request) -> web.StreamResponse:
    state = (await _authenticate(request)).backend.cluster
    wanted = _chosen(request, (*NodeState, *_OTHER_NODE_STATES), "states")
    nodes = [each for each in state.nodes.values() if not wanted or each.state in wanted]
    return await _stream_list(request, "nodes", "node", (cluster.node(each, state) async for each in paced(nodes)))


@routes.get(BASE + "/nodes/{id}")
async def _node(request: web.Request) -> web.Response:
    state, name = (await _authenticate(request)).backend.cluster, request.match_info["id"]
    if (node := state.nodes.get(name.removesuffix(":0"))) is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"nodeId, {name[:300]}, is not found")
    return _answer({"node": cluster.node(node, state)})


def _filter(request: web.Request, state: Cluster) -> Filter:
    """Converts the query to the same filter that the RPC method getApplications uses."""
    query, times = request.query, dict[str, int | None]()
    for field, name in (("start", "startedTime"), ("finish", "finishedTime")):
        begin, end = number(request, f"{name}Begin"), number(request, f"{name}End")
        if begin is not None and end is not None and begin > end:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"{name}End must not be before {name}Begin")
        times |= {f"{field}_begin": begin, f"{field}_end": end}
    if (queue := query.get("queue")) and not state.tree.named(queue):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"Unknown queue: {queue[:300]}")
    states = map(ApplicationState, _chosen(request, ApplicationState, "states", "state"))
    wanted = ApplicationsRequest(
        application_states=[convert.APPLICATION_STATES[each] for each in states],
        users=filter(None, [query.get("user")]),
        queues=filter(None, [queue]),
        application_types=_words(request, "applicationTypes"),
        application_tags=_words(request, "applicationTags"),
        name=query.get("name"),
    )
    for field, value in times.items():
        if value is not None:
            setattr(wanted, field, value)
    return Filter(wanted, state)


async def _described(
    request: web.Request, auth: AuthenticatedRequest, application: Application, left_out: set[str]
) -> Json:
    backend, viewable = auth.backend, await auth.may(Access.VIEW, application)
    found = applications.application(
        application, backend.cluster, host_of(request), viewable=viewable, keeps_logs=bool(backend.archive)
    )
    return {name: value for name, value in found.items() if name not in left_out} if left_out else found


@routes.get(BASE + "/apps", allow_head=False)
async def _applications(request: web.Request) -> web.StreamResponse:
    auth = await _authenticate(request)
    wanted, limit = _filter(request, auth.backend.cluster), number(request, "limit", least=1)
    statuses = _chosen(request, FinalStatus, "finalStatus")
    left_out = _chosen(request, applications.OPTIONAL, "deSelects")

    async def found() -> AsyncIterator[Json]:
        count = 0
        async for each in paced(auth.applications()):
            if each.in_store.state and wanted.takes(each) and (not statuses or reports.final_status(each) in statuses):
                yield await _described(request, auth, each, left_out)
                if (count := count + 1) == limit:
                    return

    return await _stream_list(request, "apps", "app", found())


async def _find_application(request: web.Request) -> tuple[AuthenticatedRequest, Application]:
    """Finds the application in the path. Any caller may see that it exists, except another application's master."""
    auth, text = await _authenticate(request), request.match_info["id"]
    return auth, await auth.open(text) if auth.caller.master_of else find(auth.backend, text)


@routes.get(BASE + "/apps/{id}")
async def _application(request: web.Request) -> web.Response:
    left_out = _chosen(request, applications.OPTIONAL, "deSelects")
    return _answer({"app": await _described(request, *await _find_application(request), left_out)})


@routes.get(BASE + "/apps/{id}/appattempts")
async def _attempts(request: web.Request) -> web.Response:
    auth, application = await _find_application(request)
    viewable, host = await auth.may(Access.VIEW, application), host_of(request)
    found = [applications.attempt(application, each, host, viewable=viewable) for each in application.summaries()]
    return _answer({"appAttempts": listed("appAttempt", found)})


@routes.get(BASE + "/apps/{id}/state")
async def _state(request: web.Request) -> web.Response:
    _, application = await _find_application(request)
    return _answer({"state": reports.shown_state(application)})


@routes.put(BASE + "/apps/{id}/state")
async def _kill(request: web.Request) -> web.Response:
    auth, application = await _find_application(request)
    try:
        body = json.loads(await request.read())
        state, why = body["state"], body.get("diagnostics") or ""
        kill_request = KillRequest(application_id=convert.from_application_id(application.id), diagnostics=why)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, 'the body must be JSON, such as {"state": "KILLED"}') from error
    if state != reports.shown_state(application):
        if state != ApplicationState.KILLED:
            raise Refusal(HTTPStatus.BAD_REQUEST, "Only 'KILLED' is allowed as a target state.")
        await auth.open(str(application.id), Access.MODIFY)
        await auth.backend.kill(auth.caller, kill_request)
    return _answer({"state": reports.shown_state(application)})
