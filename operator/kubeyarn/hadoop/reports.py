"""Builds the reports that Hadoop's clients get of applications, attempts, containers and nodes."""

import time
from collections import defaultdict
from collections.abc import Sequence

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.attempt import AttemptSummary
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.ids import AttemptId, ContainerId, NodeId
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.states import ApplicationState, ContainerState, FinalStatus, NodeState
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.own_pb2 import Owner
from kubeyarn.hadoop.security.signed_links import SignedLinks

UNKNOWN = "N/A"
# Our answers follow this version of Hadoop. Tools choose by it which fields to read.
HADOOP_VERSION = "3.5.0"
# A link must last this long because `yarn logs` asks for every container's link before it reads the first.
LOG_LINK_SECONDS = 3600
_NO_LABEL, _DEFAULT_PARTITION = "<Not set>", "<DEFAULT_PARTITION>"
_UPDATES = {
    NodeState.RUNNING: records.NodeReport.UPDATE_USABLE,
    NodeState.DECOMMISSIONING: records.NodeReport.UPDATE_DECOMMISSIONING,
}


def final_status(application: Application) -> FinalStatus:
    """Gives the final status, which is UNDEFINED until the application's end is stored."""
    return application.final_status if application.end_stored else FinalStatus.UNDEFINED


def shown_state(application: Application) -> ApplicationState:
    """Gives the state that clients see. While an end is being stored, that is the state before it (APP-1)."""
    return (application.ended and application.in_store.state) or application.state


def finish_time(application: Application) -> int:
    return convert.milliseconds(application.finished_at if application.end_stored else None)


def user_name(user: str) -> str:
    """Replaces colons, since `yarn logs` makes a path of the user, where Hadoop takes one for a scheme's end."""
    return user.replace(":", "/")


def page_url(web: str, application: Application) -> str:
    return f"{web}/cluster/app/{application.id}"


def logs_url(web: str, container: ContainerId) -> str:
    return f"{web}/cluster/app/{container.attempt.application}/logs/{container}"


def log_subject(application: Application, container: ContainerId | None) -> str:
    """Gives the subject that a signed link to this container's logs is signed for."""
    return f"logs/{application.key}/{container}"


def log_address(web: str, signed_links: SignedLinks, application: Application, container: ContainerId | None) -> str:
    """Gives the address that `yarn logs` takes for a container's NodeManager. It sends no token, so this is signed."""
    return f"{web}/node/{signed_links.issue(log_subject(application, container), LOG_LINK_SECONDS)}"


def log_status(application: Application, *, is_kept: bool) -> records.ApplicationReport.Logs:
    """Gives the status of log aggregation. `is_kept` says whether the cluster has a log store."""
    report = records.ApplicationReport
    if not is_kept:
        return report.LOGS_DISABLED
    if not application.ended or application.containers.live or application.logs.pending:
        return report.LOGS_RUNNING
    return report.LOGS_FAILED if application.logs.lost else report.LOGS_SUCCEEDED


def application(application: Application, cluster: Cluster, web: str, *, viewable: bool) -> records.ApplicationReport:
    """Builds an application's report. As on YARN, a caller who may not view it gets placeholders for the details."""
    profile, attempt = application.profile, application.attempt
    unknown = convert.from_resource(Resource(memory=-1, vcores=-1))
    master_label = application.context.master_placement.label or _DEFAULT_PARTITION
    report = records.ApplicationReport(
        application_id=convert.from_application_id(application.id),
        user=user_name(profile.user),
        queue=cluster.tree.yarn_name(application.queue),
        name=profile.name,
        host=UNKNOWN,
        rpc_port=-1,
        yarn_application_state=convert.APPLICATION_STATES[shown_state(application)],
        tracking_url=UNKNOWN,
        diagnostics=UNKNOWN,
        start_time=convert.milliseconds(application.submitted_at),
        submit_time=convert.milliseconds(application.submitted_at),
        launch_time=convert.milliseconds(attempt.registered_at if attempt else None),
        finish_time=finish_time(application),
        final_application_status=convert.FINAL_STATUSES[final_status(application)],
        app_resource_usage=records.Usage(
            num_used_containers=-1,
            num_reserved_containers=-1,
            used_resources=unknown,
            reserved_resources=unknown,
            needed_resources=unknown,
        ),
        original_tracking_url=UNKNOWN,
        current_application_attempt_id=convert.from_attempt_id(AttemptId(application.id, -1)),
        progress=0,
        application_type=profile.type,
        application_tags=dict.fromkeys(profile.tags),
        unmanaged_application=application.mode is Mode.UNMANAGED,
        priority=records.Priority(priority=application.priority),
        app_node_label_expression=application.context.label or _NO_LABEL,
        am_node_label_expression=master_label if application.context.master_size else None,
        app_timeouts=[lifetime(application)],
    )
    if report.user != profile.user:
        report.MergeFromString(Owner(name=profile.user).SerializeToString())
    if viewable:
        report.diagnostics = application.shown_diagnostics
    if viewable and attempt:
        current = attempt_report(application, application.summary(), web)
        report.host, report.rpc_port, report.progress = current.host, current.rpc_port, application.progress
        report.tracking_url, report.original_tracking_url = current.tracking_url, current.original_tracking_url
        report.current_application_attempt_id.CopyFrom(current.application_attempt_id)
        report.app_resource_usage.CopyFrom(_usage(application, cluster))
    return report


