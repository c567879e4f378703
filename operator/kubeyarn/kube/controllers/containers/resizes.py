"""Resizes a container's pod in place, and tells the core what its YarnContainer asks for and what its pod shows."""

from dataclasses import dataclass
from http import HTTPStatus

from kubeyarn.api.model import Json
from kubeyarn.api.values import Size
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.container import ResizeState, SchedulerRequestKey
from kubeyarn.core.records.resources import MEMORY, Resource
from kubeyarn.core.records.states import Phase
from kubeyarn.kube.admission.checks import AdmissionChecks
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.client.api import ApiError
from kubeyarn.kube.pods import shrinking
from kubeyarn.kube.pods.agent import AGENT
from kubeyarn.kube.pods.cost import as_admitted
from kubeyarn.kube.pods.outcomes import quote
from kubeyarn.kube.pods.requests import CPU, amounts, limited, requested
from kubeyarn.kube.pods.spec import MAIN
from kubeyarn.kube.tracked import TrackedContainer


@dataclass(eq=False)
class PodResizes:
    """The Kubernetes half of a resize. core/lifecycle/resizes.py decides whether and when it may happen."""

    cluster: Cluster
    informers: Informers
    queues: QueueSpecs
    policies: Policies
    checks: AdmissionChecks

    def follow(self, tracked: TrackedContainer) -> None:
        """Looks at a container whose YarnContainer or pod has changed."""
        container = tracked.container
        if container.pod.needs_resize and (pod := self.informers.pod_of(tracked)):
            wanted = self._patch(tracked, container.capability)
            if _has(pod["spec"]["containers"], wanted) and _has(pod["status"].get("containerStatuses", ()), wanted):
                self.cluster.pod_resized(container)
        if container.is_resizing and (pod := self.informers.pod_of(tracked)):
            self._follow_pod(tracked, pod)
        # Only its master can resize a container that was asked for over RPC.
        is_open = not (container.is_resizing or container.stopping or container.ending)
        is_open &= not isinstance(container.role, SchedulerRequestKey) and not self.queues.is_loading
        if is_open and (body := self.informers.body_of(tracked)):
            self._follow_spec(tracked, Size.model_validate(body["spec"]["resources"]))

    async def reconcile(self, tracked: TrackedContainer) -> None:
        """Gives the pod the size that has been granted, or after a refusal the size that it had."""
        container, resize = tracked.container, tracked.container.resizing.current
        pod = self.informers.pod_of(tracked)
        if pod is None or resize is None or container.stopping or container.pod.delays:
            return
        size = resize.asked if container.is_resizing else container.capability
        if self.is_given(tracked, pod, size):
            self.follow(tracked)
        elif (why := await self.set_size(tracked, pod, size)) and resize.state is ResizeState.IN_PROGRESS:
            self.cluster.resizes.fail(container, f"Kubernetes refused: {why}")

    async def fit_idle_pod(self, tracked: TrackedContainer, pod: Json) -> None:
        """Gives an idle pod the size of the container that has taken it.

        If Kubernetes refuses, the core gives up the container, and another is granted in its place.
        """
        container = tracked.container
        if self.is_given(tracked, pod, container.capability):
            self.follow(tracked)
        elif why := await self.set_size(tracked, pod, container.capability):
            self.cluster.idle_pods.cannot_resize(container, why)

    def is_given(self, tracked: TrackedContainer, pod: Json, size: Resource) -> bool:
        """Whether the pod's spec has this size. The kubelet may not have applied it yet."""
        return _has(pod["spec"]["containers"], self._patch(tracked, size))

    async def set_size(self, tracked: TrackedContainer, pod: Json, size: Resource) -> str:
        """Writes the size into the pod's spec, and gives the reason if Kubernetes refuses."""
        # The agent of a pod that has shrunk gets its request back too.
        names = (MAIN, AGENT) if tracked.container.pod.serves_shuffle else (MAIN,)
        return await self._write(tracked, pod, [self._patch(tracked, size, name) for name in names])

    async def shrink(self, tracked: TrackedContainer) -> None:
        """Lowers the requests of a pod that stays only for its shuffle output. If Kubernetes refuses, it keeps them."""
        container, pod = tracked.container, self.informers.pod_of(tracked)
        is_due = container.pod.is_shrinking_or_shrunk and not tracked.is_shrink_refused
        if is_due and pod and not shrinking.is_asked(pod) and await self._write(tracked, pod, shrinking.patch(pod)):
            tracked.is_shrink_refused = True
            self.cluster.idle_pods.has_shrunk(container, container.size)

    def follow_shrinking(self, tracked: TrackedContainer) -> None:
        """Tells the core once the kubelet has given up the pod's requests, since kube-scheduler waits for that too."""
        container, pod = tracked.container, self.informers.pod_of(tracked)
        if container.pod.is_shrinking_or_shrunk and pod and shrinking.is_done(pod):
            rest = shrinking.rest(pod, self.policies.defaults_in(None).millicores_per_vcore)
            self.cluster.idle_pods.has_shrunk(container, rest)

    async def _write(self, tracked: TrackedContainer, pod: Json, containers: list[Json]) -> str:
        try:
            await self.informers.pods.resize(pod, containers)
        except ApiError as error:
            if error.status == HTTPStatus.NOT_FOUND and self.informers.pod_of(tracked) is not None:
                return "this cluster's version cannot resize a pod"
            if not error.is_refusal:
                raise
            return quote(error.message)
        return ""

    def _patch(self, tracked: TrackedContainer, size: Resource, name: str = MAIN) -> Json:
        """Gives the memory and the CPU that `main` or the agent must have if the container is to have this size."""
        owner, defaults = tracked.owner, self.policies.defaults_in(tracked.owner.namespace)
        spec = as_admitted(size, owner.spec.pod_template, defaults, has_agent=tracked.container.has_agent)
        parts = spec["containers"][-1 if name == AGENT else 0]["resources"].items()
        resized = {part: {key: each for key, each in given.items() if key in (MEMORY, CPU)} for part, given in parts}
        return {"name": name, "resources": resized}

    def _follow_spec(self, tracked: TrackedContainer, size: Size) -> None:
        container, asked, resize = tracked.container, size.to_resource(), tracked.container.resizing.current
        if asked == container.capability:
            # A refused resize is forgotten only once the pod has been given its old size back.
            if resize and (pod := self.informers.pod_of(tracked)) and self.is_given(tracked, pod, asked):
                self.cluster.resizes.cancel(container)
            return
        if resize and resize.asked == asked:
            return
        refusal = self.checks.size_refusal(tracked.owner.spec, asked, container.application.queue)
        if container.id is None and container.role is None:
            tracked.launch = tracked.launch.model_copy(update={"resources": size})
            container.request.size = asked
            charge = self.policies.charge(tracked.owner, asked, has_agent=False)
            self.cluster.replace_request(container, charge, refusal)
        elif container.phase is Phase.RUNNING:
            self.cluster.resizes.ask(container, asked, "" if asked.fits(container.capability) else refusal)

    def _follow_pod(self, tracked: TrackedContainer, pod: Json) -> None:
        container, status, resizes = tracked.container, pod.get("status", {}), self.cluster.resizes
        assert container.resizing.current is not None
        asked, generation = container.resizing.current.asked, pod["metadata"].get("generation", 0)
        if not _has(pod["spec"]["containers"], wanted := self._patch(tracked, asked)):
            return
        for condition in status.get("conditions", ()):
            is_current = condition.get("observedGeneration", generation) >= generation
            if condition["type"] in ("PodResizePending", "PodResizeInProgress") and condition["status"] == "True":
                reason, message = condition.get("reason"), quote(condition.get("message"))
                if is_current and reason == "Infeasible":
                    resizes.fail(container, f"its node cannot do it: {message}")
                elif is_current and message:
                    resizes.delayed(container, message)
                return
        if _has(status.get("containerStatuses", ()), wanted):
            resizes.done(container, self.policies.charge(tracked.owner, asked, has_agent=container.has_agent))


def _has(containers: list[Json], wanted: Json) -> bool:
    """Whether `main`, among the containers of a pod's spec or of its status, has the wanted resources."""
    main: Json = next((each for each in containers if each["name"] == MAIN), {})
    # The kubelet works the request in the status out from the cgroup, which rounds it.
    cpu = amounts(main.get("allocatedResources", {})).get(CPU, requested(main).of(CPU))
    is_sized = limited(main).of(MEMORY) == limited(wanted)[MEMORY] and cpu == requested(wanted).get(CPU, cpu)
    return is_sized and not shrinking.is_lowered(main)
