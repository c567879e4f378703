"""The life of a NodeManager: it registers, sends heartbeats, and is lost, shut down or decommissioned.

The node monitor applies the same timeouts to it as to a Kubernetes node, and the scheduler counts it like one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container, PodReport
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_manager import Health, NodeConfiguration, NodeManager, NodeRegistration
from kubeyarn.core.monitors.nodes import NodeMonitor
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.records.ids import ApplicationId, NodeId
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import NodeState, Phase
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps, for_each

# A NodeManager that has missed its heartbeats for this long gets no containers, and may have been started again. One
# that has unregistered needs about this long to stop its containers.
SILENCE_SECONDS = 10
# After a master could not be launched on a NodeManager, other masters prefer the rest for this long.
FAILED_LAUNCH_SECONDS = 300
_WHY_LEFT = {
    NodeState.LOST: "was lost: it has not reported for too long",
    NodeState.SHUTDOWN: "was shut down",
    NodeState.DECOMMISSIONED: "was decommissioned",
}


@dataclass(eq=False)
class NodeManagers:
    """Keeps every NodeManager that has a YarnNode, and tells the node monitor how each stands."""

    monitor: NodeMonitor
    tracker: UsageTracker
    containers: Containers
    applications: Mapping[ApplicationId, Application]
    settings: ClusterSettings
    clock: Callable[[], float]
    by_host: dict[str, NodeManager] = field(default_factory=dict)
    on_change: Callable[[NodeManager], None] = lambda manager: None  # What its YarnNode shows may have changed.
    _by_address: dict[str, NodeManager] = field(default_factory=dict)
    _shown: dict[NodeManager, tuple[object, ...]] = field(default_factory=dict)

    def find(self, node_id: NodeId | None) -> NodeManager | None:
        """Gives the NodeManager that has registered under this NodeId."""
        manager = self.by_host.get(node_id.host.lower()) if node_id else None
        return manager if manager and manager.registration and manager.registration.node_id == node_id else None

    def of(self, container: Container) -> NodeManager | None:
        """Gives the NodeManager on which this container was placed."""
        return self.find(NodeId.parse(container.node)) if container.node and container.is_on_node_manager else None

    def node_of(self, manager: NodeManager) -> Node | None:
        """Gives it as the scheduler and the masters see it."""
        return self.monitor.nodes.get(manager.name) if manager.registration else None

    def containers_on(self, manager: NodeManager) -> Iterable[Container]:
        return self.tracker.capacity.host(manager.name).containers if manager.registration else ()

    # Its YarnNode

    def restore(self, manager: NodeManager) -> None:
        """Takes one as it was stored. Its keys are still good, so it counts as it did until it expires."""
        self.by_host[manager.host], manager.last_heartbeat = manager, self.clock()
        if manager.registration and (not manager.left_as or manager.may_have_containers):
            self._by_address[manager.registration.address] = manager
        self._observe(manager)

    def resume(self) -> Steps[None]:
        """Ends the restored containers whose NodeManagers have left, or are no longer known."""
        return for_each(self.tracker.allocated, self._end_if_stranded)

    def configure(self, host: str, configuration: NodeConfiguration) -> None:
        manager = self.by_host.setdefault(host, NodeManager(host))
        manager.configuration = configuration
        manager.draining_since = (manager.draining_since or self.clock()) if configuration.is_decommissioning else None
        self._observe(manager)

    def remove(self, host: str) -> None:
        """Forgets a NodeManager whose YarnNode was deleted. If it still runs, it joins again as a new one."""
        manager = self.by_host.pop(host)
        self._shown.pop(manager, None)
        self._drop_registration(manager, "was deleted")

    # Its calls

    def holder_of(self, address: str) -> NodeManager | None:
        """Gives the NodeManager that has registered from this address, unless that has left with nothing running."""
        manager = self._by_address.get(address)
        return manager if manager and (not manager.left_as or self.new_keys_refusal(manager)) else None

    def new_keys_refusal(self, manager: NodeManager) -> str:
        """Says why a process that lacks this node's keys may not take its place, or gives "" if it may.

        A container has the same address as its NodeManager, so nothing but the keys tells the two apart.
        """
        if self._may_run_containers(manager):
            return f"containers may still run there. If none does, run `kubectl delete yarnnode {manager.host}`"
        if manager.registration and self.clock() - manager.last_heartbeat < SILENCE_SECONDS:
            return f"the one before it has not been silent for {SILENCE_SECONDS} s yet"
        return ""

    def register(self, registration: NodeRegistration, applications: Iterable[ApplicationId]) -> NodeManager:
        """Takes a registration. If it has another NodeId or other keys than the last, that one's containers end."""
        host = registration.node_id.host.lower()
        manager = self.by_host.setdefault(host, NodeManager(host))
        if (old := manager.registration) and old.node_id != registration.node_id:
            self._drop_registration(manager, f"was started again as {registration.node_id}")
        elif old and (old.keys_issued_at, old.address) != (registration.keys_issued_at, registration.address):
            self._forget_containers(manager, "was started again")
            self._release_address(manager)
        manager.registration, manager.is_registered, manager.last_heartbeat = registration, True, self.clock()
        # It refuses every start until the answer with its keys has reached it, which its first heartbeat shows.
        manager.left_as, manager.is_silent = None, True
        self._by_address[registration.address] = manager
        manager.applications.update(applications)
        # A drain waits for these too, since the node may still have their shuffle output.
        known = filter(None, map(self.applications.get, manager.applications))
        self.tracker.capacity.host(manager.name).applications.update(known)
        self._observe(manager)
        return manager

    def heartbeat(self, manager: NodeManager) -> None:
        manager.last_heartbeat = self.clock()
        if manager.is_silent:
            manager.is_silent = False
            self._observe(manager)

    def describe(self, manager: NodeManager, health: Health, label: str) -> None:
        """Takes what it says of its health and its node label."""
        if (health, label) != (manager.health, manager.label):
            manager.sick_since = None if health.is_healthy else manager.sick_since or self.clock()
            manager.health, manager.label = health, label
            self._observe(manager)

    def launch_failed(self, manager: NodeManager) -> None:
        manager.avoided_until = self.clock() + FAILED_LAUNCH_SECONDS
        self._observe(manager)

    def is_drained(self, manager: NodeManager) -> bool:
        """Whether it is being decommissioned, and nothing is left to wait for."""
        if not manager.configuration.is_decommissioning or (node := self.node_of(manager)) is None:
            return False
        is_over = node.state is NodeState.DECOMMISSIONED or bool(node.ending)
        return is_over and not (self.containers_on(manager) or manager.completed)

    def leave(self, manager: NodeManager, state: NodeState) -> None:
        """Notes that it is gone. Only one that is LOST does not stop its containers."""
        manager.may_have_containers = state is NodeState.LOST and self._may_run_containers(manager)
        manager.left_as, manager.is_registered = state, False
        self._forget_containers(manager, _WHY_LEFT[state])
        self._observe(manager)

    def tick(self) -> Steps[None]:
        return for_each(self.by_host.values(), self._check)

    def _may_run_containers(self, manager: NodeManager) -> bool:
        may_run = (each.is_acquired or each.phase is not Phase.ALLOCATED for each in self.containers_on(manager))
        return manager.may_have_containers or any(may_run)

    def _check(self, manager: NodeManager) -> None:
        if self.by_host.get(manager.host) is not manager or (node := self.node_of(manager)) is None:
            return
        silence = 0 if manager.left_as else self.clock() - manager.last_heartbeat
        if silence >= self.settings.node_expiry:
            self.leave(manager, NodeState.LOST)
        elif silence > SILENCE_SECONDS and not manager.is_silent:
            manager.is_silent = True
            self._observe(manager)
        elif node.has_failed_launch and self.clock() >= manager.avoided_until:
            self._observe(manager)
        if (shown := (node.state, self.tracker.capacity.host(node.name).used)) != self._shown.get(manager):
            self._shown[manager] = shown
            self.on_change(manager)

    def _drop_registration(self, manager: NodeManager, why: str) -> None:
        if manager.registration:
            self._forget_containers(manager, why)
            self._release_address(manager)
            self.monitor.observe_deletion(manager.name)
            self.monitor.apply(manager.name)
            manager.registration, manager.is_registered = None, False

    def _release_address(self, manager: NodeManager) -> None:
        if manager.registration and self._by_address.get(manager.registration.address) is manager:
            del self._by_address[manager.registration.address]

    def _forget_containers(self, manager: NodeManager, why: str) -> None:
        manager.applications, manager.completed, manager.launching = set(), {}, {}
        for container in list(self.containers_on(manager)):
            self._end(container, why)

    def _end_if_stranded(self, container: Container) -> None:
        if container.is_on_node_manager and ((manager := self.of(container)) is None or manager.left_as):
            self._end(container, _WHY_LEFT[manager.left_as] if manager and manager.left_as else "is no longer known")

    def _end(self, container: Container, why: str) -> None:
        self.containers.report(container, PodReport(ending=aborted(f"Its node {container.node} {why}."), over=True))

    def _observe(self, manager: NodeManager) -> None:
        """Tells the node monitor how it stands.

        The change counts at once, since nothing else would keep a container off a node that has just left.
        """
        self.on_change(manager)
        if (registration := manager.registration) is None:
            return
        configured, left_as = manager.configuration, manager.left_as
        state = NodeState.RUNNING if manager.health.is_healthy else NodeState.UNHEALTHY
        node = Node(
            manager.name,
            configured.rack,
            left_as or (NodeState.DECOMMISSIONING if configured.is_decommissioning else state),
            manager.capability,
            manager.health.report,
            last_heartbeat=manager.health.checked_at,
            label=manager.label if configured.label is None else configured.label,
            sick_since=None if left_as else manager.sick_since,
            draining_since=manager.draining_since,
            drain_seconds=configured.drain_seconds,
            ending=f"Its node {manager.name} {_WHY_LEFT[left_as]}." if left_as else "",
            is_gone=left_as is not None,
            http_port=registration.http_port,
            is_awaited=not (manager.is_registered or left_as),
            is_silent=manager.is_silent,
            has_failed_launch=self.clock() < manager.avoided_until,
        )
        self.monitor.observe(node, node.capability)
        self.monitor.apply(node.name)
