"""What a namespace's LimitRanges and ResourceQuotas ask of a pod's resources, and how a pod is made to fit them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from kubernetes.utils.quantity import parse_quantity

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import MEMORY, Resource
from kubeyarn.kube.pods.requests import CPU, STORAGE, amount, amounts, limited, pod_total, quantity, requested

# Where a policy demands a CPU limit, a container that requests no CPU, such as the agent, gets this one.
IDLE_MILLICORES = 250
_BOUNDED = CPU, MEMORY, STORAGE
# In a quota, `cpu` means the same as `requests.cpu`.
_QUOTA_ALIASES = {name: f"requests.{name}" for name in _BOUNDED}


@dataclass(frozen=True)
class Policy:
    """The combined LimitRanges and ResourceQuotas of one namespace. Most of its amounts apply to each container."""

    least: Resource = field(default_factory=Resource)
    least_for_pod: Resource = field(default_factory=Resource)
    default_limits: Resource = field(default_factory=Resource)
    default_requests: Resource = field(default_factory=Resource)
    ratios: Mapping[str, Decimal] = field(default_factory=dict)  # A limit may be at most this many times its request.
    must_limit: frozenset[str] = frozenset()  # Every container needs a limit for these resources.
    quotas: Mapping[str, Json] = field(default_factory=dict)  # This has the spec of each quota, by its name.

    def fit(self, spec: Json, millicores: int) -> None:
        """Raises what is too small and sets what is missing, so that the API server neither refuses nor adds anything.

        What is too large stays as it is, for Kubernetes to refuse, because the process could not do with less.
        `millicores` is what `main`'s vcores stand for, whether or not it requests them.
        """
        if self == NO_POLICY:
            return
        required = {
            _QUOTA_ALIASES.get(name, name)
            for each in self.quotas.values()
            if covers(each, spec)
            for name in each.get("hard", ())
        }
        main = spec["containers"][0]
        for container in (*spec.get("initContainers", ()), *spec["containers"]):
            for name in _BOUNDED:
                self._fit(container, name, self.least.of(name), required, millicores if container is main else 0)
        for name, shortfall in (self.least_for_pod - pod_total(spec)).positive().items():
            self._fit(main, name, requested(main).of(name) + shortfall, required, millicores)

    def _fit(self, container: Json, name: str, least: int, required: set[str], millicores: int) -> None:
        """Sets one container's request and limit for one resource. `required` has the names that quotas count."""
        own_limit, request = limited(container).get(name), requested(container).get(name)
        limit = self.default_limits.get(name) if own_limit is None else own_limit
        request = self.default_requests.get(name, limit) if request is None else request
        # Of a quota's resources, only CPU and memory must be named by every container.
        must_limit = name in self.must_limit or (name != STORAGE and f"limits.{name}" in required)
        if must_limit and own_limit is None and name == CPU:
            # The limit is no more than it is meant to use, since it counts against a quota or the pod's maximum.
            limit = max(request or 0, millicores) or min(limit or IDLE_MILLICORES, IDLE_MILLICORES)
        if least or (name != STORAGE and f"requests.{name}" in required) or limit is not None:
            request = max(request or 0, least)
        if request is None:
            return
        if limit is not None or (must_limit and request):
            limit = max(limit or 0, request)
        if limit and (ratio := self.ratios.get(name)):
            limit = min(limit, math.floor(request * ratio)) if request and own_limit is None else limit
            request = max(request, math.ceil(limit / ratio))
        resources = container.setdefault("resources", {})
        resources.setdefault("requests", {})[name] = quantity(name, request)
        if limit is not None:
            resources.setdefault("limits", {})[name] = quantity(name, limit)


NO_POLICY = Policy()


def policy_of(limit_ranges: Iterable[Json], quotas: Mapping[str, Json]) -> Policy:
    """Combines the specs of a namespace's LimitRanges and quotas. Where there are several, a pod must fit them all."""
    items = [item for spec in limit_ranges for item in spec.get("limits") or () if item["type"] in ("Container", "Pod")]

    def gathered(field: str, kind: str = "Container") -> list[Resource]:
        return [amounts(each.get(field, {})) for each in items if each["type"] == kind]

    def largest(found: list[Resource]) -> Resource:
        return Resource({name: max(each.of(name) for each in found) for each in found for name in each})

    def smallest(found: list[Resource]) -> Resource:
        return Resource({name: min(each[name] for each in found if name in each) for each in found for name in each})

    ratios: dict[str, Decimal] = {}
    for item in items:
        for name, text in item.get("maxLimitRequestRatio", {}).items():
            ratios[name] = min(parse_quantity(text), ratios.get(name, Decimal("Infinity")))
    return Policy(
        least=largest(gathered("min")),
        least_for_pod=largest(gathered("min", "Pod")),
        default_limits=smallest(gathered("default")),
        default_requests=smallest(gathered("defaultRequest")),
        ratios=ratios,
        must_limit=frozenset([*ratios, *smallest(gathered("max", "Pod"))]),
        quotas=quotas,
    )


def covers(quota: Json, spec: Json) -> bool:
    """Whether a pod is within a quota's scopes. A scope that we cannot judge is left for the API server to enforce."""
    plain = [{"scopeName": name, "operator": "Exists"} for name in quota.get("scopes", ())]
    return all(_in_scope(each, spec) for each in (*plain, *quota.get("scopeSelector", {}).get("matchExpressions", ())))


def _in_scope(scope: Json, spec: Json) -> bool:
    if scope["scopeName"] == "PriorityClass":
        name, operator = spec.get("priorityClassName"), scope["operator"]
        found = name in scope.get("values", ()) if operator in ("In", "NotIn") else bool(name)
        return found == (operator in ("In", "Exists"))
    is_timed = "activeDeadlineSeconds" in spec
    by_scope = {"Terminating": is_timed, "NotTerminating": not is_timed, "NotBestEffort": True}
    return by_scope.get(scope["scopeName"], False)


def quota_amounts(quantities: Json) -> Resource:
    """Parses a quota's quantities, and keeps the quota's own names for them, such as `requests.memory`."""
    return Resource({name: amount(name.rpartition(".")[2], value) for name, value in quantities.items()})


def quota_cost(spec: Json) -> Resource:
    """Gives what a pod takes, under every name that a quota may use for it."""
    requests, overhead = pod_total(spec), amounts(spec.get("overhead", {}))
    # A pod's overhead is added only to the limits that it has.
    limits = pod_total(spec | {"overhead": {}}, limited)
    cost = {f"requests.{name}": each for name, each in requests.items()}
    cost |= {name: requests.of(name) for name in _BOUNDED}
    cost |= {f"limits.{name}": each + overhead.of(name) for name, each in limits.items()}
    return Resource(cost | {"pods": 1, "count/pods": 1})
