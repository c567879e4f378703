"""A master's side of the container protocol, by which it starts, queries, resizes and stops containers."""

from collections.abc import Iterable

from kubeyarn.client.records import Container, ContainerStatus, Launch
from kubeyarn.core.records.ids import NodeId
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidToken, YarnError
from kubeyarn.hadoop.ipc import protection, protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto.records_pb2 import NodeToken
from kubeyarn.hadoop.proto.rpc_pb2 import Token

# A call waits only briefly for a node, since a pod's agent that has gone never comes back.
PATIENCE_SECONDS = 5


def _raise_any(failures: Iterable[calls.ContainerFailure]) -> None:
    for failure in failures:
        raise YarnError.named(failure.exception.class_name, failure.exception.message)


class Nodes:
    """Calls the nodes of a master's containers, each with the NMToken that the ResourceManager sent for it."""

    def __init__(self) -> None:
        self.protections = protection.ANY
        self.tokens: dict[NodeId, Token] = {}

    def learn(self, tokens: Iterable[NodeToken]) -> None:
        """Keeps the NMTokens of an answer from the ResourceManager."""
        self.tokens |= {convert.node_id(each.node_id): each.token for each in tokens}

    def channel(self, node: NodeId) -> Channel:
        if node not in self.tokens:
            raise InvalidToken(f"No NMToken was sent for {node}")
        return Channel(
            (node.host, node.port), self.tokens[node], patience=PATIENCE_SECONDS, protections=self.protections
        )

    async def start(self, container: Container, launch: Launch) -> None:
        start = calls.StartRequest.Start(
            container_launch_context=launch.to_message(), container_token=container.message.container_token
        )
        async with self.channel(container.node) as channel:
            answer = await channel.call(protocols.START, calls.StartRequest(start_container_request=[start]))
            _raise_any(answer.failed_requests)

    async def update(self, container: Container) -> None:
        """Gives the node a container's new token, which carries its new size."""
        request = calls.UpdateRequest(update_container_token=[container.message.container_token])
        async with self.channel(container.node) as channel:
            _raise_any((await channel.call(protocols.UPDATE, request)).failed_requests)

    async def status(self, container: Container) -> ContainerStatus:
        async with self.channel(container.node) as channel:
            answer = await channel.call(protocols.STATUSES, calls.SomeContainers(container_id=[container.message.id]))
        _raise_any(answer.failed_requests)
        return ContainerStatus.of(answer.status[0])

    async def stop(self, container: Container) -> None:
        async with self.channel(container.node) as channel:
            answer = await channel.call(protocols.STOP, calls.SomeContainers(container_id=[container.message.id]))
        _raise_any(answer.failed_requests)
