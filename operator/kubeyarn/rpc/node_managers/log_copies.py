"""Copies the logs of containers that have ended on NodeManagers to the log store.

A NodeManager remembers an ended container, and keeps its logs, until it is told that it may forget them. It is told
only after the copy, and lists such containers when it registers. So a restart of the operator loses none.
"""

import asyncio
import logging
import time
from collections import deque
from dataclasses import dataclass
from weakref import WeakSet

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.node_manager import Completed, NodeManager
from kubeyarn.core.records import logs
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.logs.archive import Archive, Full, Unavailable, about
from kubeyarn.logs.node_managers import NodeManagerLogs, Place, Refused, is_output
from kubeyarn.logs.paths import application_folder

log = logging.getLogger(__name__)

# One container's logs are tried for this long, while the log store or its NodeManager cannot be reached.
PATIENCE_SECONDS, RETRY_SECONDS = 600, 2
# A NodeManager's containers are copied one at a time, and this many may wait.
MAX_WAITING = 2000
NODES_AT_ONCE = 8


@dataclass(eq=False)
class _Copy:
    """The copy of one container's logs."""

    application: Application
    place: Place
    completed: Completed
    deadline: float


class LogCopies:
    """Copies the last `most` bytes of each log file, and joins a container's output files to make its console."""

    def __init__(
        self, cluster: Cluster, backend: Backend, source: NodeManagerLogs, archive: Archive, most: int
    ) -> None:
        self._cluster = cluster
        self._backend = backend
        self._source = source
        self._archive = archive
        self._most = most
        self._waiting: dict[NodeManager, deque[_Copy]] = {}
        self._due = asyncio.Queue[NodeManager]()
        self._described = WeakSet[Application]()

    def add(self, manager: NodeManager, container: ContainerId) -> None:
        """Takes a container that has just come into the NodeManager's `completed`."""
        known = manager.completed[container].container
        application = known.application if known else self._cluster.by_id.get(container.attempt.application)
        if application is None:
            return
        place = Place.of(manager, application, container)
        copy = _Copy(application, place, manager.completed[container], time.monotonic() + PATIENCE_SECONDS)
        if manager not in self._waiting:
            self._due.put_nowait(manager)
        waiting = self._waiting.setdefault(manager, deque())
        copy.completed.awaits_logs = True
        application.logs.pending += 1
        if len(waiting) < MAX_WAITING:
            waiting.append(copy)
        else:
            self._end(manager, copy, f"the logs of {MAX_WAITING} other containers wait to be copied from it")

    async def run(self) -> None:
        await asyncio.gather(*(self._work() for _ in range(NODES_AT_ONCE)))

    async def _work(self) -> None:
        """The NodeManagers take turns, and one that fails sits out for a while."""
        while True:
            manager = await self._due.get()
            waiting, pause = self._waiting[manager], 0
            try:
                await self._copy(manager, waiting[0])
                self._end(manager, waiting.popleft(), "")
            except Unavailable as error:
                is_final = isinstance(error, Refused | Full) or not manager.is_registered
                if is_final or time.monotonic() > waiting[0].deadline:
                    self._end(manager, waiting.popleft(), str(error))
                else:
                    pause = RETRY_SECONDS
            except Exception:
                log.exception("Could not copy the logs of %s", waiting[0].place.container)
                self._end(manager, waiting.popleft(), "kubeyarn failed to copy them; its log says why")
            if waiting:
                asyncio.get_running_loop().call_later(pause, self._due.put_nowait, manager)
            else:
                del self._waiting[manager]

    def _end(self, manager: NodeManager, copy: _Copy, failure: str) -> None:
        known, counts = copy.completed.container, copy.application.logs
        copy.completed.awaits_logs = False
        counts.pending -= 1
        if failure and not (known and known.started_at is None):  # One that never started has no logs.
            counts.lost += 1
            self._cluster.metrics.logs_lost += 1
            self._backend.warn_of(manager, "LogsLost", f"The logs of {copy.place.container} were not kept: {failure}")

    async def _copy(self, manager: NodeManager, copy: _Copy) -> None:
        """Copies one container's logs. The store skips what it already has, so a copy may begin again."""
        archive, application, place = self._archive, copy.application, copy.place
        if not manager.is_registered:
            raise Refused("its NodeManager has left")
        folder = f"{application_folder(application)}/{place.container}/{place.host}"
        files = await self._source.files(place)
        console, console_size = f"{folder}/{logs.CONSOLE}", 0
        if application not in self._described:
            await archive.describe(application_folder(application), about(application))
            self._described.add(application)
        for file in files[: logs.MAX_FILES]:
            path, offset = f"{folder}/{logs.kept_name(file.name)}", max(file.size - self._most, 0)
            if not file.size:
                await archive.append(path, 0, b"")
            if is_output(file):
                console_size += offset
            async for piece in self._source.read(place, file, offset):
                await archive.append(path, offset, piece)
                offset += len(piece)
                if is_output(file):
                    await archive.append(console, console_size, piece, position="")
                    console_size += len(piece)
        if len(files) > logs.MAX_FILES:
            note = logs.files_left_out(files[logs.MAX_FILES].name) + "\n"
            await archive.append(f"{folder}/{logs.LEFT_OUT}", 0, note.encode())
        await archive.append(console, console_size, b"")
        await archive.finish(folder)
