"""A lean API client that sends and reads plain dicts. Its callers decide what is tried again."""

import asyncio
import logging
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import TypeVar

import aiohttp
import msgspec
import orjson

from kubeyarn.api.model import Json
from kubeyarn.api.values import to_time
from kubeyarn.kube.client.kinds import NODE_MANAGER, POD, QUEUE, Kind
from kubeyarn.kube.client.metadata import FINALIZER, Key, key_of, uid_of

log = logging.getLogger(__name__)
T = TypeVar("T")

PAGE_SIZE = 250
PATIENCE_SECONDS = 300
REQUEST_SECONDS = 30
_TIMEOUT = aiohttp.ClientTimeout(total=REQUEST_SECONDS)
# To fill a page, the API server may go through many objects that the selectors leave out. It gives up after 60 s.
_PAGE_TIMEOUT = aiohttp.ClientTimeout(total=65)
# etcd takes objects of 1.5 MiB, and JSON's escapes can make one six times as long.
_MAX_LINE = 16 * 2**20

METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
MERGE = "application/merge-patch+json"


class _Page(msgspec.Struct):
    """One page of a list, with its items left unparsed until each is needed.

    Parsing a whole page of pods at once would take 20 MB, and block the event loop for a tenth of a second.
    """

    metadata: Json
    items: list[msgspec.Raw] | None = None


def _parse_page(data: bytes) -> Json:
    page = msgspec.json.decode(data, type=_Page)
    return {"metadata": page.metadata, "items": (orjson.loads(memoryview(each)) for each in page.items or ())}


class ApiError(Exception):
    """The API server answered with an error status."""

    def __init__(self, status: int, message: str, continue_token: str | None = None) -> None:
        super().__init__(f"{status}: {message}")
        # When a list's token has expired, the server offers this one. It goes on from the same key, with newer data.
        self.continue_token = continue_token
        self.status = status
        self.message = message

    @property
    def outdated(self) -> bool:
        """Whether the object has changed or gone since the caller read it."""
        return self.status in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND)

    @property
    def is_expired(self) -> bool:
        """Whether a watch cannot go on from the version that it had reached, so that a new list is needed."""
        return self.status in (HTTPStatus.GONE, HTTPStatus.GATEWAY_TIMEOUT)

    @property
    def is_refusal(self) -> bool:
        """Whether the request itself was turned down, so that sending it again would not help."""
        return self.status in (
            HTTPStatus.BAD_REQUEST,
            HTTPStatus.FORBIDDEN,
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            HTTPStatus.UNPROCESSABLE_ENTITY,
        )

    @property
    def over_quota(self) -> bool:
        """Whether a ResourceQuota refused the request. The API server says so only in its message."""
        return "exceeded quota" in self.message or "status unknown for quota" in self.message


class LeaseLost(Exception):
    """This operator is no longer the leader, so it must stop writing and exit."""


# These are the ways in which a request to the API server can fail.
FAILURES = (ApiError, aiohttp.ClientError, TimeoutError)


