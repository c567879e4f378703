"""The commands that every door sends to the core.

A command changes the state at once and names what changed. The caller stores that, and says when it has:
whatever must not happen twice waits for that word.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from kubeyarn.core.application import Application, Mode
from kubeyarn.core.attempts import Attempts
from kubeyarn.core.container import Container, Master, Member, Report
from kubeyarn.core.containers import Containers
from kubeyarn.core.endings import Ending, invalid
from kubeyarn.core.ids import ApplicationId, Epoch
from kubeyarn.core.limits import Limits
from kubeyarn.core.members import Members
from kubeyarn.core.queues import QueueLimits
from kubeyarn.core.resources import Resource
from kubeyarn.core.scheduler import Changed, Scheduler
from kubeyarn.core.states import ApplicationState, AttemptState, FinalStatus, Phase


class Cluster:
    def __init__(self, epoch: Epoch, limits: Limits, clock: Callable[[], float], changed: Changed) -> None:
        self.epoch = epoch
        self.limits = limits
        self.applications: dict[str, Application] = {}
        self.scheduler = Scheduler(limits, changed)
        self._changed = changed
        self._sequence = itertools.count(1)
        self._containers = Containers(self.scheduler, limits, clock, changed)
        self._attempts = Attempts(self._containers, limits, clock, changed)
        self._members = Members(self._containers, self._attempts, clock)

    # Room

    def set_capacity(self, capacity: Resource, usable_nodes: Set[str] | None = None) -> None:
        if (capacity, usable_nodes) != (self.scheduler.capacity, self.scheduler.usable_nodes):
            self.scheduler.capacity, self.scheduler.usable_nodes = capacity, usable_nodes
            for queue in self.scheduler.queues.values():
                self._changed(queue)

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

    def tick(self) -> None:
        self._containers.tick()
        for application in self.applications.values():
            self._attempts.tick(application)

    # Applications

    def new_application_id(self) -> ApplicationId:
        return ApplicationId(self.epoch.cluster_timestamp, next(self._sequence))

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
        application.priority, application.lifetime, application.time_to_live = (
            priority,
            lifetime,
            time_to_live,
        )
        if not application.ended and any(application.groups[name].count != counts[name] for name in counts):
            for name, count in counts.items():
                application.groups[name].count = count
            self._members.recount(application)
        self._attempts.tick(application)
        self._changed(application)

    def finish(self, application: Application, status: FinalStatus, diagnostics: str) -> None:
        self._attempts.finish(application, status, diagnostics)

    def kill(self, application: Application, why: str) -> None:
        self._attempts.kill(application, why)

    def remove(self, application: Application) -> None:
        del self.applications[application.key]
        application.removed = True
        self._attempts.remove(application)
        self._let_go(application.unheard)

    def application_stored(self, application: Application, *, attempt: int, endings: int) -> None:
        application.tally.stored = endings
        if application.stored_attempt != attempt:
            application.stored_attempt = attempt
            self._changed(application)
        self._let_go(application.unheard)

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
        # APP-2. The operator, as the master of groups, has something to show once a member runs.
        if container.started_at is not None and (is_master or isinstance(container.role, Member)):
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
        self._follow(container)
        self._members.carry_on(application)
        self._changed(application)
        self._let_go([container])

    def forget(self, container: Container) -> None:
        self._containers.forget(container)

    # Recovery

    def restore(self, application: Application, containers: Sequence[Container]) -> None:
        """Puts a stored application back on the books. `resume` follows, once its pods have been reported."""
        self.applications[application.key] = application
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
        self._changed(application)
        self._let_go(application.unheard)

    def _follow(self, container: Container) -> None:
        assert container.phase is Phase.COMPLETE
        if isinstance(container.role, Member):
            self._members.ended(container.role, container)
        elif container.is_master:
            self._attempts.master_ended(container)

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
        return application.ended or not isinstance(role, Member) or not application.groups[role.group].rests_on(role)
