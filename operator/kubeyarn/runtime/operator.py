"""Wires the parts together and runs them until a signal comes or one of them fails."""

import asyncio
import logging
import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

import aiohttp

from kubeyarn.core.cluster import Cluster
from kubeyarn.kube import kinds, nodes, pod_warnings
from kubeyarn.kube.admission import Admission
from kubeyarn.kube.books import Books, Mirrors
from kubeyarn.kube.client import ApiError, Client, patiently
from kubeyarn.kube.connection import Connection, StartError
from kubeyarn.kube.consoles import Consoles
from kubeyarn.kube.events import Events
from kubeyarn.kube.feeds import Feed
from kubeyarn.kube.granting import Granting
from kubeyarn.kube.handlers import run_kopf
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.issued import Issued
from kubeyarn.kube.keys import load_keys
from kubeyarn.kube.metadata import CONTAINER_ID, NOT_RETIRED
from kubeyarn.kube.passes import PassOffice
from kubeyarn.kube.reconcile.applications import ApplicationReconciler
from kubeyarn.kube.reconcile.containers import ContainerReconciler
from kubeyarn.kube.reconcile.ended import EndedReconciler
from kubeyarn.kube.reconcile.nodes import read_suspects
from kubeyarn.kube.reconcile.policies import PolicyReconciler
from kubeyarn.kube.reconcile.pools import PoolKeeper
from kubeyarn.kube.reconcile.queues import QueueReconciler
from kubeyarn.kube.reconcile.retired import RetiredReconciler
from kubeyarn.kube.reconcile.strays import StrayReconciler
from kubeyarn.kube.shuffle_servers import ShuffleServers
from kubeyarn.kube.store import KubernetesStore
from kubeyarn.kube.submissions import Submissions
from kubeyarn.kube.together import first_to_end
from kubeyarn.runtime.epoch import raise_epoch
from kubeyarn.runtime.hadoop import HadoopDoor, Ports
from kubeyarn.runtime.lease import Lease
from kubeyarn.runtime.recovery import recover
from kubeyarn.runtime.settings import Settings
from kubeyarn.runtime.standby import keep_label
from kubeyarn.slices import finished
from kubeyarn.web import server
from kubeyarn.web.metrics import Metrics
from kubeyarn.web.visits import Reception

log = logging.getLogger(__name__)

TICK_SECONDS, MOST_TICK_SECONDS = 0.5, 4
EVENTS_SECONDS = 10
# For each namespace.
CONTAINER_WORKERS = 16
OTHER_WORKERS = 4


@dataclass(frozen=True)
class Post:
    """Where this operator serves, and who it is."""

    namespaces: Sequence[str]
    home: str
    identity: str
    web: tuple[str, int] | None
    rpc: Ports | None = None
    metrics: tuple[str, int] | None = None
    has_standby: bool = False


