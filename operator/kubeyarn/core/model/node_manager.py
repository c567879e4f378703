"""A stock NodeManager: what an administrator has set for it, and what it has reported."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import DEFAULT_RACK
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.ids import ApplicationId, ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState, Phase


@dataclass(frozen=True, slots=True)
class NodeConfiguration:
    """The spec of a YarnNode. api/node.py explains each field."""

    rack: str = DEFAULT_RACK
    label: str | None = None
    capability: Resource = field(default_factory=Resource)
    is_decommissioning: bool = False
    drain_seconds: float | None = None


@dataclass(frozen=True, slots=True)
class NodeRegistration:
    """What a NodeManager said of itself when it registered."""

    node_id: NodeId
    address: str  # It called from here. The operator calls only this address, whatever its host resolves to later.
    http_port: int
    version: str
    capability: Resource
    keys_issued_at: int  # Its keys derive from this time, in ms. A process that does not have them gets new ones.


class Health(NamedTuple):
    """The result of a NodeManager's own health checks."""

    is_healthy: bool = True
    report: str = ""
    checked_at: float = 0


class ContainerStatus(NamedTuple):
    """What a NodeManager says of one container."""

    id: ContainerId
    phase: Phase
    size: Resource
    ending: Ending | None = None


@dataclass(slots=True)
class Completed:
    """An ended container that its NodeManager remembers until it is told to remove it."""

    container: Container | None  # It is None if the operator had it as ended already, or does not know it.
    awaits_logs: bool = False


class Launch(Enum):
    """How far the launch of a master has come."""

    UNSTORED = auto()  # Its YarnContainer has yet to show that it is being launched.
    CALLED = auto()


class NodeManagerInStore(NamedTuple):
    """What its YarnNode is known to hold."""

    registration: NodeRegistration | None = None
    left_as: NodeState | None = None
    capability: Resource | None = None


@dataclass(eq=False)
class NodeManager:
    """One machine's NodeManager. It is known by its host, which is also the name of its YarnNode."""

    host: str
    configuration: NodeConfiguration = field(default_factory=NodeConfiguration)
    draining_since: float | None = None
    registration: NodeRegistration | None = None
    in_store: NodeManagerInStore = field(default_factory=NodeManagerInStore)
    label: str = ""  # It has reported this node label itself.
    health: Health = field(default_factory=Health)
    sick_since: float | None = None
    last_heartbeat: float = 0
    is_registered: bool = False  # It has registered with this run of the operator, and has not left since.
    is_silent: bool = True  # It has missed its heartbeats, or has sent none since it registered.
    left_as: NodeState | None = None  # It is LOST, SHUTDOWN or DECOMMISSIONED.
    # Its last report had a live container, or it was lost with one. That may be one which the operator has ended.
    may_have_containers: bool = False
    avoided_until: float = 0  # A master could not be launched there, so others prefer the rest until this time.

    applications: set[ApplicationId] = field(default_factory=set)  # It keeps files and output for these.
    completed: dict[ContainerId, Completed] = field(default_factory=dict)
    launching: dict[Container, Launch] = field(default_factory=dict)  # No heartbeat has listed these masters yet.

    @property
    def name(self) -> str:
        """Its name as a node, which is its NodeId. It must have registered at some time."""
        assert self.registration is not None
        return str(self.registration.node_id)

    @property
    def capability(self) -> Resource:
        """Its own capability, with the amounts that an administrator has overridden."""
        own, override = self.registration.capability if self.registration else Resource(), self.configuration.capability
        return Resource({**own, **override}) if override else own

    @property
    def is_excluded(self) -> bool:
        """Whether it may not join, because its decommissioning is complete."""
        return self.configuration.is_decommissioning and (self.registration is None or self.left_as is not None)
