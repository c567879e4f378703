"""Reads the logs that are still on a NodeManager. The container's console is its files, one after another."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from kubeyarn.core.model.container import Container
from kubeyarn.core.records.logs import CONSOLE, LogFile, kept_name
from kubeyarn.logs.archive import Unavailable
from kubeyarn.logs.node_managers import NodeManagerLogs, Place, is_output
from kubeyarn.web.backend import WebBackend

POLL_SECONDS = 1


@dataclass(frozen=True)
class OnNodeManager:
    """The logs of one container. Its files go by the names that they will have in the log store."""

    source: NodeManagerLogs
    place: Place
    container: Container

    @classmethod
    def of(cls, backend: WebBackend, container: Container) -> "OnNodeManager":
        manager = backend.cluster.node_managers.of(container)
        if manager is None or backend.node_manager_logs is None or container.id is None:
            raise Unavailable(f"the NodeManager of {container.id} has just gone")
        return cls(backend.node_manager_logs, Place.of(manager, container.application, container.id), container)

    async def files(self) -> list[LogFile]:
        return [each._replace(name=kept_name(each.name)) for each in await self.source.files(self.place)]

    async def read(self, name: str, start: int, *, follow: bool) -> AsyncIterator[bytes]:
        """Reads one file from `start`, or the whole console."""
        sent = Counter[str]()
        while True:
            is_last = not follow or self.container.ending is not None
            # The files go soon after the container's end, which is no error for a reader who has followed them.
            with suppress(Unavailable if sent and self.container.ending else ()):  # type: ignore[arg-type]
                for file in await self.source.files(self.place):
                    if is_output(file) if name == CONSOLE else kept_name(file.name) == name:
                        async for piece in self.source.read(self.place, file, start + sent[file.name]):
                            sent[file.name] += len(piece)
                            yield piece
            if is_last:
                return
            await asyncio.sleep(POLL_SECONDS)
