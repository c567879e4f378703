"""Kubernetes' nodes and stock NodeManagers, as YARN's clients see them (NODE-1, NODE-5 to NODE-9)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState

DEFAULT_RACK = "/default-rack"


def is_node_manager(name: str) -> bool:
    """Whether a node's name is that of a NodeManager, which is its NodeId. No Kubernetes node's name has a colon."""
    return ":" in name


class Taint(NamedTuple):
    """A Kubernetes taint on a node."""

    key: str
    value: str
    effect: str


@dataclass(frozen=True, slots=True)
class Node:
    """One node at one moment. monitors/nodes.py applies the timeouts to what it has reported."""

    name: str
    rack: str
    state: NodeState
    capability: Resource  # What it can allocate, unless an administrator has overridden that.
    health: str = ""
    last_heartbeat: float = 0
    label: str = ""
    is_member: bool = True  # If false, it is not in the YARN cluster, although one of our pods may be there.
    is_selected: bool = True  # Whether it has the labels of the operator's nodeSelector.
    labels: Mapping[str, str] = field(default_factory=dict)
    taints: tuple[Taint, ...] = ()  # Only the taints that keep our pods off it are listed.
    storage: int | None = None  # The bytes of ephemeral storage that pods may request.
    is_overridden: bool = False  # An administrator has set its capability.
    silent_since: float | None = None  # When its Ready condition became Unknown.
    sick_since: float | None = None  # When its Ready condition became False.
    draining_since: float | None = None  # When it was cordoned.
    drain_seconds: float | None = None  # Its own decommissioning timeout, if it has one.
    ending: str = ""  # If this is set its containers are ended, and it says why.
    is_gone: bool = False  # It is lost or deleted, so its kubelet is not expected to report again.

    # The rest is for NodeManagers.
    http_port: int = 0
    is_awaited: bool = False  # It has yet to register with this run of the operator, so what it has is not known.
    is_silent: bool = False  # It sends no heartbeats just now, so it gets no containers. Its capacity still counts.
    has_failed_launch: bool = False  # A master could not be launched there a short while ago.

    @property
    def is_node_manager(self) -> bool:
        return is_node_manager(self.name)

    @property
    def host(self) -> str:
        return self.name.partition(":")[0]

    @property
    def standing(self) -> tuple[NodeState, bool]:
        """Its state, and whether its containers are being ended. Masters are told of each change to this."""
        return self.state, bool(self.ending)
