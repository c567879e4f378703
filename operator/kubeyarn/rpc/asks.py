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
MAX_ROWS = 2000
MAX_COUNT = 1_000_000
# A call is worked through on the loop that all tenants share.
MAX_ENTRIES, MAX_SIZES = 10_000, 100
_NOTHING = Resource(), Resource()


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
        for what, entries in (
            ("asks", request.ask),
            ("releases", request.release),
            ("updates", request.update_requests),
        ):
            if len(entries) > MAX_ENTRIES:
                raise InvalidResourceRequest(f"one call may have at most {MAX_ENTRIES} {what}")
        if not request.ask:
            return []
        wants, sized = {}, self._sized(application, request)
        for ask in request.ask:
            if ask.resource_name == convert.ANY_HOST:
                grant = Grant(ask.priority.priority, ask.allocation_request_id)
                size, charge = sized[ask.capability.SerializeToString()] if ask.num_containers else _NOTHING
                wants[grant] = Want(grant, ask.num_containers, size, charge)
        assert application.registration is not None
        cancelled = {grant for grant, want in wants.items() if not want.count}
        if len((application.registration.rows.keys() | wants.keys()) - cancelled) > MAX_ROWS:
            raise InvalidResourceRequest(f"at most {MAX_ROWS} pairs of priority and request id may wait")
        return list(wants.values())

    def _sized(self, application: Application, request: AllocateRequest) -> dict[bytes, tuple[Resource, Resource]]:
        """The size and the charge of each capability that is asked for, worked out once."""
        template, most = self._store.spec_of(application.key).pod_template, self.maximum_of(application)
        sized: dict[bytes, tuple[Resource, Resource]] = {}
        for ask in request.ask:
            if not 0 <= ask.num_containers <= MAX_COUNT:
                raise InvalidResourceRequest(f"{ask.num_containers} containers is not a count from 0 to {MAX_COUNT}")
            if not ask.num_containers:
                continue  # The maximum can fall, and taking back an ask that once fitted must not fail.
            check_kind(ask)
            if (key := ask.capability.SerializeToString()) not in sized:
                if len(sized) == MAX_SIZES:
                    raise InvalidResourceRequest(f"one call may ask for at most {MAX_SIZES} different sizes")
                size = self.size(ask.capability, most, application.queue)
                sized[key] = size, self._store.charge(size, template) + self._cluster.limits.agent
        return sized