class Operator:
    def __init__(self, connection: Connection, settings: Settings, post: Post) -> None:
        self._connection = connection
        self._settings = settings
        self._post = post
        self._feeds: list[Feed] = []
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
        return [trouble for feed in self._feeds if (trouble := feed.trouble(self._settings.watch_seconds))]

    async def _lead(self, lease: Lease, client: Client) -> None:
        await patiently(partial(_check_kinds, client))
        await lease.acquire()
        settings, namespaces = self._settings, self._post.namespaces
        client.on_write = self._metrics.count_write
        mirrors = Mirrors(client, settings.pod_defaults(), settings.limits())
        events = Events(client, self._post.identity)
        in_use = {"fieldSelector": NOT_RETIRED}
        applications = Feed(mirrors.applications, namespaces, in_use, partial(events.not_served, kinds.APPLICATION))
        containers = Feed(
            mirrors.containers, namespaces, in_use, partial(events.not_served, kinds.CONTAINER), after=applications
        )
        pods = Feed(mirrors.pods, namespaces, {"labelSelector": CONTAINER_ID}, after=containers)
        by_kopf, by_us = [Feed(mirrors.queues), applications], [containers, Feed(mirrors.nodes), pods]
        by_us += [
            Feed(mirrors.limit_ranges, namespaces),
            Feed(mirrors.quotas, namespaces),
            Feed(mirrors.runtime_classes),
        ]
        warnings = Feed(mirrors.warnings.mirror, namespaces, pod_warnings.SELECTORS)
        if settings.capacity is None:
            by_us.append(Feed(mirrors.other_pods, None, nodes.OTHER_PODS))
        passes, servers = PassOffice(client, self._post.home), ShuffleServers(client, self._post.home)
        if self._post.rpc:
            by_us += [passes.feed, servers.feed]
        self._feeds = by_kopf + by_us
        self._connection.on_watch_opened = self._note_watch
        await first_to_end(
            lease.keep(self._connection),
            self._serve(lease, client, mirrors, events, by_kopf, warnings, passes, servers),
            *(feed.watch(settings.watch_seconds) for feed in (*by_us, warnings)),
            run_kopf(self._connection, by_kopf, settings.watch_seconds, self._catch_signals),
        )

    def _note_watch(self, path: str, query: Mapping[str, str]) -> None:
        selectors = {name: value for name, value in query.items() if name.endswith("Selector")}
        for feed in self._feeds:
            if path.endswith(feed.path) and selectors == feed.selectors:
                feed.note_opened()

    async def _serve(
        self,
        lease: Lease,
        client: Client,
        mirrors: Mirrors,
        events: Events,
        by_kopf: list[Feed],
        warnings: Feed,
        passes: PassOffice,
        servers: ShuffleServers,
    ) -> None:
        settings, post = self._settings, self._post
        for feed in by_kopf:
            await feed.opened.wait()
        # kopf does not say when it has handed over its first list. With its watches open, ours leaves no gap.
        await asyncio.gather(*(patiently(feed.relist) for feed in by_kopf))
        for feed in self._feeds:
            await feed.opened.wait()
        # Events have no cache, so in a large cluster their list can be slow. The operator can do without them.
        with suppress(TimeoutError):
            await asyncio.wait_for(warnings.listed.wait(), EVENTS_SECONDS)
        containers = mirrors.containers.objects.values()
        epoch = await patiently(partial(raise_epoch, client, post.home, post.namespaces, containers))
        door = None
        if post.rpc:
            keys = await patiently(partial(load_keys, client, post.home))
            door = HadoopDoor(post.rpc, settings, keys, passes, self._to_pods)
        books = Books(mirrors, events, epoch, settings.limits(), (door or settings).pod_defaults())
        capacity = settings.capacity.to_resource() if settings.capacity else None
        intake, policies = Intake(books, capacity), PolicyReconciler(books)
        await policies.listen()
        issued = Issued(client, post.home, books.cluster.ids)
        if door:
            await patiently(issued.load)
        await recover(books, intake)
        self._metrics.watch(books.cluster)
        # Before any status is written, or each that waits would lose its reason and then get it back.
        await finished(books.cluster.schedule())
        consoles = Consoles(books, self._connection, door.archive if door else None, door.copier_flags if door else ())
        submissions = Submissions(books, post.home)
        if door:
            await patiently(partial(submissions.sweep, post.namespaces))
        admission, dirty = Admission(books, intake, submissions), books.dirty
        granting, ended = Granting(books, intake), EndedReconciler(books, intake)
        store = KubernetesStore(books, intake, granting, submissions, issued, post.namespaces, servers.by_node)
        await first_to_end(
            self._announce(client, door, books.cluster),
            *([door.serve(books, store, lease, self._reception, self._metrics)] if door else []),
            *([submissions.keep_sweeping(post.namespaces, settings.resync_seconds)] if door else []),
            _tick(intake),
            read_suspects(books),
            granting.serve(),
            policies.serve(),
            *([servers.keep_telling(books.cluster.capacity)] if door else []),
            PoolKeeper(books, post.namespaces).serve(),
            RetiredReconciler(client, post.namespaces, settings.watch_seconds, settings.resync_seconds).serve(),
            events.send(),
            consoles.serve(),
            *(feed.resync(settings.resync_seconds) for feed in self._feeds),
            dirty.new_applications.serve(admission.application, OTHER_WORKERS),
            dirty.new_containers.serve(admission.container, OTHER_WORKERS),
            dirty.ended_applications.serve(ended.application, OTHER_WORKERS),
            dirty.ended_containers.serve(ended.container, OTHER_WORKERS),
            dirty.applications.serve(ApplicationReconciler(books).reconcile, OTHER_WORKERS),
            dirty.containers.serve(ContainerReconciler(books, consoles).reconcile, CONTAINER_WORKERS),
            dirty.queues.serve(QueueReconciler(books).reconcile, OTHER_WORKERS),
            dirty.stray_pods.serve(StrayReconciler(books).reconcile, OTHER_WORKERS),
            dirty.spent_secrets.serve(submissions.discard, OTHER_WORKERS),
        )

    async def _announce(self, client: Client, door: HadoopDoor | None, cluster: Cluster) -> None:
        if door:
            await door.listening.wait()
        cluster.absences.start_clock()
        self._serving = True
        log.info("Serving %s in epoch %d", ", ".join(self._post.namespaces), cluster.epoch.number)
        post = self._post
        await (keep_label(client, post.home, post.identity) if post.has_standby else asyncio.Future())


async def _tick(intake: Intake) -> None:
    """In a large cluster the ticks come less often, so that they leave most of the loop to other work."""
    took = 0.0
    while True:
        await asyncio.sleep(max(TICK_SECONDS, min(4 * took, MOST_TICK_SECONDS)))
        began = time.monotonic()
        await finished(intake.tick())
        took = time.monotonic() - began


def _check_namespaces(post: Post) -> None:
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
