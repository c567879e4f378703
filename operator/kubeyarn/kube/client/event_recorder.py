"""Posts Kubernetes Events. They are only for people to read, so none is sent twice, and some are dropped under load."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Hashable
from datetime import UTC, datetime
from typing import NamedTuple

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, Client
from kubeyarn.kube.client.kinds import Kind
from kubeyarn.kube.client.metadata import reference

log = logging.getLogger(__name__)

BACKLOG = 1000
# One application's containers get this many ordinary Events a minute, and as many warnings.
PER_MINUTE = 30
# All applications together get this many ordinary Events about their containers, and as many about themselves.
PER_MINUTE_IN_ALL = 300
# They also get this many warnings of each of those two sorts. The limits matter, since etcd keeps an Event for an hour.
WARNINGS_PER_MINUTE_IN_ALL = 1200
_NOTE_BYTES = 1024


class Event(NamedTuple):
    """What an Event says, apart from the object that it is about."""

    reason: str
    note: str
    warning: bool = False


class EventRecorder:
    """Queues Events and sends them in the background. Callers check the rate limits before they `post`."""

    def __init__(self, client: Client, instance: str) -> None:
        self._client = client
        self._instance = instance[:128]
        self._backlog: asyncio.Queue[Json] = asyncio.Queue(BACKLOG)
        self._minute = 0
        self._sent: Counter[Hashable] = Counter()
        self._last = 0

    def allows(self, subject: Hashable, event: Event) -> bool:
        """Counts an Event against its subject's rate limit and the shared one, and says whether it may be posted."""
        # Half of the backlog is kept for the applications' own Events.
        return (
            self._count((subject, event.warning)) <= PER_MINUTE
            and self._backlog.qsize() < BACKLOG // 2
            and self._allows_in_all("containers", event)
        )

    def allows_for_application(self, event: Event) -> bool:
        """Counts an Event about an application itself, and says whether it may be posted."""
        return self._allows_in_all("applications", event)

    def _allows_in_all(self, about: str, event: Event) -> bool:
        most = WARNINGS_PER_MINUTE_IN_ALL if event.warning else PER_MINUTE_IN_ALL
        return self._count((None, about, event.warning)) <= most

    def _count(self, what: Hashable) -> int:
        """Counts one more Event under this key, and gives the total for the current minute."""
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._sent = minute, Counter()
        self._sent[what] += 1
        return self._sent[what]

    def post(self, namespace: str | None, regarding: Json, event: Event) -> None:
        """Queues an Event, unless the backlog is full. One about a cluster-scoped object goes in `default`."""
        if self._backlog.full():
            return
        # Distinct microseconds keep the names unique and `kubectl events` in order.
        self._last = max(self._last + 1, time.time_ns() // 1000)
        self._backlog.put_nowait(
            {
                "metadata": {"namespace": namespace or "default", "name": f"kubeyarn.{self._last:x}"},
                "eventTime": datetime.fromtimestamp(self._last / 1e6, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
                "regarding": regarding | ({"namespace": namespace} if namespace else {}),
                "type": "Warning" if event.warning else "Normal",
                "reason": event.reason,
                "action": event.reason,
                "note": event.note.encode()[:_NOTE_BYTES].decode(errors="ignore"),
                "reportingController": f"{GROUP}/operator",
                "reportingInstance": self._instance,
            }
        )

    def not_served(self, kind: Kind, body: Json) -> None:
        """Warns that an object's namespace is not served. It is not refused, and runs once the namespace is served."""
        metadata = body["metadata"]
        note = f'The operator does not serve namespace "{metadata["namespace"]}"; add it to the chart\'s namespaces.'
        event = Event("NamespaceNotServed", note, warning=True)
        if self.allows(metadata["namespace"], event):
            self.post(metadata["namespace"], reference(kind, metadata["name"], metadata["uid"]), event)

    async def send(self) -> None:
        """Sends the queued Events in order, until it is cancelled."""
        while True:
            event = await self._backlog.get()
            try:
                await self._client.create(kinds.EVENT, event)
            except FAILURES as error:
                log.warning("Dropped the Event %s: %r", event["reason"], error)
