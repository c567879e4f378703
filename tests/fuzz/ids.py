"""Ids as text and as messages. Every input is tried as each kind."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from kubeyarn.core.records.ids import ApplicationId, AttemptId, ContainerId, NodeId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import Malformed
from kubeyarn.hadoop.ipc import frames
from kubeyarn.hadoop.proto import records_pb2 as records

_EDGES = (str(2**bits + step) for bits in (16, 23, 31, 40, 63) for step in (-1, 0))
WORDS = [*(word.encode() for word in ("application_", "container_", "_e", "_0", ":", "-", "²", *_EDGES)), b"\xff" * 9]

Id = TypeVar("Id", ApplicationId, ContainerId, NodeId)


def run(data: bytes) -> None:
    text = data.decode(errors="replace")
    if application := _parsed(ApplicationId.parse, text):
        with suppress(Malformed):
            assert convert.application_id(convert.from_application_id(application)) == application
    if container := _parsed(ContainerId.parse, text):
        with suppress(Malformed):
            assert convert.container_id(convert.from_container_id(container)) == container
    if node := _parsed(NodeId.parse, text):
        assert convert.from_node_id(node).port == node.port
    with suppress(Malformed):
        _container(frames.parse(records.ContainerId, data))
    with suppress(Malformed):
        message = frames.parse(records.NodeId, data)
        # Whatever an agent says here is stored as text, and read again after a restart.
        assert NodeId.parse(str(said := NodeId(message.host, message.port))) == said


def _parsed(parse: Callable[[str], Id], text: str) -> Id | None:
    try:
        identity = parse(text)
    except ValueError:
        return None
    assert parse(str(identity)) == identity
    return identity


def _container(message: records.ContainerId) -> None:
    container = convert.container_id(message)
    attempt, application = container.attempt, container.attempt.application
    assert int(container) == message.id
    assert convert.container_id(convert.from_container_id(container)) == container
    # A message may hold negative numbers, as Hadoop's attempt -1 does. Such an id names nothing, and has no text.
    if min(message.id, attempt.number, application.sequence, application.cluster_timestamp) >= 0:
        assert ContainerId.parse(str(container)) == container
        assert ApplicationId.parse(str(application)) == application


def seeds() -> Iterator[bytes]:
    application, node = ApplicationId(1350670447861, 3), NodeId("node-1.example", 8041)
    containers = [ContainerId(AttemptId(application, 1), epoch, 5) for epoch in (0, 17)]
    yield from (str(each).encode() for each in (application, node, NodeId("fd00::1", 0), *containers))
    yield from (convert.from_container_id(each).SerializeToString() for each in containers)
    yield convert.from_node_id(node).SerializeToString()
