"""The life of a container: it is asked for, granted, started, stopped and ended."""

from collections.abc import Callable
from dataclasses import replace

from kubeyarn.core.lifecycle.transitions import COMPLETION_MOVES, CONTAINER_MOVES, move
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import AgentReport, Container, Handover, Member, PodReport, WaitCause
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse, NodeRequirements
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.ids import AttemptId, ContainerId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import Completion, Phase
from kubeyarn.core.scheduler.idle_capacity import IdleCapacity
from kubeyarn.core.scheduler.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each


class Containers:
    """Moves containers through their phases, and keeps the scheduler's usage in step with them."""

    def __init__(
        self, scheduler: Scheduler, idle_capacity: IdleCapacity, clock: Callable[[], float], changed: Changed
    ) -> None:
        self.starting: dict[Container, None] = {}  # They are granted and do not run yet.
        # kube-scheduler or a ResourceQuota has turned these down, perhaps because of other pods.
        self.crowded_out: dict[Container, None] = {}
        self._backing_off: dict[Container, None] = {}
        self._scheduler = scheduler
        self._idle_capacity = idle_capacity
        self._clock = clock
        self._changed = changed

    def add(self, container: Container) -> None:
        """Takes in a live container, whether it is new or restored. One that has no id begins to wait."""
        container.application.containers.live[container] = None
        self._apply_requirements(container)
        if container.id is not None:
            self._charge(container)
        elif container.request.not_before > self._clock():
            container.obstacle = "backing off, because the containers before it ended soon after their start"
            self._backing_off[container] = None
        else:
            self._scheduler.ask(container)
        self.touch(container)

    def grant(
        self, container: Container, placement: Placement, epoch: int, now: float, node_manager: Node | None
    ) -> None:
        """Gives it an id and charges its queue. The members of one gang get the same `now`, which identifies them."""
        application, attempt = container.application, container.application.attempt
        assert attempt is not None
        attempt.last_container += 1
        container.id = ContainerId(AttemptId(application.id, attempt.number), epoch, attempt.last_container)
        container.phase = move(CONTAINER_MOVES, container.phase, Phase.ALLOCATED)
        container.obstacle, container.allocation.granted_at, container.request.placement = "", now, placement
        self._scheduler.withdraw(container)
        if node_manager:
            container.node, container.size = node_manager.name, container.capability
        self._charge(container)
        if (shape := self._scheduler.tracker.shape_of(container)) in application.scheduling.turned_down:
            application.scheduling.turned_down[shape] = container
        self.touch(container)

    def follow(self, container: Container, previous: Container) -> None:
        """Puts a granted container in the pod in which another has ended."""
        assert previous.node is not None
        pod, old = container.pod, previous.pod
        pod.host, pod.first_container, pod.previous = old.host, old.first_container or previous.id, previous
        pod.needs_resize = container.capability != previous.capability or old.serves_shuffle
        pod.serves_shuffle = old.serves_shuffle
        old.next = None if previous.ending_stored else container
        self._place(container, previous.node)
        self._changed(container)

    def pod_resized(self, container: Container) -> None:
        """Notes that the pod that it took over now has its size."""
        container.pod.needs_resize = False
        self.touch(container)

    def hand_over(self, container: Container) -> None:
        """Notes that its master is being given it. The master's time to start it runs from now (ALLOC-12)."""
        container.allocation.handover, container.allocation.expires_from = Handover.ACQUIRED, self._clock()

    def cancel(self, container: Container, why: Ending) -> None:
        """Stops a container that its master never had, and so need not be told about."""
        if not container.ending_stored:
            container.allocation.handover = Handover.CANCELLED
            self.release(container, why)

    def release(self, container: Container, why: Ending) -> None:
        """Stops a container that its master has given back. Nothing is wrong with its pod, so that may run another."""
        if not (container.ending or container.stopping):
            container.pod.is_kept_on_stop = container.pod.is_reusable or container.pod.serves_shuffle
        self.stop(container, why)

    def ask_agent_to_stop(self, container: Container) -> None:
        container.pod.agent_asked_at = self._clock()
        self._changed(container)

    def expire_from(self, container: Container, moment: float) -> None:
        """Lets its allocation expiry run from this moment."""
        container.allocation.expires_from = moment

    def locate(self, container: Container, report: AgentReport) -> None:
        """Notes that its agent has accepted it, where that listens, and what it can do."""
        pod = container.pod
        pod.is_reusable, pod.previous = report.is_reusable, None
        if (pod.node_id, pod.serves_shuffle) != (report.node_id, report.serves_shuffle):
            pod.node_id, pod.serves_shuffle = report.node_id, report.serves_shuffle
            self.touch(container)

    def note_refusal(self, container: Container, why: str) -> None:
        """Notes that its agent would not start it."""
        container.pod.refusal = why
        container.obstacle = _refusal_text(container)
        self.touch(container)

    def recharge(self, container: Container, size: Resource) -> None:
        """Corrects what a granted container is charged, when its pod turns out to cost something else."""
        if size != container.size and not container.ending:
            with self._scheduler.updating(container):
                container.size = size
            self.touch(container)

    def replace_ask(self, container: Container, size: Resource) -> None:
        """Corrects the size and requirements of a container that still waits."""
        was_waiting = container.ask is not None
        self._scheduler.withdraw(container)
        container.size, container.request.pod_size = size, None
        self._apply_requirements(container)
        if was_waiting:
            self._scheduler.ask(container)
        self._changed(container)

    def follow_queue(self, application: Application) -> None:
        """Lets the containers that wait use NodeManagers or not, as the application's queue now says."""
        asks = (each for each in application.scheduling.asks.values() if each.first.has_agent)
        for container in [each for ask in asks for each in ask.containers]:
            if container.id is None and container.request.placement.requirements != self._requirements(container):
                self.replace_ask(container, container.request.pod_size or container.size)

    def unplace(self, container: Container) -> None:
        """Takes it off its node again, because it cannot have the warm pod that it was given."""
        with self._scheduler.updating(container):
            container.node = container.pod.host = None
        self.touch(container)

    def stop(self, container: Container, why: Ending) -> None:
        """Begins to end it. The first cause stands, and a container that may have a pod ends only after that pod."""
        if container.ending or container.stopping:
            return
        if container.id is None:
            self._complete(container, why, self._clock())
        else:
            container.stopping, pod = why, container.pod
            pod.is_kept_on_stop |= pod.serves_shuffle and why.exit_status == ExitStatus.PREEMPTED
            # Its agent has to accept it in order to stop it, and need not wait for the pod to grow.
            pod.needs_resize &= not pod.is_kept_on_stop
            self._scheduler.withdraw(container)
            self.touch(container)

    def give_up(self, container: Container, why: Ending) -> None:
        """Stops it because of the state of its node."""
        container.pod.is_given_up = True
        self.stop(container, why)

    def report(self, container: Container, report: PodReport) -> None:
        """Takes what its pod shows."""
        if container.ending or container.id is None:
            return
        # Until now it has only waited for the operator. Neither that time nor a restart may make it expire.
        if container.allocation.expires_from is None:
            container.allocation.expires_from = self._clock()
        if report.node and not container.node:
            self._place(container, report.node)
        container.pod.host = report.host or container.pod.host
        if report.phase in CONTAINER_MOVES[container.phase]:
            container.phase = report.phase
            self.touch(container)
        if container.phase is Phase.RUNNING:
            container.started_at = container.started_at or report.started_at or self._clock()
            self._leave_starting(container)
        self._note_obstacle(container, report)
        if report.ending and report.over:
            self._complete(container, container.stopping or report.ending, report.finished_at or self._clock())
        elif report.ending:
            self.stop(container, report.ending)

    def end_backoffs(self) -> Steps[None]:
        """Lets the containers whose backoff is over begin to wait for a grant."""
        return for_each(self._backing_off, self._end_backoff)

    def forget(self, container: Container) -> None:
        """Drops the references to an ended container. They form cycles, which only a rare full collection frees."""
        application, attempt, role = container.application, container.application.attempt, container.role
        if isinstance(role, Member):
            application.groups[role.group].forget(role)
            if application.ended:
                application.groups[role.group].close(role, container)
        elif application.ended and attempt and attempt.master is container:
            attempt.master, attempt.master_id = None, container.id

    def touch(self, container: Container) -> None:
        """Marks the container and its application as changed."""
        self._changed(container)
        self._changed(container.application)

    def _apply_requirements(self, container: Container) -> None:
        request, requirements = container.request, self._requirements(container)
        if request.placement.requirements != requirements:
            request.placement = replace(request.placement, requirements=requirements)
        size = request.pod_size or container.size
        is_without_pod = requirements.node_managers is NodeManagerUse.ONLY
        container.size, request.pod_size = (container.capability, size) if is_without_pod else (size, None)

    def _requirements(self, container: Container) -> NodeRequirements:
        application, own = container.application, container.application.context.requirements
        if (
            container.id
            or not container.has_agent
            or (use := self._scheduler.node_manager_use(application)) is NodeManagerUse.NEVER
        ):
            return own
        return replace(own, node_managers=use, size_without_pod=container.capability)

    def _place(self, container: Container, node: str) -> None:
        application = container.application
        application.scheduling.turned_down.pop(self._scheduler.tracker.shape_of(container), None)
        with self._scheduler.updating(container):
            container.node = node
        if isinstance(container.role, Member):
            application.groups[container.role.group].placed_at = self._clock()
        self._changed(application)

    def _note_obstacle(self, container: Container, report: PodReport) -> None:
        pod = container.pod
        obstacle = _refusal_text(container) if pod.refusal and container.phase is Phase.ALLOCATED else report.obstacle
        if obstacle != container.obstacle:
            container.obstacle = obstacle
            self.touch(container)
        pod.cause = report.cause
        self.crowded_out.pop(container, None)
        if pod.is_unschedulable or report.cause is WaitCause.QUOTA:
            self.crowded_out[container] = None
        pod.broken_since = (pod.broken_since or self._clock()) if report.cause is WaitCause.BROKEN else None
        if pod.is_unschedulable and not self._scheduler.capacity.fixed:
            shape = self._scheduler.tracker.shape_of(container)
            container.application.scheduling.turned_down.setdefault(shape, container)

    def _end_backoff(self, container: Container) -> None:
        if container in self._backing_off and container.request.not_before <= self._clock():
            del self._backing_off[container]
            self._apply_requirements(container)
            self._scheduler.ask(container)
            self.touch(container)

    def _charge(self, container: Container) -> None:
        assert container.id is not None
        own = container.application.containers
        own.by_id[container.id] = container
        self._scheduler.tracker.charge(container)
        if container.phase is not Phase.RUNNING:
            self.starting[container] = own.starting[container] = None

    def _leave_starting(self, container: Container) -> None:
        self.starting.pop(container, None)
        self.crowded_out.pop(container, None)
        container.application.containers.starting.pop(container, None)

    def _complete(self, container: Container, ending: Ending, at: float) -> None:
        application = container.application
        self._scheduler.withdraw(container)
        if container.id is None:
            self._backing_off.pop(container, None)
        else:
            del application.containers.by_id[container.id]
            self._scheduler.tracker.refund(container)
            self._idle_capacity.forget(container)
            self._scheduler.reconsider(application)
            application.scheduling.warned.pop(container, None)
            container.resizing.current = container.allocation.preempt_at = None
            self._leave_starting(container)
        del application.containers.live[container]
        if container.pod.refusal and container.phase is Phase.ALLOCATED:
            why = f"{ending.diagnostics.rstrip('.')}. Before that, {_refusal_text(container)}"
            ending = Ending(ending.exit_status, why)
        container.phase = move(CONTAINER_MOVES, container.phase, Phase.COMPLETE)
        container.completion = move(COMPLETION_MOVES, container.completion, Completion.UNSTORED)
        container.ending, container.stopping, container.obstacle, container.finished_at = ending, None, "", at
        if container.wanted_in_store:
            container.ending_number = application.totals.endings.issue()
            application.containers.unacknowledged[container] = None
        else:
            self.forget(container)  # It was only ever an ask in memory, so there is no ending to store or to tell.
        self.touch(container)


def _refusal_text(container: Container) -> str:
    return f"its agent refused to start it: {container.pod.refusal}"
