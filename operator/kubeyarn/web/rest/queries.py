"""Reads the query with which the REST API's list of applications is filtered."""

from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.calls_pb2 import ApplicationsRequest
from kubeyarn.web.parameters import chosen, number, words
from kubeyarn.web.refusal import Refusal


def applications_request(request: web.Request, state: Cluster) -> ApplicationsRequest:
    """Converts the query to a request of the RPC method getApplications."""
    query, times = request.query, dict[str, int | None]()
    for field, name in (("start", "startedTime"), ("finish", "finishedTime")):
        begin, end = number(request, f"{name}Begin"), number(request, f"{name}End")
        if begin is not None and end is not None and begin > end:
            raise Refusal(HTTPStatus.BAD_REQUEST, f"{name}End must not be before {name}Begin")
        times |= {f"{field}_begin": begin, f"{field}_end": end}
    if (queue := query.get("queue")) and not state.tree.named(queue):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"Unknown queue: {queue[:300]}")
    states = map(ApplicationState, chosen(request, ApplicationState, "states", "state"))
    wanted = ApplicationsRequest(
        application_states=[convert.APPLICATION_STATES[each] for each in states],
        users=filter(None, [query.get("user")]),
        queues=filter(None, [queue]),
        application_types=words(request, "applicationTypes"),
        application_tags=words(request, "applicationTags"),
        name=query.get("name"),
    )
    for field, value in times.items():
        if value is not None:
            setattr(wanted, field, value)
    return wanted
