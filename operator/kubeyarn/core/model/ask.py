"""Asks: the containers that wait to be granted, grouped so that the scheduler treats identical ones as one.

Of a group or a Hadoop master's request, only the next container exists as an object. The rest are a count behind it.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from kubeyarn.core.model.container import Container, Member, SchedulerRequestKey
from kubeyarn.core.model.group import Group
from kubeyarn.core.model.node_requirements import NO_REQUIREMENTS, NodeManagerUse, NodeRequirements
from kubeyarn.core.model.ordering import Rank, RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import Phase

_ON_NODE_MANAGER = NodeRequirements(node_managers=NodeManagerUse.ONLY)


class AskKey(NamedTuple):
    """What the containers of one ask have in common."""

    rank: Rank  # The master goes first, then the smaller priority, then the smaller request id or group (ALLOC-5).
    size: Resource
    placement: Placement


def key_of(container: Container) -> AskKey:
    """Gives the key of the ask that a container waits in. One that grows asks for the difference, on its own node."""
    role, order = container.role, 0
    if isinstance(role, SchedulerRequestKey):
        order = role.request_id
    elif isinstance(role, Member):
        order = list(container.application.groups).index(role.group)
    rank = not container.is_master, container.request.priority, order, container.id is None
    if container.resizing.current is None or container.node is None:
        return AskKey(rank, container.size, container.request.placement)
    requirements = _ON_NODE_MANAGER if container.is_on_node_manager else NO_REQUIREMENTS
    here = Placement(container.request.placement.label, (container.node,), is_strict=True, requirements=requirements)
    return AskKey(rank, container.growth, here)


@dataclass(eq=False)
class Ask:
    """Identical containers of one application that wait. If the first does not fit, none does.

    A container that already has an id is waiting to grow.
    """

    key: AskKey
    containers: dict[Container, None] = field(default_factory=dict)
    obstacle: str = ""  # Why it waits, for people.
    stall: str = ""  # Why the nodes or its namespace cannot take it, although its queue and the cluster have capacity.
    is_fragmented: bool = False  # It is stalled only because the free capacity is spread over too many nodes.
    autoscaling: str = ""  # Whether nodes have been asked for, or why not, for people.

    @property
    def first(self) -> Container:
        return next(iter(self.containers))

    @property
    def group(self) -> Group | None:
        """The group whose members wait here for a grant, if they are members."""
        first = self.first
        return first.application.groups[first.role.group] if isinstance(first.role, Member) and not first.id else None

    @property
    def is_gang(self) -> bool:
        return (group := self.group) is not None and group.is_gang

    @property
    def count(self) -> int:
        """How many containers wait, including those that are only a count so far."""
        first, behind = self.first, 0
        if group := self.group:
            behind = group.idle
        elif (
            isinstance(first.role, SchedulerRequestKey)
            and not first.id
            and (registration := first.application.registration)
        ):
            outstanding = registration.outstanding.get(first.role)
            behind = outstanding.count - len(outstanding.coming) if outstanding else 0
        return len(self.containers) + behind

    @property
    def together(self) -> int:
        """How many containers must be granted at once."""
        return self.count if self.is_gang else 1

    @property
    def is_whole(self) -> bool:
        """Whether it is ready to be granted. A gang is not while some of its members are about to rejoin it."""
        if not self.is_gang or (group := self.group) is None:
            return True
        others = (each for each in group.current.values() if each not in self.containers)
        return not any(each.phase is Phase.REQUESTED or each.stopping or each.ending for each in others)

    def kind(self, size: Resource) -> RequestKind:
        """Gives its kind. `size` is that of one container, without the resources that the scheduler ignores."""
        is_new_master, placement = self.first.is_master and self.first.id is None, self.key.placement
        return RequestKind(
            size.times(self.together), placement.label, is_new_master, placement.requirements, self.is_gang
        )
