"""An application as its resource stores it, in both directions."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from kubeyarn.api.application import (
    HADOOP,
    AclsSpec,
    ApplicationSpec,
    ApplicationStatus,
    ContainerCounts,
    EarlierAttempt,
    GroupStatus,
    Inherited,
    MasterStatus,
    PreemptedStatus,
)
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.api.values import Amounts, from_time, seconds, to_time
from kubeyarn.core.acls import NAMESPACE_OWNER, Access
from kubeyarn.core.application import Application, Attempt, AttemptSummary, Contact, Preempted, Profile, Terms
from kubeyarn.core.endings import Verdict
from kubeyarn.core.groups import Group
from kubeyarn.core.ids import ApplicationId, ContainerId
from kubeyarn.core.placement import ANYWHERE
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import ApplicationState, AttemptState
from kubeyarn.core.tally import Tally
from kubeyarn.kube.conditions import conditions
from kubeyarn.kube.metadata import uid_of
from kubeyarn.kube.needs import needs_of
from kubeyarn.kube.pods import PodDefaults, charge
from kubeyarn.kube.records import ApplicationRecord

TYPE_LENGTH = 20  # APP-4
# The types of application whose containers hand their output to a shuffle server.
SHUFFLING = "MAPREDUCE", "TEZ"


def to_ranges(numbers: Iterable[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def from_ranges(text: str) -> set[int]:
    runs = [[int(end) for end in run.split("-")] for run in text.split(",") if run]
    return {number for run in runs for number in range(run[0], run[-1] + 1)}


def terms_of(inherited: Inherited) -> Terms:
    return Terms(inherited.priority or 0, inherited.default_lifetime, inherited.max_lifetime)


def label_of(spec: ApplicationSpec, inherited: Inherited) -> str:
    return (inherited.node_label or "") if spec.node_label is None else spec.node_label


def new_record(
    body: Json,
    identity: ApplicationId,
    defaults: PodDefaults,
    *,
    user: str | None,
    max_attempts: int,
    queue: str,
    inherited: Inherited,
) -> ApplicationRecord:
    metadata, spec = body["metadata"], ApplicationSpec.model_validate(body["spec"])
    label = label_of(spec, inherited)
    profile = Profile(
        namespace=metadata["namespace"],
        user=user or NAMESPACE_OWNER + metadata["namespace"],
        name=metadata["name"] if spec.application_name is None else spec.application_name,
        type=spec.application_type[:TYPE_LENGTH],
        tags=tuple(tag.lower() for tag in spec.tags or ()),
        acls={Access(access): acl for access, acl in (spec.acls or AclsSpec()).to_json().items()},
    )
    speaks_hadoop = spec.protocol == HADOOP

    def charged(launch: Launch) -> Resource:
        return charge(launch.resources.to_resource(), spec.pod_template, defaults, has_agent=speaks_hadoop)

    application = Application(
        key=uid_of(body),
        id=identity,
        queue=queue,
        submitted_at=from_time(metadata["creationTimestamp"]) or 0,
        profile=profile,
        speaks_hadoop=speaks_hadoop,
        master_size=charged(spec.master) if spec.master else None,
        master_asked=spec.master.resources.to_resource() if spec.master and speaks_hadoop else None,
        master_placement=spec.master.placed(label) if spec.master else ANYWHERE,
        label=label,
        needs=needs_of((spec.pod_template or {}).get("spec", {}), defaults.runtime_class_of(spec.pod_template)),
        needs_shuffle=profile.type in SHUFFLING,
        terms=terms_of(inherited),
        groups={
            each.name: Group(
                each.name,
                each.count,
                each.retries,
                charged(each),
                each.placed(label),
                bool(each.gang),
            )
            for each in spec.groups or ()
        },
        max_attempts=max_attempts if spec.master else 1,
        failure_validity=seconds(spec.attempt_failures_validity_interval) or 0,
        keep_containers=bool(spec.keep_containers_across_attempts),
    )
    return ApplicationRecord(
        metadata["namespace"], metadata["name"], spec, metadata["generation"], application, inherited
    )


def restored_record(body: Json, defaults: PodDefaults) -> ApplicationRecord:
    status = ApplicationStatus.model_validate(body["status"])
    record = new_record(
        body,
        ApplicationId.parse(status.application_id),
        defaults,
        user=status.user,
        max_attempts=status.max_attempts,
        queue=status.queue or body["spec"]["queue"],
        inherited=status.inherited or Inherited(),
    )
    application, record.mapped_from = record.application, status.mapped_from
    application.state, application.final_status = status.state, status.final_status
    application.stored_state, application.finished_at = status.state, from_time(status.finish_time)
    application.contact = _contact(status.master or MasterStatus(), status.progress)
    application.earlier = [_summary(each) for each in status.earlier_attempts or ()]
    application.resource_seconds = Resource(status.resource_seconds)
    application.preempted_seconds = Resource(status.preempted_resource_seconds)
    application.asked_before = status.containers.pending
    if preempted := status.preempted:
        application.preempted = Preempted(preempted.masters, preempted.tasks, preempted.resources.to_resource())
    application.diagnostics = status.diagnostics if application.ended else status.last_attempt_failure or ""
    application.failures = [from_time(at) or 0 for at in status.attempt_failure_times or ()]
    if status.attempt and status.attempt_state:
        application.attempt = Attempt(status.attempt, status.attempt_state, registered_at=from_time(status.launch_time))
        application.stored_attempt, application.attempt.started_at = (
            status.attempt,
            from_time(status.attempt_start_time),
        )
        if application.ended and status.master and status.master.container_id:
            application.attempt.master_id = ContainerId.parse(status.master.container_id)
    counts = Counter({verdict: getattr(status.containers, verdict) for verdict in Verdict})
    application.tally = Tally(counts, counted=status.endings_counted, stored=status.endings_counted)
    for group in status.groups or ():
        application.groups[group.name].succeeded = from_ranges(group.succeeded_indexes)
    return record


def status_of(record: ApplicationRecord, old: Json, max_container: Resource, now: float) -> Json:
    application, attempt = record.application, record.application.attempt
    pending, starting = application.pending, len(application.starting)
    holding = {
        "Accepted": attempt is not None,
        "Running": application.state is ApplicationState.RUNNING,
        "Finished": application.ended,
    }
    return ApplicationStatus(
        application_id=str(application.id),
        user=application.profile.user,
        queue=application.queue,
        mapped_from=record.mapped_from,
        move_refusal=record.move_refusal,
        inherited=record.inherited if record.inherited != Inherited() else None,
        priority=application.priority,
        lifetime_seconds=None if application.lifetime is None else int(application.lifetime),
        state=application.state,
        final_status=application.final_status,
        diagnostics=application.diagnostics if application.ended else application.obstacle or application.diagnostics,
        last_attempt_failure=None if application.ended else application.diagnostics or None,
        progress=round(application.progress, 2) if application.speaks_hadoop else application.progress,
        application_type=application.profile.type,
        tags=list(application.profile.tags) or None,
        attempt=attempt.number if attempt else None,
        attempt_id=str(application.attempt_id) if attempt else None,
        attempt_state=attempt.state if attempt else None,
        attempt_start_time=to_time(attempt.started_at) if attempt else None,
        earlier_attempts=[_earlier(each) for each in application.earlier] or None,
        max_attempts=application.max_attempts,
        attempt_failure_times=[to_time(at) or "" for at in application.failures] or None,
        master=_master(record, old),
        # Nothing more can be asked for once it has ended, so a later change to the limit is not worth a write.
        max_container=old["maxContainer"]
        if "finishTime" in old and "maxContainer" in old
        else Amounts.of(max_container),
        headroom=None if record.headroom is None else Amounts.of(record.headroom),
        containers=ContainerCounts(
            pending=pending,
            allocated=starting,
            running=len(application.by_id) - starting,
            **{verdict.value: count for verdict, count in application.tally.counts.items()},
        ),
        resource_seconds=dict(application.resource_seconds) or None,
        preempted_resource_seconds=dict(application.preempted_seconds) or None,
        preempted=_preempted(application.preempted),
        endings_counted=application.tally.counted,
        groups=[
            GroupStatus(name=group.name, succeeded=group.done, succeeded_indexes=to_ranges(group.succeeded))
            for group in application.groups.values()
        ]
        or None,
        launch_time=to_time(attempt.registered_at) if attempt else None,
        finish_time=to_time(application.finished_at),
        observed_generation=record.generation,
        conditions=conditions(old, holding, application.state, now),
    ).to_json()


def _preempted(taken: Preempted) -> PreemptedStatus | None:
    if not taken.size:
        return None
    return PreemptedStatus(masters=taken.masters, tasks=taken.tasks, resources=Amounts.of(taken.size))


def _contact(master: MasterStatus, progress: float = 0) -> Contact:
    return Contact(master.host, master.port, master.tracking_url, progress)


def _summary(earlier: EarlierAttempt) -> AttemptSummary:
    master = ContainerId.parse(earlier.master.container_id) if earlier.master.container_id else None
    times = from_time(earlier.start_time), from_time(earlier.finish_time)
    return AttemptSummary(
        earlier.attempt, AttemptState.FAILED, master, _contact(earlier.master), earlier.diagnostics, *times
    )


def _earlier(summary: AttemptSummary) -> EarlierAttempt:
    contact, identity = summary.contact, str(summary.master) if summary.master else None
    return EarlierAttempt(
        attempt=summary.number,
        master=MasterStatus(
            container_id=identity, host=contact.host, port=contact.port, tracking_url=contact.tracking_url
        ),
        diagnostics=summary.diagnostics,
        start_time=to_time(summary.started_at),
        finish_time=to_time(summary.finished_at),
    )


def _master(record: ApplicationRecord, old: Json) -> MasterStatus | None:
    attempt, report = record.application.attempt, record.application.contact
    container = attempt.master if attempt else None
    if container is None and record.spec.master and "master" in old:
        return MasterStatus.model_validate(old["master"])  # Its YarnContainer has gone.
    master = MasterStatus(
        # A pod on a node shows that the id is stored, and so will not change.
        container_id=str(container.id) if container and container.node else None,
        host=report.host or (container.host if container else None),
        port=report.port,
        tracking_url=report.tracking_url,
    )
    return master if master != MasterStatus() else None
