"""Answers agents, as Hadoop's ResourceTrackerService answers NodeManagers (NODE-2 to NODE-4, NODE-7, NODE-10).

An agent registers with its pod's service account token, and gets its assignment and a session token. If the pod goes on
to another container, so does the session, and a heartbeat's answer has the new assignment. Heartbeats are long polls:
each is answered when there is something to tell, or after a timeout. Sessions are not stored, so after a restart of the
operator every agent is told to register again.
"""

import asyncio
import hmac
import secrets
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import NamedTuple

from kubeyarn.api.application import MAX_HOST
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import AgentReport, Container, Reuse
from kubeyarn.core.records.endings import Ending, ExitStatus, invalid
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.responses import Responses, next_id
from kubeyarn.core.records.states import Phase
from kubeyarn.hadoop import convert, reports, shuffle
from kubeyarn.hadoop.errors import InvalidToken, Retriable, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.server import Server
from kubeyarn.hadoop.proto import own_pb2 as own
from kubeyarn.hadoop.proto.records_pb2 import ContainerStatus, Signal
from kubeyarn.hadoop.security import tokens
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.rpc.resource_tracker.assignments import Assignments
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings
from kubeyarn.text import inert

# The version of the channel that the oldest released agent speaks.
OLDEST_AGENT = 2
# A heartbeat waits this long for something to answer, so that changes reach an agent at once and idling costs little.
LONG_POLL_SECONDS = 10
MAX_WAITING_SIGNALS = 16
_PHASES = {own.NodeStatus.STAGE_LOCALIZING: Phase.LOCALIZING, own.NodeStatus.STAGE_RUNNING: Phase.RUNNING}


class _Facts(NamedTuple):
    """What an agent has to know of its container. A heartbeat is answered at once if any of it has changed."""

    container: Container
    attempt: int
    is_ending_stored: bool = False
    is_released: bool = False
    must_stop: bool = False
    must_retire: bool = False


@dataclass(eq=False)
class _Session:
    """One registered agent, and what it has been told so far."""

    container: Container
    node_id: NodeId
    told: _Facts
    session_token: bytes = field(default_factory=lambda: secrets.token_bytes(24))
    responses: Responses[own.AgentHeartbeatAnswer] = field(default_factory=Responses)
    signals: list[Signal] = field(default_factory=list)
    version: int = 0  # The latest version of the container's size that the agent knows.
    log_authority: str = ""  # The agent trusts these certificates for the log server.
    woken: asyncio.Event = field(default_factory=asyncio.Event)  # Wakes the heartbeat that is waiting.


def _is_released(container: Container) -> bool:
    """Whether the container's ending is stored and nothing, such as a master yet to acknowledge it, still needs it."""
    return container.ending_stored and container not in container.application.containers.unacknowledged


def _must_retire(container: Container) -> bool:
    """Whether it has ended, and its pod gets no further container."""
    return container.ending is not None and container.pod.reuse in (Reuse.NONE, Reuse.LEAVING)


def _is_over(container: Container) -> bool:
    """Whether nothing is left to do for its agent, with this container or with another."""
    return _is_released(container) and _must_retire(container)


def _is_early(container: Container) -> bool:
    """Whether it has taken an idle pod whose agent may not be told of it yet.

    The agent forgets the last container's ending when it goes on, so that must be stored. And the pod must be resized.
    """
    previous = container.pod.previous
    return previous is not None and (not previous.ending_stored or container.pod.needs_resize)


def _facts_of(container: Container) -> _Facts:
    return _Facts(
        container,
        container.application.attempt_number,
        container.ending_stored,
        _is_released(container),
        must_stop=container.stopping is not None and container.pod.agent_asked_at is not None,
        must_retire=_must_retire(container),
    )


