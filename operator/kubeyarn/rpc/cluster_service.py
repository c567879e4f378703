"""The client protocol's methods about the cluster: new ids, nodes, queues and kinds of resource."""

from collections import Counter

from kubeyarn.api.values import INT32_MAX
from kubeyarn.core.application import Application
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.resources import MEMORY, VCORES, Resource
from kubeyarn.core.states import ApplicationState, NodeState
from kubeyarn.hadoop import convert, protocols
from kubeyarn.hadoop.errors import FeatureNotEnabled, YarnError
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.rpc import reports
from kubeyarn.rpc.asks import Asks
from kubeyarn.rpc.callers import NARROW, Caller, Callers
from kubeyarn.rpc.client_service import ClientService
from kubeyarn.rpc.submitting import ROOT, Submitting, queue_name

_LIVE = (records.APPLICATION_ACCEPTED, records.APPLICATION_RUNNING)


class ClusterService:
    def __init__(
        self, cluster: Cluster, callers: Callers, asks: Asks, submitting: Submitting, applications: ClientService
    ) -> None:
        self._cluster = cluster
        self._callers = callers
        self._asks = asks
        self._submitting = submitting
        self._applications = applications
        callers.offer(protocols.NEW_APPLICATION, self._new_application)
        callers.offer(protocols.METRICS, self._metrics)
        callers.offer(protocols.NODES, self._nodes)
        callers.offer(protocols.QUEUE, self._queue)
        callers.offer(protocols.QUEUE_RIGHTS, self._queue_rights)
        callers.offer(protocols.RESOURCE_TYPES, self._resource_types)
        callers.offer(protocols.PROFILES, self._profiles)
        callers.offer(protocols.PROFILE, self._profile)

    @property
    def _queues(self) -> list[str]:
        return sorted(name for name, queue in self._cluster.scheduler.queues.items() if queue.limits)

    @property
    def _maximum(self) -> Resource:
        """Of the cluster, since no queue is named yet."""
        return self._asks.maximum(ROOT, None)

    async def _new_application(self, caller: Caller, _: calls.Empty) -> calls.NewApplicationAnswer:
        if caller.master_of:
            raise YarnError(NARROW)
        return calls.NewApplicationAnswer(
            application_id=convert.from_application_id(self._cluster.new_application_id()),
            maximum_capability=convert.from_resource(self._maximum),
        )

    async def _metrics(self, caller: Caller, _: calls.Empty) -> calls.MetricsAnswer:
        count = Counter(node.state for node in self._cluster.nodes.values())
        metrics = records.ClusterMetrics(
            num_node_managers=count.total() - count[NodeState.LOST],
            num_active_nms=count[NodeState.RUNNING],
            num_unhealthy_nms=count[NodeState.UNHEALTHY],
            num_decommissioning_nms=count[NodeState.DECOMMISSIONING],
            num_decommissioned_nms=count[NodeState.DECOMMISSIONED],
            num_lost_nms=count[NodeState.LOST],
        )
        return calls.MetricsAnswer(cluster_metrics=metrics)

    async def _nodes(self, caller: Caller, request: calls.NodesRequest) -> calls.NodesAnswer:
        every = (reports.node(node, self._cluster) for node in self._cluster.nodes.values())
        wanted = set(request.node_states)
        return calls.NodesAnswer(node_reports=[each for each in every if not wanted or each.node_state in wanted])

    async def _queue(self, caller: Caller, request: calls.QueueRequest) -> calls.QueueAnswer:
        name = queue_name(request.queue_name)
        if name != ROOT and name not in self._queues:
            return calls.QueueAnswer()  # As on Hadoop, whose clients then say that there is no such queue.
        info = self._info(name)
        if name == ROOT and request.include_child_queues:
            info.child_queues.extend(map(self._info, self._queues))
        if request.include_applications:
            wanted = calls.ApplicationsRequest(
                queues=[] if name == ROOT else [name],
                application_states=_LIVE,
                scope=calls.ApplicationsRequest.SCOPE_VIEWABLE,
            )
            info.applications.extend(await self._applications.search(caller, wanted))
        return calls.QueueAnswer(queue_info=info)

    def _info(self, name: str) -> records.QueueInfo:
        scheduler, is_root = self._cluster.scheduler, name == ROOT
        most = scheduler.capacity if is_root else scheduler.queues[name].maximum(scheduler.capacity)
        used = scheduler.used if is_root else scheduler.queues[name].used
        left = (most - used) if is_root else scheduler.headroom(name)
        members = [each for each in self._cluster.by_id.values() if is_root or each.queue == name]
        # A queue has no guarantee, so its capacity is its maximum.
        share = min((most.get(each, 0) / amount for each, amount in scheduler.capacity.items() if amount), default=1)
        return records.QueueInfo(
            queue_name=name,
            queue_path=ROOT if is_root else f"{ROOT}.{name}",
            capacity=share,
            maximum_capacity=share,
            current_capacity=reports.percent(used, most) / 100,
            state=records.QueueInfo.STATE_RUNNING,
            queue_statistics=_statistics(members, used, left),
            preemption_disabled=True,
            intra_queue_preemption_disabled=True,
            weight=-1,
            max_parallel_apps=INT32_MAX,
            scheduler_type="CapacityScheduler",  # `yarn queue` chooses by this which fields to print.
        )

    async def _queue_rights(self, caller: Caller, _: calls.Empty) -> calls.QueueRightsAnswer:
        admin = [records.QueueRights.RIGHT_ADMINISTER_QUEUE] if self._callers.is_admin(caller) else []
        rights = [records.QueueRights(queue_name=ROOT, user_acls=admin)]
        for name in self._queues:
            allowed = [await self._callers.may_submit(caller, each) for each in self._submitting.namespaces_of(name)]
            submit = [records.QueueRights.RIGHT_SUBMIT_APPLICATIONS] if any(allowed) else []
            rights.append(records.QueueRights(queue_name=name, user_acls=[*submit, *admin]))
        return calls.QueueRightsAnswer(queue_user_acls=rights)

    async def _resource_types(self, caller: Caller, _: calls.Empty) -> calls.ResourceTypesAnswer:
        return calls.ResourceTypesAnswer(resource_type_info=convert.resource_types(self._maximum))

    async def _profiles(self, caller: Caller, _: calls.Empty) -> calls.ProfilesAnswer:
        """The call names no queue, so it gets those of them all."""
        answer, most = calls.ProfilesAnswer(), self._maximum
        for name in self._queues:
            if profiles := self._asks.profiles(name, most):
                answer.resource_profiles.MergeFrom(profiles)
        if not answer.HasField("resource_profiles"):
            raise FeatureNotEnabled("no queue has resource profiles; set spec.resourceProfiles on one")
        return answer

    async def _profile(self, caller: Caller, request: calls.ProfileRequest) -> calls.ProfileAnswer:
        profiles = (await self._profiles(caller, calls.Empty())).resource_profiles.resource_profiles_map
        if request.profile not in profiles:
            raise YarnError(f"there is no resource profile {request.profile[:200]!r}")
        return calls.ProfileAnswer(resources=profiles[request.profile])


