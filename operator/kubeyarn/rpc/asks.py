"""Validates resource requests (asks), and works out the largest one that a queue grants (ALLOC-6 to ALLOC-8)."""

from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec, Submissions
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.lifecycle import blacklists
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import SchedulerRequestKey
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.registration import AllocateRequest, LocalityRequest, ResourceRequest
from kubeyarn.core.queues import queue_placement, sizes
from kubeyarn.core.records.resources import Resource
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.errors import InvalidLabelResourceRequest, InvalidResourceBlacklistRequest, InvalidResourceRequest
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.kube.backend.backend import Backend

# These bound what one master can make the operator keep.
MAX_REQUEST_KEYS, MAX_LOCALITY_ASKS, MAX_BLACKLIST, MAX_NAME = 2000, 100_000, blacklists.MAX_NAMES, 253
MAX_COUNT = 1_000_000
# These bound the work of one call, which runs on the event loop that all tenants share.
MAX_LIST_LENGTH, MAX_SIZES = 10_000, 100
_NOTHING = Resource(), Resource()


def check_kind(ask: records.Ask) -> None:
    """Refuses an ask that insists on an opportunistic container, or that has a node label on a host or a rack."""
    if ask.node_label_expression.strip() and ask.resource_name != convert.ANY_HOST:
        raise InvalidLabelResourceRequest("a node label goes only on the ask for *, and not on a host's or a rack's")
    execution = ask.execution_type_request
    if execution.enforce_execution_type and execution.execution_type == records.EXECUTION_OPPORTUNISTIC:
        raise InvalidResourceRequest("opportunistic containers are not supported; ask for guaranteed ones")


def resource_of(asked: records.Resource, most: Resource) -> Resource:
    """Reads the size that is asked for. In it, YARN's name for GPUs means the kind that the cluster has."""
    amounts, kinds = dict(convert.resource(asked)), convert.gpu_names(most.positive()) or [convert.USUAL_GPU]
    if convert.YARN_GPU in amounts and convert.YARN_GPU not in most:
        if len(kinds) > 1 or kinds[0] in amounts:
            raise InvalidResourceRequest(f"{convert.YARN_GPU} is ambiguous here; ask only for {' or '.join(kinds)}")
        amounts[kinds[0]] = amounts.pop(convert.YARN_GPU)
    return Resource(amounts)


def _check_call(request: calls.AllocateRequest) -> None:
    """Refuses an allocate call that is too large, uses scheduling requests, or blacklists every host."""
    blacklist = request.blacklist_request
    if request.scheduling_requests:
        raise InvalidResourceRequest("scheduling requests are not supported; send ordinary resource requests")
    for what, entries in (
        ("asks", request.ask),
        ("releases", request.release),
        ("updates", request.update_requests),
        ("additions to the blacklist", blacklist.blacklist_additions),
        ("removals from the blacklist", blacklist.blacklist_removals),
    ):
        if len(entries) > MAX_LIST_LENGTH:
            raise InvalidResourceRequest(f"one call may have at most {MAX_LIST_LENGTH} {what}")
    if convert.ANY_HOST in blacklist.blacklist_additions:
        raise InvalidResourceBlacklistRequest("Cannot add * to the blacklist: name hosts or racks")
    if any(
        len(name) > MAX_NAME for name in (*blacklist.blacklist_additions, *(ask.resource_name for ask in request.ask))
    ):
        raise InvalidResourceRequest(f"the name of a host or a rack may have at most {MAX_NAME} characters")


