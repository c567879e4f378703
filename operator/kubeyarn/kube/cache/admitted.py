"""Learns what admission adds to a pod, so that an agent's pod can allow for it.

OpenShift gives each namespace's pods a uid, which needs a name in /etc/passwd. And Kubernetes gives a pod its service
account's pull secrets only if the pod has none, so ours must not take their place. A dry run shows both.
"""

import json
import time

from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.pods.agent import AGENT_LABEL, Admitted, admitted_in, allow_for
from kubeyarn.kube.pods.defaults import OwnImage

# An answer is used for this long, so a change to an account or a namespace reaches new pods within it.
FRESH_SECONDS = 60


class AdmittedPods:
    """Makes one dry run for all the pods of a namespace that have the same account, user and pull secrets."""

    def __init__(self, client: Client, image: OwnImage) -> None:
        self._client, self._image = client, image
        self._known: dict[str, Admitted] = {}
        self._since = time.monotonic()

    async def complete(self, pod: Json) -> None:
        """Adds what an agent's pod still lacks. It raises as the pod's creation would, if the API server refuses."""
        if AGENT_LABEL not in pod["metadata"]["labels"]:
            return
        if time.monotonic() - self._since > FRESH_SECONDS:
            self._known, self._since = {}, time.monotonic()
        key = json.dumps([pod["metadata"]["namespace"], pod["spec"].get("serviceAccountName"), admitted_in(pod)])
        if (admitted := self._known.get(key)) is None:
            admitted = self._known[key] = admitted_in(await self._client.create(kinds.POD, pod, is_dry_run=True))
        allow_for(pod, admitted, self._image.pull_secrets)
