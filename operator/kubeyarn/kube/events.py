"""Posts Events. They are for people: sent once, and thinned out under load."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Hashable
from datetime import UTC, datetime

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.kube import kinds
from kubeyarn.kube.client import FAILURES, Client
from kubeyarn.kube.kinds import Kind
from kubeyarn.kube.metadata import reference
from kubeyarn.kube.news import News

log = logging.getLogger(__name__)

BACKLOG = 1000
# Events about an application's containers: so many ordinary ones and so many warnings a minute.
PER_MINUTE = 30
# All applications together get so many ordinary ones about their containers, and as many about themselves.
PER_MINUTE_IN_ALL = 300
# And so many warnings of each sort. etcd keeps an Event for an hour.
WARNINGS_PER_MINUTE_IN_ALL = 1200
_NOTE_BYTES = 1024


class Events:
    def __init__(self, client: Client, instance: str) -> None:
        self._client = client
        self._instance = instance[:128]
        self._backlog: asyncio.Queue[Json] = asyncio.Queue(BACKLOG)
        self._minute = 0
        self._sent: Counter[Hashable] = Counter()
        self._last = 0

    def has_room(self, subject: Hashable, news: News) -> bool:
        # Half of the backlog is kept for the applications' own Events.
        return (
            self._count((subject, news.warning)) <= PER_MINUTE
            and self._backlog.qsize() < BACKLOG // 2
            and self._has_room_in_all("containers", news)
        )

    def has_room_for_application(self, news: News) -> bool:
        return self._has_room_in_all("applications", news)

    def _has_room_in_all(self, about: str, news: News) -> bool:
        most = WARNINGS_PER_MINUTE_IN_ALL if news.warning else PER_MINUTE_IN_ALL
        return self._count((None, about, news.warning)) <= most

    def _count(self, what: Hashable) -> int:
        if (minute := int(time.monotonic() // 60)) != self._minute:
            self._minute, self._sent = minute, Counter()
        self._sent[what] += 1
        return self._sent[what]

    def post(self, namespace: str | None, regarding: Json, news: News) -> None:
        """Events about what has no namespace are kept in `default`."""
        if self._backlog.full():
            return
        # Distinct microseconds keep the names unique and `kubectl events` in order.
        self._last = max(self._last + 1, time.time_ns() // 1000)
        self._backlog.put_nowait(
            {
                "metadata": {"namespace": namespace or "default", "name": f"kubeyarn.{self._last:x}"},
                "eventTime": datetime.fromtimestamp(self._last / 1e6, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
                "regarding": regarding | ({"namespace": namespace} if namespace else {}),
                "type": "Warning" if news.warning else "Normal",
                "reason": news.reason,
                "action": news.reason,
                "note": news.note.encode()[:_NOTE_BYTES].decode(errors="ignore"),
                "reportingController": f"{GROUP}/operator",
                "reportingInstance": self._instance,
            }
        )

    def not_served(self, kind: Kind, body: Json) -> None:
        """Only an Event, and no refusal: the object runs as soon as its namespace is served."""
        metadata = body["metadata"]
        note = f'The operator does not serve namespace "{metadata["namespace"]}"; add it to the chart\'s namespaces.'
        news = News("NamespaceNotServed", note, warning=True)
        if self.has_room(metadata["namespace"], news):
            self.post(metadata["namespace"], reference(kind, metadata["name"], metadata["uid"]), news)

    async def send(self) -> None:
        while True:
            event = await self._backlog.get()
            try:
                await self._client.create(kinds.EVENT, event)
            except FAILURES as error:
                log.warning("Dropped the Event %s: %r", event["reason"], error)
