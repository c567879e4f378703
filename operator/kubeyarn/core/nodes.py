"""Kubernetes' nodes, as YARN's clients see them (NODE-1, NODE-5 to NODE-9)."""

from dataclasses import dataclass

from kubeyarn.core.resources import Resource
from kubeyarn.core.states import NodeState

DEFAULT_RACK = "/default-rack"


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    rack: str
    state: NodeState
    capability: Resource  # Its own figure, or the administrator's.
    health: str = ""
    heard_at: float = 0
    label: str = ""
    is_member: bool = True  # If not, it is kept for others, and is known only because a pod of ours may be there.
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
