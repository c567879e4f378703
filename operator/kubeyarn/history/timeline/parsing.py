"""Reads what stock clients write.

Hadoop 3.4 names a field as its REST documentation does, such as `entitytype`, and 3.5 after its Java getter, such as
`entityType`. So names are compared in lower case, and some fields have two.
"""

from collections.abc import Callable
from typing import Any

import msgspec
import orjson

from kubeyarn.history.timeline.entities import DOMAIN, Entity, Refused, check_size

MAX_ENTITIES = 1000
# The values of an entity's info may be nested this deep. A Tez plan has 8 levels.
MAX_DEPTH = 64


class _Fields:
    """The fields of one JSON object. Null counts as absent."""

    def __init__(self, given: object, what: str) -> None:
        if not isinstance(given, dict):
            raise Refused(f"{what} must be a JSON object")
        self._given = {name.lower(): value for name, value in given.items() if value is not None}

    def get(self, *names: str) -> Any:
        return next((self._given[name] for name in names if name in self._given), None)

    def each(self, name: str) -> list["_Fields"]:
        if not isinstance(items := self._given.get(name, []), list):
            raise Refused(f"{name} must be a list")
        return [_Fields(item, f"each of {name}") for item in items]


def _body(data: bytes) -> _Fields:
    check_size(data, "the write")
    try:
        level = [parsed := orjson.loads(data)]
    except orjson.JSONDecodeError as error:
        raise Refused(f"the body is not JSON: {error}") from None
    for _ in range(MAX_DEPTH):
        parts = (part for each in level for part in (each.values() if isinstance(each, dict) else each))
        if not isinstance(parsed, dict) or not (level := [part for part in parts if isinstance(part, dict | list)]):
            return _Fields(parsed, "the body")
    raise Refused(f"the body nests more than {MAX_DEPTH} deep")


def _present(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _entity(**fields: object) -> Entity:
    try:
        entity = msgspec.convert(_present(**fields), Entity, str_keys=True)
    except msgspec.ValidationError as error:
        raise Refused(f"an entity is not valid: {error}") from None
    return entity.merged()


def _version_1(given: _Fields) -> Entity:
    events = [
        _present(type=each.get("eventtype"), at=each.get("timestamp"), info=each.get("eventinfo"))
        for each in given.each("events")
    ]
    return _entity(
        type=given.get("entitytype") or None,
        id=given.get("entity", "entityid"),
        start_time=given.get("starttime"),
        events=events,
        info=given.get("otherinfo"),
        relates_to=given.get("relatedentities"),
        primary_filters=given.get("primaryfilters"),
        domain=given.get("domain", "domainid") or None,
    )


def _version_2(given: _Fields) -> Entity:
    identifier = given if given.get("identifier") is None else _Fields(given.get("identifier"), "identifier")
    events = [
        _present(type=each.get("id"), at=each.get("timestamp"), info=each.get("info")) for each in given.each("events")
    ]
    metrics = {
        str(each.get("id")): _present(
            values=each.get("values") or {},
            type=each.get("type"),
            aggregation=each.get("aggregationop", "realtimeaggregationop"),
        )
        for each in given.each("metrics")
    }
    return _entity(
        type=identifier.get("type") or None,
        id=identifier.get("id"),
        start_time=given.get("createdtime"),
        events=events,
        info=given.get("info"),
        relates_to=given.get("relatesto", "relatestoentities"),
        is_related_to=given.get("isrelatedto", "isrelatedtoentities"),
        configs=given.get("configs"),
        metrics=metrics,
        id_prefix=given.get("idprefix"),
    )


def _entities(data: bytes, read: Callable[[_Fields], Entity]) -> list[Entity]:
    listed = _body(data).get("entities")
    if not isinstance(listed, list) or len(listed) > MAX_ENTITIES:
        raise Refused(f"the body must have `entities`, as a list of at most {MAX_ENTITIES}")
    return [read(_Fields(each, "an entity")) for each in listed]


def version_1(data: bytes) -> list[Entity]:
    return _entities(data, _version_1)


def version_2(data: bytes) -> list[Entity]:
    return _entities(data, _version_2)


def domain(data: bytes) -> list[Entity]:
    """Reads a domain of version 1, which names who else may read the entities in it."""
    given = _body(data)
    info = {name: given.get(name) or "" for name in ("description", "readers", "writers")}
    if not all(isinstance(each, str) for each in info.values()):
        raise Refused("a domain's description, readers and writers must be text")
    return [_entity(type=DOMAIN, id=given.get("id"), info=info)]
