"""Takes in applications and containers that are new, or refuses them. There is no webhook to do it sooner."""

import time

from kubeyarn.api.application import HADOOP, ApplicationSpec
from kubeyarn.api.container import ContainerSpec
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.api.queue import Leave
from kubeyarn.api.values import from_time
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.kube import agent_pods, application_status, container_status, kinds, templates
from kubeyarn.kube.books import Books
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.metadata import Key, has_finalizer, is_deleting, owner_uid, reference, uid_of
from kubeyarn.kube.news import container_news
from kubeyarn.kube.pods import charge, size_in_bytes, weight
from kubeyarn.kube.submissions import Submissions, is_submitted
from kubeyarn.kube.workqueue import Later

# Objects that are applied together arrive in any order, so one that is missing gets a moment to appear.
ARRIVAL_SECONDS = 3
# etcd takes 1.5 MiB, and an object that had no room left for its status could never be ended.
MAX_LAUNCH_KIB = 256
MAX_APPLICATION_KIB = 512


def image_of(launch: Launch, spec: ApplicationSpec, books: Books) -> str | None:
    agent = books.defaults.agent if spec.protocol == HADOOP else None
    return launch.image or spec.image or books.queues[spec.queue].image or (agent.image if agent else None)


def launch_refusal(launch: Launch, spec: ApplicationSpec, books: Books) -> str:
    """Why the queue, as it now stands, allows no pod for this launch."""
    if not image_of(launch, spec, books):
        return f'no image is named; set spec.image on the application or on queue "{spec.queue}"'
    if weight(launch, spec.pod_template) > MAX_LAUNCH_KIB * 1024:
        return (
            f"its command, environment, placement and pod template come to more than {MAX_LAUNCH_KIB} KiB; "
            "move the bulk to a ConfigMap or a volume"
        )
    return _template_refusal(spec, books)


def _template_refusal(spec: ApplicationSpec, books: Books) -> str:
    if spec.protocol == HADOOP:
        if books.defaults.agent is None:
            return "this operator does not serve Hadoop RPC; start it with --rpc-host"
        if refusal := agent_pods.refusal(spec.pod_template or {}):
            return refusal
    account = spec.master.service_account_name if spec.master else None
    # The chart's own account for masters needs no leave, however it is asked for.
    account = None if account == books.defaults.master_service_account else account
    return templates.refusal(spec.pod_template or {}, spec.queue, books.queues[spec.queue].allow or Leave(), account)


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
        if body is None or is_deleting(body) or "status" in body or uid_of(body) in books.records.applications:
            return
        spec = ApplicationSpec.model_validate(body["spec"])
        can_submit = is_submitted(body) and books.defaults.agent is not None
        submission = await self._submissions.read(key, uid_of(body)) if can_submit else None
        # The queue may have been made or changed a moment ago, and a refusal is final.
        if refusal := self._application_refusal(body, spec, submission):
            queue = await books.mirrors.queues.refresh((None, spec.queue))
            if queue is None and submission is None:
                _wait_for_arrivals(body)
            refusal = self._application_refusal(body, spec, submission)
        if mirror.objects.get(key) is not body:
            raise Later(0)
        cluster = books.cluster
        identity = convert.application_id(submission.application_id) if submission else cluster.new_application_id()
        if identity in cluster.by_id:
            await mirror.delete(body)  # APP-4: a submission that was sent again, to another queue's namespace.
            books.dirty.spent_secrets.add(uid_of(body))
            return
        user, attempts = submission.user if submission else None, cluster.allowed_attempts(spec.max_attempts)
        record = application_status.new_record(body, identity, user, attempts, books.defaults)
        record.has_secret = submission is not None
        books.records.applications[record.uid] = record
        cluster.submit(record.application, refusal)
        self._intake.follow_application(record, body)

    def _application_refusal(self, body: Json, spec: ApplicationSpec, submission: Submission | None) -> str:
        """APP-5."""
        books, queue = self._books, self._books.queues.get(spec.queue)
        namespace = body["metadata"]["namespace"]
        if is_submitted(body) and not submission:
            return "no submission stands behind it: it is a copy, or its call was cut short; submit it again over RPC"
        if submission and submission.refusal:
            return submission.refusal
        if spec.master and not spec.master.command and not submission:
            return "its master has no command; set spec.master.command"
        if queue is None:
            return f'there is no queue "{spec.queue}"; create that YarnQueue or name another in spec.queue'
        if queue.namespaces is not None and namespace not in queue.namespaces:
            return f'queue "{spec.queue}" takes nothing from namespace "{namespace}"; add it to its spec.namespaces'
        if size_in_bytes(spec.to_json()) > MAX_APPLICATION_KIB * 1024:
            return f"its spec is larger than {MAX_APPLICATION_KIB} KiB; move the bulk to a ConfigMap or a volume"
        if refusal := _template_refusal(spec, books):
            return refusal
        launches: dict[str, Launch] = {f'group "{group.name}"': group for group in spec.groups or ()}
        for who, launch in (launches | ({"the master": spec.master} if spec.master else {})).items():
            size = charge(launch, spec.pod_template, books.defaults)
            if refusal := launch_refusal(launch, spec, books) or books.cluster.refusal(spec.queue, size):
                return f"for {who}, {refusal}"
        return ""

    async def container(self, key: Key) -> None:
        books, mirror = self._books, self._books.mirrors.containers
        body = mirror.objects.get(key)
        if body is None or uid_of(body) in books.records.by_uid:
            return
        if is_deleting(body):
            if has_finalizer(body):
                await mirror.lift_finalizer(body)
            return
        spec, status = ContainerSpec.model_validate(body["spec"]), body.get("status", {})
        pinned = status.get("applicationUid") or owner_uid(body, kinds.APPLICATION, spec.application)
        if status and not pinned:
            return  # Refused before; it stays until it is deleted.
        # Read afresh, or it could be pinned to a namesake that was deleted a moment ago.
        application = await books.mirrors.applications.refresh((key[0], spec.application))
        if mirror.objects.get(key) is not body:
            raise Later(0)
        uid = None if application is None or is_deleting(application) else uid_of(application)
        if pinned and pinned != uid:
            await mirror.delete(body)
        elif application is None or uid is None:
            _wait_for_arrivals(body)
            await self._refuse(body, f'there is no YarnApplication "{spec.application}" in namespace "{key[0]}"')
        elif "status" not in application or uid not in books.records.applications:
            raise Later  # Its id is not final until it is stored.
        else:
            self._request(body, spec, uid)

    def _request(self, body: Json, spec: ContainerSpec, application_uid: str) -> None:
        books = self._books
        owner = books.records.applications[application_uid]
        record = container_status.new_record(body["metadata"]["name"], spec, None, owner, books.defaults)
        application = owner.application
        if spec.master is not None or spec.member or spec.grant:
            refusal = "only the operator may set spec.master, spec.member and spec.grant; remove them"
        else:
            refusal = books.cluster.refusal(application.queue, record.container.size, application.master_size)
        if not refusal and application.queue in books.queues:
            refusal = launch_refusal(spec, owner.spec, books)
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
