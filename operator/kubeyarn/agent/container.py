"""Localizes, starts, signals and stops one YARN container."""

import asyncio
import shutil
import time
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kubeyarn.agent.configuration import Configuration
from kubeyarn.agent.file_cache import FetchFailed, FileCache
from kubeyarn.agent.handover import Handover
from kubeyarn.agent.logs.log_dir import LogDir
from kubeyarn.agent.logs.output import Output
from kubeyarn.agent.logs.uploader import Uploader
from kubeyarn.agent.script import Layout, launch_script
from kubeyarn.agent.spark_shuffle.service import SparkService
from kubeyarn.agent.wrapper import Wrapper
from kubeyarn.core.records.endings import Ending, ExitStatus, exited, invalid
from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.hadoop import convert, frameworks, shuffle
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
class Place:
    """The addresses and folders of the pod that the agent runs in."""

    ip: str
    host: str  # This is the IP, or a name for it that Hadoop's clients can parse.
    node_id: NodeId
    data: Path
    mounts: Path
    configuration: Path | None = None  # This is `main`'s own HADOOP_CONF_DIR.

    @property
    def has_host_network(self) -> bool:
        return self.node_id.host != self.host


class Container:
    """The container's life as the agent sees it. `changed` is called whenever the operator has to be told something."""

    def __init__(
        self, place: Place, wrapper: Wrapper, cache: FileCache, spark: SparkService, changed: Callable[[], None]
    ) -> None:
        self.assignment = Assignment()
        self.stage = NodeStatus.STAGE_WAITING
        self.was_started = False
        self.version = 0
        self.refusal, self.lacks_shuffle = "", False
        self.ending: Ending | None = None
        self.started_at = self.finished_at = 0.0
        self.acknowledged_at = 0.0  # The agent learnt then, by the monotonic clock, that the master knows of its end.
        self.is_outlived = False  # It has ended, and `main` is clean and waits.
        self.log_dir: LogDir | None = None
        self.uploader: Uploader | None = None
        self._place = place
        self._cache = cache
        self._spark = spark
        self._wrapper = wrapper
        self._changed = changed
        self._cause: Ending | None = None
        self._launching: asyncio.Task[None] | None = None
        self._output: Output | None = None
        self._handover: Handover | None = None
        self._killing: asyncio.TimerHandle | None = None
        self._is_kept = self._has_exited = False

    @property
    def id(self) -> ContainerId:
        return convert.container_id(self.assignment.container_id)

    @property
    def is_over(self) -> bool:
        return self.stage == NodeStatus.STAGE_ENDED

    @property
    def is_ending(self) -> bool:
        return bool(self._cause or self._has_exited or self.ending)

    async def follow(self) -> None:
        """Waits for the process to exit, and then finishes with its map output, its console and its log files."""
        event = await self._wrapper.event()
        self.finished_at = time.time()
        code = event if isinstance(event, int) else _KILLED
        self._has_exited = True
        if self._launching:
            self._launching.cancel()
        if self._killing:
            self._killing.cancel()
        if self.uploader:
            self.uploader.finish()
        if self._handover:  # `main` waits until its output is closed, so the container ends only after this.
            self._handover.finish()
            await asyncio.to_thread(self._handover.join)
            if self._output and self._handover.failure:
                self._output.last_words = f"kubeyarn: its map output is lost. {self._handover.failure}\n"
        if self._output:
            self._output.finish()
            await asyncio.to_thread(self._output.join, self.assignment.stop_grace_seconds)
        if self._is_kept and isinstance(event, int):
            event = await self._wrapper.event()
        if event == "idle":
            self._clear_away()
        await self._spark.review()
        self.ending = self.ending or self._cause or exited(code)
        self.is_outlived = event == "idle"
        self._reach(NodeStatus.STAGE_ENDED)

    def send_logs(self) -> None:
        """Has the log files uploaded now, rather than at the next interval."""
        if self.uploader:
            self.uploader.hurry()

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
        if self._cause or self._has_exited:
            return
        self._cause = why
        wrapper = self._wrapper
        if self.stage == NodeStatus.STAGE_RUNNING:
            wrapper.note(why)
            wrapper.signal("TERM")
            loop = asyncio.get_running_loop()
            self._killing = loop.call_later(self.assignment.stop_grace_seconds, wrapper.signal, "KILL")
            return
        self._keep_pod()
        wrapper.end(why)
        if self._launching:
            self._launching.cancel()

    def resize(self, resource: records.Resource, version: int) -> None:
        """Notes a size that the pod already has. The operator must learn that the master has taken it up (CONT-9)."""
        if version > self.version:
            self.version = version
            self.assignment.resource.CopyFrom(resource)
            self._changed()

    def signal(self, command: records.Signal) -> None:
        if self.stage == NodeStatus.STAGE_RUNNING and not self._has_exited:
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

    @property
    def _layout(self) -> Layout:
        return Layout(self._wrapper.control, self._place.data, self.assignment.user, self.id)

    def _keep_pod(self) -> None:
        """Tells the wrapper to wait for another container after this one, if the pod may be reused."""
        if self.assignment.is_reusable:
            self._is_kept = True
            if self._spark.is_started:
                self._wrapper.spare_blocks(self._layout.local_dir)
            self._wrapper.keep(self.id, self._place.data)

    def _clear_away(self) -> None:
        """Removes what the agent wrote for this container. The wrapper has removed what its processes wrote."""
        layout = self._layout
        for file in (layout.tokens, layout.script):
            file.unlink(missing_ok=True)
        shutil.rmtree(layout.configuration, ignore_errors=True)
        if self.log_dir:
            self.log_dir.close()
        self.log_dir = None

    async def _launch(
        self, launch: records.LaunchContext, arguments: Sequence[str], server: ShuffleServer | None
    ) -> None:
        """Fetches the local resources, writes the launch script, and tells the wrapper in `main` to run it."""
        assignment, pod, layout = self.assignment, self._place, self._layout
        try:
            links = await self._cache.get(launch, assignment)
            layout.local_dir.mkdir(parents=True, exist_ok=self._spark.is_started)
            for folder in (layout.log_dir, layout.configuration):
                folder.mkdir(parents=True)
            configuration = Configuration(pod.mounts, pod.configuration)
            are_hosts_nodes = pod.has_host_network or assignment.may_use_node_managers
            configuration.write(layout.configuration, assignment.addresses, are_hosts_nodes=are_hosts_nodes)
            await self._spark.start(launch, layout, configuration)
            given = dict(assignment.variables)
            if configuration.folder:
                given["HADOOP_CONF_DIR"] = str(layout.configuration)
            if server:
                given[f"NM_AUX_SERVICE_{shuffle.SERVICE}"] = b64encode(shuffle.metadata(server.address.port)).decode()
                given |= frameworks.shuffle_variables(launch.command, self.id, server.address.host)
            layout.tokens.write_bytes(launch.tokens)
            script = launch_script(
                layout, pod.node_id, pod.host, given, launch.environment, links, launch.command, arguments
            )
            layout.script.write_bytes(script.encode())
            self.log_dir = LogDir(layout.log_dir)
            if server and shuffle.SERVICE in launch.service_data:
                self._handover = _hand_over(layout, server, shuffle.secret_in(launch.service_data[shuffle.SERVICE]))
        except (OSError, Misconfigured, FetchFailed) as error:
            return self.stop(invalid(f"Could not start: {error}"))
        self._output = Output(self.log_dir, layout.control / "output")
        self._output.start()
        if assignment.HasField("log_folder"):
            self.uploader = Uploader(self.log_dir, assignment.log_folder)
            self.uploader.start()
        self._keep_pod()
        self.started_at = time.time()
        self._wrapper.start()
        return self._reach(NodeStatus.STAGE_RUNNING)


def _hand_over(layout: Layout, server: ShuffleServer, secret: bytes) -> Handover:
    """Starts the thread that gives the container's map outputs to the shuffle server."""
    layout.share_with_agent()
    handover = Handover(layout.local_dir, server, layout.container.attempt.application, secret)
    handover.start()
    return handover
