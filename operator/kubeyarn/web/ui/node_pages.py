"""Serves the list of nodes, and each node's page with its containers."""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.states import NodeState
from kubeyarn.history.records import ContainerRecord
from kubeyarn.web.authentication import Refusal, authenticate
from kubeyarn.web.ui import rendering
from kubeyarn.web.ui.paging import page_of

routes = web.RouteTableDef()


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


@routes.get("/cluster/node/{name}")
async def _node(request: web.Request) -> web.Response:
    auth, name = await authenticate(request), request.match_info["name"]
    capacity = auth.backend.cluster.capacity
    if (node := capacity.nodes.get(name)) is None:
        raise Refusal(HTTPStatus.NOT_FOUND, f"there is no node {name[:300]!r} in the cluster now")
    host = capacity.host(name)
    every = sorted(host.containers, key=lambda each: each.allocation.granted_at or 0)
    shown = [
        (each.application, ContainerRecord.of(each)) for each in every if await auth.may(Access.VIEW, each.application)
    ]
    return await rendering.page(
        request,
        "node.html",
        title=name,
        section="nodes",
        user=auth.caller.user,
        node=node,
        host=host,
        containers=page_of(request, shown, 100),
        hidden=len(every) - len(shown),
    )
