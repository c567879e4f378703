"""The core on a virtual clock, with a store that keeps every change at once."""

import dataclasses
import itertools

import pytest

from kubeyarn.core.application import Application
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.container import Container, Report
from kubeyarn.core.endings import Ending, aborted
from kubeyarn.core.groups import Group
from kubeyarn.core.ids import Epoch
from kubeyarn.core.limits import Limits
from kubeyarn.core.queues import QueueLimits
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import Phase

LIMITS = Limits(
    max_container=Resource(memory=8192, vcores=4),
    default_max_attempts=2,
    max_attempts=5,
    max_unscheduled_pods=20,
    max_ended_containers=3,
    allocation_expiry=600,
    start_grace=60,
    finish_grace=60,
    min_container=Resource(memory=32, vcores=1),
    round_sizes=False,
    agent=Resource(memory=96),
    master_expiry=900,
    register_expiry=300,
    max_priority=100,
)


class Story:
    def __init__(self):
        self.now = 1000.0
        self.dirty = {}
        self.storing = True
        self.cluster = Cluster(Epoch(0, 1350670447861), LIMITS, lambda: self.now, self.dirty.setdefault)
        self._keys = itertools.count()
        self.capacity(memory=100_000, vcores=1000)
        self.queue("default")

    def settle(self):
        """Does what the reconcilers would: stores each change, and lets pods that are told to stop, stop."""
        self.cluster.schedule()
        while self.storing and self.dirty:
            changed = next(iter(self.dirty))
            del self.dirty[changed]
            if isinstance(changed, Application):
                stored = {"state": changed.state, "attempt": changed.attempt_number, "endings": changed.tally.counted}
                self.cluster.application_stored(changed, **stored)
            elif isinstance(changed, Container) and changed.wanted_in_store:
                self.cluster.container_stored(changed)
                if changed.node_id:
                    self.cluster.address_stored(changed)
                if changed.ending:
                    self.cluster.ending_stored(changed)
                elif changed.stopping:
                    self.cluster.report(changed, Report(ending=aborted("deleted"), over=True))
            self.cluster.schedule()

    def do(self, command, *arguments, **options):
        getattr(self.cluster, command)(*arguments, **options)
        self.settle()

    def capacity(self, **amounts):
        self.do("set_capacity", Resource(amounts))

    def queue(self, name, masters=10, percent=100, **maximum):
        self.do("set_queue", name, QueueLimits(masters, percent, Resource(maximum)))

    def submit(self, *, master=None, count=None, retries=0, memory=100, queue="default", refusal="", **fields):
        application = Application(
            str(next(self._keys)),
            self.cluster.new_application_id(),
            queue,
            self.now,
            master_size=master and Resource(memory=master, vcores=1),
            groups={"work": Group("work", count, retries, Resource(memory=memory, vcores=1))} if count else {},
            **{"max_attempts": 2 if master else 1} | fields,
        )
        self.do("submit", application, refusal)
        return application

    def update(self, application, **changes):
        counts = {name: group.count for name, group in application.groups.items()}
        fields = {name: getattr(application, name) for name in ("priority", "lifetime", "time_to_live")}
        self.do("update", application, **{"counts": counts, **fields, **changes})

    def request(self, application, memory=100, attempt=None, priority=0, **extended):
        size = Resource(extended, memory=memory, vcores=1)
        container = Container(application, size, attempt or application.attempt_number, priority=priority, stored=True)
        self.do("request", container)
        return container

    def report(self, container, **fields):
        self.do("report", container, dataclasses.replace(Report(node="node-a"), **fields))
        return container

    def run(self, container):
        return self.report(container, phase=Phase.RUNNING, started_at=self.now)

    def end(self, container, exit_status):
        self.report(container, phase=Phase.RUNNING, ending=Ending(exit_status, "It ended."), over=True)

    def granted(self, application):
        return [each for each in application.live if each.id]

    def wait(self, seconds):
        self.now += seconds
        self.do("tick")


@pytest.fixture
def story():
    return Story()
