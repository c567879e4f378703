"""Serves the list of nodes, each node's page with its containers, and the decommissioning of NodeManagers."""

from http import HTTPStatus
from urllib.parse import quote

from aiohttp import web

from kubeyarn.core.model.node_manager import NodeManager
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.states import NodeState
from kubeyarn.hadoop import reports
from kubeyarn.history.records import ContainerRecord
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate
from kubeyarn.web.refusal import Refusal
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
    host, manager = capacity.host(name), auth.backend.cluster.node_managers.find(reports.node_id(node))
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
        manager=manager,
        may_decommission=manager is not None and await auth.backend.callers.may_decommission(auth.caller),
    )


@routes.get("/cluster/node/{name}/decommission")
async def _question(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    manager = await _open(auth, request.match_info["name"])
    return await rendering.page(
        request,
        "decommission.html",
        title="Decommission",
        section="nodes",
        user=auth.caller.user,
        manager=manager,
        back=_page_url(manager),
    )


@routes.post("/cluster/node/{name}/decommission")
async def _decommission(request: web.Request) -> web.Response:
    auth = await authenticate(request)
    manager, wanted = await _open(auth, request.match_info["name"]), (await request.post()).get("decommission")
    if wanted not in ("true", "false"):
        raise Refusal(HTTPStatus.BAD_REQUEST, "the form needs decommission=true or decommission=false")
    onward = _page_url(manager)
    await auth.backend.kube.set_decommission(manager, is_wanted=wanted == "true")
    raise web.HTTPSeeOther(onward)


async def _open(auth: AuthenticatedRequest, name: str) -> NodeManager:
    """Gives the NodeManager with this name, if the caller may decommission it."""
    if not await auth.backend.callers.may_decommission(auth.caller):
        raise Refusal(HTTPStatus.FORBIDDEN, f"user {auth.caller.user} may not patch YarnNodes, and is not in adminAcl")
    node = auth.backend.cluster.nodes.get(name)
    if node is None or (manager := auth.backend.cluster.node_managers.find(reports.node_id(node))) is None:
        raise Refusal(
            HTTPStatus.NOT_FOUND, f"there is no NodeManager {name[:300]!r}; a Kubernetes node is cordoned instead"
        )
    return manager


def _page_url(manager: NodeManager) -> str:
    return f"/cluster/node/{quote(manager.name)}"
