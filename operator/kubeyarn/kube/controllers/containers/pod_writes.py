"""The writes to a container's pod. The container's controller has stored the reason for each before it calls here."""

import re
import time
from dataclasses import dataclass
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import PodReport, WaitCause
from kubeyarn.core.records.endings import invalid
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.cache.warm_pools import Pool, WarmPools
from kubeyarn.kube.client.api import FAILURES, REQUEST_SECONDS, ApiError, may_still_happen
from kubeyarn.kube.client.event_recorder import Event, EventRecorder
from kubeyarn.kube.client.metadata import FINALIZER, has_finalizer, is_deleting, is_warm, labels_of, pod_name
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.controllers.containers.consoles import Consoles
from kubeyarn.kube.controllers.containers.events import post_event
from kubeyarn.kube.controllers.containers.resizes import PodResizes
from kubeyarn.kube.controllers.work_queues import WorkQueues
from kubeyarn.kube.pods import builder, outcomes
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.kube.tracked import Index, TrackedContainer

# A pool of warm pods does not try again for this long what Kubernetes has refused.
REFUSAL_SECONDS = 600
# Someone is likely to be mending these refusals: a missing service account, or a right that the operator lacks.
_TRANSIENT = re.compile("error looking up service account|cannot create resource")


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
        if pod is not None:
            await (self._adopt if is_warm(pod) else self._restore_metadata)(tracked, pod)
        elif tracked.pod_uid is None:
            await self._create(tracked)
        else:
            self.cluster.report(tracked.container, outcomes.VANISHED)

    async def stop(self, tracked: TrackedContainer) -> None:
        """Deletes the pod of a container that is being stopped."""
        container, pod = tracked.container, await self._find(tracked)
        if pod is None:
            # If its capacity were given back now, a pod that came late would take its queue past the maximum.
            if tracked.pod_uid is None and (left := tracked.pod_may_come_until - time.monotonic()) > 0:
                raise Later(left)
            self.cluster.report(container, outcomes.VANISHED)
        elif not is_deleting(pod) and not container.ending:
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
        # An agent that never registered cannot be told to exit, so its pod has to be deleted.
        has_unknown_agent = tracked.container.has_agent and not tracked.container.pod.node_id
        is_done = outcomes.is_terminal if has_unknown_agent else outcomes.has_exited
        # An earlier operator's create can still take effect after its container has ended.
        if (pod := self.informers.pod_of(tracked)) and not is_deleting(pod) and not is_done(pod):
            self.consoles.before_deletion(tracked)
            await self.informers.pods.delete(pod)
        if (pod := self.informers.pod_of(tracked)) and has_finalizer(pod):
            await self.informers.pods.lift_finalizer(pod)

    async def _find(self, tracked: TrackedContainer) -> Json | None:
        # That the watch has not shown a pod does not prove that there is none.
        if self.informers.pod_of(tracked) is None and tracked.pod_attempted:
            await self.informers.pods.refresh(tracked.pod_key)
        return self.informers.pod_of(tracked)

    async def _restore_metadata(self, tracked: TrackedContainer, pod: Json) -> None:
        """Puts back the labels that the watch needs, and the finalizer that an uninstall lifted."""
        metadata, labels = pod["metadata"], labels_of(tracked.container)
        if not is_deleting(pod) and not (has_finalizer(pod) and labels.items() <= metadata.get("labels", {}).items()):
            finalizers = list(dict.fromkeys([*metadata.get("finalizers", ()), FINALIZER]))
            await self.informers.pods.set_metadata(pod, {"labels": labels, "finalizers": finalizers})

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
        pod = builder.build(tracked, self.checks.image_of(tracked), defaults, full_nodes, local_dir_size)
        tracked.pod_attempted, sent_at = True, time.monotonic()
        try:
            await self.informers.pods.create(pod)
        except FAILURES as error:
            if may_still_happen(error):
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
