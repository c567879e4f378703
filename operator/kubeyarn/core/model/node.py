"""Kubernetes' nodes, as YARN's clients see them (NODE-1, NODE-5 to NODE-9)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState

DEFAULT_RACK = "/default-rack"


class Taint(NamedTuple):
    key: str
    value: str
    effect: str


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    rack: str
    state: NodeState
    capability: Resource  # Its own figure, or the administrator's.
    health: str = ""
    last_heartbeat: float = 0
    label: str = ""
    is_member: bool = True  # If not, it is kept for others, and is known only because a pod of ours may be there.
    is_selected: bool = True  # Whether it has the labels of the operator's nodeSelector.
    labels: Mapping[str, str] = field(default_factory=dict)
    taints: tuple[Taint, ...] = ()  # Those that keep our pods off it.
    storage: int | None = None  # The bytes of ephemeral storage that pods may request.
    is_overridden: bool = False
    silent_since: float | None = None
    sick_since: float | None = None
    draining_since: float | None = None
    drain_seconds: float | None = None
    ending: str = ""  # Why its containers end, if they do.
    is_gone: bool = False  # Nothing there will ever answer again.

    @property
    def standing(self) -> tuple[NodeState, bool]:
        """A master hears of each change to this."""
        return self.state, bool(self.ending)
