"""An application as its resource stores it, in both directions."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from kubeyarn.api.application import (
    ApplicationSpec,
    ApplicationStatus,
    ContainerCounts,
    GroupStatus,
    MasterReport,
    MasterStatus,
)
from kubeyarn.api.model import Json
from kubeyarn.api.values import Amounts, from_time, seconds, to_time
from kubeyarn.core.application import Application, Attempt
from kubeyarn.core.endings import Verdict
from kubeyarn.core.groups import Group
from kubeyarn.core.ids import ApplicationId, AttemptId
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import ApplicationState
from kubeyarn.core.tally import Tally
from kubeyarn.kube.conditions import conditions
from kubeyarn.kube.metadata import uid_of
from kubeyarn.kube.pods import PodDefaults, charge
from kubeyarn.kube.records import ApplicationRecord

TYPE_LENGTH = 20  # APP-4


def to_ranges(numbers: Iterable[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda at: at[1] - at[0])]
    return ",".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def from_ranges(text: str) -> set[int]:
    runs = [[int(end) for end in run.split("-")] for run in text.split(",") if run]
    return {number for run in runs for number in range(run[0], run[-1] + 1)}


def new_record(body: Json, identity: ApplicationId, max_attempts: int, defaults: PodDefaults) -> ApplicationRecord:
    metadata, spec = body["metadata"], ApplicationSpec.model_validate(body["spec"])
    application = Application(
        key=uid_of(body),
        id=identity,
        queue=spec.queue,
        submitted_at=from_time(metadata["creationTimestamp"]) or 0,
        master_size=charge(spec.master, spec.pod_template, defaults) if spec.master else None,
        groups={
            each.name: Group(each.name, each.count, each.retries, charge(each, spec.pod_template, defaults))
            for each in spec.groups or ()
        },
        max_attempts=max_attempts if spec.master else 1,
        failure_validity=seconds(spec.attempt_failures_validity_interval) or 0,
        keep_containers=bool(spec.keep_containers_across_attempts),
    )
    return ApplicationRecord(metadata["namespace"], metadata["name"], spec, metadata["generation"], application)


def restored_record(body: Json, defaults: PodDefaults) -> ApplicationRecord:
    status = ApplicationStatus.model_validate(body["status"])
    record = new_record(body, ApplicationId.parse(status.application_id), status.max_attempts, defaults)
    application = record.application
    application.state, application.final_status = status.state, status.final_status
    application.finished_at = from_time(status.finish_time)
    application.diagnostics = status.diagnostics if application.ended else status.last_attempt_failure or ""
    application.failures = [from_time(at) or 0 for at in status.attempt_failure_times or ()]
    if status.attempt and status.attempt_state:
        application.attempt = Attempt(status.attempt, status.attempt_state, registered_at=from_time(status.launch_time))
        application.stored_attempt = status.attempt
    counts = Counter({verdict: getattr(status.containers, verdict) for verdict in Verdict})
    application.tally = Tally(counts, counted=status.endings_counted, stored=status.endings_counted)
    for group in status.groups or ():
        application.groups[group.name].succeeded = from_ranges(group.succeeded_indexes)
    return record


def status_of(record: ApplicationRecord, old: Json, max_container: Resource, now: float) -> Json:
    application, attempt, spec = record.application, record.application.attempt, record.spec
    pending, starting = application.pending, len(application.starting)
    holding = {
        "Accepted": attempt is not None,
        "Running": application.state is ApplicationState.RUNNING,
        "Finished": application.ended,
    }
    return ApplicationStatus(
        application_id=str(application.id),
        state=application.state,
        final_status=application.final_status,
        diagnostics=application.diagnostics if application.ended else application.obstacle or application.diagnostics,
        last_attempt_failure=None if application.ended else application.diagnostics or None,
        progress=_progress(record),
        application_type=spec.application_type[:TYPE_LENGTH],
        tags=spec.tags and [tag.lower() for tag in spec.tags],
        attempt=attempt.number if attempt else None,
        attempt_id=str(AttemptId(application.id, attempt.number)) if attempt else None,
        attempt_state=attempt.state if attempt else None,
        max_attempts=application.max_attempts,
        attempt_failure_times=[to_time(at) or "" for at in application.failures] or None,
        master=_master(record, old),
        max_container=Amounts.of(max_container),
        containers=ContainerCounts(
            pending=pending,
            allocated=starting,
            running=sum(each.id is not None for each in application.live) - starting,
            **{verdict.value: count for verdict, count in application.tally.counts.items()},
        ),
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


def _progress(record: ApplicationRecord) -> float:
    groups = record.application.groups.values()
    if record.application.state is ApplicationState.FINISHED:
        return 1
    if groups:
        return round(sum(group.done for group in groups) / sum(group.count for group in groups), 4)
    return min(max((record.spec.report or MasterReport()).progress or 0, 0), 1)


def _master(record: ApplicationRecord, old: Json) -> MasterStatus | None:
    attempt, report = record.application.attempt, record.spec.report or MasterReport()
    container = attempt.master if attempt else None
    if container is None and record.spec.master and "master" in old:
        return MasterStatus.model_validate(old["master"])  # Its YarnContainer was deleted before a restart.
    master = MasterStatus(
        # A pod on a node shows that the id is stored, and so will not change.
        container_id=str(container.id) if container and container.node else None,
        host=report.host or (container.host if container else None),
        port=report.port,
        tracking_url=report.tracking_url,
    )
    return master if master != MasterStatus() else None
