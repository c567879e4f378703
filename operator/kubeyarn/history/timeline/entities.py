"""An entity as it is stored, whichever version of the timeline service it was written to."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec
from msgspec import Meta, Struct

T = TypeVar("T")
Version = Literal[1, 2]
Name = Annotated[str, Meta(min_length=1, max_length=1000)]
Time = Annotated[int, Meta(ge=-(2**62), le=2**62)]
# A domain is stored as an entity of this type, which no client can write.
DOMAIN = ""
SINGLE_VALUE = "SINGLE_VALUE"


class Refused(Exception):
    """A write or a read is malformed or past a limit. The message says how."""


class Event(Struct, omit_defaults=True):
    type: Name
    at: Time
    info: dict[str, Any] = {}


class Metric(Struct, omit_defaults=True):
    values: dict[int, int | float]  # By time.
    type: Literal["SINGLE_VALUE", "TIME_SERIES"] = "SINGLE_VALUE"
    aggregation: str = "NOP"


class Entity(Struct, omit_defaults=True):
    """Something that an application reports on, such as a DAG or a task. Each write adds to it."""

    type: Annotated[str, Meta(max_length=1000)]
    id: Name
    start_time: Time | None = None
    events: list[Event] = []  # The latest comes first.
    info: dict[str, Any] = {}
    relates_to: dict[str, list[str]] = {}
    # Only version 1 has these two.
    primary_filters: dict[str, list[Any]] = {}
    domain: Name | None = None
    # Only version 2 has the rest.
    is_related_to: dict[str, list[str]] = {}
    configs: dict[str, str | None] = {}
    metrics: dict[str, Metric] = {}
    id_prefix: int = 0

    def merged(self, later: Self) -> Self:
        """Gives what is known after a later write. A write that is sent again changes nothing."""
        events = {(each.at, each.type): each for each in (*self.events, *later.events)}
        return msgspec.structs.replace(
            self,
            start_time=later.start_time if self.start_time is None else self.start_time,
            events=[events[key] for key in sorted(events, key=lambda key: (-key[0], key[1]))],
            info=self.info | later.info,
            relates_to=_united(self.relates_to, later.relates_to),
            primary_filters=_united(self.primary_filters, later.primary_filters),
            domain=self.domain or later.domain,
            is_related_to=_united(self.is_related_to, later.is_related_to),
            configs=self.configs | later.configs,
            metrics=self.metrics | {name: _added(self.metrics.get(name), each) for name, each in later.metrics.items()},
            id_prefix=self.id_prefix or later.id_prefix,
        )

    def matches(self, name: str, value: str) -> bool:
        """Whether its info or its primary filters have this value, which is given as `text_of` writes it."""
        values = [self.info[name]] if name in self.info else self.primary_filters.get(name, [])
        return value in map(text_of, values)


def text_of(value: object) -> str:
    """Writes a filter's value so that it can be compared. The number 7 and the text "7" count as the same."""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _united(old: Mapping[str, Sequence[T]], new: Mapping[str, Sequence[T]]) -> dict[str, list[T]]:
    return {
        name: list({text_of(each): each for each in (*old.get(name, ()), *new.get(name, ()))}.values())
        for name in (*old, *new)
    }


def _added(old: Metric | None, new: Metric) -> Metric:
    values = sorted(((old.values if old else {}) | new.values).items(), reverse=True)
    return Metric(dict(values[:1] if new.type == SINGLE_VALUE else values), new.type, new.aggregation)
