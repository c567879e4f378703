"""Implements the client protocol's methods about applications, attempts and containers."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from kubeyarn.api.application import MAX_DIAGNOSTICS
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.attempt import AttemptSummary
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId
from kubeyarn.core.records.states import AttemptState
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.errors import ApplicationAttemptNotFound, ApplicationNotFound, ContainerNotFound, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.records_pb2 import Signal
from kubeyarn.hadoop.search import Filter
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.logs.archive import Unavailable
from kubeyarn.rpc.client_rm.past import MAX_LISTED, PastApplications, search_for
from kubeyarn.rpc.client_rm.submissions import Submitter
from kubeyarn.rpc.security.callers import NARROW, Callers
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.slices import paced

log = logging.getLogger(__name__)


class ClientService:
    """Submits, kills and reports on applications, as Hadoop's ClientRMService does."""

    def __init__(
        self,
        cluster: Cluster,
        backend: Backend,
        keyring: Keyring,
        callers: Callers,
        submitter: Submitter,
        signal: Callable[[Container, Signal], None],
        past: PastApplications,
        settings: RpcSettings,
    ) -> None:
        self._cluster = cluster
        self._backend = backend
        self._keyring = keyring
        self._callers = callers
        self._submitter = submitter
        self._send_signal = signal
        self._past = past
        self._settings = settings
        self._searching: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        callers.offer(protocols.SUBMIT, self._submit)
        callers.offer(protocols.KILL, self._kill)
        callers.offer(protocols.FAIL_ATTEMPT, self._fail_attempt)
        callers.offer(protocols.SIGNAL, self._signal)
        callers.offer(protocols.APPLICATION, self._application)
        callers.offer(protocols.APPLICATIONS, self._applications)
        callers.offer(protocols.ATTEMPT, self._attempt)
        callers.offer(protocols.ATTEMPTS, self._attempts)
        callers.offer(protocols.CONTAINER, self._container)
        callers.offer(protocols.CONTAINERS, self._containers)

    def _find(self, identity: ApplicationId) -> Application:
        application = self._cluster.by_id.get(identity)
        if application is None or application.in_store.state is None:  # Its id is not final until it is stored.
            raise ApplicationNotFound(
                f"Application with id '{identity}' doesn't exist: never submitted, or no longer kept"
            )
        return application

    async def _past_one(self, caller: Caller, identity: ApplicationId) -> Application | None:
        """Gives the application from the history, if only that has it and the caller may view it."""
        found = None if identity in self._cluster.by_id else await self._past.find(caller, identity)
        return found.application if found else None

    async def open(self, caller: Caller, identity: ApplicationId, access: Access) -> Application:
        """Gives the application if the caller has this access. A past one can only be viewed.

        The application may be deleted during the check, so it is looked up again afterwards.
        """
        if access is Access.VIEW and (past := await self._past_one(caller, identity)):
            return past
        if not await self._callers.may(caller, access, self._find(identity)):
            raise YarnError(f"User {caller.user} cannot perform operation {access.name}_APP on {identity}")
        return self._find(identity)

    async def _submit(self, caller: Caller, request: calls.SubmitRequest) -> calls.Empty:
        await self._submitter.submit(caller, context := request.application_submission_context)
        log.debug("%r submitted %s to %r", caller.user, convert.application_id(context.application_id), context.queue)
        return calls.Empty()

    async def _kill(self, caller: Caller, request: calls.KillRequest) -> calls.KillAnswer:
        """Kills the application, and answers only once its end is stored."""
        application = await self.open(caller, convert.application_id(request.application_id), Access.MODIFY)
        why = f"Application {application.id} was killed by user {caller.user}"
        if reason := request.diagnostics.strip():
            why += f" with diagnostic message: {reason}"
        self._cluster.kill(application, why[:MAX_DIAGNOSTICS])
        await self._backend.until(lambda: application.end_stored or application.removed)
        return calls.KillAnswer(is_kill_completed=True)

    async def _fail_attempt(self, caller: Caller, request: calls.OneAttempt) -> calls.Empty:
        attempt = convert.attempt_id(request.application_attempt_id)
        application = await self.open(caller, attempt.application, Access.MODIFY)
        if _summary(application, attempt).number == application.attempt_number:
            self._cluster.fail_attempt(application, f"user {caller.user} failed it.")
        return calls.Empty()

    async def _signal(self, caller: Caller, request: calls.SignalRequest) -> calls.Empty:
        identity = convert.container_id(request.container_id)
        application = await self.open(caller, identity.attempt.application, Access.MODIFY)
        self._send_signal(_live(application, identity), request.command)
        return calls.Empty()

    async def _application(self, caller: Caller, request: calls.OneApplication) -> calls.ApplicationAnswer:
        if past := await self._past_one(caller, identity := convert.application_id(request.application_id)):
            return calls.ApplicationAnswer(application_report=self._report(caller, past, viewable=True))
        application = self._find(identity)
        if caller.master_of not in (None, application):
            raise YarnError(NARROW)
        viewable = await self._callers.may(caller, Access.VIEW, application)
        is_unmanaged = viewable and application.speaks_hadoop and application.mode is Mode.UNMANAGED
        may_be_master = is_unmanaged and await self._callers.owns(caller, application)
        report = self._report(caller, application, viewable=viewable)
        # An unmanaged master gets its token from the report (APP-12).
        if may_be_master and application.attempt and application.attempt.state is AttemptState.LAUNCHED:
            report.am_rm_token.CopyFrom(self._keyring.master_token(application))
        return calls.ApplicationAnswer(application_report=report)

    def _report(self, caller: Caller, application: Application, *, viewable: bool) -> records.ApplicationReport:
        report = reports.application(application, self._cluster, self._settings.web_url(caller), viewable=viewable)
        if viewable and application.attempt:
            report.log_aggregation_status = reports.log_status(application, is_kept=bool(self._settings.log_server))
        if viewable and application.registration and not application.ended:
            name = self._callers.name_at_master(caller.user, application)
            report.client_to_am_token.CopyFrom(self._keyring.client_to_master_token(application, name))
        return report

    async def _applications(self, caller: Caller, request: calls.ApplicationsRequest) -> calls.ApplicationsAnswer:
        """Lists applications. Livy asks every few seconds, so the history is read only if an ended state is named."""
        found = await self.search(caller, request)
        left = request.limit - len(found) if request.HasField("limit") else MAX_LISTED
        if request.application_states and (wanted := search_for(request, self._cluster, caller)) and left > 0:
            with suppress(Unavailable):
                async for each in paced(await self._past.beyond_memory(caller, wanted, left, self._cluster)):
                    found.append(self._report(caller, each, viewable=True))
        return calls.ApplicationsAnswer(applications=found)

    async def search(self, caller: Caller, request: calls.ApplicationsRequest) -> list[records.ApplicationReport]:
        """Lists the matching applications. A user's searches run one at a time, since each list takes memory."""
        async with self._searching.setdefault(caller.user, asyncio.Lock()):
            return await self._search(caller, request)

    async def _search(self, caller: Caller, request: calls.ApplicationsRequest) -> list[records.ApplicationReport]:
        found: list[records.ApplicationReport] = []
        wanted = Filter(request, self._cluster)
        async for application in paced([caller.master_of] if caller.master_of else list(self._cluster.by_id.values())):
            if request.HasField("limit") and len(found) >= request.limit:
                break
            is_own = application.profile.user == caller.user
            if (
                application.in_store.state
                and wanted.takes(application)
                and (is_own or request.scope != request.SCOPE_OWN)
            ):
                viewable = await self._callers.may(caller, Access.VIEW, application)
                if viewable or request.scope != request.SCOPE_VIEWABLE:
                    found.append(self._report(caller, application, viewable=viewable))
        return found

    async def _attempt(self, caller: Caller, request: calls.OneAttempt) -> calls.AttemptAnswer:
        attempt = convert.attempt_id(request.application_attempt_id)
        application = await self.open(caller, attempt.application, Access.VIEW)
        report = reports.attempt_report(application, _summary(application, attempt), self._settings.web_url(caller))
        return calls.AttemptAnswer(application_attempt_report=report)

    async def _attempts(self, caller: Caller, request: calls.OneApplication) -> calls.AttemptsAnswer:
        application = await self.open(caller, convert.application_id(request.application_id), Access.VIEW)
        web = self._settings.web_url(caller)
        attempts = [reports.attempt_report(application, each, web) for each in application.summaries()]
        return calls.AttemptsAnswer(application_attempts=attempts)

    async def _container(self, caller: Caller, request: calls.OneContainer) -> calls.ContainerAnswer:
        identity = convert.container_id(request.container_id)
        application = await self.open(caller, identity.attempt.application, Access.VIEW)
        return calls.ContainerAnswer(container_report=self._container_report(caller, _live(application, identity)))

    async def _containers(self, caller: Caller, request: calls.OneAttempt) -> calls.ContainersAnswer:
        """Lists an attempt's live containers. All belong to the current attempt, the inherited ones too."""
        attempt = convert.attempt_id(request.application_attempt_id)
        application = await self.open(caller, attempt.application, Access.VIEW)
        is_current = _summary(application, attempt).number == application.attempt_number
        answer = calls.ContainersAnswer()
        async for container in paced(list(application.containers.by_id.values()) if is_current else ()):
            if container.id in application.containers.by_id:
                answer.containers.append(self._container_report(caller, container))
        return answer

    def _container_report(self, caller: Caller, container: Container) -> records.ContainerReport:
        return reports.container(container, self._settings.web_url(caller), self._keyring.signed_links)


def _summary(application: Application, attempt: AttemptId) -> AttemptSummary:
    for summary in application.summaries():
        if summary.number == attempt.number:
            return summary
    raise ApplicationAttemptNotFound(f"ApplicationAttempt with id '{attempt}' doesn't exist, or is no longer kept")


def _live(application: Application, identity: ContainerId) -> Container:
    """Gives the live container with this id. If its attempt is unknown too, the error is about the attempt."""
    if identity not in application.containers.by_id:
        _summary(application, identity.attempt)
        raise ContainerNotFound(f"Container with id '{identity}' doesn't exist, or has ended")
    return application.containers.by_id[identity]
