"""The writes to a container's pod. The container's reconciler has stored the reason for each before it calls."""

import re
import time
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.core.container import Report, ResizeState
from kubeyarn.core.endings import invalid
from kubeyarn.core.resources import Resource
from kubeyarn.kube import kinds, outcomes, pods, refusals, resizes
from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES, REQUEST_SECONDS, ApiError, may_still_happen
from kubeyarn.kube.consoles import Consoles
from kubeyarn.kube.metadata import FINALIZER, has_finalizer, is_deleting, is_warm, labels_of, pod_name, reference
from kubeyarn.kube.news import News
from kubeyarn.kube.pools import Pool
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.workqueue import Later

# For so long a pool does not try again what Kubernetes has refused.
REFUSAL_SECONDS = 600
# Refusals that someone is likely to be mending: a missing service account, or a right that the operator lacks.
_PASSING = re.compile("error looking up service account|cannot create resource")
_REFUSED = {
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
}


def tell(books: Books, record: ContainerRecord, news: News) -> None:
    """Posts a container's Event on its application, and on the YarnContainer too if someone applied that."""
    owner = record.owner
    if owner.application.removed or not books.events.has_room(owner.uid, news):
        return
    books.events.post(owner.namespace, reference(kinds.APPLICATION, owner.name, owner.uid), news)
    if record.container.role is None and record.uid:
        books.events.post(owner.namespace, reference(kinds.CONTAINER, record.name, record.uid), news)


