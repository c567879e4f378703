"""Answers agents, as Hadoop's ResourceTrackerService answers NodeManagers (NODE-2 to NODE-4, NODE-7, NODE-10).

An agent runs in the pod of one container. It registers with its pod's service account token, and gets its assignment
and a session token. Its heartbeats are long polls: each is answered when there is something to tell it, or after a
timeout. Sessions are not stored, so after a restart of the operator every agent is told to register again.
"""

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
# A heartbeat waits this long for something to answer, so that changes reach an agent at once and idling costs little.
LONG_POLL_SECONDS = 10
MAX_WAITING_SIGNALS = 16
_PHASES = {own.NodeStatus.STAGE_LOCALIZING: Phase.LOCALIZING, own.NodeStatus.STAGE_RUNNING: Phase.RUNNING}


@dataclass(eq=False)
class _Session:
    """One registered agent, and what it has been told so far."""

    container: Container
    node_id: NodeId
    attempt: int  # The attempt that the agent was last told of.
    session_token: bytes = field(default_factory=lambda: secrets.token_bytes(24))
    responses: Responses[own.AgentHeartbeatAnswer] = field(default_factory=Responses)
    signals: list[Signal] = field(default_factory=list)
    knows_ending: bool = False
    version: int = 0  # The latest version of the container's size that the agent knows.
    woken: asyncio.Event = field(default_factory=asyncio.Event)  # Wakes the heartbeat that is waiting.


def _is_released(container: Container) -> bool:
    """Whether the container's ending is stored and nothing, such as a master yet to acknowledge it, still needs it."""
    return container.ending_stored and container not in container.application.containers.unacknowledged


def _has_new_size(session: _Session) -> bool:
    """Whether the agent must be told of a resize. It learns of a growth from the master instead (CONT-9)."""
    container = session.container
    return container.resizing.version > session.version and container.is_size_stored and not container.resizing.fallback


