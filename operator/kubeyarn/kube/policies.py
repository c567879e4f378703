"""Each namespace's policy as it now stands, and the RuntimeClasses."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from kubeyarn.api.model import Json
from kubeyarn.kube.metadata import key_of
from kubeyarn.kube.mirror import Mirror
from kubeyarn.kube.pods import PodDefaults
from kubeyarn.kube.policy import policy_of


def _terms(body: Json | None) -> object:
    return body and [body.get(part) for part in ("spec", "overhead", "scheduling")]


class Policies:
    def __init__(self, defaults: PodDefaults, limit_ranges: Mirror, quotas: Mirror, runtime_classes: Mirror) -> None:
        self.changed_at = 0.0
        self.on_change: Callable[[str | None], None] = lambda namespace: None  # None stands for all.
        self._defaults = defaults
        self._limit_ranges, self._quotas, self._runtime_classes = limit_ranges, quotas, runtime_classes
        self._known: dict[str | None, PodDefaults] = {}
        self._read()

    def defaults_in(self, namespace: str | None) -> PodDefaults:
        return self._known.get(namespace) or self._known[None]

    def hear(self, old: Json | None, new: Json | None) -> None:
        if _terms(old) != _terms(new):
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
        plain = replace(self._defaults, runtime_classes=classes)
        self._known = {
            each: replace(plain, policy=policy_of(ranges[each], quotas[each])) for each in {*ranges, *quotas}
        }
        self._known[None] = plain
