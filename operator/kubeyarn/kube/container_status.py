"""A container as its resource stores it, in both directions."""

from kubeyarn.api.container import ContainerSpec, ContainerStatus, GrantOf, MemberOf, ResizeStatus, Stopping
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.api.values import Amounts, Size, from_time, to_time
from kubeyarn.core.container import Container, Grant, Master, Member, Resize, ResizeState, Role
from kubeyarn.core.endings import Ending, ExitStatus
from kubeyarn.core.ids import ContainerId, NodeId
from kubeyarn.core.states import PUBLIC_STATE, ContainerState, Phase
from kubeyarn.kube.conditions import conditions
from kubeyarn.kube.metadata import container_name, has_finalizer, key_of
from kubeyarn.kube.pods import PodDefaults, charge
from kubeyarn.kube.records import ApplicationRecord, ContainerRecord


def spec_of(record: ContainerRecord) -> Json:
    """The spec of a YarnContainer that the operator writes."""
    role = record.container.role
    member = grant = None
    if isinstance(role, Grant):
        grant = GrantOf(priority=role.priority, allocation_request_id=role.request_id)
    if isinstance(role, Member):
        member = MemberOf(group=role.group, index=role.index, retry=role.retry, failures=role.failures)
    return ContainerSpec(
        **{name: getattr(record.launch, name) for name in Launch.model_fields},
        application=record.owner.name,
        attempt=record.container.attempt,
        master=record.container.is_master or None,
        member=member,
        grant=grant,
    ).to_json()


def is_written_as(record: ContainerRecord, body: Json) -> bool:
    """Whether this is the YarnContainer that the operator sent, and not someone else's of the same name."""
    return role_of(record.name, ContainerSpec.model_validate(body["spec"]), record.owner) == record.container.role


def role_of(name: str, spec: ContainerSpec, owner: ApplicationRecord) -> Role | None:
    """The role that the spec claims, if the name is the one that the operator derives for it."""
    if spec.grant:
        # Its name comes from its id. Without the id, which only we can store, the claim gains nothing.
        is_own = spec.application == owner.name and owner.application.speaks_hadoop
        return Grant(spec.grant.priority, spec.grant.allocation_request_id) if is_own else None
    role: Member | Master
    if spec.member:
        role = Member(spec.member.group, spec.member.index, spec.member.retry, spec.member.failures)
    elif spec.master and spec.attempt:
        role = Master(spec.attempt)
    else:
        return None
    is_own = spec.application == owner.name and name == container_name(owner.name, owner.uid, role)
    return role if is_own and owner.launch_of(role) else None


def new_record(
    name: str,
    spec: ContainerSpec,
    role: Role | None,
    owner: ApplicationRecord,
    defaults: PodDefaults,
) -> ContainerRecord:
    launch = (owner.launch_of(role) if isinstance(role, Member | Master) else None) or spec
    has_agent = owner.application.speaks_hadoop and role is not None
    size = charge(launch.resources.to_resource(), owner.spec.pod_template, defaults, has_agent=has_agent)
    attempt = spec.attempt or owner.application.attempt_number
    container = Container(owner.application, size, attempt, role, spec.priority, stored=True)
    container.asked, container.placement = launch.resources.to_resource(), launch.placed(owner.application.label)
    if isinstance(role, Grant):
        container.priority = role.priority
    return ContainerRecord(owner, name, launch, container)


def restored_record(body: Json, owner: ApplicationRecord, defaults: PodDefaults) -> ContainerRecord | None:
    """None for one that is new, and so is left to admission."""
    namespace, name = key_of(body)
    spec = ContainerSpec.model_validate(body["spec"])
    role = role_of(name, spec, owner)
    if namespace != owner.namespace or (role is None and "status" not in body):
        return None
    record = new_record(name, spec, role, owner, defaults)
    if "status" in body:
        _restore(record, body)
    return record


