"""Keeps an informer filled by listing and watching, and notices when a watch has died.

A watch can fail without an error, so each kind is also listed again now and then. The list repairs the cache. If it
shows changes that the watch should long have delivered, the liveness probe fails, and the operator is restarted.
"""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.kube.client.api import FAILURES, ApiError
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import key_of, version_of
from kubeyarn.slices import sliced

log = logging.getLogger(__name__)

# The API server ends each watch after its period. One that has not reconnected for this many periods is dead.
MISSED_PERIODS = 3
# The pause before a kind is listed again is at least this many times as long as its last list took.
PAUSE_FACTOR = 10


@dataclass(eq=False)
class Watch:
    """One watch of a kind. It spans the cluster, so that no tenant can break it by deleting a namespace or a Role."""

    informer: Informer
    namespaces: Collection[str] | None = None  # Only objects in these namespaces are kept. None means all.
    selectors: Mapping[str, str] = field(default_factory=dict)
    on_outsider: Callable[[Json], None] = lambda body: None  # It is called for a new object in any other namespace.
    after: "Watch | None" = None  # That watch is listed first, because its objects decide how these are slimmed.
    listed: asyncio.Event = field(default_factory=asyncio.Event)
    opened: asyncio.Event = field(default_factory=asyncio.Event)
    stale: asyncio.Event = field(default_factory=asyncio.Event)  # Setting it makes `resync` list soon.
    _alive_at: float = field(default_factory=time.monotonic)
    _newest_version: int = 0
    _listed_version: int = 0
    _list_seconds: float = 0
    _misses_changes: bool = False
    _is_rewound: bool = False

    @property
    def path(self) -> str:
        return self.informer.kind.path()

    def note_opened(self, since: int) -> None:
        """Notes that the API server has accepted a watch from this resourceVersion."""
        self._alive_at, self._newest_version = time.monotonic(), max(self._newest_version, since)
        self.opened.set()

    def note_gap(self) -> None:
        """Notes that the watch goes on from a later version than it had reached, so that a list has to fill the gap."""
        if self.opened.is_set():
            self.stale.set()

    async def receive(self, event_type: str, body: Json) -> None:
        """Takes one event of the watch."""
        self._newest_version, self._misses_changes = max(self._newest_version, version_of(body)), False
        if event_type == "BOOKMARK":
            return
        if not self._is_served(body):
            if event_type == "ADDED":
                self._report_outsider(body)
            return
        if self.after:
            await self.after.listed.wait()
        # A deletion's last state is taken too, since it may be the only one that shows how a pod ended.
        self.informer.take(body)
        if event_type == "DELETED":
            self.informer.drop(body)

    def _report_outsider(self, body: Json) -> None:
        if "status" not in body:
            self.on_outsider(body)

    def _is_served(self, body: Json) -> bool:
        return self.namespaces is None or body["metadata"]["namespace"] in self.namespaces

    def trouble(self, watch_seconds: int) -> str | None:
        """Says why this watch seems to be dead, or gives None if it is healthy."""
        if self.after and not self.after.listed.is_set():
            return None
        if time.monotonic() - self._alive_at > MISSED_PERIODS * watch_seconds:
            return f"the watch of {self.path} has not connected for {MISSED_PERIODS * watch_seconds} s"
        if self._is_rewound:  # A watch from a version that is yet to come gets no error, only silence.
            return f"the versions of {self.path} have gone backwards, as after a restore of etcd"
        return f"the watch of {self.path} misses changes that lists show" if self._misses_changes else None

    async def relist(self, *, is_for_watch: bool = False) -> int:
        """Lists the kind into the informer, and gives the list's resourceVersion.

        It takes a page at a time, so that memory never holds a second copy of everything.
        """
        informer, began, missing = self.informer, time.monotonic(), set(self.informer.objects)
        version, previous_version, overdue = 0, self._listed_version, 0
        async for page in informer.client.pages(informer.kind, None, self.selectors):
            version = version or version_of(page)
            if is_for_watch:  # A long list from a slow API server must not fail the liveness probe.
                self._alive_at = time.monotonic()
            async for body in sliced(page["items"]):
                if self._is_served(body):
                    informer.take(body)
                    missing.discard(key_of(body))
                    overdue = max(overdue, version_of(body)) if version_of(body) <= previous_version else overdue
                elif not previous_version or version_of(body) > self._newest_version:
                    self._report_outsider(body)
        # An object that the list lacks is gone, unless our copy is newer than the list.
        async for key in sliced(missing):
            if (body := informer.objects.get(key)) and version_of(body) <= version:
                informer.drop(body)
        # By now the watch should have delivered every change that is older than the previous list.
        self._misses_changes = self._newest_version < overdue
        self._listed_version, self._is_rewound = version, self._is_rewound or version < previous_version
        self._list_seconds = time.monotonic() - began
        self.listed.set()
        return version

    async def resync(self, period: float) -> None:
        """Lists the kind again about once a period, or sooner if it is marked as stale."""
        while True:
            try:
                await asyncio.wait_for(
                    self.stale.wait(), max(period, PAUSE_FACTOR * self._list_seconds) * random.uniform(0.8, 1)
                )
                await asyncio.sleep(1)  # It spaces out the tries while lists fail.
            except TimeoutError:
                pass
            self.stale.clear()
            try:
                await self.relist()
            except FAILURES as error:
                log.warning("Could not list %s: %r", self.path, error)
                self.stale.set()

    async def run(self, seconds: int) -> None:
        """Lists and watches a kind that kopf does not. The watch is opened again after this many seconds."""
        client, since = self.informer.client, None
        if self.after:
            await self.after.listed.wait()
            self._alive_at = time.monotonic()
        while True:
            try:
                if since is None:
                    since = self._newest_version = await self.relist(is_for_watch=True)
                    self._misses_changes = False
                async for event in client.watch(self.informer.kind, None, self.selectors, since, seconds):
                    await self.receive(event["type"], event["object"])
                    since = version_of(event["object"])
            except (*FAILURES, ValueError) as error:
                if isinstance(error, ApiError) and error.is_expired:
                    since = None
                else:
                    log.warning("The watch of %s broke: %r", self.path, error)
                await asyncio.sleep(random.uniform(0.5, 1.5))
