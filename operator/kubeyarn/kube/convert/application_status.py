"""Converts a YarnApplication to the core's application, and the application back to its status."""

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
from kubeyarn.core.model.application import Agents, Application, Preempted, Profile, QueueDefaults, SubmissionContext
from kubeyarn.core.model.attempt import Attempt, AttemptSummary, MasterInfo
from kubeyarn.core.model.ending_counts import EndingCounts
from kubeyarn.core.model.group import Group
from kubeyarn.core.model.placement import ANYWHERE
from kubeyarn.core.records.acls import NAMESPACE_OWNER, Access, short_name
from kubeyarn.core.records.endings import Verdict
from kubeyarn.core.records.ids import ApplicationId, ContainerId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState, AttemptState
from kubeyarn.kube.client.metadata import uid_of
from kubeyarn.kube.convert.conditions import conditions
from kubeyarn.kube.convert.node_requirements import requirements_of
from kubeyarn.kube.pods.cost import charge
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.reuse import is_resizable
from kubeyarn.kube.tracked import TrackedApplication

TYPE_LENGTH = 20  # As on YARN, a longer application type is cut short (APP-4).
# The containers of these types of application hand their output to a shuffle server.
SHUFFLING = "MAPREDUCE", "TEZ"


def to_ranges(numbers: Iterable[int]) -> str:
    """Writes numbers compactly, such as `0-2,5` for 0, 1, 2 and 5."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def from_ranges(text: str) -> set[int]:
    """Reads what `to_ranges` writes."""
    runs = [[int(end) for end in run.split("-")] for run in text.split(",") if run]
    return {number for run in runs for number in range(run[0], run[-1] + 1)}


def queue_defaults_of(inherited: Inherited) -> QueueDefaults:
    return QueueDefaults(inherited.priority or 0, inherited.default_lifetime, inherited.max_lifetime)


def label_of(spec: ApplicationSpec, inherited: Inherited) -> str:
    """Gives the application's node label: its own, even if that is empty, or else its queue's default."""
    return (inherited.node_label or "") if spec.node_label is None else spec.node_label


def new_application(
    body: Json,
    identity: ApplicationId,
    defaults: PodDefaults,
    *,
    user: str | None,
    max_attempts: int,
    queue: str,
    inherited: Inherited,
) -> TrackedApplication:
    """Makes the core's application from a YarnApplication's spec. With no `user`, it belongs to its namespace."""
    metadata, spec = body["metadata"], ApplicationSpec.model_validate(body["spec"])
    label, user = label_of(spec, inherited), user or NAMESPACE_OWNER + metadata["namespace"]
    profile = Profile(
        namespace=metadata["namespace"],
        user=user,
        user_name=spec.user_name or short_name(user),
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
        context=SubmissionContext(
            master_size=charged(spec.master) if spec.master else None,
            master_asked=spec.master.resources.to_resource() if spec.master and speaks_hadoop else None,
            master_placement=spec.master.placed(label) if spec.master else ANYWHERE,
            label=label,
            requirements=requirements_of(
                (spec.pod_template or {}).get("spec", {}), defaults.runtime_class_of(spec.pod_template)
            ),
            has_resizable_pods=is_resizable(spec.pod_template),
            max_attempts=max_attempts if spec.master else 1,
            failure_validity=seconds(spec.attempt_failures_validity_interval) or 0,
            keep_containers=bool(spec.keep_containers_across_attempts),
        ),
        agents=Agents(needs_shuffle=profile.type in SHUFFLING),
        queue_defaults=queue_defaults_of(inherited),
        groups={
            each.name: Group(each.name, each.count, each.retries, charged(each), each.placed(label), bool(each.gang))
            for each in spec.groups or ()
        },
    )
    return TrackedApplication(
        metadata["namespace"], metadata["name"], spec, metadata["generation"], application, inherited
    )


def restored_application(body: Json, defaults: PodDefaults) -> TrackedApplication:
    """Rebuilds an application from its stored spec and status. Its containers are restored separately."""
    status = ApplicationStatus.model_validate(body["status"])
    tracked = new_application(
        body,
        ApplicationId.parse(status.application_id),
        defaults,
        user=status.user,
        max_attempts=status.max_attempts,
        queue=status.queue or body["spec"]["queue"],
        inherited=status.inherited or Inherited(),
    )
    application, tracked.mapped_from = tracked.application, status.mapped_from
    application.state, application.final_status = status.state, status.final_status
    application.in_store.state, application.finished_at = status.state, from_time(status.finish_time)
    application.contact = _contact(status.master or MasterStatus(), status.progress)
    application.history.earlier = [_summary(each) for each in status.earlier_attempts or ()]
    application.totals.resource_seconds = application.totals.metered = Resource(status.resource_seconds)
    application.totals.preempted_seconds = Resource(status.preempted_resource_seconds)
    application.in_store.pending_at_restart = status.containers.pending
    if preempted := status.preempted:
        application.totals.preempted = Preempted(preempted.masters, preempted.tasks, preempted.resources.to_resource())
    application.diagnostics = status.diagnostics if application.ended else status.last_attempt_failure or ""
    application.history.failures = [from_time(at) or 0 for at in status.attempt_failure_times or ()]
    if status.attempt and status.attempt_state:
        application.attempt = Attempt(status.attempt, status.attempt_state, registered_at=from_time(status.launch_time))
        application.in_store.attempt = status.attempt
        application.attempt.started_at = from_time(status.attempt_start_time)
        if application.ended and status.master and status.master.container_id:
            application.attempt.master_id = ContainerId.parse(status.master.container_id)
    counts = Counter({verdict: getattr(status.containers, verdict) for verdict in Verdict})
    application.totals.endings = EndingCounts(counts, counted=status.endings_counted, stored=status.endings_counted)
    for group in status.groups or ():
        application.groups[group.name].succeeded = from_ranges(group.succeeded_indexes)
    return tracked


def status_of(tracked: TrackedApplication, old: Json, max_container: Resource, now: float) -> Json:
    """Gives the status that the YarnApplication should have now. `old` is the status that is stored."""
    application, attempt = tracked.application, tracked.application.attempt
    pending, starting = application.pending, len(application.containers.starting)
    condition_values = {
        "Accepted": attempt is not None,
        "Running": application.state is ApplicationState.RUNNING,
        "Finished": application.ended,
    }
    # Nothing more can be asked for once it has ended, so a later change to the limit is not worth a write.
    keeps_limit = "finishTime" in old and "maxContainer" in old
    return ApplicationStatus(
        application_id=str(application.id),
        user=application.profile.user,
        queue=application.queue,
        mapped_from=tracked.mapped_from,
        move_refusal=tracked.move_refusal,
        refused_starts=application.agents.refusals.count if application.agents.refusals else None,
        inherited=tracked.inherited if tracked.inherited != Inherited() else None,
        priority=application.priority,
        lifetime_seconds=None if application.timeouts.lifetime is None else int(application.timeouts.lifetime),
        state=application.state,
        final_status=application.final_status,
        diagnostics=application.shown_diagnostics,
        last_attempt_failure=None if application.ended else application.diagnostics or None,
        progress=round(application.progress, 2) if application.speaks_hadoop else application.progress,
        application_type=application.profile.type,
        tags=list(application.profile.tags) or None,
        attempt=attempt.number if attempt else None,
        attempt_id=str(application.attempt_id) if attempt else None,
        attempt_state=attempt.state if attempt else None,
        attempt_start_time=to_time(attempt.started_at) if attempt else None,
        earlier_attempts=[_earlier_attempt(each) for each in application.history.earlier] or None,
        max_attempts=application.context.max_attempts,
        attempt_failure_times=[to_time(at) or "" for at in application.history.failures] or None,
        master=_master_status(tracked, old),
        max_container=old["maxContainer"] if keeps_limit else Amounts.of(max_container),
        headroom=None if tracked.headroom is None else Amounts.of(tracked.headroom),
        containers=ContainerCounts(
            pending=pending,
            allocated=starting,
            running=len(application.containers.by_id) - starting,
            **{verdict.value: count for verdict, count in application.totals.endings.counts.items()},
        ),
        resource_seconds=dict(application.totals.resource_seconds) or None,
        preempted_resource_seconds=dict(application.totals.preempted_seconds) or None,
        preempted=_preempted(application.totals.preempted),
        endings_counted=application.totals.endings.counted,
        groups=[
            GroupStatus(name=group.name, succeeded=group.done, succeeded_indexes=to_ranges(group.succeeded))
            for group in application.groups.values()
        ]
        or None,
        launch_time=to_time(attempt.registered_at) if attempt else None,
        finish_time=to_time(application.finished_at),
        observed_generation=tracked.generation,
        conditions=conditions(old, condition_values, application.state, now),
    ).to_json()


def _preempted(taken: Preempted) -> PreemptedStatus | None:
    if not taken.size:
        return None
    return PreemptedStatus(masters=taken.masters, tasks=taken.tasks, resources=Amounts.of(taken.size))


def _contact(master: MasterStatus, progress: float = 0) -> MasterInfo:
    return MasterInfo(master.host, master.port, master.tracking_url, progress)


def _summary(earlier: EarlierAttempt) -> AttemptSummary:
    master = ContainerId.parse(earlier.master.container_id) if earlier.master.container_id else None
    times = from_time(earlier.start_time), from_time(earlier.finish_time)
    return AttemptSummary(
        earlier.attempt, AttemptState.FAILED, master, _contact(earlier.master), earlier.diagnostics, *times
    )


def _earlier_attempt(summary: AttemptSummary) -> EarlierAttempt:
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


def _master_status(tracked: TrackedApplication, old: Json) -> MasterStatus | None:
    """Says which container the current master is and where it listens, or gives None if nothing is known yet."""
    attempt, contact_info = tracked.application.attempt, tracked.application.contact
    container = attempt.master if attempt else None
    if container is None and tracked.spec.master and "master" in old:
        return MasterStatus.model_validate(old["master"])  # Its YarnContainer has gone.
    master = MasterStatus(
        # A pod on a node shows that the id is stored, and so will not change.
        container_id=str(container.id) if container and container.node else None,
        host=contact_info.host or (container.pod.host if container else None),
        port=contact_info.port,
        tracking_url=contact_info.tracking_url,
    )
    return master if master != MasterStatus() else None
