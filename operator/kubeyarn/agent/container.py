"""Localizes, starts, signals and stops the pod's one YARN container."""

import asyncio
import os
import sys
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.handover import Handover
from kubeyarn.agent.logs.log_dir import LogDir
from kubeyarn.agent.logs.output import Output
from kubeyarn.agent.logs.uploader import Uploader
from kubeyarn.agent.places import places
from kubeyarn.agent.script import Layout, launch_script
from kubeyarn.agent.wrapper import Wrapper
from kubeyarn.core.records.endings import Ending, ExitStatus, invalid
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop import convert, shuffle
from kubeyarn.hadoop.errors import Misconfigured
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.own_pb2 import Assignment, NodeStatus, ShuffleServer

_SIGNALS = {
    records.SIGNAL_OUTPUT_THREAD_DUMP: "QUIT",
    records.SIGNAL_GRACEFUL_SHUTDOWN: "TERM",
    records.SIGNAL_FORCEFUL_SHUTDOWN: "KILL",
}
_KILLED = 137
MAX_REFUSAL = 1024


@dataclass(frozen=True)
class Pod:
    """The addresses and folders of the pod that the agent runs in."""

    ip: str
    node_id: NodeId
    data: Path
    mounts: Path
    configuration: Path | None = None  # This is `main`'s own HADOOP_CONF_DIR.


