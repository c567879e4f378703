"""Has each container's console copied to the log store. The kubelet drops it within moments of a pod's deletion."""

import asyncio
import logging
import math
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from kubeyarn.copier.orders import Answer, Order, Stage, Word
from kubeyarn.core import logs
from kubeyarn.kube import kinds
from kubeyarn.kube.books import Books
from kubeyarn.kube.connection import Connection
from kubeyarn.kube.outcomes import is_terminal
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.together import first_to_end
from kubeyarn.kube.workqueue import Later
from kubeyarn.logs.archive import Archive, about
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

# The most that a deletion waits for a copier that says nothing, and a pod stays for a store or kubelet that is away.
HOLD_SECONDS, PATIENCE_SECONDS = 30, 600
RESTART_SECONDS, TOKEN_SECONDS = 1, 10


@dataclass(eq=False)
class _Copy:
    record: ContainerRecord
    is_inherited: bool
    is_counted: bool  # If it ended before this operator began, an earlier one may have counted it as lost.
    stage: Stage = Stage.RUNNING
    is_ordered: bool = False
    held_until: float = math.inf
    is_released: bool = False


class Consoles:
    def __init__(self, books: Books, connection: Connection, archive: Archive | None, flags: Sequence[str]) -> None:
        """With no archive, logs are not kept."""
        self._books = books
        self._connection = connection
        self._archive = archive
        self._flags = flags
        self._copies: dict[str, _Copy] = {}
        self._unsent: dict[_Copy, None] = {}
        self._has_unsent = asyncio.Event()
        self._started_at = int(time.time())  # Kubernetes gives times in whole seconds.

    def keep(self, record: ContainerRecord) -> None:
        """For a container that runs or has ended, each time that it or its pod has changed."""
        container = record.container
        if self._archive is None or container.started_at is None:
            return
        if not (record.console_asked_for or container.node or container.ending):
            return  # Its shelf is named by its node.
        if not record.console_asked_for:
            record.console_asked_for = True
            is_inherited = container.started_at < self._started_at
            is_counted = (container.finished_at or math.inf) > self._started_at
            self._copies[str(container.id)] = _Copy(record, is_inherited, is_counted)
            container.application.logs_owed += 1
        copy, stage = self._copies.get(str(container.id)), self._stage_of(record)
        if copy and (stage is not copy.stage or not copy.is_ordered):
            if stage is not Stage.RUNNING:
                copy.held_until = min(copy.held_until, time.monotonic() + HOLD_SECONDS)
            copy.stage, self._unsent[copy] = stage, None
            self._has_unsent.set()

    def is_owed(self, record: ContainerRecord) -> bool:
        """Whether its pod is still needed for its logs. The container is looked at again when it is not."""
        return (copy := self._copies.get(str(record.container.id))) is not None and not copy.is_released

    def before_deletion(self, record: ContainerRecord) -> None:
        """Raises Later until its console is being read."""
        self.keep(record)
        if (copy := self._copies.get(str(record.container.id))) and (left := copy.held_until - time.monotonic()) > 0:
            raise Later(min(left, HOLD_SECONDS))

    def _stage_of(self, record: ContainerRecord) -> Stage:
        container, pod = record.container, self._books.pod_of(record)
        if not container.ending:
            return Stage.STOPPING if container.stopping else Stage.RUNNING
        is_over = (pod is not None and is_terminal(pod)) or container.is_given_up
        return Stage.OVER if is_over or not container.has_agent else Stage.ENDED

    async def serve(self) -> None:
        """The bytes pass through a process of its own, and so take nothing from this loop."""
        while True:
            await self._has_unsent.wait()
            command = sys.executable, "-m", "kubeyarn.copier", *self._flags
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
        assert self._archive is not None
        archive, sent = self._archive, None
        while True:
            if (access := self._connection.access(archive.address, archive.permit, PATIENCE_SECONDS)) != sent:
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
        async for line in answers:
            answer = msgspec.json.decode(line, type=Answer)
            if (copy := self._copies.get(answer.container)) is None:
                continue
            container, was_held = copy.record.container, copy.held_until > time.monotonic()
            copy.held_until, copy.is_released = 0, copy.is_released or answer.word is Word.RELEASED
            if answer.word in (Word.KEPT, Word.LOST):
                del self._copies[answer.container]
                container.application.logs_owed -= 1
                container.application.logs_lost += answer.word is Word.LOST
                self._books.cluster.meter.logs_lost += answer.word is Word.LOST and copy.is_counted
            if (was_held or container.surplus) and container in self._books.records.containers:
                self._books.dirty.containers.add(container)


def _order_for(copy: _Copy) -> Order:
    container = copy.record.container
    return Order(
        container=str(container.id),
        stage=copy.stage,
        pod=kinds.POD.path(*copy.record.pod_key),
        node=container.node or "",
        shelf=logs.shelf_of(container),
        about=about(container.application),
        started_at=container.started_at or 0,
        finished_at=container.finished_at,
        has_agent=container.has_agent,
        is_first=not copy.is_ordered,
        is_inherited=copy.is_inherited,
    )
