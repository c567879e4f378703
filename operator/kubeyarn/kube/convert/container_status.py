"""Converts a container to the spec and status of its YarnContainer, and restores it from them."""

from kubeyarn.api.container import (
    ContainerSpec,
    ContainerStatus,
    EarlierUsage,
    GrantOf,
    MemberOf,
    ResizeStatus,
    Stopping,
)
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.api.values import Amounts, Size, from_time, to_time
from kubeyarn.core.model.container import (
    Container,
    ContainerInStore,
    Handover,
    Master,
    Member,
    Request,
    Resize,
    ResizeState,
    Role,
    SchedulerRequestKey,
)
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.ids import ContainerId, NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import PUBLIC_STATE, Completion, ContainerState, Phase
from kubeyarn.kube.client.metadata import container_name, has_finalizer, key_of
from kubeyarn.kube.convert.conditions import conditions
from kubeyarn.kube.pods.cost import charge
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.tracked import TrackedApplication, TrackedContainer


def spec_of(tracked: TrackedContainer) -> Json:
    """Gives the spec for a YarnContainer that the operator creates itself."""
    role = tracked.container.role
    member = grant = None
    if isinstance(role, SchedulerRequestKey):
        grant = GrantOf(priority=role.priority, allocation_request_id=role.request_id)
    if isinstance(role, Member):
        member = MemberOf(group=role.group, index=role.index, retry=role.retry, failures=role.failures)
    return ContainerSpec(
        **{name: getattr(tracked.launch, name) for name in Launch.model_fields},
        application=tracked.owner.name,
        attempt=tracked.container.attempt,
        master=tracked.container.is_master or None,
        member=member,
        grant=grant,
    ).to_json()


def is_written_as(tracked: TrackedContainer, body: Json) -> bool:
    """Whether this is the YarnContainer that the operator sent, and not someone else's of the same name."""
    return role_of(tracked.name, ContainerSpec.model_validate(body["spec"]), tracked.owner) == tracked.container.role


def role_of(name: str, spec: ContainerSpec, owner: TrackedApplication) -> Role | None:
    """Gives the role that the spec states: master, group member, or grant to a Hadoop master.

    Tenants can write any spec, so a master or a member counts only under the name that the operator derives for it.
    Gives None for an ordinary request.
    """
    if spec.grant:
        # A grant's name comes from its id, so it cannot be checked here. But a forged grant gains nothing without
        # an id, and only the operator can store that.
        is_own = spec.application == owner.name and owner.application.speaks_hadoop
        return SchedulerRequestKey(spec.grant.priority, spec.grant.allocation_request_id) if is_own else None
    role: Member | Master
    if spec.member:
        role = Member(spec.member.group, spec.member.index, spec.member.retry, spec.member.failures)
    elif spec.master and spec.attempt:
        role = Master(spec.attempt)
    else:
        return None
    is_own = spec.application == owner.name and name == container_name(owner.name, owner.uid, role)
    return role if is_own and owner.launch_of(role) else None


def new_container(
    name: str,
    spec: ContainerSpec,
    role: Role | None,
    owner: TrackedApplication,
    defaults: PodDefaults,
) -> TrackedContainer:
    """Makes the core's container for a YarnContainer that exists, with nothing from its status."""
    launch = (owner.launch_of(role) if isinstance(role, Member | Master) else None) or spec
    has_agent = owner.application.speaks_hadoop and role is not None
    size = charge(launch.resources.to_resource(), owner.spec.pod_template, defaults, has_agent=has_agent)
    attempt = spec.attempt or owner.application.attempt_number
    priority = role.priority if isinstance(role, SchedulerRequestKey) else spec.priority
    request = Request(priority, launch.resources.to_resource(), launch.placed(owner.application.context.label))
    container = Container(owner.application, size, attempt, role, request, in_store=ContainerInStore(exists=True))
    return TrackedContainer(owner, name, launch, container)


def restored_container(body: Json, owner: TrackedApplication, defaults: PodDefaults) -> TrackedContainer | None:
    """Rebuilds a container from its stored YarnContainer. Gives None for a new request, which is left to admission."""
    namespace, name = key_of(body)
    spec = ContainerSpec.model_validate(body["spec"])
    role = role_of(name, spec, owner)
    if namespace != owner.namespace or (role is None and "status" not in body):
        return None
    tracked = new_container(name, spec, role, owner, defaults)
    if "status" in body:
        _restore(tracked, body)
    return tracked


