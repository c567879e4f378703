"""Stores when each of the ResourceManager's delegation tokens expires, so that a restart neither ends nor revives one.

Each has an empty Secret in the operator's namespace. That is named after a hash of its identifier, and has no password.
"""

import asyncio
import hashlib
import logging
import time
from collections import Counter
from typing import NamedTuple
from weakref import WeakValueDictionary

from kubeyarn.api import GROUP
from kubeyarn.hadoop.errors import InvalidToken, YarnError
from kubeyarn.kube.backend.errors import as_yarn_errors
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import METADATA_ONLY, REQUEST_SECONDS, Client
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

MAX_TOKENS, MAX_FOR_AN_OWNER = 20_000, 2000
_LABEL, _OWNER, _EXPIRY = (f"{GROUP}/{name}" for name in ("delegation-token", "owner", "expiry"))


class _Record(NamedTuple):
    """What is stored of one token."""

    owner: str
    expiry: float


def _name(identifier: bytes) -> str:
    return f"delegation-token-{hashlib.sha256(identifier).hexdigest()[:40]}"


class DelegationTokenStore:
    """Knows the tokens that are neither cancelled nor expired. Failures come as YarnErrors."""

    def __init__(self, client: Client, home: str) -> None:
        self._client = client
        self._home = home
        self._records: dict[str, _Record] = {}
        self._counts: Counter[str] = Counter()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def load(self) -> None:
        async for page in self._client.pages(kinds.SECRET, self._home, {"labelSelector": _LABEL}, METADATA_ONLY):
            for metadata in (each["metadata"] for each in page["items"]):
                annotations = metadata["annotations"]
                self._records[metadata["name"]] = _Record(annotations[_OWNER], float(annotations[_EXPIRY]))
        self._counts = Counter(each.owner for each in self._records.values())

    def check(self, identifier: bytes) -> None:
        """Raises InvalidToken unless the token is stored and has not expired."""
        if (record := self._records.get(_name(identifier))) is None or record.expiry <= time.time():
            raise InvalidToken("the delegation token was cancelled or has expired, or is from another cluster")

    async def add(self, identifier: bytes, owner: str, expiry: float) -> None:
        if len(self._records) >= MAX_TOKENS or self._counts[owner] >= MAX_FOR_AN_OWNER:
            raise YarnError(
                f"a user may have {MAX_FOR_AN_OWNER} delegation tokens, and all users {MAX_TOKENS}; cancel some"
            )
        # It is counted first. A write that fails may still take effect, and a sweep removes it once that time is past.
        self._records[name := _name(identifier)] = _Record(owner, expiry)
        self._counts[owner] += 1
        try:
            await self._create(name, self._records[name])
        except BaseException:
            self._records[name] = _Record(owner, time.time() + REQUEST_SECONDS)
            raise

    async def extend(self, identifier: bytes, expiry: float) -> None:
        # The lock keeps this from bringing back a token that is being cancelled. A late patch cannot make a Secret.
        async with self._locks.setdefault(name := _name(identifier), asyncio.Lock()):
            self.check(identifier)
            async with as_yarn_errors():
                await self._client.annotate_named(kinds.SECRET, self._home, name, {_EXPIRY: str(expiry)})
            self._records[name] = self._records[name]._replace(expiry=expiry)

    async def remove(self, identifier: bytes) -> None:
        async with self._locks.setdefault(name := _name(identifier), asyncio.Lock()):
            self.check(identifier)
            await self._delete(name)

    async def keep_sweeping(self, period: float) -> None:
        """Removes the tokens that have expired."""
        while True:
            await asyncio.sleep(period)
            try:
                async for name in sliced(list(self._records)):
                    async with self._locks.setdefault(name, asyncio.Lock()):
                        if (record := self._records.get(name)) and record.expiry <= time.time():
                            await self._delete(name)
            except YarnError as error:
                log.warning("Could not remove an expired delegation token: %s", error)

    async def _create(self, name: str, record: _Record) -> None:
        annotations = {_OWNER: record.owner, _EXPIRY: str(record.expiry)}
        metadata = {"namespace": self._home, "name": name, "labels": {_LABEL: "true"}, "annotations": annotations}
        async with as_yarn_errors():
            await self._client.create(kinds.SECRET, {"metadata": metadata})

    async def _delete(self, name: str) -> None:
        async with as_yarn_errors():
            await self._client.delete_named(kinds.SECRET, self._home, name)
        self._counts -= Counter([self._records.pop(name).owner])
