"""Keeps mirrors filled, and knows when a watch has died."""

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

# The API server ends each watch after its period, so one that misses this many turns is dead.
MISSED_TURNS = 3
# The pause before a kind is listed again is at least this many times as long as its last list took.
PAUSE_FACTOR = 10


@dataclass(eq=False)
class Watch:
    """One watch of a kind. It spans the cluster, so that no tenant can break it by deleting a namespace or a Role."""

    informer: Informer
    namespaces: Collection[str] | None = None  # Where the objects that it takes are; None for all.
    selectors: Mapping[str, str] = field(default_factory=dict)
    on_outsider: Callable[[Json], None] = lambda body: None
    after: "Watch | None" = None  # How its objects are kept depends on those of this one, which is listed first.
    listed: asyncio.Event = field(default_factory=asyncio.Event)
    opened: asyncio.Event = field(default_factory=asyncio.Event)
    stale: asyncio.Event = field(default_factory=asyncio.Event)
    _alive_at: float = field(default_factory=time.monotonic)
    _newest: int = 0
    _listed: int = 0
    _list_seconds: float = 0
    _mute: bool = False
    _is_rewound: bool = False

    @property
    def path(self) -> str:
        return self.informer.kind.path()

    def note_opened(self) -> None:
        self._alive_at = time.monotonic()
        self.opened.set()

    async def receive(self, event_type: str | None, body: Json) -> None:
        """Takes one event. Its type is None if the object comes from one of kopf's lists."""
        self._newest, self._mute = max(self._newest, version_of(body)), False
        if event_type is None:
            self._alive_at = time.monotonic()
        if event_type == "BOOKMARK":
            return
        if not self._takes(body):
            if event_type in ("ADDED", None):
                self._turn_away(body)
        elif event_type is None:
            # kopf's lists do not say what was deleted, so a list of our own follows each, and that one is taken.
            if self.opened.is_set():
                self.stale.set()
        else:
            if self.after:
                await self.after.listed.wait()
            # A deletion's last state is taken too, since it may be the only sight of how a pod ended.
            self.informer.take(body)
            if event_type == "DELETED":
                self.informer.drop(body)

    def _turn_away(self, body: Json) -> None:
        if "status" not in body:
            self.on_outsider(body)

    def _takes(self, body: Json) -> bool:
        return self.namespaces is None or body["metadata"]["namespace"] in self.namespaces

    def trouble(self, watch_seconds: int) -> str | None:
        if self.after and not self.after.listed.is_set():
            return None
        if time.monotonic() - self._alive_at > MISSED_TURNS * watch_seconds:
            return f"the watch of {self.path} has not connected for {MISSED_TURNS * watch_seconds} s"
        if self._is_rewound:  # A watch from a version that is yet to come gets no error, only silence.
            return f"the versions of {self.path} have gone backwards, as after a restore of etcd"
        return f"the watch of {self.path} misses changes that lists show" if self._mute else None

    async def relist(self, *, is_for_watch: bool = False) -> int:
        """Takes a page at a time, so that there is never a second copy of everything. Gives the list's version."""
        informer, began, missing = self.informer, time.monotonic(), set(self.informer.objects)
        version, before, overdue = 0, self._listed, 0
        async for page in informer.client.pages(informer.kind, None, self.selectors):
            version = version or version_of(page)
            if is_for_watch:  # A long list from a slow API server must not fail the liveness probe.
                self._alive_at = time.monotonic()
            async for body in sliced(page["items"]):
                if self._takes(body):
                    informer.take(body)
                    missing.discard(key_of(body))
                    overdue = max(overdue, version_of(body)) if version_of(body) <= before else overdue
                elif version_of(body) > self._newest:
                    self._turn_away(body)
        # What the list lacks is gone, unless we heard of it after the list was made.
        async for key in sliced(missing):
            if (body := informer.objects.get(key)) and version_of(body) <= version:
                informer.drop(body)
        # The watch has had since the list before this one to deliver what that one showed.
        self._mute = self._newest < overdue
        self._listed, self._is_rewound = version, self._is_rewound or version < before
        self._list_seconds = time.monotonic() - began
        self.listed.set()
        return version

    async def resync(self, period: float) -> None:
        while True:
            try:
                await asyncio.wait_for(
                    self.stale.wait(), max(period, PAUSE_FACTOR * self._list_seconds) * random.uniform(0.8, 1)
                )
                await asyncio.sleep(1)  # Let kopf's own list end first.
            except TimeoutError:
                pass
            self.stale.clear()
            try:
                await self.relist()
            except FAILURES as error:
                log.warning("Could not list %s: %r", self.path, error)

    async def run(self, seconds: int) -> None:
        """Lists and watches a kind that kopf does not. The watch is opened again after this many seconds."""
        client, since = self.informer.client, None
        if self.after:
            await self.after.listed.wait()
            self._alive_at = time.monotonic()
        while True:
            try:
                if since is None:
                    since = self._newest = await self.relist(is_for_watch=True)
                    self._mute = False
                async for event in client.watch(self.informer.kind, None, self.selectors, since, seconds):
                    await self.receive(event["type"], event["object"])
                    since = version_of(event["object"])
            except (*FAILURES, ValueError) as error:
                if isinstance(error, ApiError) and error.is_expired:
                    since = None
                else:
                    log.warning("The watch of %s broke: %r", self.path, error)
                await asyncio.sleep(random.uniform(0.5, 1.5))
