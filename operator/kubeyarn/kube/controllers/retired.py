"""Does the little that a retired application or container still needs, without keeping it in memory.

A retired resource is an ended one that a user applied, and that stays in etcd after retention has dropped it. An edit
to its spec is answered with `observedGeneration`, and an application is deleted after its `ttlAfterFinished`.
"""

import asyncio
import logging
import random
import time
from collections.abc import Collection

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time, seconds
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError, Client
from kubeyarn.kube.client.fair_queue import Flow
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.kube.client.metadata import RETIRED, Key, is_deleting, is_retired, key_of, version_of
from kubeyarn.kube.client.workqueue import Later, WorkQueue
from kubeyarn.slices import sliced
from kubeyarn.together import first_to_end

log = logging.getLogger(__name__)

# Retired resources are listed once in this many resyncs, to find what is soon due and what the watch has missed.
RESYNCS_APART = 12
_SELECTORS = {"fieldSelector": RETIRED}


def _is_edited(body: Json) -> bool:
    return bool(body["metadata"]["generation"] != body["status"].get("observedGeneration"))


def _seconds_to_live(body: Json) -> float | None:
    """Gives the seconds that are left of its `ttlAfterFinished`, or None if it has none."""
    time_to_live = seconds(body["spec"].get("ttlAfterFinished"))
    return time_to_live and (from_time(body["status"]["finishTime"]) or 0) + time_to_live - time.time()


class RetiredObjects:
    """Watches and lists the retired resources with no informer, and remembers only the keys that are soon due."""

    def __init__(self, client: Client, namespaces: Collection[str], watch_seconds: int, resync_seconds: int) -> None:
        self._client = client
        self._namespaces = namespaces
        self._watch_seconds = watch_seconds
        self._resync_seconds = resync_seconds
        self._horizon = 2 * RESYNCS_APART * resync_seconds  # What is due later is left to a later list.
        self._dirty: WorkQueue[tuple[Kind, Key]] = WorkQueue(lambda each: Flow(each[1][0]))

    async def serve(self) -> None:
        followers = (
            step(kind) for kind in (kinds.APPLICATION, kinds.CONTAINER) for step in (self._watch, self._keep_listing)
        )
        await first_to_end(*followers, self._dirty.serve(self._reconcile, workers=2))

    def _queue_if_due(self, kind: Kind, body: Json) -> None:
        left = _seconds_to_live(body)
        is_due = _is_edited(body) or (left is not None and left < self._horizon)
        if is_due and body["metadata"]["namespace"] in self._namespaces:
            self._dirty.add((kind, key_of(body)))

    async def _watch(self, kind: Kind) -> None:
        since = None
        while True:
            try:
                since = since or version_of(await self._client.empty_page(kind))
                async for event in self._client.watch(kind, None, _SELECTORS, since, self._watch_seconds):
                    since = version_of(event["object"])
                    if event["type"] in ("ADDED", "MODIFIED"):
                        self._queue_if_due(kind, event["object"])
            except (*FAILURES, ValueError) as error:
                log.debug("The watch of retired %s broke: %r", kind.plural, error)
                since = None if isinstance(error, ApiError) and error.is_expired else since
                await asyncio.sleep(random.uniform(0.5, 1.5))

    async def _keep_listing(self, kind: Kind) -> None:
        """Lists the retired resources now and then. The first list waits, so that it does not slow the start."""
        while True:
            await asyncio.sleep(self._resync_seconds)
            try:
                async for page in self._client.pages(kind, None, _SELECTORS):
                    async for body in sliced(page["items"]):
                        self._queue_if_due(kind, body)
                await asyncio.sleep((RESYNCS_APART - 1) * self._resync_seconds)
            except FAILURES as error:
                log.warning("Could not list the retired %s: %r", kind.plural, error)

    async def _reconcile(self, dirty: tuple[Kind, Key]) -> None:
        kind, key = dirty
        body = await self._client.get(kind, *key)
        if body is None or not is_retired(body) or is_deleting(body):
            return
        left = _seconds_to_live(body)
        if left is not None and left <= 0:
            await self._client.delete(kind, body)
            return
        if _is_edited(body):
            status = body["status"] | {"observedGeneration": body["metadata"]["generation"]}
            await self._client.set_status(kind, body, status)
        if left is not None and left < self._horizon:
            raise Later(left)
