"""Grows and shrinks running containers (CONT-8, CONT-9).

Growth is charged before the pod changes, and shrinkage is refunded after it has. So a queue's usage never shows less
than its pods may use.
"""

from collections.abc import Callable

from kubeyarn.core.model.container import Container, Resize, ResizeState, SchedulerRequestKey
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each


def refusal(container: Container, asked: Resource) -> str:
    """Says why this resize could not be made, or gives "" if it could."""
    if others := sorted(name for name in asked - container.capability if name not in (MEMORY, VCORES)):
        return f"Kubernetes resizes only memory and CPU, so {others[0]} cannot change; ask for a new container"
    return ""


class Resizes:
    """Takes each resize from its request, through the scheduler if it grows, until the pod has changed or it fails."""

    def __init__(
        self, scheduler: Scheduler, settings: ClusterSettings, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._clock = clock
        self._changed = changed
        self._timed: dict[Container, float] = {}  # When its resize began, or its master was given a larger size.

    def ask(self, container: Container, asked: Resource, refused: str = "") -> None:
        """Asks for a new size, in place of any resize that waits or was refused.

        The container must have a node, and no resize in progress. If `refused` is set, the resize fails with that
        reason.
        """
        self._scheduler.withdraw(container)
        container.resizing.current = Resize(asked)
        if why := refused or refusal(container, asked):
            self.fail(container, why)
        elif self._scheduler.tracker.counted(asked - container.capability):
            self._scheduler.ask(container)
        else:
            self.grant(container)
        self._touch(container)

    def cancel(self, container: Container) -> None:
        """Drops a resize that waits or was refused. One that is in progress goes on."""
        if container.resizing.current and not container.is_resizing:
            self._scheduler.withdraw(container)
            container.resizing.current = None
            self._touch(container)

    def grant(self, container: Container) -> None:
        """Charges the growth, and lets the pod be resized."""
        assert container.resizing.current is not None
        self._scheduler.withdraw(container)
        container.resizing.current = Resize(container.resizing.current.asked, ResizeState.IN_PROGRESS)
        self._recharge(container, container.growth)
        self._timed[container] = self._clock()

    def delayed(self, container: Container, why: str) -> None:
        """Notes why the node has not made the resize yet."""
        if container.resizing.current and container.is_resizing and container.resizing.current.message != why:
            container.resizing.current = Resize(container.resizing.current.asked, ResizeState.IN_PROGRESS, why)
            self._touch(container)

    def done(self, container: Container, charge: Resource | None = None) -> None:
        """Notes that the pod has its new size.

        `charge` is what the pod costs now. It is needed only if that has not changed by the same amount as the
        container.
        """
        if not container.resizing.current or not container.is_resizing or container.ending:
            return
        before, asked = container.capability, container.resizing.current.asked
        self._recharge(container, asked - before - container.growth if charge is None else charge - container.size)
        container.request.size, container.resizing.current = asked, None
        container.resizing.version += 1
        self._scheduler.quotas.recount(container, 1)
        del self._timed[container]
        if isinstance(container.role, SchedulerRequestKey):
            has_grown = bool((asked - before).positive())
            is_unconfirmed = has_grown or (container.resizing.fallback and not asked.fits(container.resizing.fallback))
            container.resizing.fallback = (container.resizing.fallback or before) if is_unconfirmed else None
            self._tell(container, has_grown=has_grown)
            self.resume(container)

    def fail(self, container: Container, why: str) -> None:
        """Refuses the current resize, and refunds what was charged for it."""
        if not container.resizing.current or container.ending:
            return
        if container.is_resizing:
            self._recharge(container, container.growth.times(-1))
            del self._timed[container]
        container.resizing.current = Resize(container.resizing.current.asked, ResizeState.REFUSED, why)
        self._tell(container, has_grown=bool(container.growth))
        self._touch(container)
        self.resume(container)

    def stored(self, container: Container, version: int) -> None:
        """Notes that its YarnContainer holds this version. Only now may its master and its agent be told of it."""
        container.in_store.version = version
        self._changed(container)

    def confirm(self, container: Container, version: int) -> None:
        """Notes that its master has shown the agent the token of this version, so the growth is not taken back."""
        if container.resizing.fallback and version >= container.resizing.version:
            container.resizing.fallback = None
            self._touch(container)

    def resume(self, container: Container) -> None:
        """Restarts the timer of a resize that is in progress, or of a growth that its master has yet to confirm."""
        if container.is_resizing or container.resizing.fallback:
            self._timed[container] = self._clock()

    def tick(self) -> Steps[None]:
        """Fails the resizes that take too long, and takes back the growth that was not confirmed in time (CONT-9)."""
        return for_each(self._timed, self._check_time)

    def _check_time(self, container: Container) -> None:
        if container not in self._timed:
            return
        waited, settings = self._clock() - self._timed[container], self._settings
        if container.ending or not (container.is_resizing or container.resizing.fallback):
            del self._timed[container]
        elif container.resizing.current and container.is_resizing:
            if waited >= settings.start_grace:
                why = container.resizing.current.message or "its node did not answer"
                self.fail(container, f"not done within {settings.start_grace:g} s: {why}")
        elif container.resizing.fallback and waited >= settings.allocation_expiry:
            self.ask(container, container.resizing.fallback.capped(container.capability))

    def _tell(self, container: Container, *, has_grown: bool) -> None:
        """Puts the container in the next answer to its Hadoop master."""
        if isinstance(container.role, SchedulerRequestKey) and (registration := container.application.registration):
            registration.resized[container] = has_grown

    def _recharge(self, container: Container, change: Resource) -> None:
        container.request.size = container.capability
        if any(change.values()):  # The time so far is charged at the old size.
            container.allocation.resized = self._clock(), container.resource_seconds(self._clock())
        with self._scheduler.updating(container):
            container.size += change
        self._touch(container)

    def _touch(self, container: Container) -> None:
        self._changed(container)
        self._changed(container.application)
