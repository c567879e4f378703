"""Answers NodeManagers' heartbeats (NODE-3, NODE-4, NODE-10).

A NodeManager reports an ending once, and takes any normal answer as its receipt. So a heartbeat that brings an ending
waits until that is stored. Any other is answered from memory.
"""

import hmac

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node_manager import NodeManager
from kubeyarn.core.records.responses import next_id
from kubeyarn.core.records.states import NodeState
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidToken, Retriable, YarnError
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.calls_pb2 import SignalRequest
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.node_managers import reading
from kubeyarn.rpc.node_managers.collectors import Collectors
from kubeyarn.rpc.node_managers.logins import Login
from kubeyarn.rpc.node_managers.registrations import EXCLUDED, NO_ATTRIBUTES
from kubeyarn.rpc.node_managers.sessions import Session, Sessions
from kubeyarn.rpc.resource_tracker.service import MAX_WAITING_SIGNALS
from kubeyarn.rpc.security.keyring import Keyring

INTERVAL_MILLISECONDS = 1000
_UNKNOWN = "the NodeManager is not registered"


def _action(action: nodes.NodeAction, why: str) -> nodes.NodeHeartbeatAnswer:
    return nodes.NodeHeartbeatAnswer(node_action=action, diagnostics_message=why)


class Heartbeats:
    """Applies each NodeManager's status to the core, and sends it the core's orders, signals and new keys."""

    def __init__(self, cluster: Cluster, backend: Backend, keyring: Keyring, sessions: Sessions) -> None:
        self._cluster = cluster
        self._managers, self._containers = cluster.node_managers, cluster.node_manager_containers
        self._backend = backend
        self._keyring = keyring
        self._sessions = sessions
        self._collectors = Collectors(cluster)

    def signal(self, container: Container, command: records.Signal) -> None:
        """Queues a signal, which the NodeManager gets in the answer to its heartbeat."""
        assert container.id is not None
        manager = self._managers.of(container)
        signals = self._sessions.of(manager).signals if manager and manager.is_registered else None
        if signals is None or len(signals) >= MAX_WAITING_SIGNALS:
            raise YarnError(f"the NodeManager of {container.id} is not connected; try again")
        signals.append(SignalRequest(container_id=convert.from_container_id(container.id), command=command))

    async def answer(self, identifier: bytes, request: nodes.NodeHeartbeatRequest) -> nodes.NodeHeartbeatAnswer:
        status = request.node_status
        if (manager := self._managers.find(convert.node_id(status.node_id))) is None:
            return _action(nodes.ACTION_RESYNC, _UNKNOWN)
        if not self._is_own(manager, Login.of(identifier), request.last_known_container_token_master_key):
            if refusal := self._managers.new_keys_refusal(manager):
                raise InvalidToken(f"the heartbeat lacks the keys of {manager.host}, and gets none, since {refusal}")
            return _action(nodes.ACTION_RESYNC, "the NodeManager lacks its keys")
        session = self._sessions.of(manager)
        session.connection = identifier
        if manager.is_excluded:
            return await self._shutdown(manager)
        if session.is_answering:
            raise Retriable("the heartbeat before this one still waits for its endings to be stored")
        if refusal := session.responses.refusal(status.response_id) if manager.is_registered else _UNKNOWN:
            return _action(nodes.ACTION_RESYNC, refusal)
        # Even a repeated heartbeat can bring new endings.
        label_refusal = self._take(manager, session, request)
        if unstored := self._containers.unstored(manager):
            await self._until_stored(manager, session, unstored)
        if self._managers.is_drained(manager):
            self._managers.leave(manager, NodeState.DECOMMISSIONED)
            return await self._shutdown(manager)
        if (last := session.responses.replay(status.response_id)) is not None:
            return last
        return session.responses.keep(self._new_answer(manager, session, request, label_refusal))

    async def _shutdown(self, manager: NodeManager) -> nodes.NodeHeartbeatAnswer:
        """Tells a NodeManager to shut down. It will not call again, so its leaving must be stored first."""
        await self._backend.until_node_stored(manager)
        return _action(nodes.ACTION_SHUTDOWN, EXCLUDED)

    def _is_own(self, manager: NodeManager, caller: Login, key: nodes.MasterKey) -> bool:
        """Whether this heartbeat is from the NodeManager itself."""
        assert manager.registration is not None
        if caller.host:
            return caller.host == manager.host
        expected = self._keyring.node_manager_key(tokens.CONTAINER_KIND, manager.registration, key.key_id)
        return caller.address == manager.registration.address and hmac.compare_digest(key.bytes, expected.bytes)

    def _take(self, manager: NodeManager, session: Session, request: nodes.NodeHeartbeatRequest) -> str:
        """Applies a heartbeat to the core. It gives the reason if a node label is refused."""
        status, label, label_refusal = request.node_status, manager.label, ""
        if status.containers_statuses != session.sent:
            session.statuses = reading.in_heartbeat(status.containers_statuses, reading.gpu_name(self._cluster))
            session.sent = list(status.containers_statuses)
        if request.HasField("node_labels"):
            try:
                label = reading.label(request.node_labels)
            except YarnError as error:
                label_refusal = str(error)
        self._managers.heartbeat(manager)
        self._managers.describe(manager, reading.health(status), label)
        self._containers.take(manager, session.statuses)
        return label_refusal

    async def _until_stored(self, manager: NodeManager, session: Session, ended: list[Container]) -> None:
        session.is_answering = True
        try:
            for container in ended:
                await self._backend.until_ending_stored(container)
        finally:
            session.is_answering = False
        if self._sessions.get(manager) is not session or not manager.is_registered:
            raise Retriable("the NodeManager has left or registered again since this heartbeat")

    def _new_answer(
        self, manager: NodeManager, session: Session, request: nodes.NodeHeartbeatRequest, label_refusal: str
    ) -> nodes.NodeHeartbeatAnswer:
        orders = self._containers.orders(manager, session.statuses)
        signals, session.signals = session.signals, []
        told, session.capability = session.capability, manager.capability
        return nodes.NodeHeartbeatAnswer(
            response_id=next_id(request.node_status.response_id),
            node_action=nodes.ACTION_NORMAL,
            next_heart_beat_interval=INTERVAL_MILLISECONDS,
            container_token_master_key=self._next_key(
                tokens.CONTAINER_KIND, manager, request.last_known_container_token_master_key
            ),
            nm_token_master_key=self._next_key(tokens.NODE_KIND, manager, request.last_known_nm_token_master_key),
            are_node_labels_accepted_by_rm=not label_refusal,
            diagnostics_message=label_refusal or (NO_ATTRIBUTES if request.HasField("node_attributes") else None),
            containers_to_cleanup=map(convert.from_container_id, orders.to_stop),
            containers_to_be_removed_from_nm=map(convert.from_container_id, orders.to_remove),
            applications_to_cleanup=map(convert.from_application_id, orders.ended_applications),
            containers_to_update=map(self._resized, orders.to_resize),
            containers_to_signal=signals,
            resource=None if told == session.capability else convert.from_resource(session.capability),
            app_collectors=self._collectors.exchange(manager, request.registering_collectors),
        )

    def _next_key(self, kind: str, manager: NodeManager, known: nodes.MasterKey) -> nodes.MasterKey | None:
        assert manager.registration is not None
        latest = self._keyring.node_manager_key_ids(manager.registration)[-1]
        return None if known.key_id == latest else self._keyring.node_manager_key(kind, manager.registration, latest)

    def _resized(self, container: Container) -> records.Container:
        assert container.id is not None
        return records.Container(
            id=convert.from_container_id(container.id),
            resource=convert.from_resource(container.capability),
            container_token=self._keyring.container_token(container, None),
            version=container.resizing.version,
        )
