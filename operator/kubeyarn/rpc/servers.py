"""Builds the RPC services, and listens on their ports."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from ssl import SSLContext

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container
from kubeyarn.hadoop.proto.records_pb2 import Signal
from kubeyarn.history.client import History
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.renewal.renewer import Renewer
from kubeyarn.rpc.application_master.service import MasterService
from kubeyarn.rpc.asks import Asks
from kubeyarn.rpc.client_rm.applications import ClientService
from kubeyarn.rpc.client_rm.cluster import ClusterService
from kubeyarn.rpc.client_rm.delegation_tokens import DelegationTokenService
from kubeyarn.rpc.client_rm.history_protocol import HistoryService
from kubeyarn.rpc.client_rm.past import PastApplications
from kubeyarn.rpc.client_rm.queues import QueueService
from kubeyarn.rpc.client_rm.submissions import Submitter
from kubeyarn.rpc.node_managers.log_copies import LogCopies
from kubeyarn.rpc.node_managers.service import NodeManagerService
from kubeyarn.rpc.resource_tracker.service import ResourceTrackerService
from kubeyarn.rpc.security.callers import Callers
from kubeyarn.rpc.security.delegation_tokens import DelegationTokens
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings


class RpcServers:
    """The servers for clients, masters, agents and NodeManagers. They answer only while this operator is the leader."""

    def __init__(
        self,
        cluster: Cluster,
        backend: Backend,
        keyring: Keyring,
        settings: RpcSettings,
        is_leader: Callable[[], Awaitable[bool]],
        delegation_tokens: DelegationTokens | None,
        renewer: Renewer | None,
        history: History | None,
        log_copies: LogCopies | None,
    ) -> None:
        """`delegation_tokens` and `renewer` are None without Kerberos, and the last two without a log server."""
        asks = Asks(cluster, backend)
        self.callers = Callers(cluster, backend, keyring, settings, delegation_tokens)
        self.past = PastApplications(backend, self.callers, history)
        self.tracker = ResourceTrackerService(cluster, backend, keyring, settings)
        self._node_managers = settings.node_managers and NodeManagerService(
            cluster, backend, keyring, settings, self.callers.principals, log_copies
        )
        self._addresses = settings.addresses
        self._masters = MasterService(cluster, backend, keyring, asks, settings)
        submitter = Submitter(cluster, backend, self.callers, asks, settings, renewer)
        applications = ClientService(
            cluster, backend, keyring, self.callers, submitter, self._signal, self.past, settings
        )
        # These register their methods with `callers`, which keeps them alive.
        DelegationTokenService(self.callers, delegation_tokens)
        HistoryService(self.callers, applications, self.past, keyring.signed_links, settings)
        ClusterService(cluster, backend, self.callers, asks)
        QueueService(cluster, backend, self.callers, submitter, applications)
        # The metrics time only these, since an agent's heartbeat is a long poll.
        self.timed = [self.callers.server, self._masters.server]
        self.timed += [self._node_managers.server] if self._node_managers else []
        for server in (*self.timed, self.tracker.server):
            server.may_answer = is_leader

    def _signal(self, container: Container, command: Signal) -> None:
        node_managers = self._node_managers if container.is_on_node_manager else None
        (node_managers.heartbeats if node_managers else self.tracker).signal(container, command)

    async def serve(self, address: str, tracker_port: int, tls: SSLContext, listening: asyncio.Event) -> None:
        """Serves until it is cancelled, and sets `listening` once all ports are open."""
        node_managers = self._node_managers
        async with (
            node_managers.server.listening(address, node_managers.port) if node_managers else nullcontext(),
            self.tracker.server.listening(address, tracker_port, tls),
            self._masters.server.listening(address, self._addresses.scheduler_port),
            self.callers.server.listening(address, self._addresses.client_port),
        ):
            listening.set()
            await (node_managers.run() if node_managers else asyncio.Future())
