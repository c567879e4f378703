"""Rebuilds the core's state from the resources, which are the only store."""

import logging
from collections import defaultdict
from contextlib import suppress

from kubeyarn.api.container import ContainerSpec
from kubeyarn.api.model import Json
from kubeyarn.core.ids import AttemptId, ContainerId
from kubeyarn.kube import application_status, container_status, kinds
from kubeyarn.kube.books import Books
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.metadata import id_label, is_deleting, key_of, owner_uid, uid_of
from kubeyarn.kube.records import ApplicationRecord, ContainerRecord

log = logging.getLogger(__name__)


def recover(books: Books, intake: Intake) -> None:
    """Whatever has no status yet is left to admission, like anything new."""
    containers: defaultdict[str | None, list[Json]] = defaultdict(list)
    for body in books.mirrors.containers.objects.values():
        containers[body.get("status", {}).get("applicationUid") or owner_uid(body, kinds.APPLICATION)].append(body)
    for body in list(books.mirrors.applications.objects.values()):
        if "status" in body and not is_deleting(body):
            try:
                _recover_application(books, intake, body, containers[uid_of(body)])
            except Exception:
                # Failing would only bring us back here, and keep every other tenant waiting.
                log.exception("Could not recover application %s", key_of(body))
    intake.listen()


def _recover_application(books: Books, intake: Intake, body: Json, containers: list[Json]) -> None:
    owner = application_status.restored_record(body, books.defaults)
    restored = {uid_of(each): _restored(books, owner, each) for each in containers}
    records = {uid: record for uid, record in restored.items() if record}
    books.records.applications[owner.uid] = owner
    taken = {record.container.id for record in records.values()}
    for uid, record in records.items():
        books.records.bind(record, uid)
        if not record.container.id and not record.container.ending:
            _restore_grant(books, record, taken)
    books.cluster.restore(owner.application, [record.container for record in records.values()])
    # Pods first: what ended by itself while we were away was not stopped by us.
    for record in records.values():
        intake.follow_pod(record)
    intake.follow_finish(owner)
    books.cluster.resume(owner.application)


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


def _restored(books: Books, owner: ApplicationRecord, body: Json) -> ContainerRecord | None:
    namespace, name = key_of(body)
    spec = ContainerSpec.model_validate(body["spec"])
    role = container_status.role_of(name, spec, owner)
    if namespace != owner.namespace or (role is None and "status" not in body):
        return None
    record = container_status.new_record(name, spec, role, owner, books.defaults)
    if "status" in body:
        container_status.restore(record, body)
    return record
