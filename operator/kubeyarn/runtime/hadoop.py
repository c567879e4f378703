"""Wires up the Hadoop door, and the web, which goes by its tokens."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

import aiohttp

from kubeyarn.core import logs
from kubeyarn.core.ids import NodeId
from kubeyarn.hadoop import site
from kubeyarn.hadoop.proto.own_pb2 import Addresses
from kubeyarn.kube.agent_pods import AgentDefaults
from kubeyarn.kube.books import Books
from kubeyarn.kube.keys import Keys
from kubeyarn.kube.passes import PassOffice
from kubeyarn.kube.pods import PodDefaults
from kubeyarn.kube.store import KubernetesStore
from kubeyarn.kube.together import first_to_end
from kubeyarn.logger import Level
from kubeyarn.logs.archive import Archive
from kubeyarn.rpc.door import Door
from kubeyarn.rpc.keyring import Keyring
from kubeyarn.rpc.terms import Terms
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.settings import Settings
from kubeyarn.web.desk import Desk
from kubeyarn.web.metrics import Metrics
from kubeyarn.web.visits import Reception


@dataclass(frozen=True)
class Ports:
    host: str  # The name by which pods reach the operator.
    address: str  # What it listens on.
    client: int
    scheduler: int
    tracker: int
    web: int
    proxy_host: str | None = None
    log_server: NodeId | None = None
    log_megabytes: int = 0  # For each container's files.
    agent_log_level: Level = Level.INFO
    spool: Path | None = None  # For consoles that the log store does not have yet.


class HadoopDoor:
    def __init__(
        self, ports: Ports, settings: Settings, keys: Keys, passes: PassOffice, session: aiohttp.ClientSession
    ) -> None:
        self.listening = asyncio.Event()
        self._ports = ports
        self._settings = settings
        self._keys = keys
        self._passes = passes
        self._session = session
        server = ports.log_server
        permit = logs.permit(keys.logs)
        self.archive = Archive(session, site.address(server.host, server.port), permit) if server else None
        self.copier_flags = [
            f"--log-level={ports.agent_log_level.value}",
            *([f"--spool={ports.spool}"] if ports.spool else []),
        ]

    def pod_defaults(self) -> PodDefaults:
        hadoop, tracker = self._settings.hadoop, site.address(self._ports.host, self._ports.tracker)
        agent = AgentDefaults(
            hadoop.agent_image,
            hadoop.agent_pull_policy,
            tracker,
            self._keys.certificate.decode(),
            hadoop.cluster_domain,
            self._ports.agent_log_level,
            keeps_logs=self.archive is not None,
        )
        return replace(self._settings.pod_defaults(), agent=agent)

    async def serve(
        self, books: Books, store: KubernetesStore, lease: Lease, reception: Reception, metrics: Metrics
    ) -> None:
        ports, settings, hadoop = self._ports, self._settings, self._settings.hadoop
        terms = Terms(
            Addresses(
                host=ports.host,
                client_port=ports.client,
                scheduler_port=ports.scheduler,
                web_port=ports.web,
                proxy_host=ports.proxy_host,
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
            log_server=ports.log_server,
            log_bytes=ports.log_megabytes * 2**20,
        )
        keyring = Keyring(self._keys.root, self._keys.shuffle, self._keys.logs, books.cluster, terms)
        door = Door(books.cluster, store, keyring, terms, lease.is_held)
        metrics.time(*door.timed)
        reception.desk = Desk(
            cluster=books.cluster,
            callers=door.callers,
            store=store,
            tickets=keyring.tickets,
            kill=door.applications.kill,
            node_token=keyring.node_token,
            archive=self.archive,
            to_masters=self._session,
            proxy_domain=settings.web.proxy_domain,
        )
        books.dirty.on_container = door.tracker.changed
        await first_to_end(
            door.serve(ports.address, ports.tracker, self._keys.tls(), self.listening),
            self._passes.serve(door.callers.issue),
        )
