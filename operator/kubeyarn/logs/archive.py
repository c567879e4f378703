"""The operator's calls to the log store's server."""

import asyncio
import json
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

import aiohttp

from kubeyarn.core import logs
from kubeyarn.core.acls import Access
from kubeyarn.core.application import Application, Profile
from kubeyarn.core.container import Container
from kubeyarn.core.ids import ApplicationId
from kubeyarn.core.logs import LogFile

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=30)
CHUNK = 2**16


class Unavailable(Exception):
    """The logs cannot be had now; the message says why."""


class Full(Unavailable):
    """The application has had its share."""


class Archive:
    def __init__(self, session: aiohttp.ClientSession, address: str, key: bytes) -> None:
        self._session = session
        self._address = address
        self._permit = {"Authorization": f"Bearer {logs.permit(key)}"}

    @asynccontextmanager
    async def _call(
        self, method: str, path: str, body: bytes | AsyncIterable[bytes] | None = None, start: int = 0
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        url, headers = f"http://{self._address}/logs/{path}", self._permit | {"Range": f"bytes={start}-"}
        try:
            async with self._session.request(method, url, data=body, headers=headers, timeout=_TIMEOUT) as answer:
                if not answer.ok and (method, answer.status) != ("HEAD", HTTPStatus.NOT_FOUND):
                    kind = Full if answer.status == HTTPStatus.FORBIDDEN else Unavailable
                    raise kind(f"the log store refused: {(await answer.text())[:1000]}")
                yield answer
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"the log store at {self._address} does not answer: {error!r}") from error

    async def describe(self, application: Application) -> None:
        """What is needed to know who may read the logs, once the application is deleted."""
        profile = application.profile
        about = {"namespace": profile.namespace, "user": profile.user, "name": profile.name, "acls": profile.acls}
        about |= {"queue": application.queue}
        async with self._call("PUT", f"{logs.folder_of(application)}/{logs.ABOUT}", json.dumps(about).encode()):
            pass

    async def has_console(self, container: Container) -> bool:
        async with self._call("HEAD", f"{logs.shelf_of(container)}/{logs.CONSOLE}") as answer:
            return answer.ok

    async def put_console(self, container: Container, chunks: AsyncIterable[bytes]) -> None:
        async with self._call("PUT", f"{logs.shelf_of(container)}/{logs.CONSOLE}", chunks):
            pass

    async def _listing(self, path: str) -> AsyncIterator[tuple[str, int, float]]:
        async with self._call("GET", path) as answer:
            async for line in answer.content:
                yield tuple(json.loads(line))

    async def former(self, identity: ApplicationId) -> list[Application]:
        """Stand-ins for the applications that had this id, the newest first."""
        found = []
        async for path, _, changed_at in self._listing(str(identity)):
            async with self._call("GET", path) as answer:
                about = json.loads(await answer.read())
                acls = {Access(access): acl for access, acl in about["acls"].items()}
                profile = Profile(about["namespace"], about["user"], about["name"], acls=acls)
                found.append(
                    Application(path.split("/")[1], identity, about["queue"], changed_at, profile, removed=True)
                )
        return sorted(found, key=lambda each: -each.submitted_at)

    async def files(self, application: Application, container: str = "") -> list[LogFile]:
        """By container. There can be a great many, so others get their turns."""
        found: list[LogFile] = []
        async for path, size, changed_at in self._listing(f"{logs.folder_of(application)}/{container}".rstrip("/")):
            if len(parts := path.split("/")[2:]) == 3:
                found.append(LogFile._make([*parts, size, changed_at]))
            if len(found) % 100 == 99:
                await asyncio.sleep(0)
        return found

    async def read(self, application: Application, file: LogFile, start: int) -> AsyncIterator[bytes]:
        if start < file.size:
            path = f"{logs.folder_of(application)}/{file.container}/{file.node}/{file.name}"
            async with self._call("GET", path, start=start) as answer:
                async for chunk in answer.content.iter_chunked(CHUNK):
                    yield chunk
