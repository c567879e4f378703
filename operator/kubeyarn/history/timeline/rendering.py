"""Writes entities as the timeline service's readers expect them."""

from typing import Any

from msgspec import Struct

from kubeyarn.history.timeline.entities import DOMAIN, Entity, Version

# These are what the query parameter `fields` may name in each version.
FIELDS: dict[Version, tuple[str, ...]] = {
    1: ("events", "lasteventonly", "relatedentities", "primaryfilters", "otherinfo"),
    2: ("all", "events", "info", "metrics", "configs", "relates_to", "is_related_to"),
}


class Form(Struct, frozen=True):
    """How a reader wants entities."""

    version: Version
    fields: frozenset[str]
    # Hadoop 3.5's reader needs the field `identifier` in a single entity. It refuses that in a list, and 3.4's always.
    has_identifier: bool = False


def render(entity: Entity, form: Form) -> dict[str, Any]:
    if entity.type == DOMAIN:
        return {"id": entity.id, "createdtime": entity.start_time, **entity.info}
    return _version_1(entity, form) if form.version == 1 else _version_2(entity, form)


def _version_1(entity: Entity, form: Form) -> dict[str, Any]:
    fields = form.fields or set(FIELDS[1])
    last_event = entity.events[:1] if "lasteventonly" in fields else []
    events = entity.events if "events" in fields else last_event
    parts = {"relatedentities": entity.relates_to, "primaryfilters": entity.primary_filters, "otherinfo": entity.info}
    return {
        "entitytype": entity.type,
        "entity": entity.id,
        "starttime": entity.start_time,
        "domain": entity.domain or "DEFAULT",
        "events": [{"timestamp": each.at, "eventtype": each.type, "eventinfo": each.info} for each in events],
        **{name: part if name in fields else {} for name, part in parts.items()},
    }


def _version_2(entity: Entity, form: Form) -> dict[str, Any]:
    fields = FIELDS[2] if "all" in form.fields else form.fields
    identifier = {"type": entity.type, "id": entity.id}
    events = entity.events if "events" in fields else ()
    metrics = entity.metrics if "metrics" in fields else {}
    return {
        **identifier,
        **({"identifier": identifier} if form.has_identifier else {}),
        "idprefix": entity.id_prefix,
        "createdtime": entity.start_time,
        "events": [{"id": each.type, "timestamp": each.at, "info": each.info} for each in events],
        "metrics": [
            {"id": name, "type": each.type, "aggregationOp": each.aggregation, "values": each.values}
            for name, each in metrics.items()
        ],
        "info": entity.info if "info" in fields else {},
        "configs": entity.configs if "configs" in fields else {},
        "relatesto": entity.relates_to if "relates_to" in fields else {},
        "isrelatedto": entity.is_related_to if "is_related_to" in fields else {},
    }
