"""Removes pods of ours whose YarnContainer is gone, and warm pods of no pool."""

import time
from contextlib import suppress

from kubeyarn.api.model import Json
from kubeyarn.core.ids import ApplicationId
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import APPLICATION_ID, Key, container_owners, has_finalizer, is_deleting, is_warm, key_of
from kubeyarn.kube.outcomes import is_terminal
from kubeyarn.kube.workqueue import Later

LOOK_SECONDS, COLLECTOR_SECONDS = 0.5, 5


class StrayReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._first_seen: dict[Key, float] = {}
        self._has_seen_collector = False

    def _is_left_to_collector(self, pod: Json) -> bool:
        """An ended pod holds nothing, and our delete would only race with the collector's.

        Someone may be waiting for those of a deleted application, so they are left only to one that is known to work.
        """
        metadata, now = pod["metadata"], time.monotonic()
        if not is_terminal(pod) or has_finalizer(pod) or not (label := metadata["labels"].get(APPLICATION_ID)):
            return False
        with suppress(ValueError):
            may_wait = self._has_seen_collector or ApplicationId.parse(label) in self._books.cluster.by_id
            return may_wait and now - self._first_seen.setdefault(key_of(pod), now) < COLLECTOR_SECONDS
        return False

    async def reconcile(self, key: Key) -> None:
        mirrors = self._books.mirrors
        pod = mirrors.pods.objects.get(key)
        if pod is None or key in self._books.records.by_pod or self._books.pools.find(key):
            if (since := self._first_seen.pop(key, None)) is not None and pod is None:
                self._has_seen_collector = time.monotonic() - since < COLLECTOR_SECONDS
            return
        owners = container_owners(pod)
        if not owners and not has_finalizer(pod) and not is_warm(pod):
            return  # Someone else's pod that only carries our label.
        if self._is_left_to_collector(pod):
            raise Later(LOOK_SECONDS)
        self._first_seen.pop(key, None)  # What we delete shows no collector.
        for owner in owners:
            await mirrors.containers.refresh((key[0], owner["name"]))
            if mirrors.containers.get((key[0], owner["name"]), owner["uid"]):
                return
        if not is_deleting(pod):
            await mirrors.pods.delete(pod)
        if (pod := mirrors.pods.objects.get(key)) and has_finalizer(pod):
            await mirrors.pods.lift_finalizer(pod)
