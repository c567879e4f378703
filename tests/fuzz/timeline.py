"""Writes to the timeline service. Whatever is taken must survive being stored, merged and read."""

import json
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from kubeyarn.history.timeline import parsing
from kubeyarn.history.timeline.entities import Entity, Refused
from kubeyarn.history.timeline.rendering import FIELDS, Form, render

_NAMES = """entities entitytype entity entityId starttime events eventtype eventinfo timestamp otherinfo primaryfilters
relatedentities domain identifier type id createdtime info configs metrics values relatesto idprefix TIME_SERIES"""
WORDS = [*(f'"{name}":'.encode() for name in _NAMES.split()), b"null", b"[]", b"{}", b"1e999", b"9" * 20, rb"\u0000"]


def run(data: bytes) -> None:
    for parse in (parsing.version_1, parsing.version_2, parsing.domain):
        with suppress(Refused):
            for entity in parse(data):
                stored = msgspec.json.decode(msgspec.json.encode(entity), type=Entity)
                assert stored.merged(entity) == entity
                for version, fields in FIELDS.items():
                    json.loads(msgspec.json.encode(render(stored, Form(version, frozenset(fields)))))


def seeds() -> Iterator[bytes]:
    first = {"entitytype": "DAG", "entity": "d", "starttime": 1, "domain": "x", "otherinfo": {"a": [1.5, {"b": None}]}}
    first |= {"events": [{"timestamp": 2, "eventtype": "E", "eventinfo": {}}], "primaryfilters": {"user": ["a", 1]}}
    second = {"identifier": {"type": "JOB", "id": "j"}, "configs": {"a": "b"}, "relatesto": {"TASK": ["t"]}}
    metrics = [{"id": "m", "type": "TIME_SERIES", "values": {"1": 2, "3": 4.5}}]
    for body in ({"entities": [first]}, {"entities": [second | {"metrics": metrics}]}, {"id": "d", "readers": "a b"}):
        yield json.dumps(body).encode()
