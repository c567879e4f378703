"""Reads containers' logs from the web server of a stock NodeManager."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote

import aiohttp
import orjson
from yarl import URL

from kubeyarn import tls
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.node_manager import NodeManager
from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.core.records.logs import PIECE, LogFile
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.logs.archive import Unavailable
from kubeyarn.text import inert

MAX_LISTING, MAX_HEADING_LINES = 2**20, 10
# A NodeManager sends only the first or the last bytes of a file, so this much more is asked for, in case it has grown.
SLACK = 2**16
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=30)
# The NodeManager writes these itself, to help with a launch that has failed.
_NOT_OUTPUT = "launch_container.sh", "directory.info"


class Refused(Unavailable):
    """The NodeManager has answered, and trying again would not help."""


class Place(NamedTuple):
    """Where one container's logs are, and whose they are."""

    host: str
    server: NodeId
    user: str
    container: ContainerId

    @classmethod
    def of(cls, manager: NodeManager, application: Application, container: ContainerId) -> "Place":
        assert manager.registration is not None
        own = manager.registration
        return cls(own.node_id.host, NodeId(own.address, own.http_port), application.profile.user_name, container)


def is_output(file: LogFile) -> bool:
    """Whether the container has written this file, which makes it part of its console."""
    return file.name not in _NOT_OUTPUT


def files_in(listing: bytes) -> dict[str, int]:
    """Gives the size of each file in a NodeManager's listing, with what came before the launch first."""

    def entries(value: object) -> list[Any]:
        """Older versions write a list of one entry as that entry."""
        return value if isinstance(value, list) else [value] if value else []

    try:
        answer = orjson.loads(listing)
        infos = answer.get("containerLogsInfoes", answer)  # Hadoop 3.5 has this wrapper.
        local = (each for each in entries(infos["containerLogsInfo"]) if each["logAggregationType"] == "LOCAL")
        found = {
            str(file["fileName"]): int(file["fileSize"])
            for each in local
            for file in entries(each.get("containerLogInfo"))
        }
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        raise Refused(f"its list of logs cannot be read: {error!r}") from error
    names = sorted(found, key=lambda name: (not name.startswith("prelaunch."), name))
    return {name: max(found[name], 0) for name in names}


@dataclass(frozen=True)
class NodeManagerLogs:
    """Lists and reads logs over a NodeManager's REST API. A call that fails raises Unavailable."""

    session: aiohttp.ClientSession
    authority: str  # These certificates are trusted for HTTPS. If it is empty, NodeManagers have plain HTTP.
    negotiate: Callable[[str], Awaitable[str]] | None  # With Kerberos, it gives the SPNEGO header for a host.

    async def files(self, place: Place) -> list[LogFile]:
        async with self._get(place, "", {}) as answer:
            listing = await _up_to(answer, MAX_LISTING)
        return [LogFile(str(place.container), place.host, *each, time.time()) for each in files_in(listing).items()]

    async def read(self, place: Place, file: LogFile, start: int) -> AsyncIterator[bytes]:
        """Reads a file from `start` to the size that it was listed with, in pieces of at most PIECE bytes."""
        length = file.size
        while start < file.size:
            asked = length - start + SLACK
            async with self._get(place, f"/{quote(file.name, safe='')}", {"size": str(-asked)}) as answer:
                length = await _length_in_heading(answer)
                if (first := max(length - asked, 0)) > start:
                    continue
                await answer.content.readexactly(min(start, length) - first)
                for offset in range(start, end := min(file.size, length), PIECE):
                    yield await answer.content.readexactly(min(end - offset, PIECE))
                return

    @asynccontextmanager
    async def _get(self, place: Place, path: str, query: Mapping[str, str]) -> AsyncIterator[aiohttp.ClientResponse]:
        scheme = "https" if self.authority else "http"
        url = URL(f"{scheme}://{place.server}/ws/v1/node/containers/{place.container}/logs{path}", encoded=True)
        headers = {"Accept": "application/json, text/plain", "Host": str(NodeId(place.host, place.server.port))}
        try:
            # Only a server that asks for SPNEGO need have a principal.
            for _ in range(2):
                async with self.session.get(
                    url.with_query({**query, "user.name": place.user}),
                    headers=headers,
                    allow_redirects=False,
                    timeout=_TIMEOUT,
                    ssl=tls.trusting(self.authority) if self.authority else True,
                    server_hostname=place.host if self.authority else None,
                ) as answer:
                    if answer.status == HTTPStatus.OK:
                        yield answer
                        return
                    why = inert((await _up_to(answer, 500)).decode(errors="replace"))
                if answer.status != HTTPStatus.UNAUTHORIZED or not self.negotiate:
                    break
                headers["Authorization"] = await self.negotiate(place.host)
        except (aiohttp.ClientError, TimeoutError, EOFError, YarnError) as error:
            raise Unavailable(f"the NodeManager at {url.origin()} does not give its logs: {error!r}") from error
        raise Refused(f"the NodeManager at {url.origin()} answered {answer.status}: {why}")


async def _up_to(answer: aiohttp.ClientResponse, most: int) -> bytes:
    try:
        return await answer.content.readexactly(most)
    except asyncio.IncompleteReadError as error:
        return error.partial


async def _length_in_heading(answer: aiohttp.ClientResponse) -> int:
    """Reads the lines that come before a log, and gives the size that the whole file has now."""
    heading = b""
    try:
        for _ in range(MAX_HEADING_LINES):
            heading += await answer.content.readline()
            if found := re.search(rb"\nLogLength:([0-9]{1,18})\nLogContents:\n\Z", heading):
                return int(found[1])
    except aiohttp.http_exceptions.LineTooLong:
        pass
    raise Refused("what the NodeManager sent is not a log")
