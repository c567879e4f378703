"""Limits how many ended applications and containers are kept, as YARN's max-completed-applications does.

Whatever is past a limit is marked as surplus, oldest first. The controllers remove it once its logs are stored.
"""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from kubeyarn.core.lifecycle.transitions import COMPLETION_MOVES, move
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import Completion
from kubeyarn.core.scheduler.scheduler import Changed
from kubeyarn.core.steps import STEPS_AT_ONCE, Steps, for_each

# The cluster's limits spare what ended less than this long ago, so that a client that polls for the result finds it.
GRACE_SECONDS = 30

Ended = TypeVar("Ended", Application, Container)


def _rank(ended: Application | Container) -> tuple[float, ...]:
    """Gives the order of removal, smallest first. Containers that failed are kept longer than the others."""
    finished_at = ended.finished_at or 0
    if isinstance(ended, Application):
        return finished_at, ended.id.cluster_timestamp, ended.id.sequence, id(ended)
    assert ended.ending is not None
    identity = ended.application.id  # Kubernetes gives times in whole seconds, so many are equal.
    return ended.ending.is_failure, finished_at, identity.sequence, ended.ending_number, id(ended)


class _Kept(Generic[Ended]):
    """Ended applications or containers, sorted in the order in which they are removed."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._ordered: list[Ended] = []

    def __bool__(self) -> bool:
        return bool(self._ordered)

    def add(self, ended: Ended) -> None:
        self.discard(ended)
        insort(self._ordered, ended, key=_rank)

    def discard(self, ended: Ended) -> None:
        place = bisect_left(self._ordered, _rank(ended), key=_rank)
        if self._ordered[place : place + 1] == [ended]:
            del self._ordered[place]

    def __iter__(self) -> Iterator[Ended]:
        return iter(self._ordered)

    def excess(self) -> list[Ended]:
        """Gives those that are past the limit."""
        return self._ordered[: max(len(self._ordered) - self._most, 0)]


class Retention:
    """Keeps ended applications and containers for people to look at, and chooses which of them become surplus."""

    def __init__(self, settings: ClusterSettings, clock: Callable[[], float], changed: Changed) -> None:
        # These count what is surplus and not yet removed, by namespace. The first counts only inherited containers.
        self.surplus_containers: Counter[str] = Counter()
        self.surplus_applications: Counter[str] = Counter()
        self._inherited: set[Container] = set()  # They ended under an earlier run of the operator.
        self._settings = settings
        self._clock = clock
        self._changed = changed
        self._containers = _Kept[Container](settings.max_completed_containers)
        # The containers whose YarnContainers the operator created also have a limit for each application.
        self._by_application: dict[Application, _Kept[Container]] = {}
        # These are separate, so that applied applications cannot push out those whose clients poll over RPC.
        self._applied = _Kept[Application](settings.max_completed_applications)
        self._submitted = _Kept[Application](settings.max_completed_applications)

    def keep_container(self, container: Container, *, is_inherited: bool = False) -> None:
        """Takes a container whose ending nothing depends on any more."""
        if is_inherited:
            self._inherited.add(container)
        application = container.application
        if application.surplus or application.removed:
            return self._give_up_container(container)
        container.completion = move(COMPLETION_MOVES, container.completion, Completion.RETAINED)
        application.containers.retained[container] = None
        self._containers.add(container)
        if container.role is not None:
            own = self._by_application.setdefault(application, _Kept(self._settings.max_ended_containers))
            own.add(container)
            for oldest in own.excess():
                self._give_up_container(oldest)
        return None

    def forget_container(self, container: Container) -> None:
        """Drops a container whose YarnContainer has gone."""
        if container in self._inherited:
            self._inherited.remove(container)
            self.surplus_containers[container.application.profile.namespace] -= container.surplus
        self._unlist(container)

    def keep_application(self, application: Application) -> None:
        """Takes an application whose end has been stored."""
        if not application.removed:
            self._list_of(application).add(application)

    def forget_application(self, application: Application) -> None:
        """Drops an application whose resource has gone or is retired."""
        self.surplus_applications[application.profile.namespace] -= application.surplus
        self._list_of(application).discard(application)

    def give_up(self, application: Application) -> Steps[None]:
        """Marks an application and its containers as surplus.

        The containers are removed first, so that their logs are stored under the application's name.
        """
        if application.removed or application.surplus:
            return
        self._list_of(application).discard(application)
        application.surplus = True
        self.surplus_applications[application.profile.namespace] += 1
        self._changed(application)
        yield from for_each(application.containers.retained, self._give_up_if_kept)

    def remove_early(self, namespace: str, count: int) -> None:
        """Marks up to `count` of a namespace's containers as surplus before their turn, to free its quota."""
        before = self._clock() - GRACE_SECONDS
        own = (each for each in self._containers if each.application.profile.namespace == namespace)
        for container in [each for each in own if (each.finished_at or 0) <= before][: min(count, STEPS_AT_ONCE)]:
            self._give_up_container(container)

    def tick(self) -> Steps[None]:
        """Marks as surplus whatever is past the cluster's limits and ended long enough ago."""
        before = self._clock() - GRACE_SECONDS
        for application in (*self._applied.excess(), *self._submitted.excess()):
            if (application.finished_at or 0) <= before:
                yield from self.give_up(application)
            yield
        due = (each for each in self._containers.excess() if (each.finished_at or 0) <= before)
        yield from for_each(due, self._give_up_if_kept)

    def _list_of(self, application: Application) -> _Kept[Application]:
        return self._applied if application.is_applied else self._submitted

    def _give_up_if_kept(self, container: Container) -> None:
        if container in container.application.containers.retained:
            self._give_up_container(container)

    def _give_up_container(self, container: Container) -> None:
        self._unlist(container)
        container.completion = move(COMPLETION_MOVES, container.completion, Completion.SURPLUS)
        self.surplus_containers[container.application.profile.namespace] += container in self._inherited
        self._changed(container)

    def _unlist(self, container: Container) -> None:
        application = container.application
        if container not in application.containers.retained:
            return
        del application.containers.retained[container]
        self._containers.discard(container)
        if own := self._by_application.get(application):
            own.discard(container)
            if not own:
                del self._by_application[application]
