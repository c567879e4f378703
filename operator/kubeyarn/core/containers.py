"""The life of containers: asked for, granted, started, stopped, ended and let go."""

from collections.abc import Callable
from dataclasses import replace

from kubeyarn.core.container import Container, Grant, Member, Report
from kubeyarn.core.endings import Ending, aborted, invalid
from kubeyarn.core.ids import AttemptId, ContainerId, NodeId
from kubeyarn.core.limits import Limits
from kubeyarn.core.resources import Resource
from kubeyarn.core.retention import Retention
from kubeyarn.core.scheduler import Changed, Scheduler
from kubeyarn.core.states import CONTAINER_MOVES, Phase, move
from kubeyarn.core.steps import Steps, for_each

REFUSED = "its agent refused to start it"


class Containers:
    def __init__(self, scheduler: Scheduler, limits: Limits, clock: Callable[[], float], changed: Changed) -> None:
        self._scheduler = scheduler
        self._limits = limits
        self._clock = clock
        self._changed = changed
        self._backing_off: dict[Container, None] = {}
        self.starting: dict[Container, None] = {}
        self.retention = Retention(limits, clock, changed)

    def add(self, container: Container) -> None:
        """Takes a live container onto the books, in whatever phase it is."""
        container.application.live[container] = None
        if container.placement.needs != container.application.needs:
            container.placement = replace(container.placement, needs=container.application.needs)
        if container.id is not None:
            self._hold_room(container)
        elif container.not_before > self._clock():
            container.obstacle = "backing off, because the containers before it ended soon after their start"
            self._backing_off[container] = None
        else:
            self._scheduler.ask(container)
        self.touch(container)

    def grant(self, container: Container, epoch: int, now: float) -> None:
        """The members of a gang are known by being granted at the same moment."""
        application, attempt = container.application, container.application.attempt
        assert attempt is not None
        attempt.last_container += 1
        container.id = ContainerId(AttemptId(application.id, attempt.number), epoch, attempt.last_container)
        container.phase = move(CONTAINER_MOVES, container.phase, Phase.ALLOCATED)
        container.obstacle, container.granted_at = "", now
        self._scheduler.withdraw(container)
        self._hold_room(container)
        if (pod := self._scheduler.ledger.pod_of(container)) in application.turned_down:
            application.turned_down[pod] = container
        self.touch(container)

    def hand_over(self, container: Container) -> None:
        """Its master's time to start it runs from now (ALLOC-12)."""
        container.acquired, container.allocated_at = True, self._clock()

    def doubt(self, container: Container) -> None:
        """A restart may have lost the answer that gave it, so it must be started soon to show that it did not."""
        limits = self._limits
        container.allocated_at = self._clock() - max(limits.allocation_expiry - limits.start_grace, 0)

    def locate(self, container: Container, node_id: NodeId) -> None:
        if not container.ending and container.node_id != node_id:
            container.node_id = node_id
            self.touch(container)

    def recharge(self, container: Container, size: Resource) -> None:
        if size != container.size and not container.ending:
            with self._scheduler.rebooking(container):
                container.size = size
            self.touch(container)

    def replace_ask(self, container: Container, size: Resource) -> None:
        """For one that still waits, once its pod would cost or need something else."""
        was_waiting = container.ask is not None
        self._scheduler.withdraw(container)
        container.size, container.placement = size, replace(container.placement, needs=container.application.needs)
        if was_waiting:
            self._scheduler.ask(container)
        self._changed(container)

    def unplace(self, container: Container) -> None:
        with self._scheduler.rebooking(container):
            container.node = container.host = None
        self.touch(container)

    def stop(self, container: Container, why: Ending) -> None:
        """The first cause stands. A container that may have a pod ends only when that pod is over."""
        if container.ending or container.stopping:
            return
        if container.id is None:
            self._complete(container, why, self._clock())
        else:
            container.stopping = why
            self._scheduler.withdraw(container)
            self.touch(container)

    def report(self, container: Container, report: Report) -> None:
        if container.ending or container.id is None:
            return
        # Until now it only waited for the operator. That time, and a restart, must expire nothing.
        if container.allocated_at is None:
            container.allocated_at = self._clock()
        if report.node and not container.node:
            container.application.turned_down.pop(self._scheduler.ledger.pod_of(container), None)
            with self._scheduler.rebooking(container):
                container.node = report.node
            if isinstance(container.role, Member):
                container.application.groups[container.role.group].placed_at = self._clock()
            self._changed(container.application)
        container.host = report.host or container.host
        if report.phase in CONTAINER_MOVES[container.phase]:
            container.phase = report.phase
            self.touch(container)
        if container.phase is Phase.RUNNING:
            container.started_at = container.started_at or report.started_at or self._clock()
            self._leave_starting(container)
        refusal = container.refusal and container.phase is Phase.ALLOCATED
        obstacle = f"{REFUSED}: {container.refusal}" if refusal else report.obstacle
        if obstacle != container.obstacle:
            container.obstacle = obstacle
            self.touch(container)
        container.is_unschedulable = report.is_unschedulable
        if report.is_unschedulable and not self._scheduler.capacity.fixed:
            container.application.turned_down.setdefault(self._scheduler.ledger.pod_of(container), container)
        container.failing_since = (container.failing_since or self._clock()) if report.failing else None
        if report.ending and report.over:
            self._complete(container, container.stopping or report.ending, report.finished_at or self._clock())
        elif report.ending:
            self.stop(container, report.ending)

    def tick(self) -> Steps[None]:
        yield from for_each(self._backing_off, self._end_backoff)
        yield from for_each(self.starting, self._check_start)

    def let_go(self, container: Container) -> None:
        """Nothing rests on this ended container any more."""
        del container.application.unheard[container]
        self._changed(container)
        self.retention.keep_container(container)

    def forget(self, container: Container) -> None:
        """Drops every reference to it. They form cycles, whose memory only a rare full collection would free."""
        application, attempt, role = container.application, container.application.attempt, container.role
        self.retention.forget_container(container)
        if isinstance(role, Member):
            application.groups[role.group].forget(role)
            if application.ended:
                application.groups[role.group].close(role, container)
        elif application.ended and attempt and attempt.master is container:
            attempt.master, attempt.master_id = None, container.id

    def touch(self, container: Container) -> None:
        self._changed(container)
        self._changed(container.application)

    def _end_backoff(self, container: Container) -> None:
        if container in self._backing_off and container.not_before <= self._clock():
            del self._backing_off[container]
            self._scheduler.ask(container)
            self.touch(container)

    def _check_start(self, container: Container) -> None:
        if container in self.starting and container.allocated_at is not None:
            self._disband(container, now := self._clock())
            self._give_way(container, now)
            if overdue := self._overdue(container, now):
                self.stop(container, overdue)

    def _disband(self, container: Container, now: float) -> None:
        """A gang of which one member finds no node gives back all its room, and waits again as a whole."""
        role, limits = container.role, self._limits
        if not isinstance(role, Member) or container.node or container.stopping:
            return
        assert container.allocated_at is not None
        group = container.application.groups[role.group]
        most = limits.allocation_expiry if self._scheduler.capacity.fixed else limits.gang_start
        # While kube-scheduler works through a large gang, a pod that it has not turned down only waits for its turn.
        since = container.allocated_at if container.is_unschedulable else max(container.allocated_at, group.placed_at)
        if group.is_gang and now - since >= most:
            why = (
                f"Member {role.index} of its gang found no node within {most:g} s: {container.obstacle or 'no reason'}"
            )
            for member in list(group.current.values()):
                if member.granted_at == container.granted_at:
                    self.stop(member, aborted(why))

    def _give_way(self, container: Container, now: float) -> None:
        """Of like pods that kube-scheduler turns down, one goes on trying. The others hold no room meanwhile."""
        application, role = container.application, container.role
        if not container.is_unschedulable or now - (container.allocated_at or now) < self._limits.start_grace:
            return
        tried = application.turned_down.get(self._scheduler.ledger.pod_of(container), container)
        is_replaced = isinstance(role, Grant) or (
            isinstance(role, Member) and not application.groups[role.group].is_gang
        )
        if is_replaced and tried is not container:
            self.stop(container, aborted(f"It gave back its room, and is asked for again: {container.obstacle}"))

    def _overdue(self, container: Container, now: float) -> Ending | None:
        assert container.allocated_at is not None
        grace, expiry = self._limits.start_grace, self._limits.allocation_expiry
        if container.failing_since is not None and now - container.failing_since >= grace:
            return invalid(f"Could not start: {container.obstacle}")
        if container.phase is not Phase.ALLOCATED or now - container.allocated_at < expiry:
            return None
        if container.acquired:
            return aborted("Container expired since it was unused: its master did not start it in time.")
        if container.node_id and not container.is_master:
            return aborted("Its master did not call for it in time.")
        unknown = "its agent did not reach the operator" if container.has_agent else "its pod showed no reason"
        why = f"Not started within {expiry:g} s: {container.obstacle or unknown}"
        # On a node, it is the container's own image or volumes that hold it up; replacing it for free would loop.
        return invalid(why) if container.node else aborted(why)

    def _hold_room(self, container: Container) -> None:
        assert container.id is not None
        container.application.by_id[container.id] = container
        self._scheduler.ledger.charge(container)
        if container.phase is not Phase.RUNNING:
            self.starting[container] = container.application.starting[container] = None

    def _leave_starting(self, container: Container) -> None:
        self.starting.pop(container, None)
        container.application.starting.pop(container, None)

    def _complete(self, container: Container, ending: Ending, at: float) -> None:
        application = container.application
        self._scheduler.withdraw(container)
        if container.id is None:
            self._backing_off.pop(container, None)
        else:
            del application.by_id[container.id]
            self._scheduler.ledger.refund(container)
            self._scheduler.reconsider(application)
            application.warned.pop(container, None)
            container.resize = container.preempt_at = None
            self._leave_starting(container)
        del application.live[container]
        if container.refusal and container.started_at is None and container.refusal not in ending.diagnostics:
            ending = Ending(ending.exit_status, f"{ending.diagnostics.rstrip('.')}. Before that, {container.obstacle}")
        container.phase = move(CONTAINER_MOVES, container.phase, Phase.COMPLETE)
        container.ending, container.stopping, container.obstacle, container.finished_at = ending, None, "", at
        if container.wanted_in_store:
            container.ending_number = application.tally.issue()
            application.unheard[container] = None
        else:
            self.forget(container)  # Only ever an ask in memory, so there is no ending to tell.
        self.touch(container)
