"""Containers that wait for room. Only the next of a group or a row exists; the rest are a count behind it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kubeyarn.core.model.container import Container, Member, SchedulerRequestKey
from kubeyarn.core.model.group import Group
from kubeyarn.core.model.ordering import Rank, RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import Phase


class AskKey(NamedTuple):
    rank: Rank  # The master, then the smaller priority number, then the request id or group (ALLOC-5).
    size: Resource
    placement: Placement


def key_of(container: Container) -> AskKey:
    role, order = container.role, 0
    if isinstance(role, SchedulerRequestKey):
        order = role.request_id
    elif isinstance(role, Member):
        order = list(container.application.groups).index(role.group)
    rank = not container.is_master, container.request.priority, order, container.id is None
    if container.resizing.current is None or container.node is None:
        return AskKey(rank, container.size, container.request.placement)
    here = Placement(container.request.placement.label, (container.node,), is_strict=True)
    return AskKey(rank, container.growth, here)


@dataclass(eq=False)
class Ask:
    """Alike containers: if the first does not fit, none does. One that has an id waits to grow."""

    key: AskKey
    containers: dict[Container, None] = field(default_factory=dict)
    obstacle: str = ""
    stall: str = ""  # Why no node or its namespace can take it, although there was room in all.
    is_fragmented: bool = False  # It is stalled only because the free capacity is spread over too many nodes.

    @property
    def first(self) -> Container:
        return next(iter(self.containers))

    @property
    def group(self) -> Group | None:
        first = self.first
        return first.application.groups[first.role.group] if isinstance(first.role, Member) and not first.id else None

    @property
    def is_gang(self) -> bool:
        return (group := self.group) is not None and group.is_gang

    @property
    def count(self) -> int:
        first, behind = self.first, 0
        if group := self.group:
            behind = group.idle
        elif (
            isinstance(first.role, SchedulerRequestKey)
            and not first.id
            and (registration := first.application.registration)
        ):
            row = registration.outstanding.get(first.role)
            behind = row.count - len(row.coming) if row else 0
        return len(self.containers) + behind

    @property
    def together(self) -> int:
        """How many are granted at once."""
        return self.count if self.is_gang else 1

    @property
    def is_whole(self) -> bool:
        """A gang waits for those of its members that are on their way back to it."""
        if not self.is_gang or (group := self.group) is None:
            return True
        others = (each for each in group.current.values() if each not in self.containers)
        return not any(each.phase is Phase.REQUESTED or each.stopping or each.ending for each in others)

    def kind(self, size: Resource) -> RequestKind:
        """`size` is that of one container, as it is counted."""
        is_new_master, placement = self.first.is_master and self.first.id is None, self.key.placement
        return RequestKind(
            size.times(self.together), placement.label, is_new_master, placement.requirements, self.is_gang
        )
