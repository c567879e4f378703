"""Keeps track of who is next for each kind of container.

To make a grant, the scheduler then examines only the few kinds that wait, and not every application that waits.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from kubeyarn.core.model.node_requirements import NO_REQUIREMENTS, NodeRequirements
from kubeyarn.core.records.resources import Resource

Rank = tuple[float, ...]  # The smaller rank is served first.
Schedulable = TypeVar("Schedulable")


class RequestKind(NamedTuple):
    """Everything that decides whether there is capacity for an ask."""

    size: Resource
    label: str = ""
    is_master: bool = False
    requirements: NodeRequirements = NO_REQUIREMENTS
    is_gang: bool = False  # If it is set, the size is that of all the gang's members together.


class OrderingPolicy(Generic[Schedulable]):
    """Sorts those who wait by their rank, in one list for each kind of container that they wait for.

    Each level of the scheduler has one. A queue orders its children or users, a user orders applications, and an
    application orders its asks.
    """

    def __init__(self) -> None:
        # The serial number settles ties by who came first, so schedulables themselves are never compared.
        self._waiting: dict[RequestKind, list[tuple[Rank, int, Schedulable]]] = {}
        self._offers: dict[Schedulable, tuple[int, Mapping[RequestKind, Rank]]] = {}  # Each one's serial and ranks.
        self._serials = count()

    def __bool__(self) -> bool:
        return bool(self._offers)

    def offer(self, schedulable: Schedulable, ranks: Mapping[RequestKind, Rank]) -> None:
        """Replaces the kinds that this schedulable waits for, and its rank for each. With no ranks it is removed."""
        serial, old = self._offers.pop(schedulable) if schedulable in self._offers else (next(self._serials), {})
        for kind, rank in old.items():
            if ranks.get(kind) != rank:
                waiting = self._waiting[kind]
                del waiting[bisect_left(waiting, (rank, serial))]
                if not waiting:
                    del self._waiting[kind]
        for kind, rank in ranks.items():
            if old.get(kind) != rank:
                insort(self._waiting.setdefault(kind, []), (rank, serial, schedulable))
        if ranks:
            self._offers[schedulable] = serial, ranks

    def fronts(self) -> dict[RequestKind, Rank]:
        """Gives the best rank that waits for each kind."""
        return {kind: waiting[0][0] for kind, waiting in self._waiting.items()}

    def first(self, kinds: Iterable[RequestKind]) -> Schedulable:
        """Gives the schedulable that has the best rank for any of these kinds."""
        return min((self._waiting[kind][0] for kind in kinds), key=lambda entry: entry[:2])[2]

    def offered_by(self, schedulable: Schedulable) -> Mapping[RequestKind, Rank]:
        """Gives the kinds that this schedulable waits for, with its rank for each."""
        return self._offers[schedulable][1] if schedulable in self._offers else {}
