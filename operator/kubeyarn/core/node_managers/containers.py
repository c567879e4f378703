"""The containers on NodeManagers. This does for them what the writes to a pod and its status do for the others.

The order is the same as for a pod. A container's node is stored before its master gets it, the cause of a stop before
the NodeManager is told, and an ending before the heartbeat that brought it is answered.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.lifecycle.resizes import Resizes
from kubeyarn.core.model.container import AgentReport, Container, PodReport
from kubeyarn.core.model.node_manager import Completed, ContainerStatus, Launch, NodeManager
from kubeyarn.core.node_managers.nodes import NodeManagers
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.records.ids import ApplicationId, ContainerId
from kubeyarn.core.records.states import Phase


class Orders(NamedTuple):
    """What the answer to a heartbeat tells a NodeManager to do."""

    to_stop: list[ContainerId]
    to_resize: list[Container]
    to_remove: list[ContainerId]
    ended_applications: list[ApplicationId]


@dataclass(eq=False)
class NodeManagerContainers:
    """Applies the statuses that NodeManagers send, and works out what each has to be told."""

    managers: NodeManagers
    containers: Containers
    resizes: Resizes
    report: Callable[[Container, PodReport], None]
    on_launch: Callable[[NodeManager, Container], None] = lambda manager, master: None
    on_completed: Callable[[NodeManager, ContainerId], None] = lambda manager, container: None

    def advance(self, container: Container, *, is_start_stored: bool = False) -> None:
        """Takes a granted container its next step. `is_start_stored` says that its YarnContainer shows it running."""
        manager = self.managers.of(container)
        if container.stopping or container.ending or manager is None or manager.registration is None:
            return
        if container.pod.node_id is None and not container.pod.delays:
            self.containers.locate(container, AgentReport(manager.registration.node_id))
            self.report(container, PodReport(host=manager.registration.address))
        if not container.pod.delays:
            self.resizes.done(container)
        # If the launch is stored first, no later operator launches the same master again.
        if is_start_stored and manager.launching.get(container) is Launch.UNSTORED:
            manager.launching[container] = Launch.CALLED
            self.on_launch(manager, container)

    def take(self, manager: NodeManager, statuses: Sequence[ContainerStatus]) -> None:
        """Applies the statuses of all the containers that it has."""
        unlisted = {each.id: each for each in self.managers.containers_on(manager)}
        manager.may_have_containers = not all(status.ending for status in statuses)
        for status in statuses:
            container = unlisted.pop(status.id, None)
            manager.applications.add(status.id.attempt.application)
            if container:
                self._take_status(manager, container, status)
            if status.ending and status.id not in manager.completed:
                manager.completed[status.id] = Completed(container)
                self.on_completed(manager, status.id)
        for container in unlisted.values():
            self._take_unlisted(manager, container)

    def unstored(self, manager: NodeManager) -> list[Container]:
        """Gives the containers whose endings it has reported, and that are not stored yet."""
        reported = (each.container for each in manager.completed.values())
        return [each for each in reported if each and not each.ending_stored]

    def has_logs(self, container: Container) -> bool:
        """Whether this container has started on a NodeManager, and its logs are to be read there."""
        manager = self.managers.of(container)
        return bool(manager and container.started_at and (not container.ending or container.id in manager.completed))

    def orders(self, manager: NodeManager, statuses: Sequence[ContainerStatus]) -> Orders:
        """Works out the answer to a heartbeat with these statuses. A stop or a resize is repeated until it shows."""
        own = {each.id: each for each in self.managers.containers_on(manager)}
        orders = Orders([], [], [name for name, each in manager.completed.items() if _is_unneeded(each)], [])
        live = [status for status in statuses if not status.ending]
        for status in live:
            container = own.get(status.id)
            if container is None or _is_stop_stored(container):
                orders.to_stop.append(status.id)
            elif _lacks_size(container, status):
                orders.to_resize.append(container)
        for name in orders.to_remove:
            del manager.completed[name]
        orders.ended_applications.extend(self._ended_applications(manager, (each.id for each in live)))
        manager.applications.difference_update(orders.ended_applications)
        return orders

    def _ended_applications(self, manager: NodeManager, live: Iterable[ContainerId]) -> set[ApplicationId]:
        """Gives the ended applications of which it has no containers left. It deletes their files, logs included."""
        known = self.managers.applications
        ended = {each for each in manager.applications if each not in known or known[each].end_stored}
        return ended - {each.attempt.application for each in (*live, *manager.completed)} if ended else ended

    def _take_status(self, manager: NodeManager, container: Container, status: ContainerStatus) -> None:
        manager.launching.pop(container, None)
        if status.ending or status.phase is not container.phase:
            self.report(container, PodReport(status.phase, ending=status.ending, over=status.ending is not None))
        if container.resizing.fallback and container.capability.fits(status.size):
            self.resizes.confirm(container, container.resizing.version)

    def _take_unlisted(self, manager: NodeManager, container: Container) -> None:
        """Takes a container that the NodeManager did not list: ends it if it is gone, or launches it if it is a master.

        Its master may yet start a container that is ended here. The next heartbeat then has it stopped.
        """
        has_vanished = container.phase is not Phase.ALLOCATED and container not in manager.launching
        if has_vanished or _is_stop_stored(container):
            manager.launching.pop(container, None)
            self.report(container, PodReport(ending=aborted(f"Its node {manager.name} no longer has it."), over=True))
        elif (
            container.is_master
            and container.phase is Phase.ALLOCATED
            and container.pod.node_id
            and not manager.is_silent
        ):
            manager.launching[container] = Launch.UNSTORED
            self.report(container, PodReport(Phase.LOCALIZING))


def _is_stop_stored(container: Container) -> bool:
    return container.stopping is not None and container.pod.agent_asked_at is not None


def _lacks_size(container: Container, status: ContainerStatus) -> bool:
    """Whether the NodeManager must be told of a resize. It learns of a growth from the master instead (CONT-9)."""
    resizing = container.resizing
    is_due = resizing.version and container.is_size_stored and not resizing.fallback
    return bool(is_due) and status.size != container.capability


def _is_unneeded(completed: Completed) -> bool:
    """Whether the NodeManager may forget it. A master may ask for its status until it has acknowledged the ending."""
    container = completed.container
    return not completed.awaits_logs and not (
        container and container in container.application.containers.unacknowledged
    )
