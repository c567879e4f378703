"""Keeps the number of warm pods that each queue asks for.

Warm pods use only spare capacity. They are not charged to their queue, and they are deleted when they are in the way of
a real container.
"""

import asyncio
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from kubeyarn.api.application import HADOOP, ApplicationSpec, Inherited
from kubeyarn.api.launch import Launch
from kubeyarn.api.queue import QueueSpec, Submissions
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container, WaitCause
from kubeyarn.core.model.node import Node
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.spare_capacity import SpareCapacity
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import Pool, WarmPools
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError
from kubeyarn.kube.client.metadata import is_deleting, reference, uid_of
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.pods import affinity, builder
from kubeyarn.kube.pods.agent_outcomes import is_idle, read_agent_pod
from kubeyarn.kube.pods.cost import charge
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.kube.pods.reuse import container_dependency, is_resizable
from kubeyarn.kube.pods.warm import Blueprint, Shape, WarmPod
from kubeyarn.kube.tracked import Index

POLL_SECONDS = 0.25
MADE_AT_ONCE = 8
# A warm pod is replaced at this age, so that a moved image tag or an edited ConfigMap reaches the pool.
MAX_AGE_SECONDS = 3600
MAX_BACKOFF_SECONDS = 60
# After warm pods have given way, the pool makes none for this long, so that the pods that waited get the capacity.
YIELD_SECONDS = 15


