"""A command's connections to the Kubernetes API and to the operator's web port."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

import aiohttp
from yarl import URL

from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.hadoop import tunnel
from kubeyarn.hadoop.proto.records_pb2 import DelegationIdentifier
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.backend.tokens import request_token
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client
from kubeyarn.kube.client.connection import Connection, StartError

# This is the shortest lifetime that the API server accepts in a request for a token.
TOKEN_SECONDS = 600
_ID = re.compile("(?:application_|appattempt_|job_|container_(?:e[0-9]+_)?)([0-9]{1,19})_([0-9]{1,19})[0-9_]*")
_KIND = re.compile(r"(?:yapp|yarnapplications?)(?:\.kubeyarn\.io)?/")


def id_in(target: str) -> ApplicationId | None:
    """Gives the application that an application, attempt, job or container id belongs to, or None for a name."""
    found = _ID.fullmatch(target.strip())
    return ApplicationId(int(found[1]), int(found[2])) if found else None


def resource_name_in(target: str) -> str:
    """Gives a name without the kind that kubectl puts before it."""
    return _KIND.sub("", target.strip(), count=1)


class NotFound(StartError):
    """The application or log that the user named does not exist."""


class Session:
    """Finds applications through the Kubernetes API, and calls the operator's web port with a short-lived token."""

    def __init__(
        self, client: Client, namespace: str, home: str, web: aiohttp.ClientSession, url: Callable[[bool], str]
    ) -> None:
        """`url` gives the web port's URL, from whether that has TLS. The operator says so with each token."""
        self.client, self.namespace = client, namespace
        self._home, self._web, self._url = home, web, url
        self._is_tls = False
        self._token, self._expiry, self._renewing = "", 0.0, asyncio.Lock()

    async def every(self, kind: kinds.Kind, namespace: str | None, fields: str = "") -> list[Json]:
        """Lists all objects of a kind that match a field selector. A namespace of None means every namespace."""
        return [
            each
            async for page in self.client.pages(kind, namespace, {"fieldSelector": fields})
            for each in page["items"]
        ]

    async def application(self, target: str) -> Json:
        """Finds a YarnApplication by its resource name, its YARN name or an id.

        An id is searched for in every namespace, or only in the user's own if they may not list them all.
        """
        if (identity := id_in(target)) is None:
            name = resource_name_in(target)
            if name and (body := await self.client.get(kinds.APPLICATION, self.namespace, name)):
                return body
            every = await self.every(kinds.APPLICATION, self.namespace)
            if named := [each for each in every if each["spec"].get("applicationName") == target]:
                if len(named) > 1:
                    raise StartError(f"{len(named)} applications are called {target!r}; name one by its id")
                return named[0]
            raise NotFound(
                f'there is no application {name!r} in namespace "{self.namespace}"; kubeyarn apps -A lists them'
            )
        fields, where = f"status.applicationId={identity}", "any namespace"
        try:
            found = await self.every(kinds.APPLICATION, None, fields)
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            found, where = await self.every(kinds.APPLICATION, self.namespace, fields), f'namespace "{self.namespace}"'
        if not found:
            raise NotFound(f"there is no {identity} in {where}")
        return found[0]

    async def containers(self, application: Json) -> list[Json]:
        """Lists an application's YarnContainers, without those of an earlier application of the same name."""
        metadata = application["metadata"]
        found = await self.every(kinds.CONTAINER, metadata["namespace"], f"spec.application={metadata['name']}")
        own = [each for each in found if each.get("status", {}).get("applicationUid") == metadata["uid"]]
        return sorted(own, key=lambda each: each["status"].get("containerId", "~"))

    async def new_token(self, seconds: int | None) -> tuple[str, float]:
        """Asks the operator for a token. Gives it as text, with the time at which it expires."""
        answer = await request_token(self.client, self._home, seconds)
        token, self._is_tls = answer.token, answer.addresses.is_web_tls
        return tokens.to_text(token), DelegationIdentifier.FromString(token.identifier).max_date / 1000

    async def token(self) -> str:
        """Gives this session's token, which is renewed shortly before it expires."""
        async with self._renewing:
            if time.time() > self._expiry - TOKEN_SECONDS / 4:
                self._token, self._expiry = await self.new_token(TOKEN_SECONDS)
        return self._token

    @asynccontextmanager
    async def relay(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Sends a request to the web port. An error that comes from elsewhere, such as the API server, is raised."""
        url, timeout = URL(self._url(self._is_tls) + path, encoded=True), aiohttp.ClientTimeout(sock_connect=30)
        try:
            async with self._web.request(
                method, url, headers=headers, data=body, allow_redirects=False, timeout=timeout
            ) as answer:
                if not answer.ok and tunnel.WRAPPED["Content-Type"] not in answer.headers:
                    raise StartError(await _why_unreachable(answer))
                yield answer
        except aiohttp.ClientError as error:
            raise StartError(f"the operator's web port does not answer: {error}") from error

    async def stream(self, path: str) -> AsyncIterator[bytes]:
        """Yields the body of an authenticated GET. An error of the REST API is raised with its message."""
        async with self.relay("GET", path, {tunnel.TOKEN: await self.token(), tunnel.HOST: "localhost"}) as answer:
            if not answer.ok:
                kind = NotFound if answer.status == HTTPStatus.NOT_FOUND else StartError
                raise kind(json.loads(await answer.read())["RemoteException"]["message"])
            async for chunk in answer.content.iter_any():
                yield chunk

    async def get(self, path: str) -> Json:
        try:
            found: Json = json.loads(b"".join([chunk async for chunk in self.stream(path)]))
        except ValueError as error:
            raise StartError(f"what answered {path} is not the operator's web port: it sent no JSON") from error
        return found


async def _why_unreachable(answer: aiohttp.ClientResponse) -> str:
    message = (await answer.json()).get("message") if answer.content_type == "application/json" else answer.reason
    if answer.status == HTTPStatus.FORBIDDEN:
        return f"{message}. Ask to be added to the chart's rpc.tokenSubjects."
    return f"the operator's web port cannot be reached: {message}"


@asynccontextmanager
async def opened(
    kubeconfig: Path | None, context: str | None, namespace: str | None, home: str, url: str | None
) -> AsyncIterator[Session]:
    """Opens a session. Without a `url`, the web port is reached through the API server's proxy for Services."""
    connection = Connection(kubeconfig, context)
    # Kubernetes' credentials go to the API server and nowhere else.
    async with (
        connection.session() as session,
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()) as plain,
    ):

        def web_url(is_tls: bool) -> str:
            service = kinds.SERVICE.path(home, "https:kubeyarn:http" if is_tls else "kubeyarn:http")
            return url.rstrip("/") if url else f"{connection.server}{service}/proxy"

        client = Client(session, connection.server)
        yield Session(client, namespace or connection.namespace, home, plain if url else session, web_url)
