"""Implements ApplicationMasterProtocol, by which a master registers, asks for containers and finishes."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from kubeyarn.api.application import MAX_DIAGNOSTICS, MAX_HOST, MAX_URL
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.attempt import MasterInfo, clamped
from kubeyarn.core.model.container import Container, SchedulerRequestKey
from kubeyarn.core.model.registration import AllocateRequest, Registration
from kubeyarn.core.records.ids import AttemptId, ContainerId
from kubeyarn.core.records.responses import Responses, next_id
from kubeyarn.core.records.states import AttemptState, FinalStatus
from kubeyarn.core.scheduler.headroom import headroom_of
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import (
    ApplicationAttemptNotFound,
    ApplicationMasterNotRegistered,
    InvalidApplicationMasterRequest,
    InvalidContainerRelease,
    InvalidToken,
    YarnError,
)
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.security import timeline_tokens, tokens
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.application_master.updates import Updates
from kubeyarn.rpc.asks import Asks
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings

log = logging.getLogger(__name__)

_HINT = "A master needs the YARN_AM_RM_TOKEN that it was launched with."
_COUNTED = (calls.RegisterAnswer.COUNTED_MEMORY, calls.RegisterAnswer.COUNTED_CPU)
_EMPTY_REQUEST = AllocateRequest()
_LIVE_STATES = (AttemptState.ALLOCATED, AttemptState.LAUNCHED, AttemptState.RUNNING, AttemptState.FINISHING)


def _bounded(text: str, what: str, most: int) -> str | None:
    """Gives the stripped text, or None if it is blank. Raises if it is longer than `most`."""
    if len(text) > most:
        raise InvalidApplicationMasterRequest(f"the {what} has {len(text)} characters, and may have {most}")
    return text.strip() or None


@lru_cache(maxsize=2**12)  # Each of a master's heartbeats brings the same identifier.
def _attempt_in(identifier: bytes) -> AttemptId:
    return convert.attempt_id(tokens.read(records.MasterIdentifier, identifier).app_attempt_id)


class MasterService:
    """Answers masters, as Hadoop's ApplicationMasterService does. A master's token names its attempt."""

    def __init__(self, cluster: Cluster, backend: Backend, keyring: Keyring, asks: Asks, settings: RpcSettings) -> None:
        self._cluster = cluster
        self._backend = backend
        self._keyring = keyring
        self._asks = asks
        self._updates = Updates(cluster, asks)
        self._responses: WeakKeyDictionary[Registration, Responses[calls.AllocateAnswer]] = WeakKeyDictionary()
        self._collector = settings.log_server
        self._collectors: WeakKeyDictionary[Application, calls.AllocateAnswer.Collector] = WeakKeyDictionary()
        self._answering: dict[Registration, asyncio.Task[calls.AllocateAnswer]] = {}
        self.server = Server(self._password, _HINT, name_in=_attempt_in, protections=settings.protections)
        self.server.offer(protocols.REGISTER, self._register)
        self.server.offer(protocols.ALLOCATE, self._allocate)
        self.server.offer(protocols.FINISH, self._finish)

    def _find(self, identifier: bytes) -> tuple[AttemptId, Application | None]:
        """Gives the token's attempt, and its application if that attempt is still the current one."""
        attempt = _attempt_in(identifier)
        application = self._cluster.by_id.get(attempt.application)
        is_current = application and application.speaks_hadoop and application.attempt_number == attempt.number
        return attempt, application if is_current else None

    def _password(self, identifier: bytes) -> bytes:
        attempt, application = self._find(identifier)
        if application is None:
            raise InvalidToken(f"{attempt} is not the current attempt of a Hadoop application")
        return tokens.password(self._keyring.master_key(application), identifier)

    def _accept_call(self, identifier: bytes, error: type[YarnError]) -> Application:
        """Gives the caller's application, or raises `error` if its attempt is over (AM-2).

        It also counts the call as a heartbeat, even if the call is refused later (AM-7).
        """
        attempt, application = self._find(identifier)
        if application is None or application.attempt is None or application.attempt.state not in _LIVE_STATES:
            raise error(f"Application attempt {attempt} is over, so its master must shut down")
        self._cluster.ping(application)
        return application

    def _registered(self, application: Application) -> Registration:
        if application.registration is None:
            raise ApplicationMasterNotRegistered(
                f"The master of {application.attempt_id} is not registered, or the operator has restarted: register"
            )
        return application.registration

    async def _register(self, identifier: bytes, request: calls.RegisterRequest) -> calls.RegisterAnswer:
        application = self._accept_call(identifier, InvalidApplicationMasterRequest)
        if application.registration and not (
            application.mode is Mode.UNMANAGED and application.context.keep_containers
        ):
            # Hadoop's own clients look for these words (AM-1).
            raise InvalidApplicationMasterRequest(f"Application Master is already registered : {application.id}")
        if request.placement_constraints:
            raise InvalidApplicationMasterRequest("placement constraints are not supported; register without them")
        host, url = _bounded(request.host, "host", MAX_HOST), _bounded(request.tracking_url, "tracking URL", MAX_URL)
        if self._collector:
            self._collectors[application] = calls.AllocateAnswer.Collector(
                collector_addr=site.address(self._collector.host, self._collector.port),
                collector_token=timeline_tokens.for_master(application, self._keyring.log_key),
            )
        inherited = self._cluster.register(application, MasterInfo(host, request.rpc_port, url, application.progress))
        self._responses[self._registered(application)] = Responses()
        most = self._asks.maximum_of(application)
        return calls.RegisterAnswer(
            maximum_capability=convert.from_resource(most),
            client_to_am_token_master_key=self._keyring.client_to_master_key(application),
            application_acls=convert.from_acls(application.profile.acls),
            containers_from_previous_attempts=map(self._container_record, inherited),
            queue=self._cluster.tree.yarn_name(application.queue),
            nm_tokens_from_previous_attempts=map(self._keyring.node_token, inherited),
            scheduler_resource_types=_COUNTED[: 1 if self._cluster.settings.memory_only else 2],
            resource_profiles=self._asks.profiles(application.queue, most),
            resource_types=convert.resource_types(convert.in_full(most)),
        )

    async def _allocate(self, identifier: bytes, request: calls.AllocateRequest) -> calls.AllocateAnswer:
        """Applies a master's asks and releases, and answers with what has changed since its last call.

        A call that repeats the last response id gets the last answer again. If idle or warm pods can meet some of the
        asks, the answer waits briefly for them, which saves the master a heartbeat.
        """
        cluster, application = self._cluster, self._accept_call(identifier, ApplicationAttemptNotFound)
        responses = self._responses[registration := self._registered(application)]
        if earlier := self._answering.get(registration):
            # The master has sent a call again while the first still waits. Its asks must not be applied twice.
            await asyncio.wait([earlier])
            return await self._allocate(identifier, request)
        if (last := responses.replay(request.response_id)) is not None:
            return last
        if request.response_id != responses.expected:
            # Hadoop's own clients read the expected id out of these words.
            raise InvalidApplicationMasterRequest(
                f"Invalid responseId in AllocateRequest from application attempt: {application.attempt_id} "
                f"expect responseId to be {responses.expected} but get {request.response_id}"
            )
        if not application.ended:
            url = _bounded(request.tracking_url, "tracking URL", MAX_URL) or application.contact.tracking_url
            progress, contact = clamped(request.progress), application.contact
            if (url, progress) != (contact.tracking_url, contact.progress):
                cluster.describe(application, replace(contact, tracking_url=url, progress=progress))
        changes, releases, errors = _EMPTY_REQUEST, [], []
        if _asks_for_something(request):
            changes, releases = self._asks.read(application, request), _releases(application, request)
            errors = [] if application.ended else self._updates.take(application, request.update_requests)
            if log.isEnabledFor(logging.DEBUG):
                log.debug(
                    "%s asks for %s, and releases %s", application.attempt_id, _describe_asks(request), _ids(releases)
                )
        cluster.allocate(application, changes, releases)
        if (almost_ready := self._backend.hurry(application, has_asked=bool(changes))) is None:
            return responses.keep(self._answer(application, request, errors))

        async def answer_when_ready() -> calls.AllocateAnswer:
            try:
                await almost_ready
                self._accept_call(identifier, ApplicationAttemptNotFound)
                if self._responses[registration] is not responses:
                    raise InvalidApplicationMasterRequest("the master has registered again since this call")
                return responses.keep(self._answer(application, request, errors))
            finally:
                del self._answering[registration]

        # The task is shielded, so that the answer is kept for a replay even if the connection breaks meanwhile.
        self._answering[registration] = asyncio.create_task(answer_when_ready())
        return await asyncio.shield(self._answering[registration])

    def _answer(
        self, application: Application, request: calls.AllocateRequest, errors: list[calls.AllocateAnswer.UpdateError]
    ) -> calls.AllocateAnswer:
        cluster, response = self._cluster, self._cluster.respond(application)
        headroom = headroom_of(cluster.scheduler, application)
        answer = calls.AllocateAnswer(
            response_id=next_id(request.response_id),
            limit=convert.from_resource(headroom),
            num_cluster_nodes=len(cluster.capacity.usable),
            application_priority=records.Priority(priority=application.priority),
            collector_info=self._collectors.get(application),
        )
        if not (response or errors or application.scheduling.warned):
            return answer
        if log.isEnabledFor(logging.DEBUG):
            granted, ended = (_ids(each.id for each in part) for part in (response.granted, response.completed))
            log.debug("%s is granted %s, and told of the end of %s", application.attempt_id, granted, ended)
        updated, failed = self._updates.outcomes(response.resized)
        details = calls.AllocateAnswer(
            allocated_containers=map(self._container_record, response.granted),
            completed_container_statuses=map(reports.ending, response.completed),
            updated_nodes=reports.node_updates(response.updated_nodes, application, cluster),
            preempt=_preemption(application),
            # Each pod's agent is a NodeManager of its own, so every grant comes with an NM token (AM-13).
            nm_tokens=map(self._keyring.node_token, response.granted),
            update_errors=[*errors, *failed],
            updated_containers=[
                calls.AllocateAnswer.Updated(update_type=kind, container=self._container_record(each))
                for each, kind in updated
            ],
        )
        answer.MergeFrom(details)
        return answer

    async def _finish(self, identifier: bytes, request: calls.FinishRequest) -> calls.FinishAnswer:
        """Unregisters a master, which calls again until the application's end is stored (AM-5).

        An unmanaged master calls only once, so its call waits until then (APP-12).
        """
        _, application = self._find(identifier)
        if application is None or not application.ended:
            application = self._accept_call(identifier, InvalidApplicationMasterRequest)
            self._registered(application)
            url = _bounded(request.tracking_url, "tracking URL", MAX_URL)
            self._cluster.describe(application, replace(application.contact, tracking_url=url))
            status = FinalStatus(convert.word(records.FinalStatus.Name(request.final_application_status)))
            self._cluster.finish(application, status, request.diagnostics[-MAX_DIAGNOSTICS:])
        ended = application
        if ended.mode is Mode.UNMANAGED:
            await self._backend.until(lambda: ended.end_stored or ended.removed)
        return calls.FinishAnswer(is_unregistered=ended.end_stored)

    def _container_record(self, container: Container) -> records.Container:
        assert container.id is not None and container.pod.node_id is not None
        assert isinstance(container.role, SchedulerRequestKey)
        server = self._backend.shuffle_servers.get(container.node or "")
        manager = self._cluster.node_managers.of(container)
        web = manager and manager.registration and replace(container.pod.node_id, port=manager.registration.http_port)
        return records.Container(
            id=convert.from_container_id(container.id),
            node_id=convert.from_node_id(container.pod.node_id),
            node_http_address=str(web or server or container.pod.node_id),  # Reducers fetch from this host.
            resource=convert.from_resource(container.capability),
            priority=records.Priority(priority=container.request.priority),
            container_token=self._keyring.container_token(container, server),
            execution_type=records.EXECUTION_GUARANTEED,
            allocation_request_id=container.role.request_id,
            version=container.resizing.version,
        )