class Asks:
    """Checks asks against their queue's limits, and converts them to the core's requests."""

    def __init__(self, cluster: Cluster, backend: Backend) -> None:
        self._cluster = cluster
        self._backend = backend

    def queue(self, name: str) -> QueueSpec:
        return self._backend.queues.get(name) or QueueSpec()

    def submission_template(self, queue: str) -> Json | None:
        """Gives the pod template of applications that are submitted to this queue over RPC."""
        return (self.queue(queue).submissions or Submissions()).pod_template

    def maximum(self, queue: str | None, template: Json | None, use: NodeManagerUse | None = None) -> Resource:
        """Gives the largest container that may be asked for, allowing for the template's sidecars.

        `use` says which kinds of machine count. If it is None, the queue says, and with no queue both do.
        """
        settings, capacity, own = self._cluster.settings, self._cluster.capacity, self._cluster.tree.get(queue or "")
        use = use or (own.configuration.node_managers if own else NodeManagerUse.FALLBACK)
        sidecars = self._backend.with_sidecars(settings.max_container, template) - settings.max_container
        in_pod = sizes.maximum(settings, own, sidecars, capacity.largest_node, agent=settings.agent)
        if use is NodeManagerUse.NEVER or (use is not NodeManagerUse.ONLY and not capacity.node_managers):
            return in_pod
        without_pod = sizes.maximum(settings, own, Resource(), capacity.largest_node_manager, agent=Resource())
        return without_pod if use is NodeManagerUse.ONLY else in_pod.at_least(without_pod)

    def maximum_of(self, application: Application) -> Resource:
        template = self._backend.spec_of(application.key).pod_template
        return self.maximum(application.queue, template, self._cluster.scheduler.node_manager_use(application))

    def profiles(self, queue: str, most: Resource) -> records.ResourceProfiles | None:
        """Gives the queue's resource profiles with Hadoop's `minimum` and `maximum`, or None if it defines none."""
        if not (named := self.queue(queue).resource_profiles):
            return None
        profiles = {name: size.to_resource() for name, size in named.items()}
        profiles |= {"minimum": self._cluster.settings.min_container, "maximum": most}
        return records.ResourceProfiles(
            resource_profiles_map={name: convert.from_resource(size) for name, size in profiles.items()}
        )

    def size(self, asked: records.Resource, most: Resource, queue: str) -> Resource:
        """Gives the normalised size of an ask, or raises if the queue cannot grant it."""
        size = resource_of(asked, most)
        if refusal := sizes.refusal(size, most, queue):
            raise InvalidResourceRequest(f"Invalid resource request: {refusal}")
        return sizes.normalized(size, most, self._cluster.settings)

    def label(self, expression: str, queue: str) -> str:
        """Gives the one node label that an expression names, or raises if the queue cannot use it (ALLOC-10)."""
        label, cluster = expression.strip(), self._cluster
        if "&&" in label:
            raise InvalidLabelResourceRequest(f"{label[:200]!r} names more than one node label; name one")
        if refusal := queue_placement.label_refusal(
            cluster.tree.get(queue) or cluster.tree.root, label, cluster.capacity.labels
        ):
            raise InvalidLabelResourceRequest(f"Invalid resource request: {refusal}")
        return label

    def read(self, application: Application, request: calls.AllocateRequest) -> AllocateRequest:
        """Converts the asks and blacklist changes of an allocate call. One bad ask fails the whole call (ALLOC-7)."""
        assert application.registration is not None
        registration, blacklist = application.registration, request.blacklist_request
        _check_call(request)
        requests, localities = {}, []
        sized = self._sized(application, request) if request.ask else {}
        for ask in request.ask:
            key, count = SchedulerRequestKey(ask.priority.priority, ask.allocation_request_id), ask.num_containers
            if ask.resource_name != convert.ANY_HOST:
                localities.append(LocalityRequest(key, ask.resource_name, count, ask.relax_locality))
                continue
            size, charge = sized[ask.capability.SerializeToString()] if count else _NOTHING
            is_named = count and ask.HasField("node_label_expression")
            label = self.label(ask.node_label_expression, application.queue) if is_named else application.context.label
            requests[key] = ResourceRequest(key, count, size, charge, label, not ask.relax_locality)
        cancelled = {key for key, each in requests.items() if not each.count}
        if requests and len((registration.outstanding.keys() | requests.keys()) - cancelled) > MAX_REQUEST_KEYS:
            raise InvalidResourceRequest(f"at most {MAX_REQUEST_KEYS} pairs of priority and request id may wait")
        added = sum(each.count > 0 for each in localities)
        if added and added + sum(len(each.counts) for each in registration.localities.values()) > MAX_LOCALITY_ASKS:
            raise InvalidResourceRequest(f"at most {MAX_LOCALITY_ASKS} asks for hosts and racks may wait")
        additions, removals = list(blacklist.blacklist_additions), list(blacklist.blacklist_removals)
        kept = () if application.profile.type in blacklists.COUNTED_BY_NODE else registration.blacklist
        if additions and len({*kept, *additions}.difference(removals)) > MAX_BLACKLIST:
            raise InvalidResourceBlacklistRequest(f"a blacklist may have at most {MAX_BLACKLIST} names")
        return AllocateRequest(list(requests.values()), localities, additions, removals)

    def _sized(
        self, application: Application, request: calls.AllocateRequest
    ) -> dict[bytes, tuple[Resource, Resource]]:
        """Gives the normalised size and the queue's charge for each distinct capability, working each out once."""
        most = self.maximum_of(application)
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
                sized[key] = size, self._backend.charge_in(application, size)
        return sized
