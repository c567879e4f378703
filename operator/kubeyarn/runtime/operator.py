"""Wires the operator's parts together, and runs them until a signal comes or one of them fails.

It starts in this order: open the probes' port, acquire the Lease, fill the informers, raise the epoch, recover the
core's state, and then start the controllers and Hadoop RPC.
"""

import asyncio
import logging
import signal
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path

import aiohttp

from kubeyarn.core.cluster import Cluster
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.kube.backend.application_ids import ApplicationIdStore
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.kube.backend.keys import load_keys
from kubeyarn.kube.backend.stored_claims import ClaimStore
from kubeyarn.kube.backend.tokens import TokenSigner
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.shuffle_servers import ShuffleServers
from kubeyarn.kube.cache.watches import Watches
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client, patiently
from kubeyarn.kube.client.connection import Connection, StartError
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.client.metadata import NOT_RETIRED
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.controllers.handlers import run_kopf
from kubeyarn.kube.controllers.node_policies import NodePolicies
from kubeyarn.kube.controllers.placeholders import Placeholders
from kubeyarn.kube.controllers.retired import RetiredObjects
from kubeyarn.kube.controllers.wiring import Controllers
from kubeyarn.runtime.epoch import raise_epoch
from kubeyarn.runtime.hadoop import HadoopOptions, HadoopServers
from kubeyarn.runtime.kerberos_settings import Identities
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.settings import Settings
from kubeyarn.runtime.standby import keep_label
from kubeyarn.slices import finished
from kubeyarn.tls import Certificate
from kubeyarn.together import first_to_end
from kubeyarn.web import server
from kubeyarn.web.authentication import BackendSlot
from kubeyarn.web.metrics import Metrics

log = logging.getLogger(__name__)

_NEEDS_RPC = "this needs tokens, and the chart's rpc.enabled is false"


@dataclass(frozen=True)
class OperatorOptions:
    """The command-line options that say which namespaces this operator serves, on which ports, and under what name."""

    namespaces: Sequence[str]
    home: str  # The operator's own namespace, which has the Lease, the epoch and the keys.
    identity: str  # Its name in the Lease.
    web: tuple[str, int] | None
    rpc: HadoopOptions | None = None
    metrics: tuple[str, int] | None = None
    has_standby: bool = False
    tls: Path | None = None  # This folder has the certificate of the web port and the log server.


