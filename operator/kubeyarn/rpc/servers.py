"""The three ports, wired together."""

import asyncio
from collections.abc import Awaitable, Callable
from ssl import SSLContext

from kubeyarn.core.cluster import Cluster
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.application_master.service import MasterService
from kubeyarn.rpc.asks import Asks
from kubeyarn.rpc.client_rm.applications import ClientService
from kubeyarn.rpc.client_rm.cluster import ClusterService
from kubeyarn.rpc.client_rm.queues import QueueService
from kubeyarn.rpc.client_rm.submissions import Submitting
from kubeyarn.rpc.resource_tracker.service import Tracker
from kubeyarn.rpc.security.callers import Callers
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings


class RpcServers:
    def __init__(
        self,
        cluster: Cluster,
        backend: Backend,
        keyring: Keyring,
        settings: RpcSettings,
        leads: Callable[[], Awaitable[bool]],
    ) -> None:
        asks = Asks(cluster, backend)
        self.callers = Callers(cluster, backend, keyring, settings)
        self.tracker = Tracker(cluster, backend, keyring, settings)
        self._addresses = settings.addresses
        self._masters = MasterService(cluster, backend, keyring, asks)
        submitting = Submitting(cluster, backend, self.callers, asks, settings)
        self.applications = ClientService(cluster, backend, keyring, self.callers, submitting, self.tracker, settings)
        ClusterService(cluster, backend, self.callers, asks)
        QueueService(cluster, backend, self.callers, submitting, self.applications)
        self.timed = self.callers.server, self._masters.server  # An agent's heartbeat is held on purpose.
        for server in (*self.timed, self.tracker.server):
            server.may_answer = leads

    async def serve(self, address: str, tracker_port: int, tls: SSLContext, listening: asyncio.Event) -> None:
        async with (
            self.tracker.server.listening(address, tracker_port, tls),
            self._masters.server.listening(address, self._addresses.scheduler_port),
            self.callers.server.listening(address, self._addresses.client_port),
        ):
            listening.set()
            await asyncio.Future()
