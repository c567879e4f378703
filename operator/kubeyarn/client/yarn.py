"""The client protocol, by which applications are submitted, followed and killed."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Self

from kubeyarn.client.configuration import Configuration
from kubeyarn.client.records import ApplicationReport, NodeReport, Submission
from kubeyarn.core.records.ids import ApplicationId
from kubeyarn.core.records.states import ApplicationState, NodeState
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.hosts import ips_of
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.own_pb2 import Addresses
from kubeyarn.hadoop.proto.rpc_pb2 import Token
from kubeyarn.hadoop.security import tokens

FIRST_POLL_SECONDS, LAST_POLL_SECONDS = 0.05, 1


class YarnClient:
    """A client of the ResourceManager, like Hadoop's class of the same name. Use it with `async with`.

    For a method of kubeyarn.hadoop.ipc.protocols that has no wrapper here, call `channel` directly.
    """

    def __init__(self, configuration: Configuration | None = None) -> None:
        self.configuration = given = configuration or Configuration.from_environment()
        self.channel = Channel(
            given.client_address, given.credential(), patience=given.patience, protections=given.protections
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.channel.close()

    async def new_application(self) -> ApplicationId:
        answer = await self.channel.call(protocols.NEW_APPLICATION, calls.Empty())
        return convert.application_id(answer.application_id)

    async def submit(self, submission: Submission, identity: ApplicationId | None = None) -> ApplicationId:
        identity = identity or await self.new_application()
        request = calls.SubmitRequest(application_submission_context=submission.to_message(identity))
        await self.channel.call(protocols.SUBMIT, request)
        return identity

    async def report(self, identity: ApplicationId) -> ApplicationReport:
        request = calls.OneApplication(application_id=convert.from_application_id(identity))
        return ApplicationReport.of((await self.channel.call(protocols.APPLICATION, request)).application_report)

    async def applications(
        self, *, states: Iterable[ApplicationState] = (), types: Iterable[str] = (), tags: Iterable[str] = ()
    ) -> list[ApplicationReport]:
        request = calls.ApplicationsRequest(
            application_states=[convert.APPLICATION_STATES[each] for each in states],
            application_types=types,
            application_tags=[each.lower() for each in tags],
        )
        answer = await self.channel.call(protocols.APPLICATIONS, request)
        return [ApplicationReport.of(each) for each in answer.applications]

    async def nodes(self, states: Iterable[str] = ()) -> list[NodeReport]:
        if unknown := (wanted := set(states)) - set(NodeState):
            raise YarnError(f"{min(unknown)!r} is not a state of a node; there are {', '.join(NodeState)}")
        request = calls.NodesRequest(node_states=[convert.NODE_STATES[NodeState(each)] for each in wanted])
        return [NodeReport.of(each) for each in (await self.channel.call(protocols.NODES, request)).node_reports]

    async def wait(
        self, identity: ApplicationId, until: Callable[[ApplicationReport], bool] = lambda report: False
    ) -> ApplicationReport:
        """Polls until a report satisfies `until` or the application has ended, and returns that report."""
        pause = FIRST_POLL_SECONDS
        while not ((report := await self.report(identity)).ended or until(report)):
            await asyncio.sleep(pause)
            pause = min(pause * 1.5, LAST_POLL_SECONDS)
        return report

    async def kill(self, identity: ApplicationId, diagnostics: str | None = None) -> None:
        """Kills an application, and returns once it has ended."""
        request = calls.KillRequest(application_id=convert.from_application_id(identity), diagnostics=diagnostics)
        while True:
            if (await self.channel.call(protocols.KILL, request)).is_kill_completed:
                return
            await asyncio.sleep(FIRST_POLL_SECONDS)

    async def move(self, identity: ApplicationId, queue: str) -> None:
        request = calls.MoveRequest(application_id=convert.from_application_id(identity), target_queue=queue)
        await self.channel.call(protocols.MOVE, request)

    async def set_priority(self, identity: ApplicationId, priority: int) -> int:
        """Sets an application's priority. Returns the one that it got, which the cluster may have lowered."""
        request = calls.PriorityRequest(
            application_id=convert.from_application_id(identity),
            application_priority=records.Priority(priority=priority),
        )
        return (await self.channel.call(protocols.SET_PRIORITY, request)).application_priority.priority

    async def set_lifetime(self, identity: ApplicationId, seconds: float) -> None:
        """Has the application killed this long from now, or sooner if its queue allows no more."""
        end = convert.from_moment(time.time() + seconds)
        request = calls.TimeoutsRequest(application_id=convert.from_application_id(identity))
        request.application_timeouts.add(application_timeout_type=records.TIMEOUT_LIFETIME, expire_time=end)
        await self.channel.call(protocols.SET_TIMEOUTS, request)

    async def queue(self, name: str) -> records.QueueInfo | None:
        """Gives a queue with all the queues below it, or None if there is no such queue."""
        request = calls.QueueRequest(queue_name=name, include_child_queues=True, recursive=True)
        answer = await self.channel.call(protocols.QUEUE, request)
        return answer.queue_info if answer.HasField("queue_info") else None

    async def delegation_token(self, renewer: str = "") -> Token:
        """Gets a token with which a job can call the ResourceManager as this user. That needs a Kerberos ticket."""
        token = (await self.channel.call(protocols.GET_TOKEN, calls.TokenRequest(renewer=renewer))).token
        host, port = self.configuration.client_address
        # Java's clients look a token up by the address that they dial.
        token.service = site.service(Addresses(host=host, client_port=port, ips=await asyncio.to_thread(ips_of, host)))
        return token

    async def renew_token(self, token: Token) -> float:
        """Renews a delegation token as its renewer, and gives the time at which it now expires."""
        return (await self.channel.call(protocols.RENEW_TOKEN, calls.OneToken(token=token))).new_expiry_time / 1000

    async def cancel_token(self, token: Token) -> None:
        await self.channel.call(protocols.CANCEL_TOKEN, calls.OneToken(token=token))

    async def as_master(self, identity: ApplicationId) -> Configuration:
        """Gives the configuration with which a Master in this process can run an unmanaged application."""
        report = await self.wait(
            identity, lambda report: report.message.HasField("am_rm_token") or report.state is ApplicationState.RUNNING
        )
        if not report.message.HasField("am_rm_token"):
            raise YarnError(f"{identity} is {report.state}, so it waits for no unmanaged master. {report.diagnostics}")
        return replace(self.configuration, credentials=tokens.Credentials().add(report.message.am_rm_token))
