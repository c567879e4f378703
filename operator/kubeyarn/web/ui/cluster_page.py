"""Serves the first page: the cluster's totals, its queues, and who holds the most."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from aiohttp import web

from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.slices import paced
from kubeyarn.web.authentication import authenticate
from kubeyarn.web.demands import all_demands
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.paging import page_of

routes = web.RouteTableDef()

USERS_SHOWN = 10


def _depth_first(queue: Queue) -> Iterator[Queue]:
    yield queue
    for child in queue.children:
        yield from _depth_first(child)


@routes.get("/")
async def _home(_: web.Request) -> web.Response:
    raise web.HTTPFound("/cluster")


@routes.get("/cluster")
@routes.get("/cluster/scheduler")
async def _overview(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    cluster = auth.backend.cluster
    waiting, queues = await all_demands(cluster), list(_depth_first(cluster.tree.root))
    used_by, containers = defaultdict[str, Resource](Resource), Counter[str]()
    async for queue in paced(queues):
        for name, user in queue.users.items():
            used_by[name] += user.used
            containers[name] += user.count
    total = cluster.scheduler.tracker.total
    users = sorted(
        ((used.share_of(total), name, used, containers[name]) for name, used in used_by.items() if used),
        key=lambda row: -row[0],
    )
    return await rendering.page(
        request,
        "overview.html",
        title="Cluster",
        section="cluster",
        user=auth.caller.user,
        root=cluster.tree.root,
        capacity=cluster.capacity.total,
        queues=page_of(request, queues, 200),
        waiting=waiting,
        state_of=queue_placement.state,
        users=users[:USERS_SHOWN],
        nodes=len(cluster.nodes),
        usable=sum(each.state is NodeState.RUNNING for each in cluster.nodes.values()),
    )
