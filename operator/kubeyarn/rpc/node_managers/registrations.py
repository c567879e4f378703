"""Registers and unregisters NodeManagers (NODE-2, NODE-7).

Without Kerberos a call proves nothing but its address, which a node's containers share. But each heartbeat carries the
node's keys. So these two calls count only on a connection that has shown those keys or was given them. A process that
lacks them gets new ones, and only while no container could be that process.
"""

import logging
import time
from dataclasses import dataclass, field

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.node_manager import NodeManager, NodeRegistration
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.states import NodeState
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import AccessDenied, Retriable, YarnError
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from kubeyarn.hadoop.proto.calls_pb2 import Empty
from kubeyarn.hadoop.reports import HADOOP_VERSION
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.refusal_log import Refusals
from kubeyarn.rpc.node_managers import reading
from kubeyarn.rpc.node_managers.logins import Login, check_host
from kubeyarn.rpc.node_managers.sessions import Session, Sessions
from kubeyarn.rpc.security.keyring import Keyring

log = logging.getLogger(__name__)

MAX_NODE_MANAGERS = 10_000
EXCLUDED = "its YarnNode has spec.decommission set"
NO_ATTRIBUTES = "kubeyarn does not support node attributes"


@dataclass(eq=False)
class Registrations:
    """Answers each registration once its YarnNode holds it, since the keys in the answer must outlive a restart."""

    cluster: Cluster
    backend: Backend
    keyring: Keyring
    sessions: Sessions
    _refusals: Refusals = field(default_factory=Refusals)

    async def register(self, identifier: bytes, request: nodes.NodeRegisterRequest) -> nodes.NodeRegisterAnswer:
        """A NodeManager tries again after Retriable, and exits with the reason after SHUTDOWN."""
        caller = Login.of(identifier)
        try:
            node_id = reading.node_id(request.node_id)
            # A host that may not join is refused before any DNS look-up. `_admit` checks again after that wait.
            self._check_may_join(caller, self.cluster.node_managers.by_host.get(node_id.host.lower()))
            await check_host(caller, node_id.host)
            return await self._admit(caller, node_id, request)
        except Retriable:
            raise
        except YarnError as error:
            self._refusals.note("a NodeManager's registration", request.node_id.host, caller.address, error)
            return nodes.NodeRegisterAnswer(node_action=nodes.ACTION_SHUTDOWN, diagnostics_message=str(error))

    async def unregister(self, identifier: bytes, request: nodes.NodeUnregisterRequest) -> Empty:
        manager = self.cluster.node_managers.find(convert.node_id(request.node_id))
        if manager and not manager.left_as:
            if not self._is_proven(Login.of(identifier), manager):
                raise AccessDenied(f"only the connection that sends the heartbeats of {manager.host} may unregister it")
            self.cluster.node_managers.leave(manager, NodeState.SHUTDOWN)
            await self.backend.until_node_stored(manager)
        return Empty()

    def _is_proven(self, caller: Login, manager: NodeManager) -> bool:
        """Whether the caller has the node's Kerberos principal, or is on the connection that has its keys."""
        return caller.host == manager.host or self.sessions.of(manager).connection == bytes(caller)

    async def _admit(
        self, caller: Login, node_id: NodeId, request: nodes.NodeRegisterRequest
    ) -> nodes.NodeRegisterAnswer:
        """Decides whether the caller keeps its host's keys, gets new ones, or is refused."""
        managers = self.cluster.node_managers
        known = managers.by_host.get(node_id.host.lower())
        self._check_may_join(caller, known)
        if known is None:
            return await self._accept(caller, node_id, request, None, None)
        same = known.registration if managers.find(node_id) else None
        if self._is_proven(caller, known):
            return await self._accept(caller, node_id, request, known, same)
        if not (refusal := managers.new_keys_refusal(known)):
            return await self._accept(caller, node_id, request, known, None)
        if same and request.running_applications:
            # It may have recovered its keys from its disk. If its first heartbeat has them, it registers again.
            return nodes.NodeRegisterAnswer(rm_identifier=same.keys_issued_at, rm_version=HADOOP_VERSION)
        why = f"a process without the keys of {known.host} may not register in its place, since {refusal}"
        self.backend.warn_of(known, "RegistrationRefused", f"{caller.address} was refused: {why}.")
        raise Retriable(why)

    def _check_may_join(self, caller: Login, known: NodeManager | None) -> None:
        managers = self.cluster.node_managers
        if known and known.is_excluded:
            raise AccessDenied(f"{known.host} may not join, since {EXCLUDED}")
        if known is None and len(managers.by_host) >= MAX_NODE_MANAGERS:
            raise YarnError(f"there are {MAX_NODE_MANAGERS} YarnNodes, which is the limit; delete those that have left")
        if not caller.host and (holder := managers.holder_of(caller.address)) and holder is not known:
            raise AccessDenied(f"{caller.address} is the address of YarnNode {holder.host}, and may have only one")

    async def _accept(
        self,
        caller: Login,
        node_id: NodeId,
        request: nodes.NodeRegisterRequest,
        known: NodeManager | None,
        earlier: NodeRegistration | None,
    ) -> nodes.NodeRegisterAnswer:
        """Stores the registration, and answers with its keys. With `earlier`, it keeps that registration's keys."""
        managers, gpu = self.cluster.node_managers, reading.gpu_name(self.cluster)
        reported, applications = reading.capability(request.resource, gpu), reading.applications(request)
        label, statuses = reading.label(request.node_labels), reading.in_registration(request.container_statuses, gpu)
        last_issue = known.registration.keys_issued_at if known and known.registration else 0
        # A NodeManager takes an override for its own capability, and reports that from then on.
        is_override = known is not None and reported in (known.capability, known.in_store.capability)
        new = NodeRegistration(
            node_id,
            caller.address,
            reading.http_port(request),
            reading.version(request),
            earlier.capability if earlier and is_override else reported,
            earlier.keys_issued_at if earlier else max(convert.milliseconds(time.time()), last_issue + 1),
        )
        manager = managers.register(new, applications)
        session = self.sessions[manager] = Session(bytes(caller), capability := manager.capability)
        managers.describe(manager, reading.health(request.node_status), label)
        self.cluster.node_manager_containers.take(manager, statuses)
        await self.backend.until_node_stored(manager)
        if self.sessions.get(manager) is not session or manager.registration != new:
            raise Retriable("another registration has taken this one's place")
        log.info("NodeManager %s has registered from %s", new.node_id, new.address)
        key_id = self.keyring.node_manager_key_ids(new)[0]
        return nodes.NodeRegisterAnswer(
            node_action=nodes.ACTION_NORMAL,
            container_token_master_key=self.keyring.node_manager_key(tokens.CONTAINER_KIND, new, key_id),
            nm_token_master_key=self.keyring.node_manager_key(tokens.NODE_KIND, new, key_id),
            rm_identifier=new.keys_issued_at,
            rm_version=HADOOP_VERSION,
            are_node_labels_accepted_by_rm=True,
            diagnostics_message=NO_ATTRIBUTES if request.HasField("node_attributes") else None,
            resource=None if capability == reported else convert.from_resource(capability),
        )
