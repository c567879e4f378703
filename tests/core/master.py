"""A master that speaks Hadoop's protocol, straight to the core."""

from kubeyarn.core.model.attempt import MasterInfo
from kubeyarn.core.model.container import AgentReport, SchedulerRequestKey
from kubeyarn.core.model.registration import AllocateRequest, LocalityRequest, ResourceRequest
from kubeyarn.core.records.endings import DELETED
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.resources import Resource

NODE = NodeId("10.0.0.1", 8041)
KEY = SchedulerRequestKey(0, 0)


class Master:
    pod_extra = Resource()  # What a pod costs beyond its container.

    def __init__(self, story, **fields):
        self.story, self.application = story, story.submit(speaks_hadoop=True, **fields)
        self.registers()

    def allocate(
        self, count=None, memory=100, *, vcores=1, places=None, closed=(), strict=False, release=(), **blacklist
    ):
        """`places` are counts by host or rack, and `closed` the racks that do not relax locality."""
        size = Resource(memory=memory, vcores=vcores)
        asks = [] if count is None else [ResourceRequest(KEY, count, size, size + self.pod_extra, is_strict=strict)]
        localities = [LocalityRequest(KEY, name, number, name not in closed) for name, number in (places or {}).items()]
        request = AllocateRequest(asks, localities, **blacklist)
        self.story.cluster.allocate(self.application, request, [each.id for each in release])
        allocation = self.story.cluster.respond(self.application)
        self.story.settle()
        return allocation

    def is_forgotten(self):
        """Does what a restart would: the usage stays as it was, and the asks are lost."""
        application = self.application
        application.in_store.pending_at_restart = application.registration.owed
        for container in [each for each in application.containers.live if not each.id]:
            self.story.cluster.stop(container, DELETED)
        application.attempt.registration = None
        self.story.do("resume", application)

    def registers(self):
        self.story.do("register", self.application, MasterInfo())

    @property
    def pods(self):
        return self.story.granted(self.application)

    def listens(self, *containers):
        for container in containers:
            self.story.do("agent_reported", container, AgentReport(NODE))

    def run(self, memory=100):
        self.allocate(1, memory)
        self.listens(self.story.report(self.pods[-1]))
        [container] = self.allocate().granted
        return self.story.run(container)


def next_grant(master, *arguments, **options):
    master.allocate(1, *arguments, **options)
    return master.pods[-1]
