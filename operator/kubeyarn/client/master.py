"""The base class of an application's master. Its callbacks follow Hadoop's AMRMClientAsync and NMClientAsync."""

import asyncio
import logging
import os
import socket
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from kubeyarn.client.configuration import Configuration
from kubeyarn.client.nodes import Nodes
from kubeyarn.client.records import Container, ContainerStatus, Launch, NodeReport, Placement, Registration
from kubeyarn.client.scheduler import Scheduler
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import FinalStatus
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import ApplicationAttemptNotFound, InvalidToken, YarnError
from kubeyarn.hadoop.proto import calls_pb2 as calls

log = logging.getLogger(__name__)

# Heartbeats come at the second, faster pace while an ask or a resize waits for its answer.
HEARTBEAT_SECONDS, EAGER_SECONDS = 1, 0.2

_GROWN = calls.ContainerUpdate.TYPE_INCREASE_RESOURCE
_Callback = Callable[[], Awaitable[None]]


class Master:
    """An application's master. Subclass it, override the callbacks that you need, and await `run`.

    Callbacks run one at a time, in order, while heartbeats go on. The other methods return at once.
    An exception from a callback leaves `run`, without unregistering, so the attempt fails and may be retried.
    """

    def __init__(self) -> None:
        self.progress = 0.0
        self._scheduler = Scheduler()
        self._nodes = Nodes()
        self._callbacks: asyncio.Queue[_Callback] = asyncio.Queue()
        self._wake_heartbeat = asyncio.Event()
        self._completed: set[ContainerId] = set()
        self._node_calls: dict[ContainerId, asyncio.Task[None]] = {}
        self._final_status: tuple[FinalStatus, str] | None = None
        self._is_shut_down = False
        self._to_be_preempted: list[ContainerId] = []

    # Callbacks from the ResourceManager

    async def on_registered(self, registration: Registration) -> None:
        """Called once, before any other callback. If the ResourceManager restarts, `run` registers again itself."""

    async def on_containers_allocated(self, containers: Sequence[Container]) -> None:
        """Called with newly granted containers, and never with more than are still wanted."""

    async def on_containers_completed(self, statuses: Sequence[ContainerStatus]) -> None:
        """Called with containers that have ended, each of them once.

        They include containers of earlier attempts, and those whose pods failed before they were granted.
        """

    async def on_nodes_updated(self, nodes: Sequence[NodeReport]) -> None: ...

    async def on_preemption(self, containers: Sequence[ContainerId]) -> None:
        """Called with the containers that will be preempted soon, unless as much capacity is released.

        It is called each time that the list changes, and so also when it becomes empty.
        """

    async def on_container_updated(self, container: Container) -> None:
        """Called when a container has its new size. Use this object from now on, since it has the new version."""

    async def on_update_container_error(self, container: ContainerId, error: YarnError) -> None:
        log.warning("%s keeps its size: %s", container, error)

    async def on_shutdown_request(self) -> None:
        """Called when the ResourceManager has ended this attempt. `run` returns afterwards."""

    async def on_error(self, error: YarnError) -> None:
        """Called when an error has stopped the heartbeats. Unless this calls `finish`, `run` raises the error."""

    # Callbacks from the nodes

    async def on_container_started(self, container: Container) -> None: ...

    async def on_container_status_received(self, container: Container, status: ContainerStatus) -> None: ...

    async def on_container_stopped(self, container: Container) -> None: ...

    async def on_start_container_error(self, container: Container, error: YarnError) -> None:
        log.warning("%s could not be started: %s", container.id, error)

    async def on_get_container_status_error(self, container: Container, error: YarnError) -> None:
        log.warning("%s gave no status: %s", container.id, error)

    async def on_stop_container_error(self, container: Container, error: YarnError) -> None:
        log.warning("%s could not be stopped: %s", container.id, error)

    # What a master can do

    def request(
        self, resource: Resource, count: int = 1, priority: int = 0, placement: Placement | None = None
    ) -> None:
        """Asks for `count` more containers. A negative count takes back asks that still wait."""
        self._scheduler.want(resource, priority, count, placement)
        self._wake_heartbeat.set()

    def update_blacklist(self, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        """Changes the list of hosts and racks on which no further container is granted."""
        self._scheduler.update_blacklist(add, remove)
        self._wake_heartbeat.set()

    def resize(self, container: Container, resource: Resource) -> None:
        """Grows or shrinks a container that has been started."""
        self._scheduler.resize(container, resource)
        self._wake_heartbeat.set()

    def release(self, container: Container) -> None:
        """Gives a container back to the ResourceManager, which stops it if it runs."""
        self._scheduler.release(container.id)
        self._wake_heartbeat.set()

    def start(self, container: Container, launch: Launch) -> None:
        async def call() -> _Callback:
            await self._nodes.start(container, launch)
            return partial(self.on_container_started, container)

        self._call_node(container, call, self.on_start_container_error)

    def get_status(self, container: Container) -> None:
        async def call() -> _Callback:
            return partial(self.on_container_status_received, container, await self._nodes.status(container))

        self._call_node(container, call, self.on_get_container_status_error)

    def stop(self, container: Container) -> None:
        async def call() -> _Callback:
            await self._nodes.stop(container)
            return partial(self.on_container_stopped, container)

        self._call_node(container, call, self.on_stop_container_error)

    def finish(self, status: FinalStatus, diagnostics: str = "") -> None:
        """Unregisters once the current callback has returned. Only the first call counts."""
        self._final_status = self._final_status or (status, diagnostics)
        self._callbacks.put_nowait(self._nothing)

    async def run(
        self,
        configuration: Configuration | None = None,
        *,
        host: str | None = None,
        port: int = -1,
        tracking_url: str = "",
    ) -> FinalStatus:
        """Registers, and runs callbacks until the master finishes or is told to shut down.

        It returns the status that was given to `finish`, or UNDEFINED after a shutdown.
        """
        host = host or os.environ.get("NM_HOST") or socket.gethostname()
        request = calls.RegisterRequest(host=host, rpc_port=port, tracking_url=tracking_url)
        configuration = configuration or Configuration.from_environment()
        self._nodes.protections = configuration.protections
        answer = await self._scheduler.register(configuration, request)
        self._nodes.learn(answer.nm_tokens_from_previous_attempts)
        self._callbacks.put_nowait(partial(self.on_registered, Registration.of(answer)))
        heartbeats = asyncio.create_task(self._heartbeats())
        try:
            while not (self._final_status or self._is_shut_down):
                await (await self._callbacks.get())()
            heartbeats.cancel()
            if self._final_status is None or self._is_shut_down:
                return FinalStatus.UNDEFINED
            await self._scheduler.finish(*self._final_status)
            return self._final_status[0]
        finally:
            for task in (heartbeats, *self._node_calls.values()):
                task.cancel()
            self._scheduler.close()

    async def _heartbeats(self) -> None:
        try:
            while True:
                self._wake_heartbeat.clear()
                self._queue_callbacks(await self._scheduler.allocate(self.progress))
                with suppress(TimeoutError):
                    async with asyncio.timeout(EAGER_SECONDS if self._scheduler.is_waiting else HEARTBEAT_SECONDS):
                        await self._wake_heartbeat.wait()
        except (ApplicationAttemptNotFound, InvalidToken):
            self._callbacks.put_nowait(self._shut_down)
        except Exception as error:
            self._callbacks.put_nowait(partial(self._fail, error))

    def _queue_callbacks(self, answer: calls.AllocateAnswer) -> None:
        """Queues a callback for each thing that an allocate call has reported."""
        self._nodes.learn(answer.nm_tokens)
        # After a restart, the ResourceManager may report an ending again.
        completed = [
            each
            for each in map(ContainerStatus.of, answer.completed_container_statuses)
            if each.id not in self._completed
        ]
        self._completed.update(each.id for each in completed)
        if nodes := [NodeReport.of(each) for each in answer.updated_nodes]:
            self._callbacks.put_nowait(partial(self.on_nodes_updated, nodes))
        if completed:
            self._callbacks.put_nowait(partial(self.on_containers_completed, completed))
        if allocated := [Container.of(each) for each in answer.allocated_containers]:
            self._callbacks.put_nowait(partial(self.on_containers_allocated, allocated))
        for update in answer.updated_containers:
            self._apply_resize(Container.of(update.container), has_grown=update.update_type == _GROWN)
        for error in answer.update_errors:
            identity = convert.container_id(error.update_request.container_id)
            self._callbacks.put_nowait(partial(self.on_update_container_error, identity, YarnError(error.reason)))
        to_be_preempted = sorted(convert.container_id(each.id) for each in answer.preempt.contract.container)
        if to_be_preempted != self._to_be_preempted:
            self._to_be_preempted = to_be_preempted
            self._callbacks.put_nowait(partial(self.on_preemption, to_be_preempted))

    def _apply_resize(self, container: Container, *, has_grown: bool) -> None:
        """Completes a resize that the ResourceManager has granted."""

        async def call() -> _Callback:
            if has_grown:  # An increase that its node is not told of expires, and is undone (CONT-9).
                await self._nodes.update(container)
            return partial(self.on_container_updated, container)

        self._call_node(container, call, lambda container, error: self.on_update_container_error(container.id, error))

    def _call_node(
        self,
        container: Container,
        call: Callable[[], Coroutine[Any, Any, _Callback]],
        on_failure: Callable[[Container, YarnError], Awaitable[None]],
    ) -> None:
        """Calls a container's node in the background. Calls about one container keep their order."""

        async def in_turn(earlier: asyncio.Task[None] | None) -> None:
            if earlier:
                await earlier
            try:
                self._callbacks.put_nowait(await call())
            except YarnError as error:
                self._callbacks.put_nowait(partial(on_failure, container, error))
            except Exception as error:
                self._callbacks.put_nowait(partial(on_failure, container, YarnError(repr(error))))
            if self._node_calls[container.id] is asyncio.current_task():
                del self._node_calls[container.id]

        self._node_calls[container.id] = asyncio.create_task(in_turn(self._node_calls.get(container.id)))

    async def _nothing(self) -> None:
        """Wakes `run`, so that it sees that `finish` was called."""

    async def _shut_down(self) -> None:
        self._is_shut_down = True
        await self.on_shutdown_request()

    async def _fail(self, error: Exception) -> None:
        if isinstance(error, YarnError):
            await self.on_error(error)
        if self._final_status is None:
            raise error
