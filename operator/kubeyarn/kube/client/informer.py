"""An informer caches the objects of one kind, and calls a listener for each change.

A copy of an object can come from a watch, a list, a read, or the answer to a write, and these can overtake each other.
The informer keeps the copy with the highest resourceVersion. So a controller sees its own write at once, and never sees
an object go back in time. Deleted UIDs are remembered for a while, so that a late copy cannot bring an object back.
"""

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

# A deleted UID is remembered for longer than any list or watch can lag.
TOMBSTONE_SECONDS = 900

# It gets the old and the new object. The old is None for an addition, and the new is None for a deletion.
Listener = Callable[[Json | None, Json | None], None]


def without_bookkeeping(body: Json) -> Json:
    """Drops `managedFields`, which is large and which the operator never reads."""
    metadata = {name: value for name, value in body["metadata"].items() if name != "managedFields"}
    return {**body, "metadata": metadata}


class _Tombstones:
    """Remembers the UIDs that were deleted lately.

    There can be 100,000, so only their hashes are kept. Each period has one set, and the oldest set is dropped whole.
    """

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
    """The cache of one kind. Writes go through it too, so that their answers are cached at once.

    `slim` cuts each object down to what is worth keeping. A retired object is treated as if it had been deleted.
    """

    def __init__(self, client: Client, kind: Kind, slim: Callable[[Json], Json] = without_bookkeeping) -> None:
        self.client = client
        self.kind = kind
        self.slim = slim
        self.objects: dict[Key, Json] = {}
        self.listener: Listener = lambda old, new: None
        self._not_yet_replayed: set[Key] = set()
        self._tombstones = _Tombstones()

    async def listen(self, listener: Listener) -> None:
        """Calls the listener for each known object, oldest first, and from then on for each change."""
        self.listener, self._not_yet_replayed = listener, set(self.objects)
        oldest_first = sorted(self.objects.values(), key=lambda each: each["metadata"].get("creationTimestamp", ""))
        async for body in sliced(oldest_first):
            if key_of(body) in self._not_yet_replayed:
                self._notify(None, body)
        self._not_yet_replayed = set()  # An emptied set keeps its memory.

    def get(self, key: Key, uid: str) -> Json | None:
        """Gives the cached object, unless the one with that name has another UID."""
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
        """Caches this body as it is, with no check of its version and no slimming."""
        old, self.objects[key_of(body)] = self.objects.get(key_of(body)), body
        self._notify(old, body)

    def drop(self, body: Json) -> None:
        """Forgets an object that has been deleted or retired."""
        self._tombstones.add(uid_of(body))
        if old := self.get(key_of(body), uid_of(body)):
            del self.objects[key_of(body)]
            self._notify(old, None)

    async def read(self, key: Key) -> Json | None:
        """Reads the object from the API server, for decisions that must not rest on a lagging watch.

        It updates the cache, and gives the whole object, even a retired one.
        """
        before = self.objects.get(key)
        body = await self.client.get(self.kind, *key)
        if body is not None:
            if self.kind is POD:  # Their watch also reports a pod as deleted if it has only lost its label.
                self._tombstones.discard(uid_of(body))
            self.take(body)
        elif before is not None:
            self.drop(before)
        return body

    async def read_whole(self, key: Key) -> Json | None:
        """Reads like `read`, but also gives None if the cache has a newer version by then, or does not keep it."""
        body = await self.read(key)
        known = body and self.get(key, uid_of(body))
        return without_bookkeeping(body) if body and known and version_of(known) == version_of(body) else None

    async def refresh(self, key: Key) -> Json | None:
        """Reads like `read`, but gives the cached copy, which may be slimmed."""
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

    async def resize(self, body: Json, containers: list[Json]) -> None:
        await self._write(body, self.client.resize(self.kind, body, containers))

    async def lift_finalizer(self, body: Json) -> None:
        """Removes our finalizer. If nothing else delayed the object's deletion, it leaves the cache at once."""
        await self._write(body, self.client.lift_finalizer(self.kind, body))
        metadata = body["metadata"]
        if is_deleting(body) and len(metadata["finalizers"]) == 1 and not metadata.get("deletionGracePeriodSeconds"):
            self.drop(body)

    async def delete(self, body: Json) -> None:
        await self._write(body, self.client.delete(self.kind, body))

    async def _write(self, body: Json, request: Awaitable[Json | None]) -> None:
        """Caches the answer to a write. After a conflict it reads the object again, so that a retry can succeed."""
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

    def _notify(self, old: Json | None, new: Json | None) -> None:
        if (key := key_of(new or old or {})) in self._not_yet_replayed:  # It changed before `listen` came to it.
            self._not_yet_replayed.remove(key)
            old = None
        try:
            if old or new:
                self.listener(old, new)
        except Exception:
            # An object that the listener fails on must not stop the watch that all tenants share.
            log.exception("Could not take in %s %s", self.kind.name, key)
