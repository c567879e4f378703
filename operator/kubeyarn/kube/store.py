"""What the RPC services and the web need from Kubernetes. rpc/store.py and web/desk.py say what each method means."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Literal

from kubeyarn.api import GROUP
from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.core.application import Application, Terms
from kubeyarn.core.container import Container
from kubeyarn.core.ids import ApplicationId, NodeId
from kubeyarn.core.resources import Resource
from kubeyarn.hadoop.errors import InvalidToken, Retriable, YarnError
from kubeyarn.hadoop.proto.own_pb2 import Claims, Submission
from kubeyarn.kube import kinds, moves, refusals
from kubeyarn.kube.agent_pods import AUDIENCE
from kubeyarn.kube.application_status import terms_of
from kubeyarn.kube.books import Books
from kubeyarn.kube.client import FAILURES, ApiError, LeaseLost, may_pass
from kubeyarn.kube.granting import Granting
from kubeyarn.kube.intake import Intake
from kubeyarn.kube.issued import Issued
from kubeyarn.kube.outcomes import quote
from kubeyarn.kube.pods import charge, variables
from kubeyarn.kube.submissions import Submissions
from kubeyarn.kube.templates import MAIN
from kubeyarn.kube.workqueue import Later
from kubeyarn.logs.archive import Unavailable

# A right that is taken away still holds for this long.
VERDICT_SECONDS = 30
STORE_SECONDS = 45
# Anyone who reaches the agents' port can cause a TokenReview, and the API server must not be flooded through us.
REVIEWS_AT_ONCE = 8
_POD = "authentication.kubernetes.io/pod-"


@asynccontextmanager
async def _as_yarn_errors() -> AsyncIterator[None]:
    try:
        yield
    except LeaseLost as error:
        raise Retriable(f"this operator is about to exit: {error}") from error
    except (*FAILURES, Later) as error:
        if isinstance(error, ApiError) and not may_pass(error):
            raise YarnError(f"Kubernetes refused: {quote(error.message)}") from error
        raise Retriable(f"the Kubernetes API server did not answer in time: {error!r}") from error


class KubernetesStore:
    def __init__(
        self,
        books: Books,
        intake: Intake,
        granting: Granting,
        submissions: Submissions,
        issued: Issued,
        namespaces: Sequence[str],
        shuffle_servers: Mapping[str, NodeId],
    ) -> None:
        self.shuffle_servers = shuffle_servers
        self.namespaces = namespaces
        self._books = books
        self._intake = intake
        self._granting = granting
        self._submissions = submissions
        self._issued = issued
        self._client = books.mirrors.applications.client
        self._reviewing = asyncio.Semaphore(REVIEWS_AT_ONCE)
        self._looking_up = asyncio.Semaphore(2)  # Apart, so that callers with no token cannot hold up agents.
        self._verdicts: dict[tuple[str, bytes, str, str], bool] = {}
        self._verdicts_from = 0.0

    @property
    def queues(self) -> Mapping[str, QueueSpec]:
        return self._books.queues.specs

    def spec_of(self, key: str) -> ApplicationSpec:
        return self._books.records.applications[key].spec

    def name_of(self, application: Application) -> str:
        return self._books.records.applications[application.key].name

    def terms_of(self, queue: str) -> Terms:
        return terms_of(moves.inherited_from(self._books, queue))

    def containers_of(self, application: Application) -> list[Container]:
        record = self._books.records.applications.get(application.key)
        return [each for each in record.containers if each.id] if record else []

    def has_console(self, container: Container) -> bool:
        record = self._books.records.containers.get(container)
        return bool(container.started_at is not None and record and self._books.pod_of(record))

    async def console(
        self, container: Container, *, follow: bool, lines: int | None = None, since: float | None = None
    ) -> AsyncIterator[bytes]:
        if (record := self._books.records.containers.get(container)) is None:
            raise Unavailable(f"the pod of {container.id} has just gone; try again")
        try:
            async with self._client.log(record.pod_key, MAIN, follow=follow, lines=lines, since=since) as chunks:
                async for chunk in chunks:
                    yield chunk
        except FAILURES as error:
            raise Unavailable(f"Kubernetes does not give the console of {container.id}: {error}") from error

    def image_of(self, container: Container) -> str:
        """As it was asked for. A webhook may have changed the pod's."""
        record, queue = self._books.records.containers.get(container), container.application.queue
        if record is None or queue not in self.queues:
            return ""
        return refusals.image_of(record.launch, record.owner.spec, queue, record.owner.inherited, self._books) or ""

    def charge(self, size: Resource, template: Json | None) -> Resource:
        return charge(size, template, self._books.defaults)

    def charge_in(self, application: Application, size: Resource) -> Resource:
        return self._books.charge(self._books.records.applications[application.key], size, has_agent=True)

    async def new_id(self, user: str) -> ApplicationId:
        identity = self._books.cluster.ids.give(user)
        async with _as_yarn_errors():
            await self._issued.store()
        return identity

    async def submit(self, namespace: str, spec: ApplicationSpec, submission: Submission) -> None:
        async with _as_yarn_errors():
            await self._submissions.store(namespace, spec, submission)

    def move_refusal(self, application: Application, queue: str) -> str:
        return moves.refusal(self._books, self._books.records.applications[application.key], queue, is_cleared=True)

    async def amend(self, application: Application, changes: Json) -> None:
        books, mirror = self._books, self._books.mirrors.applications
        record = books.records.applications[application.key]

        def is_stored() -> bool:
            status = (mirror.get(record.key, record.uid) or {}).get("status", {})
            is_followed = status.get("observedGeneration", 0) >= generation and status.get("queue") == application.queue
            return is_followed or application.removed

        if "queue" in changes:
            record.cleared_for = changes["queue"]
        try:
            async with _as_yarn_errors():
                await mirror.set_spec(mirror.objects[record.key], changes)
            if "queue" in changes and not application.removed:
                self._intake.follow_application(
                    record, mirror.objects[record.key]
                )  # The spec may have said so already.
        finally:
            record.cleared_for = None
        generation = record.generation
        await self.until(is_stored)

    async def submission_of(self, key: str) -> Submission | None:
        async with _as_yarn_errors():
            return await self._submissions.read(self._books.records.applications[key].key, key)

    async def until(self, stored: Callable[[], bool]) -> None:
        async with _as_yarn_errors(), asyncio.timeout(STORE_SECONDS), self._books.application_stored:
            await self._books.application_stored.wait_for(stored)

    async def allows(self, user: str, claims: Claims, verb: str, namespace: str) -> bool:
        if time.monotonic() - self._verdicts_from > VERDICT_SECONDS:
            self._verdicts, self._verdicts_from = {}, time.monotonic()
        verdicts, key = self._verdicts, (user, claims.SerializeToString(), verb, namespace)
        if key not in verdicts:
            what = {"group": GROUP, "resource": kinds.APPLICATION.plural, "verb": verb, "namespace": namespace}
            who = {
                "user": user,
                "groups": list(claims.groups),
                "uid": claims.uid,
                "extra": json.loads(claims.extra or "{}"),
            }
            async with _as_yarn_errors():
                review = {"metadata": {}, "spec": who | {"resourceAttributes": what}}
                verdicts[key] = (await self._client.create(kinds.ACCESS_REVIEW, review))["status"]["allowed"]
        return verdicts[key]

    async def runs_at(self, namespace: str, account: str, address: str) -> bool:
        fields = f"status.podIP={address},spec.serviceAccountName={account},status.phase=Running"
        async with _as_yarn_errors(), self._looking_up:
            pages = [page async for page in self._client.pages(kinds.POD, namespace, {"fieldSelector": fields})]
        # A node's address is also that of whatever passes through the node.
        return any(not pod["spec"].get("hostNetwork") for page in pages for pod in page["items"])

    def hurry(self, application: Application) -> Awaitable[None] | None:
        return self._granting.hurry(application)

    def variables_of(self, container: Container) -> Mapping[str, str]:
        record = self._books.records.containers.get(container)
        return variables(record) if record else {}

    async def container_of(self, pod_token: str, *, can_wait: bool) -> Container | Literal["warm"] | None:
        async with _as_yarn_errors(), self._reviewing:
            review = {"metadata": {}, "spec": {"token": pod_token or "none", "audiences": [AUDIENCE]}}
            status = (await self._client.create(kinds.TOKEN_REVIEW, review))["status"]
        extra = status.get("user", {}).get("extra", {})
        if not status.get("authenticated") or AUDIENCE not in status.get("audiences", ()) or f"{_POD}uid" not in extra:
            raise InvalidToken("the token is not one that Kubernetes bound to a living pod, for its agent")
        namespace = status["user"]["username"].split(":")[2]
        key, uid = (namespace, extra[f"{_POD}name"][0]), extra[f"{_POD}uid"][0]
        if await self._granting.warm.stays_warm(key, uid, can_wait=can_wait):
            return "warm"
        record = self._books.records.by_pod.get(key)
        if namespace not in self.namespaces or (
            record and not self._books.pod_of(record) and not record.container.ending
        ):
            raise Retriable("the operator does not know this pod yet, or does not serve its namespace now")
        # A deleted pod's token passes for some seconds more, and a namesake may have taken its place.
        return record.container if record and record.pod_uid == uid else None
