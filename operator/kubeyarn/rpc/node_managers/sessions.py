"""What each NodeManager has shown and been told in this run of the operator. None of it is stored."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from kubeyarn.core.model.node_manager import ContainerStatus, NodeManager
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.responses import Responses
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.calls_pb2 import SignalRequest
from kubeyarn.hadoop.proto.nodes_pb2 import NodeHeartbeatAnswer


@dataclass(eq=False)
class Session:
    """One NodeManager's exchange with the operator, since it last registered."""

    connection: bytes = b""  # This connection was the last to show the node's keys, or to get them.
    capability: Resource | None = None  # The NodeManager takes this for its own.
    responses: Responses[NodeHeartbeatAnswer] = field(default_factory=Responses)
    signals: list[SignalRequest] = field(default_factory=list)
    # Most heartbeats repeat the statuses of the last, which then need not be converted again.
    sent: list[records.ContainerStatus] = field(default_factory=list)
    statuses: list[ContainerStatus] = field(default_factory=list)
    is_answering: bool = False


class Sessions(WeakKeyDictionary[NodeManager, Session]):
    """Each session lasts for as long as the core knows its NodeManager."""

    def of(self, manager: NodeManager) -> Session:
        return self.get(manager) or self.setdefault(manager, Session())
