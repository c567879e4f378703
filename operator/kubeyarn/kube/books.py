"""Everything that the handlers and reconcilers share."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from kubeyarn.api.application import ApplicationSpec
from kubeyarn.api.model import Json
from kubeyarn.core import waiting
from kubeyarn.core.application import Application
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.container import Container
from kubeyarn.core.ids import Epoch
from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import Queue
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import AttemptState
from kubeyarn.kube import kinds, nodes, stubs
from kubeyarn.kube.client import Client
from kubeyarn.kube.events import Events
from kubeyarn.kube.fair_queue import Flow
from kubeyarn.kube.metadata import Key, container_owners
from kubeyarn.kube.mirror import Mirror
from kubeyarn.kube.pod_warnings import PodWarnings
from kubeyarn.kube.pods import PodDefaults, charge
from kubeyarn.kube.policies import Policies
from kubeyarn.kube.pools import Pools
from kubeyarn.kube.queues import Queues
from kubeyarn.kube.records import ApplicationRecord, ContainerRecord, Records
from kubeyarn.kube.workqueue import WorkQueue


class Mirrors:
    def __init__(self, client: Client, defaults: PodDefaults, limits: Limits) -> None:
        self.applications: Mirror = Mirror(
            client, kinds.APPLICATION, lambda body: stubs.application_or_stub(body, self.applications.objects, limits)
        )
        self.containers: Mirror = Mirror(
            client,
            kinds.CONTAINER,
            lambda body: stubs.container_or_stub(body, self.containers.objects, self.applications.objects),
        )
        self.queues = Mirror(client, kinds.QUEUE)
        self.pods = Mirror(client, kinds.POD, partial(stubs.pod_or_stub, containers=self.containers.objects))
        self.nodes = Mirror(client, kinds.NODE, partial(nodes.slim_node, defaults=defaults))
        self.other_pods = Mirror(client, kinds.POD, nodes.slim_other_pod)
        self.limit_ranges = Mirror(client, kinds.LIMIT_RANGE)
        self.quotas = Mirror(client, kinds.RESOURCE_QUOTA)
        self.runtime_classes = Mirror(client, kinds.RUNTIME_CLASS)
        self.warnings = PodWarnings(client)


def _flow_of_key(key: Key) -> Flow:
    return Flow(key[0])


def _flow_of_application(application: Application) -> Flow:
    """Those with a new state share one line, and take turns with the many whose counts alone have changed."""
    return Flow(application.profile.namespace, application.stored_state is application.state, application.end_stored)


def _flow_of_container(container: Container) -> Flow:
    application = container.application
    is_acknowledged = container.ending_stored and container not in application.unheard
    return Flow(application.profile.namespace, application, is_tidying=is_acknowledged)


class Dirty:
    """What has to be looked at again."""

    def __init__(self, containers: Mirror) -> None:
        self.new_applications = WorkQueue(_flow_of_key)
        self.new_containers: WorkQueue[Key] = WorkQueue(
            lambda key: Flow(key[0], containers.objects.get(key, {}).get("spec", {}).get("application"))
        )
        self.ended_applications = WorkQueue(_flow_of_key)
        self.ended_containers = WorkQueue(_flow_of_key)
        self.applications = WorkQueue(_flow_of_application)
        self.containers = WorkQueue(_flow_of_container)
        self.queues: WorkQueue[str] = WorkQueue()
        self.stray_pods = WorkQueue(_flow_of_key)
        self.spent_secrets: WorkQueue[str] = WorkQueue()
        self.schedule = asyncio.Event()
        self._warm_step = asyncio.Event()
        self.on_container: Callable[[Container], None] = lambda container: None

    def stir_warm(self) -> None:
        """Wakes those who wait for a warm pod to become a container's, or for that container to be ready."""
        self._warm_step.set()
        self._warm_step.clear()

    async def until_warm(self, holds: Callable[[], bool], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    await self._warm_step.wait()

    def mark(self, changed: Application | Container | Queue) -> None:
        if isinstance(changed, Container):
            self.containers.add(changed)
            self.on_container(changed)
            return
        if isinstance(changed, Application):
            self.applications.add(changed)
        else:
            self.queues.add(changed.name)
        self.schedule.set()


class Books:
    def __init__(self, mirrors: Mirrors, events: Events, epoch: Epoch, limits: Limits, defaults: PodDefaults) -> None:
        self.mirrors = mirrors
        self.events = events
        self.defaults = defaults
        self.policies = Policies(defaults, mirrors.limit_ranges, mirrors.quotas, mirrors.runtime_classes)
        self.defaults_in = self.policies.defaults_in
        self.dirty = Dirty(mirrors.containers)
        self.records = Records()
        self.pools = Pools()
        self.cluster = Cluster(epoch, limits, time.time, self.dirty.mark)
        self.queues = Queues(self.cluster, self.dirty.queues.add)
        self.application_stored = asyncio.Condition()

    def charge(self, owner: ApplicationRecord, size: Resource, *, has_agent: bool) -> Resource:
        return charge(size, owner.spec.pod_template, self.defaults_in(owner.namespace), has_agent=has_agent)

    def size_asked_for(self, spec: ApplicationSpec, size: Resource) -> Resource:
        """With its sidecars. The limit for one container is on this, since its user cannot help what a policy adds."""
        return charge(size, spec.pod_template, self.defaults)

    def drop_secret(self, record: ApplicationRecord) -> None:
        if record.has_secret:
            record.has_secret = False
            self.dirty.spent_secrets.add(record.uid)

    def headroom_of(self, record: ApplicationRecord) -> Resource | None:
        """Only while there is a master that reads it in the status, and can ask for some of it."""
        application, attempt, scheduler = record.application, record.application.attempt, self.cluster.scheduler
        if application.ended or application.groups or application.speaks_hadoop or attempt is None:
            return None
        is_waiting = attempt.state is AttemptState.SCHEDULED or scheduler.parallel.obstacle(application)
        return None if is_waiting else waiting.headroom_of(scheduler, application)

    def body_of(self, record: ContainerRecord) -> Json | None:
        return self.mirrors.containers.get(record.key, record.uid) if record.uid else None

    def pod_of(self, record: ContainerRecord) -> Json | None:
        return self.mirrors.pods.get(record.pod_key, record.pod_uid) if record.pod_uid else None

    def has_owner(self, pod: Json) -> bool:
        """Whether its YarnContainer is there, as far as the watch has shown."""
        namespace, owners = pod["metadata"]["namespace"], container_owners(pod)
        return any(self.mirrors.containers.get((namespace, each["name"]), each["uid"]) for each in owners)
