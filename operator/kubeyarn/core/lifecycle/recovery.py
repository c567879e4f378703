"""Puts stored applications and containers back into the core after a restart."""

from collections.abc import Sequence
from dataclasses import dataclass

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.lifecycle.completions import Completions
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.lifecycle.masters import Masters
from kubeyarn.core.lifecycle.members import Members
from kubeyarn.core.lifecycle.resizes import Resizes
from kubeyarn.core.lifecycle.retention import Retention
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.container import Container, Master, Member
from kubeyarn.core.records.states import AttemptState
from kubeyarn.core.scheduler.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each


@dataclass(eq=False)
class Recovery:
    """Works in two steps for each application: `restore`, and then `resume` once its pods have been reported."""

    scheduler: Scheduler
    containers: Containers
    attempts: Attempts
    members: Members
    masters: Masters
    resizes: Resizes
    completions: Completions
    retention: Retention
    changed: Changed

    def restore(self, application: Application, containers: Sequence[Container]) -> Steps[None]:
        """Takes an application and its containers as they were stored, and draws no consequence yet."""
        yield from for_each(sorted(containers, key=lambda each: each.ending_number), self._restore_container)
        if application.end_stored:
            self.retention.keep_application(application)
        else:
            self.scheduler.enter(application)
        endings = {each.ending_number: each.ending.verdict for each in containers if each.ending}
        application.totals.endings.catch_up(endings)

    def restore_acknowledged(self, container: Container) -> None:
        """Takes an ended container that nothing depends on, at any time after its application's recovery."""
        container.in_store.has_grant = container.id is not None
        if isinstance(member := container.role, Member):
            container.application.groups[member.group].runs.setdefault(member.index, {})[member.retry] = container
        self.changed(container)
        self.retention.keep_container(container, is_inherited=True)

    def resume(self, application: Application) -> Steps[None]:
        """Draws again the consequences that the restart may have cut short."""
        unacknowledged = application.containers.unacknowledged
        yield from for_each((each for each in unacknowledged if each.ending_stored), self.completions.draw_consequences)
        attempt = application.attempt
        if application.mode is Mode.MASTER and attempt and attempt.master is None and not application.ended:
            if attempt.state in (AttemptState.SCHEDULED, AttemptState.ALLOCATED):
                self.attempts.ask_for_master(application)
            else:
                self.attempts.fail(application, "its master's YarnContainer is gone.", counts=False)
        self.attempts.sweep(application)
        self.members.recount(application)
        if application.speaks_hadoop and attempt:
            self.masters.resume(application)
        self.changed(application)
        self.completions.release(unacknowledged)

    def _restore_container(self, container: Container) -> None:
        application, attempt = container.application, container.application.attempt
        container.in_store.has_grant = container.id is not None
        if isinstance(container.role, Member):
            application.groups[container.role.group].add(container.role, container)
        if attempt is not None and container.role == Master(attempt.number):
            attempt.master = container
            if container.id is not None:
                self.attempts.advance(application, AttemptState.ALLOCATED)
        if attempt is not None and container.id and container.id.attempt.number == attempt.number:
            attempt.last_container = max(attempt.last_container, container.id.number)
        if container.ending:
            application.containers.unacknowledged[container] = None
            if container.ending_number > application.totals.endings.counted:
                application.totals.add_usage(container)
        else:
            self.containers.add(container)
            self.resizes.resume(container)
