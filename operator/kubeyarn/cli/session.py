"""A command's way to Kubernetes and to the operator's web port."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Mapping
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

# The least that the API server takes.
TOKEN_SECONDS = 600
_ID = re.compile("(?:application_|appattempt_|job_|container_(?:e[0-9]+_)?)([0-9]{1,19})_([0-9]{1,19})[0-9_]*")
_KIND = re.compile(r"(?:yapp|yarnapplications?)(?:\.kubeyarn\.io)?/")


def id_in(target: str) -> ApplicationId | None:
    found = _ID.fullmatch(target.strip())
    return ApplicationId(int(found[1]), int(found[2])) if found else None


class Missing(StartError): ...


class Session:
    def __init__(self, client: Client, namespace: str, home: str, web: aiohttp.ClientSession, url: str) -> None:
        self.client, self.namespace = client, namespace
        self._home, self._web, self._url = home, web, url
        self._token, self._expiry, self._asking = "", 0.0, asyncio.Lock()

    async def every(self, kind: kinds.Kind, namespace: str | None, fields: str = "") -> list[Json]:
        return [
            each
            async for page in self.client.pages(kind, namespace, {"fieldSelector": fields})
            for each in page["items"]
        ]

    async def application(self, target: str) -> Json:
        """An id is looked for in every namespace, if the user may."""
        if (identity := id_in(target)) is None:
            name = _KIND.sub("", target.strip(), count=1)
            if name and (body := await self.client.get(kinds.APPLICATION, self.namespace, name)):
                return body
            every = await self.every(kinds.APPLICATION, self.namespace)
            if named := [each for each in every if each["spec"].get("applicationName") == target]:
                if len(named) > 1:
                    raise StartError(f"{len(named)} applications are called {target!r}; name one by its id")
                return named[0]
            raise Missing(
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
            raise Missing(
                f"there is no {identity} in {where}; if it was deleted, kubeyarn logs may still have its logs"
            )
        return found[0]

    async def id_of(self, target: str) -> str:
        """An id needs no right in Kubernetes, and outlasts its resource."""
        if identity := id_in(target):
            return str(identity)
        if status := (await self.application(target)).get("status"):
            return str(status["applicationId"])
        raise StartError(f"the operator has not taken {target!r} in yet; see kubeyarn why")

    async def containers(self, application: Json) -> list[Json]:
        metadata = application["metadata"]
        found = await self.every(kinds.CONTAINER, metadata["namespace"], f"spec.application={metadata['name']}")
        own = [each for each in found if each.get("status", {}).get("applicationUid") == metadata["uid"]]
        return sorted(own, key=lambda each: each["status"].get("containerId", "~"))

    async def new_token(self, seconds: int | None) -> tuple[str, float]:
        """And when it expires."""
        token = (await request_token(self.client, self._home, seconds)).token
        return tokens.to_text(token), DelegationIdentifier.FromString(token.identifier).max_date / 1000

    async def token(self) -> str:
        async with self._asking:
            if time.time() > self._expiry - TOKEN_SECONDS / 4:
                self._token, self._expiry = await self.new_token(TOKEN_SECONDS)
        return self._token

    @asynccontextmanager
    async def relay(
        self, method: str, path: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        url, timeout = URL(self._url + path, encoded=True), aiohttp.ClientTimeout(sock_connect=30)
        try:
            async with self._web.request(
                method, url, headers=headers, data=body, allow_redirects=False, timeout=timeout
            ) as answer:
                if not answer.ok and tunnel.WRAPPED["Content-Type"] not in answer.headers:
                    raise StartError(await _why_not_there(answer))
                yield answer
        except aiohttp.ClientError as error:
            raise StartError(f"the operator's web port does not answer: {error}") from error

    async def stream(self, path: str) -> AsyncIterator[bytes]:
        async with self.relay("GET", path, {tunnel.TOKEN: await self.token(), tunnel.HOST: "localhost"}) as answer:
            if not answer.ok:
                kind = Missing if answer.status == HTTPStatus.NOT_FOUND else StartError
                raise kind(json.loads(await answer.read())["RemoteException"]["message"])
            async for chunk in answer.content.iter_any():
                yield chunk

    async def get(self, path: str) -> Json:
        try:
            found: Json = json.loads(b"".join([chunk async for chunk in self.stream(path)]))
        except ValueError as error:
            raise StartError(f"what answered {path} is not the operator's web port: it sent no JSON") from error
        return found


async def _why_not_there(answer: aiohttp.ClientResponse) -> str:
    said = (await answer.json()).get("message") if answer.content_type == "application/json" else answer.reason
    if answer.status == HTTPStatus.FORBIDDEN:
        return f"{said}. Ask to be added to the chart's rpc.tokenSubjects."
    return f"the operator's web port cannot be reached: {said}"


@asynccontextmanager
async def opened(
    kubeconfig: Path | None, context: str | None, namespace: str | None, home: str, url: str | None
) -> AsyncIterator[Session]:
    connection = Connection(kubeconfig, context)
    # Kubernetes' credentials go to the API server and nowhere else.
    async with (
        connection.session() as session,
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()) as plain,
    ):
        through_api = f"{connection.server}{kinds.SERVICE.path(home, 'kubeyarn:http')}/proxy"
        web = (plain, url.rstrip("/")) if url else (session, through_api)
        yield Session(Client(session, connection.server), namespace or connection.namespace, home, *web)
