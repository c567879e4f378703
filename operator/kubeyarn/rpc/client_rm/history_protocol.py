"""Implements ApplicationHistoryProtocol, which stock clients call if version 1 of the timeline service is on.

They turn to it for what the client protocol does not know. Since that knows past applications too, only containers that
have ended are new here.
"""

from kubeyarn.core.model.application import Application
from kubeyarn.core.records.acls import Access
from kubeyarn.core.records.ids import AttemptId, ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ContainerState
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.errors import ContainerNotFound, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.hadoop.security.signed_links import SignedLinks
from kubeyarn.history.calls import CONTAINERS, ContainerQuery
from kubeyarn.history.records import ContainerRecord
from kubeyarn.logs.archive import Unavailable
from kubeyarn.rpc.client_rm.applications import ClientService
from kubeyarn.rpc.client_rm.past import MAX_LISTED, PastApplications
from kubeyarn.rpc.security.callers import Callers
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.slices import paced


class HistoryService:
    """Answers as Hadoop's ApplicationHistoryClientService does, but on the client port."""

    def __init__(
        self,
        callers: Callers,
        present: ClientService,
        past: PastApplications,
        links: SignedLinks,
        settings: RpcSettings,
    ) -> None:
        self._callers = callers
        self._present = present
        self._past = past
        self._links = links
        self._settings = settings
        callers.offer(protocols.in_history(protocols.APPLICATION), self._application)
        callers.offer(protocols.in_history(protocols.APPLICATIONS), self._applications)
        callers.offer(
            protocols.in_history(protocols.ATTEMPT),
            lambda caller, request: callers.call(caller, protocols.ATTEMPT, request),
        )
        callers.offer(
            protocols.in_history(protocols.ATTEMPTS),
            lambda caller, request: callers.call(caller, protocols.ATTEMPTS, request),
        )
        callers.offer(protocols.in_history(protocols.CONTAINER), self._container)
        callers.offer(protocols.in_history(protocols.CONTAINERS), self._containers)

    async def _application(self, caller: Caller, request: calls.OneApplication) -> calls.ApplicationAnswer:
        answer = await self._callers.call(caller, protocols.APPLICATION, request)
        _drop_tokens(answer.application_report)
        return answer

    async def _applications(self, caller: Caller, request: calls.ApplicationsRequest) -> calls.ApplicationsAnswer:
        if not request.application_states:  # The client protocol reads the history only if an ended state is named.
            request.application_states.extend(convert.APPLICATION_STATES.values())
        answer = await self._callers.call(caller, protocols.APPLICATIONS, request)
        async for report in paced(answer.applications):
            _drop_tokens(report)
        return answer

    async def _container(self, caller: Caller, request: calls.OneContainer) -> calls.ContainerAnswer:
        identity = convert.container_id(request.container_id)
        if identity in (await self._open(caller, identity.attempt)).containers.by_id:
            return await self._callers.call(caller, protocols.CONTAINER, request)
        if not (found := await self._ended(caller, identity.attempt, str(identity))):
            raise ContainerNotFound(f"Container with id '{identity}' doesn't exist, or is no longer kept")
        return calls.ContainerAnswer(container_report=found[0])

    async def _containers(self, caller: Caller, request: calls.OneAttempt) -> calls.ContainersAnswer:
        """Lists an attempt's last containers that have ended. A client adds the live ones itself."""
        attempt = convert.attempt_id(request.application_attempt_id)
        return calls.ContainersAnswer(containers=await self._ended(caller, attempt, attempt.in_container_ids()))

    async def _open(self, caller: Caller, attempt: AttemptId) -> Application:
        return await self._present.open(caller, attempt.application, Access.VIEW)

    async def _ended(self, caller: Caller, attempt: AttemptId, id_part: str) -> list[records.ContainerReport]:
        application, web = await self._open(caller, attempt), self._settings.web_url(caller)
        try:
            found = await self._past.call(
                CONTAINERS, ContainerQuery(application.key, 0, MAX_LISTED, True, id_part=id_part)
            )
        except Unavailable as error:
            raise YarnError(str(error)) from error
        return [self._report(application, each, web) async for each in paced(found.items)]

    def _report(self, application: Application, container: ContainerRecord, web: str) -> records.ContainerReport:
        identity = ContainerId.parse(container.id)
        node = NodeId.parse(container.node_id) if container.node_id else NodeId(container.node or reports.UNKNOWN, 0)
        return records.ContainerReport(
            container_id=convert.from_container_id(identity),
            resource=convert.from_resource(Resource(container.size)),
            node_id=convert.from_node_id(node),
            priority=records.Priority(priority=container.priority),
            creation_time=convert.milliseconds(container.granted_at),
            finish_time=convert.milliseconds(container.finished_at),
            diagnostics_info=container.diagnostics,
            log_url=reports.logs_url(web, identity),
            container_exit_status=container.exit_status,
            container_state=convert.CONTAINER_STATES[ContainerState.COMPLETE],
            node_http_address=reports.log_address(web, self._links, application, identity),
            execution_type=records.EXECUTION_GUARANTEED,
        )


def _drop_tokens(report: records.ApplicationReport) -> None:
    """A timeline token only reads, so it must not lead to one that can call a master."""
    report.ClearField("client_to_am_token")
    report.ClearField("am_rm_token")
