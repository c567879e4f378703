"""Wires up Hadoop RPC, and the web port's backend, which accepts the same tokens."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import aiohttp

from kubeyarn.core.records import logs
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.ipc.protection import Protection
from kubeyarn.hadoop.proto.own_pb2 import Addresses
from kubeyarn.history.client import History
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.kube.backend.delegation_tokens import DelegationTokenStore
from kubeyarn.kube.backend.keys import Keys
from kubeyarn.kube.backend.tokens import TokenSigner
from kubeyarn.kube.client.connection import Connection
from kubeyarn.kube.controllers.containers.consoles import Copier
from kubeyarn.kube.controllers.wiring import Controllers
from kubeyarn.kube.pods.agent import AgentDefaults
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.logger import Level
from kubeyarn.logs.archive import Archive
from kubeyarn.logs.node_managers import NodeManagerLogs
from kubeyarn.renewal.renewer import Renewer
from kubeyarn.rpc.node_managers.log_copies import LogCopies
from kubeyarn.rpc.security.delegation_tokens import DelegationTokens
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.servers import RpcServers
from kubeyarn.rpc.settings import NodeManagerSettings, RpcSettings
from kubeyarn.runtime.kerberos_settings import Identities
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.settings import Settings
from kubeyarn.tls import Certificate
from kubeyarn.together import first_to_end
from kubeyarn.web.authentication import BackendSlot
from kubeyarn.web.backend import WebBackend
from kubeyarn.web.metrics import Metrics

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HadoopOptions:
    """The command-line options for Hadoop RPC and for logs: addresses, ports and limits."""

    host: str  # The name by which pods reach the operator.
    address: str  # The address on which it listens.
    client: int  # This and the next four are ports.
    scheduler: int
    tracker: int
    node_manager: int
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
        certificate: Certificate | None,
        identities: Identities | None,
    ) -> None:
        self.listening = asyncio.Event()
        self._options = options
        self._settings = settings
        self._keys = keys
        self._signer = signer
        self._session = session
        self._certificate = certificate
        self._identities = identities
        self._rpc = self._rpc_settings()
        self._keyring: Keyring
        self._token_store: DelegationTokenStore | None = None
        self._delegation_tokens: DelegationTokens | None = None
        self.renewer = Renewer() if identities else None
        server = options.log_server
        upload_token = logs.upload_token(keys.logs)
        self.archive = (
            Archive(session, site.address(server.host, server.port), upload_token, self._authority) if server else None
        )
        self.history = History(self.archive.post) if self.archive else None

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
            krb5_config_map=hadoop.krb5_config_map,
        )
        return replace(self._settings.pod_defaults(), agent=agent)

    async def recover(self, controllers: Controllers, home: str, namespaces: Sequence[str]) -> None:
        """Derives the keys. With Kerberos, it also reads which tokens are valid, and goes on renewing the jobs'."""
        keys, hadoop, kerberos = self._keys, self._settings.hadoop, self._settings.kerberos
        self._keyring = Keyring(keys.root, keys.shuffle, keys.logs, controllers.cluster, self._rpc)
        if not (kerberos and self._identities and self.renewer):
            return
        self._token_store = store = DelegationTokenStore(controllers.informers.client, home)
        await store.load()
        acceptor, initiator = self._identities
        self._delegation_tokens = own = DelegationTokens(
            store, self._keyring, kerberos.principals(acceptor), hadoop.token_seconds
        )
        self.renewer.services = [
            own,
            *kerberos.services(initiator, hadoop.protections(), self._session, hadoop.kms_authority),
        ]
        await controllers.submissions.resume_renewal(namespaces)

    async def serve(
        self, controllers: Controllers, backend: Backend, lease: Lease, backend_slot: BackendSlot, metrics: Metrics
    ) -> None:
        """Gives the web port its backend, and then serves RPC and requests for tokens until it is cancelled."""
        options, settings, keyring = self._options, self._settings, self._keyring
        node_logs = self._node_manager_logs()
        log_copies = None
        if node_logs and self.archive:
            log_copies = LogCopies(controllers.cluster, backend, node_logs, self.archive, self._rpc.log_bytes)
        servers = RpcServers(
            controllers.cluster,
            backend,
            keyring,
            self._rpc,
            lease.is_held,
            self._delegation_tokens,
            self.renewer,
            self.history,
            log_copies,
        )
        metrics.time(*servers.timed)
        backend_slot.backend = WebBackend(
            cluster=controllers.cluster,
            callers=servers.callers,
            kube=backend,
            signed_links=keyring.signed_links,
            node_token=keyring.node_token,
            archive=self.archive,
            node_manager_logs=node_logs,
            past=servers.past,
            to_masters=self._session,
            proxy_domain=settings.web.proxy_domain,
            allowed_origins=frozenset(settings.web.allowed_origins),
        )
        controllers.work.on_container = servers.tracker.changed
        await first_to_end(
            servers.serve(options.address, options.tracker, self._keys.tls(), self.listening),
            self._signer.serve(servers.callers.issue),
            *([self._keep_kerberos()] if self._identities else []),
        )

    async def _keep_kerberos(self) -> None:
        """Tries the keytab at the KDC, so that a fault shows before the first job, and removes expired tokens."""
        assert self._identities is not None and self._token_store is not None
        try:
            await self._identities.initiator.log_in()
        except YarnError as error:
            log.warning("No token can be renewed yet: %s", error)
        await self._token_store.keep_sweeping(self._settings.resync_seconds)

    def _node_manager_logs(self) -> NodeManagerLogs | None:
        if not (section := self._settings.node_managers):
            return None
        negotiate = self._identities.initiator.negotiate if self._identities else None
        return NodeManagerLogs(self._session, section.web_authority, negotiate)

    def _node_manager_settings(self) -> NodeManagerSettings | None:
        if not (section := self._settings.node_managers):
            return None
        port, host = self._options.node_manager, section.host or self._options.host
        return NodeManagerSettings(port, tuple(section.addresses), section.principal or "", host)

    def _authority(self) -> str:
        """Gives the certificates to trust for the log server. They are read each time, since they may be replaced."""
        return self._certificate.authority() if self._certificate else ""

    def _rpc_settings(self) -> RpcSettings:
        options, settings, hadoop = self._options, self._settings, self._settings.hadoop
        levels, limits = hadoop.protections(), settings.limits()
        return RpcSettings(
            Addresses(
                host=options.host,
                client_port=options.client,
                scheduler_port=options.scheduler,
                web_port=options.web,
                proxy_host=options.proxy_host,
                principal=settings.kerberos.principal if settings.kerberos else None,
                protections=",".join(levels) if len(levels) < len(Protection) else None,
                default_max_attempts=min(limits.default_max_attempts, limits.max_attempts),
                max_attempts=limits.max_attempts,
                is_web_tls=self._certificate is not None or None,
                collector=convert.from_node_id(options.log_server) if options.log_server else None,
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
            log_authority=self._authority,
            kms_authority=hadoop.kms_authority,
            node_managers=self._node_manager_settings(),
        )
