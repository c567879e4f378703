"""Reads what a pod template needs of a node."""

from kubeyarn.api.model import Json
from kubeyarn.core.model.node_requirements import NO_REQUIREMENTS, NodeRequirements, Requirement, Toleration
from kubeyarn.kube.pods.requests import STORAGE, pod_total


def requirements_of(spec: Json, runtime_class: Json) -> NodeRequirements:
    """Combines the pod spec's needs with its RuntimeClass's `scheduling`, as Kubernetes' admission will."""
    added = runtime_class.get("scheduling", {})
    selector = spec.get("nodeSelector", {}) | added.get("nodeSelector", {})
    required = (
        spec.get("affinity", {}).get("nodeAffinity", {}).get("requiredDuringSchedulingIgnoredDuringExecution", {})
    )
    needs = NodeRequirements(
        selector=tuple(Requirement(key, "In", (value,)) for key, value in sorted(selector.items())),
        terms=tuple(map(_term, required.get("nodeSelectorTerms", ()))),
        tolerations=tuple(map(_toleration, (*spec.get("tolerations", ()), *added.get("tolerations", ())))),
        storage=pod_total(spec).of(STORAGE),
    )
    return NO_REQUIREMENTS if needs == NO_REQUIREMENTS else needs  # The same object is quickest to compare.


def _term(term: Json) -> tuple[Requirement, ...]:
    given = *term.get("matchExpressions", ()), *term.get("matchFields", ())
    return tuple(Requirement(each["key"], each["operator"], tuple(each.get("values", ()))) for each in given)


def _toleration(given: Json) -> Toleration:
    value = given.get("value", "") if given.get("operator", "Equal") in ("Equal", "") else None
    return Toleration(given.get("key", ""), value, given.get("effect", ""))
