"""A master's side of the AM protocol.

An allocate call carries only what has changed, and a ResourceManager that restarts forgets all of it. So this module
keeps every ask, release, resize and blacklisted name, and sends them again after a restart (RM-2).
"""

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
class _Ask:
    """How many containers of one priority, size and placement are still wanted."""

    priority: int
    size: Resource
    placement: Placement
    count: int = 0
    is_sent: bool = False


class Scheduler:
    """Keeps what a master wants, and turns it into allocate calls."""

    def __init__(self) -> None:
        self._channel: Channel
        self._register_request = calls.RegisterRequest()
        self._response_id = 0
        # An ask's index is its allocation request id, since the ResourceManager keeps one size for each id.
        self._asks: list[_Ask] = []
        self._releases: dict[ContainerId, bool] = {}  # Each is kept until it completes, and is true once sent.
        self._blacklist: dict[str, bool] = {}  # True for a name to add, and false for one to remove.
        self._is_blacklist_sent = True
        # Each resize is kept until it is answered, with whether it has been sent.
        self._updates: dict[ContainerId, tuple[calls.ContainerUpdate, bool]] = {}

    @property
    def is_waiting(self) -> bool:
        """Whether an ask or a resize still waits for its answer."""
        return bool(self._updates) or any(ask.count for ask in self._asks)

    def want(self, size: Resource, priority: int, more: int, placement: Placement | None = None) -> None:
        """Adds `more`, which may be negative, to the count of an ask."""
        key = priority, size, placement or Placement()
        ask = next((each for each in self._asks if (each.priority, each.size, each.placement) == key), None)
        if ask is None:
            self._asks.append(ask := _Ask(*key))
        ask.count, ask.is_sent = max(ask.count + more, 0), False

    def release(self, container: ContainerId) -> None:
        self._releases.setdefault(container, False)

    def update_blacklist(self, add: Iterable[str], remove: Iterable[str]) -> None:
        self._blacklist |= dict.fromkeys(add, True) | dict.fromkeys(remove, False)
        self._is_blacklist_sent = False

    def resize(self, container: Container, size: Resource) -> None:
        grows = not size.fits(Resource(convert.in_full(container.resource)))
        update = calls.ContainerUpdate(
            container_version=container.message.version,
            container_id=container.message.id,
            update_type="TYPE_INCREASE_RESOURCE" if grows else "TYPE_DECREASE_RESOURCE",
            capability=convert.from_resource(size),
        )
        self._updates[container.id] = update, False

    def close(self) -> None:
        self._channel.close()

    async def register(self, configuration: Configuration, request: calls.RegisterRequest) -> calls.RegisterAnswer:
        if (token := configuration.credentials.find(tokens.MASTER_KIND)) is None:
            raise InvalidToken(f"there is no {tokens.MASTER_KIND}: run as a master, or use YarnClient.as_master")
        self._channel = Channel(
            configuration.scheduler_address,
            token,
            patience=configuration.patience,
            protections=configuration.protections,
        )
        self._register_request = request
        return await self._register()

    async def _register(self) -> calls.RegisterAnswer:
        """Registers, and marks everything as unsent, since the ResourceManager knows none of it."""
        answer = await self._channel.call(protocols.REGISTER, self._register_request)
        self._response_id, self._releases = 0, dict.fromkeys(self._releases, False)
        self._updates = {identity: (update, False) for identity, (update, _) in self._updates.items()}
        self._is_blacklist_sent = False
        for ask in self._asks:
            ask.is_sent = False
        return answer

    async def allocate(self, progress: float) -> calls.AllocateAnswer:
        """Sends one heartbeat. Grants that are no longer wanted are released, and left out of the answer."""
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
        sent = {each.allocation_request_id for each in request.ask}
        for crossed in sent & {each.allocation_request_id for each in granted}:
            self._asks[crossed].is_sent = False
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
        """Counts a grant against its ask, and says whether it is still wanted. If it is not, it is released."""
        ask = self._asks[container.allocation_request_id]
        is_wanted, ask.count = ask.count > 0, max(ask.count - 1, 0)
        if not is_wanted:
            ask.is_sent = False
            self.release(convert.container_id(container.id))
        return is_wanted

    def _request(self, progress: float) -> calls.AllocateRequest:
        """Builds an allocate request from all that is unsent, and marks that as sent."""
        request = calls.AllocateRequest(response_id=self._response_id, progress=progress)
        for request_id, ask in enumerate(self._asks):
            if not ask.is_sent:
                ask.is_sent = True
                for name, relax in ask.placement.entries().items():
                    request.ask.add(
                        priority=records.Priority(priority=ask.priority),
                        resource_name=name,
                        capability=convert.from_resource(ask.size),
                        num_containers=ask.count,
                        relax_locality=relax,
                        node_label_expression=ask.placement.node_label if name == convert.ANY_HOST else None,
                        allocation_request_id=request_id,
                    )
        if not self._is_blacklist_sent:
            changes = request.blacklist_request
            for name, is_on in self._blacklist.items():
                (changes.blacklist_additions if is_on else changes.blacklist_removals).append(name)
            self._blacklist = {name: True for name, is_on in self._blacklist.items() if is_on}
            self._is_blacklist_sent = True
        request.update_requests.extend(update for update, is_sent in self._updates.values() if not is_sent)
        self._updates = {identity: (update, True) for identity, (update, _) in self._updates.items()}
        request.release.extend(
            convert.from_container_id(each) for each, is_sent in self._releases.items() if not is_sent
        )
        self._releases = dict.fromkeys(self._releases, True)
        return request

    async def finish(self, status: FinalStatus, diagnostics: str) -> None:
        """Unregisters. The call is repeated until the ResourceManager says that it is done."""
        request = calls.FinishRequest(
            final_application_status=convert.FINAL_STATUSES[status],
            diagnostics=diagnostics,
            tracking_url=self._register_request.tracking_url,
        )
        while True:
            try:
                if (await self._channel.call(protocols.FINISH, request)).is_unregistered:
                    return
                await asyncio.sleep(FINISH_POLL_SECONDS)
            except ApplicationMasterNotRegistered:
                await self._register()
