"""Serves the pages about the cluster: its queues, its applications and its nodes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter

from aiohttp import web

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState, FinalStatus, NodeState
from kubeyarn.hadoop import reports
from kubeyarn.slices import paced
from kubeyarn.web.authentication import authenticate
from kubeyarn.web.demands import all_demands
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.paging import page_of

routes = web.RouteTableDef()

USERS_SHOWN = 10
DISPLAY_STATES = ("running", "waiting", "succeeded", "failed", "killed")


def display_state(application: Application) -> str:
    """Sums up an application's state and final status as one of DISPLAY_STATES."""
    if not application.end_stored:
        return "running" if reports.shown_state(application) is ApplicationState.RUNNING else "waiting"
    return {FinalStatus.SUCCEEDED: "succeeded", FinalStatus.KILLED: "killed"}.get(application.final_status, "failed")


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
        total=total,
        capacity=cluster.capacity.total,
        queues=page_of(request, queues, 200),
        waiting=waiting,
        state_of=queue_placement.state,
        users=users[:USERS_SHOWN],
        nodes=len(cluster.nodes),
        usable=sum(each.state is NodeState.RUNNING for each in cluster.nodes.values()),
    )


def _matches(application: Application, words: list[str]) -> bool:
    profile = application.profile
    fields = str(application.id), profile.name, profile.user, profile.type, profile.namespace, application.queue
    haystack = "\n".join((*fields, *profile.tags)).casefold()
    return all(word in haystack for word in words)


@routes.get("/cluster/apps")
async def _applications(request: web.Request) -> web.Response:
    auth, query = await authenticate(request), request.query
    tree, words = auth.backend.cluster.tree, query.get("q", "").casefold().split()[:20]
    queue, user, wanted = query.get("queue"), query.get("user"), query.get("state")
    below = {each.name for top in tree.named(queue or "") for each in top.descendants()} | {queue}
    found, counts = [], Counter[str]()
    async for each in paced(sorted(auth.applications(), key=attrgetter("submitted_at"))[::-1]):
        is_in_scope = (
            each.in_store.state and (not queue or each.queue in below) and (not user or each.profile.user == user)
        )
        if is_in_scope and (not words or _matches(each, words)):
            counts[word := display_state(each)] += 1
            if not wanted or wanted == word:
                found.append(each)
    shown = page_of(request, found, 50)
    return await rendering.page(
        request,
        "applications.html",
        title="Applications",
        section="apps",
        user=auth.caller.user,
        applications=shown,
        viewable={each for each in shown.items if await auth.may(Access.VIEW, each)},
        counts=[(word, counts[word]) for word in DISPLAY_STATES],
        display_state=display_state,
    )


@routes.get("/cluster/nodes")
async def _nodes(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    cluster = auth.backend.cluster
    nodes = sorted(cluster.nodes.values(), key=lambda node: (node.state is NodeState.RUNNING, node.name))
    return await rendering.page(
        request,
        "nodes.html",
        title="Nodes",
        section="nodes",
        user=auth.caller.user,
        nodes=page_of(request, nodes, 100),
        host=cluster.capacity.host,
    )
