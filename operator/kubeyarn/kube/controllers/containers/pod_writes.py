"""The writes to a container's pod. The container's controller has stored the reason for each before it calls here."""

import re
import time
from dataclasses import dataclass
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import Container, PodReport, Reuse, WaitCause
from kubeyarn.core.records.endings import invalid
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import Pool, WarmPools
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, REQUEST_SECONDS, ApiError, may_still_happen
from kubeyarn.kube.client.event_recorder import Event, EventRecorder
from kubeyarn.kube.client.metadata import (
    finalizers_with_ours,
    has_finalizer,
    is_deleting,
    is_warm,
    labels_of,
    owner_uid,
    pod_name,
)
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.containers.consoles import Consoles
from kubeyarn.kube.controllers.containers.events import post_event
from kubeyarn.kube.controllers.containers.resizes import PodResizes
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.pods import affinity, builder, outcomes
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.kube.pods.reuse import has_own_stop
from kubeyarn.kube.tracked import Index, TrackedContainer

# A pool of warm pods does not try again for this long what Kubernetes has refused.
REFUSAL_SECONDS = 600
# Someone is likely to be mending these refusals: a missing service account, or a right that the operator lacks.
_TRANSIENT = re.compile("error looking up service account|cannot create resource")
# An agent gets this long to end its idle pod, and this much more than the grace period to stop its container.
AGENT_SECONDS = 10


def _wait_for_agent(container: Container, seconds: float) -> None:
    """Raises Later until its agent has had this long to do what it was asked. The pod is deleted only after that."""
    if (left := (container.pod.agent_asked_at or 0) + seconds - time.time()) > 0:
        raise Later(min(left, seconds))


