"""Registers the agent with the operator and sends its heartbeats. The container runs on while the operator is away."""

import asyncio
import logging
import os
import random
import time
from pathlib import Path

from kubeyarn.agent.pod import Pod
from kubeyarn.agent.service import Keys
from kubeyarn.core.records.endings import Ending
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import own_pb2 as own

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.1, 3


class Shutdown(Exception):
    """The operator has no more use for this agent."""


class Heartbeats:
    """The agent's side of the resource tracker protocol. Setting `status_changed` sends a heartbeat at once."""

    def __init__(self, channel: Channel, token: Path, pod: Pod, keys: Keys, status_changed: asyncio.Event) -> None:
        self._channel = channel
        self._token = token
        self._pod = pod
        self._keys = keys
        self._status_changed = status_changed
        self._session_token = b""
        self._response_id = 0

    async def run(self) -> None:
        """Returns once the pod has no more work, and its master knows how that ended. Or it raises Shutdown."""
        pause = FIRST_RETRY_SECONDS
        while True:
            try:
                while not self._session_token:
                    await self._register()
                await self._heartbeat()
                if self._pod.container.acknowledged_at and not (self._pod.is_idle or self._pod.serves_shuffle):
                    return
                pause = FIRST_RETRY_SECONDS
            except YarnError as error:
                self._pod.set_cut_off(True)
                if pause == FIRST_RETRY_SECONDS:
                    log.warning("The operator does not answer, and is tried again: %s", error)
                await asyncio.sleep(pause * random.uniform(0.5, 1))
                pause = min(pause * 2, LAST_RETRY_SECONDS)

    def _status(self) -> own.NodeStatus:
        self._status_changed.clear()
        container = self._pod.container
        is_assigned = container.assignment.HasField("container_id")
        return own.NodeStatus(
            stage=container.stage,
            sickness=_disk_problem(self._pod.place.data),
            version=container.version,
            refusal=container.refusal,
            lacks_shuffle=container.lacks_shuffle,
            container_id=container.assignment.container_id if is_assigned else None,
            is_reusable=self._pod.is_reusable,
            serves_shuffle=self._pod.serves_shuffle,
            started_at=container.started_at,
            finished_at=container.finished_at,
            ending=container.status() if container.is_outlived else None,
        )

    async def _register(self) -> None:
        request = own.AgentRegisterRequest(
            version=protocols.AGENT_VERSION,
            pod_token=self._token.read_text(),  # The file is read each time, since the kubelet renews it.
            node_id=convert.from_node_id(self._pod.place.node_id),
            status=self._status(),
        )
        answer, container = await self._channel.call(protocols.AGENT_REGISTER, request), self._pod.container
        if answer.action == own.ACTION_SHUTDOWN:
            raise Shutdown(answer.diagnostics)
        # This is a warm pod. The operator keeps each such call open while it waits for a container for the pod.
        if answer.action == own.ACTION_RESYNC:
            return
        self._session_token, self._response_id = answer.session_token, 0
        self._pod.set_cut_off(False)
        self._pod.assign(answer.assignment)
        self._keys.learn(answer.attempt, answer.container_keys, answer.node_keys)
        log.info(
            "Registered for %s with kubeyarn %s",
            convert.container_id(answer.assignment.container_id),
            answer.rm_version,
        )
        if answer.assignment.HasField("launch") and container.stage == own.NodeStatus.STAGE_WAITING:
            container.start(answer.assignment.launch, answer.assignment.arguments)

    async def _heartbeat(self) -> None:
        request = own.AgentHeartbeatRequest(
            session_token=self._session_token,
            response_id=self._response_id,
            status=self._status(),
            last_container_key=next(reversed(self._keys.container)),
            last_node_key=next(reversed(self._keys.node)),
        )
        # The operator delays its answer until it has something to say. A change of our own status cannot wait for that,
        # so it cancels the call and the next heartbeat carries it.
        call = asyncio.create_task(self._channel.call(protocols.AGENT_HEARTBEAT, request))
        changed = asyncio.create_task(self._status_changed.wait())
        try:
            done, _ = await asyncio.wait((call, changed), return_when=asyncio.FIRST_COMPLETED)
        finally:
            call.cancel()
            changed.cancel()
        if call in done:
            self._obey(call.result())

    def _obey(self, answer: own.AgentHeartbeatAnswer) -> None:
        log.debug("The operator answers %s %s", own.Action.Name(answer.action), answer.diagnostics)
        if answer.action == own.ACTION_SHUTDOWN:
            raise Shutdown(answer.diagnostics)
        if answer.action == own.ACTION_RESYNC:
            self._session_token = b""
            return
        self._response_id = answer.response_id
        self._pod.set_cut_off(False)
        self._keys.learn(answer.attempt, answer.container_keys, answer.node_keys)
        if answer.HasField("assignment"):
            self._pod.assign(answer.assignment)
        if answer.log_authority:
            self._pod.trust_for_logs(answer.log_authority)
        container = self._pod.container
        for command in answer.signals:
            container.signal(command)
        if answer.HasField("resource"):
            container.resize(answer.resource, answer.version)
        if answer.HasField("stop"):
            container.stop(Ending(answer.stop.exit_status, answer.stop.diagnostics))
        if answer.HasField("ending"):
            container.ending = Ending(answer.ending.exit_status, answer.ending.diagnostics)
        if answer.acknowledged:
            container.acknowledged_at = container.acknowledged_at or time.monotonic()
        if answer.retire:
            self._pod.dismiss()


def _disk_problem(data: Path) -> str:
    """Says what is wrong with the container's local directory, or gives "" if it is healthy."""
    try:
        disk = os.statvfs(data)
    except OSError as error:
        return f"its local directory fails: {error.strerror}"
    if disk.f_flag & os.ST_RDONLY:
        return "its local directory has become read-only"
    return "its local directory is full" if disk.f_blocks and not disk.f_bavail else ""
