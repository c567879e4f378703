"""Checks what a NodeManager sends, and converts it to the core's types."""

import re
from collections.abc import Sequence, Sized

from kubeyarn.api.values import LABEL_PATTERN
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.node_manager import ContainerStatus, Health
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.ids import ApplicationId, NodeId
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.states import Phase
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.text import inert

# These bound the work of one call. A large machine runs a few hundred containers.
MAX_CONTAINERS = MAX_APPLICATIONS = 5000
# A NodeManager ends a container's diagnostics with its last output, so the end is the part that is kept.
MAX_DIAGNOSTICS, MAX_HEALTH_REPORT, MAX_VERSION = 4096, 1024, 100
MAX_AMOUNT = 2**31 - 1
_HOST = re.compile(r"(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*", re.I | re.A)
_LAST_MOMENT = 2**43  # In milliseconds.


def node_id(message: records.NodeId) -> NodeId:
    if not (_HOST.fullmatch(message.host) and 0 < message.port < 2**16):
        raise YarnError(
            f"{message.host[:300]!r} and port {message.port} are not a NodeId that will do: the host must be a DNS "
            "name or an IPv4 address; set yarn.nodemanager.hostname"
        )
    return convert.node_id(message)


def http_port(request: nodes.NodeRegisterRequest) -> int:
    if not 0 < request.http_port < 2**16:
        raise YarnError(f"{request.http_port} is not the port of a web server")
    return request.http_port


def version(request: nodes.NodeRegisterRequest) -> str:
    return inert(request.nm_version[:MAX_VERSION])


def applications(request: nodes.NodeRegisterRequest) -> list[ApplicationId]:
    _check_count(request.running_applications, MAX_APPLICATIONS, "applications")
    return list(map(convert.application_id, request.running_applications))


def gpu_name(cluster: Cluster) -> str:
    return next(iter(convert.gpu_names(cluster.capacity.total)), convert.USUAL_GPU)


def size(message: records.Resource, gpu: str) -> Resource:
    """Reads amounts, in which YARN's name for GPUs stands for `gpu`, the cluster's own."""
    amounts = convert.resource(message).items()
    return Resource({gpu if name == convert.YARN_GPU else name: amount for name, amount in amounts}).positive()


def capability(message: records.Resource, gpu: str) -> Resource:
    found = size(message, gpu)
    if not (found.of(MEMORY) and found.of(VCORES)) or any(len(n) > 253 or a > MAX_AMOUNT for n, a in found.items()):
        raise YarnError(f"a NodeManager needs memory and vcores, and may have at most {MAX_AMOUNT} of any resource")
    return found


def label(message: nodes.ReportedLabels) -> str:
    names = [each.name for each in message.node_labels]
    if len(names) > 1 or not all(re.fullmatch(LABEL_PATTERN, each) for each in names):
        raise YarnError("a node may have one node label, of at most 63 letters, digits, '-', '_' and '.'")
    return "".join(names)


def health(status: nodes.NodeManagerStatus) -> Health:
    """An older NodeManager registers without a status, and counts as healthy until it sends one."""
    if not status.HasField("node_health_status"):
        return Health()
    given = status.node_health_status
    report = inert(given.health_report[:MAX_HEALTH_REPORT]).strip()
    return Health(given.is_node_healthy, report, min(max(given.last_health_report_time, 0), _LAST_MOMENT) / 1000)


def _check_count(entries: Sized, most: int, what: str) -> None:
    if len(entries) > most:
        raise YarnError(f"a NodeManager may report at most {most} {what}")


def in_heartbeat(statuses: Sequence[records.ContainerStatus], gpu: str) -> list[ContainerStatus]:
    _check_count(statuses, MAX_CONTAINERS, "containers")
    found = []
    for each in statuses:
        ending = _ending(each.state, each.exit_status, each.diagnostics)
        is_scheduled = each.HasField("container_sub_state") and each.container_sub_state == records.STAGE_SCHEDULED
        phase = Phase.LOCALIZING if is_scheduled else _phase(ending)
        found.append(
            ContainerStatus(convert.container_id(each.container_id), phase, size(each.capability, gpu), ending)
        )
    return found


def in_registration(statuses: Sequence[nodes.NodeRegisterRequest.Status], gpu: str) -> list[ContainerStatus]:
    _check_count(statuses, MAX_CONTAINERS, "containers")
    found = []
    for each in statuses:
        ending = _ending(each.container_state, each.container_exit_status, each.diagnostics)
        amounts = size(each.resource, gpu)
        found.append(ContainerStatus(convert.container_id(each.container_id), _phase(ending), amounts, ending))
    return found


def _phase(ending: Ending | None) -> Phase:
    """Gives how far a container got. A negative exit status is YARN's own, so the process may never have started."""
    return Phase.LOCALIZING if ending and ending.exit_status < 0 else Phase.RUNNING


def _ending(state: records.ContainerState, exit_status: int, diagnostics: str) -> Ending | None:
    if state != records.CONTAINER_COMPLETE:
        return None
    return Ending(exit_status, inert(diagnostics[-MAX_DIAGNOSTICS:]).strip())
