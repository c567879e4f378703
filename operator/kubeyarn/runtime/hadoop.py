"""Wires up Hadoop RPC, and the web port's backend, which accepts the same tokens."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

import aiohttp

from kubeyarn.core.records import logs
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto.own_pb2 import Addresses
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.kube.backend.keys import Keys
from kubeyarn.kube.backend.tokens import TokenSigner
from kubeyarn.kube.client.connection import Connection
from kubeyarn.kube.controllers.containers.consoles import Copier
from kubeyarn.kube.controllers.wiring import Controllers
from kubeyarn.kube.pods.agent import AgentDefaults
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.logger import Level
from kubeyarn.logs.archive import Archive
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.servers import RpcServers
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.settings import Settings
from kubeyarn.together import first_to_end
from kubeyarn.web.authentication import BackendSlot
from kubeyarn.web.backend import WebBackend
from kubeyarn.web.metrics import Metrics


@dataclass(frozen=True)
class HadoopOptions:
    """The command-line options for Hadoop RPC and for logs: addresses, ports and limits."""

    host: str  # The name by which pods reach the operator.
    address: str  # The address on which it listens.
    client: int
    scheduler: int
    tracker: int
    web: int
    proxy_host: str | None = None
    log_server: NodeId | None = None
    log_megabytes: int = 0  # How much of each container's log files is kept.
    agent_log_level: Level = Level.INFO
    spool: Path | None = None  # The folder for consoles that the log store does not have yet.


class HadoopServers:
    """The parts of the operator that run only when Hadoop RPC is enabled."""

    def __init__(
        self,
        options: HadoopOptions,
        settings: Settings,
        keys: Keys,
        signer: TokenSigner,
        session: aiohttp.ClientSession,
    ) -> None:
        self.listening = asyncio.Event()
        self._options = options
        self._settings = settings
        self._keys = keys
        self._signer = signer
        self._session = session
        server = options.log_server
        upload_token = logs.upload_token(keys.logs)
        self.archive = Archive(session, site.address(server.host, server.port), upload_token) if server else None

    def copier(self, connection: Connection) -> Copier | None:
        """Builds the copier, which saves pods' consoles to the log store. Gives None if no log server is set."""
        options = self._options
        flags = [
            f"--log-level={options.agent_log_level.value}",
            *([f"--spool={options.spool}"] if options.spool else []),
        ]
        return Copier(connection, self.archive, flags) if self.archive else None

    def pod_defaults(self) -> PodDefaults:
        """Gives the defaults for pods, with what an agent needs to reach the operator."""
        hadoop, tracker = self._settings.hadoop, site.address(self._options.host, self._options.tracker)
        agent = AgentDefaults(
            hadoop.agent_image,
            hadoop.agent_pull_policy,
            tracker,
            self._keys.certificate.decode(),
            hadoop.cluster_domain,
            self._options.agent_log_level,
            keeps_logs=self.archive is not None,
        )
        return replace(self._settings.pod_defaults(), agent=agent)

    async def serve(
        self, controllers: Controllers, backend: Backend, lease: Lease, backend_slot: BackendSlot, metrics: Metrics
    ) -> None:
        """Gives the web port its backend, and then serves RPC and requests for tokens until it is cancelled."""
        options, settings, hadoop = self._options, self._settings, self._settings.hadoop
        rpc = RpcSettings(
            Addresses(
                host=options.host,
                client_port=options.client,
                scheduler_port=options.scheduler,
                web_port=options.web,
                proxy_host=options.proxy_host,
            ),
            acls_enabled=hadoop.acls_enabled,
            admin_acl=hadoop.admin_acl,
            token_life=hadoop.token_seconds,
            key_roll=hadoop.key_roll_seconds,
            node_expiry=settings.node_expiry_seconds,
            stop_grace=settings.stop_grace_seconds,
            linger=hadoop.agent_linger_seconds,
            time_to_live=hadoop.ttl_after_finished_seconds,
            gateways=tuple(each.to_gateway() for each in hadoop.proxy_users),
            log_server=options.log_server,
            log_bytes=options.log_megabytes * 2**20,
        )
        keyring = Keyring(self._keys.root, self._keys.shuffle, self._keys.logs, controllers.cluster, rpc)
        servers = RpcServers(controllers.cluster, backend, keyring, rpc, lease.is_held)
        metrics.time(*servers.timed)
        backend_slot.backend = WebBackend(
            cluster=controllers.cluster,
            callers=servers.callers,
            kube=backend,
            signed_links=keyring.signed_links,
            node_token=keyring.node_token,
            archive=self.archive,
            to_masters=self._session,
            proxy_domain=settings.web.proxy_domain,
        )
        controllers.work.on_container = servers.tracker.changed
        await first_to_end(
            servers.serve(options.address, options.tracker, self._keys.tls(), self.listening),
            self._signer.serve(servers.callers.issue),
        )
