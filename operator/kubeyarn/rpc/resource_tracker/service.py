"""The operator's end of the agents' channel (NODE-2 to NODE-4, NODE-7, NODE-10)."""

import asyncio
import hmac
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version

from kubeyarn.api.application import MAX_HOST
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container
from kubeyarn.core.records import acls, logs
from kubeyarn.core.records.endings import Ending, ExitStatus, invalid
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.responses import Responses, next_id
from kubeyarn.core.records.states import Phase
from kubeyarn.hadoop import convert, reports, shuffle
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.errors import InvalidToken, Retriable, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import own_pb2 as own
from kubeyarn.hadoop.proto.records_pb2 import Signal
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.logs.paths import container_folder
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.text import inert

# The version of the channel that the oldest released agent speaks.
OLDEST_AGENT = 2
# A heartbeat with nothing to answer waits this long, so that news reaches an agent at once and silence costs little.
HOLD_SECONDS = 10
MAX_WAITING_SIGNALS = 16
_PHASES = {own.NodeStatus.STAGE_LOCALIZING: Phase.LOCALIZING, own.NodeStatus.STAGE_RUNNING: Phase.RUNNING}


@dataclass(eq=False)
class _Link:
    container: Container
    node_id: NodeId
    attempt: int  # As the agent knows it.
    session_token: bytes = field(default_factory=lambda: secrets.token_bytes(24))
    responses: Responses[own.AgentHeartbeatAnswer] = field(default_factory=Responses)
    signals: list[Signal] = field(default_factory=list)
    knows_ending: bool = False
    version: int = 0
    woken: asyncio.Event = field(default_factory=asyncio.Event)  # Of the heartbeat that waits.


def _is_let_go(container: Container) -> bool:
    return container.ending_stored and container not in container.application.containers.unacknowledged


def _has_new_size(link: _Link) -> bool:
    """Growth is for the master to bring (CONT-9)."""
    container = link.container
    return container.resizing.version > link.version and container.is_size_stored and not container.resizing.fallback


