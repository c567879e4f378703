"""Stores who got each application id that is not used yet, so that after a restart it is still theirs alone."""

import asyncio
import gzip
from base64 import b64decode, b64encode
from collections.abc import Collection

import orjson

from kubeyarn.api.model import Json
from kubeyarn.core.lifecycle.application_ids import ApplicationIds
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client

NAME, _FILE = "kubeyarn-ids", "unused.json.gz"


class ApplicationIdStore:
    """Keeps the unused ids, by user, in a ConfigMap in the operator's namespace."""

    def __init__(self, client: Client, home: str, ids: ApplicationIds) -> None:
        self._client = client
        self._home = home
        self._ids = ids
        self._body: Json | None = None
        self._writing = asyncio.Lock()
        self._asked = self._stored = 0

    async def load(self, in_use: Collection[ApplicationId]) -> None:
        """Restores the unused ids. Those `in_use` are left out, since they were used after the last write."""
        if body := await self._client.get(kinds.CONFIG_MAP, self._home, NAME):
            unused = orjson.loads(gzip.decompress(b64decode(body["binaryData"][_FILE])))
            for user, ids in unused.items():
                self._ids.restore(user, [each for each in map(ApplicationId.parse, ids) if each not in in_use])

    async def store(self) -> None:
        """Returns once every id given so far is stored. All calls that come during one write share the next write."""
        self._asked = mine = self._asked + 1
        async with self._writing:
            if self._stored >= mine:
                return
            body = self._body or await self._client.get(kinds.CONFIG_MAP, self._home, NAME)
            self._body = None  # If the write fails it may still have taken effect, so the next one has to read first.
            asked, unused = self._asked, {user: list(map(str, ids)) for user, ids in self._ids.unused.items()}
            data = {"binaryData": {_FILE: b64encode(gzip.compress(orjson.dumps(unused), 1)).decode()}}
            if body is None:
                metadata = {"namespace": self._home, "name": NAME}
                self._body = await self._client.create(kinds.CONFIG_MAP, {"metadata": metadata} | data)
            else:
                self._body = await self._client.replace(kinds.CONFIG_MAP, body | data)
            self._stored = asked
