"""Stores a container's status, and only then acts on it.

The id is stored before the pod is made, the cause before the pod is deleted,
and the ending before anything follows from it or a finalizer is lifted.
"""

import time
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.core.container import Container, Member, Report
from kubeyarn.core.states import ContainerState, Phase
from kubeyarn.kube import container_status, kinds
from kubeyarn.kube.books import Books
from kubeyarn.kube.client import ApiError
from kubeyarn.kube.consoles import Consoles
from kubeyarn.kube.metadata import FINALIZER, has_finalizer, id_label, is_deleting, labels_of, owner_uid, reference
from kubeyarn.kube.news import container_news
from kubeyarn.kube.outcomes import quote
from kubeyarn.kube.reconcile.pods import PodSteps, tell
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.workqueue import Later


def _is_only_placed(container: Container, old: Json, new: Json) -> bool:
    """No master acts on where a member is, so that is written with its start, or with why it is slow to start."""
    is_starting = isinstance(container.role, Member) and container.phase is Phase.ALLOCATED
    return is_starting and new == old | {name: new[name] for name in ("node", "host") if name in new}


class ContainerReconciler:
    def __init__(self, books: Books, consoles: Consoles) -> None:
        self._books = books
        self._consoles = consoles
        self._mirror = books.mirrors.containers
        self._pods = PodSteps(books, consoles)

    async def reconcile(self, container: Container) -> None:
        record = self._books.records.containers.get(container)
        if record is None and container.wanted_in_store and not container.ending_stored:
            record = self._books.records.open(container)
            if record is None:
                self._drop_unwritten(container)
        if record is None:
            return
        if record.uid is None and not (container.stopping or container.ending):
            await self._create(record)
            if self._is_born_granted(record):
                await self._pods.ensure(record)
        self._consoles.keep(record)
        # What is stored now is what the steps below may act on, whatever changes meanwhile.
        ended, stopping, granted, labels = container.ending, container.stopping, container.id, labels_of(container)
        located, version, resize = container.stored_node_id, container.version, container.resize
        await self._store_status(record)
        if granted:
            self._books.cluster.meter.grant_stored(container)
        if container.stored_version != version:
            self._books.cluster.resizes.stored(container, version)
        if located:
            self._books.cluster.address_stored(container)
            if container.phase is Phase.ALLOCATED:
                self._books.dirty.stir_warm()
        await self._claim(record, labels)
        if ended:
            await self._settle(record)
        elif stopping:
            await self._pods.stop(record)
        elif granted:
            await self._pods.ensure(record)
            if resize and resize is container.resize:
                await self._pods.resize(record)

    def _drop_unwritten(self, container: Container) -> None:
        """Its application was deleted before its YarnContainer was written."""
        cluster = self._books.cluster
        cluster.report(container, Report(ending=container.stopping, over=True))
        if container.ending:
            cluster.ending_stored(container)
            cluster.forget(container)

    async def _create(self, record: ContainerRecord) -> None:
        owner = reference(kinds.APPLICATION, record.owner.name, record.owner.uid) | {"controller": True}
        metadata = {
            "namespace": record.owner.namespace,
            "name": record.name,
            "labels": labels_of(record.container),
            "finalizers": [FINALIZER],
            "ownerReferences": [owner],
        }
        try:
            await self._mirror.create({"metadata": metadata, "spec": container_status.spec_of(record)})
        except ApiError as error:
            if record.uid is not None:
                return  # An earlier try had taken effect.
            if error.status != HTTPStatus.TOO_MANY_REQUESTS and error.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                obstacle = f"its YarnContainer was refused: {quote(error.message)}"
                self._books.cluster.report(record.container, Report(obstacle=obstacle))
            raise
        if record.uid is None:
            raise Later

    def _is_born_granted(self, record: ContainerRecord) -> bool:
        """Then its label stores the id, and one status write does for the id and the pod. A warm pod needs more."""
        body = self._books.body_of(record)
        return record.pod_uid is None and body is not None and id_label(body) == str(record.container.id)

    async def _claim(self, record: ContainerRecord, labels: dict[str, str]) -> None:
        """Gives the YarnContainer its labels, its owner and its finalizer, wherever one is lacking."""
        body = self._books.body_of(record)
        if body is None or is_deleting(body) or record.owner.application.removed:
            return
        metadata = body["metadata"]
        patch: Json = {}
        if not labels.items() <= metadata.get("labels", {}).items():
            patch["labels"] = labels
        if not has_finalizer(body) and not record.container.ending:
            patch["finalizers"] = [*metadata.get("finalizers", ()), FINALIZER]
        if owner_uid(body, kinds.APPLICATION, record.owner.name) is None:
            owner = reference(kinds.APPLICATION, record.owner.name, record.owner.uid)
            patch["ownerReferences"] = [*metadata.get("ownerReferences", ()), owner]
        if patch:
            await self._mirror.set_metadata(body, patch)

    async def _store_status(self, record: ContainerRecord) -> None:
        body = self._books.body_of(record)
        if body is None:
            return
        old: Json = body.get("status", {})
        new = container_status.status_of(record, body, time.time())
        if old.get("state") == ContainerState.COMPLETE:
            new = old | {"observedGeneration": new["observedGeneration"]}
        if new != old and not _is_only_placed(record.container, old, new):
            await self._mirror.set_status(body, new)
            for news in container_news(old, new, record.name):
                tell(self._books, record, news)

    async def _settle(self, record: ContainerRecord) -> None:
        books, container = self._books, record.container
        if container.is_master and not container.ending_stored:
            # A master may set `finish` and exit at once, and the pod's watch can be the quicker one.
            await books.mirrors.applications.refresh(record.owner.key)
        books.cluster.ending_stored(container)
        await self._pods.let_go(record)
        if container in container.application.unheard:
            return
        await self._tidy(record)

    async def _tidy(self, record: ContainerRecord) -> None:
        """For a container whose ending has been acknowledged."""
        books, container, application = self._books, record.container, record.owner.application
        body = books.body_of(record)
        if body is None or is_deleting(body) or application.removed:
            self._consoles.before_deletion(record)
        if body and has_finalizer(body):
            await self._mirror.lift_finalizer(body)
        is_unwanted = application.removed or (container.surplus and not self._consoles.is_owed(record))
        if is_unwanted and (body := books.body_of(record)) and not is_deleting(body):
            await self._remove(record, body)
        body = books.body_of(record)
        # Someone else's finalizer may hold a surplus one for ever.
        if body is None or (container.surplus and is_deleting(body)):
            self._consoles.keep(record)
            books.records.close(record)
            books.cluster.forget(container)
            if record.pod_name:
                books.dirty.stray_pods.add(record.pod_key)
            if application.surplus and not record.owner.containers:
                books.dirty.applications.add(application)

    async def _remove(self, record: ContainerRecord, body: Json) -> None:
        """One that a user applied is deleted only with its application. Its pod goes in either case."""
        application = record.owner.application
        goes_too = application.removed or application.expired or (application.surplus and not application.is_applied)
        if record.container.role is None and not goes_too:
            await self._mirror.set_status(body, body["status"] | {"retired": True})
        else:
            await self._mirror.delete(body)