def _describe_asks(request: calls.AllocateRequest) -> str:
    """Sums up the asks for the log. Those for hosts and racks only repeat the counts, and can be thousands."""
    anywhere = (each for each in request.ask if each.resource_name == convert.ANY_HOST)
    rows = (
        f"{each.num_containers} of {each.capability.memory} MB at priority {each.priority.priority}"
        for each in anywhere
    )
    return "; ".join(rows) or "no more"


def _ids(ids: Iterable[ContainerId | None]) -> str:
    return ", ".join(map(str, ids)) or "none"


def _asks_for_something(request: calls.AllocateRequest) -> bool:
    is_listed = request.ask or request.release or request.update_requests or request.scheduling_requests
    return bool(is_listed or request.blacklist_request.ByteSize())


def _preemption(application: Application) -> calls.Preemption | None:
    """Lists the containers that are about to be preempted. Every answer repeats it while that lasts (ALLOC-13)."""
    known = [
        each for each in application.scheduling.warned if (each.is_acquired or each.is_master) and not each.stopping
    ]
    if not known:
        return None
    message = calls.Preemption()
    for container in known:
        assert container.id is not None
        message.contract.container.add(id=convert.from_container_id(container.id))
    for size, count in Counter(each.capability for each in known).items():
        ask = records.Ask(resource_name=convert.ANY_HOST, capability=convert.from_resource(size), num_containers=count)
        ask.priority.priority = -1
        message.contract.resource.add(resource=ask)
    return message


def _releases(application: Application, request: calls.AllocateRequest) -> list[ContainerId]:
    """Gives the ids to release, and refuses any that this attempt neither owns nor could have inherited (ALLOC-11)."""
    releases = [convert.container_id(each) for each in request.release]
    for identity in releases:
        inherited = application.context.keep_containers and identity.attempt.application == application.id
        if identity.attempt != application.attempt_id and not inherited:
            raise InvalidContainerRelease(f"Cannot release container {identity}: it is not of {application.attempt_id}")
    return releases
