"""Reads numbers, words and ids from a request's query and path, and refuses those that are malformed."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import TypeVar

from aiohttp import web

from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId
from kubeyarn.web.refusal import Refusal

Id = TypeVar("Id", ApplicationId, AttemptId, ContainerId)


def number(request: web.Request, name: str, default: int | None = None, least: int = 0) -> int | None:
    """Reads a whole number from the query, and refuses the request if it is not one or is below `least`."""
    if not (text := request.query.get(name, "").strip()):
        return default
    if not (text.isascii() and text.removeprefix("-").isdigit() and len(text) < 21 and least <= int(text) < 2**63):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"{name} must be a whole number of {least} or more")
    return int(text)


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


def parsed(kind: type[Id], text: str) -> Id:
    """Parses an id, or refuses the request. The text is cut, so that the refusal stays short."""
    try:
        return kind.parse(text[:200])
    except ValueError as error:
        raise Refusal(HTTPStatus.BAD_REQUEST, str(error)) from error


def container_id(request: web.Request) -> ContainerId:
    return parsed(ContainerId, request.match_info["container"])
