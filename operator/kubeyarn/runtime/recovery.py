"""Rebuilds the core's state from the resources, which are the only store."""

import asyncio
import heapq
import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from kubeyarn.api.model import Json
from kubeyarn.core.acls import NAMESPACE_OWNER
from kubeyarn.core.ids import AttemptId, ContainerId
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube import application_status, container_status, kinds
from kubeyarn.kube.books import Books
from kubeyarn.kube.client import patiently
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.metadata import id_label, is_deleting, key_of, owner_uid, uid_of
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.stubs import is_stub
from kubeyarn.slices import finished, sliced

log = logging.getLogger(__name__)

READS_AT_ONCE = 32


async def recover(books: Books, intake: Intake) -> None:
    """Whatever has no status yet is left to admission, like anything new. Stubs are taken in after the start."""
    containers: defaultdict[str | None, list[Json]] = defaultdict(list)
    async for body in sliced(list(books.mirrors.containers.objects.values())):
        if not is_stub(body):
            containers[body.get("status", {}).get("applicationUid") or owner_uid(body, kinds.APPLICATION)].append(body)
    await _read_needed_stubs(books, containers.keys())
    async for body in sliced(list(books.mirrors.applications.objects.values())):
        if "status" in body and not is_deleting(body) and not is_stub(body):
            try:
                await finished(_recover_application(books, intake, body, containers.pop(uid_of(body), [])))
            except Exception:
                # Failing would only bring us back here, and keep every other tenant waiting.
                log.exception("Could not recover application %s", key_of(body))
    await intake.listen()
    await finished(books.cluster.review_nodes())
    await finished(intake.tick())


async def _read_needed_stubs(books: Books, with_containers: Collection[str | None]) -> None:
    """Of the applications: those that have containers to recover, and those that are kept, for clients may ask."""
    mirror, most = books.mirrors.applications, books.cluster.limits.max_completed_applications
    needed, ended = set(), defaultdict[bool, list[Json]](list)
    async for body in sliced(list(mirror.objects.values())):
        if is_stub(body) and uid_of(body) in with_containers:
            needed.add(key_of(body))
        if "finishTime" in (status := body.get("status", {})):
            ended[status.get("user", "").startswith(NAMESPACE_OWNER)].append(body)
    for bodies in ended.values():
        newest = heapq.nlargest(most, bodies, key=lambda each: each["status"]["finishTime"])
        needed |= {key_of(each) for each in newest if is_stub(each)}
        await asyncio.sleep(0)

    async def read() -> None:
        while needed:
            key = needed.pop()
            if body := await patiently(partial(mirror.read_whole, key)):
                mirror.put(body)
            elif key in mirror.objects:
                needed.add(key)

    await asyncio.gather(*(read() for _ in range(READS_AT_ONCE)))


def _recover_application(books: Books, intake: Intake, body: Json, containers: list[Json]) -> Steps[None]:
    defaults = books.defaults_in(key_of(body)[0])
    owner, records = application_status.restored_record(body, defaults), {}
    for each in containers:
        if record := container_status.restored_record(each, owner, defaults):
            records[uid_of(each)] = record
        yield
    books.records.applications[owner.uid] = owner
    taken = {record.container.id for record in records.values()}
    for uid, record in records.items():
        books.records.bind(record, uid)
        if not record.container.id and not record.container.ending:
            _restore_grant(books, record, taken)
        yield
    yield from books.cluster.restore(owner.application, [record.container for record in records.values()])
    # Pods first: what ended by itself while we were away was not stopped by us.
    yield from for_each(records.values(), intake.follow_pod)
    intake.follow_finish(owner)
    yield from books.cluster.resume(owner.application)


def _restore_grant(books: Books, record: ContainerRecord, taken: set[ContainerId | None]) -> None:
    """Tenants can write labels, so the id in one counts only if a pod was made with it."""
    body, pod = books.body_of(record), books.mirrors.pods.objects.get(record.pod_key)
    if record.container.role is None or not body or not pod or id_label(body) != id_label(pod):
        return
    with suppress(ValueError):
        identity = ContainerId.parse(id_label(pod))
        attempt = AttemptId(record.owner.application.id, record.container.attempt)
        if identity.attempt == attempt and identity.epoch < books.cluster.epoch.number and identity not in taken:
            taken.add(identity)
            container_status.restore_grant(record, identity, pod)