class Tracker:
    def __init__(self, cluster: Cluster, backend: Backend, keyring: Keyring, settings: RpcSettings) -> None:
        self._cluster = cluster
        self._backend = backend
        self._keyring = keyring
        self._settings = settings
        self._version = version("kubeyarn")
        self._by_ticket: dict[bytes, _Link] = {}
        self._links: dict[Container, _Link] = {}
        self.server = Server(None)  # TLS hides the pod's token, which comes in the register call.
        self.server.offer(protocols.AGENT_REGISTER, self._register)
        self.server.offer(protocols.AGENT_HEARTBEAT, self._heartbeat)
        self.server.offer(protocols.SWEEP, self._sweep)

    def changed(self, container: Container) -> None:
        if link := self._links.get(container):
            link.woken.set()
            if _is_let_go(container):
                del self._links[container]
                # Until then the last answer can still be fetched, or replayed.
                asyncio.get_running_loop().call_later(HOLD_SECONDS, self._by_ticket.pop, link.session_token, None)

    def signal(self, container: Container, command: Signal) -> None:
        link = self._links.get(container)
        if not container.has_agent:
            raise YarnError(f"{container.id} has no agent to signal it, since Hadoop's protocol did not launch it")
        if link is None or len(link.signals) >= MAX_WAITING_SIGNALS:
            raise YarnError(f"the agent of {container.id} is not connected; try again")
        link.signals.append(command)
        link.woken.set()

    def _drop(self, link: _Link) -> None:
        self._by_ticket.pop(link.session_token, None)
        self._links.pop(link.container, None)
        link.woken.set()

    async def _sweep(self, _: bytes, request: own.Sweep) -> own.Sweep:
        if not hmac.compare_digest(
            request.proof.encode(), shuffle.upload_token(self._keyring.shuffle_key, None).encode()
        ):
            raise InvalidToken("the caller does not have the key of the Secret kubeyarn-shuffle")
        held = [(each, self._cluster.by_id.get(convert.application_id(each))) for each in request.applications]
        return own.Sweep(
            applications=[each for each, known in held if known is None or known.end_stored],
            namespaces=[known.profile.namespace if known else "" for _, known in held],
        )

    async def _register(self, _: bytes, request: own.AgentRegisterRequest) -> own.AgentRegisterAnswer:
        container = await self._backend.container_of(request.pod_token)
        if isinstance(container, str):
            return own.AgentRegisterAnswer(
                action=own.ACTION_RESYNC, diagnostics="this is a warm pod, and has no container yet"
            )
        if container is None or not container.has_agent or _is_let_go(container) or container.application.removed:
            return own.AgentRegisterAnswer(action=own.ACTION_SHUTDOWN, diagnostics="this pod has no live container")
        if request.version < OLDEST_AGENT:
            why = f"its agent speaks version {request.version}, and the operator needs {OLDEST_AGENT} or later"
            self._cluster.stop(container, invalid(f"Could not start: {why}. Set hadoop.agentImage to a newer image."))
            return own.AgentRegisterAnswer(action=own.ACTION_SHUTDOWN, diagnostics=why)
        if not 0 < len(request.node_id.host) <= MAX_HOST or not 0 < request.node_id.port < 2**16:
            raise YarnError("an agent must register with its host and port")
        assignment = await self._assignment(container, request.status)
        if _is_let_go(container):
            raise Retriable("the container ended meanwhile")
        if old := self._links.get(container):
            self._drop(old)
        node_id = container.pod.node_id or NodeId(request.node_id.host, request.node_id.port)
        link = _Link(container, node_id, container.application.attempt_number)
        self._by_ticket[link.session_token] = self._links[container] = link
        self._take(link, request.status)
        return own.AgentRegisterAnswer(
            action=own.ACTION_NORMAL,
            session_token=link.session_token,
            rm_identifier=self._cluster.epoch.cluster_timestamp,
            rm_version=self._version,
            assignment=assignment,
            container_keys=self._keyring.agent_keys(tokens.CONTAINER_KIND, container),
            node_keys=self._keyring.agent_keys(tokens.NODE_KIND, container),
            attempt=link.attempt,
        )

    async def _assignment(self, container: Container, status: own.NodeStatus) -> own.Assignment:
        assert container.id is not None
        application = container.application
        assignment = own.Assignment(
            container_id=convert.from_container_id(container.id),
            resource=convert.from_resource(container.resizing.fallback or container.capability),
            user=self._backend.spec_of(application.key).user_name or acls.short_name(application.profile.user),
            image=self._backend.image_of(container),
            addresses=self._settings.addresses,
            variables=self._backend.variables_of(container),
            stop_grace_seconds=self._settings.stop_grace,
            linger_seconds=self._settings.linger,
        )
        if server := self._settings.log_server:
            log_folder, path = assignment.log_folder, container_folder(container)
            log_folder.path, log_folder.upload_token, log_folder.bytes = (
                path,
                logs.upload_token(self._keyring.log_key, path),
                self._settings.log_bytes,
            )
            log_folder.server.CopyFrom(convert.from_node_id(server))
        if (
            container.is_master
            and status.stage == status.STAGE_WAITING
            and not (container.stopping or container.ending)
        ):
            await self._add_launch(container, assignment)
        return assignment

    async def _add_launch(self, master: Container, assignment: own.Assignment) -> None:
        application = master.application
        spec = self._backend.spec_of(application.key).master
        command = spec.command if spec else None
        submission = own.Submission() if command else await self._backend.submission_of(application.key)
        service = site.service(await self._settings.resolved())
        if submission is None:
            self._cluster.stop(master, invalid("Could not start: the Secret that held its launch context is gone."))
        # The attempt may have ended meanwhile, and the tokens below would be its successor's.
        if submission is None or master.stopping or master.ending:
            return
        assignment.arguments.extend(command or ())
        launch = assignment.launch
        launch.CopyFrom(submission.launch)
        own_tokens = self._keyring.master_token(application), self._keyring.narrow_token(application, service)
        launch.tokens = bytes(tokens.Credentials.parse(launch.tokens).add(*own_tokens))
        launch.environment.update(
            APPLICATION_WEB_PROXY_BASE=f"/proxy/{application.id}",
            APP_SUBMIT_TIME_ENV=str(convert.milliseconds(application.submitted_at)),
            MAX_APP_ATTEMPTS=str(application.context.max_attempts),
        )

    def _take(self, link: _Link, status: own.NodeStatus) -> None:
        self._cluster.agent_reported(link.container, link.node_id, _PHASES.get(status.stage, Phase.ALLOCATED))
        self._cluster.resizes.confirm(link.container, status.version)
        link.version = max(link.version, status.version)
        if status.refusal:
            self._cluster.start_refused(
                link.container, inert(status.refusal[:1024]), lacks_shuffle=status.lacks_shuffle
            )
        if status.sickness:
            why = f"Its agent is unhealthy: {status.sickness[:1024]!r}"
            self._cluster.stop(link.container, Ending(ExitStatus.DISKS_FAILED, why))

    async def _heartbeat(self, _: bytes, request: own.AgentHeartbeatRequest) -> own.AgentHeartbeatAnswer:
        if (link := self._by_ticket.get(request.session_token)) is None:
            return own.AgentHeartbeatAnswer(action=own.ACTION_RESYNC, diagnostics="the agent is not registered")
        last = link.responses.replay(request.response_id)
        if last is None and request.response_id != link.responses.expected:
            self._drop(link)
            why = f"response id {request.response_id} came, and {link.responses.expected} was expected"
            return own.AgentHeartbeatAnswer(action=own.ACTION_RESYNC, diagnostics=why)
        # An agent with news leaves its last heartbeat unanswered, so even a repeated id can bring some.
        self._take(link, request.status)
        if last is not None:
            return last
        link.woken.set()
        woken = link.woken = asyncio.Event()
        with suppress(TimeoutError):
            async with asyncio.timeout(min(HOLD_SECONDS, self._keyring.notice / 2)):
                while link.woken is woken and not self._has_news(link):
                    await woken.wait()
                    woken.clear()
        if link.woken is not woken:
            raise Retriable("a later heartbeat took this one's place")
        return link.responses.keep(self._answer(link, request))

    def _has_news(self, link: _Link) -> bool:
        container = link.container
        return bool(
            link.signals
            or link.attempt != container.application.attempt_number
            or container.ending_stored != link.knows_ending
            or _is_let_go(container)
            or _has_new_size(link)
        )

    def _answer(self, link: _Link, request: own.AgentHeartbeatRequest) -> own.AgentHeartbeatAnswer:
        container, application = link.container, link.container.application
        signals, link.signals = link.signals, []
        link.attempt, link.knows_ending = application.attempt_number, container.ending_stored
        is_resized = _has_new_size(link)
        link.version = container.resizing.version if is_resized else link.version
        nobody_will_call = _is_let_go(container) and (application.ended or not container.is_acquired)
        return own.AgentHeartbeatAnswer(
            action=own.ACTION_SHUTDOWN if nobody_will_call else own.ACTION_NORMAL,
            diagnostics="its container has ended" if nobody_will_call else None,
            response_id=next_id(request.response_id),
            container_keys=self._keyring.agent_keys(tokens.CONTAINER_KIND, container, request.last_container_key),
            node_keys=self._keyring.agent_keys(tokens.NODE_KIND, container, request.last_node_key),
            attempt=link.attempt,
            signals=signals,
            ending=reports.ending(container) if container.ending_stored else None,
            acknowledged=_is_let_go(container),
            resource=convert.from_resource(container.capability) if is_resized else None,
            version=link.version,
        )
