"""Takes in applications and containers that are new, or refuses them. There is no webhook to do it sooner."""

import time

from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.container import ContainerSpec
from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.core import entry
from kubeyarn.core.acls import NAMESPACE_OWNER
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.kube import application_status, container_status, kinds, refusals, stubs
from kubeyarn.kube.books import Books
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.metadata import Key, has_finalizer, is_deleting, is_retired, owner_uid, reference, uid_of
from kubeyarn.kube.moves import inherited_from
from kubeyarn.kube.news import container_news
from kubeyarn.kube.submissions import Submissions, is_submitted
from kubeyarn.kube.workqueue import Later

# Objects that are applied together arrive in any order, so one that is missing gets a moment to appear.
ARRIVAL_SECONDS = 3


def _wait_for_arrivals(body: Json) -> None:
    age = time.time() - (from_time(body["metadata"]["creationTimestamp"]) or 0)
    if abs(age) < ARRIVAL_SECONDS:
        raise Later(0.2)


class Admission:
    def __init__(self, books: Books, intake: Intake, submissions: Submissions) -> None:
        self._books = books
        self._submissions = submissions
        self._intake = intake

    async def application(self, key: Key) -> None:
        books, mirror = self._books, self._books.mirrors.applications
        body = mirror.objects.get(key)
        if body is None or is_deleting(body) or uid_of(body) in books.records.applications:
            return
        if "status" in body:
            books.dirty.ended_applications.add(key)
            return
        spec = ApplicationSpec.model_validate(body["spec"])
        can_submit = is_submitted(body) and books.defaults.agent is not None
        submission = await self._submissions.read(key, uid_of(body)) if can_submit else None
        # The queue may have been made or changed a moment ago, and a refusal is final.
        queue, refusal = self._queue_for(body, spec, submission)
        if refusal:
            await books.mirrors.queues.refresh((None, queue))
            queue, refusal = self._queue_for(body, spec, submission)
            if queue not in books.queues.specs and submission is None:
                _wait_for_arrivals(body)
        if mirror.objects.get(key) is not body:
            raise Later(0)
        cluster = books.cluster
        identity = convert.application_id(submission.application_id) if submission else cluster.ids.new()
        if identity in cluster.by_id:
            await mirror.delete(body)  # APP-4: a submission that was sent again, to another queue's namespace.
            books.dirty.spent_secrets.add(uid_of(body))
            return
        user, attempts = submission.user if submission else None, cluster.allowed_attempts(spec.max_attempts)
        inherited = inherited_from(books, queue)
        record = application_status.new_record(
            body,
            identity,
            books.defaults_in(key[0]),
            user=user,
            max_attempts=attempts,
            queue=queue,
            inherited=inherited,
        )
        record.has_secret, record.mapped_from = submission is not None, spec.queue if queue != spec.queue else None
        books.records.applications[record.uid] = record
        cluster.submit(record.application, refusal)
        self._intake.follow_application(record, body)

    def _queue_for(self, body: Json, spec: ApplicationSpec, submission: Submission | None) -> tuple[str, str]:
        """The queue, and why that refuses it if it does (APP-5)."""
        books, namespace, queue = self._books, body["metadata"]["namespace"], spec.queue
        self._intake.follow_queues()
        if is_submitted(body) and not submission:
            return (
                queue,
                "no submission stands behind it: it is a copy, or its call was cut short; submit it again over RPC",
            )
        if submission and submission.refusal:
            return queue, submission.refusal
        if spec.master and not spec.master.command and not submission:
            return queue, "its master has no command; set spec.master.command"
        if not submission and (mapped := entry.mapped(books.cluster.tree, queue, NAMESPACE_OWNER + namespace, ())):
            queue = mapped.name
        is_cleared = submission is not None and submission.queue == queue
        inherited = inherited_from(books, queue)
        return queue, refusals.of_application(spec, namespace, queue, inherited, books, is_cleared=is_cleared)

    async def container(self, key: Key) -> None:
        books, mirror = self._books, self._books.mirrors.containers
        body = mirror.objects.get(key)
        if body is None or uid_of(body) in books.records.by_uid:
            return
        if is_deleting(body):
            if has_finalizer(body):
                await mirror.lift_finalizer(body)
            return
        if stubs.is_complete(body):
            return
        spec, status = ContainerSpec.model_validate(body["spec"]), body.get("status", {})
        pinned = status.get("applicationUid") or owner_uid(body, kinds.APPLICATION, spec.application)
        # Read afresh, or it could be pinned to a namesake that was deleted a moment ago.
        application = await books.mirrors.applications.read((key[0], spec.application))
        if mirror.objects.get(key) is not body:
            raise Later(0)
        uid = None if application is None or is_deleting(application) else uid_of(application)
        owners = books.records.applications
        if pinned and pinned != uid:
            await mirror.delete(body)
        elif application is None or uid is None:
            _wait_for_arrivals(body)
            await self._refuse(body, f'there is no YarnApplication "{spec.application}" in namespace "{key[0]}"')
        elif is_retired(application) or (uid in owners and owners[uid].application.surplus):
            if not pinned:  # So that it goes with its application.
                owner = reference(kinds.APPLICATION, spec.application, uid)
                await mirror.set_metadata(
                    body, {"ownerReferences": [*body["metadata"].get("ownerReferences", ()), owner]}
                )
                raise Later(0)
            await self._refuse(body, f"its application has already ended as {application['status']['state']}")
        elif "status" not in application or uid not in owners:
            raise Later  # Its id is not final until it is stored.
        else:
            self._request(body, spec, uid)

    def _request(self, body: Json, spec: ContainerSpec, application_uid: str) -> None:
        books = self._books
        owner = books.records.applications[application_uid]
        record = container_status.new_record(
            body["metadata"]["name"], spec, None, owner, books.defaults_in(owner.namespace)
        )
        application = owner.application
        if spec.master is not None or spec.member or spec.grant:
            refusal = "only the operator may set spec.master, spec.member and spec.grant; remove them"
        else:
            size = books.size_asked_for(owner.spec, record.container.capability)
            refusal = books.cluster.refusal(application.queue, size, application.master_size)
        if not refusal and application.queue in books.queues.specs:
            refusal = refusals.of_request(record, books)
        books.records.bind(record, uid_of(body))
        books.cluster.request(record.container, refusal)
        self._intake.follow_container(record, body)

    async def _refuse(self, body: Json, why: str) -> None:
        metadata, status = body["metadata"], container_status.refused_status(body, why, time.time())
        await self._books.mirrors.containers.set_status(body, status)
        regarding = reference(kinds.CONTAINER, metadata["name"], metadata["uid"])
        for news in container_news({}, status, metadata["name"]):
            if self._books.events.has_room(metadata["namespace"], news):
                self._books.events.post(metadata["namespace"], regarding, news)
