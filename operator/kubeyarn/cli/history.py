"""Reads past applications from the history, through the operator's web port, in the form that Kubernetes gave them."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from urllib.parse import urlencode

import msgspec

from kubeyarn.api.model import Json
from kubeyarn.api.values import Amounts, seconds, to_time
from kubeyarn.cli import terminal
from kubeyarn.cli.session import NotFound, Session, id_in, resource_name_in
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ContainerState
from kubeyarn.hadoop.convert import milliseconds
from kubeyarn.history.calls import Containers
from kubeyarn.history.records import ContainerRecord
from kubeyarn.kube.client.api import ApiError
from kubeyarn.kube.client.connection import StartError
from kubeyarn.kube.client.metadata import is_retired

_PATH = "/ws/v1/kubeyarn/history"
# Of a past application, this many of the last containers are shown, and as many of the last that failed.
CONTAINERS = 100


def moment(text: str | None, flag: str) -> int | None:
    """Reads a time ago, such as 3d, or a date or a time in ISO 8601, which is UTC by default. Gives milliseconds."""
    if text is None:
        return None
    if re.fullmatch("([0-9]{1,9}[dhms]){1,4}", text := text.strip()):
        return max(milliseconds(time.time() - (seconds(text) or 0)), 0)
    try:
        given = datetime.fromisoformat(text)
    except ValueError:
        raise StartError(f"{flag} is {text!r}; give a time ago such as 3d, or one like 2031-05-30T18:00") from None
    return max(milliseconds(given.replace(tzinfo=given.tzinfo or UTC).timestamp()), 0)


def query(**values: object) -> str:
    return urlencode({name: value for name, value in values.items() if value is not None})


async def applications(session: Session, **filters: object) -> list[Json]:
    """Searches the history. The application that ended last comes first."""
    found: list[Json] = (await session.get(f"{_PATH}?{query(**filters)}"))["items"]
    return found


def is_past(body: Json) -> bool:
    """Whether this YarnApplication came from the history, which keeps no resourceVersion."""
    return "resourceVersion" not in body["metadata"]


async def find(session: Session, target: str) -> Json:
    """Finds an application's resource, or else the last of that name in the history."""
    try:
        return await session.application(target)
    except (NotFound, ApiError) as unread:
        if isinstance(unread, ApiError) and unread.status != HTTPStatus.FORBIDDEN:
            raise
        identity = id_in(target)
        filters = {"id": identity} if identity else {"name": resource_name_in(target), "namespace": session.namespace}
        try:
            found = await applications(session, limit=1, **filters) if all(filters.values()) else []
        except StartError as error:
            if isinstance(unread, ApiError):
                raise unread from error
            raise NotFound(f"{unread}. The history could not be asked: {error}") from error
        if not found:
            raise
        if isinstance(unread, ApiError) and not identity:
            terminal.remark("You may not read YarnApplications here, so this is the last of that name that has ended.")
        return found[0]


async def id_of(session: Session, target: str) -> str:
    """Gives the application's id. One that the user gave needs no Kubernetes rights."""
    if identity := id_in(target):
        return str(identity)
    if status := (await find(session, target)).get("status"):
        return str(status["applicationId"])
    raise StartError(f"the operator has not taken {target!r} in yet; see kubeyarn why")


async def containers(session: Session, application: Json) -> list[Json]:
    """Lists an application's YarnContainers, from the history if they have gone."""
    if is_past(application):
        return await _past_containers(session, application)
    if is_retired(application):
        with suppress(StartError):
            return await _past_containers(session, application)
    return await session.containers(application)


async def _past_containers(session: Session, application: Json) -> list[Json]:
    path = f"{_PATH}/{application['status']['applicationId']}/containers?limit={CONTAINERS}"
    pages = [msgspec.convert(await session.get(path + each), Containers) for each in ("", "&failed=true")]
    found = {each.ending_number: each for page in pages for each in page.items}
    return [_as_resource(each) for each in sorted(found.values(), key=lambda each: each.id or "~")]


def _as_resource(container: ContainerRecord) -> Json:
    size = Amounts.of(Resource(container.size)).to_json()
    status = {
        "state": ContainerState.COMPLETE,
        "containerId": container.id or None,
        "exitStatus": container.exit_status,
        "diagnostics": container.diagnostics,
        "endingNumber": container.ending_number,
        "node": container.node or None,
        "startTime": to_time(container.started_at),
        "finishTime": to_time(container.finished_at),
    }
    return {
        "metadata": {
            "name": container.role,
            "creationTimestamp": to_time(container.granted_at or container.finished_at),
        },
        "spec": {"resources": size},
        "status": {name: value for name, value in status.items() if value is not None},
    }
