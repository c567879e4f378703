"""Implements the client protocol's methods about the cluster: new ids, nodes, labels and resource types."""

from collections import Counter, defaultdict

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.node import DEFAULT_RACK, Node
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.resources import VCORES, Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.hadoop import convert, reports
from kubeyarn.hadoop.errors import FeatureNotEnabled, YarnError
from kubeyarn.hadoop.ipc import protocols
from kubeyarn.hadoop.proto import calls_pb2 as calls
from kubeyarn.hadoop.proto import records_pb2 as records
from kubeyarn.hadoop.security.caller import Caller
from kubeyarn.kube.backend.backend import Backend
from kubeyarn.rpc.asks import Asks
from kubeyarn.rpc.security.callers import NARROW, Callers
from kubeyarn.slices import paced


class ClusterService:
    """Answers the calls that are about no particular application or queue."""

    def __init__(self, cluster: Cluster, backend: Backend, callers: Callers, asks: Asks) -> None:
        self._backend = backend
        self._cluster = cluster
        self._asks = asks
        callers.offer(protocols.NEW_APPLICATION, self._new_application)
        callers.offer(protocols.METRICS, self._metrics)
        callers.offer(protocols.NODES, self._nodes)
        callers.offer(protocols.LABELS, self._labels)
        callers.offer(protocols.NODE_LABELS, self._node_labels)
        callers.offer(protocols.LABELLED_NODES, self._labelled_nodes)
        callers.offer(protocols.RESOURCE_TYPES, self._resource_types)
        callers.offer(protocols.PROFILES, self._profiles)
        callers.offer(protocols.PROFILE, self._profile)

    @property
    def _labelled(self) -> list[Node]:
        return [node for node in self._cluster.nodes.values() if node.label and not node.is_gone]

    @property
    def _maximum(self) -> Resource:
        """The largest container in the cluster as a whole, since these calls name no queue."""
        return self._asks.maximum(None, None)

    async def _new_application(self, caller: Caller, _: calls.Empty) -> calls.NewApplicationAnswer:
        if caller.master_of:
            raise YarnError(NARROW)
        return calls.NewApplicationAnswer(
            application_id=convert.from_application_id(await self._backend.new_id(caller.user)),
            maximum_capability=convert.from_resource(self._maximum),
        )

    async def _metrics(self, caller: Caller, _: calls.Empty) -> calls.MetricsAnswer:
        count = Counter(node.state for node in self._cluster.nodes.values())
        metrics = records.ClusterMetrics(
            num_node_managers=count[NodeState.RUNNING] + count[NodeState.UNHEALTHY] + count[NodeState.DECOMMISSIONING],
            num_active_nms=count[NodeState.RUNNING],
            num_unhealthy_nms=count[NodeState.UNHEALTHY],
            num_decommissioning_nms=count[NodeState.DECOMMISSIONING],
            num_decommissioned_nms=count[NodeState.DECOMMISSIONED],
            num_lost_nms=count[NodeState.LOST],
            num_shutdown_nms=count[NodeState.SHUTDOWN],
        )
        return calls.MetricsAnswer(cluster_metrics=metrics)

    async def _nodes(self, caller: Caller, request: calls.NodesRequest) -> calls.NodesAnswer:
        every = [reports.node(node, self._cluster) async for node in paced(list(self._cluster.nodes.values()))]
        wanted = set(request.node_states)
        every += self._node_to_come()
        return calls.NodesAnswer(node_reports=[each for each in every if not wanted or each.node_state in wanted])

    def _node_to_come(self) -> list[records.NodeReport]:
        """Stands in for the autoscaler's next node, while no node is as large as a container may be.

        Flink refuses to submit a job whose containers have more vcores than any node in this list.
        """
        capacity, most = self._cluster.capacity, self._maximum
        sizes = (each.node.capability for each in capacity.usable.values() if each.node)
        if not capacity.ceiling or any(each.of(VCORES) >= most.of(VCORES) for each in sizes):
            return []
        node_id = NodeId("autoscaler", 0)
        report = records.NodeReport(
            node_id=convert.from_node_id(node_id),
            http_address=str(node_id),
            rack_name=DEFAULT_RACK,
            used=convert.from_resource(Resource()),
            capability=convert.from_resource(most),
            node_state=convert.NODE_STATES[NodeState.RUNNING],
            health_report="This is not a node. It stands for those that the autoscaler may add.",
        )
        return [report]

    async def _labels(self, caller: Caller, _: calls.Empty) -> calls.LabelsAnswer:
        return calls.LabelsAnswer(
            node_labels=[records.NodeLabel(name=name) for name in sorted(self._cluster.capacity.labels)]
        )

    async def _node_labels(self, caller: Caller, _: calls.Empty) -> calls.NodeLabelsAnswer:
        answer = calls.NodeLabelsAnswer()
        for node in self._labelled:
            answer.node_to_labels.add(node_id=convert.from_node_id(reports.node_id(node)), node_labels=[node.label])
        return answer

    async def _labelled_nodes(self, caller: Caller, request: calls.LabelledNodesRequest) -> calls.LabelledNodesAnswer:
        wanted, found = set(request.node_labels), defaultdict(list)
        for node in self._labelled:
            if not wanted or node.label in wanted:
                found[node.label].append(convert.from_node_id(reports.node_id(node)))
        entries = (calls.LabelledNodesAnswer.Entry(node_labels=label, node_id=ids) for label, ids in found.items())
        return calls.LabelledNodesAnswer(labels_to_nodes=entries)

    async def _resource_types(self, caller: Caller, _: calls.Empty) -> calls.ResourceTypesAnswer:
        return calls.ResourceTypesAnswer(resource_type_info=convert.resource_types(convert.in_full(self._maximum)))

    async def _profiles(self, caller: Caller, _: calls.Empty) -> calls.ProfilesAnswer:
        """Merges the resource profiles of all queues, since the call names none."""
        answer, most = calls.ProfilesAnswer(), self._maximum
        for name in sorted(queue.name for queue in self._cluster.tree):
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
