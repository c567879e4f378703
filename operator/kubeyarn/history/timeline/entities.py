"""An entity as it is stored, whichever version of the timeline service it was written to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec
from msgspec import Meta, Struct

K = TypeVar("K")
T = TypeVar("T")
Version = Literal[1, 2]
Name = Annotated[str, Meta(min_length=1, max_length=1000)]
Time = Annotated[int, Meta(ge=-(2**62), le=2**62)]
# A domain is stored as an entity of this type, which no client can write.
DOMAIN = ""
SINGLE_VALUE = "SINGLE_VALUE"
# These limit one write, and one entity with all that was added to it.
MAX_BYTES, MAX_VALUES = 4 * 2**20, 250_000


class Refused(Exception):
    """A write or a read is malformed or past a limit. The message says how."""


class Event(Struct, omit_defaults=True):
    """Something that happened to an entity. Its time is in milliseconds."""

    type: Name
    at: Time
    info: dict[str, Any] = {}


class Metric(Struct, omit_defaults=True):
    """A figure of an entity of version 2: either its latest value, or all its values."""

    values: dict[int, int | float]  # The key is the time.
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

    def merged(self, *later: Self) -> Self:
        """Gives what is known after later writes. A write that is sent again changes nothing."""
        parts = self, *later
        events = {(event.at, event.type): event for each in parts for event in each.events}
        metrics = defaultdict[str, list[Metric]](list)
        for name, metric in (pair for each in parts for pair in each.metrics.items()):
            metrics[name].append(metric)
        return msgspec.structs.replace(
            self,
            start_time=next((each.start_time for each in parts if each.start_time is not None), None),
            events=[events[key] for key in sorted(events, key=lambda key: (-key[0], key[1]))],
            info=_latest(each.info for each in parts),
            relates_to=_united(each.relates_to for each in parts),
            primary_filters=_united(each.primary_filters for each in parts),
            domain=next((each.domain for each in parts if each.domain), None),
            is_related_to=_united(each.is_related_to for each in parts),
            configs=_latest(each.configs for each in parts),
            metrics={name: _added(each) for name, each in metrics.items()},
            id_prefix=next((each.id_prefix for each in parts if each.id_prefix), 0),
        )

    def matches(self, name: str, value: str) -> bool:
        """Whether its info or its primary filters have this value, which is given as `text_of` writes it."""
        values = [self.info[name]] if name in self.info else self.primary_filters.get(name, [])
        return value in map(text_of, values)


def text_of(value: object) -> str:
    """Writes a filter's value so that it can be compared. The number 7 and the text "7" count as the same."""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def check_size(text: bytes, what: str) -> None:
    """Refuses JSON that is too long, or that has too many values, each of which takes far more memory once parsed."""
    if len(text) > MAX_BYTES:
        raise Refused(f"{what} would have more than {MAX_BYTES // 2**20} MiB")
    if sum(map(text.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise Refused(f"{what} would have more than {MAX_VALUES:,} values")


def _latest(parts: Iterable[Mapping[K, T]]) -> dict[K, T]:
    return {key: value for each in parts for key, value in each.items()}


def _united(parts: Iterable[Mapping[str, Sequence[T]]]) -> dict[str, list[T]]:
    found = defaultdict[str, dict[str, T]](dict)
    for name, values in (pair for each in parts for pair in each.items()):
        found[name] |= {text_of(each): each for each in values}
    return {name: list(values.values()) for name, values in found.items()}


def _added(parts: Sequence[Metric]) -> Metric:
    values, last = sorted(_latest(each.values for each in parts).items(), reverse=True), parts[-1]
    return Metric(dict(values[:1] if last.type == SINGLE_VALUE else values), last.type, last.aggregation)
