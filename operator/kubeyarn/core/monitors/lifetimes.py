"""Enforces the times that bound an application: its lifetime, its master's time to exit, and its time to live."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.model.application import Application
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import AttemptState
from kubeyarn.core.scheduler.scheduler import Changed


@dataclass(eq=False)
class Lifetimes:
    """Does what YARN's RMAppLifetimeMonitor does, and also marks an ended application whose time to live is over."""

    attempts: Attempts
    settings: ClusterSettings
    clock: Callable[[], float]
    changed: Changed

    def check(self, application: Application) -> None:
        now, timeouts = self.clock(), application.timeouts
        if application.finished_at is None:
            if timeouts.lifetime is not None and now - application.submitted_at >= timeouts.lifetime:
                self.attempts.kill(application, f"Killed because its lifetime of {timeouts.lifetime:g} s ran out.")
            return
        since_end = now - application.finished_at
        if not application.is_over and since_end >= self.settings.finish_grace:
            self.attempts.close(application, AttemptState.FINISHED)
        is_due = timeouts.time_to_live is not None and since_end >= timeouts.time_to_live
        if (is_expired := is_due and not application.containers.live) != timeouts.is_expired:
            timeouts.is_expired = is_expired
            self.changed(application)
