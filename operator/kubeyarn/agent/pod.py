"""The pod that the agent runs in, and the containers that it runs there one after another."""

import asyncio
from collections.abc import Callable

from kubeyarn.agent.container import Container, Place
from kubeyarn.agent.file_cache import FileCache
from kubeyarn.agent.logs.uploader import Uploader
from kubeyarn.agent.spark_shuffle.service import SparkService
from kubeyarn.agent.wrapper import Wrapper
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.hadoop.proto.own_pb2 import Assignment
from kubeyarn.hadoop.proto.records_pb2 import ContainerStatus

# A master can still ask about this many of the earlier containers.
REMEMBERED = 1000
# The pod takes no further container while this many earlier ones are still sending their logs, since they use its disk.
MOST_UPLOADS = 8


class Pod:
    """Holds the current container. `changed` is called whenever the operator has to be told something."""

    def __init__(self, place: Place, wrapper: Wrapper, changed: Callable[[], None]) -> None:
        self.place = place
        self.earlier: dict[ContainerId, ContainerStatus] = {}  # These were started, and have ended.
        self._wrapper = wrapper
        self._changed = changed
        self._cache = FileCache(place.data / "local/filecache", place.mounts, place.configuration)
        self._uploads: list[Uploader] = []
        self._spark = SparkService(place.ip, changed)
        self._is_retired = self._is_cut_off = self._is_dismissed = False
        self._begin()

    @property
    def is_reusable(self) -> bool:
        is_full = len(self._uploads) >= MOST_UPLOADS or self._spark.is_full
        return self.container.assignment.is_reusable and not self._is_retired and not is_full

    @property
    def serves_shuffle(self) -> bool:
        """Whether Spark may still fetch blocks from here. If so the agent stays, even after `main` has ended."""
        may_have_blocks = self._spark.has_blocks if self.container.is_over else self._spark.is_started
        return may_have_blocks and not self._is_dismissed

    @property
    def is_idle(self) -> bool:
        """Whether `main` waits for a next container."""
        return self.container.is_outlived and not self._is_retired

    def assign(self, assignment: Assignment) -> None:
        """Takes the first container, the next one, or the current one again after a new registration."""
        current = self.container
        if self.is_idle and assignment.container_id != current.assignment.container_id:
            if current.was_started:
                self.earlier[current.id] = current.status()
            if len(self.earlier) > REMEMBERED:
                del self.earlier[next(iter(self.earlier))]
            self._uploads = [each for each in (*self._uploads, current.uploader) if each and each.is_alive()]
            self._begin()
        if self.container.assignment.container_id in (assignment.container_id, Assignment().container_id):
            self.container.assignment = assignment
        if assignment.HasField("log_folder"):
            self.trust_for_logs(assignment.log_folder.authority)
        if not assignment.is_reusable:
            self.retire()

    def trust_for_logs(self, authority: str) -> None:
        """Takes the certificates to trust for the log server from now on."""
        self.container.assignment.log_folder.authority = authority
        for uploader in filter(None, (*self._uploads, self.container.uploader)):
            uploader.authority = authority

    def retire(self) -> None:
        """Ends `main`, now if it is idle and otherwise when its container has ended."""
        if self.is_idle:
            self._wrapper.exit()
        self._is_retired = True

    def dismiss(self) -> None:
        """Retires the pod because the operator needs it no more, not even for its shuffle output."""
        self._is_dismissed = True
        self.retire()

    def set_cut_off(self, is_cut_off: bool) -> None:
        """While the operator does not answer, `main` ends with its container, so the pod's status has the ending."""
        self._is_cut_off = is_cut_off
        # A pod that serves shuffle output keeps its `main` once the ending is acknowledged. Its status is not needed
        # then, and a pod with a sidecar would not outlast its `main`.
        if is_cut_off and self.is_idle and not (self.serves_shuffle and self.container.acknowledged_at):
            self.retire()

    async def finish(self) -> None:
        """Waits for the end of a container that has started, and until all logs are sent."""
        if self.container.was_started:
            self.container.send_logs()  # An eviction may leave no time to wait for the container's end.
            await self._following
        for uploader in filter(None, (*self._uploads, self.container.uploader)):
            await asyncio.to_thread(uploader.join)

    def _begin(self) -> None:
        self.container = Container(self.place, self._wrapper, self._cache, self._spark, self._changed)
        self._following = asyncio.create_task(self._follow(self.container))

    async def _follow(self, container: Container) -> None:
        await container.follow()
        if container.is_outlived and (self._is_retired or self._is_cut_off):
            self._is_retired = True
            self._wrapper.exit()
