"""Knows each namespace's policy, which is its LimitRanges and ResourceQuotas, and the cluster's RuntimeClasses."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from kubeyarn.api.model import Json
from kubeyarn.core.records.resources import Resource
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import key_of
from kubeyarn.kube.pods.cost import charge
from kubeyarn.kube.pods.defaults import PodDefaults
from kubeyarn.kube.pods.policy import policy_of
from kubeyarn.kube.tracked import TrackedApplication


def _relevant(body: Json | None) -> object:
    """Gives the parts of an object that affect a pod. A quota's status changes all the time, and is not one."""
    return body and [body.get(part) for part in ("spec", "overhead", "scheduling")]


class Policies:
    """Gives the defaults for pods in each namespace, and calls `on_change` when they change."""

    def __init__(
        self, defaults: PodDefaults, limit_ranges: Informer, quotas: Informer, runtime_classes: Informer
    ) -> None:
        self.changed_at = 0.0
        self.on_change: Callable[[str | None], None] = lambda namespace: None  # None stands for all.
        self.defaults = defaults  # These are the operator's own, before any policy.
        self._limit_ranges, self._quotas, self._runtime_classes = limit_ranges, quotas, runtime_classes
        self._known: dict[str | None, PodDefaults] = {}
        self._read()

    def defaults_in(self, namespace: str | None) -> PodDefaults:
        """Gives the operator's defaults, with the RuntimeClasses and this namespace's policy added."""
        return self._known.get(namespace) or self._known[None]

    def charge(self, owner: TrackedApplication, size: Resource, *, has_agent: bool) -> Resource:
        """Gives what a pod of this application costs its queue, if its `main` has this size."""
        return charge(size, owner.spec.pod_template, self.defaults_in(owner.namespace), has_agent=has_agent)

    def with_sidecars(self, size: Resource, template: Json | None) -> Resource:
        """Gives the size that the limit on one container applies to: `main` plus the template's other containers.

        What a policy adds is left out, because the user has no control over it.
        """
        return charge(size, template, self.defaults)

    def on_event(self, old: Json | None, new: Json | None) -> None:
        if _relevant(old) != _relevant(new):
            before, namespace = self._known, key_of(new or old or {})[0]
            self._read()
            if before.get(namespace) != self._known.get(namespace):
                self.changed_at = time.time()
                self.on_change(namespace)

    def _read(self) -> None:
        classes = {name: body for (_, name), body in self._runtime_classes.objects.items()}
        ranges, quotas = defaultdict[str | None, list[Json]](list), defaultdict[str | None, dict[str, Json]](dict)
        for (namespace, _), body in self._limit_ranges.objects.items():
            ranges[namespace].append(body.get("spec", {}))
        for (namespace, name), body in self._quotas.objects.items():
            quotas[namespace][name] = body.get("spec", {})
        without_policy = replace(self.defaults, runtime_classes=classes)
        self._known = {
            each: replace(without_policy, policy=policy_of(ranges[each], quotas[each])) for each in {*ranges, *quotas}
        }
        self._known[None] = without_policy
