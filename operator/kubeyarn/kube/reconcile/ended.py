"""Takes in what has ended and recovery passed over, no faster than what is surplus of it is removed."""

import asyncio
from collections import Counter

from kubeyarn.api.model import Json
from kubeyarn.kube import application_status, container_status
from kubeyarn.kube.books import Books
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.metadata import Key, has_finalizer, is_deleting, is_retired, uid_of
from kubeyarn.kube.mirror import Mirror
from kubeyarn.kube.stubs import is_complete, is_stub
from kubeyarn.kube.workqueue import Later

# Of one kind in one namespace. Each is whole in memory until it has gone.
MOST_SURPLUS = 200
POLL_SECONDS = 0.05


async def _read_in_turn(mirror: Mirror, key: Key, surplus: Counter[str]) -> Json | None:
    while surplus[key[0] or ""] >= MOST_SURPLUS:  # noqa: ASYNC110 - no event says so
        await asyncio.sleep(POLL_SECONDS)
    body = await mirror.read_whole(key)
    if body is None and key in mirror.objects:
        raise Later
    return body


class EndedReconciler:
    def __init__(self, books: Books, intake: Intake) -> None:
        self._books = books
        self._intake = intake
        self._mirror = books.mirrors.containers

    async def application(self, key: Key) -> None:
        """One that is restored from a backup comes this way too, and counts towards the bounds like any other."""
        books, mirror = self._books, self._books.mirrors.applications
        if "finishTime" not in mirror.objects.get(key, {}).get("status", {}):
            return
        body = await _read_in_turn(mirror, key, books.cluster.retention.surplus_applications)
        if body is None or is_deleting(body) or uid_of(body) in books.records.applications:
            return
        record = application_status.restored_record(body, books.defaults_in(key[0]))
        if record.application.id not in books.cluster.by_id:
            books.records.applications[record.uid] = record
            books.cluster.scheduler.backlog.begin(books.cluster.restore(record.application, []))
            mirror.put(body)
            self._intake.follow_application(record, body)

    async def container(self, key: Key) -> None:
        books = self._books
        if (known := self._mirror.objects.get(key)) is None:
            return
        if known.get("status", {}).get("applicationUid") in books.records.unread_applications:
            return  # It comes again with its application.
        body = await _read_in_turn(self._mirror, key, books.cluster.retention.surplus_containers)
        if body is None or is_deleting(body) or not is_complete(body) or uid_of(body) in books.records.by_uid:
            return
        owner = books.records.applications.get(body["status"].get("applicationUid", ""))
        if owner and (record := container_status.restored_record(body, owner, books.defaults_in(key[0]))):
            books.records.bind(record, uid_of(body))
            books.cluster.restore_acknowledged(record.container)
            self._mirror.put(body)
            # A pod that was heard of before its container could not be made a stub then.
            if (pod := books.pod_of(record)) and not is_stub(pod):
                books.mirrors.pods.put(books.mirrors.pods.slim(pod))
        else:
            await self._settle_without_application(body)

    async def _settle_without_application(self, body: Json) -> None:
        """It was refused for having none, or its own has been deleted or retired."""
        if has_finalizer(body):
            await self._mirror.lift_finalizer(body)
            raise Later(0)
        if pinned := body["status"].get("applicationUid"):
            key = body["metadata"]["namespace"], body["spec"]["application"]
            application = await self._books.mirrors.applications.read(key)
            if application is None or uid_of(application) != pinned or is_deleting(application):
                return await self._mirror.delete(body)
            if not is_retired(application):
                raise Later  # It has yet to be taken in.
        return await self._mirror.set_status(body, body["status"] | {"retired": True})
