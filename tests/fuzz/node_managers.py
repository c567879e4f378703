"""What a NodeManager sends: its registration, its heartbeats and its list of a container's logs."""

from collections.abc import Iterator
from contextlib import suppress

from kubeyarn.hadoop.errors import YarnError
from kubeyarn.hadoop.ipc.frames import parse
from kubeyarn.hadoop.proto import nodes_pb2 as nodes
from kubeyarn.logs.node_managers import Refused, files_in
from kubeyarn.rpc.node_managers import reading

GPU = "nvidia.com/gpu"
_NAMES = "containerLogsInfoes containerLogsInfo containerLogInfo logAggregationType LOCAL fileName fileSize"
WORDS = [*(f'"{name}"'.encode() for name in _NAMES.split()), b"null", b"[]", b"{}", b"1e999", b"yarn.io/gpu"]


def run(data: bytes) -> None:
    """Each text is encoded, which raises if it could not be stored as UTF-8."""
    with suppress(Refused):
        assert all(size >= 0 for size in files_in(data).values())
    with suppress(YarnError):
        status = parse(nodes.NodeHeartbeatRequest, data).node_status
        reading.health(status).report.encode()
        for each in reading.in_heartbeat(status.containers_statuses, GPU):
            assert not each.ending or each.ending.diagnostics.encode() is not None
    with suppress(YarnError):
        request = parse(nodes.NodeRegisterRequest, data)
        reading.in_registration(request.container_statuses, GPU)
        reading.version(request).encode()
        reading.applications(request)
        reading.label(request.node_labels)
        reading.capability(request.resource, GPU)
        assert str(reading.node_id(request.node_id)).count(":") == 1


def seeds() -> Iterator[bytes]:
    node_id, size = {"host": "a.example", "port": 1}, {"memory": 1, "virtual_cores": 1}
    container = {"container_id": {"app_attempt_id": {"application_id": {"id": 1}}, "id": 2}, "diagnostics": "why"}
    status = {"node_id": node_id, "containers_statuses": [container | {"state": 3, "capability": size}]}
    yield nodes.NodeHeartbeatRequest(
        node_status=status | {"node_health_status": {"health_report": "r"}}
    ).SerializeToString()
    yield nodes.NodeRegisterRequest(
        node_id=node_id,
        nm_version="3",
        resource=size,
        container_statuses=[container | {"container_state": 3}],
        node_labels={"node_labels": [{"name": "big"}]},
    ).SerializeToString()
    files = b'"containerLogInfo": [{"fileName": "stdout", "fileSize": "3"}]'
    yield b'{"containerLogsInfo": {"logAggregationType": "LOCAL", %b}}' % files
