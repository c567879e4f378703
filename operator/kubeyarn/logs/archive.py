"""The client with which the operator and the copier call the log store's server."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlencode

import aiohttp

from kubeyarn import tls
from kubeyarn.core.model.application import Application, Profile
from kubeyarn.core.records import logs
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.core.records.logs import LogFile
from kubeyarn.logs.parts import POSITION
from kubeyarn.logs.paths import application_folder

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=30)
CHUNK = 2**16


class Unavailable(Exception):
    """The log store cannot serve this call now. The message says why."""


class Full(Unavailable):
    """This is more than the store takes, so there is no use in trying again."""


class Progress(NamedTuple):
    """How much of one container's logs the store has."""

    offset: int  # The console is stored up to this byte.
    position: str  # The copier goes on from here in the kubelet's log.
    has_console: bool  # The console is complete.
    has_files: bool  # The agent has sent all its files.


def about(application: Application) -> str:
    """Gives the text of about.json, which says who may read the logs after the application is deleted."""
    profile = application.profile
    fields = {"namespace": profile.namespace, "user": profile.user, "name": profile.name, "acls": profile.acls}
    return json.dumps(fields | {"queue": application.queue})


class Archive:
    """Reads and writes the log store over HTTP. A call that fails raises Unavailable."""

    def __init__(
        self, session: aiohttp.ClientSession, address: str, upload_token: str, authority: Callable[[], str] = lambda: ""
    ) -> None:
        """`authority` gives the certificates to trust for the server now, or "" if that has no TLS."""
        self._session = session
        self.address, self.upload_token, self.authority = address, upload_token, authority

    def _call(
        self, method: str, path: str, body: bytes | None = None, more: Mapping[str, str] | None = None
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        return self._request(method, f"/logs/{path}", body, more)

    @asynccontextmanager
    async def _request(
        self, method: str, path: str, body: bytes | None = None, more: Mapping[str, str] | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        context = tls.trusting(authority) if (authority := self.authority()) else None
        url = f"{'https' if context else 'http'}://{self.address}{path}"
        headers = {"Authorization": f"Bearer {self.upload_token}", **(more or {})}
        try:
            async with self._session.request(
                method, url, data=body, headers=headers, timeout=_TIMEOUT, ssl=context or True
            ) as answer:
                if not answer.ok:
                    kind = Full if answer.status == HTTPStatus.FORBIDDEN else Unavailable
                    raise kind(f"the log store refused: {(await answer.text())[:1000]}")
                yield answer
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"the log store at {self.address} does not answer: {error!r}") from error

    async def post(self, path: str, body: bytes) -> bytes:
        """Calls the history store, which is in the same server."""
        async with self._request("POST", path, body) as answer:
            return await answer.read()

    async def describe(self, folder: str, about: str) -> None:
        """Stores an application's about.json."""
        async with self._call("PUT", f"{folder}/{logs.ABOUT}", about.encode()):
            pass

    async def progress(self, log_folder: str) -> Progress:
        async with self._call("GET", f"{log_folder.rpartition('/')[0]}/{POSITION}") as answer:
            return Progress(**await answer.json())

    async def append(self, file: str, offset: int, piece: bytes, position: str | None = None) -> None:
        """Appends a piece to a log. Each piece of a console but the last has the `position` to go on from."""
        query = "" if position is None else f"?{urlencode({'position': position})}"
        async with self._call("PATCH", file + query, piece, {logs.OFFSET: str(offset)}):
            pass

    async def finish(self, log_folder: str) -> None:
        """Marks that a container's files are all there."""
        async with self._call("PUT", f"{log_folder}/{logs.FINISHED}"):
            pass

    async def _listing(self, path: str) -> AsyncIterator[tuple[str, int, float, bool]]:
        """Yields the path, size and time of each file under this path, and whether the file is complete."""
        async with self._call("GET", path) as answer:
            async for line in answer.content:
                yield tuple(json.loads(line))

    async def former(self, identity: ApplicationId) -> list[Application]:
        """Rebuilds stand-ins for the applications that had this id from their about.json, the newest first."""
        found = []
        async for path, _, changed_at, _ in self._listing(str(identity)):
            async with self._call("GET", path) as answer:
                fields = json.loads(await answer.read())
                acls = {Access(access): acl for access, acl in fields["acls"].items()}
                profile = Profile(namespace=fields["namespace"], user=fields["user"], name=fields["name"], acls=acls)
                found.append(
                    Application(path.split("/")[1], identity, fields["queue"], changed_at, profile, removed=True)
                )
        return sorted(found, key=lambda each: -each.submitted_at)

    async def files(self, application: Application, container: str = "") -> list[LogFile]:
        """Lists the files by container. There can be a great many, so it lets other tasks run in between."""
        found: list[LogFile] = []
        async for path, *rest in self._listing(f"{application_folder(application)}/{container}".rstrip("/")):
            if len(parts := path.split("/")[2:]) == 3:
                found.append(LogFile._make([*parts, *rest]))
            if len(found) % 100 == 99:
                await asyncio.sleep(0)
        return found

    async def read(self, application: Application, file: LogFile, start: int) -> AsyncIterator[bytes]:
        if start < file.size:
            path = f"{application_folder(application)}/{file.container}/{file.node}/{file.name}"
            async with self._call("GET", path, more={"Range": f"bytes={start}-"}) as answer:
                async for chunk in answer.content.iter_chunked(CHUNK):
                    yield chunk

    async def read_console(self, log_folder: str, end: int) -> AsyncIterator[bytes]:
        """Reads a console that is still being copied, up to the offset that `progress` gave."""
        async with self._call("GET", f"{log_folder}/{logs.CONSOLE}?end={end}") as answer:
            async for chunk in answer.content.iter_chunked(CHUNK):
                yield chunk