def _pending(application: Application) -> Resource:
    rows = application.registration.rows.values() if application.registration else ()
    parts = [each.size for each in application.live if each.id is None]
    parts += [row.want.charge.times(row.count - len(row.coming)) for row in rows]
    parts += [group.size.times(group.idle) for group in application.groups.values()]
    return sum(parts, Resource())


def _statistics(applications: list[Application], used: Resource, left: Resource) -> records.QueueStatistics:
    """The counts of ended applications are of those that still exist."""
    count = Counter(each.state for each in applications)
    live = [each for each in applications if not each.ended]
    pending = sum(map(_pending, live), Resource())
    return records.QueueStatistics(
        num_apps_submitted=len(applications),
        num_apps_running=count[ApplicationState.RUNNING],
        num_apps_pending=count[ApplicationState.ACCEPTED],
        num_apps_completed=count[ApplicationState.FINISHED],
        num_apps_killed=count[ApplicationState.KILLED],
        num_apps_failed=count[ApplicationState.FAILED],
        num_active_users=len({each.profile.user for each in live if each.pending}),
        available_memory_mb=max(left.get(MEMORY, 0), 0),
        allocated_memory_mb=used.get(MEMORY, 0),
        pending_memory_mb=pending.get(MEMORY, 0),
        reserved_memory_mb=0,
        available_vcores=max(left.get(VCORES, 0), 0),
        allocated_vcores=used.get(VCORES, 0),
        pending_vcores=pending.get(VCORES, 0),
        reserved_vcores=0,
        allocated_containers=sum(len(each.by_id) for each in applications),
        pending_containers=sum(each.pending for each in live),
        reserved_containers=0,
    )
