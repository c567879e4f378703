"""Keeps the groups of users who have too many for a token. Such a token names a Secret that has them instead.

A Secret serves all the tokens that one user gets in a day with the same groups, and goes when the last has expired.
"""

import asyncio
import base64
import hashlib
import logging
import time
from http import HTTPStatus
from typing import NamedTuple

from kubeyarn.api import GROUP
from kubeyarn.hadoop.errors import InvalidToken, YarnError
from kubeyarn.hadoop.proto.own_pb2 import Claims
from kubeyarn.kube.backend.errors import as_yarn_errors
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import ApiError, Client

log = logging.getLogger(__name__)

MAX_GROUPS, MAX_BYTES = 2000, 256 * 1024
# These bound the Secrets, and the memory that their copies take.
MAX_FOR_A_USER, MAX_TOTAL_BYTES = 100, 128 * 2**20
_DAY = 86_400
_LABEL, _OWNER, _EXPIRY = (f"{GROUP}/{name}" for name in ("claims", "owner", "expiry"))


class _Record(NamedTuple):
    """What one Secret holds. `claims` is a serialized Claims that has only the groups."""

    owner: str
    expiry: float
    claims: bytes


class ClaimStore:
    """Has all such Secrets in memory, since each call with a token needs its groups. Failures come as YarnErrors."""

    def __init__(self, client: Client, home: str) -> None:
        self._client, self._home = client, home
        self._records: dict[str, _Record] = {}
        self._unconfirmed: set[str] = set()  # The API server has not yet said that these Secrets exist.

    async def load(self) -> None:
        async for page in self._client.pages(kinds.SECRET, self._home, {"labelSelector": _LABEL}):
            for each in page["items"]:
                noted, claims = each["metadata"]["annotations"], base64.b64decode(each["data"]["claims"])
                self._records[each["metadata"]["name"]] = _Record(noted[_OWNER], float(noted[_EXPIRY]), claims)

    async def shortened(self, user: str, claims: Claims, seconds: int) -> Claims:
        """Stores the groups for at least this long, and gives the claims without them.

        The rest of the identity stays in the token, since `extra` may differ for each of a user's credentials.
        """
        identity = Claims(groups=claims.groups).SerializeToString()
        if len(claims.groups) > MAX_GROUPS or len(identity) > MAX_BYTES:
            raise YarnError(f"a user may have {MAX_GROUPS} groups, with {MAX_BYTES // 1024} KiB of names in all")
        record = _Record(user, ((time.time() + seconds) // _DAY + 2) * _DAY, identity)
        name = f"claims-{hashlib.sha256(repr(record).encode()).hexdigest()[:40]}"
        if name not in self._records:
            self._add(name, record)
        if name in self._unconfirmed:
            await self._write(name, record)
        short = Claims(stored=name)
        short.MergeFrom(claims)
        short.ClearField("groups")
        return short

    def restore(self, claims: Claims) -> None:
        """Puts back what `shortened` took out."""
        if (record := self._records.get(claims.stored)) is None:
            raise InvalidToken("the token's groups are no longer stored; run kubeyarn env again")
        claims.MergeFromString(record.claims)

    async def keep_sweeping(self, period: float) -> None:
        """Removes the Secrets whose tokens have all expired."""
        while True:
            await asyncio.sleep(period)
            try:
                for name in [name for name, each in self._records.items() if each.expiry < time.time()]:
                    await self._delete(name)
            except YarnError as error:
                log.warning("Could not remove the groups of an expired token: %s", error)

    def _add(self, name: str, record: _Record) -> None:
        """Counts a Secret before it is written. A write that fails may still take effect, and must be swept too."""
        records = self._records.values()
        if sum(each.owner == record.owner for each in records) >= MAX_FOR_A_USER:
            raise YarnError(f"your unexpired tokens have {MAX_FOR_A_USER} different sets of groups; try tomorrow")
        if sum(len(each.claims) for each in records) + len(record.claims) > MAX_TOTAL_BYTES:
            raise YarnError(
                f"the groups of all unexpired tokens take {MAX_TOTAL_BYTES // 2**20} MiB; lower tokenSeconds"
            )
        self._records[name] = record
        self._unconfirmed.add(name)

    async def _write(self, name: str, record: _Record) -> None:
        annotations = {_OWNER: record.owner, _EXPIRY: str(record.expiry)}
        metadata = {"namespace": self._home, "name": name, "labels": {_LABEL: "true"}, "annotations": annotations}
        async with as_yarn_errors():
            try:
                data = {"claims": base64.b64encode(record.claims).decode()}
                await self._client.create(kinds.SECRET, {"metadata": metadata, "data": data})
            except ApiError as error:
                if error.status != HTTPStatus.CONFLICT:  # After a conflict, an earlier try has made the same Secret.
                    raise
        self._unconfirmed.discard(name)

    async def _delete(self, name: str) -> None:
        async with as_yarn_errors():
            await self._client.delete_named(kinds.SECRET, self._home, name)
        del self._records[name]
        self._unconfirmed.discard(name)
