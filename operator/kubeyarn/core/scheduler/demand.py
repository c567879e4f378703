"""Adds up what waits in each queue, for its status and the pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.core.steps import Steps, for_each


@dataclass
class Demand:
    """Of a queue and all below it."""

    applications: list[Application] = field(default_factory=list)
    pending: Resource = field(default_factory=Resource)
    containers: int = 0
    reasons: Counter[str] = field(default_factory=Counter)  # How many containers wait for each.

    @property
    def running(self) -> int:
        return sum(each.state is ApplicationState.RUNNING for each in self.applications)

    def add(self, application: Application) -> None:
        self.applications.append(application)
        for ask in application.scheduling.asks.values():
            self.pending += ask.key.size.times(count := ask.count)
            self.containers += count
            if ask.obstacle:
                self.reasons[ask.obstacle] += count

    def merge(self, other: "Demand") -> None:
        self.applications += other.applications
        self.pending += other.pending
        self.containers += other.containers
        self.reasons.update(other.reasons)


def demands(top: Queue) -> Steps[defaultdict[Queue, Demand]]:
    """Of this queue and of each below it, added up in one pass."""
    found = defaultdict[Queue, Demand](Demand)
    for queue in reversed(top.descendants()):
        yield from for_each(queue.applications, found[queue].add)
        for child in queue.children:
            found[queue].merge(found[child])
        yield
    return found
