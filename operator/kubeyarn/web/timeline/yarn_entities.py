"""Builds the entities that Hadoop's ResourceManager writes to version 2, from which `yarn` rebuilds its reports."""

from typing import Any

from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.history.timeline.entities import Entity, Event, Metric

APPLICATION, ATTEMPT, CONTAINER = "YARN_APPLICATION", "YARN_APPLICATION_ATTEMPT", "YARN_CONTAINER"
PARENT = "SYSTEM_INFO_PARENT_ENTITY"


def _info(kind: str, **values: object) -> dict[str, Any]:
    return {f"{kind}_{name}": value for name, value in values.items() if value is not None}


def _events(prefix: str, **times: int) -> list[Event]:
    return [Event(f"{prefix}_{name}", at) for name, at in reversed(times.items()) if at > 0]


def application(report: records.ApplicationReport) -> Entity:
    attempt, used = report.current_application_attempt_id, report.app_resource_usage
    info = _info(
        APPLICATION,
        NAME=report.name,
        TYPE=report.application_type,
        USER=report.user,
        QUEUE=report.queue,
        SUBMITTED_TIME=report.start_time,
        TAGS=list(report.application_tags),
        UNMANAGED_APPLICATION=report.unmanaged_application,
        PRIORITY=report.priority.priority,
        STATE=convert.word(records.ApplicationState.Name(report.yarn_application_state)),
        FINAL_STATUS=convert.word(records.FinalStatus.Name(report.final_application_status)),
        DIAGNOSTICS_INFO=report.diagnostics,
        LATEST_APP_ATTEMPT=str(convert.attempt_id(attempt)) if attempt.attempt_id > 0 else None,
    )
    at, seconds = report.finish_time or report.start_time, {"CPU": used.vcore_seconds, "MEMORY": used.memory_seconds}
    return Entity(
        APPLICATION,
        str(convert.application_id(report.application_id)),
        report.start_time,
        _events(APPLICATION, CREATED=report.start_time, LAUNCHED=report.launch_time, FINISHED=report.finish_time),
        info,
        metrics={f"{APPLICATION}_{name}": Metric({at: amount}) for name, amount in seconds.items()},
    )


def attempt(report: records.AttemptReport) -> Entity:
    info = _info(
        ATTEMPT,
        HOST=report.host,
        RPC_PORT=report.rpc_port,
        TRACKING_URL=report.tracking_url,
        ORIGINAL_TRACKING_URL=report.original_tracking_url,
        DIAGNOSTICS_INFO=report.diagnostics,
        STATE=convert.word(records.AttemptState.Name(report.yarn_application_attempt_state)),
        MASTER_CONTAINER=str(convert.container_id(report.am_container_id))
        if report.HasField("am_container_id")
        else None,
    )
    events = _events(ATTEMPT, REGISTERED=report.start_time, FINISHED=report.finish_time)
    return Entity(ATTEMPT, str(convert.attempt_id(report.application_attempt_id)), report.start_time, events, info)


def container(report: records.ContainerReport) -> Entity:
    identity, size = convert.container_id(report.container_id), convert.resource(report.resource)
    info = _info(
        CONTAINER,
        ALLOCATED_MEMORY=size.of(MEMORY),
        ALLOCATED_VCORE=size.of(VCORES),
        ALLOCATED_HOST=report.node_id.host,
        ALLOCATED_PORT=report.node_id.port,
        ALLOCATED_PRIORITY=report.priority.priority,
        ALLOCATED_HOST_HTTP_ADDRESS=report.node_http_address,
        DIAGNOSTICS_INFO=report.diagnostics_info,
        EXIT_STATUS=report.container_exit_status,
        STATE=convert.word(records.ContainerState.Name(report.container_state)),
    )
    info[PARENT] = {"type": ATTEMPT, "id": str(identity.attempt)}
    events = _events("YARN_RM_CONTAINER", CREATED=report.creation_time, FINISHED=report.finish_time)
    return Entity(CONTAINER, str(identity), report.creation_time, events, info)
