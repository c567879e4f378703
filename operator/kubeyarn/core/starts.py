"""Starts that an agent refuses. Masters ask for another container and try the same again, without end."""

from collections.abc import Callable

from kubeyarn.core.application import Application, Refusals
from kubeyarn.core.attempts import Attempts
from kubeyarn.core.container import Container, Grant
from kubeyarn.core.containers import REFUSED, Containers
from kubeyarn.core.limits import Limits
from kubeyarn.core.states import ApplicationState, FinalStatus, Phase

# An application fails once so many containers were refused and none ever started.
MAX_REFUSED = 10
# A master may start many at once, of which only some are wrong. The others get this long to be accepted.
LEAST_SECONDS = 10
SHUFFLE = "mapreduce_shuffle"


class Starts:
    def __init__(self, containers: Containers, attempts: Attempts, limits: Limits, clock: Callable[[], float]) -> None:
        self._containers = containers
        self._attempts = attempts
        self._limits = limits
        self._clock = clock

    def refused(self, container: Container, why: str) -> None:
        """As on YARN the container stays its master's, who may try again with another launch context."""
        application = container.application
        if why == container.refusal or container.phase is not Phase.ALLOCATED:
            return
        refusals = application.refusals = application.refusals or Refusals(self._clock())
        refusals.count, refusals.last = refusals.count + (not container.refusal), why
        application.needs_shuffle |= SHUFFLE in why
        container.refusal, container.obstacle = why, f"{REFUSED}: {why}"
        self._containers.touch(container)

    def accepted(self, container: Container) -> None:
        if isinstance(container.role, Grant):
            container.application.has_started, container.application.refusals = True, None

    def tick(self, application: Application) -> None:
        if (refusals := application.refusals) is None or application.has_started:
            return
        waited = self._clock() - refusals.since
        has_given_up = waited >= self._limits.allocation_expiry and not application.pending
        if (refusals.count >= MAX_REFUSED and waited >= LEAST_SECONDS) or has_given_up:
            why = f"Its agents refused every container that its master tried to start: {refusals.last}"
            self._attempts.end(application, ApplicationState.FAILED, FinalStatus.FAILED, why)
