"""Puts together all that the operator does for stock NodeManagers."""

from kubeyarn.core.cluster import Cluster
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.node_managers.heartbeats import Heartbeats
from kubeyarn.rpc.node_managers.launcher import Launcher
from kubeyarn.rpc.node_managers.log_copies import LogCopies
from kubeyarn.rpc.node_managers.logins import Logins
from kubeyarn.rpc.node_managers.registrations import Registrations
from kubeyarn.rpc.node_managers.sessions import Sessions
from kubeyarn.rpc.resource_tracker.assignments import Assignments
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.security.principals import Principals
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.together import first_to_end


class NodeManagerService:
    """Serves Hadoop's ResourceTracker protocol. `log_copies` is None if no logs are kept."""

    def __init__(
        self,
        cluster: Cluster,
        backend: Backend,
        keyring: Keyring,
        settings: RpcSettings,
        principals: Principals | None,
        log_copies: LogCopies | None,
    ) -> None:
        assert settings.node_managers is not None
        self.port = settings.node_managers.port
        self._log_copies = log_copies
        self._launcher = Launcher(cluster, Assignments(cluster, backend, keyring, settings), keyring, settings)
        cluster.node_manager_containers.on_launch = self._launcher.add
        if log_copies:
            cluster.node_manager_containers.on_completed = log_copies.add
        sessions = Sessions()
        registrations = Registrations(cluster, backend, keyring, sessions)
        self.heartbeats = Heartbeats(cluster, backend, keyring, sessions)
        self.server = Logins(settings.node_managers, settings, principals).server
        self.server.offer(protocols.NODE_REGISTER, registrations.register)
        self.server.offer(protocols.NODE_HEARTBEAT, self.heartbeats.answer)
        self.server.offer(protocols.NODE_UNREGISTER, registrations.unregister)

    async def run(self) -> None:
        await first_to_end(self._launcher.run(), *([self._log_copies.run()] if self._log_copies else []))
