"""Builds placeholders: pods that do no work, and exist only for the autoscaler to see."""

import hashlib
import json
from collections.abc import Sequence

from kubeyarn.api.model import Json
from kubeyarn.core.model.node_requirements import NODE_NAME, NodeRequirements, Requirement
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.core.scheduler.autoscaling import Placeholder
from kubeyarn.kube.client.metadata import PLACEHOLDER
from kubeyarn.kube.pods import affinity, disruption
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.requests import CPU, STORAGE
from kubeyarn.kube.pods.spec import RESTRICTED_CONTAINER, RESTRICTED_POD, tolerations_for

# The chart makes this class. Any other pod outranks it, and kube-scheduler then preempts the placeholder.
PRIORITY_CLASS = "kubeyarn-placeholder"


def build(placeholder: Placeholder, defaults: PodDefaults, nodes: affinity.Nodes) -> Json:
    """Builds a placeholder, with no name yet. Its label has the same value in all that are alike.

    One that has no size is there to keep its node, so it has the annotations that say so.
    """
    size, requirements = placeholder.size, placeholder.placement.requirements
    amounts = {name: str(amount) for name, amount in size.items() if name not in (MEMORY, VCORES)}
    amounts |= {MEMORY: f"{size[MEMORY]}Mi"} if size.of(MEMORY) else {}
    amounts |= {CPU: f"{size[VCORES] * defaults.millicores_per_vcore}m"} if size.of(VCORES) else {}
    amounts |= {STORAGE: str(requirements.storage)} if requirements.storage else {}
    container = {
        "name": "placeholder",
        "image": defaults.own_image.name,
        "imagePullPolicy": defaults.own_image.pull_policy,
        "command": ["sleep", "infinity"],
        "resources": {"requests": amounts, "limits": amounts},  # A LimitRange's default limit could be too low.
        "securityContext": RESTRICTED_CONTAINER,
    }
    spec = _scheduling(requirements, defaults.tolerated_taints) | {
        "containers": [container],
        "priorityClassName": PRIORITY_CLASS,
        "terminationGracePeriodSeconds": 0,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "imagePullSecrets": [{"name": name} for name in defaults.own_image.pull_secrets],
        "securityContext": RESTRICTED_POD,
    }
    affinity.place(spec, placeholder.placement, defaults.node_selector, nodes)
    digest = hashlib.sha256(json.dumps(spec, sort_keys=True).encode()).hexdigest()[:20]
    # A service mesh's sidecar would change its size.
    labels = {PLACEHOLDER: digest, "sidecar.istio.io/inject": "false"}
    annotations = {"linkerd.io/inject": "disabled"} | ({} if size else disruption.KEEP)
    return {"metadata": {"labels": labels, "annotations": annotations}, "spec": spec}


def _scheduling(requirements: NodeRequirements, tolerated_taints: Sequence[str]) -> Json:
    """Gives the fields of a spec that ask the same of a node as the application's pod template does."""
    spec: Json = {
        "tolerations": tolerations_for(tolerated_taints),
        "nodeSelector": {each.key: each.values[0] for each in requirements.selector},
    }
    if requirements.terms:
        required = {"nodeSelectorTerms": [*map(_term, requirements.terms)]}
        spec["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}
    return spec


def _term(requirements: Sequence[Requirement]) -> Json:
    term: Json = {}
    for each in requirements:
        part = "matchFields" if each.key == NODE_NAME else "matchExpressions"
        term.setdefault(part, []).append(affinity.requirement(each.key, each.operator, *each.values))
    return term
