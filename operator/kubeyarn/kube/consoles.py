"""Copies each container's console to the log store. The kubelet drops it within moments of a pod's deletion."""

import logging
import math
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from http import HTTPStatus

from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES, ApiError
from kubeyarn.kube.fair_queue import Flow
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.templates import MAIN
from kubeyarn.kube.workqueue import Later, WorkQueue
from kubeyarn.logs.archive import Archive, Full, Unavailable

log = logging.getLogger(__name__)

# For one namespace. The copy of a container that is being stopped lasts until it has exited.
AT_ONCE = 256
# The most that a deletion waits for its copy to begin, and for how long a copy that fails is tried again.
HOLD_SECONDS, PATIENCE_SECONDS = 3, 600
# A kubelet gets this long to answer, however long ago the container ended.
LEAST_PATIENCE_SECONDS = 15


@dataclass
class _Copy:
    asked_at: float
    is_inherited: bool  # An earlier operator or an earlier try may have copied it, or counted it as lost.
    is_open: bool = False  # A stream that has begun is read to its end, whatever happens to the pod.
    holds: bool = False


class Consoles:
    def __init__(self, books: Books, archive: Archive | None) -> None:
        self._books = books
        self._archive = archive
        self._waiting: WorkQueue[ContainerRecord] = WorkQueue(
            lambda record: Flow(record.owner.namespace, record.owner, is_tidying=self._copies[record].is_inherited)
        )
        self._copies: dict[ContainerRecord, _Copy] = {}
        self._away_since: float | None = None
        self._started_at = time.time()

    async def serve(self) -> None:
        await self._waiting.serve(self._keep, AT_ONCE)

    def keep(self, record: ContainerRecord) -> None:
        """For a container that has ended or is about to."""
        container, application = record.container, record.owner.application
        is_last_try = record.console_given_up and container.surplus
        if self._archive and container.started_at is not None and (is_last_try or not record.console_asked_for):
            is_inherited = is_last_try or (container.finished_at or math.inf) < self._started_at
            record.console_asked_for, record.console_given_up = True, False
            self._copies[record] = _Copy(time.monotonic(), is_inherited)
            application.logs_owed += 1
            application.logs_lost -= is_last_try
            self._waiting.add(record)

    def is_owed(self, record: ContainerRecord) -> bool:
        """Whether its console has yet to be kept, or given up. The container is looked at again when it is."""
        return record in self._copies

    def before_deletion(self, record: ContainerRecord) -> None:
        """Raises Later while the pod is still needed."""
        self.keep(record)
        copy = self._copies.get(record)
        if copy and not copy.is_open and self._away_since is None:
            left = copy.asked_at + HOLD_SECONDS - time.monotonic()
            if left > 0:
                copy.holds = True
                raise Later(left)

    async def _keep(self, record: ContainerRecord) -> None:
        copy, application = self._copies[record], record.owner.application
        try:
            await self._copy(record, copy)
            self._away_since = None
        except (Unavailable, *FAILURES) as error:
            is_away = isinstance(error, Unavailable) and not isinstance(error, Full)
            self._away_since = (self._away_since or time.monotonic()) if is_away else None
            is_gone = isinstance(error, ApiError) and error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND)
            # An agent can tell of a start before the kubelet shows it.
            is_early = isinstance(error, ApiError) and "waiting to start" in error.message
            may_pass = (is_early or not is_gone) and not isinstance(error, Full) and self._books.pod_of(record)
            if may_pass and self._waited(record, copy, error) < PATIENCE_SECONDS:
                raise Later from error
            log.warning("The console of %s is not kept: %s", record.container.id, error)
            record.console_given_up = bool(may_pass) and not record.container.surplus
            application.logs_lost += 1
            self._books.cluster.meter.logs_lost += not copy.is_inherited
        finally:
            self._release(record, copy)
        del self._copies[record]
        application.logs_owed -= 1
        if record.container.surplus:
            self._books.dirty.containers.add(record.container)

    def _waited(self, record: ContainerRecord, copy: _Copy, error: Exception) -> float:
        """Surplus containers hold up those behind them, so they share the patience with whatever is failing."""
        waited, container = time.monotonic() - copy.asked_at, record.container
        if container.surplus and self._away_since is not None:
            return max(waited, time.monotonic() - self._away_since)
        is_kubelet_away = isinstance(error, ApiError) and error.status == HTTPStatus.INTERNAL_SERVER_ERROR
        if container.surplus and is_kubelet_away and waited >= LEAST_PATIENCE_SECONDS:
            return max(waited, time.time() - (container.finished_at or 0))
        return waited

    async def _copy(self, record: ContainerRecord, copy: _Copy) -> None:
        assert self._archive is not None
        container, client = record.container, self._books.mirrors.pods.client
        if copy.is_inherited and (not self._books.pod_of(record) or await self._archive.has_console(container)):
            return
        await self._archive.describe(container.application)
        broken: list[Exception] = []
        async with client.log(record.pod_key, MAIN, follow=not container.ending) as chunks:
            self._release(record, copy)
            await self._archive.put_console(container, _as_far_as_it_goes(chunks, broken))
        if broken:
            raise broken[0]  # What came is kept, until a later try gets more.

    def _release(self, record: ContainerRecord, copy: _Copy) -> None:
        copy.is_open = True
        if copy.holds:
            copy.holds = False
            self._books.dirty.containers.add(record.container)


async def _as_far_as_it_goes(chunks: AsyncIterator[bytes], broken: list[Exception]) -> AsyncIterator[bytes]:
    try:
        async for chunk in chunks:
            yield chunk
    except FAILURES as error:
        broken.append(error)
