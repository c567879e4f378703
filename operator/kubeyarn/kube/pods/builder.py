"""Builds a container's pod, works out what a pod will cost, and slims a pod for the cache. All of it is pure.

Building: `build` makes a container's pod, `blank` makes a warm pod, and `adoption` hands a warm pod to a container. A
pod starts as the application's template. It then gets the size, image, command and environment of `main`, a service
account, node affinity, and an agent if Hadoop's protocol launches it. Last, it is fitted to its namespace's policy.

Cost: the scheduler must know what a pod takes before there is one. `as_admitted` repeats only the steps that affect
resources, so it has to be kept in step with `build`. `charge` turns its result into what the queue pays. `weight`
estimates the pod's size in bytes, for admission.

Slimming: `slim_pod` cuts a pod from the API server down to the fields that the operator reads again.
"""

import copy
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from kubeyarn.api.application import MasterSpec
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.api.values import Size
from kubeyarn.core.model.container import Member
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.informer import without_bookkeeping
from kubeyarn.kube.client.metadata import CONTAINER_ID, FINALIZER, WARM, labels_of, reference
from kubeyarn.kube.pods import affinity
from kubeyarn.kube.pods.agent import HOST_LABEL, HOSTS, AgentDefaults, add_agent, agent_resources
from kubeyarn.kube.pods.outcomes import LIMITS_STORAGE
from kubeyarn.kube.pods.policy import NO_POLICY, Policy
from kubeyarn.kube.pods.requests import CPU, STORAGE, in_yarn_units, limited, pod_total, requested
from kubeyarn.kube.pods.spec import MAIN, verbatim
from kubeyarn.kube.pods.warm import Shape, WarmPod
from kubeyarn.kube.tracked import TrackedContainer

# `slim_pod` keeps these fields of each container.
_READ_AGAIN = {"name", "resources", "restartPolicy"}


@dataclass(frozen=True)
class PodDefaults:
    """All that shapes a pod besides its application: the operator's settings, and the policy of its namespace."""

    millicores_per_vcore: int
    stop_grace_seconds: int
    master_service_account: str | None
    node_selector: Mapping[str, str]
    tolerated_taints: Sequence[str]
    agent_size: Resource
    requests_cpu: bool = True
    agent: AgentDefaults | None = None  # It is None if Hadoop RPC is not served.
    policy: Policy = NO_POLICY
    runtime_classes: Mapping[str, Json] = field(default_factory=dict)

    def runtime_class_of(self, template: Json | None) -> Json:
        """Gives the RuntimeClass that the template names, or an empty dict if there is no such class."""
        return self.runtime_classes.get((template or {}).get("spec", {}).get("runtimeClassName"), {})


def charge(size: Resource, template: Json | None, defaults: PodDefaults, *, has_agent: bool = False) -> Resource:
    """Gives what the queue pays for the whole pod, if its `main` has this size.

    That is the most memory that the pod can use, and its CPU request. It includes sidecars, the agent and overhead.
    Vcores are charged even where pods are set to request no CPU.
    """

    def size_of(container: Json) -> Resource:
        return Resource({**limited(container), CPU: 0}).at_least(requested(container))

    spec = as_admitted(size, template, replace(defaults, requests_cpu=True), has_agent=has_agent)
    return in_yarn_units(pod_total(spec, size_of), defaults.millicores_per_vcore, math.ceil)


def as_admitted(size: Resource, template: Json | None, defaults: PodDefaults, *, has_agent: bool) -> Json:
    """Gives as much of the pod's spec as decides its resources, as the API server will admit it, with `main` first."""
    spec = _sized_spec(size, template or {}, defaults)
    if has_agent:
        spec["containers"].append({"resources": agent_resources(defaults.agent_size[MEMORY])})
    defaults.policy.fit(spec, size.of(VCORES) * defaults.millicores_per_vcore)
    return spec | {"overhead": defaults.runtime_class_of(template).get("overhead", {}).get("podFixed", {})}


def weight(launch: Launch, template: Json | None) -> int:
    """Estimates the pod's size in bytes without building it.

    A strict placement repeats the template's node affinity for each host, so a small spec can make a huge pod.
    """
    placement = launch.placement
    copies = len(placement.hosts or ()) + 1 if placement and not placement.relax_locality else 0
    given = (template or {}).get("spec", {}).get("affinity", {}).get("nodeAffinity", {})
    terms = given.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [{}])
    excluded = len(terms) * size_in_bytes(placement.exclude_hosts) if placement and placement.exclude_hosts else 0
    return size_in_bytes([launch.to_json(), template]) + copies * size_in_bytes(given) + excluded


