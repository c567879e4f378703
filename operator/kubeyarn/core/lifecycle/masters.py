"""Masters that speak Hadoop's protocol: their registration, their allocate calls and the answers to those."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.lifecycle.requests import OutstandingRequests
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.attempt import MasterInfo
from kubeyarn.core.model.container import Container, Handover, SchedulerRequestKey
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.registration import AllocateRequest, AllocateResponse, Registration
from kubeyarn.core.records.endings import Verdict, aborted
from kubeyarn.core.records.ids import ContainerId
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import AttemptState, Completion, NodeState, Phase
from kubeyarn.core.scheduler.capacity import Capacity
from kubeyarn.core.scheduler.recovery_wait import RecoveryWait

RELEASED = aborted("Container released by application")
FORGOTTEN = aborted("The operator restarted before its master was given it, and the master asks for it again.")
# An application remembers the addresses of this many of its agents.
MAX_ADDRESSES = 10_000


@dataclass(eq=False)
class Masters:
    """The core's half of the AM protocol. rpc/application_master/ has the half that reads and writes messages."""

    containers: Containers
    attempts: Attempts
    requests: OutstandingRequests
    recovery_wait: RecoveryWait
    capacity: Capacity
    settings: ClusterSettings
    clock: Callable[[], float]

    def ping(self, application: Application) -> None:
        """Notes that the master is alive."""
        assert application.attempt is not None
        application.attempt.last_heartbeat = self.clock()

    def register(self, application: Application, contact: MasterInfo) -> list[Container]:
        """Registers the master, and gives the containers that it inherits from earlier attempts (AM-11)."""
        attempt = application.attempt
        assert attempt is not None
        if attempt.registration is None:
            attempt.registration = Registration(self.capacity.snapshot())
        attempt.registration.told.clear()
        if not application.ended:
            self.attempts.describe(application, contact)
            self.attempts.advance(application, AttemptState.RUNNING)
        held = (each for each in application.containers.live if each.is_acquired and not each.stopping)
        return list(held) if application.context.keep_containers else []

    def allocate(self, application: Application, request: AllocateRequest, releases: Iterable[ContainerId]) -> None:
        """Takes the asks and the releases of one call."""
        if not application.ended:
            for identity in releases:
                if released := application.containers.by_id.get(identity):
                    self.containers.release(released, RELEASED)
            if request:
                self.requests.update(application, request)
        # A master that has registered again sends all its asks in its first call.
        self.recovery_wait.end(application)

    def respond(self, application: Application) -> AllocateResponse:
        """Gathers what has happened since the last answer, and takes the granted containers as handed over."""
        registration = application.registration
        assert registration is not None
        if application.ended:
            return AllocateResponse([], [], [])  # AM-6
        granted = [each for each in registration.ready if not (each.stopping or each.ending)]
        for container in granted:
            registration.ready.pop(container).met.pop(container, None)
            self.containers.hand_over(container)
        registration.told = list(filter(is_owed_to_master, application.containers.unacknowledged))
        known, nodes = registration.nodes, self.capacity.snapshot()
        registration.nodes = nodes
        resized = {each: grew for each, grew in registration.resized.items() if each.is_size_stored or each.ending}
        for container in resized:
            del registration.resized[container]
        updated_nodes = [] if known is nodes else _changes(known, nodes)
        return AllocateResponse(granted, list(registration.told), updated_nodes, resized)

    def address_stored(self, container: Container) -> None:
        """Its agent's address is stored, so the container can be given to its master."""
        _remember_address(container)
        self.requests.ready(container)

    def resume(self, application: Application) -> None:
        """Carries on after a restart. Asks are not stored, so the pods that were on their way for them are stopped."""
        assert application.attempt is not None
        self.ping(application)
        agents, has_lost_asks = application.agents, bool(application.in_store.pending_at_restart)
        agents.has_started = application.totals.endings.counts[Verdict.SUCCEEDED] > 0
        for container in list(application.containers.live):
            if not isinstance(container.role, SchedulerRequestKey):
                continue
            _remember_address(container)
            agents.has_started |= container.started_at is not None
            if not container.is_acquired:
                self.containers.cancel(container, FORGOTTEN)
                has_lost_asks = True
            elif container.phase is Phase.ALLOCATED:
                # The answer that gave it may have been lost, so the master must start it soon to show that it was not.
                sooner = max(self.settings.allocation_expiry - self.settings.start_grace, 0)
                self.containers.expire_from(container, self.clock() - sooner)
        if has_lost_asks and application.attempt.state is AttemptState.RUNNING:
            self.recovery_wait.begin(application)


def is_owed_to_master(container: Container) -> bool:
    """Whether its ending is stored, and the current attempt's master has yet to acknowledge it."""
    application, handover = container.application, container.allocation.handover
    if container.completion is not Completion.STORED or handover is Handover.CANCELLED:
        return False
    if not isinstance(container.role, SchedulerRequestKey) or container.id is None:
        return False
    assert container.ending is not None
    # The master is also told of a pod that could not start, or a wrong image would keep it waiting for ever.
    matters = handover is Handover.ACQUIRED or container.ending.verdict is Verdict.FAILED
    return matters and (container.attempt == application.attempt_number or application.context.keep_containers)


def _remember_address(container: Container) -> None:
    addresses, node_id = container.application.agents.addresses, container.pod.node_id
    if node_id and container.node and container.has_agent and not container.application.ended:
        addresses.pop(node_id.host, None)
        addresses[node_id.host] = node_id, container.node
        if len(addresses) > MAX_ADDRESSES:
            del addresses[next(iter(addresses))]


def _changes(old: Mapping[str, Node], new: Mapping[str, Node]) -> list[Node]:
    """Gives the nodes that have joined, left or changed their state between two snapshots."""
    gone = [node for name, node in old.items() if name not in new and node.state is not NodeState.DECOMMISSIONED]
    others = [node for name, node in new.items() if old.get(name) is not node]
    changed = [node for node in others if node.name not in old or old[node.name].standing != node.standing]
    return [replace(node, state=NodeState.DECOMMISSIONED) for node in gone] + changed