class Container:
    """The container's life as the agent sees it. `changed` is called whenever the operator has to be told something."""

    def __init__(self, pod: Pod, wrapper: Wrapper, changed: Callable[[], None]) -> None:
        self.assignment = Assignment()
        self.stage = NodeStatus.STAGE_WAITING
        self.was_started = False
        self.version = 0
        self.refusal, self.lacks_shuffle = "", False
        self.ending: Ending | None = None
        self.log_dir: LogDir | None = None
        self._pod = pod
        self._wrapper = wrapper
        self._changed = changed
        self._cause: Ending | None = None
        self._launching: asyncio.Task[None] | None = None
        self._output: Output | None = None
        self._handover: Handover | None = None
        self._uploader: Uploader | None = None

    async def follow(self) -> None:
        """Waits for the process to exit, and then finishes with its map output, its console and its log files."""
        code = await self._wrapper.exit_code()
        code = _KILLED if code is None else code
        if self._launching:
            self._launching.cancel()
        if self._uploader:
            self._uploader.finish()
        if self._handover:  # `main` lasts until its output is closed, so the container ends only after this.
            self._handover.finish()
            await asyncio.to_thread(self._handover.join)
            if self._output and self._handover.failure:
                self._output.last_words = f"kubeyarn: its map output is lost. {self._handover.failure}\n"
        if self._output:
            self._output.finish()
            await asyncio.to_thread(self._output.join, self.assignment.stop_grace_seconds)
        exited = Ending(code, f"Its process exited with code {code}." if code else "")
        self.ending = self.ending or self._cause or exited
        self._reach(NodeStatus.STAGE_ENDED)
        if self._uploader:
            await asyncio.to_thread(self._uploader.join)

    def send_logs(self) -> None:
        """Has the log files uploaded now, rather than at the next interval."""
        if self._uploader:
            self._uploader.hurry()

    def start(
        self, launch: records.LaunchContext, arguments: Sequence[str] = (), server: ShuffleServer | None = None
    ) -> None:
        """Accepts the launch and returns at once. A later failure shows as the container's ending (CONT-4)."""
        self.was_started = True
        self._reach(NodeStatus.STAGE_LOCALIZING)
        self._launching = asyncio.create_task(self._launch(launch, arguments, server))

    def refuse(self, why: str, *, lacks_shuffle: bool) -> None:
        """Reports a refused start to the operator. Only the master would know otherwise, and most just try again."""
        if not self.was_started:
            self.refusal, self.lacks_shuffle = why[:MAX_REFUSAL], lacks_shuffle
            self._changed()

    def stop(self, why: Ending) -> None:
        """Cancels the launch, or sends TERM and later KILL. The first cause given becomes the container's ending."""
        if self._cause or self.stage == NodeStatus.STAGE_ENDED:
            return
        self._cause = why
        self._wrapper.end(why)
        if self.stage == NodeStatus.STAGE_RUNNING:
            self._wrapper.signal("TERM")
            asyncio.get_running_loop().call_later(self.assignment.stop_grace_seconds, self._wrapper.signal, "KILL")
        elif self._launching:
            self._launching.cancel()

    def resize(self, resource: records.Resource, version: int) -> None:
        """Notes a size that the pod already has. The operator must learn that the master has taken it up (CONT-9)."""
        if version > self.version:
            self.version = version
            self.assignment.resource.CopyFrom(resource)
            self._changed()

    def signal(self, command: records.Signal) -> None:
        if self.stage == NodeStatus.STAGE_RUNNING:
            with suppress(BlockingIOError):  # The FIFO is full, so thousands of earlier signals still wait.
                self._wrapper.signal(_SIGNALS[command])

    def status(self) -> records.ContainerStatus:
        stages = {NodeStatus.STAGE_RUNNING: records.STAGE_COMPLETING if self._cause else records.STAGE_RUNNING}
        return records.ContainerStatus(
            container_id=self.assignment.container_id,
            state=records.CONTAINER_COMPLETE if self.ending else records.CONTAINER_RUNNING,
            diagnostics=self.ending.diagnostics if self.ending else "",
            exit_status=self.ending.exit_status if self.ending else ExitStatus.INVALID,
            capability=self.assignment.resource,
            execution_type=records.EXECUTION_GUARANTEED,
            container_sub_state=records.STAGE_DONE if self.ending else stages.get(self.stage, records.STAGE_SCHEDULED),
        )

    def _reach(self, stage: NodeStatus.Stage) -> None:
        self.stage = stage
        self._changed()

    async def _launch(
        self, launch: records.LaunchContext, arguments: Sequence[str], server: ShuffleServer | None
    ) -> None:
        """Fetches the local resources, writes the launch script, and tells the wrapper in `main` to run it."""
        assignment, pod, control = self.assignment, self._pod, self._wrapper.control
        layout = Layout(control, pod.data, assignment.user, convert.container_id(assignment.container_id))
        try:
            if launch.local_resources and (failure := await self._fetch(launch, layout.file_cache)):
                return self.stop(invalid(f"Could not start: {failure}"))
            for folder in (layout.local_dir, layout.log_dir, layout.configuration):
                folder.mkdir(parents=True)
            configuration = Configuration(pod.mounts, pod.configuration)
            configuration.write(layout.configuration, assignment.addresses, has_host_network=pod.node_id.host != pod.ip)
            given = dict(assignment.variables)
            if configuration.folder:
                given["HADOOP_CONF_DIR"] = str(layout.configuration)
            if server:
                given[f"NM_AUX_SERVICE_{shuffle.SERVICE}"] = b64encode(shuffle.metadata(server.address.port)).decode()
            layout.tokens.write_bytes(launch.tokens)
            links = places(launch, layout.file_cache)
            script = launch_script(
                layout, pod.node_id, pod.ip, given, launch.environment, links, launch.command, arguments
            )
            (control / "launch_container.sh").write_bytes(script.encode())
            self.log_dir = LogDir(layout.log_dir)
            self._output = Output(self.log_dir, control / "output")
            if server and shuffle.SERVICE in launch.service_data:
                self._handover = _hand_over(layout, server, shuffle.secret_in(launch.service_data[shuffle.SERVICE]))
        except (OSError, Misconfigured) as error:
            return self.stop(invalid(f"Could not start: {error}"))
        self._output.start()
        if assignment.HasField("log_folder"):
            self._uploader = Uploader(self.log_dir, assignment.log_folder)
            self._uploader.start()
        self._wrapper.start()
        return self._reach(NodeStatus.STAGE_RUNNING)

    async def _fetch(self, launch: records.LaunchContext, cache: Path) -> str:
        """Runs the localizer. Gives the reason why it failed, or "" if it succeeded."""
        pod, environment = self._pod, os.environ | {"HADOOP_USER_NAME": self.assignment.user}
        command = [
            sys.executable,
            "-m",
            "kubeyarn.agent.localizer.fetch",
            *map(str, filter(None, (cache, pod.mounts, pod.configuration))),
        ]
        fetcher = await asyncio.create_subprocess_exec(
            *command, stdin=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE, env=environment
        )
        try:
            wanted = records.LaunchContext(local_resources=launch.local_resources)
            _, errors = await fetcher.communicate(wanted.SerializeToString())
        finally:
            with suppress(ProcessLookupError):
                fetcher.kill()
        if fetcher.returncode == 0:
            return ""
        return errors.decode(errors="replace") or f"fetching ended with {fetcher.returncode}; raise hadoop.agentMemory"


def _hand_over(layout: Layout, server: ShuffleServer, secret: bytes) -> Handover:
    """Starts the thread that gives the container's map outputs to the shuffle server."""
    # Only a map's user and group may read its files. The setgid bit gives them the agent's group, as they get the
    # NodeManager's on YARN.
    layout.local_dir.chmod(0o2777)
    handover = Handover(layout.local_dir, server, layout.container.attempt.application, secret)
    handover.start()
    return handover
