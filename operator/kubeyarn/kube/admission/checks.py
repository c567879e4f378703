"""Why a queue, as it now stands, does not allow an application, a move or a pod."""

import time
from dataclasses import dataclass

from kubeyarn.api.application import HADOOP, ApplicationSpec, Inherited
from kubeyarn.api.launch import Launch
from kubeyarn.api.queue import Allow, QueueSpec
from kubeyarn.api.values import Size, seconds
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.acls import NAMESPACE_OWNER
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.admission import templates
from kubeyarn.kube.cache.policies import Policies
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.convert.application_status import label_of, queue_defaults_of
from kubeyarn.kube.pods import agent
from kubeyarn.kube.pods.cost import size_in_bytes, weight
from kubeyarn.kube.tracked import TrackedApplication, TrackedContainer

# etcd takes objects of 1.5 MiB. One that had no space left for its status could never be ended.
MAX_LAUNCH_KIB = 256
MAX_APPLICATION_KIB = 512


@dataclass(eq=False)
class AdmissionChecks:
    """Each `*_refusal` method gives the end of a sentence that says why not, or "" if the thing is allowed."""

    cluster: Cluster
    queues: QueueSpecs
    policies: Policies

    def inherited_from(self, queue: str) -> Inherited:
        """Gives the defaults that an application would take from this queue if it entered now."""
        spec = self.queues.specs.get(queue) or QueueSpec()
        return Inherited(
            priority=spec.default_priority,
            default_lifetime=seconds(spec.default_lifetime),
            max_lifetime=seconds(spec.max_lifetime),
            node_label=spec.default_node_label,
        )

    def inherited_on_move(self, tracked: TrackedApplication, target: str) -> Inherited:
        """Gives the defaults after a move. The application must go on running the same image, on the same nodes."""
        queue, old = tracked.application.queue, tracked.inherited
        image = old.image
        if queue in self.queues.specs and not tracked.spec.image:
            image = self.image_for(Launch(resources=Size(memory="1Mi")), tracked.spec, queue, old)
        return self.inherited_from(target).model_copy(update={"node_label": old.node_label, "image": image})

    def image_for(self, launch: Launch, spec: ApplicationSpec, queue: str, inherited: Inherited) -> str | None:
        """Gives the first image that is named: by the container, its application, its queue, or the operator."""
        ours = self.policies.defaults.agent if spec.protocol == HADOOP else None
        own = launch.image or spec.image or inherited.image
        return own or self.queues.specs[queue].image or (ours.image if ours else None)

    def image_of(self, tracked: TrackedContainer) -> str:
        """Gives the image of a container whose queue is in force."""
        owner = tracked.owner
        return self.image_for(tracked.launch, owner.spec, owner.application.queue, owner.inherited) or ""

    def application_refusal(
        self,
        spec: ApplicationSpec,
        namespace: str,
        name: str,
        inherited: Inherited,
        *,
        is_cleared: bool,
        coming_from: Queue | None = None,
    ) -> str:
        """`name` is the queue's. `is_cleared` says that a caller over RPC has already passed its ACLs."""
        if (queue := self.cluster.tree.get(name)) is None:
            if fault := self.queues.faults.get(name):
                return f'queue "{name}" is not ready: {fault.message}'
            return f'there is no queue "{name}"; create that YarnQueue or name another in spec.queue'
        if refusal := queue_placement.refusal(queue, coming_from):
            return refusal
        if refusal := self.namespace_refusal(queue, namespace, is_cleared=is_cleared):
            return refusal
        if size_in_bytes(spec.to_json()) > MAX_APPLICATION_KIB * 1024:
            return f"its spec is larger than {MAX_APPLICATION_KIB} KiB; move the bulk to a ConfigMap or a volume"
        if refusal := self._template_refusal(spec, name) or self._label_refusal(label_of(spec, inherited), name):
            return refusal
        launches: dict[str, Launch] = {f'group "{group.name}"': group for group in spec.groups or ()}
        for who, launch in (launches | ({"the master": spec.master} if spec.master else {})).items():
            if refusal := (
                self.launch_refusal(launch, spec, name, inherited)
                or self._label_refusal(launch.placed("").label, name)
                or self.size_refusal(spec, launch.resources.to_resource(), name)
            ):
                return f"for {who}, {refusal}"
        return ""

    def namespace_refusal(self, queue: Queue, namespace: str, *, is_cleared: bool = False) -> str:
        """Checks that the queue takes this namespace, and unless `is_cleared` that its ACLs do too."""
        if (namespaces := self.queues.specs[queue.name].namespaces) is not None and namespace not in namespaces:
            return f'{queue} takes nothing from namespace "{namespace}"; add it to its spec.namespaces'
        return "" if is_cleared else _user_refusal(queue, NAMESPACE_OWNER + namespace)

    def move_refusal(self, tracked: TrackedApplication, target: str, *, is_cleared: bool) -> str:
        """As on YARN, the containers that the application has may take the new queue past its maximum."""
        application, spec, inherited = tracked.application, tracked.spec, self.inherited_on_move(tracked, target)
        here = self.cluster.tree[application.queue]
        if why := self.application_refusal(
            spec, tracked.namespace, target, inherited, is_cleared=is_cleared, coming_from=here
        ):
            return why
        lifetime = queue_defaults_of(inherited).lifetime(seconds(spec.lifetime))
        if lifetime is not None and time.time() - application.submitted_at >= lifetime:
            return f'in queue "{target}" its lifetime would be {lifetime:g} s, and it is older than that'
        # A container that has no size of its own yet has that of the spec, which was checked above.
        requests = (each.request for each in application.containers.live)
        for size, label in {(each.size, each.placement.label) for each in requests if each.size}:
            if why := self.size_refusal(spec, size, target) or self._label_refusal(label, target):
                return f"for one of its containers, {why}"
        return ""

    def request_refusal(self, tracked: TrackedContainer) -> str:
        """Checks a YarnContainer that was applied.

        It acts for its namespace, so it cannot rely on the ACLs that a submitter over RPC has passed.
        """
        owner, container = tracked.owner, tracked.container
        application, user, queue = owner.application, NAMESPACE_OWNER + owner.namespace, owner.application.queue
        refusal = self.size_refusal(owner.spec, container.capability, queue, application.context.master_size)
        if refusal or queue not in self.queues.specs:
            return refusal
        if application.profile.user != user and (refusal := _user_refusal(self.cluster.tree[queue], user)):
            return refusal
        return self.pod_refusal(tracked) or self._label_refusal(container.request.placement.label, queue)

    def pod_refusal(self, tracked: TrackedContainer) -> str:
        """Checks a container again just before it gets a pod, since its queue may allow less than it did."""
        owner = tracked.owner
        return self.launch_refusal(tracked.launch, owner.spec, owner.application.queue, owner.inherited)

    def launch_refusal(self, launch: Launch, spec: ApplicationSpec, queue: str, inherited: Inherited) -> str:
        if not self.image_for(launch, spec, queue, inherited):
            return f'no image is named; set spec.image on the application or on queue "{queue}"'
        if weight(launch, spec.pod_template) > MAX_LAUNCH_KIB * 1024:
            return (
                f"its command, environment, placement and pod template come to more than {MAX_LAUNCH_KIB} KiB; "
                "move the bulk to a ConfigMap or a volume"
            )
        return self._template_refusal(spec, queue)

    def size_refusal(self, spec: ApplicationSpec, size: Resource, queue: str, master: Resource | None = None) -> str:
        return self.cluster.refusal(queue, self.policies.with_sidecars(size, spec.pod_template), master)

    def _label_refusal(self, label: str, queue: str) -> str:
        return queue_placement.label_refusal(self.cluster.tree[queue], label, self.cluster.capacity.labels)

    def _template_refusal(self, spec: ApplicationSpec, queue: str) -> str:
        defaults, template = self.policies.defaults, spec.pod_template or {}
        if spec.protocol == HADOOP:
            if defaults.agent is None:
                return "this operator does not serve Hadoop RPC; start it with --rpc-host"
            if refusal := agent.refusal(template):
                return refusal
        account = spec.master.service_account_name if spec.master else None
        # Every queue allows the chart's own account for masters, however it is asked for.
        account = None if account == defaults.master_service_account else account
        return templates.refusal(template, queue, self.queues.specs[queue].allow or Allow(), account)


def _user_refusal(queue: Queue, user: str) -> str:
    if queue_placement.may_submit(queue, user, ()):
        return ""
    return f"{queue} does not let user {user} submit; add that name to its spec.acls.submit"
