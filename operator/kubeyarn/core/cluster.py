"""The commands that every door sends to the core.

A command changes the state at once and names what changed. The caller stores that, and says when it has:
whatever must not happen twice waits for that word.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import reduce

from kubeyarn.core.application import Application, Contact, Mode
from kubeyarn.core.attempts import Attempts
from kubeyarn.core.container import Container, Grant, Master, Member, Report
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, ExitStatus, invalid
from kubeyarn.core.ids import ApplicationId, ContainerId, Epoch, NodeId
from kubeyarn.core.limits import Limits
from kubeyarn.core.masters import Masters, is_news
from kubeyarn.core.members import Members
from kubeyarn.core.nodes import Node
from kubeyarn.core.queues import QueueLimits
from kubeyarn.core.registration import Allocation, Want
from kubeyarn.core.resources import Resource
from kubeyarn.core.scheduler import Changed, Scheduler
from kubeyarn.core.states import ApplicationState, AttemptState, FinalStatus, NodeState, Phase


class Cluster:
    def __init__(self, epoch: Epoch, limits: Limits, clock: Callable[[], float], changed: Changed) -> None:
        self.epoch = epoch
        self.limits = limits
        self.applications: dict[str, Application] = {}
        self.by_id: dict[ApplicationId, Application] = {}
        self.nodes: Mapping[str, Node] = {}
        self.usable_node_count = 0
        self.largest_node: Resource | None = None
        self.scheduler = Scheduler(limits, changed)
        self._changed = changed
        self._sequence = 0
        self._containers = Containers(self.scheduler, limits, clock, changed)
        self._attempts = Attempts(self._containers, limits, clock, changed)
        self._members = Members(self._containers, self._attempts, clock)
        self._masters = Masters(self._containers, self._attempts, limits, clock)

    # Room

    def set_capacity(self, capacity: Resource, usable_nodes: Set[str] | None = None) -> None:
        if (capacity, usable_nodes) != (self.scheduler.capacity, self.scheduler.usable_nodes):
            self.scheduler.capacity, self.scheduler.usable_nodes = capacity, usable_nodes
            for queue in self.scheduler.queues.values():
                self._changed(queue)

    def set_nodes(self, nodes: Mapping[str, Node]) -> None:
        usable = [node.capability for node in nodes.values() if node.state is NodeState.RUNNING]
        self.nodes, self.usable_node_count = nodes, len(usable)
        # With a fixed capacity an autoscaler brings the nodes, so today's say nothing of what can be had.
        if self.scheduler.usable_nodes is not None:
            self.largest_node = reduce(Resource.at_least, usable) if usable else None

    def set_queue(self, name: str, limits: QueueLimits | None) -> None:
        queue = self.scheduler.queue(name)
        queue.limits = limits
        self._changed(queue)

    def schedule(self) -> None:
        for container in self.scheduler.grants():
            self._containers.grant(container, self.epoch.number)
            if container.is_master:
                self._attempts.advance(container.application, AttemptState.ALLOCATED)
            self._members.carry_on(container.application)
            self._masters.carry_on(container)

    def tick(self) -> None:
        self._containers.tick()
        for application in self.applications.values():
            self._attempts.tick(application)
            if application.speaks_hadoop:
                self._masters.tick(application)

    # Applications

    def new_application_id(self) -> ApplicationId:
        self._sequence += 1
        return ApplicationId(self.epoch.cluster_timestamp, self._sequence)

    def may_have_issued(self, identity: ApplicationId) -> bool:
        """Any other id could yet be given to someone else."""
        newest = ApplicationId(self.epoch.cluster_timestamp, self._sequence)
        return identity.cluster_timestamp > 0 and identity.sequence > 0 and identity <= newest

    def allowed_attempts(self, asked: int | None) -> int:
        """APP-7."""
        return min(asked or self.limits.default_max_attempts, self.limits.max_attempts)

    def max_container(self, queue: str) -> Resource:
        limits = self.scheduler.queues[queue].limits if queue in self.scheduler.queues else None
        most = self.limits.max_container
        return most.capped(limits.max_container).capped(limits.maximum) if limits else most

    def refusal(self, queue: str, size: Resource, master: Resource | None = None) -> str:
        return self.scheduler.queue(queue).refusal(size, self.limits.max_container, master)

    def submit(self, application: Application, refusal: str = "") -> None:
        """A refused application fails with no attempt (APP-5). A known one changes nothing (APP-4)."""
        if self.applications.setdefault(application.key, application) is not application:
            return
        self.by_id[application.id] = application
        if refusal:
            self._attempts.end(application, ApplicationState.FAILED, FinalStatus.FAILED, f"Refused: {refusal}.")
        else:
            self._attempts.begin(application)
            self._members.recount(application)

    def update(
        self,
        application: Application,
        *,
        priority: int,
        lifetime: float | None,
        time_to_live: float | None,
        counts: Mapping[str, int],
    ) -> None:
        application.priority = min(priority, self.limits.max_priority)
        application.lifetime, application.time_to_live = lifetime, time_to_live
        if not application.ended and any(application.groups[name].count != counts[name] for name in counts):
            for name, count in counts.items():
                application.groups[name].count = count
            self._members.recount(application)
        self._attempts.tick(application)
        self._changed(application)

    def describe(self, application: Application, contact: Contact) -> None:
        self._attempts.describe(application, contact)

    def fail_attempt(self, application: Application, why: str) -> None:
        self._attempts.fail(application, why, counts=True)

    def finish(self, application: Application, status: FinalStatus, diagnostics: str) -> None:
        self._attempts.finish(application, status, diagnostics)

    def kill(self, application: Application, why: str) -> None:
        self._attempts.kill(application, why)

    def remove(self, application: Application) -> None:
        del self.applications[application.key]
        self.by_id.pop(application.id, None)
        application.removed = True
        self._attempts.remove(application)
        self._let_go(application.unheard)

    def application_stored(
        self, application: Application, *, state: ApplicationState, attempt: int, endings: int
    ) -> None:
        application.stored_state, application.tally.stored = state, endings
        if application.stored_attempt != attempt:
            application.stored_attempt = attempt
            self._changed(application)
        self._let_go(application.unheard)

    # Hadoop's masters and agents

    def ping(self, application: Application) -> None:
        self._masters.ping(application)

    def register(self, application: Application, contact: Contact) -> list[Container]:
        return self._masters.register(application, contact, self.nodes)

    def allocate(self, application: Application, wants: Sequence[Want], releases: Iterable[ContainerId]) -> Allocation:
        told = application.registration.told if application.registration else []
        allocation = self._masters.allocate(application, wants, releases, self.nodes)
        self._let_go(told)
        if wants:
            self._changed(application)
        return allocation

    def agent_reported(self, container: Container, node_id: NodeId, phase: Phase) -> None:
        """An agent knows first that its container has started. How it ended is for the pod to say."""
        self._containers.locate(container, node_id)
        if phase is not Phase.ALLOCATED:
            self.report(container, Report(phase))

    def address_stored(self, container: Container) -> None:
        self._masters.ready(container)

    # Containers

    def request(self, container: Container, refusal: str = "") -> None:
        """Takes a container that a master or a person asked for."""
        application = container.application
        if application.ended:
            refusal = f"its application has already ended as {application.state}"
        elif container.attempt != application.attempt_number:
            refusal = (
                f"it was asked for by attempt {container.attempt}, "
                f"but the application is in attempt {application.attempt_number}"
            )
        self._containers.add(container)
        if refusal:
            self._containers.stop(container, invalid(f"Refused: {refusal}."))

    def stop(self, container: Container, why: Ending) -> None:
        self._containers.stop(container, why)

    def report(self, container: Container, report: Report) -> None:
        self._containers.report(container, report)
        application, attempt = container.application, container.application.attempt
        is_master = attempt is not None and container is attempt.master
        if application.speaks_hadoop:
            if is_master and container.phase in (Phase.LOCALIZING, Phase.RUNNING):
                self._attempts.advance(application, AttemptState.LAUNCHED)
        # APP-2. The operator, as the master of groups, has something to show once a member runs.
        elif container.started_at is not None and (is_master or isinstance(container.role, Member)):
            self._attempts.advance(application, AttemptState.RUNNING)
        elif is_master and container.node:
            self._attempts.advance(application, AttemptState.LAUNCHED)

    def container_stored(self, container: Container) -> None:
        container.stored = True
        if isinstance(member := container.role, Member):
            self._let_go(container.application.groups[member.group].runs[member.index].values())

    def ending_stored(self, container: Container) -> None:
        """Only now does an ending have consequences, so a restart can always draw them again."""
        assert container.ending is not None
        if container.ending_stored:
            return
        application = container.application
        container.ending_stored = True
        application.tally.count(container.ending_number, container.ending.verdict)
        _bill(container)
        self._follow(container)
        self._members.carry_on(application)
        self._changed(application)
        self._let_go([container])

    def forget(self, container: Container) -> None:
        self._containers.forget(container)

    # Recovery

    def restore(self, application: Application, containers: Sequence[Container]) -> None:
        """Puts a stored application back on the books. `resume` follows, once its pods have been reported."""
        self.applications[application.key] = self.by_id[application.id] = application
        attempt = application.attempt
        for container in sorted(containers, key=lambda each: each.ending_number):
            if isinstance(container.role, Member):
                application.groups[container.role.group].add(container.role, container)
            if attempt is not None and container.role == Master(attempt.number):
                attempt.master = container
                if container.id is not None:
                    self._attempts.advance(application, AttemptState.ALLOCATED)
            if attempt is not None and container.id and container.id.attempt.number == attempt.number:
                attempt.last_container = max(attempt.last_container, container.id.number)
            if container.ending:
                application.unheard[container] = None
                if container.ending_number > application.tally.counted:
                    _bill(container)
            else:
                self._containers.add(container)
        application.tally.catch_up({each.ending_number: each.ending.verdict for each in containers if each.ending})

    def resume(self, application: Application) -> None:
        """Draws again the consequences that a restart may have cut short."""
        for container in list(application.unheard):
            if container.ending_stored:
                self._follow(container)
        attempt = application.attempt
        if application.mode is Mode.MASTER and attempt and attempt.master is None and not application.ended:
            if attempt.state in (AttemptState.SCHEDULED, AttemptState.ALLOCATED):
                self._attempts.ask_for_master(application)
            else:
                self._attempts.fail(application, "its master's YarnContainer is gone.", counts=False)
        self._attempts.sweep(application)
        self._members.recount(application)
        if application.speaks_hadoop and attempt:
            self._masters.resume(application)
        self._changed(application)
        self._let_go(application.unheard)

    def _follow(self, container: Container) -> None:
        assert container.phase is Phase.COMPLETE
        if isinstance(container.role, Member):
            self._members.ended(container.role, container)
        elif container.is_master:
            self._attempts.master_ended(container)
        elif isinstance(container.role, Grant):
            self._masters.ended(container)

    def _let_go(self, containers: Iterable[Container]) -> None:
        for container in list(containers):
            application = container.application
            if container.ending_stored and container in application.unheard and self._heard(container):
                self._containers.let_go(container)

    def _heard(self, container: Container) -> bool:
        application, role = container.application, container.role
        if application.removed:
            return True
        if container.ending_number > application.tally.stored:
            return False
        if application.ended:
            return True
        if isinstance(role, Member):
            return not application.groups[role.group].rests_on(role)
        return not is_news(container, application.attempt_number)


def _bill(container: Container) -> None:
    assert container.ending is not None
    used = container.resource_seconds(container.finished_at or 0)
    container.application.resource_seconds += used
    if container.ending.exit_status == ExitStatus.PREEMPTED:
        container.application.preempted_seconds += used
