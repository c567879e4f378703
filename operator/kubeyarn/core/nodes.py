"""A Kubernetes node, as YARN's clients see it."""

from dataclasses import dataclass

from kubeyarn.core.resources import Resource
from kubeyarn.core.states import NodeState

DEFAULT_RACK = "/default-rack"


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    rack: str
    state: NodeState
    capability: Resource  # What other people's pods leave of it.
    health: str = ""
    heard_at: float = 0