def _restore(record: ContainerRecord, body: Json) -> None:
    container, status = record.container, ContainerStatus.model_validate(body["status"])
    container.attempt = status.attempt or container.attempt
    container.node, container.host = status.node, status.host
    container.started_at, container.finished_at = from_time(status.start_time), from_time(status.finish_time)
    if status.container_id and status.charged:
        container.id, container.size = ContainerId.parse(status.container_id), status.charged.to_resource()
        started = Phase.RUNNING if status.start_time else Phase.LOCALIZING
        container.phase = Phase.ALLOCATED if status.state is ContainerState.NEW else started
        record.pod_name, record.pod_uid, record.pod_attempted = status.pod, status.pod_uid, True
        container.granted_at = from_time(status.grant_time)
    if status.resources:
        container.asked = status.resources.to_resource()
        container.fallback = status.fallback.to_resource() if status.fallback else None
        container.version = container.stored_version = status.version or 0
        record.launch = record.launch.model_copy(update={"resources": Size.of(container.asked)})
    # One that waited for room is asked for again, by the spec or by the master.
    if status.resize and status.resize.state is not ResizeState.WAITING:
        container.resize = Resize(status.resize.resources.to_resource(), status.resize.state, status.resize.message)
    if status.node_id:
        container.node_id, container.acquired = NodeId.parse(status.node_id), isinstance(container.role, Grant)
    if status.stopping:
        container.stopping = Ending(status.stopping.exit_status, status.stopping.diagnostics)
    if status.state is ContainerState.COMPLETE:
        container.phase, container.ending = Phase.COMPLETE, Ending(status.exit_status, status.diagnostics)
        container.ending_number, container.ending_stored = status.ending_number or 0, True
        container.heard = not has_finalizer(body)


def restore_grant(record: ContainerRecord, identity: ContainerId, pod: Json) -> None:
    """For one whose pod was made before its first status."""
    container = record.container
    container.id, container.phase = identity, Phase.ALLOCATED
    container.granted_at, record.pod_attempted = from_time(pod["metadata"]["creationTimestamp"]), True


def status_of(record: ContainerRecord, body: Json, now: float) -> Json:
    container, resize = record.container, record.container.resize
    ending, stopping, state = container.ending, container.stopping, PUBLIC_STATE[container.phase]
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
        application_uid=record.owner.uid,
        attempt=container.attempt or None,
        resources=Amounts.of(container.capability) if container.id else None,
        version=container.version or None,
        resize=resize and ResizeStatus(resources=Amounts.of(resize.asked), state=resize.state, message=resize.message),
        fallback=Amounts.of(container.fallback) if container.fallback else None,
        preemption_time=to_time(container.preempt_at),
        charged=Amounts.of(container.size) if container.id else None,
        pod=record.pod_key[1] if record.pod_uid else None,
        pod_uid=record.pod_uid,
        node=container.node,
        host=container.host,
        node_id=str(container.node_id) if container.stored_node_id else None,
        stopping=Stopping(exit_status=stopping.exit_status, diagnostics=stopping.diagnostics) if stopping else None,
        grant_time=to_time(container.granted_at),
        start_time=to_time(container.started_at),
        finish_time=to_time(container.finished_at),
        ending_number=container.ending_number or None,
        observed_generation=body["metadata"]["generation"],
        conditions=conditions(body.get("status", {}), _holding(container), state, now),
    ).to_json()


def refused_status(body: Json, why: str, now: float) -> Json:
    """For a YarnContainer that has no application, and so never reaches the core."""
    holding = {"Allocated": False, "Running": False, "Finished": True}
    return ContainerStatus(
        state=ContainerState.COMPLETE,
        exit_status=ExitStatus.INVALID,
        diagnostics=f"Refused: {why}.",
        finish_time=to_time(now),
        retired=True,
        observed_generation=body["metadata"]["generation"],
        conditions=conditions({}, holding, ContainerState.COMPLETE, now),
    ).to_json()


def _holding(container: Container) -> dict[str, bool]:
    return {
        "Allocated": container.id is not None,
        "Running": container.phase is Phase.RUNNING,
        "Finished": container.ending is not None,
    }
