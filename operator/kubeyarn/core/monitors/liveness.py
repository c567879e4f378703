"""Fails the attempt of a Hadoop master that does not register, or that stops calling (AM-7)."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.lifecycle.attempts import Attempts
from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import AttemptState


@dataclass(eq=False)
class MasterLiveness:
    """Does what YARN's AMLivelinessMonitor does."""

    attempts: Attempts
    settings: ClusterSettings
    clock: Callable[[], float]

    def check(self, application: Application) -> None:
        attempt = application.attempt
        if attempt is None or attempt.state not in (AttemptState.LAUNCHED, AttemptState.RUNNING):
            return
        registered = attempt.state is AttemptState.RUNNING
        most = self.settings.master_expiry if registered else self.settings.register_expiry
        attempt.last_heartbeat = attempt.last_heartbeat or self.clock()
        if self.clock() - attempt.last_heartbeat >= most:
            silence = "sent no heartbeat for" if registered else "did not register within"
            who = "its unmanaged master" if application.mode is Mode.UNMANAGED else "its master"
            self.attempts.fail(application, f"{who} timed out: it {silence} {most:g} s.", counts=True)
            application.history.timed_out = application.ended
