"""Wires the parts together and runs them until a signal comes or one of them fails."""

import asyncio
import logging
import signal
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

import aiohttp

from kubeyarn.core.cluster import Cluster
from kubeyarn.kube.backend.application_ids import ApplicationIdStore
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.kube.backend.keys import load_keys
from kubeyarn.kube.backend.tokens import TokenSigner
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.shuffle_servers import ShuffleServers
from kubeyarn.kube.cache.watches import Watches
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client, patiently
from kubeyarn.kube.client.connection import Connection, StartError
from kubeyarn.kube.client.event_recorder import EventRecorder
from kubeyarn.kube.client.metadata import NOT_RETIRED
from kubeyarn.kube.controllers.handlers import run_kopf
from kubeyarn.kube.controllers.retired import RetiredObjects
from kubeyarn.kube.controllers.wiring import Controllers
from kubeyarn.runtime.epoch import raise_epoch
from kubeyarn.runtime.hadoop import HadoopOptions, HadoopServers
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.settings import Settings
from kubeyarn.runtime.standby import keep_label
from kubeyarn.slices import finished
from kubeyarn.together import first_to_end
from kubeyarn.web import server
from kubeyarn.web.authentication import Reception
from kubeyarn.web.metrics import Metrics

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OperatorOptions:
    """Where this operator serves, and who it is."""

    namespaces: Sequence[str]
    home: str
    identity: str
    web: tuple[str, int] | None
    rpc: HadoopOptions | None = None
    metrics: tuple[str, int] | None = None
    has_standby: bool = False


class Operator:
    def __init__(self, connection: Connection, settings: Settings, post: OperatorOptions) -> None:
        self._connection = connection
        self._settings = settings
        self._post = post
        self._watches: Watches | None = None
        self._serving = False
        self._stop = asyncio.Event()
        self._metrics = Metrics()
        self._reception = (
            Reception() if post.rpc else Reception(None, "this needs tokens, and the chart's rpc.enabled is false")
        )
        self._to_pods: aiohttp.ClientSession

    async def run(self) -> None:
        post, connection = self._post, self._connection
        self._catch_signals()
        async with AsyncExitStack() as stack:
            session = await stack.enter_async_context(connection.session())
            # Without the API server's credentials, and keeping no master's cookies for another.
            self._to_pods = await stack.enter_async_context(
                aiohttp.ClientSession(
                    connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2), cookie_jar=aiohttp.DummyCookieJar()
                )
            )
            if post.web:
                app = server.application(self._reception, self._troubles, lambda: self._serving or post.has_standby)
                await stack.enter_async_context(server.listening(app, *post.web))
            if post.metrics:
                await stack.enter_async_context(server.listening(self._metrics.app, *post.metrics))
            unguarded = Client(session, connection.server)
            _check_namespaces(post)
            await connection.check_address(session)
            lease = Lease(unguarded, post.home, post.identity, self._settings.lease_seconds)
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
        return self._watches.troubles(self._settings.watch_seconds) if self._watches else []

    async def _lead(self, lease: Lease, client: Client) -> None:
        """Waits for the Lease, and then watches and serves for as long as it is held."""
        await patiently(partial(_check_kinds, client))
        await lease.acquire()
        settings, post = self._settings, self._post
        client.on_write = self._metrics.count_write
        informers = Informers(client, settings.pod_defaults(), settings.limits())
        events = EventRecorder(client, post.identity)
        signer, shuffle = TokenSigner(client, post.home), ShuffleServers(client, post.home)
        for_rpc = [signer.watch, shuffle.watch] if post.rpc else []
        watches = Watches(informers, post.namespaces, events, for_rpc, counts_other_pods=settings.capacity is None)
        self._watches, self._connection.on_watch_opened = watches, watches.note_opened
        await first_to_end(
            lease.keep(self._connection),
            self._serve(lease, informers, watches, events, signer, shuffle),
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
    ) -> None:
        settings, post, client = self._settings, self._post, informers.client
        await watches.until_synced()
        hadoop = None
        if post.rpc:
            keys = await patiently(partial(load_keys, client, post.home))
            hadoop = HadoopServers(post.rpc, settings, keys, signer, self._to_pods)
        controllers = await self._recover(informers, events, hadoop)
        for_rpc = []
        if hadoop:
            ids = ApplicationIdStore(client, post.home, controllers.cluster.ids)
            await patiently(partial(ids.load, controllers.cluster.by_id))
            await patiently(partial(controllers.submissions.sweep, post.namespaces))
            backend = Backend(controllers, ids, post.namespaces, shuffle.by_node)
            for_rpc = [
                hadoop.serve(controllers, backend, lease, self._reception, self._metrics),
                controllers.submissions.keep_sweeping(post.namespaces, settings.resync_seconds),
                shuffle.keep_telling(controllers.cluster.capacity),
            ]
        await first_to_end(
            self._announce(client, hadoop, controllers.cluster),
            *for_rpc,
            controllers.run(),
            RetiredObjects(client, post.namespaces, settings.watch_seconds, settings.resync_seconds).serve(),
            events.send(),
            watches.resync(settings.resync_seconds),
        )

    async def _recover(self, informers: Informers, events: EventRecorder, hadoop: HadoopServers | None) -> Controllers:
        """Raises the epoch, and rebuilds the core's state from what the informers hold."""
        settings, post, containers = self._settings, self._post, informers.containers.objects.values()
        epoch = await patiently(partial(raise_epoch, informers.client, post.home, post.namespaces, containers))
        controllers = Controllers(
            informers,
            events,
            epoch,
            settings.limits(),
            (hadoop or settings).pod_defaults(),
            namespaces=post.namespaces,
            home=post.home,
            copier=hadoop.copier(self._connection) if hadoop else None,
        )
        if settings.capacity:
            controllers.cluster.set_capacity(settings.capacity.to_resource())
        await controllers.recover()
        self._metrics.watch(controllers.cluster)
        # This comes before any status is written, or each one that waits would lose its reason and then get it back.
        await finished(controllers.cluster.schedule())
        return controllers

    async def _announce(self, client: Client, servers: HadoopServers | None, cluster: Cluster) -> None:
        if servers:
            await servers.listening.wait()
        cluster.recovery_wait.start_clock()
        self._serving = True
        log.info("Serving %s in epoch %d", ", ".join(self._post.namespaces), cluster.epoch.number)
        post = self._post
        await (keep_label(client, post.home, post.identity) if post.has_standby else asyncio.Future())


def _check_namespaces(post: OperatorOptions) -> None:
    if post.home in post.namespaces:
        raise StartError(
            f'namespace "{post.home}" is the operator\'s own, and pods there could take its rights; serve another'
        )


async def _check_kinds(client: Client) -> None:
    for kind in (kinds.QUEUE, kinds.APPLICATION, kinds.CONTAINER):
        try:
            await client.empty_page(kind, *([] if kind is kinds.QUEUE else [NOT_RETIRED]))
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                raise StartError(f"the cluster does not know {kind.name}; run kubeyarn install-crds") from error
            if error.status == HTTPStatus.BAD_REQUEST:
                raise StartError(f"the cluster has an older {kind.name}; run kubeyarn install-crds") from error
            raise
