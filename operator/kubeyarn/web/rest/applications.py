"""Builds the REST API's JSON for applications, their attempts and their containers."""

import time

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.attempt import AttemptSummary
from kubeyarn.core.records.ids import AttemptId
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.conf import site
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.web.rest.resources import NOTHING, percent, usage

# A caller may leave these fields out by naming them in `deSelects`.
OPTIONAL = ("resourceRequests", "timeouts", "appNodeLabelExpression", "amNodeLabelExpression", "resourceInfo")


def _by_name(amounts: Resource) -> Json:
    every = convert.in_full(amounts)
    return {"entry": [{"key": convert.yarn_name(name), "value": amount} for name, amount in every.items()]}


def _node_of(application: Application, summary: AttemptSummary) -> str:
    """Gives the node of an attempt's master as a NodeId, or an empty string if it is not known."""
    master = application.attempt.master if application.attempt else None
    host = summary.contact.host
    if master and master.id == summary.master and master.node:
        if master.is_on_node_manager:
            return master.node
        host = master.node
    return f"{host}:0" if host and summary.master else ""


def _tracking(application: Application, web: str, *, viewable: bool) -> Json:
    if not application.end_stored and reports.shown_state(application) is not ApplicationState.RUNNING:
        return {"trackingUI": "UNASSIGNED"}
    url = reports.tracking_url(application, application.summary(), web) if application.attempt and viewable else ""
    return {
        "trackingUI": "History" if application.end_stored else "ApplicationMaster",
        "trackingUrl": reports.page_url(web, application) if url in ("", reports.UNKNOWN) else url,
    }


def _details(application: Application, cluster: Cluster, web: str, *, keeps_logs: bool) -> Json:
    """Gives the fields that only a caller who may view the application gets."""
    attempt, is_over, contact = application.attempt, application.end_stored, application.contact
    used, queue = application.scheduling.used, cluster.tree.get(application.queue)
    finish = reports.finish_time(application)
    start = convert.milliseconds(application.submitted_at)
    allocated = {
        "allocatedMB": used.of(MEMORY),
        "allocatedVCores": used.of(VCORES),
        "reservedMB": 0,
        "reservedVCores": 0,
        "runningContainers": len(application.containers.by_id),
    }
    found: Json = dict.fromkeys(allocated, -1) if is_over else allocated
    found |= {
        "progress": 100.0 if is_over else round(100.0 * application.progress, 4),
        "diagnostics": application.shown_diagnostics,
        "startedTime": start,
        "launchTime": convert.milliseconds(attempt.registered_at if attempt else None),
        "finishedTime": finish,
        "elapsedTime": (finish or convert.milliseconds(time.time())) - start,
        "queueUsagePercentage": percent(used, reports.basis(queue)) if queue else 0.0,
        "clusterUsagePercentage": percent(used, cluster.scheduler.tracker.total),
        "logAggregationStatus": convert.word(
            records.ApplicationReport.Logs.Name(reports.log_status(application, is_kept=keeps_logs))
        ),
    }
    if attempt and (summary := application.summary()).master:
        node = _node_of(application, summary)
        found |= {
            "amContainerLogs": reports.logs_url(web, summary.master),
            "amHostHttpAddress": node,
            "masterNodeId": node,
        }
    if not is_over and contact.host and contact.port is not None and contact.port >= 0:
        found["amRPCAddress"] = site.address(contact.host, contact.port)
    return found


# These stand in for the details when the caller may not view the application.
_HIDDEN: Json = {
    "progress": 0.0,
    "diagnostics": reports.UNKNOWN,
    **dict.fromkeys(("startedTime", "launchTime", "finishedTime", "elapsedTime", "runningContainers"), 0),
    **dict.fromkeys(("allocatedMB", "allocatedVCores", "reservedMB", "reservedVCores"), 0),
    "queueUsagePercentage": 0.0,
    "clusterUsagePercentage": 0.0,
    "masterNodeId": "",
}


def queue_path(application: Application, cluster: Cluster) -> str:
    return queue.path if (queue := cluster.tree.get(application.queue)) else application.queue


def timeout(application: Application) -> Json:
    expiry = reports.lifetime(application).application_timeout
    return {"type": "LIFETIME", "expiryTime": expiry.expire_time, "remainingTimeInSeconds": expiry.remaining_time}


