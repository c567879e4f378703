"""Has each container's console, which is what `kubectl logs` shows, copied to the log store.

The copier is a child process that does the reading and the uploading. The operator sends it an order each time that a
container's stage changes, and it answers with its progress. The kubelet drops a console within moments of its pod's
deletion, so a deletion waits until the copier has opened the stream.
"""

import asyncio
import logging
import math
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from kubeyarn.copier.orders import LARGE_BYTES, Answer, Order, Stage, Word
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Reuse
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.connection import Connection
from kubeyarn.kube.client.metadata import Key
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.pods.outcomes import is_terminal
from kubeyarn.kube.tracked import Index, TrackedContainer
from kubeyarn.logs.archive import Archive, about
from kubeyarn.logs.paths import container_folder
from kubeyarn.slices import sliced
from kubeyarn.together import first_to_end

log = logging.getLogger(__name__)

# A deletion waits at most this long for a copier that does not answer.
DELETION_DELAY_SECONDS = 30
# A pod is kept at most this long while the log store or its kubelet cannot be reached.
PATIENCE_SECONDS = 600
RESTART_SECONDS, TOKEN_SECONDS = 1, 10


@dataclass(eq=False)
class _Copy:
    """The state of the copy of one container's console."""

    tracked: TrackedContainer
    is_inherited: bool  # An earlier copier may have stored part of it.
    # Its loss counts in the metrics only if it ended after this operator began. An earlier one may have counted it.
    is_counted: bool
    stage: Stage = Stage.RUNNING
    is_ordered: bool = False  # The current copier has been sent an order for it.
    delay_deletion_until: float = math.inf
    size: int = 0
    is_released: bool = False  # The copier no longer needs the pod.


@dataclass(frozen=True)
class Copier:
    """What is needed to start the process that copies consoles."""

    connection: Connection
    archive: Archive
    flags: Sequence[str]