def lifetime(application: Application) -> records.ApplicationReport.Timeout:
    kind = records.TIMEOUT_LIFETIME
    expiry = records.ApplicationReport.Expiry(application_timeout_type=kind, expire_time="UNLIMITED", remaining_time=-1)
    if application.timeouts.lifetime is not None:
        end = application.submitted_at + application.timeouts.lifetime
        expiry.expire_time = convert.from_moment(end)
        expiry.remaining_time = 0 if application.ended else max(int(end - time.time()), 0)
    return records.ApplicationReport.Timeout(application_timeout_type=kind, application_timeout=expiry)


def basis(queue: Queue) -> Resource:
    """Gives the amount of which YARN shows a queue's usage as a share."""
    return queue.guarantee or queue.maximum


def capacity(queue: Queue) -> float:
    """Gives the queue's guarantee as a share of its parent's."""
    parent = queue.lineage[:2][-1]
    return queue.configuration.guarantee_percent / 100 or queue.guarantee.share_of(parent.guarantee)


def maximum_capacity(queue: Queue) -> float:
    """Gives the queue's maximum as a share of its parent's."""
    configured, parent = queue.configuration, queue.lineage[:2][-1]
    return queue.maximum.least_share_of(parent.maximum) if configured.maximum else configured.maximum_percent / 100


def preempts_within(queue: Queue, cluster: Cluster) -> bool:
    return cluster.settings.preemption_wait is not None and queue.configuration.preempts_within


def _usage(application: Application, cluster: Cluster) -> records.Usage:
    def by_yarn_name(seconds: Resource) -> dict[str, int]:
        return {convert.yarn_name(name): amount for name, amount in convert.in_full(seconds).items()}

    used, seconds = application.scheduling.used, application.resource_seconds(time.time())
    preempted, queue = application.totals.preempted_seconds, cluster.tree.get(application.queue)
    return records.Usage(
        num_used_containers=len(application.containers.by_id),
        num_reserved_containers=0,
        used_resources=convert.from_resource(used),
        reserved_resources=convert.from_resource(Resource()),
        needed_resources=convert.from_resource(used),
        memory_seconds=seconds.get(MEMORY, 0),
        vcore_seconds=seconds.get(VCORES, 0),
        queue_usage_percentage=100 * used.share_of(basis(queue)) if queue else 0,
        cluster_usage_percentage=100 * used.share_of(cluster.scheduler.tracker.total),
        preempted_memory_seconds=preempted.get(MEMORY, 0),
        preempted_vcore_seconds=preempted.get(VCORES, 0),
        application_resource_usage_map=by_yarn_name(seconds),
        application_preempted_resource_usage_map=by_yarn_name(preempted),
    )


def tracking_url(application: Application, summary: AttemptSummary, web: str) -> str:
    """Gives the proxy's URL while a managed master runs. After its end, its own URL is that of its history."""
    if not (url := summary.contact.tracking_url):
        return UNKNOWN
    if application.context.master_size and summary.finished_at is None:
        return f"{web}/proxy/{application.id}/"
    return url if "://" in url else f"http://{url}"


def history_url(application: Application) -> str:
    """Gives the page that a master named as it finished, such as one of a history server, or "" if it named none."""
    url = tracking_url(application, application.summary(), "") if application.attempt else ""
    # A master may give any URL, even a javascript: one. One that was killed has only given that of its own pod.
    is_web = url.startswith(("http://", "https://")) and url.isprintable()
    return url if is_web and application.state is ApplicationState.FINISHED else ""