def application(application: Application, cluster: Cluster, web: str, *, viewable: bool, keeps_logs: bool) -> Json:
    """Builds Hadoop's AppInfo. `web` is the URL with which links begin."""
    profile = application.profile
    shown = application if viewable else Application("", application.id, "", 0)
    seconds = shown.resource_seconds(time.time())
    lost, preempted = shown.totals.preempted_seconds, shown.totals.preempted
    found = {
        "id": str(application.id),
        "user": profile.user,
        "name": profile.name,
        "queue": queue_path(application, cluster),
        "state": reports.shown_state(application),
        "finalStatus": reports.final_status(application),
        "clusterId": cluster.epoch.cluster_timestamp,
        "applicationType": profile.type,
        "applicationTags": ",".join(dict.fromkeys(profile.tags)),
        "priority": application.priority,
        **(_details(application, cluster, web, keeps_logs=keeps_logs) if viewable else _HIDDEN),
        **_tracking(application, web, viewable=viewable),
        "memorySeconds": seconds.of(MEMORY),
        "vcoreSeconds": seconds.of(VCORES),
        "resourceSecondsMap": _by_name(seconds),
        "preemptedResourceMB": preempted.size.of(MEMORY),
        "preemptedResourceVCores": preempted.size.of(VCORES),
        "numNonAMContainerPreempted": preempted.tasks,
        "numAMContainerPreempted": preempted.masters,
        "preemptedMemorySeconds": lost.of(MEMORY),
        "preemptedVcoreSeconds": lost.of(VCORES),
        **({"preemptedResourceSecondsMap": _by_name(lost)} if lost else {}),
        "unmanagedApplication": application.mode is Mode.UNMANAGED,
        **({"appNodeLabelExpression": application.context.label} if application.context.label else {}),
        **(
            {"amNodeLabelExpression": application.context.master_placement.label}
            if application.context.master_size
            else {}
        ),
        "timeouts": {"timeout": [timeout(application)]},
    }
    if not application.end_stored:
        master = shown.attempt.master if shown.attempt else None
        master_used = master.size if master and master.id and not master.ending else NOTHING
        found["resourceInfo"] = usage(shown.scheduling.used, shown.wanted, (master_used, NOTHING))
    return found


def attempt(application: Application, summary: AttemptSummary, web: str, *, viewable: bool) -> Json:
    """Builds Hadoop's AppAttemptInfo. `web` is the URL with which links begin."""
    master, node = summary.master if viewable else None, _node_of(application, summary) if viewable else ""
    registration = application.registration if summary.number == application.attempt_number and viewable else None
    return {
        "id": summary.number,
        "startTime": convert.milliseconds(summary.started_at),
        "finishedTime": convert.milliseconds(summary.finished_at),
        "containerId": str(master or ""),
        "nodeHttpAddress": node,
        "nodeId": node,
        "logsLink": reports.logs_url(web, master) if master else "",
        "blacklistedNodes": ", ".join(registration.blacklist if registration else ()),
        **({"nodesBlacklistedBySystem": ""} if master else {}),
        "appAttemptId": str(AttemptId(application.id, summary.number)),
        "exportPorts": "null" if master else "",
        "appAttemptState": summary.state,
    }


def attempt_report(report: records.AttemptReport) -> Json:
    """Builds the answer about a single attempt, which on Hadoop has other fields than an item of their list."""
    has_master = report.HasField("am_container_id")
    return {
        "appAttemptId": str(convert.attempt_id(report.application_attempt_id)),
        "host": report.host,
        "rpcPort": report.rpc_port,
        "trackingUrl": report.tracking_url,
        "originalTrackingUrl": report.original_tracking_url,
        "diagnosticsInfo": report.diagnostics,
        "appAttemptState": convert.word(records.AttemptState.Name(report.yarn_application_attempt_state)),
        **({"amContainerId": str(convert.container_id(report.am_container_id))} if has_master else {}),
        "startedTime": report.start_time,
        "finishedTime": report.finish_time,
    }


def container(report: records.ContainerReport) -> Json:
    """Builds Hadoop's ContainerInfo of a live container."""
    size, node = convert.resource(report.resource), str(convert.node_id(report.node_id))
    return {
        "containerId": str(convert.container_id(report.container_id)),
        "allocatedMB": size.of(MEMORY),
        "allocatedVCores": size.of(VCORES),
        "assignedNodeId": node,
        "priority": report.priority.priority,
        "startedTime": report.creation_time,
        "finishedTime": report.finish_time,
        "elapsedTime": convert.milliseconds(time.time()) - report.creation_time,
        **({"diagnosticsInfo": report.diagnostics_info} if report.diagnostics_info else {}),
        "logUrl": report.log_url,
        "containerExitStatus": report.container_exit_status,
        "containerState": convert.word(records.ContainerState.Name(report.container_state)),
        "nodeHttpAddress": report.node_http_address,
        "nodeId": node,
        "allocatedResources": _by_name(size),
        "exposedPorts": "",
    }