@dataclass(eq=False)
class PodWrites:
    """Makes, adopts, stops and lets go of pods."""

    cluster: Cluster
    informers: Informers
    index: Index
    work: WorkQueues
    queues: QueueSpecs
    policies: Policies
    checks: AdmissionChecks
    pools: WarmPools
    events: EventRecorder
    resizes: PodResizes
    consoles: Consoles

    async def ensure(self, tracked: TrackedContainer) -> None:
        """Sees that a granted container has its pod. One whose recorded pod has gone ends, and never gets another."""
        pod = await self._find(tracked)
        if tracked.container.stopping or tracked.container.ending:
            return
        if pod is None and tracked.pod_uid is not None:
            self.cluster.report(tracked.container, outcomes.VANISHED)
        elif tracked.container.pod.delays:
            return  # The core marks it as changed once enough idle pods have left.
        elif pod is None:
            await self._create(tracked)
        elif tracked.container.pod.needs_resize:
            await self.resizes.fit_idle_pod(tracked, pod)
        elif not tracked.container.pod.previous:
            await (self._adopt if is_warm(pod) else self._set_metadata)(tracked, pod)

    async def stop(self, tracked: TrackedContainer) -> None:
        """Deletes the pod of a container that is being stopped, unless its agent can stop it and keep the pod."""
        container, pod = tracked.container, await self._find(tracked)
        if pod is None:
            # If its capacity were given back now, a pod that came late would take its queue past the maximum.
            if tracked.pod_uid is None and (left := tracked.pod_may_come_until - time.monotonic()) > 0:
                raise Later(left)
            self.cluster.report(container, outcomes.VANISHED)
        elif not is_deleting(pod) and not container.ending:
            # Losing shuffle output is worse than passing over the template's way to stop.
            may_keep = container.pod.serves_shuffle or not has_own_stop(tracked.owner.spec.pod_template)
            if container.pod.is_kept_on_stop and may_keep:
                if container.pod.agent_asked_at is None:
                    self.cluster.ask_agent_to_stop(container)
                _wait_for_agent(container, self.policies.defaults_in(None).stop_grace_seconds + AGENT_SECONDS)
            self.consoles.before_deletion(tracked)
            try:
                await self.informers.pods.delete(pod)
            except ApiError as error:
                if error.is_refusal:
                    note = f"{container.id} could not be stopped: {quote(error.message)}"
                    post_event(self.events, tracked, Event("StopContainerError", note, warning=True))
                raise

    async def let_go(self, tracked: TrackedContainer) -> None:
        """Lifts the finalizer of an ended container's pod, which stays for `kubectl logs` if nothing in it runs."""
        container = tracked.container
        if container.pod.reuse is Reuse.IDLE or not self.index.has_pod(tracked):
            return
        # The pod is to be kept for as long as its last container is.
        if (pod := self.informers.pod_of(tracked)) and has_finalizer(pod) and self.informers.body_of(tracked):
            await self._take_over(tracked, pod)
        if container.pod.is_shrinking_or_shrunk:
            await self.resizes.shrink(tracked)
            return
        is_leaving = container.pod.reuse is Reuse.LEAVING
        if is_leaving and pod and not outcomes.has_exited(pod):
            _wait_for_agent(container, AGENT_SECONDS)
        # Neither an agent that never registered nor a sidecar can be told to exit, so such a pod has to be deleted.
        has_unknown_agent = container.has_agent and not container.pod.node_id
        is_done = outcomes.is_terminal if has_unknown_agent or is_leaving else outcomes.has_exited
        # An earlier operator's create can still take effect after its container has ended.
        if (pod := self.informers.pod_of(tracked)) and not is_deleting(pod) and not is_done(pod):
            self.consoles.before_deletion(tracked)
            await self.informers.pods.delete(pod)
        if (pod := self.informers.pod_of(tracked)) and has_finalizer(pod):
            await self.informers.pods.lift_finalizer(pod)

    async def remove(self, tracked: TrackedContainer) -> None:
        """Deletes the pod that was kept for an ended container, unless it has gone on to a later one."""
        if self.index.has_pod(tracked) and (pod := self.informers.pod_of(tracked)) and not is_deleting(pod):
            await self.informers.pods.delete(pod)

    def is_owner_needed(self, tracked: TrackedContainer) -> bool:
        """Whether an ended container's YarnContainer must stay for the sake of a pod that has outlived it.

        A restart would count an idle pod by it. And Kubernetes would delete the pod with the owner that it names.
        """
        pod = self.informers.pod_of(tracked)
        if pod is None or self.index.has_pod(tracked):
            return tracked.container.pod.is_idle
        return has_finalizer(pod) and owner_uid(pod, kinds.CONTAINER) == tracked.uid

    async def _find(self, tracked: TrackedContainer) -> Json | None:
        # That the watch has not shown a pod does not prove that there is none.
        if self.informers.pod_of(tracked) is None and tracked.pod_attempted:
            await self.informers.pods.refresh(tracked.pod_key)
        return self.informers.pod_of(tracked)

    async def _take_over(self, tracked: TrackedContainer, pod: Json) -> bool:
        """Gives the pod this container's labels and owner if it has an earlier one's, and says whether it had."""
        is_reused = tracked.container.pod.first_container is not None
        if not is_reused or is_deleting(pod) or owner_uid(pod, kinds.CONTAINER) == tracked.uid:
            return False
        await self.informers.pods.set_metadata(pod, builder.adoption(tracked, pod))
        return True

    async def _set_metadata(self, tracked: TrackedContainer, pod: Json) -> None:
        """Also puts back the labels that the watch needs, and the finalizer that an uninstall lifted."""
        metadata, labels = pod["metadata"], labels_of(tracked.container)
        if is_deleting(pod) or await self._take_over(tracked, pod):
            return
        if not (has_finalizer(pod) and labels.items() <= metadata.get("labels", {}).items()):
            await self.informers.pods.set_metadata(pod, {"labels": labels, "finalizers": finalizers_with_ours(pod)})

    async def _adopt(self, tracked: TrackedContainer, pod: Json) -> None:
        """Makes a warm pod the container's. Its agent learns of the container when the label goes, so that is last."""
        container = tracked.container
        pool, later = self.pools.get(container.application.queue, Pool()), time.monotonic() + REFUSAL_SECONDS
        is_sized = self.resizes.is_given(tracked, pod, container.capability)
        if not is_sized and (why := await self.resizes.set_size(tracked, pod, container.capability)):
            pool.exact_until = later
            self._do_without_warm_pod(tracked, why)
        elif (shrunk := self.informers.pod_of(tracked)) and not is_deleting(shrunk):
            try:
                await self.informers.pods.set_metadata(shrunk, builder.adoption(tracked, shrunk))
            except ApiError as error:
                if not error.is_refusal:
                    raise
                pool.closed_until = later
                self._do_without_warm_pod(tracked, quote(error.message))

    def _do_without_warm_pod(self, tracked: TrackedContainer, why: str) -> None:
        """The warm pod's agent has been told nothing, so the container can still get a pod of its own."""
        container = tracked.container
        assert tracked.uid is not None
        note = f"{container.id} gets a new pod, since Kubernetes refused to change a warm one: {why}"
        post_event(self.events, tracked, Event("WarmPodRefused", note, warning=True))
        if not (container.stopping or container.ending):
            self.work.orphan_pods.add(tracked.pod_key)
            self.index.give_pod(tracked, pod_name(tracked.name, tracked.uid), None)
            self.cluster.unplace(container)

    async def _create(self, tracked: TrackedContainer) -> None:
        container, owner = tracked.container, tracked.owner
        if (queue := owner.application.queue) not in self.queues.specs:
            self.cluster.report(container, PodReport(obstacle=f'queue "{queue}" no longer exists'))
            raise Later
        if refusal := self.checks.pod_refusal(tracked):
            self.cluster.stop(container, invalid(f"Refused: {refusal}."))
            return
        if (container.allocation.granted_at or 0) <= self.policies.changed_at:
            charge = self.policies.charge(owner, container.capability, has_agent=container.has_agent)
            self.cluster.recharge(container, charge)
        full_nodes = self.cluster.capacity.past_override(self.cluster.scheduler.tracker.counted(container.size))
        defaults, local_dir_size = self.policies.defaults_in(owner.namespace), self.queues.specs[queue].local_dir_size
        nodes, sent_at = affinity.Nodes.of(self.cluster, full_nodes), None
        pod = builder.build(tracked, self.checks.image_of(tracked), defaults, nodes, local_dir_size)
        try:
            await self.informers.admitted.complete(pod)
            if container.stopping or container.ending:
                return
            tracked.pod_attempted, sent_at = True, time.monotonic()
            await self.informers.pods.create(pod)
        except FAILURES as error:
            if sent_at and may_still_happen(error):
                tracked.pod_may_come_until = sent_at + REQUEST_SECONDS
            if not isinstance(error, ApiError) or error.status in (HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS):
                raise
            self._create_failed(tracked, error)

    def _create_failed(self, tracked: TrackedContainer, error: ApiError) -> None:
        """Ends the container if its pod will never be accepted. Otherwise it shows why it waits, and is tried again."""
        message = quote(error.message)
        if error.over_quota:
            report = PodReport(obstacle=f"a ResourceQuota refuses its pod: {message}", cause=WaitCause.QUOTA)
        elif error.is_refusal and not _TRANSIENT.search(message):
            self.cluster.stop(tracked.container, invalid(f"Kubernetes refused its pod: {message}"))
            return
        else:
            report = PodReport(obstacle=f"its pod cannot be made yet: {message}")
        if tracked.pod_uid is None:
            self.cluster.report(tracked.container, report)
        raise Later from error
