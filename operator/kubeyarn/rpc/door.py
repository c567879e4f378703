"""The three ports, wired together."""

import asyncio
from collections.abc import Awaitable, Callable
from ssl import SSLContext

from kubeyarn.core.cluster import Cluster
from kubeyarn.rpc.asks import Asks
from kubeyarn.rpc.callers import Callers
from kubeyarn.rpc.client_service import ClientService
from kubeyarn.rpc.cluster_service import ClusterService
from kubeyarn.rpc.keyring import Keyring
from kubeyarn.rpc.master_service import MasterService
from kubeyarn.rpc.queue_service import QueueService
from kubeyarn.rpc.store import Store
from kubeyarn.rpc.submitting import Submitting
from kubeyarn.rpc.terms import Terms
from kubeyarn.rpc.tracker import Tracker


class Door:
    def __init__(
        self, cluster: Cluster, store: Store, keyring: Keyring, terms: Terms, leads: Callable[[], Awaitable[bool]]
    ) -> None:
        asks = Asks(cluster, store)
        self.callers = Callers(cluster, store, keyring, terms)
        self.tracker = Tracker(cluster, store, keyring, terms)
        self._addresses = terms.addresses
        self._masters = MasterService(cluster, store, keyring, asks)
        submitting = Submitting(cluster, store, self.callers, asks, terms)
        self.applications = ClientService(cluster, store, keyring, self.callers, submitting, self.tracker, terms)
        ClusterService(cluster, store, self.callers, asks)
        QueueService(cluster, store, self.callers, submitting, self.applications)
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
