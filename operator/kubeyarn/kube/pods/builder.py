"""Builds pods. It is pure, so the same input always gives the same pod.

`build` makes a container's pod, `blank` makes a warm pod, and `adoption` hands a warm or an idle pod to a container. A
pod starts as the application's template. It then gets the size, image, command and environment of `main`, a service
account, node affinity, and an agent if Hadoop's protocol launches it. Last, it is fitted to its namespace's policy.
"""

from collections.abc import Mapping

from kubeyarn.api.application import MasterSpec
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.api.values import Size
from kubeyarn.core.model.container import Member
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import MEMORY
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.metadata import CONTAINER_ID, FINALIZER, WARM, labels_of, reference
from kubeyarn.kube.pods import affinity, disruption
from kubeyarn.kube.pods.agent import HOST_LABEL, HOSTS, add_agent
from kubeyarn.kube.pods.cost import sized_spec
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.spec import MAIN, tolerations_for, verbatim
from kubeyarn.kube.pods.warm import Shape, WarmPod
from kubeyarn.kube.tracked import TrackedContainer


def build(
    tracked: TrackedContainer, image: str, defaults: PodDefaults, nodes: affinity.Nodes, local_dir_size: str | None
) -> Json:
    """Builds the pod of a granted container."""
    launch, container = tracked.launch, tracked.container
    shape = Shape(tracked.owner.namespace, image, tracked.owner.spec.pod_template or {}, local_dir_size)
    pod = _base_pod(launch, shape, variables(tracked), {"name": tracked.pod_name} | _ownership(tracked), defaults)
    _set_account(pod["spec"], launch, defaults, has_agent=container.has_agent)
    affinity.place(pod["spec"], container.request.placement, defaults.node_selector, nodes)
    if disruption.is_costly(container):
        pod["metadata"]["annotations"] = disruption.KEEP | pod["metadata"]["annotations"]
    return _with_agent_and_policy(pod, launch, shape, defaults, has_agent=container.has_agent)


def blank(warm: WarmPod, queue: str, owners: list[Json], defaults: PodDefaults, nodes: affinity.Nodes) -> Json:
    """Builds a warm pod. Its container id label is empty, but present, so that the operator's watch selects the pod."""
    blueprint, launch = warm.blueprint, Launch(resources=Size.of(warm.blueprint.size))
    labels = {CONTAINER_ID: "", WARM: queue[:63].rstrip("-.")}
    metadata = {"name": warm.key[1], "labels": labels, "ownerReferences": owners}
    pod = _base_pod(launch, blueprint.shape, {}, metadata, defaults)
    _set_account(pod["spec"], launch, defaults, has_agent=True)
    affinity.place(pod["spec"], Placement(blueprint.label), defaults.node_selector, nodes)
    return _with_agent_and_policy(pod, launch, blueprint.shape, defaults, has_agent=True)


def adoption(tracked: TrackedContainer, pod: Json) -> Json:
    """Gives the metadata patch that makes a warm or an idle pod this container's."""
    metadata = _ownership(tracked)
    metadata["labels"][WARM] = None
    metadata["finalizers"] += [each for each in pod["metadata"].get("finalizers", ()) if each != FINALIZER]
    if disruption.is_costly(tracked.container):
        metadata["annotations"] = disruption.KEEP | pod["metadata"].get("annotations", {})
    if tracked.container.is_master and pod["spec"].get("subdomain") == HOSTS:
        metadata["labels"][HOST_LABEL] = "true"
    return metadata


def _ownership(tracked: TrackedContainer) -> Json:
    """Gives the labels, the finalizer and the owner reference that tie a pod to its YarnContainer."""
    assert tracked.uid is not None
    return {
        "labels": labels_of(tracked.container),
        "finalizers": [FINALIZER],
        "ownerReferences": [reference(kinds.CONTAINER, tracked.name, tracked.uid) | {"controller": True}],
    }


