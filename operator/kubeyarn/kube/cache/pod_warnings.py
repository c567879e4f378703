"""Collects the kubelet's warning Events about pods.

Some causes, such as a missing volume or an eviction, may not show in the pod's status at all.
"""

from collections import defaultdict
from collections.abc import Collection

from kubeyarn.api.model import Json
from kubeyarn.api.values import from_time
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import identity_of, uid_of
from kubeyarn.kube.pods.outcomes import PodWarning, quote

# The watch leaves these reasons out. They are by far the commonest, and a pod's status has them too.
_IN_STATUS = "BackOff", "Failed", "FailedScheduling", "Unhealthy"
SELECTORS = {
    "fieldSelector": ",".join(["type=Warning,involvedObject.kind=Pod", *(f"reason!={each}" for each in _IN_STATUS)])
}


def _slim(event: Json) -> Json:
    first, last = (from_time(event.get(name)) or 0 for name in ("firstTimestamp", "lastTimestamp"))
    warning = PodWarning(event.get("reason", ""), quote(event.get("message", "")[:1024]), first, last)
    # Whoever may write Events in one namespace must not be able to speak for the pods of another.
    pod = event["metadata"]["namespace"], event["involvedObject"].get("uid")
    return {"metadata": identity_of(event), "pod": pod, "warning": warning}


class PodWarnings:
    """Indexes the warnings by the pod that they are about."""

    def __init__(self, client: Client) -> None:
        self.informer = Informer(client, kinds.CORE_EVENT, _slim)
        self.informer.listener = self._changed
        self._by_pod: defaultdict[tuple[str, str], dict[str, PodWarning]] = defaultdict(dict)

    def about(self, pod: Json) -> Collection[PodWarning]:
        return self._by_pod.get((pod["metadata"]["namespace"], uid_of(pod)), {}).values()

    def _changed(self, old: Json | None, new: Json | None) -> None:
        if old:
            del self._by_pod[old["pod"]][uid_of(old)]
            if not self._by_pod[old["pod"]]:
                del self._by_pod[old["pod"]]
        if new:
            self._by_pod[new["pod"]][uid_of(new)] = new["warning"]
