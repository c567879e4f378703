"""Reads logs from wherever each now is: the log store, the kubelet, a running container's agent, or a NodeManager.

A container has a console, which is what `kubectl logs` shows, and may have files in its <LOG_DIR>. While it runs, the
kubelet has the first and its agent the others. Both are copied to the log store, which outlives the pod.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from http import HTTPStatus

from kubeyarn.copier.lines import Garbled, Lines
from kubeyarn.copier.section import Section
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.logs import CONSOLE, LogFile, end_notice
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto.own_pb2 import LogPiece
from kubeyarn.logs.archive import Unavailable
from kubeyarn.logs.paths import container_folder, node_folder
from kubeyarn.slices import paced
from kubeyarn.web.backend import WebBackend
from kubeyarn.web.logs.node_managers import OnNodeManager
from kubeyarn.web.refusal import Refusal

UNKNOWN_SIZE = -1
POLL_SECONDS = 0.5
# The last lines of a file are searched for in this many bytes at its end.
TAIL_BYTES = 2**20


def _may_share_console(container: Container) -> bool:
    """Whether its pod's console can have the output of other containers too."""
    return container.has_agent and not container.is_master


def _about(container: Container, name: str = "", offset: int = 0) -> LogPiece:
    """Builds a request to an agent. It names the container, since the pod may have gone on to the next."""
    assert container.id is not None
    return LogPiece(container_id=convert.from_container_id(container.id), name=name, offset=offset)


