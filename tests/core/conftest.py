"""The core on a virtual clock, with a store that keeps every change at once."""

import dataclasses
import inspect
import itertools

import pytest

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application, Profile, SubmissionContext, Timeouts
from kubeyarn.core.model.container import Container, PodReport, Request, WaitCause
from kubeyarn.core.model.group import Group
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.placement import ANYWHERE
from kubeyarn.core.queues.configuration import QueueConfiguration
from kubeyarn.core.records.endings import Ending, aborted
from kubeyarn.core.records.ids import Epoch
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import NodeState, Phase
from kubeyarn.core.scheduler.rounds import ROUND_SECONDS

LIMITS = ClusterSettings(
    max_container=Resource(memory=8192, vcores=4),
    default_max_attempts=2,
    max_attempts=5,
    max_unscheduled_pods=20,
    max_ended_containers=3,
    max_completed_containers=1000,
    max_completed_applications=1000,
    max_requested_containers=100_000,
    allocation_expiry=600,
    start_grace=60,
    finish_grace=60,
    min_container=Resource(memory=32, vcores=1),
    round_sizes=False,
    agent=Resource(memory=96),
    idle_pod_seconds=4,
    max_shrunk_pods_per_node=4,
    master_expiry=900,
    register_expiry=300,
    max_priority=100,
    memory_only=False,
    preemption_wait=15,
    reservation_seconds=60,
    gang_start=60,
    node_expiry=600,
    node_sickness=20,
    decommission=None,
)


def run(steps):
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def take_fields(given, kind):
    return {each.name: given.pop(each.name) for each in dataclasses.fields(kind) if each.name in given}


