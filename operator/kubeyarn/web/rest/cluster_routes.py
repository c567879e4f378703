"""Serves the REST API's routes about the cluster, its queues and its nodes."""

from collections.abc import AsyncIterator
from http import HTTPStatus

from aiohttp import web

from kubeyarn.api.model import Json
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.states import NodeState
from kubeyarn.slices import paced
from kubeyarn.web.authentication import authenticate
from kubeyarn.web.demands import all_demands
from kubeyarn.web.parameters import chosen
from kubeyarn.web.refusal import Refusal
from kubeyarn.web.rest import BASE, cluster, media, scheduler, stock_tools
from kubeyarn.web.streaming import stream

routes = web.RouteTableDef()

# Hadoop has these too, but no node of ours is ever in one.
_OTHER_NODE_STATES = ("NEW", "REBOOTED")


@routes.get(BASE)
@routes.get(BASE + "/")
@routes.get(BASE + "/info")
async def _info(request: web.Request) -> web.Response:
    if stock_tools.is_anonymous(request):
        return stock_tools.start_time(request)
    return media.answer(request, "clusterInfo", cluster.info((await authenticate(request)).backend.cluster))


@routes.get(BASE + "/metrics")
async def _metrics(request: web.Request) -> web.Response:
    state = (await authenticate(request)).backend.cluster
    return media.answer(request, "clusterMetrics", cluster.metrics(state, (await all_demands(state))[state.tree.root]))


@routes.get(BASE + "/scheduler", allow_head=False)
async def _scheduler(request: web.Request) -> web.StreamResponse:
    """Streams the tree one queue at a time, since a thousand queues come to many MB."""
    backend, form = (await authenticate(request)).backend, media.accepted(request)
    waiting, root = await all_demands(backend.cluster), backend.cluster.tree.root

    async def pieces(queue: Queue, separator: str = "") -> AsyncIterator[bytes]:
        children = list(queue.children)
        marks: list[Json] = [media.MARK] if children else []
        if queue is root:
            text = form.document("scheduler", {"schedulerInfo": scheduler.root(backend.cluster, marks)})
        else:
            defaults = backend.kube.defaults_of(queue.name)
            text = form.text("queue", scheduler.queue(queue, backend.cluster, waiting[queue], defaults, marks))
        before, after = form.around(text, "queue")
        yield (separator + before).encode()
        async for child in paced(children):
            async for piece in pieces(child, "" if child is children[0] else form.separator):
                yield piece
        yield after.encode()

    return await stream(request, pieces(root), form.header)


@routes.get(BASE + "/nodes", allow_head=False)
async def _nodes(request: web.Request) -> web.StreamResponse:
    state = (await authenticate(request)).backend.cluster
    wanted = chosen(request, (*NodeState, *_OTHER_NODE_STATES), "states")
    nodes = [each for each in state.nodes.values() if not wanted or each.state in wanted]
    return await media.answer_list(request, "nodes", "node", (cluster.node(each, state) async for each in paced(nodes)))


@routes.get(BASE + "/nodes/{id}")
async def _node(request: web.Request) -> web.Response:
    state, name = (await authenticate(request)).backend.cluster, request.match_info["id"]
    if (node := state.nodes.get(name.removesuffix(":0"))) is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"nodeId, {name[:300]}, is not found")
    return media.answer(request, "node", cluster.node(node, state))