class PodSteps:
    def __init__(self, books: Books, consoles: Consoles) -> None:
        self._books = books
        self._consoles = consoles
        self._mirror = books.mirrors.pods

    async def ensure(self, record: ContainerRecord) -> None:
        pod = await self._find(record)
        if record.container.stopping or record.container.ending:
            return
        if pod is not None:
            await (self._adopt if is_warm(pod) else self._claim)(record, pod)
        elif record.pod_uid is None:
            await self._create(record)
        else:
            self._books.cluster.report(record.container, outcomes.VANISHED)

    async def stop(self, record: ContainerRecord) -> None:
        pod = await self._find(record)
        if pod is None:
            # If its room were given back now, a pod that came late would take its queue past the maximum.
            if record.pod_uid is None and (left := record.pod_may_come_until - time.monotonic()) > 0:
                raise Later(left)
            self._books.cluster.report(record.container, outcomes.VANISHED)
        elif not is_deleting(pod) and not record.container.ending:
            self._consoles.before_deletion(record)
            try:
                await self._mirror.delete(pod)
            except ApiError as error:
                if error.status in _REFUSED:
                    note = f"{record.container.id} could not be stopped: {outcomes.quote(error.message)}"
                    tell(self._books, record, News("StopContainerError", note, warning=True))
                raise

    async def resize(self, record: ContainerRecord) -> None:
        """Gives the pod the size that has been granted, or after a refusal the one that it had."""
        books, container, resize = self._books, record.container, record.container.resize
        if (pod := books.pod_of(record)) is None or resize is None or container.stopping:
            return None
        size = resize.asked if container.is_resizing else container.capability
        if resizes.is_given(books, record, pod, size):
            return resizes.follow(books, record)
        if (why := await self._set_size(record, pod, size)) and resize.state is ResizeState.IN_PROGRESS:
            books.cluster.resizes.fail(container, f"Kubernetes refused: {why}")
        return None

    async def let_go(self, record: ContainerRecord) -> None:
        """An ended pod stays as long as its YarnContainer, for `kubectl logs`, but no longer needs holding."""
        # An agent that never registered cannot be told to go.
        has_stray_agent = record.container.has_agent and not record.container.node_id
        is_done = outcomes.is_terminal if has_stray_agent else outcomes.has_exited
        # An earlier operator's create can still take effect after its container has ended.
        if (pod := self._books.pod_of(record)) and not is_deleting(pod) and not is_done(pod):
            self._consoles.before_deletion(record)
            await self._mirror.delete(pod)
        if (pod := self._books.pod_of(record)) and has_finalizer(pod):
            await self._mirror.lift_finalizer(pod)

    async def _find(self, record: ContainerRecord) -> Json | None:
        # That the watch has not shown a pod does not prove that there is none.
        if self._books.pod_of(record) is None and record.pod_attempted:
            await self._mirror.refresh(record.pod_key)
        return self._books.pod_of(record)

    async def _claim(self, record: ContainerRecord, pod: Json) -> None:
        """Puts back the labels that the watch needs, and the finalizer that an uninstall lifted."""
        metadata, labels = pod["metadata"], labels_of(record.container)
        if not is_deleting(pod) and not (has_finalizer(pod) and labels.items() <= metadata.get("labels", {}).items()):
            finalizers = list(dict.fromkeys([*metadata.get("finalizers", ()), FINALIZER]))
            await self._mirror.set_metadata(pod, {"labels": labels, "finalizers": finalizers})

    async def _adopt(self, record: ContainerRecord, pod: Json) -> None:
        """Losing its label is what lets a warm pod's agent hear of the container, so that comes last."""
        books, container = self._books, record.container
        pool, later = books.pools.get(container.application.queue, Pool()), time.monotonic() + REFUSAL_SECONDS
        is_sized = resizes.is_given(books, record, pod, container.capability)
        if not is_sized and (why := await self._set_size(record, pod, container.capability)):
            pool.exact_until = later
            self._do_without(record, why)
        elif (shrunk := books.pod_of(record)) and not is_deleting(shrunk):
            try:
                await self._mirror.set_metadata(shrunk, pods.adoption(record, shrunk))
            except ApiError as error:
                if error.status not in _REFUSED:
                    raise
                pool.closed_until = later
                self._do_without(record, outcomes.quote(error.message))

    def _do_without(self, record: ContainerRecord, why: str) -> None:
        """The warm pod's agent has heard nothing, so the container can still get a pod of its own."""
        books, container = self._books, record.container
        assert record.uid is not None
        note = f"{container.id} gets a new pod, since Kubernetes refused to change a warm one: {why}"
        tell(books, record, News("WarmPodRefused", note, warning=True))
        if not (container.stopping or container.ending):
            books.dirty.stray_pods.add(record.pod_key)
            books.records.give_pod(record, pod_name(record.name, record.uid), None)
            books.cluster.unplace(container)

    async def _set_size(self, record: ContainerRecord, pod: Json, size: Resource) -> str:
        """Why Kubernetes refuses, if it does."""
        try:
            await self._mirror.resize(pod, resizes.patch(self._books, record, size))
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND and self._books.pod_of(record) is not None:
                return "this cluster's version cannot resize a pod"
            if error.status not in _REFUSED:
                raise
            return outcomes.quote(error.message)
        return ""

    async def _create(self, record: ContainerRecord) -> None:
        books, container, owner = self._books, record.container, record.owner
        if (queue := owner.application.queue) not in books.queues.specs:
            books.cluster.report(container, Report(obstacle=f'queue "{queue}" no longer exists'))
            raise Later
        # Checked again, because the queue may have taken back its leave since the application came.
        if refusal := refusals.of_container(record, books):
            books.cluster.stop(container, invalid(f"Refused: {refusal}."))
            return
        if (container.granted_at or 0) <= books.policies.changed_at:
            books.cluster.recharge(container, books.charge(owner, container.capability, has_agent=container.has_agent))
        record.pod_attempted = True
        image = refusals.image_of(record.launch, owner.spec, queue, owner.inherited, books) or ""
        full = books.cluster.capacity.past_override(books.cluster.scheduler.ledger.counted(container.size))
        defaults, local_dir_size = books.defaults_in(owner.namespace), books.queues.specs[queue].local_dir_size
        sent_at = time.monotonic()
        try:
            await self._mirror.create(pods.build(record, image, defaults, full, local_dir_size))
        except FAILURES as error:
            if may_still_happen(error):
                record.pod_may_come_until = sent_at + REQUEST_SECONDS
            if not isinstance(error, ApiError):
                raise
            message = outcomes.quote(error.message)
            if error.over_quota:
                obstacle = f"a ResourceQuota refuses its pod: {message}"
            elif error.status in _REFUSED and not _PASSING.search(message):
                books.cluster.stop(container, invalid(f"Kubernetes refused its pod: {message}"))
                return
            elif error.status in (HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS):
                raise
            else:
                obstacle = f"its pod cannot be made yet: {message}"
            if record.pod_uid is None:
                books.cluster.report(container, Report(obstacle=obstacle))
            raise Later from error
