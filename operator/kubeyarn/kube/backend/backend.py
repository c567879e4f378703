"""All that the RPC services and the web server ask of Kubernetes."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.copier.section import start_of
from kubeyarn.core.model.application import Application, QueueDefaults
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node_manager import NodeManager
from kubeyarn.core.queues.auto_creation import MissingQueue
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.ids import ApplicationId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.hadoop.errors import Retriable
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.kube.backend.application_ids import ApplicationIdStore
from kubeyarn.kube.backend.errors import as_yarn_errors
from kubeyarn.kube.backend.reviews import Reviews
from kubeyarn.kube.backend.stored_claims import ClaimStore
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES
from kubeyarn.kube.controllers.wiring import Controllers
from kubeyarn.kube.convert.application_status import queue_defaults_of
from kubeyarn.kube.convert.history import past_application
from kubeyarn.kube.pods.builder import variables
from kubeyarn.kube.pods.outcomes import followed_by_output
from kubeyarn.kube.pods.reuse import is_reusable
from kubeyarn.kube.pods.spec import MAIN
from kubeyarn.logs.archive import Unavailable

# A call waits this long for a status to be stored, and is then told to try again.
STORE_SECONDS = 45
# This much of a failed container's output goes into its diagnostics, which is what a kubelet gives.
OUTPUT_LINES, OUTPUT_BYTES = 80, 2048
# The container's ending waits at most this long for that output to be read, besides the pauses below.
OUTPUT_SECONDS = 2
# The container runtime needs a moment to write the last lines. They are read after each pause, until there are some.
RUNTIME_PAUSES = 0.1, 0.3, 0.6


class Backend:
    """Keeps the controllers out of rpc/ and web/, which see only these methods. Failures come as YarnErrors."""

    def __init__(
        self,
        controllers: Controllers,
        ids: ApplicationIdStore,
        claims: ClaimStore,
        namespaces: Sequence[str],
        shuffle_servers: Mapping[str, NodeId],
    ) -> None:
        self.namespaces = namespaces
        self.claims = claims
        self.shuffle_servers = shuffle_servers  # By node.
        self.reviews = Reviews(controllers.informers.client)
        self._controllers = controllers
        self._informers, self._index = controllers.informers, controllers.index
        self._ids = ids

    # Queues

    @property
    def queues(self) -> Mapping[str, QueueSpec]:
        """The specs that are in force, with what each inherits."""
        return self._controllers.queues.specs

    def defaults_of(self, queue: str) -> QueueDefaults:
        """Gives what a new application would take from this queue."""
        return queue_defaults_of(self._controllers.checks.inherited_from(queue))

    async def ensure_queue(self, target: Queue | MissingQueue) -> tuple[str, str]:
        """Gives the name of the queue that an application is about to enter, and why it cannot be made, if so."""
        async with as_yarn_errors():
            return await self._controllers.auto_queues.ensure(target)

    # Applications

    def spec_of(self, key: str) -> ApplicationSpec:
        return self._index.applications[key].spec

    def name_of(self, application: Application) -> str:
        """Gives the name of its YarnApplication."""
        return self._index.applications[application.key].name

    def past_application(self, resource: Json) -> Application:
        """Rebuilds an application from its record in the history."""
        return past_application(resource, self._controllers.policies.defaults)

    def is_recorded(self, application: Application) -> bool:
        """Whether the history has it, with all of its containers."""
        tracked = self._index.applications.get(application.key)
        return self._controllers.history.is_recorded(tracked) if tracked else application.removed

    async def new_id(self, user: str) -> ApplicationId:
        """Gives an application id that only this user can submit under, even after a restart."""
        identity = self._controllers.cluster.ids.give(user)
        async with as_yarn_errors():
            await self._ids.store()
        return identity

    async def submit(self, namespace: str, spec: ApplicationSpec, submission: Submission) -> None:
        """Writes the YarnApplication and its Secret. It is then admitted like one that was applied."""
        async with as_yarn_errors():
            await self._controllers.submissions.store(namespace, spec, submission)

    async def submission_of(self, key: str) -> Submission | None:
        """Reads the Secret that holds an application's launch context."""
        async with as_yarn_errors():
            return await self._controllers.submissions.read(self._index.applications[key].key, key)

    def move_refusal(self, application: Application, queue: str) -> str:
        """Says why the application cannot move there. The queue's ACLs are for the caller to check."""
        return self._controllers.checks.move_refusal(self._index.applications[application.key], queue, is_cleared=True)

    async def amend(self, application: Application, changes: Json) -> None:
        """Changes its spec, and waits for the status that answers. A new queue's ACLs are for the caller to check."""
        informer, tracked = self._informers.applications, self._index.applications[application.key]

        def is_stored() -> bool:
            status = (informer.get(tracked.key, tracked.uid) or {}).get("status", {})
            is_applied = status.get("observedGeneration", 0) >= generation and status.get("queue") == application.queue
            return is_applied or application.removed

        if "queue" in changes:
            tracked.cleared_for = changes["queue"]
        try:
            async with as_yarn_errors():
                await informer.set_spec(informer.objects[tracked.key], changes)
            # If the spec already named that queue, the write changed nothing and no handler has run.
            if "queue" in changes and not application.removed:
                self._controllers.applications.apply(tracked, informer.objects[tracked.key])
        finally:
            tracked.cleared_for = None
        generation = tracked.generation
        await self.until(is_stored)

    async def until(self, condition: Callable[[], bool]) -> None:
        """Waits for the condition, and looks at it again each time that an application's status is stored."""
        stored = self._controllers.applications.stored
        async with as_yarn_errors(), asyncio.timeout(STORE_SECONDS), stored:
            await stored.wait_for(condition)

    # NodeManagers

    async def until_node_stored(self, manager: NodeManager) -> None:
        """Waits until its YarnNode shows its registration, and whether it has left."""

        def is_stored() -> bool:
            return manager.registration is None or manager.in_store[:2] == (manager.registration, manager.left_as)

        await self._until_stored(manager, is_stored)

    async def _until_stored(self, subject: NodeManager | Container, condition: Callable[[], bool]) -> None:
        async with as_yarn_errors(), asyncio.timeout(STORE_SECONDS):
            await self._controllers.work.stored.until(subject, condition)

    def warn_of(self, manager: NodeManager, reason: str, note: str) -> None:
        self._controllers.node_managers.warn(manager, reason, note)

    async def may_edit_nodes(self, caller: Caller) -> bool:
        return await self.reviews.allows(caller.user, caller.claims, "patch", "", kinds.NODE_MANAGER)

    async def set_decommission(self, manager: NodeManager, *, is_wanted: bool) -> None:
        """Changes its YarnNode's spec. The rights are for the caller to check."""
        informer = self._informers.node_managers
        if (body := informer.objects.get((None, manager.host))) is None:
            raise Retriable(f"YarnNode {manager.host} is not written yet")
        async with as_yarn_errors():
            await informer.set_spec(body, {"decommission": is_wanted or None})

    # Containers

    async def until_ending_stored(self, container: Container) -> None:
        await self._until_stored(container, lambda: container.ending_stored)

    def with_sidecars(self, size: Resource, template: Json | None) -> Resource:
        """Gives the size of the pod around a container, less its agent."""
        return self._controllers.policies.with_sidecars(size, template)

    def charge_in(self, application: Application, size: Resource) -> Resource:
        """Gives the size of the whole pod, once that fits the policy of the application's namespace."""
        return self._controllers.policies.charge(self._index.applications[application.key], size, has_agent=True)

    def hurry(self, application: Application, *, has_asked: bool) -> Awaitable[None] | None:
        """If some of its asks are met by pods that already run, gives a short wait for those containers to be ready."""
        return self._controllers.scheduling.hurry(application, has_asked=has_asked)

    def containers_of(self, application: Application) -> list[Container]:
        """Gives its containers that were granted and still have a YarnContainer."""
        tracked = self._index.applications.get(application.key)
        return [each for each in tracked.containers if each.id] if tracked else []

    def image_of(self, container: Container) -> str:
        """Gives the image that was asked for. A webhook may have changed the pod's."""
        tracked = self._index.containers.get(container)
        if tracked is None or container.application.queue not in self.queues:
            return ""
        return self._controllers.checks.image_of(tracked)

    def variables_of(self, container: Container) -> Mapping[str, str]:
        """Gives the variables that a pod made for this container would have, since a warm or an idle pod lacks them."""
        tracked = self._index.containers.get(container)
        return variables(tracked) if tracked else {}

    def is_pod_reusable(self, container: Container) -> bool:
        """Whether its pod may go on to another container.

        A master's never does, since its host name is the master's.
        """
        is_on = self._controllers.cluster.settings.idle_pod_seconds > 0
        return is_on and not container.is_master and is_reusable(self.spec_of(container.application.key).pod_template)

    async def container_of(self, pod_token: str) -> Container | Literal["warm"] | None:
        """Gives the container of the agent that shows this token, or None if its pod has none.

        The call of a warm pod's agent is held for a while, in case the pod is given a container.
        """
        key, uid = await self.reviews.pod_of(pod_token)
        if await self._controllers.warm_pods.stays_warm(key, uid):
            return "warm"
        tracked = self._index.by_pod.get(key)
        is_unseen = tracked and not self._informers.pod_of(tracked) and not tracked.container.ending
        if key[0] not in self.namespaces or is_unseen:
            raise Retriable("the operator does not know this pod yet, or does not serve its namespace now")
        # A deleted pod's token is accepted for some seconds more, and a namesake may have taken its place.
        return tracked.container if tracked and tracked.pod_uid == uid else None

    def has_console(self, container: Container) -> bool:
        """Whether it has started, and its pod or its NodeManager still has its output."""
        if container.is_on_node_manager:
            return self._controllers.cluster.node_manager_containers.has_logs(container)
        tracked = self._index.containers.get(container)
        return bool(container.started_at is not None and tracked and self._informers.pod_of(tracked))

    async def with_last_output(self, container: Container, ending: Ending) -> Ending:
        """Adds the end of its console to the diagnostics, as the kubelet does if `main` ends with the container."""
        own = b""
        with suppress(TimeoutError):
            async with asyncio.timeout(OUTPUT_SECONDS + sum(RUNTIME_PAUSES)):
                for pause in RUNTIME_PAUSES:
                    await asyncio.sleep(pause)
                    if own := await self._last_output(container):
                        break
        return Ending(ending.exit_status, followed_by_output(ending.diagnostics, own.decode(errors="replace")))

    async def _last_output(self, container: Container) -> bytes:
        output = b""
        with suppress(Unavailable):
            async for chunk in self.console(container, follow=False, lines=OUTPUT_LINES):
                output = (output + chunk)[-2 * OUTPUT_BYTES :]
        return output.rpartition(start_of(str(container.id)))[2][-OUTPUT_BYTES:]

    async def console(
        self, container: Container, *, follow: bool, lines: int | None = None, since: float | None = None
    ) -> AsyncGenerator[bytes, None]:
        """Reads what `kubectl logs` would show. With `since` it begins at that time, and lines have timestamps."""
        if (tracked := self._index.containers.get(container)) is None:
            raise Unavailable(f"the pod of {container.id} has just gone; try again")
        try:
            reading = self._informers.client.log(tracked.pod_key, MAIN, follow=follow, lines=lines, since=since)
            async with reading as chunks:
                async for chunk in chunks:
                    yield chunk
        except FAILURES as error:
            raise Unavailable(f"Kubernetes does not give the console of {container.id}: {error}") from error