def size_in_bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())


def build(
    tracked: TrackedContainer,
    image: str,
    defaults: PodDefaults,
    full_nodes: Sequence[str] = (),
    local_dir_size: str | None = None,
) -> Json:
    """Builds the pod of a granted container. It will prefer other nodes to the `full_nodes`."""
    launch, container = tracked.launch, tracked.container
    shape = Shape(tracked.owner.namespace, image, tracked.owner.spec.pod_template or {}, local_dir_size)
    pod = _base_pod(launch, shape, variables(tracked), {"name": tracked.pod_name} | _ownership(tracked), defaults)
    _set_account(pod["spec"], launch, defaults, has_agent=container.has_agent)
    affinity.place(pod["spec"], container.request.placement, defaults.node_selector, full_nodes)
    return _with_agent_and_policy(pod, launch, shape, defaults, has_agent=container.has_agent)


def blank(warm: WarmPod, queue: str, owners: list[Json], defaults: PodDefaults) -> Json:
    """Builds a warm pod. Its container id label is empty, but present, so that the operator's watch selects the pod."""
    blueprint, launch = warm.blueprint, Launch(resources=Size.of(warm.blueprint.size))
    labels = {CONTAINER_ID: "", WARM: queue[:63].rstrip("-.")}
    pod = _base_pod(
        launch, blueprint.shape, {}, {"name": warm.key[1], "labels": labels, "ownerReferences": owners}, defaults
    )
    _set_account(pod["spec"], launch, defaults, has_agent=True)
    affinity.place(pod["spec"], Placement(blueprint.label), defaults.node_selector, ())
    return _with_agent_and_policy(pod, launch, blueprint.shape, defaults, has_agent=True)


def adoption(tracked: TrackedContainer, pod: Json) -> Json:
    """Gives the metadata patch that makes a warm pod this container's."""
    metadata = _ownership(tracked)
    metadata["labels"][WARM] = None
    metadata["finalizers"] += pod["metadata"].get("finalizers", ())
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
    spec = _sized_spec(launch.resources.to_resource(), template, defaults)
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
    for key in defaults.tolerated_taints:
        spec.setdefault("tolerations", []).append({"key": key, "operator": "Exists"})
    given = template.get("metadata", {})
    merged = {
        "namespace": shape.namespace,
        "labels": given.get("labels", {}) | metadata["labels"],
        "annotations": {"kubectl.kubernetes.io/default-container": MAIN} | given.get("annotations", {}),
    }
    return {"metadata": metadata | merged, "spec": spec}


def slim_pod(body: Json) -> Json:
    """Keeps only those parts of a pod's spec that are read again. The rest would be most of the operator's memory."""
    spec = {name: value for name, value in body["spec"].items() if name in ("nodeName", "subdomain")}
    for part in body["spec"].keys() & {"containers", "initContainers"}:
        spec[part] = [{name: each[name] for name in each.keys() & _READ_AGAIN} for each in body["spec"][part]]
    has_limit = any(STORAGE in each.get("resources", {}).get("limits", ()) for each in spec["containers"])
    if has_limit or any("sizeLimit" in each.get("emptyDir", ()) for each in body["spec"].get("volumes", ())):
        spec[LIMITS_STORAGE] = True
    return without_bookkeeping(body) | {"spec": spec}


def _sized_spec(size: Resource, template: Json, defaults: PodDefaults) -> Json:
    """Copies the template's spec, puts `main` first, and sizes `main` and each init container that has no size."""
    spec: Json = copy.deepcopy(template.get("spec", {}))
    containers = spec.get("containers", [])
    main: Json = next((each for each in containers if each["name"] == MAIN), {"name": MAIN})
    spec["containers"] = [main, *(each for each in containers if each is not main)]
    limits = {name: str(amount) for name, amount in size.items() if name != VCORES} | {MEMORY: f"{size.of(MEMORY)}Mi"}
    requests = limits | ({CPU: f"{size.of(VCORES) * defaults.millicores_per_vcore}m"} if defaults.requests_cpu else {})
    given = main.get("resources", {})
    main["resources"] = {
        "limits": given.get("limits", {}) | limits,
        "requests": given.get("requests", {}) | requests,
    }
    for container in spec.get("initContainers", ()):
        if not container.get("resources"):
            container["resources"] = {"limits": {MEMORY: limits[MEMORY]}}
    return spec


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