def _with_agent_and_policy(pod: Json, launch: Launch, shape: Shape, defaults: PodDefaults, *, has_agent: bool) -> Json:
    """Takes the last steps of a build. The policy comes after the agent, because the agent must fit it too."""
    if has_agent:
        assert defaults.agent is not None
        add_agent(pod, defaults.agent_size[MEMORY], defaults.agent, shape.local_dir_size)
    defaults.policy.fit(pod["spec"], launch.resources.vcores * defaults.millicores_per_vcore)
    return pod


def _base_pod(launch: Launch, shape: Shape, ours: Mapping[str, str], metadata: Json, defaults: PodDefaults) -> Json:
    """Fills in the template with what to run. `ours` has the environment variables that the operator sets."""
    template, image = shape.template, shape.image
    spec = sized_spec(launch.resources.to_resource(), template, defaults)
    main = spec["containers"][0]
    own: list[Json] = [{"name": name, "value": verbatim(value)} for name, value in ours.items()]
    own.append({"name": "NM_HOST", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}})
    asked = {each.name: {"name": each.name, "value": verbatim(each.value)} for each in launch.env or ()}
    main["env"] = [
        *own,
        *(each for each in main.get("env", ()) if each["name"] not in asked),
        *asked.values(),
    ]
    main |= {"image": image, "command": [verbatim(word) for word in launch.command or ()]}
    for container in (*spec.get("initContainers", ()), *spec["containers"]):
        container.setdefault("image", image)
        # The kubelet then puts the end of a failed container's output in its status, so no log has to be read.
        container["terminationMessagePolicy"] = "FallbackToLogsOnError"

    spec["restartPolicy"] = "Never"
    spec.setdefault("terminationGracePeriodSeconds", defaults.stop_grace_seconds)
    spec.setdefault("enableServiceLinks", False)
    if defaults.tolerated_taints:
        spec.setdefault("tolerations", []).extend(tolerations_for(defaults.tolerated_taints))
    given = template.get("metadata", {})
    merged = {
        "namespace": shape.namespace,
        "labels": given.get("labels", {}) | metadata["labels"],
        "annotations": {"kubectl.kubernetes.io/default-container": MAIN} | given.get("annotations", {}),
    }
    return {"metadata": metadata | merged, "spec": spec}


def variables(tracked: TrackedContainer) -> dict[str, str]:
    """Gives the environment variables that tell a process which container it is."""
    container = tracked.container
    assert container.id is not None
    found: dict[str, object] = {
        "CONTAINER_ID": container.id,
        "APPLICATION_ID": container.application.id,
        "APPLICATION_ATTEMPT_ID": container.id.attempt,
        "MAX_APP_ATTEMPTS": container.application.context.max_attempts,
        "KUBEYARN_NAMESPACE": tracked.owner.namespace,
        "KUBEYARN_APPLICATION": tracked.owner.name,
        "KUBEYARN_CONTAINER": tracked.name,
        "KUBEYARN_ATTEMPT": container.id.attempt.number,
    }
    if isinstance(member := container.role, Member):
        found |= {
            "KUBEYARN_GROUP": member.group,
            "KUBEYARN_INDEX": member.index,
            "KUBEYARN_RETRY": member.retry,
        }
    return {name: str(value) for name, value in found.items()}


def _set_account(spec: Json, launch: Launch, defaults: PodDefaults, *, has_agent: bool) -> None:
    """Chooses the pod's service account.

    A master with no agent uses the Kubernetes API, so by default it gets the chart's account for masters. Any other pod
    gets an API token only if its spec asks for an account or a token.
    """
    if isinstance(launch, MasterSpec) and (launch.service_account_name or not has_agent):
        account = launch.service_account_name or spec.get("serviceAccountName") or defaults.master_service_account
        spec |= {"serviceAccountName": account} if account else {}
    elif not spec.get("serviceAccountName"):
        spec.setdefault("automountServiceAccountToken", False)