@dataclass(eq=False)
class WarmPoolController:
    """Makes and deletes warm pods. warm_pods.py gives them to containers."""

    cluster: Cluster
    informers: Informers
    index: Index
    work: WorkQueues
    queues: QueueSpecs
    policies: Policies
    checks: AdmissionChecks
    pools: WarmPools
    namespaces: Sequence[str]
    # For each queue, this has the spec that was last seen, and its blueprint or the reason why it has none.
    _blueprints: dict[str, tuple[QueueSpec, Blueprint | None, str]] = field(default_factory=dict)
    # For each queue, this has what its status was last asked to show: ready pods, all pods, and any trouble.
    _shown: dict[str, tuple[int, int, str]] = field(default_factory=dict)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await asyncio.gather(*(self._make(name, warm) for name, warm in self._review()))

    def _review(self) -> list[tuple[str, WarmPod]]:
        """Drops the pods that must go, and gives the pods to make, each with the name of its queue."""
        pools = self.pools
        wanted = {name: spec for name, spec in self.queues.specs.items() if spec.warm_pods}
        for name in pools.keys() - wanted.keys():
            self._keep_only(pools.pop(name), 0)
            del self._blueprints[name], self._shown[name]
        if not wanted:
            return []
        stuck = [each for each in self.cluster.starting if each.obstacle and not (each.node or each.stopping)]
        spare, new = SpareCapacity(self.cluster.scheduler.tracker), []
        for name, spec in wanted.items():
            pool = pools.setdefault(name, Pool())
            new += [(name, each) for each in self._review_pool(name, spec, pool, spare, stuck)]
            if self._shown.get(name) != (shown := (pool.ready, len(pool.pods), pool.trouble)):
                self._shown[name] = shown
                self.work.queues.add(name)
        return new

    def _review_pool(
        self, name: str, spec: QueueSpec, pool: Pool, spare: SpareCapacity, stuck: list[Container]
    ) -> list[WarmPod]:
        """Gives the pods to make for one pool. `stuck` has the granted containers that are kept from getting a node."""
        assert spec.warm_pods is not None
        if name not in self._blueprints or self._blueprints[name][0] is not spec:
            self._blueprints[name] = spec, *self._blueprint_for(name, spec)
        _, blueprint, refusal = self._blueprints[name]
        queue = self.cluster.tree[name]
        if blueprint is None or not queue.is_leaf or queue_placement.state(queue) != "RUNNING":
            pool.trouble = refusal or "only a leaf queue that is RUNNING keeps warm pods"
            self._keep_only(pool, 0)
            return []
        for warm in list(pool.pods.values()):
            self._inspect(pool, warm, blueprint, stuck)
        shape = blueprint.shape
        cost = charge(blueprint.size, shape.template, self.policies.defaults_in(shape.namespace), has_agent=True)
        count = spare.take(name, blueprint.label, cost, spec.warm_pods.count)
        self._keep_only(pool, count)
        if pool.ready == count:
            pool.failures = 0
            is_whole = count == spec.warm_pods.count
            pool.trouble = "" if is_whole else "the queue or the cluster has no capacity left for more"
        if time.monotonic() < pool.not_before:
            return []
        stem = f"{name[:40].replace('.', '-').rstrip('-')}-warm"
        lacking = min(count - len(pool.pods), MADE_AT_ONCE - (len(pool.pods) - pool.ready))
        new = [WarmPod((shape.namespace, f"{stem}-{secrets.token_hex(5)}"), blueprint) for _ in range(lacking)]
        pool.pods |= {each.key: each for each in new}
        return new

    def _blueprint_for(self, name: str, spec: QueueSpec) -> tuple[Blueprint | None, str]:
        """Describes the pod that a submission over RPC would get in this queue, or says why it cannot be warm."""
        assert spec.warm_pods is not None
        launch = Launch(resources=spec.warm_pods.resources)
        template = (spec.submissions or Submissions()).pod_template
        submitted = ApplicationSpec(protocol=HADOOP, unmanaged=True, pod_template=template)
        if refusal := self.checks.launch_refusal(launch, submitted, name, Inherited()):
            return None, refusal
        if part := container_dependency(template):
            return None, f"spec.submissions.podTemplate has {part}, which needs a container from the pod's start"
        if not (homes := spec.homes(self.namespaces)):
            return None, "the queue names no namespace that is served; set its spec.submissions.namespace"
        image = self.checks.image_for(launch, submitted, name, Inherited()) or ""
        shape = Shape(homes[0], image, template or {}, spec.local_dir_size)
        label, size = spec.default_node_label or "", launch.resources.to_resource()
        return Blueprint(shape, label, size, is_resizable(shape.template)), ""

    def _is_in_the_way(self, warm: WarmPod, node: Node | None, stuck: list[Container]) -> bool:
        """Whether this pod may keep a container off its node or out of a quota, or from growing on its node."""
        for container in stuck:
            if node and self.cluster.scheduler.tracker.may_keep_off(container, node, warm.blueprint.size):
                return True
            tracked = self.index.containers.get(container)
            if tracked and tracked.owner.namespace == warm.key[0] and container.pod.cause is WaitCause.QUOTA:
                return True
        neighbours = self.cluster.capacity.host(node.name).containers if node else ()
        return any(each.resizing.current and each.is_resizing and each.resizing.current.message for each in neighbours)

    def _inspect(self, pool: Pool, warm: WarmPod, blueprint: Blueprint, stuck: list[Container]) -> None:
        """Drops a warm pod that has gone, is out of date, is in the way, or has failed."""
        age = time.monotonic() - warm.made_at
        pod = self.informers.pods.get(warm.key, warm.uid or "")
        is_old = age > min(MAX_AGE_SECONDS, time.time() - self.policies.changed_at)
        if pod is None or is_deleting(pod) or warm.blueprint != blueprint or is_old:
            return self._drop(pool, warm)
        node = self.cluster.nodes.get(name := pod["spec"].get("nodeName"))
        if name and (node is None or node.state is not NodeState.RUNNING):
            return self._fail(pool, warm, f"node {name} takes no containers")
        if self._is_in_the_way(warm, node, stuck):
            pool.trouble = "they have given way to containers that find no capacity"
            pool.rest(YIELD_SECONDS)
            return self._drop(pool, warm)
        if warm.is_ready and is_idle(pod):
            return None
        report = read_agent_pod(pod, time.time(), started=False)
        if report.ending or not is_idle(pod) or age > self.cluster.settings.allocation_expiry:
            why = report.ending.diagnostics if report.ending else report.obstacle
            self._fail(pool, warm, why or "its agent did not call, or is too old to wait; see hadoop.agentImage")
        elif report.obstacle:
            pool.trouble = f"a warm pod waits: {report.obstacle}"
        return None

    async def _make(self, name: str, warm: WarmPod) -> None:
        informer = self.informers.pods
        queue = self.informers.queues.objects.get((None, name))
        owners = [reference(kinds.QUEUE, name, uid_of(queue))] if queue else []
        pod = builder.blank(warm, name, owners, self.policies.defaults_in(warm.key[0]), affinity.Nodes.of(self.cluster))
        try:
            await self.informers.admitted.complete(pod)
            body = await informer.client.create(kinds.POD, pod)
        except FAILURES as error:
            self._fail(self.pools[name], warm, quote(error.message) if isinstance(error, ApiError) else repr(error))
        else:
            warm.uid = uid_of(body)
            informer.take(body)

    def _fail(self, pool: Pool, warm: WarmPod, why: str) -> None:
        """Drops a pod that has failed, and makes its pool back off before it makes another."""
        pool.failures, pool.trouble = pool.failures + 1, "a warm pod failed: " + why.partition("\n")[0]
        pool.rest(min(2 ** min(pool.failures, 10) / 4, MAX_BACKOFF_SECONDS))
        self._drop(pool, warm)

    def _keep_only(self, pool: Pool, count: int) -> None:
        """Drops all but `count` pods, and keeps the ready ones by preference."""
        for warm in sorted(pool.pods.values(), key=lambda each: not each.is_ready)[count:]:
            self._drop(pool, warm)

    def _drop(self, pool: Pool, warm: WarmPod) -> None:
        """Takes a pod out of its pool. It is then an orphan, and orphan_pods.py deletes it."""
        del pool.pods[warm.key]
        self.work.orphan_pods.add(warm.key)
