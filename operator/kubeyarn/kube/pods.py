"""Builds a container's pod. Pure: the same input gives the same pod."""

import copy
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kubeyarn.api.application import MasterSpec
from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.core.container import Member
from kubeyarn.core.resources import MEMORY, VCORES, Resource
from kubeyarn.kube import affinity, kinds
from kubeyarn.kube.agent_pods import AgentDefaults, add_agent
from kubeyarn.kube.metadata import FINALIZER, labels_of, reference
from kubeyarn.kube.records import ContainerRecord
from kubeyarn.kube.requests import CPU, amounts, pod_total, requested, with_vcores
from kubeyarn.kube.templates import MAIN


@dataclass(frozen=True)
class PodDefaults:
    millicores_per_vcore: int
    stop_grace_seconds: int
    master_service_account: str | None
    node_selector: Mapping[str, str]
    tolerated_taints: Sequence[str]
    agent_size: Resource
    requests_cpu: bool = True
    agent: AgentDefaults | None = None  # None if Hadoop RPC is not served.


def charge(launch: Launch, template: Json | None, defaults: PodDefaults) -> Resource:
    """What the queue pays for the pod, less its agent: the most memory that it can use, and its CPU request."""

    def size_of(container: Json) -> Resource:
        limits = amounts(container.get("resources", {}).get("limits", {}))
        requests = requested(container)
        return Resource({**requests, **limits, CPU: requests.get(CPU, limits.get(CPU, 0))})

    total = pod_total(_sized_spec(launch, template or {}, defaults), size_of)
    return with_vcores(total, math.ceil(total[CPU] / defaults.millicores_per_vcore))


def weight(launch: Launch, template: Json | None) -> int:
    """About how many bytes the pod would take, found without building it."""
    placement = launch.placement
    copies = len(placement.hosts or ()) + 1 if placement and not placement.relax_locality else 0
    given = (template or {}).get("spec", {}).get("affinity", {}).get("nodeAffinity", {})
    terms = given.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [{}])
    shunned = len(terms) * size_in_bytes(placement.exclude_hosts) if placement and placement.exclude_hosts else 0
    return size_in_bytes([launch.to_json(), template]) + copies * size_in_bytes(given) + shunned


def size_in_bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())


def build(
    record: ContainerRecord,
    image: str,
    defaults: PodDefaults,
    full_nodes: Sequence[str] = (),
    local_dir_size: str | None = None,
) -> Json:
    assert record.uid is not None
    launch, template = record.launch, record.owner.spec.pod_template or {}
    spec = _sized_spec(launch, template, defaults)
    main = spec["containers"][0]
    if not defaults.requests_cpu:
        del main["resources"]["requests"][CPU]
    own: list[Json] = [{"name": name, "value": _verbatim(value)} for name, value in _variables(record).items()]
    own.append({"name": "NM_HOST", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}})
    asked = {each.name: {"name": each.name, "value": _verbatim(each.value)} for each in launch.env or ()}
    main["env"] = [
        *own,
        *(each for each in main.get("env", ()) if each["name"] not in asked),
        *asked.values(),
    ]
    main |= {"image": image, "command": [_verbatim(word) for word in launch.command or ()]}
    for container in (*spec.get("initContainers", ()), *spec["containers"]):
        container.setdefault("image", image)
        # The kubelet then puts the end of a failed container's output in its status; we need no right to logs.
        container["terminationMessagePolicy"] = "FallbackToLogsOnError"

    spec["restartPolicy"] = "Never"
    spec.setdefault("terminationGracePeriodSeconds", defaults.stop_grace_seconds)
    spec.setdefault("enableServiceLinks", False)
    _set_account(spec, record, defaults)
    for key in defaults.tolerated_taints:
        spec.setdefault("tolerations", []).append({"key": key, "operator": "Exists"})
    affinity.place(spec, record.container.placement, defaults.node_selector, full_nodes)

    metadata = template.get("metadata", {})
    pod = {
        "metadata": {
            "namespace": record.owner.namespace,
            "name": record.pod_key[1],
            "labels": metadata.get("labels", {}) | labels_of(record.container),
            "annotations": {"kubectl.kubernetes.io/default-container": MAIN} | metadata.get("annotations", {}),
            "finalizers": [FINALIZER],
            "ownerReferences": [reference(kinds.CONTAINER, record.name, record.uid) | {"controller": True}],
        },
        "spec": spec,
    }
    if record.container.has_agent:
        assert defaults.agent is not None
        add_agent(pod, defaults.agent_size[MEMORY], defaults.agent, local_dir_size)
    return pod


def _verbatim(text: str) -> str:
    """The kubelet expands $(NAME) and turns $$ into $."""
    return text.replace("$", "$$")


def _sized_spec(launch: Launch, template: Json, defaults: PodDefaults) -> Json:
    """The template's spec with `main` first, and a size on every container that lacks one."""
    spec: Json = copy.deepcopy(template.get("spec", {}))
    containers = spec.get("containers", [])
    main: Json = next((each for each in containers if each["name"] == MAIN), {"name": MAIN})
    spec["containers"] = [main, *(each for each in containers if each is not main)]
    size = launch.resources.to_resource()
    limits = {name: str(amount) for name, amount in size.items() if name != VCORES} | {MEMORY: f"{size[MEMORY]}Mi"}
    requests = limits | {CPU: f"{size[VCORES] * defaults.millicores_per_vcore}m"}
    given = main.get("resources", {})
    main["resources"] = {
        "limits": given.get("limits", {}) | limits,
        "requests": given.get("requests", {}) | requests,
    }
    for container in spec.get("initContainers", ()):
        if not container.get("resources"):
            container["resources"] = {"limits": {MEMORY: limits[MEMORY]}}
    return spec


def _variables(record: ContainerRecord) -> dict[str, str]:
    container = record.container
    assert container.id is not None
    variables: dict[str, object] = {
        "CONTAINER_ID": container.id,
        "APPLICATION_ID": container.application.id,
        "APPLICATION_ATTEMPT_ID": container.id.attempt,
        "MAX_APP_ATTEMPTS": container.application.max_attempts,
        "KUBEYARN_NAMESPACE": record.owner.namespace,
        "KUBEYARN_APPLICATION": record.owner.name,
        "KUBEYARN_CONTAINER": record.name,
        "KUBEYARN_ATTEMPT": container.id.attempt.number,
    }
    if isinstance(member := container.role, Member):
        variables |= {
            "KUBEYARN_GROUP": member.group,
            "KUBEYARN_INDEX": member.index,
            "KUBEYARN_RETRY": member.retry,
        }
    return {name: str(value) for name, value in variables.items()}


def _set_account(spec: Json, record: ContainerRecord, defaults: PodDefaults) -> None:
    launch = record.launch
    if isinstance(launch, MasterSpec) and (launch.service_account_name or not record.container.has_agent):
        account = launch.service_account_name or spec.get("serviceAccountName") or defaults.master_service_account
        spec |= {"serviceAccountName": account} if account else {}
    elif not spec.get("serviceAccountName"):
        spec.setdefault("automountServiceAccountToken", False)