def _restore(tracked: TrackedContainer, body: Json) -> None:
    """Copies the stored status into the container. It is the inverse of `status_of`."""
    container, status = tracked.container, ContainerStatus.model_validate(body["status"])
    container.attempt = status.attempt or container.attempt
    container.node, container.pod.host = status.node, status.host
    container.started_at, container.finished_at = from_time(status.start_time), from_time(status.finish_time)
    if status.container_id and status.charged:
        container.id, container.size = ContainerId.parse(status.container_id), status.charged.to_resource()
        started = Phase.RUNNING if status.start_time else Phase.LOCALIZING
        container.phase = Phase.ALLOCATED if status.state is ContainerState.NEW else started
        tracked.pod_name, tracked.pod_uid, tracked.pod_attempted = status.pod, status.pod_uid, True
        container.allocation.granted_at = from_time(status.grant_time)
    if earlier := status.earlier_usage:
        container.allocation.resized = from_time(earlier.until) or 0, Resource(earlier.resource_seconds)
    if status.first_container_in_pod:
        container.pod.first_container = ContainerId.parse(status.first_container_in_pod)
    container.pod.serves_shuffle = bool(status.serves_shuffle)
    if status.resources:
        container.request.size = status.resources.to_resource()
        container.resizing.fallback = status.fallback.to_resource() if status.fallback else None
        container.resizing.version = container.in_store.version = status.version or 0
        tracked.launch = tracked.launch.model_copy(update={"resources": Size.of(container.request.size)})
    # A resize that waited for capacity is not restored, since the spec or the master asks for it again.
    if status.resize and status.resize.state is not ResizeState.WAITING:
        container.resizing.current = Resize(
            status.resize.resources.to_resource(), status.resize.state, status.resize.message
        )
    if status.node_id:
        container.pod.node_id = NodeId.parse(status.node_id)
        # It is given to its master as soon as its address is stored, so that may have happened.
        if isinstance(container.role, SchedulerRequestKey):
            container.allocation.handover = Handover.ACQUIRED
    if status.stopping:
        container.stopping = Ending(status.stopping.exit_status, status.stopping.diagnostics)
        is_given_back = container.stopping.exit_status in (ExitStatus.ABORTED, ExitStatus.PREEMPTED)
        container.pod.is_kept_on_stop = container.pod.serves_shuffle and is_given_back
    if status.state is ContainerState.COMPLETE:
        container.phase, container.ending = Phase.COMPLETE, Ending(status.exit_status, status.diagnostics)
        container.ending_number = status.ending_number or 0
        container.completion = Completion.STORED if has_finalizer(body) else Completion.ACKNOWLEDGED


def restore_grant(tracked: TrackedContainer, identity: ContainerId, pod: Json) -> None:
    """Restores the grant of a container whose pod was made before its first status was stored."""
    container = tracked.container
    container.id, container.phase = identity, Phase.ALLOCATED
    container.allocation.granted_at, tracked.pod_attempted = from_time(pod["metadata"]["creationTimestamp"]), True


def status_of(tracked: TrackedContainer, body: Json, now: float) -> Json:
    """Gives the status that the YarnContainer `body` should have now."""
    container, resize = tracked.container, tracked.container.resizing.current
    ending, stopping, state = container.ending, container.stopping, PUBLIC_STATE[container.phase]
    resized = container.allocation.resized
    if ending:
        diagnostics = ending.diagnostics
    elif stopping:
        diagnostics = stopping.diagnostics
    else:
        diagnostics = f"Waiting: {container.obstacle}" if container.obstacle else ""
    return ContainerStatus(
        state=state,
        exit_status=ending.exit_status if ending else ExitStatus.INVALID,
        diagnostics=diagnostics,
        container_id=str(container.id) if container.id else None,
        application_uid=tracked.owner.uid,
        attempt=container.attempt or None,
        resources=Amounts.of(container.capability) if container.id else None,
        version=container.resizing.version or None,
        resize=resize and ResizeStatus(resources=Amounts.of(resize.asked), state=resize.state, message=resize.message),
        fallback=Amounts.of(container.resizing.fallback) if container.resizing.fallback else None,
        preemption_time=to_time(container.allocation.preempt_at),
        charged=Amounts.of(container.size) if container.id else None,
        pod=tracked.pod_key[1] if tracked.pod_uid else None,
        pod_uid=tracked.pod_uid,
        first_container_in_pod=str(container.pod.first_container) if container.pod.first_container else None,
        serves_shuffle=container.pod.serves_shuffle or None,
        node=container.node,
        host=container.pod.host,
        node_id=str(container.pod.node_id) if container.pod.node_id else None,
        stopping=Stopping(exit_status=stopping.exit_status, diagnostics=stopping.diagnostics) if stopping else None,
        grant_time=to_time(container.allocation.granted_at),
        earlier_usage=resized and EarlierUsage(until=to_time(resized[0]) or "", resource_seconds=dict(resized[1])),
        start_time=to_time(container.started_at),
        finish_time=to_time(container.finished_at),
        ending_number=container.ending_number or None,
        observed_generation=body["metadata"]["generation"],
        conditions=conditions(body.get("status", {}), _condition_values(container), state, now),
    ).to_json()


def refused_status(body: Json, why: str, now: float) -> Json:
    """Gives the final status of a YarnContainer that has no application, and so never reaches the core."""
    values = {"Allocated": False, "Running": False, "Finished": True}
    return ContainerStatus(
        state=ContainerState.COMPLETE,
        exit_status=ExitStatus.INVALID,
        diagnostics=f"Refused: {why}.",
        finish_time=to_time(now),
        retired=True,
        observed_generation=body["metadata"]["generation"],
        conditions=conditions({}, values, ContainerState.COMPLETE, now),
    ).to_json()


def _condition_values(container: Container) -> dict[str, bool]:
    return {
        "Allocated": container.id is not None,
        "Running": container.phase is Phase.RUNNING,
        "Finished": container.ending is not None,
    }
