"""Adds up what waits in each queue, for the queue's status and the web pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kubeyarn.core.model.application import Application
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState
from kubeyarn.core.steps import Steps, for_each


@dataclass
class Demand:
    """Holds the live applications of a queue and of all the queues below it, and what they wait for."""

    applications: list[Application] = field(default_factory=list)
    pending: Resource = field(default_factory=Resource)
    containers: int = 0
    reasons: Counter[str] = field(default_factory=Counter)  # This counts the containers that wait for each reason.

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
    """Gives the demand of this queue and of each queue below it, counting each application only once."""
    found = defaultdict[Queue, Demand](Demand)
    for queue in reversed(top.descendants()):
        yield from for_each(queue.applications, found[queue].add)
        for child in queue.children:
            found[queue].merge(found[child])
        yield
    return found