def is_transient(error: Exception) -> bool:
    """Whether the same request may work in a moment."""
    if isinstance(error, ApiError):
        return error.status >= 500 or error.status in (HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
    return not isinstance(error, aiohttp.ClientSSLError)


def may_still_happen(error: Exception) -> bool:
    """Whether a request that has failed in this way may still take effect."""
    if isinstance(error, ApiError):
        return error.status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
    return not isinstance(error, aiohttp.ClientConnectorError)


def empty_list(kind: Kind, *fields: str) -> tuple[str, dict[str, str]]:
    """Gives the path and the query of a list that has no items.

    It names a namespace that does not exist, because otherwise the API server might read every object to find none.
    """
    query = {"fieldSelector": ",".join(("metadata.name=.", *fields))}
    return kind.path(None if kind in (QUEUE, NODE_MANAGER) else "kubeyarn-none"), query


async def patiently(step: Callable[[], Awaitable[T]]) -> T:
    """Repeats a step while it fails transiently, for up to PATIENCE_SECONDS.

    The operator needs this as it starts: an API server that is itself starting answers 429 until its caches are filled.
    """
    clock = asyncio.get_running_loop().time
    deadline, pause = clock() + PATIENCE_SECONDS, 0.1
    while True:
        try:
            return await step()
        except FAILURES as error:
            if not is_transient(error) or clock() > deadline:
                raise
            log.warning("Waiting for the API server: %r", error)
        await asyncio.sleep((pause := min(2 * pause, 2)) * random.uniform(0.5, 1))


async def _raise_for(response: aiohttp.ClientResponse) -> None:
    if not response.ok:
        is_status = response.content_type == "application/json"
        answer: Json = await response.json() if is_status else {"message": await response.text()}
        message, continue_token = answer.get("message", ""), answer.get("metadata", {}).get("continue")
        # Admission says this with a 403 while it starts, which would read as a lasting refusal.
        is_starting = message.endswith("not yet ready to handle request")
        raise ApiError(HTTPStatus.SERVICE_UNAVAILABLE if is_starting else response.status, message, continue_token)


class Client:
    """Sends requests to one API server. It awaits `before_write` before each write, which may raise LeaseLost."""

    def __init__(
        self, session: aiohttp.ClientSession, server: str, before_write: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        self._session = session
        self._server = server
        self._before_write = before_write
        self.on_write: Callable[[str], None] = lambda path: None

    async def _request(
        self,
        method: str,
        path: str,
        body: object = None,
        content_type: str = "application/json",
        accept: str = "application/json",
        parse: Callable[[bytes], Json] = orjson.loads,
        params: Mapping[str, str] | None = None,
    ) -> Json:
        if method != "GET" and "dryRun" not in (params or ()):
            if self._before_write:
                await self._before_write()
            self.on_write(path)
        data = None if body is None else orjson.dumps(body)
        headers = {"Content-Type": content_type, "Accept": accept}
        timeout = _PAGE_TIMEOUT if parse is _parse_page else _TIMEOUT
        async with self._session.request(
            method, self._server + path, data=data, params=params, headers=headers, timeout=timeout
        ) as response:
            await _raise_for(response)
            try:
                return parse(await response.read())
            except (orjson.JSONDecodeError, msgspec.DecodeError) as error:
                raise ApiError(HTTPStatus.BAD_GATEWAY, f"its answer to {path} is not JSON") from error

    async def version(self) -> Json:
        return await self._request("GET", "/version")

    async def get(self, kind: Kind, namespace: str | None, name: str) -> Json | None:
        """Reads an object, or gives None if it does not exist."""
        try:
            return await self._request("GET", kind.path(namespace, name))
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    async def pages(
        self, kind: Kind, namespace: str | None, selectors: Mapping[str, str], accept: str = "application/json"
    ) -> AsyncIterator[Json]:
        """Lists a kind, a page at a time. The items of a page can be iterated only once.

        A long list can outlive its continue token, and its later pages are then newer than its first.
        """
        params = {**selectors, "limit": str(PAGE_SIZE)}

        async def read() -> Json:
            return await self._request("GET", kind.path(namespace), accept=accept, parse=_parse_page, params=params)

        async def next_page() -> Json:
            try:
                return await read()
            except ApiError as error:
                if not error.continue_token:
                    raise
                params["continue"] = error.continue_token
                return await read()

        page = await next_page()
        yield page
        while token := page["metadata"].get("continue"):
            params["continue"] = token
            yield (page := await patiently(next_page))  # Giving up would waste all the pages before it.

    async def empty_page(self, kind: Kind, *fields: str) -> Json:
        """Makes an empty list, to learn the current resourceVersion and to check that these fields can be selected."""
        path, query = empty_list(kind, *fields)
        return await self._request("GET", path, params=query)

    async def watch(
        self, kind: Kind, namespace: str | None, selectors: Mapping[str, str], since: int, seconds: int
    ) -> AsyncIterator[Json]:
        """Yields the events after the resourceVersion `since`, until the server ends the watch after `seconds`."""
        params = {
            **selectors,
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": str(since),
            "timeoutSeconds": str(seconds),
        }
        timeout = aiohttp.ClientTimeout(total=seconds * 1.5)
        async with self._session.get(self._server + kind.path(namespace), params=params, timeout=timeout) as response:
            await _raise_for(response)
            while line := await response.content.readline(max_line_length=_MAX_LINE):
                event = orjson.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError(event["object"]["code"], event["object"]["message"])
                yield event

    @asynccontextmanager
    async def log(
        self, pod: Key, container: str, *, follow: bool, lines: int | None = None, since: float | None = None
    ) -> AsyncIterator[AsyncIterator[bytes]]:
        """Opens a container's log. With `since` it begins at that time, and each line has its timestamp."""
        params = {"container": container, "follow": str(follow).lower()}
        if lines is not None:
            params["tailLines"] = str(lines)
        if since is not None:
            params |= {"timestamps": "true"} | ({"sinceTime": to_time(since) or ""} if since else {})
        url, timeout = f"{self._server}{POD.path(*pod)}/log", aiohttp.ClientTimeout(sock_read=None if follow else 30)
        async with asyncio.timeout(_TIMEOUT.total):
            response = await self._session.get(url, params=params, timeout=timeout)
        async with response:
            await _raise_for(response)
            yield response.content.iter_chunked(2**16)

    async def create(self, kind: Kind, body: Json, *, is_dry_run: bool = False) -> Json:
        """A dry run stores nothing, and gives the object as admission has left it."""
        body = {"apiVersion": kind.api_version, "kind": kind.name, **body}
        path = kind.path(body["metadata"].get("namespace"))
        # The API server gives up before we do, so nothing is made after REQUEST_SECONDS.
        params = {"fieldValidation": "Strict", "timeout": f"{REQUEST_SECONDS - 5}s"}
        return await self._request("POST", path, body, params=params | ({"dryRun": "All"} if is_dry_run else {}))

    async def replace(self, kind: Kind, body: Json) -> Json:
        """Writes the whole object, but only if its resourceVersion is still that of `body`."""
        return await self._request("PUT", kind.path(*key_of(body)), body)

    async def apply(self, kind: Kind, body: Json, manager: str) -> Json:
        """Makes a server-side apply, which takes over any field that another manager owns."""
        content_type = "application/apply-patch+yaml"
        path = kind.path(*key_of(body))
        return await self._request("PATCH", path, body, content_type, params={"fieldManager": manager, "force": "true"})

    async def set_status(self, kind: Kind, body: Json, status: Json) -> Json:
        """Replaces the status, which is far cheaper for the API server than a patch.

        The spec can be left out. The metadata cannot, because missing labels would lose their field manager.
        """
        sent = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": body["metadata"], "status": status}
        return await self._request("PUT", kind.path(*key_of(body)) + "/status", sent)

    async def set_metadata(self, kind: Kind, body: Json, metadata: Json) -> Json:
        """Merges into the metadata. Lists are replaced whole, so the write carries the resourceVersion."""
        patch = {"metadata": metadata | {"resourceVersion": body["metadata"]["resourceVersion"]}}
        return await self._request("PATCH", kind.path(*key_of(body)), patch, MERGE)

    async def set_spec(self, kind: Kind, body: Json, spec: Json) -> Json:
        """Merges into the spec. The UID keeps the write from reaching a later object of the same name."""
        patch = {"metadata": {"uid": uid_of(body)}, "spec": spec}
        return await self._request("PATCH", kind.path(*key_of(body)), patch, MERGE)

    async def resize(self, kind: Kind, body: Json, containers: list[Json]) -> Json:
        """Changes the resources of these containers of a live pod."""
        patch = {"metadata": {"uid": uid_of(body)}, "spec": {"containers": containers}}
        path = kind.path(*key_of(body)) + "/resize"
        return await self._request("PATCH", path, patch, "application/strategic-merge-patch+json")

    async def lift_finalizer(self, kind: Kind, body: Json) -> Json:
        """Removes our finalizer, and keeps any others."""
        others = [each for each in body["metadata"]["finalizers"] if each != FINALIZER]
        return await self.set_metadata(kind, body, {"finalizers": others})

    async def annotate_named(self, kind: Kind, namespace: str, name: str, annotations: Mapping[str, str]) -> None:
        """Merges into the annotations of whatever has this name. It checks no UID, so never use the name twice."""
        await self._request("PATCH", kind.path(namespace, name), {"metadata": {"annotations": annotations}}, MERGE)

    async def delete_named(self, kind: Kind, namespace: str, name: str) -> None:
        """Deletes whatever has this name, if anything does. It checks no UID, so never use the name twice."""
        try:
            await self._request("DELETE", kind.path(namespace, name))
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    async def delete(self, kind: Kind, body: Json) -> Json | None:
        """Deletes an object. Gives it back if its grace period or a finalizer keeps it, or None if it is gone."""
        options = {"preconditions": {"uid": uid_of(body)}}
        answer = await self._request("DELETE", kind.path(*key_of(body)), options)
        # If another deletion finished it meanwhile, the answer is its last state, with no version.
        return answer if {"deletionTimestamp", "resourceVersion"} <= answer["metadata"].keys() else None
