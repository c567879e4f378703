"""Stores an application's status, and removes the application once it is no longer kept."""

import logging
import time

from kubeyarn.api.model import Json
from kubeyarn.core.application import Application
from kubeyarn.core.states import ApplicationState
from kubeyarn.kube import kinds
from kubeyarn.kube.application_status import status_of
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import reference
from kubeyarn.kube.news import application_news
from kubeyarn.kube.records import ApplicationRecord
from kubeyarn.kube.workqueue import Later

log = logging.getLogger(__name__)

# Counts change with every container. The more there are, the longer such changes are gathered into one write.
LEAST_SECONDS, SECONDS_PER_CONTAINER, MOST_SECONDS = 0.25, 0.1, 3


def _is_urgent(record: ApplicationRecord, stored: Json) -> bool:
    application, attempt = record.application, record.application.attempt
    current = application.state, attempt and attempt.number, attempt and attempt.state, record.generation
    fields = "state", "attempt", "attemptState", "observedGeneration", "queue"
    return (*current, application.queue) != tuple(map(stored.get, fields))


class ApplicationReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books

    async def reconcile(self, application: Application) -> None:
        books, mirror = self._books, self._books.mirrors.applications
        record = books.records.applications.get(application.key)
        if record is None or (body := mirror.get(record.key, record.uid)) is None:
            return
        old = body.get("status", {})
        gather = min(LEAST_SECONDS + SECONDS_PER_CONTAINER * len(application.live), MOST_SECONDS)
        wait = record.written_at + gather - time.monotonic()
        if wait > 0 and not _is_urgent(record, old):
            raise Later(wait)
        record.headroom = books.headroom_of(record)
        new = status_of(record, old, books.cluster.max_container(application.queue), time.time())
        if new != old:
            await mirror.set_status(body, new)
            record.written_at = time.monotonic()
            for news in application_news(old, new, application.queue):
                log.info("%s/%s: %r", record.namespace, record.name, news.note)
                if books.events.has_room_for_application(news):
                    books.events.post(record.namespace, reference(kinds.APPLICATION, record.name, record.uid), news)
        state, attempt = ApplicationState(new["state"]), new.get("attempt", 0)
        books.cluster.application_stored(application, state=state, attempt=attempt, endings=new["endingsCounted"])
        if application.end_stored:
            books.drop_secret(record)
        async with books.application_stored:
            books.application_stored.notify_all()
        if application.surplus and not (application.live or record.containers or record.uid in books.records.unread):
            await self._remove(record)

    async def _remove(self, record: ApplicationRecord) -> None:
        """What a user applied is deleted only if they asked for that. Otherwise it just leaves our memory."""
        application, mirror = record.application, self._books.mirrors.applications
        if (body := mirror.get(record.key, record.uid)) is None:
            return
        if application.is_applied and not application.expired:
            await mirror.set_status(body, body["status"] | {"retired": True})
        else:
            await mirror.delete(body)
        log.debug("%s/%s has left the applications that are kept", record.namespace, record.name)