def _is_about(status: own.NodeStatus, container: Container) -> bool:
    """Whether this status is of this container. An agent names none before its first assignment, or if it is old."""
    return not status.HasField("container_id") or convert.container_id(status.container_id) == container.id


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
        self._assignments = Assignments(cluster, backend, keyring, settings)
        self._log_authority = settings.log_authority if settings.log_server else lambda: ""
        self._version = version("kubeyarn")
        self._by_token: dict[bytes, _Session] = {}
        self._sessions: dict[Container, _Session] = {}
        self.server = Server(None)  # There is no SASL: the pod's token comes in the register call, under TLS.
        self.server.offer(protocols.AGENT_REGISTER, self._register)
        self.server.offer(protocols.AGENT_HEARTBEAT, self._heartbeat)
        self.server.offer(protocols.SWEEP, self._sweep)

    def changed(self, container: Container) -> None:
        """Wakes the waiting heartbeat of this container's agent, and moves on or ends its session if that is due."""
        if (previous := container.pod.previous) and previous in self._sessions:
            if container.ending:
                self._drop(self._sessions[previous])
            elif not _is_early(container):
                self._sessions[container] = moved = self._sessions.pop(previous)
                moved.container, moved.signals, moved.version = container, [], 0
        if session := self._sessions.get(container):
            session.woken.set()
            if _is_over(container):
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
        if any(known and not known.ended for _, known in asked):
            self._cluster.note_shuffle_output(request.node)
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
        # The last case is a pod that was being passed on when its agent's session broke. It is not used again.
        if (
            container is None
            or not container.has_agent
            or container.application.removed
            or _is_over(container)
            or not _is_about(request.status, container)
        ):
            return own.AgentRegisterAnswer(action=own.ACTION_SHUTDOWN, diagnostics="this pod has no live container")
        if request.version < OLDEST_AGENT:
            why = f"its agent speaks version {request.version}, and the operator needs {OLDEST_AGENT} or later"
            self._cluster.stop(container, invalid(f"Could not start: {why}. Set hadoop.agentImage to a newer image."))
            return own.AgentRegisterAnswer(action=own.ACTION_SHUTDOWN, diagnostics=why)
        if not 0 < len(request.node_id.host) <= MAX_HOST or not 0 < request.node_id.port < 2**16:
            raise YarnError("an agent must register with its host and port")
        assignment, status = self._assignments.of(container), request.status
        if (
            container.is_master
            and status.stage == status.STAGE_WAITING
            and not (container.stopping or container.ending)
        ):
            await self._assignments.add_launch(container, assignment)
        ending = await self._ending_in(status, container)
        if _is_over(container):
            raise Retriable("the container ended meanwhile")
        if old := self._sessions.get(container):
            self._drop(old)
        node_id = container.pod.node_id or convert.node_id(request.node_id)
        session = _Session(container, node_id, _Facts(container, container.application.attempt_number))
        session.log_authority = sys.intern(assignment.log_folder.authority)
        self._by_token[session.session_token] = self._sessions[container] = session
        self._apply_status(session, status, ending)
        return own.AgentRegisterAnswer(
            action=own.ACTION_NORMAL,
            session_token=session.session_token,
            rm_identifier=self._cluster.epoch.cluster_timestamp,
            rm_version=self._version,
            assignment=assignment,
            container_keys=self._keyring.agent_keys(tokens.CONTAINER_KIND, container),
            node_keys=self._keyring.agent_keys(tokens.NODE_KIND, container),
            attempt=session.told.attempt,
        )

    async def _ending_in(self, status: own.NodeStatus, container: Container) -> Ending | None:
        """Gives the ending that the agent reports, if that is new."""
        if not status.HasField("ending") or container.ending or not _is_about(status, container):
            return None
        ending = Ending(status.ending.exit_status, quote(status.ending.diagnostics))
        has_failed = ending.exit_status > 0 and not container.stopping
        return await self._backend.with_last_output(container, ending) if has_failed else ending

    def _apply_status(self, session: _Session, status: own.NodeStatus, ending: Ending | None) -> None:
        if not _is_about(status, session.container):
            return
        if status.serves_shuffle and not session.container.application.ended:
            self._cluster.note_shuffle_output(session.container.node or "")
        if status.sickness:
            why = f"Its agent is unhealthy: {status.sickness[:1024]!r}"
            self._cluster.stop(session.container, Ending(ExitStatus.DISKS_FAILED, why))
        phase = Phase.RUNNING if status.started_at else _PHASES.get(status.stage, Phase.ALLOCATED)
        times = status.started_at or None, status.finished_at or None
        report = AgentReport(session.node_id, phase, status.is_reusable, *times, ending, status.serves_shuffle)
        self._cluster.agent_reported(session.container, report)
        self._cluster.resizes.confirm(session.container, status.version)
        session.version = max(session.version, status.version)
        if status.refusal:
            self._cluster.start_refused(
                session.container, inert(status.refusal[:1024]), lacks_shuffle=status.lacks_shuffle
            )

    async def _heartbeat(self, _: bytes, request: own.AgentHeartbeatRequest) -> own.AgentHeartbeatAnswer:
        session = self._by_token.get(request.session_token)
        ending = await self._ending_in(request.status, session.container) if session else None
        if session is None or request.session_token not in self._by_token:
            return own.AgentHeartbeatAnswer(action=own.ACTION_RESYNC, diagnostics="the agent is not registered")
        last = session.responses.replay(request.response_id)
        if why := session.responses.refusal(request.response_id):
            self._drop(session)
            return own.AgentHeartbeatAnswer(action=own.ACTION_RESYNC, diagnostics=why)
        # An agent whose status changes abandons its waiting heartbeat, so even a repeated id can bring a new status.
        self._apply_status(session, request.status, ending)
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
            session.signals or session.told != _facts_of(container) or _is_over(container) or _has_new_size(session)
        )

    def _answer(self, session: _Session, request: own.AgentHeartbeatRequest) -> own.AgentHeartbeatAnswer:
        container, application = session.container, session.container.application
        signals, session.signals = session.signals, []
        facts, is_next = _facts_of(container), session.told.container is not container
        session.told = facts
        why = container.stopping if facts.must_stop else None
        is_resized = _has_new_size(session)
        session.version = container.resizing.version if is_resized else session.version
        trusted, session.log_authority = session.log_authority, self._log_authority()
        nobody_will_call = _is_over(container) and (application.ended or not container.is_acquired)
        return own.AgentHeartbeatAnswer(
            action=own.ACTION_SHUTDOWN if nobody_will_call else own.ACTION_NORMAL,
            diagnostics="its container has ended" if nobody_will_call else None,
            response_id=next_id(request.response_id),
            container_keys=self._keyring.agent_keys(tokens.CONTAINER_KIND, container, request.last_container_key),
            node_keys=self._keyring.agent_keys(tokens.NODE_KIND, container, request.last_node_key),
            attempt=facts.attempt,
            signals=signals,
            ending=reports.ending(container) if container.ending_stored else None,
            acknowledged=facts.is_released,
            assignment=self._assignments.of(container) if is_next and not application.removed else None,
            stop=ContainerStatus(exit_status=why.exit_status, diagnostics=why.diagnostics) if why else None,
            retire=facts.must_retire,
            resource=convert.from_resource(container.capability) if is_resized else None,
            version=session.version,
            log_authority=None if trusted == session.log_authority else session.log_authority,
        )
