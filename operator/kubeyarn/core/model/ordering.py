"""Who is next for each kind of container, so that a grant looks at the kinds that wait and not at all who wait."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from kubeyarn.core.model.node_requirements import NO_REQUIREMENTS, NodeRequirements
from kubeyarn.core.records.resources import Resource

Rank = tuple[float, ...]  # The smaller goes first.
Entry = TypeVar("Entry")


class RequestKind(NamedTuple):
    """All that decides whether there is room for an ask."""

    size: Resource
    label: str = ""
    is_master: bool = False
    requirements: NodeRequirements = NO_REQUIREMENTS
    is_gang: bool = False  # Then the size is that of all its members.


class OrderingPolicy(Generic[Entry]):
    def __init__(self) -> None:
        # The serial number settles ties by who came first, so members themselves are never compared.
        self._lines: dict[RequestKind, list[tuple[Rank, int, Entry]]] = {}
        self._offers: dict[Entry, tuple[int, Mapping[RequestKind, Rank]]] = {}
        self._serials = count()

    def __bool__(self) -> bool:
        return bool(self._offers)

    def offer(self, member: Entry, ranks: Mapping[RequestKind, Rank]) -> None:
        """Replaces all that the member waits for."""
        serial, old = self._offers.pop(member) if member in self._offers else (next(self._serials), {})
        for kind, rank in old.items():
            if ranks.get(kind) != rank:
                line = self._lines[kind]
                del line[bisect_left(line, (rank, serial))]
                if not line:
                    del self._lines[kind]
        for kind, rank in ranks.items():
            if old.get(kind) != rank:
                insort(self._lines.setdefault(kind, []), (rank, serial, member))
        if ranks:
            self._offers[member] = serial, ranks

    def fronts(self) -> dict[RequestKind, Rank]:
        return {kind: line[0][0] for kind, line in self._lines.items()}

    def first(self, kinds: Iterable[RequestKind]) -> Entry:
        return min((self._lines[kind][0] for kind in kinds), key=lambda entry: entry[:2])[2]

    def offered_by(self, member: Entry) -> Mapping[RequestKind, Rank]:
        return self._offers[member][1] if member in self._offers else {}
