"""The spec and the status of a YarnNode."""

from typing import Annotated

from pydantic import Field

from kubeyarn.api.model import Model, Rule
from kubeyarn.api.values import INT32_MAX, Amounts, Bound, NodeLabel, Time, between
from kubeyarn.core.model.node import DEFAULT_RACK
from kubeyarn.core.model.node_manager import NodeConfiguration
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState

Rack = Annotated[str, Field(max_length=253), Rule("self.matches('^/[!-~]+$')", "must be a path, such as /rack-1")]


class NodeSpec(Model):
    """What an administrator sets for a NodeManager. Every field may change, and may be set before it joins."""

    rack: Rack | None = None
    """Its rack. If unset, it is `/default-rack`."""
    node_label: NodeLabel | None = None
    """Its node label. If unset, it has the one that the NodeManager reports, if any."""
    capacity: Bound | None = None
    """These amounts take the place of those that the NodeManager reports."""
    decommission: bool | None = None
    """If true, it gets no more containers, and is told to shut down once the applications that ran there have ended.

    It cannot join again while this is set.
    """
    decommission_seconds: Annotated[int, between(-1, INT32_MAX)] | None = None
    """How long a decommissioning waits before it ends the containers, or -1 for no limit.

    If unset, the operator's `decommissionSeconds` applies.
    """

    def to_configuration(self) -> NodeConfiguration:
        capability = self.capacity.to_resource() if self.capacity else Resource()
        return NodeConfiguration(
            self.rack or DEFAULT_RACK, self.node_label, capability, bool(self.decommission), self.decommission_seconds
        )


class RegistrationStatus(Model):
    """What the NodeManager said of itself when it last registered."""

    node_id: str
    """Its host and port. Its YarnContainers have this as their `status.node`."""
    address: str
    """The IP address from which it called."""
    http_port: int
    """The port of its web server."""
    version: str
    """Its version of Hadoop."""
    capacity: Amounts
    """The capacity that it has by its own settings."""
    node_label: str | None = None
    """The node label that it reports."""
    keys_issued_at: int
    """When its keys were first given out, in milliseconds since 1970."""


class NodeStatus(Model):
    """The state of the NodeManager. A YarnNode has none until its NodeManager has registered."""

    state: NodeState
    """YARN's state of the node."""
    health_report: str | None = None
    """What its health checks have found."""
    rack: str
    """The rack in force."""
    node_label: str | None = None
    """The node label in force."""
    capacity: Amounts
    """The capacity in force."""
    used: Amounts
    """What its containers hold. This may be half a minute old."""
    containers: int
    """How many containers it has. This may be half a minute old."""
    decommission_time: Time | None = None
    """When its decommissioning began."""
    may_have_containers: bool | None = None
    """True if it was lost while it had containers. Without Kerberos, only the same NodeManager may then come back."""
    registration: RegistrationStatus
    """What the NodeManager said of itself when it last registered."""
    observed_generation: int
    """The generation of the spec that this status reflects."""
