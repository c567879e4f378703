"""What follows a container's ending: it is stored, it has its consequences, and then it is acknowledged."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.lifecycle.masters import is_owed_to_master
from kubeyarn.core.lifecycle.members import Members
from kubeyarn.core.lifecycle.metrics import ClusterMetrics
from kubeyarn.core.lifecycle.requests import OutstandingRequests
from kubeyarn.core.lifecycle.retention import Retention
from kubeyarn.core.lifecycle.transitions import COMPLETION_MOVES, move
from kubeyarn.core.model.container import Container, Member, SchedulerRequestKey
from kubeyarn.core.records.states import Completion, Phase
from kubeyarn.core.scheduler.scheduler import Changed
from kubeyarn.core.steps import Backlog, for_each


@dataclass(eq=False)
class Completions:
    """Draws the consequences of stored endings, and releases each container once nothing depends on it any more."""

    attempts: Attempts
    members: Members
    requests: OutstandingRequests
    retention: Retention
    metrics: ClusterMetrics
    backlog: Backlog
    changed: Changed

    def stored(self, container: Container) -> None:
        """An ending has consequences only once it is stored, so that a restart can always draw them again."""
        assert container.ending is not None
        if container.ending_stored:
            return
        application = container.application
        container.completion = move(COMPLETION_MOVES, container.completion, Completion.STORED)
        application.totals.endings.count(container.ending_number, container.ending.verdict)
        application.totals.add_usage(container)
        self.metrics.ending_stored(container)
        self.draw_consequences(container)
        self.members.advance(application)
        self.changed(application)
        self.release([container])

    def draw_consequences(self, container: Container) -> None:
        """Replaces the container, or ends its attempt or its application, as its role requires."""
        assert container.phase is Phase.COMPLETE
        if isinstance(container.role, Member):
            self.members.ended(container.role, container)
        elif container.is_master:
            self.attempts.master_ended(container)
        elif isinstance(container.role, SchedulerRequestKey):
            self.requests.ended(container)

    def acknowledge(self, containers: Collection[Container]) -> None:
        """Takes the containers whose endings were in the answer before a master's latest call."""
        for container in containers:
            if container.completion is Completion.STORED:
                container.completion = move(COMPLETION_MOVES, container.completion, Completion.ACKNOWLEDGED)
        self.release(containers)

    def release(self, containers: Iterable[Container]) -> None:
        """Hands each of these to the retention if nothing depends on it any more."""
        self.backlog.begin(for_each(containers, self._release_if_unneeded))

    def _release_if_unneeded(self, container: Container) -> None:
        unacknowledged = container.application.containers.unacknowledged
        if container.ending_stored and container in unacknowledged and not _is_needed(container):
            del unacknowledged[container]
            self.changed(container)
            self.retention.keep_container(container)


def _is_needed(container: Container) -> bool:
    """Whether a restart would still need its YarnContainer: to count it, to number a retry, or to tell its master."""
    application, role = container.application, container.role
    if application.removed:
        return False
    if container.ending_number > application.totals.endings.stored:
        return True
    if application.ended:
        return False
    if isinstance(role, Member):
        return application.groups[role.group].depends_on(role)
    return is_owed_to_master(container)
