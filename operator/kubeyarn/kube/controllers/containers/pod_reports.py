"""Reports each change of a container's pod to the core."""

import time
from dataclasses import dataclass, field

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Reuse
from kubeyarn.core.records.endings import aborted
from kubeyarn.core.steps import Steps, for_each
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.warm_pools import WarmPools
from kubeyarn.kube.client.metadata import container_owners, has_finalizer, id_label, is_warm, key_of, uid_of
from kubeyarn.kube.controllers.containers.resizes import PodResizes
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.pods import outcomes
from kubeyarn.kube.pods.agent_outcomes import has_live_agent, read_agent_pod, read_container, without_sidecars
from kubeyarn.kube.tracked import Index, TrackedContainer

LATE = aborted("Its pod was made under another id, by an operator that had lost its Lease.")


@dataclass(eq=False)
class PodReports:
    """The event handler for pods. pods/outcomes.py does the reading, and pod_writes.py has the writes."""

    cluster: Cluster
    informers: Informers
    index: Index
    work: WorkQueues
    pools: WarmPools
    resizes: PodResizes
    _unsteady: set[TrackedContainer] = field(default_factory=set)  # Time alone can change how their pods read.

    def on_change(self, old: Json | None, new: Json | None) -> None:
        key = key_of(new or old or {})
        if old and is_warm(old) and not (new and is_warm(new)):
            self.pools.notify()
        if (tracked := self.index.by_pod.get(key)) is None:
            if not (new and self.informers.has_owner(new)):
                self.work.orphan_pods.add(key)
            return
        self.report(tracked)
        for owner in container_owners(old or {"metadata": {}}):  # One that ran in it earlier waits to be replaced.
            if (earlier := self.index.by_uid.get(owner["uid"])) and earlier is not tracked:
                self.work.containers.add(earlier.container)
        if new is None or tracked.container.ending or not has_finalizer(new) or uid_of(new) != tracked.pod_uid:
            self.work.containers.add(tracked.container)

    def tick(self) -> Steps[None]:
        return for_each(self._unsteady, self.report)

    def report(self, tracked: TrackedContainer) -> None:
        """Reads the container's pod as the informer has it now, and tells the core."""
        container, now = tracked.container, time.time()
        if tracked.pod_uid is None and (named := self.informers.pods.objects.get(tracked.pod_key)):
            tracked.pod_uid = uid_of(named)
            if id_label(named) not in ("", str(container.id)):
                self.cluster.stop(container, LATE)
            self.work.containers.add(container)
        self._unsteady.discard(tracked)
        pod, is_cut_off = self.informers.pod_of(tracked), self.cluster.node_monitor.is_cut_off(container)
        if container.ending:
            return self._follow_idle_pod(tracked, pod)
        if pod is None:
            return None
        if container.has_agent:
            report = read_container(pod, container, now, is_cut_off=is_cut_off)
        else:
            report = outcomes.read_pod(pod, now, is_cut_off=is_cut_off)
        warnings, grace = self.informers.warnings.about(pod), self.cluster.settings.start_grace
        report = outcomes.with_warnings(report, pod, warnings, now, grace)
        if report.ending and report.over and container.pod.serves_shuffle:
            self._follow_idle_pod(tracked, pod)  # The pod is counted first, so that its capacity never seems free.
        self.cluster.report(container, report)
        self.resizes.follow(tracked)
        if not outcomes.is_steady(pod):
            self._unsteady.add(tracked)
        return None

    def _follow_idle_pod(self, tracked: TrackedContainer, pod: Json | None) -> None:
        """Has a pod counted while `main`, a sidecar or a shuffle service runs there after its last container's end."""
        container, idle_pods = tracked.container, self.cluster.idle_pods
        if not (container.pod.node_id and self.index.has_pod(tracked)):
            return
        pod = without_sidecars(pod) if pod and container.pod.serves_shuffle else pod
        is_running = pod is not None and not outcomes.is_terminal(pod)
        report = read_agent_pod(pod, time.time(), started=True) if pod and is_running else outcomes.VANISHED
        node = self.cluster.node_monitor.nodes.get(container.node or "")
        is_serving = container.pod.serves_shuffle and pod is not None and has_live_agent(pod)
        # No kubelet will say that a pod on a node that has gone has ended.
        if (report.over and not is_serving) or (node and node.is_gone):
            idle_pods.gone(container)
            return
        if report.over:
            idle_pods.main_ended(container)
        # It was idle when the operator before this one ended, or its `main` has ended with the container.
        if container.pod.reuse is Reuse.NONE:
            idle_pods.keep(container, is_clean=False)
        if report.ending and not report.over:
            idle_pods.retire(container)
            self._unsteady.add(tracked)
        self.resizes.follow_shrinking(tracked)