class Story:
    def __init__(self, *, fixed=True, **settings):
        self.now = 1000.0
        self.dirty = {}
        self.storing = self.making_pods = True
        self.steps = None  # How many steps the scheduler gets after each change, if not all that it needs.
        self.cluster = Cluster(
            Epoch(0, 1350670447861), dataclasses.replace(LIMITS, **settings), lambda: self.now, self.dirty.setdefault
        )
        self._keys = itertools.count()
        self.queues, self.nodes = {}, {}
        if fixed:
            self.capacity(memory=100_000, vcores=1000)
        self.queue("default")

    def settle(self):
        """Does what the reconcilers would: stores each change, and lets pods that are told to stop, stop."""
        if self.storing and (to_confirm := self.cluster.node_monitor.to_confirm):
            for name, containers in to_confirm.items():
                self.cluster.node_monitor.was_read(name, containers)
            run(self.cluster.review_nodes())
        self.schedule()
        while self.storing and self.dirty:
            changed = next(iter(self.dirty))
            del self.dirty[changed]
            if isinstance(changed, Application):
                stored = {
                    "state": changed.state,
                    "attempt": changed.attempt_number,
                    "endings": changed.totals.endings.counted,
                }
                self.cluster.application_stored(changed, **stored)
            elif isinstance(changed, Container) and changed.wanted_in_store:
                self.cluster.container_stored(changed)
                if not changed.is_size_stored:
                    self.cluster.resizes.stored(changed, changed.resizing.version)
                if changed.pod.node_id:
                    self.cluster.address_stored(changed)
                if changed.ending:
                    self.cluster.ending_stored(changed)
                elif changed.is_on_node_manager and changed.stopping:
                    if changed.pod.agent_asked_at is None:
                        self.cluster.ask_agent_to_stop(changed)
                elif changed.is_on_node_manager:
                    is_started = changed.phase is not Phase.ALLOCATED
                    self.cluster.node_manager_containers.advance(changed, is_start_stored=is_started)
                elif changed.stopping:
                    self.cluster.report(changed, PodReport(ending=aborted("deleted"), over=True))
                elif changed.id and changed.allocation.expires_from is None and self.making_pods:
                    self.cluster.report(changed, PodReport())
            self.schedule()

    def schedule(self):
        run(itertools.islice(self.cluster.schedule(), self.steps))

    def do(self, command, *arguments, **options):
        if inspect.isgenerator(steps := getattr(self.cluster, command)(*arguments, **options)):
            run(steps)
        self.settle()

    def capacity(self, **amounts):
        self.do("set_capacity", Resource(amounts))

    def queue(self, name, masters=10, percent=100, memory=None, guarantee=0, **configuration):
        maximum = Resource(memory=memory) if memory else Resource()
        promise = {"guarantee" if isinstance(guarantee, Resource) else "guarantee_percent": guarantee}
        self.queues[name] = QueueConfiguration(masters, percent, maximum, **promise, **configuration)
        self.do("set_queues", self.queues)
        return self.cluster.tree[name]

    def node(self, name, memory=1000, rack="/default-rack", state=NodeState.RUNNING, **fields):
        size = Resource(fields.pop("extended", {}), memory=memory, vcores=100)
        self.nodes[name] = Node(name, rack, state, size, **fields)
        self.cluster.node_monitor.observe(self.nodes[name], size)
        self.do("review_nodes")

    def delete_node(self, name):
        if self.nodes.pop(name, None):
            self.cluster.node_monitor.observe_deletion(name)
        self.do("review_nodes")

    def place(self, *applications):
        """Does what kube-scheduler would: runs each granted container on the first node that has capacity for it."""
        capacity = self.cluster.capacity
        for container in [each for application in applications for each in application.containers.starting]:
            hosts = [host for host in capacity.admitting(container.request.placement) if not host.lacks(container.size)]
            if hosts and not container.node:
                self.report(container, node=hosts[0].node.name, phase=Phase.RUNNING, started_at=self.now)
            elif not container.node:
                self.report(container, node=None, obstacle="its pod is unschedulable", cause=WaitCause.NO_NODE)

    def submit(
        self, *, master=None, count=None, retries=0, memory=100, vcores=1, queue="default", refusal="", **fields
    ):
        size, gang = Resource(fields.pop("extended", {}), memory=memory, vcores=vcores), fields.pop("gang", False)
        group = Group("work", count, retries, size, fields.pop("placement", ANYWHERE), gang)
        context = {"max_attempts": 2 if master else 1} | take_fields(fields, SubmissionContext)
        timeouts = take_fields(fields, Timeouts)
        application = Application(
            str(next(self._keys)),
            self.cluster.ids.new(),
            queue,
            self.now,
            Profile(
                user=fields.pop("user", ""), user_name=fields.pop("user_name", ""), type=fields.pop("type", "YARN")
            ),
            context=SubmissionContext(master and Resource(memory=master, vcores=1), **context),
            timeouts=Timeouts(**timeouts),
            groups={"work": group} if count else {},
            **fields,
        )
        self.do("submit", application, refusal)
        return application

    def update(self, application, **changes):
        counts = {name: group.count for name, group in application.groups.items()}
        timeouts = application.timeouts
        fields = {
            "priority": application.priority,
            "lifetime": timeouts.lifetime,
            "time_to_live": timeouts.time_to_live,
        }
        self.do("update", application, **{"counts": counts, **fields, **changes})

    def request(self, application, memory=100, attempt=None, priority=0, **extended):
        size = Resource(extended, memory=memory, vcores=1)
        container = Container(application, size, attempt or application.attempt_number, request=Request(priority))
        container.in_store.exists = True
        self.do("request", container)
        return container

    def report(self, container, **fields):
        self.do("report", container, dataclasses.replace(PodReport(node="node-a"), **fields))
        return container

    def run(self, container):
        return self.report(container, phase=Phase.RUNNING, started_at=self.now)

    def end(self, container, exit_status):
        self.report(container, phase=Phase.RUNNING, ending=Ending(exit_status, "It ended."), over=True)

    def granted(self, application):
        return [each for each in application.containers.live if each.id]

    def counts(self, *applications):
        return [len(self.granted(each)) for each in applications]

    def wait(self, seconds):
        self.now += seconds
        self.do("tick")

    def rounds(self, count=1):
        for _ in range(count):
            self.wait(ROUND_SECONDS)


@pytest.fixture
def story():
    return Story()


@pytest.fixture
def racked():
    """A cluster whose capacity is its nodes'."""
    story = Story(fixed=False)
    story.node("node-a", rack="/east")
    story.node("node-b", rack="/west")
    return story