def attempt_report(application: Application, summary: AttemptSummary, web: str) -> records.AttemptReport:
    contact, url = summary.contact, summary.contact.tracking_url
    return records.AttemptReport(
        application_attempt_id=convert.from_attempt_id(AttemptId(application.id, summary.number)),
        host=contact.host or UNKNOWN,
        rpc_port=-1 if contact.port is None else contact.port,
        tracking_url=tracking_url(application, summary, web),
        original_tracking_url=url or UNKNOWN,
        diagnostics=summary.diagnostics,
        yarn_application_attempt_state=convert.ATTEMPT_STATES[summary.state],
        am_container_id=convert.from_container_id(summary.master) if summary.master else None,
        start_time=convert.milliseconds(summary.started_at),
        finish_time=convert.milliseconds(summary.finished_at),
    )


def container(container: Container, web: str, signed_links: SignedLinks) -> records.ContainerReport:
    """Builds a live container's report."""
    assert container.id is not None
    address = container.pod.node_id or NodeId(container.pod.host or container.node or UNKNOWN, 0)
    return records.ContainerReport(
        container_id=convert.from_container_id(container.id),
        resource=convert.from_resource(container.capability),
        node_id=convert.from_node_id(address),
        priority=records.Priority(priority=container.request.priority),
        creation_time=convert.milliseconds(container.allocation.granted_at),
        finish_time=0,
        diagnostics_info=container.obstacle,
        log_url=logs_url(web, container.id),
        container_exit_status=ExitStatus.SUCCESS,  # Hadoop gives this for a container that has not ended.
        container_state=convert.CONTAINER_STATES[ContainerState.RUNNING],
        node_http_address=log_address(web, signed_links, container.application, container.id),
        execution_type=records.EXECUTION_GUARANTEED,
    )


def ending(container: Container) -> records.ContainerStatus:
    """Builds the status with which a master is told of a completed container."""
    assert container.id is not None and container.ending is not None
    return records.ContainerStatus(
        container_id=convert.from_container_id(container.id),
        state=convert.CONTAINER_STATES[ContainerState.COMPLETE],
        diagnostics=container.ending.diagnostics,
        exit_status=container.ending.exit_status,
        capability=convert.from_resource(container.capability),
        execution_type=records.EXECUTION_GUARANTEED,
        container_sub_state=records.STAGE_DONE,
    )


def node_id(node: Node) -> NodeId:
    """Nothing of ours listens on a Kubernetes node itself, so its port is 0."""
    return NodeId.parse(node.name) if node.is_node_manager else NodeId(node.name, 0)


def node(node: Node, cluster: Cluster, known_as: NodeId | None = None) -> records.NodeReport:
    """Builds a node's report, under the id `known_as` if that is given."""
    host, known_as = cluster.capacity.host(node.name), known_as or node_id(node)
    timeout = cluster.node_monitor.drain_seconds(node) if node.state is NodeState.DECOMMISSIONING else None
    return records.NodeReport(
        node_id=convert.from_node_id(known_as),
        http_address=str(NodeId(known_as.host, node.http_port or known_as.port)),
        rack_name=node.rack,
        used=convert.from_resource(host.used),
        capability=convert.from_resource(node.capability),
        num_containers=host.count,
        node_state=convert.NODE_STATES[node.state],
        health_report=node.health,
        last_health_report_time=convert.milliseconds(node.last_heartbeat),
        node_labels=[node.label] if node.label else [],
        decommissioning_timeout=None if timeout is None else min(int(timeout), 2**31 - 1),
    )


def node_updates(changed: Sequence[Node], application: Application, cluster: Cluster) -> list[records.NodeReport]:
    """Builds the updated nodes of an allocate answer.

    A master knows its containers' nodes by their agents' addresses, so each node is reported under those too.
    """
    agents = defaultdict(list)
    for address, name in application.agents.addresses.values() if changed else ():
        agents[name].append(address)
    updates = []
    for each in changed:
        # MapReduce gives up its tasks on an unusable node, and those on this one may yet carry on.
        is_in_doubt = each.state is NodeState.UNHEALTHY and not each.ending
        for known_as in (None, *(() if is_in_doubt else agents[each.name])):
            updates.append(report := node(each, cluster, known_as))
            report.node_update_type = _UPDATES.get(each.state, records.NodeReport.UPDATE_UNUSABLE)
    return updates
