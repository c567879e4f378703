"""Takes in the ended containers that recovery passed over, no faster than the surplus ones among them are removed."""

import asyncio

from kubeyarn.api.model import Json
from kubeyarn.kube import container_status
from kubeyarn.kube.books import Books
from kubeyarn.kube.metadata import Key, has_finalizer, is_deleting, is_retired, uid_of, version_of
from kubeyarn.kube.mirror import without_bookkeeping
from kubeyarn.kube.stubs import is_complete
from kubeyarn.kube.workqueue import Later

# Of one namespace. Each is whole in memory until it has gone.
MOST_SURPLUS = 200
POLL_SECONDS = 0.05


class EndedContainerReconciler:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._mirror = books.mirrors.containers

    async def reconcile(self, key: Key) -> None:
        books, surplus = self._books, self._books.cluster.retention.surplus_containers
        if key not in self._mirror.objects:
            return
        while surplus[key[0] or ""] >= MOST_SURPLUS:  # noqa: ASYNC110 - no event says so
            await asyncio.sleep(POLL_SECONDS)
        body = await self._mirror.read(key)
        if body is None or (known := self._mirror.get(key, uid_of(body))) is None:
            return
        if version_of(known) != version_of(body):
            raise Later(0)
        if is_deleting(body) or not is_complete(body) or uid_of(body) in books.records.by_uid:
            return
        owner = books.records.applications.get(body["status"].get("applicationUid", ""))
        if owner and (record := container_status.restored_record(body, owner, books.defaults)):
            books.records.bind(record, uid_of(body))
            books.cluster.restore_acknowledged(record.container)
            self._mirror.put(without_bookkeeping(body))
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
