"""What the reads of both versions of the timeline service share."""

from collections.abc import Collection, Iterable
from http import HTTPStatus

import msgspec
from aiohttp import web

from kubeyarn.hadoop.errors import AccessDenied
from kubeyarn.hadoop.security import timeline_tokens, tokens
from kubeyarn.history.timeline.entities import Version
from kubeyarn.history.timeline.rendering import FIELDS, Form
from kubeyarn.rpc.security.callers import NARROW
from kubeyarn.web.authentication import AuthenticatedRequest, authenticate, backend_of, caller_of
from kubeyarn.web.parameters import chosen
from kubeyarn.web.refusal import Refusal

LISTED = 100
_SIGNING_IN = "user.name", "doAs", "doas", "_"  # A browser's script adds the last against caches.


def has_token_for_logs(request: web.Request) -> bool:
    """Whether Hadoop's timeline client calls. It sends the token for logs, which is the one for this address."""
    return timeline_tokens.HEADER in request.headers


async def reader(
    request: web.Request, parameters: Collection[str] = (), *, is_yarns: bool = False
) -> AuthenticatedRequest:
    """Identifies the caller, and refuses a query with other parameters than these.

    `is_yarns` says that the answer has only what `yarn` shows, and nothing that a master wrote, such as its settings.
    """
    if is_yarns and has_token_for_logs(request):
        token = tokens.from_text(request.headers[timeline_tokens.HEADER])
        auth = AuthenticatedRequest(backend_of(request), caller_of(request, token, for_logs=True))
    else:
        auth = await authenticate(request)
    if auth.caller.master_of:
        raise AccessDenied(NARROW)
    if unknown := request.query.keys() - {*parameters, *_SIGNING_IN}:
        supported = f"; these are: {', '.join(parameters)}" if parameters else ""
        raise Refusal(HTTPStatus.BAD_REQUEST, f"the parameter {min(unknown)[:100]!r} is not supported{supported}")
    return auth


def form_of(request: web.Request, version: Version, *, is_single: bool = False) -> Form:
    # Hadoop 3.5 calls through Jersey 2, which names itself. Earlier releases leave that to Java.
    is_new = request.headers.get("User-Agent", "").startswith("Jersey/")
    return Form(version, frozenset(chosen(request, FIELDS[version], "fields")), is_new and is_single)


def answer(value: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), content_type="application/json")


def only(found: Iterable[object], what: str) -> web.Response:
    """Answers with the one entity that was asked for, or with 404 if there is none."""
    for each in found:
        return answer(each)
    raise Refusal(HTTPStatus.NOT_FOUND, f"{what[:300]} is not found")
