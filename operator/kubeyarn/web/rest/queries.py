"""Reads the query parameters of the REST API."""

from collections.abc import Iterable
from http import HTTPStatus

from aiohttp import web

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.calls_pb2 import ApplicationsRequest
from kubeyarn.web.authentication import Refusal, number


def words(request: web.Request, *names: str) -> list[str]:
    """Gives the comma-separated values of these query parameters."""
    values = (value for name in names for value in request.query.getall(name, ()))
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


def chosen(request: web.Request, choices: Iterable[str], *names: str) -> set[str]:
    """Gives the choices that these query parameters name, in upper or lower case, and refuses any other value."""
    known = {each.lower(): each for each in choices}
    for word in words(request, *names):
        if word.lower() not in known:
            raise Refusal(
                HTTPStatus.BAD_REQUEST, f"{names[0]} has {word[:50]!r}, and may have {', '.join(known.values())}"
            )
    return {known[word.lower()] for word in words(request, *names)}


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