class Logs:
    """The logs of one application, for the length of one request."""

    def __init__(self, backend: WebBackend, application: Application) -> None:
        self._backend = backend
        self._application = application
        self._containers = {str(each.id): each for each in backend.kube.containers_of(application)}
        self._kept: set[LogFile] = set()
        self._is_store_away = False
        self.trouble = ""  # This says why some files may be missing from a list.

    async def files(self, container: str = "", *, kept: bool = True) -> list[LogFile]:
        """Lists the files of every container, or of one. A running agent is asked only in the second case.

        If `kept` is false, the log store is left out.
        """
        found = defaultdict[str, dict[str, LogFile]](dict)
        async for name, each in paced(self._containers.items()):
            if container in ("", name) and self._backend.kube.has_console(each):
                found[name] = {file.name: file for file in await self._in_log_dir(each)} if container else {}
                console = LogFile(name, node_folder(each), CONSOLE, UNKNOWN_SIZE, each.finished_at or time.time())
                found[name][CONSOLE] = console
        try:
            archive = self._backend.archive
            async for file in paced(await archive.files(self._application, container) if archive and kept else ()):
                if file.is_whole or file.name not in found[file.container]:  # The store lags behind a growing file.
                    found[file.container][file.name] = file
                    self._kept.add(file)
        except Unavailable as error:
            self.trouble, self._is_store_away = str(error), True
        return [
            file
            async for name in paced(sorted(found))
            for file in sorted(found[name].values(), key=lambda file: (file.name != CONSOLE, file.name))
        ]

    async def file(self, container: str, name: str) -> LogFile:
        return self.pick(await self.files(container), container, name)

    def pick(self, files: list[LogFile], container: str, name: str) -> LogFile:
        """Gives the file with this name, or raises an error that says why it is not in the list."""
        if found := next((each for each in files if each.name == name), None):
            return found
        if self.trouble:
            raise Unavailable(self.trouble)
        has = f"it has {', '.join(each.name for each in files)}" if files else "it has not started, or none was kept"
        raise Refusal(HTTPStatus.NOT_FOUND, f"{container} has no log {name[:200]!r}; {has}")

    async def measured(self, file: LogFile) -> LogFile:
        """Gives the file with its size. The kubelet does not report a console's size, so that is read and counted."""
        if file.size != UNKNOWN_SIZE:
            return file
        return file._replace(size=sum([len(chunk) async for chunk in self.read(file)]))

    async def read(self, file: LogFile, start: int = 0, *, follow: bool = False) -> AsyncIterator[bytes]:
        """Reads a file from `start`. Unless it follows the file, it ends at the size that the file was listed with."""
        if self._backend.archive and file in self._kept:
            chunks, position = self._backend.archive.read(self._application, file, start), start
        elif (container := self._containers[file.container]).is_on_node_manager:
            position = 0 if file.name == CONSOLE else start
            chunks = OnNodeManager.of(self._backend, container).read(file.name, position, follow=follow)
        elif file.name == CONSOLE:
            chunks, position = self._growing_console(container, follow=follow), 0
        else:
            chunks, position = self._from_agent(file, start, follow=follow), start
        end = 2**63 if follow or file.size == UNKNOWN_SIZE else file.size
        async with aclosing(chunks):  # type: ignore[type-var]
            async for chunk in chunks:
                if wanted := chunk[max(start - position, 0) : end - position]:
                    yield wanted
                if (position := position + len(chunk)) >= end:
                    return

    async def last_lines(self, file: LogFile, count: int, *, follow: bool) -> AsyncIterator[bytes]:
        container = self._containers[file.container] if file.size == UNKNOWN_SIZE else None
        if container and not (container.is_on_node_manager or _may_share_console(container)):
            return self._backend.kube.console(container, follow=follow, lines=count)
        tail, size = await self.tail(file, TAIL_BYTES)
        length = sum(map(len, tail.splitlines(keepends=True)[-count:])) if count else 0
        return self.read(file._replace(size=size) if file.size == UNKNOWN_SIZE else file, size - length, follow=follow)

    async def tail(self, file: LogFile, most: int) -> tuple[bytes, int]:
        """Gives a file's last bytes and its size. A kubelet is slow, so a console is read only once for both."""
        size, end = max(file.size - most, 0), bytearray()
        async for chunk in self.read(file, size):
            size += len(chunk)
            end += chunk
            del end[:-most]
        return bytes(end), size

    async def _growing_console(self, container: Container, *, follow: bool) -> AsyncIterator[bytes]:
        """Reads a pod's console. The kubelet has only the end of a long one, so the start comes from the log store."""
        archive, log_folder, kube = self._backend.archive, container_folder(container), self._backend.kube
        progress = await archive.progress(log_folder) if archive and not self._is_store_away else None
        position = progress.position if progress else ""
        if not position and not _may_share_console(container):
            async for chunk in kube.console(container, follow=follow):
                yield chunk
            return
        if archive and progress and position:
            async for chunk in archive.read_console(log_folder, progress.offset):
                yield chunk
        lines, since = Lines(position), container.console_since
        section = Section(str(container.id), None if position or since is None else container.started_at)
        try:
            async with aclosing(kube.console(container, follow=follow, since=lines.since or since or 0)) as chunks:
                async for chunk in chunks:
                    lines.take(section.take(chunk), new := bytearray())
                    yield bytes(new)
                    if section.is_over:
                        break
            lines.take(section.rest(), new := bytearray())
            yield bytes(new)
            lines.end()
        except Garbled as error:
            yield end_notice(f"the kubelet says: {error}")

    def _agent_of(self, container: Container) -> Channel:
        assert container.pod.node_id is not None
        address = container.pod.host or container.pod.node_id.host, container.pod.node_id.port
        return Channel(address, self._backend.node_token(container).token)

    async def _in_log_dir(self, container: Container) -> list[LogFile]:
        """Asks a running container's agent, or its NodeManager, for the files in its <LOG_DIR>."""
        if container.is_on_node_manager:
            return await self._on_node_manager(container)
        if container.pod.node_id is None or container.ending:
            return []
        try:
            async with self._agent_of(container) as agent:
                listed = await agent.call(protocols.LOG_FILES, _about(container))
        except YarnError as error:
            self.trouble = f"the agent of {container.id} does not list its files: {error}"
            return []
        name, node = str(container.id), container.node or ""
        return [LogFile(name, node, each.name, each.size, each.changed_at) for each in listed.files]

    async def _on_node_manager(self, container: Container) -> list[LogFile]:
        try:
            return await OnNodeManager.of(self._backend, container).files()
        except Unavailable as error:
            self.trouble = str(error)
            return []

    async def _from_agent(self, file: LogFile, offset: int, *, follow: bool) -> AsyncIterator[bytes]:
        container = self._containers[file.container]
        async with self._agent_of(container) as agent:
            # The agent has the files only until its container has ended, which is no error when following.
            with suppress(YarnError if follow else ()):  # type: ignore[arg-type]
                while True:
                    is_last = not follow or container.ending is not None
                    piece = await agent.call(protocols.LOG_PIECE, _about(container, file.name, offset))
                    offset += len(piece.data)
                    if piece.data:
                        yield piece.data
                    elif is_last:
                        return
                    else:
                        await asyncio.sleep(POLL_SECONDS)
