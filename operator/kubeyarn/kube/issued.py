"""Stores who got each application id that is not used yet, so that after a restart it is still theirs alone."""

import asyncio
import gzip
from base64 import b64decode, b64encode

import orjson

from kubeyarn.api.model import Json
from kubeyarn.core.ids import ApplicationId
from kubeyarn.core.issuer import Issuer
from kubeyarn.kube import kinds
from kubeyarn.kube.client import Client

NAME, _FILE = "kubeyarn-ids", "unused.json.gz"


class Issued:
    def __init__(self, client: Client, home: str, issuer: Issuer) -> None:
        self._client = client
        self._home = home
        self._issuer = issuer
        self._body: Json | None = None
        self._writing = asyncio.Lock()
        self._asked = self._stored = 0

    async def load(self) -> None:
        if body := await self._client.get(kinds.CONFIG_MAP, self._home, NAME):
            unused = orjson.loads(gzip.decompress(b64decode(body["binaryData"][_FILE])))
            self._issuer.restore({user: map(ApplicationId.parse, ids) for user, ids in unused.items()})

    async def store(self) -> None:
        """All who call during one write share the next."""
        self._asked = mine = self._asked + 1
        async with self._writing:
            if self._stored >= mine:
                return
            # After a failure it is read again, since the write may have taken effect.
            body, self._body = self._body or await self._client.get(kinds.CONFIG_MAP, self._home, NAME), None
            asked, unused = self._asked, {user: list(map(str, ids)) for user, ids in self._issuer.unused.items()}
            data = {"binaryData": {_FILE: b64encode(gzip.compress(orjson.dumps(unused), 1)).decode()}}
            if body is None:
                metadata = {"namespace": self._home, "name": NAME}
                self._body = await self._client.create(kinds.CONFIG_MAP, {"metadata": metadata} | data)
            else:
                self._body = await self._client.replace(kinds.CONFIG_MAP, body | data)
            self._stored = asked
