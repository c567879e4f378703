"""A master's side of the AM protocol: it keeps the asks, and sends them again after a restart (RM-2)."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from kubeyarn.client.configuration import Configuration
from kubeyarn.client.records import Container, Placement
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import FinalStatus
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import ApplicationMasterNotRegistered, InvalidToken
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.ipc.channel import Channel
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.security import tokens

FINISH_POLL_SECONDS = 0.1


@dataclass
class _Row:
    priority: int
    size: Resource
    placement: Placement
    count: int = 0
    is_sent: bool = False


class Scheduler:
    def __init__(self) -> None:
        self._channel: Channel
        self._hello = calls.RegisterRequest()
        self._response_id = 0
        # A row's place is its request id: the ResourceManager keeps one size for each.
        self._rows: list[_Row] = []
        self._releases: dict[ContainerId, bool] = {}  # Until it has completed; true once sent.
        self._blacklist: dict[str, bool] = {}  # True for a name that is on it.
        self._is_blacklist_sent = True
        self._updates: dict[ContainerId, tuple[calls.ContainerUpdate, bool]] = {}  # Until answered; true once sent.

    @property
    def is_waiting(self) -> bool:
        return bool(self._updates) or any(row.count for row in self._rows)

    def want(self, size: Resource, priority: int, more: int, placement: Placement | None = None) -> None:
        key = priority, size, placement or Placement()
        row = next((each for each in self._rows if (each.priority, each.size, each.placement) == key), None)
        if row is None:
            self._rows.append(row := _Row(*key))
        row.count, row.is_sent = max(row.count + more, 0), False

    def release(self, container: ContainerId) -> None:
        self._releases.setdefault(container, False)

    def update_blacklist(self, add: Iterable[str], remove: Iterable[str]) -> None:
        self._blacklist |= dict.fromkeys(add, True) | dict.fromkeys(remove, False)
        self._is_blacklist_sent = False

    def resize(self, container: Container, size: Resource) -> None:
        grows = not size.fits(container.resource)
        update = calls.ContainerUpdate(
            container_version=container.message.version,
            container_id=container.message.id,
            update_type="TYPE_INCREASE_RESOURCE" if grows else "TYPE_DECREASE_RESOURCE",
            capability=convert.from_resource(size),
        )
        self._updates[container.id] = update, False

    def close(self) -> None:
        self._channel.close()

    async def register(self, configuration: Configuration, hello: calls.RegisterRequest) -> calls.RegisterAnswer:
        if (token := configuration.credentials.find(tokens.MASTER_KIND)) is None:
            raise InvalidToken(f"there is no {tokens.MASTER_KIND}: run as a master, or use YarnClient.as_master")
        self._channel = Channel(configuration.scheduler_address, token, patience=configuration.patience)
        self._hello = hello
        return await self._register()

    async def _register(self) -> calls.RegisterAnswer:
        answer = await self._channel.call(protocols.REGISTER, self._hello)
        self._response_id, self._releases = 0, dict.fromkeys(self._releases, False)
        self._updates = {identity: (update, False) for identity, (update, _) in self._updates.items()}
        self._is_blacklist_sent = False
        for row in self._rows:
            row.is_sent = False
        return answer

    async def allocate(self, progress: float) -> calls.AllocateAnswer:
        """Containers that nobody wants any more are released, and left out of the answer."""
        request = self._request(progress)
        try:
            answer = await self._channel.call(protocols.ALLOCATE, request)
        except ApplicationMasterNotRegistered:
            return calls.AllocateAnswer(nm_tokens=(await self._register()).nm_tokens_from_previous_attempts)
        self._response_id = answer.response_id
        if answer.HasField("am_rm_token"):
            self._channel.caller = answer.am_rm_token
        granted = list(answer.allocated_containers)
        # The ResourceManager lowers a count by itself, unless the grant came before the count did (ALLOC-2).
        # Sending it again at any other time could cross with the next grant, and start a container too many.
        for crossed in {each.allocation_request_id for each in granted} & {
            each.allocation_request_id for each in request.ask
        }:
            self._rows[crossed].is_sent = False
        answer.ClearField("allocated_containers")
        answer.allocated_containers.extend(filter(self._take, granted))
        for status in answer.completed_container_statuses:
            self._releases.pop(convert.container_id(status.container_id), None)
        for answered in (
            *(each.container_id for each in answer.completed_container_statuses),
            *(each.container.id for each in answer.updated_containers),
            *(each.update_request.container_id for each in answer.update_errors),
        ):
            if (identity := convert.container_id(answered)) in self._updates and self._updates[identity][1]:
                del self._updates[identity]
        return answer

    def _take(self, container: records.Container) -> bool:
        row = self._rows[container.allocation_request_id]
        is_wanted, row.count = row.count > 0, max(row.count - 1, 0)
        if not is_wanted:
            row.is_sent = False
            self.release(convert.container_id(container.id))
        return is_wanted

    def _request(self, progress: float) -> calls.AllocateRequest:
        request = calls.AllocateRequest(response_id=self._response_id, progress=progress)
        for request_id, row in enumerate(self._rows):
            if not row.is_sent:
                row.is_sent = True
                for name, relax in row.placement.entries().items():
                    request.ask.add(
                        priority=records.Priority(priority=row.priority),
                        resource_name=name,
                        capability=convert.from_resource(row.size),
                        num_containers=row.count,
                        relax_locality=relax,
                        node_label_expression=row.placement.node_label if name == convert.ANY_HOST else None,
                        allocation_request_id=request_id,
                    )
        for name, is_on in () if self._is_blacklist_sent else self._blacklist.items():
            changes = request.blacklist_request
            (changes.blacklist_additions if is_on else changes.blacklist_removals).append(name)
        self._blacklist, self._is_blacklist_sent = {name: True for name, on in self._blacklist.items() if on}, True
        request.update_requests.extend(update for update, is_sent in self._updates.values() if not is_sent)
        self._updates = {identity: (update, True) for identity, (update, _) in self._updates.items()}
        request.release.extend(
            convert.from_container_id(each) for each, is_sent in self._releases.items() if not is_sent
        )
        self._releases = dict.fromkeys(self._releases, True)
        return request

    async def finish(self, status: FinalStatus, diagnostics: str) -> None:
        request = calls.FinishRequest(
            final_application_status=convert.FINAL_STATUSES[status],
            diagnostics=diagnostics,
            tracking_url=self._hello.tracking_url,
        )
        while True:
            try:
                if (await self._channel.call(protocols.FINISH, request)).is_unregistered:
                    return
                await asyncio.sleep(FINISH_POLL_SECONDS)
            except ApplicationMasterNotRegistered:
                await self._register()
