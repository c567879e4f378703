"""Ends granted containers that do not start, so that they do not hold their queue's capacity for ever (ALLOC-12)."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.container import Container, Member, SchedulerRequestKey
from kubeyarn.core.model.group import Group
from kubeyarn.core.records.endings import Ending, aborted, invalid
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import Phase
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Steps, for_each


@dataclass(eq=False)
class AllocationExpiry:
    """Looks at each container that is granted and does not run yet."""

    containers: Containers
    tracker: UsageTracker
    settings: ClusterSettings
    clock: Callable[[], float]

    def tick(self) -> Steps[None]:
        return for_each(self.containers.starting, self._check)

    def _check(self, container: Container) -> None:
        if container not in self.containers.starting or (since := container.allocation.expires_from) is None:
            return
        if (node := self.tracker.capacity.nodes.get(container.node or "")) and node.is_awaited:
            return  # It may have started while no operator ran.
        role, waited = container.role, self.clock() - since
        if isinstance(role, Member) and (group := container.application.groups[role.group]).is_gang:
            self._check_gang(container, role, group, waited)
        elif isinstance(role, Member | SchedulerRequestKey):
            self._check_unschedulable(container, waited)
        if overdue := self._overdue(container, waited):
            self.containers.stop(container, overdue)

    def _check_gang(self, container: Container, member: Member, group: Group, waited: float) -> None:
        """If one member finds no node, the whole gang gives its capacity back and waits again."""
        if container.node or container.stopping:
            return
        most = self.settings.allocation_expiry if self.tracker.capacity.fixed else self.settings.gang_start
        # While kube-scheduler works through a large gang, a pod that it has not turned down only waits for its turn.
        if not container.pod.is_unschedulable:
            waited = min(waited, self.clock() - group.placed_at)
        if waited >= most:
            why = f"found no node within {most:g} s: {container.obstacle or 'no reason'}"
            for other in list(group.current.values()):
                if other.allocation.granted_at == container.allocation.granted_at:
                    self.containers.stop(other, aborted(f"Member {member.index} of its gang {why}"))

    def _check_unschedulable(self, container: Container, waited: float) -> None:
        """Of the like pods that kube-scheduler turns down, one goes on trying. The others wait for a new grant."""
        if not container.pod.is_unschedulable or waited < self.settings.start_grace:
            return
        trying = container.application.scheduling.turned_down.get(self.tracker.shape_of(container), container)
        if trying is not container:
            why = f"It gave back its capacity, and is asked for again: {container.obstacle}"
            self.containers.stop(container, aborted(why))

    def _overdue(self, container: Container, waited: float) -> Ending | None:
        pod, expiry = container.pod, self.settings.allocation_expiry
        if pod.broken_since is not None and self.clock() - pod.broken_since >= self.settings.start_grace:
            return invalid(f"Could not start: {container.obstacle}")
        if container.phase is not Phase.ALLOCATED or waited < expiry:
            return None
        if container.is_acquired:
            return aborted("Container expired since it was unused: its master did not start it in time.")
        if pod.node_id and not container.is_master:
            return aborted("Its master did not call for it in time.")
        unknown = "its agent did not reach the operator" if container.has_agent else "its pod showed no reason"
        unknown = "its NodeManager sent no heartbeat" if container.is_on_node_manager else unknown
        why = f"Not started within {expiry:g} s: {container.obstacle or unknown}"
        # Once it has a node, its own image or volumes are what holds it up. Replacing it for free would loop for ever.
        return invalid(why) if container.node else aborted(why)