class Operator:
    """One operator process, from its start through leader election to its exit."""

    def __init__(self, connection: Connection, settings: Settings, options: OperatorOptions) -> None:
        _check_options(options, settings)
        self._connection = connection
        self._settings = settings
        self._options = options
        self._watches: Watches | None = None
        self._serving = False
        # Placeholders ask an autoscaler for nodes. With RPC, they also keep the nodes that have shuffle output.
        self._has_placeholders = bool(options.rpc or settings.autoscaling_ceiling)
        self._stop = asyncio.Event()
        self._metrics = Metrics()
        self._certificate = Certificate(options.tls) if options.tls else None
        self._identities = _identities(settings)
        self._backend_slot = BackendSlot() if options.rpc else BackendSlot(None, _NEEDS_RPC)
        self._pod_session: aiohttp.ClientSession

    async def run(self) -> None:
        options, connection = self._options, self._connection
        self._catch_signals()
        async with AsyncExitStack() as stack:
            session = await stack.enter_async_context(connection.session())
            # This session has none of the API server's credentials, and never sends one master's cookies to another.
            self._pod_session = await stack.enter_async_context(
                aiohttp.ClientSession(
                    connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2), cookie_jar=aiohttp.DummyCookieJar()
                )
            )
            if options.web:
                app = server.application(
                    self._backend_slot, self._troubles, lambda: self._serving or options.has_standby
                )
                tls = self._certificate.for_server if self._certificate else None
                has_kerberos = self._identities is not None
                await stack.enter_async_context(server.listening(app, *options.web, tls, has_kerberos=has_kerberos))
            if options.metrics:
                await stack.enter_async_context(server.listening(self._metrics.app, *options.metrics))
            # The Lease's own writes are the only ones that do not wait for `lease.check`.
            unguarded = Client(session, connection.server)
            await connection.check_address(session)
            lease = Lease(unguarded, options.home, options.identity, self._settings.lease_seconds)
            stack.push_async_callback(lease.release)
            await first_to_end(
                self._until_stopped(), self._lead(lease, Client(session, connection.server, lease.check))
            )
        log.info("Stopped")

    def _catch_signals(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._stop.set)

    async def _until_stopped(self) -> None:
        await self._stop.wait()

    def _troubles(self) -> list[str]:
        """Lists what is wrong with the watches, for the probes."""
        return self._watches.troubles(self._settings.watch_seconds) if self._watches else []

    async def _lead(self, lease: Lease, client: Client) -> None:
        """Waits for the Lease, and then watches and serves for as long as it is held."""
        await patiently(partial(_check_kinds, client, self._settings))
        await lease.acquire()
        settings, options = self._settings, self._options
        client.on_write = self._metrics.count_write
        informers = Informers(client, settings.pod_defaults(), settings.limits())
        events = EventRecorder(client, options.identity)
        signer = TokenSigner(client, options.home)
        shuffle = ShuffleServers(client, options.home, settings.hadoop.cluster_domain)
        placeholders = Placeholders(client, options.home, settings.pod_defaults())
        more = [signer.watch, shuffle.watch] if options.rpc else []
        more += [placeholders.watch] if self._has_placeholders else []
        more += [Watch(informers.node_managers)] if settings.node_managers else []
        watches = Watches(informers, options.namespaces, events, more, counts_other_pods=settings.capacity is None)
        self._watches, self._connection.on_watch_opened = watches, watches.note_opened
        await first_to_end(
            lease.keep(self._connection),
            self._serve(lease, informers, watches, events, signer, shuffle, placeholders),
            watches.run(settings.watch_seconds),
            run_kopf(self._connection, watches, settings.watch_seconds, self._catch_signals),
        )

    async def _serve(
        self,
        lease: Lease,
        informers: Informers,
        watches: Watches,
        events: EventRecorder,
        signer: TokenSigner,
        shuffle: ShuffleServers,
        placeholders: Placeholders,
    ) -> None:
        """Recovers once the informers are filled, and then runs the controllers and the RPC servers."""
        settings, options, client = self._settings, self._options, informers.client
        await watches.until_synced()
        hadoop = None
        if options.rpc:
            keys = await patiently(partial(load_keys, client, options.home))
            hadoop = HadoopServers(
                options.rpc, settings, keys, signer, self._pod_session, self._certificate, self._identities
            )
        controllers = await self._recover(informers, events, hadoop)
        for_rpc = []
        if hadoop:
            ids = ApplicationIdStore(client, options.home, controllers.cluster.ids)
            await patiently(partial(ids.load, controllers.cluster.by_id))
            await patiently(partial(hadoop.recover, controllers, options.home, options.namespaces))
            await patiently(partial(controllers.submissions.sweep, options.namespaces))
            claims = ClaimStore(client, options.home)
            await patiently(claims.load)
            backend = Backend(controllers, ids, claims, options.namespaces, shuffle.by_node)
            for_rpc = [
                hadoop.serve(controllers, backend, lease, self._backend_slot, self._metrics),
                controllers.submissions.keep_sweeping(options.namespaces, settings.resync_seconds),
                claims.keep_sweeping(settings.resync_seconds),
                shuffle.keep_reporting(controllers.cluster.capacity),
                NodePolicies(
                    controllers.informers, controllers.queues, controllers.index, options.home, options.namespaces
                ).run(),
            ]
        await first_to_end(
            self._announce(client, hadoop, controllers.cluster),
            *for_rpc,
            *([placeholders.run(controllers.cluster)] if self._has_placeholders else []),
            controllers.run(),
            RetiredObjects(client, options.namespaces, settings.watch_seconds, settings.resync_seconds).serve(),
            events.send(),
            watches.resync(settings.resync_seconds),
        )

    async def _recover(self, informers: Informers, events: EventRecorder, hadoop: HadoopServers | None) -> Controllers:
        """Raises the epoch, and rebuilds the core's state from what the informers hold."""
        settings, options, containers = self._settings, self._options, informers.containers.objects.values()
        epoch = await patiently(partial(raise_epoch, informers.client, options.home, options.namespaces, containers))
        controllers = Controllers(
            informers,
            events,
            epoch,
            settings.limits(),
            (hadoop or settings).pod_defaults(),
            namespaces=options.namespaces,
            home=options.home,
            copier=hadoop.copier(self._connection) if hadoop else None,
            renewer=hadoop.renewer if hadoop else None,
            history=hadoop.history if hadoop else None,
        )
        if settings.capacity:
            controllers.cluster.set_capacity(settings.capacity.to_resource())
        await controllers.recover()
        self._metrics.watch(controllers.cluster, hadoop.renewer if hadoop else None, controllers.history.writer)
        # This comes before any status is written, or each one that waits would lose its reason and then get it back.
        await finished(controllers.cluster.schedule())
        return controllers

    async def _announce(self, client: Client, servers: HadoopServers | None, cluster: Cluster) -> None:
        """Reports ready once the RPC ports are open, and starts the recovery wait. It runs until it is cancelled."""
        if servers:
            await servers.listening.wait()
        cluster.recovery_wait.start_clock()
        self._serving = True
        options = self._options
        log.info("Serving %s in epoch %d", ", ".join(options.namespaces), cluster.epoch.number)
        await (keep_label(client, options.home, options.identity) if options.has_standby else asyncio.Future())


def _identities(settings: Settings) -> Identities | None:
    """Opens the keytab before the Lease is taken, so that a pod with a wrong one never becomes the leader."""
    try:
        return settings.kerberos.identities() if settings.kerberos else None
    except YarnError as error:
        raise StartError(str(error)) from error


def _check_options(options: OperatorOptions, settings: Settings) -> None:
    """Stops the start if the command line does not go with the settings, or with itself."""
    for name, section in {"kerberos": settings.kerberos, "nodeManagers": settings.node_managers}.items():
        if section and not options.rpc:
            raise StartError(f"settings.{name} needs Hadoop RPC; set the chart's rpc.enabled, or give --rpc-host")
    if options.home in options.namespaces:
        raise StartError(
            f'namespace "{options.home}" is the operator\'s own, and pods there could take its rights; serve another'
        )


async def _check_kinds(client: Client, settings: Settings) -> None:
    """Stops the start if the CRDs are missing or are of an older version."""
    retiring = kinds.APPLICATION, kinds.CONTAINER
    for kind in (kinds.QUEUE, *retiring, *([kinds.NODE_MANAGER] if settings.node_managers else [])):
        try:
            await client.empty_page(kind, *([NOT_RETIRED] if kind in retiring else []))
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise StartError(f"the cluster does not know {kind.name}; run kubeyarn install-crds") from error
            if error.status == HTTPStatus.BAD_REQUEST:
                raise StartError(f"the cluster has an older {kind.name}; run kubeyarn install-crds") from error
            raise
