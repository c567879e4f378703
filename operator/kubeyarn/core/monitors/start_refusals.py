"""Fails an application whose agents refuse every start. Its master would otherwise try the same again without end."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.lifecycle.containers import Containers
from kubeyarn.core.model.application import Application, StartRefusals
from kubeyarn.core.model.container import Container, SchedulerRequestKey
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import ApplicationState, FinalStatus, Phase

# An application fails once this many of its containers were refused, and none has ever started.
MAX_REFUSED = 10
# A master may start many containers at once, of which only some are wrong. The others get this long to be accepted.
LEAST_SECONDS = 10


@dataclass(eq=False)
class StartRefusalMonitor:
    """Counts the starts that each application's agents refuse."""

    containers: Containers
    attempts: Attempts
    settings: ClusterSettings
    clock: Callable[[], float]

    def refused(self, container: Container, why: str, *, lacks_shuffle: bool) -> None:
        """As on YARN, the container stays its master's, which may try again with another launch context."""
        agents = container.application.agents
        if why == container.pod.refusal or container.phase is not Phase.ALLOCATED:
            return
        refusals = agents.refusals = agents.refusals or StartRefusals(self.clock())
        refusals.count, refusals.last = refusals.count + (not container.pod.refusal), why
        agents.needs_shuffle |= lacks_shuffle
        self.containers.note_refusal(container, why)

    def accepted(self, container: Container) -> None:
        if isinstance(container.role, SchedulerRequestKey):
            container.application.agents.has_started, container.application.agents.refusals = True, None

    def check(self, application: Application) -> None:
        if (refusals := application.agents.refusals) is None or application.agents.has_started:
            return
        waited = self.clock() - refusals.since
        has_given_up = waited >= self.settings.allocation_expiry and not application.pending
        if (refusals.count >= MAX_REFUSED and waited >= LEAST_SECONDS) or has_given_up:
            why = f"Its agents refused every container that its master tried to start: {refusals.last}"
            self.attempts.end(application, ApplicationState.FAILED, FinalStatus.FAILED, why)
