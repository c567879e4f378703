"""Converts a NodeManager to the status of its YarnNode, and restores it from that."""

from kubeyarn.api.model import Json
from kubeyarn.api.node import NodeSpec, NodeStatus, RegistrationStatus
from kubeyarn.api.values import Amounts, from_time, to_time
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_manager import Health, NodeManager, NodeManagerInStore, NodeRegistration
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.states import NodeState

_LEFT = NodeState.LOST, NodeState.SHUTDOWN, NodeState.DECOMMISSIONED


def status_of(manager: NodeManager, node: Node, usage: Usage, generation: int) -> Json:
    assert manager.registration is not None
    own = manager.registration
    # A drained NodeManager is shut down only once its logs are copied, and a restart must not cut that short.
    state = NodeState.DECOMMISSIONING if node.state in _LEFT and not manager.left_as else node.state
    return NodeStatus(
        state=state,
        health_report=node.health or None,
        rack=node.rack,
        node_label=node.label or None,
        capacity=Amounts.of(node.capability),
        used=Amounts.of(usage.used),
        containers=usage.count,
        decommission_time=to_time(manager.draining_since),
        may_have_containers=(manager.left_as and manager.may_have_containers) or None,
        registration=RegistrationStatus(
            node_id=str(own.node_id),
            address=own.address,
            http_port=own.http_port,
            version=own.version,
            capacity=Amounts.of(own.capability),
            node_label=manager.label or None,
            keys_issued_at=own.keys_issued_at,
        ),
        observed_generation=generation,
    ).to_json()


def restored_node_manager(body: Json) -> NodeManager:
    """Rebuilds a NodeManager from a YarnNode that has a status."""
    status, configuration = NodeStatus.model_validate(body["status"]), NodeSpec.model_validate(body["spec"])
    own, left_as = status.registration, status.state if status.state in _LEFT else None
    registration = NodeRegistration(
        NodeId.parse(own.node_id),
        own.address,
        own.http_port,
        own.version,
        own.capacity.to_resource(),
        own.keys_issued_at,
    )
    return NodeManager(
        body["metadata"]["name"],
        configuration.to_configuration(),
        draining_since=from_time(status.decommission_time),
        registration=registration,
        in_store=NodeManagerInStore(registration, left_as, status.capacity.to_resource()),
        label=own.node_label or "",
        health=Health(status.state is not NodeState.UNHEALTHY, status.health_report or ""),
        left_as=left_as,
        may_have_containers=bool(status.may_have_containers),
    )
