"""The newest known copy of each object of one kind, whether it came by watch, list, read or write."""

import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable

from kubeyarn.api.model import Json
from kubeyarn.kube.client.api import ApiError, Client
from kubeyarn.kube.client.kinds import POD, Kind
from kubeyarn.kube.client.metadata import Key, is_deleting, is_retired, key_of, uid_of, version_of
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

# Longer than any list or watch can lag, so that neither brings a deleted object back.
TOMBSTONE_SECONDS = 900

Listener = Callable[[Json | None, Json | None], None]


def without_bookkeeping(body: Json) -> Json:
    metadata = {name: value for name, value in body["metadata"].items() if name != "managedFields"}
    return {**body, "metadata": metadata}


class _Tombstones:
    """The UIDs of what was deleted lately. There can be 100,000, so each is only a hash, in a set for its period."""

    PERIOD_SECONDS = TOMBSTONE_SECONDS / 3

    def __init__(self) -> None:
        self._periods: deque[set[int]] = deque([set()], maxlen=4)
        self._began = time.monotonic()

    def __contains__(self, uid: str) -> bool:
        return any(hash(uid) in each for each in self._periods)

    def add(self, uid: str) -> None:
        if time.monotonic() - self._began > self.PERIOD_SECONDS:
            self._periods.append(set())
            self._began = time.monotonic()
        self._periods[-1].add(hash(uid))

    def discard(self, uid: str) -> None:
        for each in self._periods:
            each.discard(hash(uid))


class Informer:
    def __init__(self, client: Client, kind: Kind, slim: Callable[[Json], Json] = without_bookkeeping) -> None:
        self.client = client
        self.kind = kind
        self.slim = slim
        self.objects: dict[Key, Json] = {}
        self.listener: Listener = lambda old, new: None
        self._untold: set[Key] = set()
        self._tombstones = _Tombstones()

    async def listen(self, listener: Listener) -> None:
        """Tells the listener of all that is known, oldest first, and from then on of each change."""
        self.listener, self._untold = listener, set(self.objects)
        oldest_first = sorted(self.objects.values(), key=lambda each: each["metadata"].get("creationTimestamp", ""))
        async for body in sliced(oldest_first):
            if key_of(body) in self._untold:
                self._tell(None, body)
        self._untold = set()  # An emptied set keeps its memory.

    def get(self, key: Key, uid: str) -> Json | None:
        body = self.objects.get(key)
        return body if body is not None and uid_of(body) == uid else None

    def take(self, body: Json) -> None:
        """Takes an object as the API server sent it, unless it is no newer than the one that is known."""
        old = self.objects.get(key_of(body))
        if uid_of(body) in self._tombstones or (old is not None and version_of(old) >= version_of(body)):
            return
        if old is not None and (uid_of(old) != uid_of(body) or is_retired(body)):
            self.drop(old)
        if not is_retired(body):
            self.put(self.slim(body))

    def put(self, body: Json) -> None:
        """Sets what is kept of an object."""
        old, self.objects[key_of(body)] = self.objects.get(key_of(body)), body
        self._tell(old, body)

    def drop(self, body: Json) -> None:
        self._tombstones.add(uid_of(body))
        if old := self.get(key_of(body), uid_of(body)):
            del self.objects[key_of(body)]
            self._tell(old, None)

    async def read(self, key: Key) -> Json | None:
        """Reads the object itself, for decisions that a lagging watch must not make. Gives it whole, retired or not."""
        before = self.objects.get(key)
        body = await self.client.get(self.kind, *key)
        if body is not None:
            if self.kind is POD:  # Their watch also reports as deleted what has only left its label selector.
                self._tombstones.discard(uid_of(body))
            self.take(body)
        elif before is not None:
            self.drop(before)
        return body

    async def read_whole(self, key: Key) -> Json | None:
        """Like `read`, but None too if the mirror has a newer one by then, or does not keep it."""
        body = await self.read(key)
        known = body and self.get(key, uid_of(body))
        return without_bookkeeping(body) if body and known and version_of(known) == version_of(body) else None

    async def refresh(self, key: Key) -> Json | None:
        """Like `read`, but gives the mirror's own copy."""
        await self.read(key)
        return self.objects.get(key)

    async def create(self, body: Json) -> None:
        await self._write(body, self.client.create(self.kind, body))

    async def set_status(self, body: Json, status: Json) -> None:
        await self._write(body, self.client.set_status(self.kind, body, status))

    async def set_metadata(self, body: Json, metadata: Json) -> None:
        await self._write(body, self.client.set_metadata(self.kind, body, metadata))

    async def set_spec(self, body: Json, spec: Json) -> None:
        await self._write(body, self.client.set_spec(self.kind, body, spec))

    async def resize(self, body: Json, container: Json) -> None:
        await self._write(body, self.client.resize(self.kind, body, container))

    async def lift_finalizer(self, body: Json) -> None:
        await self._write(body, self.client.lift_finalizer(self.kind, body))
        metadata = body["metadata"]
        if is_deleting(body) and len(metadata["finalizers"]) == 1 and not metadata.get("deletionGracePeriodSeconds"):
            self.drop(body)

    async def delete(self, body: Json) -> None:
        await self._write(body, self.client.delete(self.kind, body))

    async def _write(self, body: Json, request: Awaitable[Json | None]) -> None:
        try:
            answer = await request
        except ApiError as error:
            if error.outdated:
                await self.refresh(key_of(body))
            raise
        if answer is None:
            self.drop(body)
        else:
            self.take(answer)

    def _tell(self, old: Json | None, new: Json | None) -> None:
        if (key := key_of(new or old or {})) in self._untold:  # It changed before `listen` came to it.
            self._untold.remove(key)
            old = None
        try:
            if old or new:
                self.listener(old, new)
        except Exception:
            # One object that we cannot digest must not stop the watch that all tenants share.
            log.exception("Could not take in %s %s", self.kind.name, key)
