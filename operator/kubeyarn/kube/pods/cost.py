"""Works out what a pod will take before there is one, since the scheduler and admission have to know that.

`as_admitted` repeats only those steps of builder.py that affect resources, so the two have to be kept in step.
"""

import copy
import json
import math
from dataclasses import replace

from kubeyarn.api.launch import Launch
from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.kube.pods.agent import agent_resources
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.requests import CPU, in_yarn_units, limited, pod_total, requested
from kubeyarn.kube.pods.spec import MAIN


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
    spec = sized_spec(size, template or {}, defaults)
    if has_agent:
        spec["containers"].append({"resources": agent_resources(defaults.agent_size[MEMORY])})
    defaults.policy.fit(spec, size.of(VCORES) * defaults.millicores_per_vcore)
    return spec | {"overhead": defaults.runtime_class_of(template).get("overhead", {}).get("podFixed", {})}


def weight(launch: Launch, template: Json | None) -> int:
    """Estimates the pod's size in bytes without building it.

    Each term of the template's node affinity gets a copy of the placement, so a small spec can make a huge pod.
    """
    placement = launch.placement
    choices = 3 if placement and not placement.relax_locality else 1  # Its hosts, its racks and the default rack.
    given = (template or {}).get("spec", {}).get("affinity", {}).get("nodeAffinity", {})
    terms = given.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [{}])
    copies = len(terms) * size_in_bytes(placement.to_json()) + size_in_bytes(given) if placement else 0
    return size_in_bytes([launch.to_json(), template]) + choices * copies


def size_in_bytes(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())


def sized_spec(size: Resource, template: Json, defaults: PodDefaults) -> Json:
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
