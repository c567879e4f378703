"""Checks what is asked for, and says what a queue can give (ALLOC-6 to ALLOC-8)."""

from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec, Submissions
from kubeyarn.core import sizes
from kubeyarn.core.application import Application
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.container import Grant
from kubeyarn.core.registration import Want
from kubeyarn.core.resources import Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidLabelResourceRequest, InvalidResourceBlacklistRequest, InvalidResourceRequest
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.proto.calls_pb2 import AllocateRequest
from kubeyarn.rpc.store import Store

# Each row is looked at in every pass of the scheduler.
MAX_ROWS = 10_000
MAX_COUNT = 1_000_000


def check_kind(ask: records.Ask) -> None:
    """Hosts and racks are preferences, which need not be met. What would have to be met is refused."""
    if ask.node_label_expression.strip():
        raise InvalidLabelResourceRequest("node labels are not supported; use a nodeSelector in the pod template")
    if not ask.relax_locality:
        raise InvalidResourceRequest("strict locality is not supported over RPC; leave relaxLocality true")
    execution = ask.execution_type_request
    if execution.enforce_execution_type and execution.execution_type == records.EXECUTION_OPPORTUNISTIC:
        raise InvalidResourceRequest("opportunistic containers are not supported; ask for guaranteed ones")


class Asks:
    def __init__(self, cluster: Cluster, store: Store) -> None:
        self._cluster = cluster
        self._store = store

    def queue(self, name: str) -> QueueSpec:
        return self._store.queues.get(name) or QueueSpec()

    def submission_template(self, queue: str) -> Json | None:
        return (self.queue(queue).submissions or Submissions()).pod_template

    def maximum(self, queue: str, template: Json | None) -> Resource:
        limits, most = self._cluster.limits, self._cluster.limits.max_container
        sidecars = self._store.charge(most, template) - most
        return sizes.maximum(limits, self.queue(queue).to_limits(), sidecars, self._cluster.largest_node)

    def maximum_of(self, application: Application) -> Resource:
        return self.maximum(application.queue, self._store.spec_of(application.key).pod_template)

    def profiles(self, queue: str, most: Resource) -> records.ResourceProfiles | None:
        if not (named := self.queue(queue).resource_profiles):
            return None
        profiles = {name: size.to_resource() for name, size in named.items()}
        profiles |= {"minimum": self._cluster.limits.min_container, "maximum": most}
        return records.ResourceProfiles(
            resource_profiles_map={name: convert.from_resource(size) for name, size in profiles.items()}
        )

    def size(self, asked: records.Resource, most: Resource, queue: str) -> Resource:
        size = convert.resource(asked)
        if refusal := sizes.refusal(size, most, queue):
            raise InvalidResourceRequest(f"Invalid resource request: {refusal}")
        return sizes.normalized(size, most, self._cluster.limits)

    def wants(self, application: Application, request: AllocateRequest) -> list[Want]:
        """All of them or none: one bad ask fails the call, and nothing of it is applied (ALLOC-7)."""
        if request.scheduling_requests:
            raise InvalidResourceRequest("scheduling requests are not supported; send ordinary resource requests")
        if request.blacklist_request.blacklist_additions:
            raise InvalidResourceBlacklistRequest("blacklists are not supported; turn off the master's node exclusion")
        if not request.ask:
            return []
        assert application.registration is not None
        template, most = self._store.spec_of(application.key).pod_template, self.maximum_of(application)
        wants: dict[Grant, Want] = {}
        charges: dict[Resource, Resource] = {}
        for ask in request.ask:
            if not 0 <= ask.num_containers <= MAX_COUNT:
                raise InvalidResourceRequest(f"{ask.num_containers} containers is not a count from 0 to {MAX_COUNT}")
            # The maximum can fall, and taking back an ask that once fitted must not fail.
            size = Resource()
            if ask.num_containers:
                check_kind(ask)
                size = self.size(ask.capability, most, application.queue)
            if ask.resource_name == convert.ANY_HOST:
                if size and size not in charges:
                    charges[size] = self._store.charge(size, template) + self._cluster.limits.agent
                grant = Grant(ask.priority.priority, ask.allocation_request_id)
                wants[grant] = Want(grant, ask.num_containers, size, charges.get(size, size))
            if len(wants) > MAX_ROWS:
                break
        cancelled = {grant for grant, want in wants.items() if not want.count}
        if len(wants) > MAX_ROWS or len((application.registration.rows.keys() | wants.keys()) - cancelled) > MAX_ROWS:
            raise InvalidResourceRequest(f"at most {MAX_ROWS} pairs of priority and request id may be sent, or wait")
        return list(wants.values())