class ResourceTrackerService:
    """Registers agents, applies their status to the core, and sends them signals, keys and endings."""

    def __init__(self, cluster: Cluster, backend: Backend, keyring: Keyring, settings: RpcSettings) -> None:
        self._cluster = cluster
        self._backend = backend
        self._keyring = keyring
        self._settings = settings
        self._version = version("kubeyarn")
        self._by_token: dict[bytes, _Session] = {}
        self._sessions: dict[Container, _Session] = {}
        self.server = Server(None)  # There is no SASL: the pod's token comes in the register call, under TLS.
        self.server.offer(protocols.AGENT_REGISTER, self._register)
        self.server.offer(protocols.AGENT_HEARTBEAT, self._heartbeat)
        self.server.offer(protocols.SWEEP, self._sweep)

    def changed(self, container: Container) -> None:
        """Wakes the waiting heartbeat of this container's agent, and ends its session if the container is released."""
        if session := self._sessions.get(container):
            session.woken.set()
            if _is_released(container):
                del self._sessions[container]
                # The token stays valid for a while, so that the last answer can still be fetched or replayed.
                asyncio.get_running_loop().call_later(
                    LONG_POLL_SECONDS, self._by_token.pop, session.session_token, None
                )

    def signal(self, container: Container, command: Signal) -> None:
        """Queues a signal, which the agent gets in the answer to its heartbeat."""
        session = self._sessions.get(container)
        if not container.has_agent:
            raise YarnError(f"{container.id} has no agent to signal it, since Hadoop's protocol did not launch it")
        if session is None or len(session.signals) >= MAX_WAITING_SIGNALS:
            raise YarnError(f"the agent of {container.id} is not connected; try again")
        session.signals.append(command)
        session.woken.set()

    def _drop(self, session: _Session) -> None:
        self._by_token.pop(session.session_token, None)
        self._sessions.pop(session.container, None)
        session.woken.set()

    async def _sweep(self, _: bytes, request: own.Sweep) -> own.Sweep:
        """Tells a shuffle server which of its applications are over, so that it can delete their map output."""
        expected = shuffle.upload_token(self._keyring.shuffle_key, None)
        if not hmac.compare_digest(request.proof.encode(), expected.encode()):
            raise InvalidToken("the caller does not have the key of the Secret kubeyarn-shuffle")
        asked = [(each, self._cluster.by_id.get(convert.application_id(each))) for each in request.applications]
        return own.Sweep(
            applications=[each for each, known in asked if known is None or known.end_stored],
            namespaces=[known.profile.namespace if known else "" for _, known in asked],
        )

    async def _register(self, _: bytes, request: own.AgentRegisterRequest) -> own.AgentRegisterAnswer:
        container = await self._backend.container_of(request.pod_token)
        if isinstance(container, str):
            return own.AgentRegisterAnswer(
                action=own.ACTION_RESYNC, diagnostics="this is a warm pod, and has no container yet"
            )
        if container is None or not container.has_agent or _is_released(container) or container.application.removed:
            return own.AgentRegisterAnswer(action=own.ACTION_SHUTDOWN, diagnostics="this pod has no live container")
        if request.version < OLDEST_AGENT:
            why = f"its agent speaks version {request.version}, and the operator needs {OLDEST_AGENT} or later"
            self._cluster.stop(container, invalid(f"Could not start: {why}. Set hadoop.agentImage to a newer image."))
            return own.AgentRegisterAnswer(action=own.ACTION_SHUTDOWN, diagnostics=why)
        if not 0 < len(request.node_id.host) <= MAX_HOST or not 0 < request.node_id.port < 2**16:
            raise YarnError("an agent must register with its host and port")
        assignment = await self._assignment(container, request.status)
        if _is_released(container):
            raise Retriable("the container ended meanwhile")
        if old := self._sessions.get(container):
            self._drop(old)
        node_id = container.pod.node_id or NodeId(request.node_id.host, request.node_id.port)
        session = _Session(container, node_id, container.application.attempt_number)
        self._by_token[session.session_token] = self._sessions[container] = session
        self._apply_status(session, request.status)
        return own.AgentRegisterAnswer(
            action=own.ACTION_NORMAL,
            session_token=session.session_token,
            rm_identifier=self._cluster.epoch.cluster_timestamp,
            rm_version=self._version,
            assignment=assignment,
            container_keys=self._keyring.agent_keys(tokens.CONTAINER_KIND, container),
            node_keys=self._keyring.agent_keys(tokens.NODE_KIND, container),
            attempt=session.attempt,
        )

    async def _assignment(self, container: Container, status: own.NodeStatus) -> own.Assignment:
        """Builds what an agent needs to know to run its container."""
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
            log_folder.path = path
            log_folder.upload_token = logs.upload_token(self._keyring.log_key, path)
            log_folder.bytes = self._settings.log_bytes
            log_folder.server.CopyFrom(convert.from_node_id(server))
        if (
            container.is_master
            and status.stage == status.STAGE_WAITING
            and not (container.stopping or container.ending)
        ):
            await self._add_launch(container, assignment)
        return assignment

    async def _add_launch(self, master: Container, assignment: own.Assignment) -> None:
        """Adds a master's launch context and tokens. Other containers get theirs from the master that starts them."""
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

    def _apply_status(self, session: _Session, status: own.NodeStatus) -> None:
        self._cluster.agent_reported(session.container, session.node_id, _PHASES.get(status.stage, Phase.ALLOCATED))
        self._cluster.resizes.confirm(session.container, status.version)
        session.version = max(session.version, status.version)
        if status.refusal:
            self._cluster.start_refused(
                session.container, inert(status.refusal[:1024]), lacks_shuffle=status.lacks_shuffle
            )
        if status.sickness:
            why = f"Its agent is unhealthy: {status.sickness[:1024]!r}"
            self._cluster.stop(session.container, Ending(ExitStatus.DISKS_FAILED, why))

    async def _heartbeat(self, _: bytes, request: own.AgentHeartbeatRequest) -> own.AgentHeartbeatAnswer:
        if (session := self._by_token.get(request.session_token)) is None:
            return own.AgentHeartbeatAnswer(action=own.ACTION_RESYNC, diagnostics="the agent is not registered")
        last = session.responses.replay(request.response_id)
        if last is None and request.response_id != session.responses.expected:
            self._drop(session)
            why = f"response id {request.response_id} came, and {session.responses.expected} was expected"
            return own.AgentHeartbeatAnswer(action=own.ACTION_RESYNC, diagnostics=why)
        # An agent whose status changes abandons its waiting heartbeat, so even a repeated id can bring a new status.
        self._apply_status(session, request.status)
        if last is not None:
            return last
        session.woken.set()
        woken = session.woken = asyncio.Event()
        with suppress(TimeoutError):
            async with asyncio.timeout(min(LONG_POLL_SECONDS, self._keyring.notice / 2)):
                while session.woken is woken and not self._has_update(session):
                    await woken.wait()
                    woken.clear()
        if session.woken is not woken:
            raise Retriable("a later heartbeat took this one's place")
        return session.responses.keep(self._answer(session, request))

    def _has_update(self, session: _Session) -> bool:
        """Whether there is something to tell the agent, so that its heartbeat must be answered now."""
        container = session.container
        return bool(
            session.signals
            or session.attempt != container.application.attempt_number
            or container.ending_stored != session.knows_ending
            or _is_released(container)
            or _has_new_size(session)
        )

    def _answer(self, session: _Session, request: own.AgentHeartbeatRequest) -> own.AgentHeartbeatAnswer:
        container, application = session.container, session.container.application
        signals, session.signals = session.signals, []
        session.attempt, session.knows_ending = application.attempt_number, container.ending_stored
        is_resized = _has_new_size(session)
        session.version = container.resizing.version if is_resized else session.version
        nobody_will_call = _is_released(container) and (application.ended or not container.is_acquired)
        return own.AgentHeartbeatAnswer(
            action=own.ACTION_SHUTDOWN if nobody_will_call else own.ACTION_NORMAL,
            diagnostics="its container has ended" if nobody_will_call else None,
            response_id=next_id(request.response_id),
            container_keys=self._keyring.agent_keys(tokens.CONTAINER_KIND, container, request.last_container_key),
            node_keys=self._keyring.agent_keys(tokens.NODE_KIND, container, request.last_node_key),
            attempt=session.attempt,
            signals=signals,
            ending=reports.ending(container) if container.ending_stored else None,
            acknowledged=_is_released(container),
            resource=convert.from_resource(container.capability) if is_resized else None,
            version=session.version,
        )
