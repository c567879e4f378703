"""Launches masters on NodeManagers, as Hadoop's AMLauncher does. An agent fetches its master's launch instead."""

import asyncio
import logging
from dataclasses import dataclass, field

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node_manager import NodeManager
from kubeyarn.core.records.endings import invalid
from kubeyarn.hadoop.errors import Retriable, YarnError
from kubeyarn.hadoop.ipc import protection, protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.own_pb2 import Assignment
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.rpc.resource_tracker.assignments import Assignments
from kubeyarn.rpc.security.keyring import Keyring
from kubeyarn.rpc.settings import RpcSettings

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10
RETRY_SECONDS = 1


def _is_unwanted(master: Container) -> bool:
    return bool(master.stopping or master.ending or master.application.ended)


@dataclass(eq=False)
class Launcher:
    """Makes one call for each master. A launch that fails ends that master, and counts against its attempts."""

    cluster: Cluster
    assignments: Assignments
    keyring: Keyring
    settings: RpcSettings
    _due: asyncio.Queue[tuple[NodeManager, Container]] = field(default_factory=asyncio.Queue)

    def add(self, manager: NodeManager, master: Container) -> None:
        self._due.put_nowait((manager, master))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as launches:
            while True:
                launches.create_task(self._launch(*await self._due.get()))

    async def _launch(self, manager: NodeManager, master: Container) -> None:
        assignment = Assignment()
        try:
            while not (assignment.HasField("launch") or _is_unwanted(master)):
                await self._add_launch(master, assignment)
            if not _is_unwanted(master):
                await self._start(master, assignment)
        except YarnError as error:
            if master in manager.launching:  # Otherwise a heartbeat has shown that only the answer was lost.
                self.cluster.stop(master, invalid(f"Could not start on {master.node}: {quote(str(error))}"))
                self.cluster.node_managers.launch_failed(manager)
        except Exception:
            log.exception("Could not launch %s", master)
            self.cluster.stop(master, invalid("Could not start: kubeyarn failed to launch it; its log says why."))

    async def _add_launch(self, master: Container, assignment: Assignment) -> None:
        try:
            await self.assignments.add_launch(master, assignment)
        except Retriable:  # The API server is away, which is not the master's fault.
            await asyncio.sleep(RETRY_SECONDS)

    async def _start(self, master: Container, assignment: Assignment) -> None:
        """The call may safely be sent again, since a NodeManager takes each token only once."""
        assert master.pod.host is not None and master.pod.node_id is not None
        start = calls.StartRequest.Start(
            container_launch_context=assignment.launch, container_token=self.keyring.container_token(master, None)
        )
        address, token = (master.pod.host, master.pod.node_id.port), self.keyring.node_token(master).token
        protections = protection.strongest_first(self.settings.protections())
        async with Channel(address, token, patience=PATIENCE_SECONDS, protections=protections) as node:
            answer = await node.call(protocols.START, calls.StartRequest(start_container_request=[start]))
        for failure in answer.failed_requests:
            raise YarnError(failure.exception.message)
