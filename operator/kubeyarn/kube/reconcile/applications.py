"""Stores an application's status."""

import logging
import time

from kubeyarn.core.application import Application
from kubeyarn.kube import kinds
from kubeyarn.kube.application_status import status_of
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import reference
from kubeyarn.kube.news import application_news
from kubeyarn.kube.workqueue import Later

log = logging.getLogger(__name__)

# Counts change with every container, so on their own they are written at most this often.
COUNTS_SECONDS = 0.5
_URGENT = ("state", "attempt", "attemptState", "observedGeneration")


class ApplicationReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books

    async def reconcile(self, application: Application) -> None:
        books, mirror = self._books, self._books.mirrors.applications
        record = books.records.applications.get(application.key)
        if record is None or (body := mirror.get(record.key, record.uid)) is None:
            return
        old = body.get("status", {})
        new = status_of(record, old, books.cluster.max_container(application.queue), time.time())
        if new != old:
            wait = record.written_at + COUNTS_SECONDS - time.monotonic()
            if wait > 0 and all(old.get(field) == new.get(field) for field in _URGENT):
                raise Later(wait)
            await mirror.set_status(body, new)
            record.written_at = time.monotonic()
            for news in application_news(old, new, application.queue):
                log.info("%s/%s: %r", record.namespace, record.name, news.note)
                books.events.post(record.namespace, reference(kinds.APPLICATION, record.name, record.uid), news)
        books.cluster.application_stored(application, attempt=new.get("attempt", 0), endings=new["endingsCounted"])
        if application.expired:
            await mirror.delete(body)
