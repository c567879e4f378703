"""Growing and shrinking a container that runs (CONT-8, CONT-9).

Growth is charged before the pod changes and shrinkage refunded after, so the books never show less than a pod may use.
"""

from collections.abc import Callable

from kubeyarn.core.model.container import Container, Resize, ResizeState, SchedulerRequestKey
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.scheduler.scheduler import Changed, Scheduler
from kubeyarn.core.steps import Steps, for_each


def refusal(container: Container, asked: Resource) -> str:
    if others := sorted(name for name in asked - container.capability if name not in (MEMORY, VCORES)):
        return f"Kubernetes resizes only memory and CPU, so {others[0]} cannot change; ask for a new container"
    return ""


class Resizes:
    def __init__(
        self, scheduler: Scheduler, settings: ClusterSettings, clock: Callable[[], float], changed: Changed
    ) -> None:
        self._scheduler = scheduler
        self._settings = settings
        self._clock = clock
        self._changed = changed
        self._timed: dict[Container, float] = {}  # When its resize began, or its master was given a larger size.

    def ask(self, container: Container, asked: Resource, refused: str = "") -> None:
        """Takes the place of one that waits or was refused. The container has a node, and none is in progress."""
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
        if container.resizing.current and not container.is_resizing:
            self._scheduler.withdraw(container)
            container.resizing.current = None
            self._touch(container)

    def grant(self, container: Container) -> None:
        assert container.resizing.current is not None
        self._scheduler.withdraw(container)
        container.resizing.current = Resize(container.resizing.current.asked, ResizeState.IN_PROGRESS)
        self._recharge(container, container.growth)
        self._timed[container] = self._clock()

    def delayed(self, container: Container, why: str) -> None:
        if container.resizing.current and container.is_resizing and container.resizing.current.message != why:
            container.resizing.current = Resize(container.resizing.current.asked, ResizeState.IN_PROGRESS, why)
            self._touch(container)

    def done(self, container: Container, charge: Resource | None = None) -> None:
        """`charge` is what the pod now costs, where that has not changed by the same amount as the container."""
        if not container.resizing.current or not container.is_resizing or container.ending:
            return
        before, asked = container.capability, container.resizing.current.asked
        self._recharge(container, asked - before - container.growth if charge is None else charge - container.size)
        container.request.size, container.resizing.current, container.resizing.version = (
            asked,
            None,
            container.resizing.version + 1,
        )
        self._scheduler.quotas.recount(container, 1)
        del self._timed[container]
        if isinstance(container.role, SchedulerRequestKey):
            has_grown = bool((asked - before).positive())
            is_unconfirmed = has_grown or (container.resizing.fallback and not asked.fits(container.resizing.fallback))
            container.resizing.fallback = (container.resizing.fallback or before) if is_unconfirmed else None
            self._tell(container, has_grown=has_grown)
            self.resume(container)

    def fail(self, container: Container, why: str) -> None:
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
        """Only now may its master and its agent hear of this version."""
        container.in_store.version = version
        self._changed(container)

    def confirm(self, container: Container, version: int) -> None:
        """Its master has shown the agent the token of this version."""
        if container.resizing.fallback and version >= container.resizing.version:
            container.resizing.fallback = None
            self._touch(container)

    def resume(self, container: Container) -> None:
        if container.is_resizing or container.resizing.fallback:
            self._timed[container] = self._clock()

    def tick(self) -> Steps[None]:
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
        if isinstance(container.role, SchedulerRequestKey) and (registration := container.application.registration):
            registration.resized[container] = has_grown

    def _recharge(self, container: Container, change: Resource) -> None:
        container.request.size = container.capability
        with self._scheduler.updating(container):
            container.size += change
        self._touch(container)

    def _touch(self, container: Container) -> None:
        self._changed(container)
        self._changed(container.application)
