"""Ties each of the core's applications and containers to its resource."""

from dataclasses import dataclass, field

from kubeyarn.api.application import ApplicationSpec, Inherited
from kubeyarn.api.launch import Launch
from kubeyarn.api.values import Size
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, Master, Member, SchedulerRequestKey
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.client.metadata import Key, container_name, grant_name, pod_name


@dataclass(eq=False)
class TrackedApplication:
    """One of the core's applications, with what the controllers remember about its YarnApplication."""

    namespace: str
    name: str
    spec: ApplicationSpec
    generation: int
    application: Application
    inherited: Inherited  # These are the defaults that it took from its queue.
    mapped_from: str | None = None
    cleared_for: str | None = None  # A caller over RPC who is moving it to this queue has passed the queue's ACLs.
    move_refusal: str | None = None
    headroom: Resource | None = None
    written_at: float = 0
    has_secret: bool = False
    recorded_as: int | None = None  # This is the position of its record among those sent to the history.
    containers: set[Container] = field(default_factory=set)
    # This caches a pod's cost to a quota. The key is the size of `main`, whether it has an agent, and the quota's name.
    quota_costs: dict[tuple[Resource, bool, str], Resource] = field(default_factory=dict)

    @property
    def key(self) -> Key:
        return self.namespace, self.name

    @property
    def uid(self) -> str:
        return self.application.key

    def launch_of(self, role: Member | Master) -> Launch | None:
        """Gives the part of the spec that describes this master or member, or None if there is no such part."""
        if isinstance(role, Master):
            return self.spec.master
        return next((group for group in self.spec.groups or () if group.name == role.group), None)


@dataclass(eq=False)
class TrackedContainer:
    """One of the core's containers, with what the controllers remember about its YarnContainer and its pod."""

    owner: TrackedApplication
    name: str
    launch: Launch
    container: Container
    uid: str | None = None  # It is None until the YarnContainer exists.
    pod_name: str | None = None  # It derives from the UID, unless the pod was a warm or an idle one.
    pod_uid: str | None = None
    pod_attempted: bool = False  # A create was sent, and may have taken effect whatever the answer.
    pod_may_come_until: float = 0  # A create got no answer, and can take effect until this monotonic time.
    ready_at: float | None = None  # If it took an idle pod, its first status was stored at this monotonic time.
    posted_refusal: str = ""  # This is its agent's last refusal that was posted as an Event.
    is_shrink_refused: bool = False
    recorded_as: int | None = None  # This is the position of its ending among the records sent to the history.
    console_asked_for: bool = False
    console_bytes: int = 0  # If it is its pod's last container, the pod's console is known to have this much.

    @property
    def key(self) -> Key:
        return self.owner.namespace, self.name

    @property
    def pod_key(self) -> Key:
        assert self.pod_name is not None
        return self.owner.namespace, self.pod_name


def _right_to_pod(tracked: TrackedContainer) -> tuple[int, ...]:
    """The latest grant has the pod. But once a pod is counted as idle, the container that it is counted by keeps it."""
    identity, is_idle = tracked.container.id, tracked.container.pod.is_idle
    return (is_idle, identity.epoch, identity.attempt.number, identity.number) if identity else ()


@dataclass
class Index:
    """Finds the tracked applications and containers, by the core's object, by UID or by name."""

    applications: dict[str, TrackedApplication] = field(default_factory=dict)
    containers: dict[Container, TrackedContainer] = field(default_factory=dict)
    by_uid: dict[str, TrackedContainer] = field(default_factory=dict)
    # Of the containers that have run in a pod, this has the last. Only that one writes to the pod, or ends with it.
    by_pod: dict[Key, TrackedContainer] = field(default_factory=dict)
    unwritten: dict[Key, TrackedContainer] = field(default_factory=dict)  # These have no YarnContainer yet.
    # These ended YarnContainers are not tracked yet. They are grouped by their application's UID.
    unread: dict[str, set[Key]] = field(default_factory=dict)
    unread_applications: set[str] = field(default_factory=set)  # These UIDs are known only as stubs so far.

    def open(self, container: Container) -> TrackedContainer | None:
        """Starts to track a container whose YarnContainer the operator has still to write.

        Gives None if its application has gone, or does not describe such a container.
        """
        owner, role = self.applications.get(container.application.key), container.role
        if owner is None or role is None:
            return None
        if isinstance(role, SchedulerRequestKey):
            assert container.id is not None
            name = grant_name(owner.name, owner.uid, container.id)
            tracked = TrackedContainer(owner, name, Launch(resources=Size.of(container.capability)), container)
        elif launch := owner.launch_of(role):
            tracked = TrackedContainer(owner, container_name(owner.name, owner.uid, role), launch, container)
        else:
            return None
        container.request.size = tracked.launch.resources.to_resource()
        self.containers[container] = self.unwritten[tracked.key] = tracked
        owner.containers.add(container)
        return tracked

    def bind(self, tracked: TrackedContainer, uid: str) -> None:
        """Ties a container to the YarnContainer that has this UID."""
        if self.unwritten.get(tracked.key) is tracked:
            del self.unwritten[tracked.key]
        tracked.uid, tracked.pod_name = uid, tracked.pod_name or pod_name(tracked.name, uid)
        tracked.owner.containers.add(tracked.container)
        self.containers[tracked.container] = self.by_uid[uid] = tracked
        self.by_pod[tracked.pod_key] = max(tracked, self.by_pod.get(tracked.pod_key, tracked), key=_right_to_pod)

    def has_pod(self, tracked: TrackedContainer) -> bool:
        """Whether its pod, if it has one, has not gone on to a later container."""
        return tracked.pod_name is not None and self.by_pod.get(tracked.pod_key) is tracked

    def give_pod(self, tracked: TrackedContainer, name: str, uid: str | None) -> None:
        """Ties a container to another pod: an idle one, a warm one, or its own if the warm one could not be used."""
        if self.has_pod(tracked):
            del self.by_pod[tracked.pod_key]
        tracked.pod_name, tracked.pod_uid, tracked.pod_attempted = name, uid, True
        self.by_pod[tracked.pod_key] = tracked

    def close(self, tracked: TrackedContainer) -> None:
        """Stops tracking a container."""
        del self.containers[tracked.container]
        tracked.owner.containers.remove(tracked.container)
        if self.has_pod(tracked):
            del self.by_pod[tracked.pod_key]
        if tracked.uid is not None:
            del self.by_uid[tracked.uid]
        elif self.unwritten.get(tracked.key) is tracked:
            del self.unwritten[tracked.key]
