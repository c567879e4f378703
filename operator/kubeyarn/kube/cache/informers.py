"""The informer of each kind of object that the controllers read."""

from functools import partial

from kubeyarn.api.model import Json
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.kube.cache import stubs
from kubeyarn.kube.cache.admitted import AdmittedPods
from kubeyarn.kube.cache.pod_warnings import PodWarnings
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import container_owners
from kubeyarn.kube.convert import nodes
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.tracked import TrackedContainer


class Informers:
    """Holds the newest known copy of each object, cut down to the fields that are read again."""

    def __init__(self, client: Client, defaults: PodDefaults, settings: ClusterSettings) -> None:
        self.client = client
        self.applications: Informer = Informer(
            client, kinds.APPLICATION, lambda body: stubs.application_or_stub(body, self.applications.objects, settings)
        )
        self.containers: Informer = Informer(
            client,
            kinds.CONTAINER,
            lambda body: stubs.container_or_stub(body, self.containers.objects, self.applications.objects),
        )
        self.queues = Informer(client, kinds.QUEUE)
        self.pods = Informer(client, kinds.POD, partial(stubs.pod_or_stub, containers=self.containers.objects))
        self.nodes = Informer(client, kinds.NODE, partial(nodes.slim_node, defaults=defaults))
        self.node_managers = Informer(client, kinds.NODE_MANAGER)
        self.other_pods = Informer(client, kinds.POD, nodes.slim_other_pod)
        self.limit_ranges = Informer(client, kinds.LIMIT_RANGE)
        self.quotas = Informer(client, kinds.RESOURCE_QUOTA)
        self.runtime_classes = Informer(client, kinds.RUNTIME_CLASS)
        self.warnings = PodWarnings(client)
        self.admitted = AdmittedPods(client, defaults.own_image)

    def body_of(self, tracked: TrackedContainer) -> Json | None:
        """Gives the container's YarnContainer, if it has one now."""
        return self.containers.get(tracked.key, tracked.uid) if tracked.uid else None

    def pod_of(self, tracked: TrackedContainer) -> Json | None:
        """Gives the container's pod, if it has one now."""
        return self.pods.get(tracked.pod_key, tracked.pod_uid) if tracked.pod_uid else None

    def has_owner(self, pod: Json) -> bool:
        """Whether the pod's YarnContainer exists, as far as the watch has shown."""
        namespace, owners = pod["metadata"]["namespace"], container_owners(pod)
        return any(self.containers.get((namespace, each["name"]), each["uid"]) for each in owners)