class Consoles:
    """Tells the copier of each container that runs, and holds back a pod's deletion until its console is being read."""

    def __init__(
        self, cluster: Cluster, informers: Informers, index: Index, work: WorkQueues, copier: Copier | None
    ) -> None:
        """With no copier, logs are not kept."""
        self._informers = informers
        self._index = index
        self._work = work
        self._metrics, self._idle_pods = cluster.metrics, cluster.idle_pods
        self._copier = copier
        self._copies: dict[str, _Copy] = {}
        self._by_pod: dict[Key, dict[_Copy, None]] = {}  # A pod's console has the output of each of its containers.
        self._unsent: dict[_Copy, None] = {}
        self._has_unsent = asyncio.Event()
        self._started_at = int(time.time())  # Kubernetes gives times in whole seconds.

    def keep(self, tracked: TrackedContainer) -> None:
        """Starts or updates the copy of a container's console. Call it each time the container or its pod changes."""
        container = tracked.container
        if self._copier is None or container.started_at is None or container.is_on_node_manager:
            return
        if not (tracked.console_asked_for or container.node or container.ending):
            return  # Its folder in the log store is named after its node, which is not known yet.
        if not tracked.console_asked_for:
            tracked.console_asked_for = True
            is_inherited = container.started_at < self._started_at
            is_counted = (container.finished_at or math.inf) > self._started_at
            self._copies[str(container.id)] = new = _Copy(tracked, is_inherited, is_counted)
            self._by_pod.setdefault(tracked.pod_key, {})[new] = None
            container.application.logs.pending += 1
        copy, stage = self._copies.get(str(container.id)), self._stage_of(tracked)
        if copy and (stage is not copy.stage or not copy.is_ordered):
            if stage is not Stage.RUNNING:
                copy.delay_deletion_until = min(copy.delay_deletion_until, time.monotonic() + DELETION_DELAY_SECONDS)
            copy.stage, self._unsent[copy] = stage, None
            self._has_unsent.set()

    def needs_pod(self, tracked: TrackedContainer) -> bool:
        """Whether its pod is still needed for its logs. The container is reconciled again when it no longer is."""
        return any(not copy.is_released for copy in self._copies_for(tracked))

    def before_deletion(self, tracked: TrackedContainer) -> None:
        """Raises Later until its console is being read, or the copier has had DELETION_DELAY_SECONDS to answer."""
        self.keep(tracked)
        until = max((copy.delay_deletion_until for copy in self._copies_for(tracked)), default=0)
        if (left := until - time.monotonic()) > 0:
            raise Later(min(left, DELETION_DELAY_SECONDS))

    def _copies_for(self, tracked: TrackedContainer) -> list[_Copy]:
        """Gives the container's own copy and, if its pod would go with it, those of the containers before it there."""
        copies = self._by_pod.get(tracked.pod_key, ()) if tracked.pod_name else ()
        return [each for each in copies if each.tracked is tracked or self._index.has_pod(tracked)]

    def _stage_of(self, tracked: TrackedContainer) -> Stage:
        container, pod = tracked.container, self._informers.pod_of(tracked)
        if not container.ending:
            return Stage.STOPPING if container.stopping else Stage.RUNNING
        # A pod can go before any reconciliation has seen it terminal.
        is_over = pod is None or is_terminal(pod) or container.pod.is_given_up
        return Stage.OVER if is_over or not container.has_agent else Stage.ENDED

    async def run(self) -> None:
        """Starts the copier when it is first needed, and again if it exits.

        It is a separate process, so that copying takes no time from the operator's event loop.
        """
        while True:
            await self._has_unsent.wait()
            assert self._copier is not None
            command = sys.executable, "-m", "kubeyarn.copier", *self._copier.flags
            copier = await asyncio.create_subprocess_exec(
                *command, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE
            )
            assert copier.stdin is not None and copier.stdout is not None
            try:
                with suppress(ConnectionError):
                    await first_to_end(self._order(copier.stdin), self._listen(copier.stdout))
            finally:
                copier.stdin.close()
            log.warning("The copier of consoles ended with %d, and is started again", await copier.wait())
            async for copy in sliced(list(self._copies.values())):
                copy.is_inherited, copy.is_ordered, self._unsent[copy] = True, False, None
                self._has_unsent.set()
            await asyncio.sleep(RESTART_SECONDS)

    async def _order(self, orders: asyncio.StreamWriter) -> None:
        """Sends the copier each new order, and its credentials whenever they change."""
        assert self._copier is not None
        connection, archive, sent = self._copier.connection, self._copier.archive, None
        while True:
            if (access := connection.access(archive, PATIENCE_SECONDS)) != sent:
                orders.write(msgspec.json.encode(sent := access) + b"\n")
            self._has_unsent.clear()
            unsent, self._unsent = self._unsent, {}
            async for copy in sliced(unsent):
                orders.write(msgspec.json.encode(_order_for(copy)) + b"\n")
                copy.is_ordered = True
                await orders.drain()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_unsent.wait(), TOKEN_SECONDS)

    async def _listen(self, answers: asyncio.StreamReader) -> None:
        """Applies the copier's answers, and queues each container that was waiting for one."""
        async for line in answers:
            answer = msgspec.json.decode(line, type=Answer)
            if (copy := self._copies.get(answer.container)) is None:
                continue
            self._count_size(copy, answer.size)
            if answer.word is Word.LARGE:
                continue
            container, was_delayed = copy.tracked.container, copy.delay_deletion_until > time.monotonic()
            copy.delay_deletion_until, copy.is_released = 0, copy.is_released or answer.word is Word.RELEASED
            if answer.word in (Word.KEPT, Word.LOST):
                del self._copies[answer.container], self._by_pod[copy.tracked.pod_key][copy]
                if not self._by_pod[copy.tracked.pod_key]:
                    del self._by_pod[copy.tracked.pod_key]
                container.application.logs.pending -= 1
                container.application.logs.lost += answer.word is Word.LOST
                self._metrics.logs_lost += answer.word is Word.LOST and copy.is_counted
            if (was_delayed or container.surplus) and container in self._index.containers:
                self._work.containers.add(container)
            if (last := self._index.by_pod.get(copy.tracked.pod_key)) and last is not copy.tracked:
                self._work.containers.add(last.container)

    def _count_size(self, copy: _Copy, size: int) -> None:
        if last := self._index.by_pod.get(copy.tracked.pod_key):
            last.console_bytes += size - copy.size
            if last.console_bytes > LARGE_BYTES:
                self._idle_pods.make_last(last.container)
        copy.size = size


def _order_for(copy: _Copy) -> Order:
    container = copy.tracked.container
    return Order(
        container=str(container.id),
        stage=copy.stage,
        pod=kinds.POD.path(*copy.tracked.pod_key),
        node=container.node or "",
        log_folder=container_folder(container),
        about=about(container.application),
        started_at=container.started_at or 0,
        finished_at=container.finished_at,
        has_agent=container.has_agent,
        since=container.console_since,
        is_outlived=container.pod.reuse is not Reuse.NONE and not container.pod.has_main_ended,
        is_first=not copy.is_ordered,
        is_inherited=copy.is_inherited,
    )
