"""Lets pods with hostNetwork through the chart's NetworkPolicies.

Such a pod has its node's address, which no selector of pods or namespaces matches, and which the chart cannot know. So
while some queue allows hostNetwork, each of the chart's policies gets a second one beside it that admits the nodes.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from kubeyarn.api import GROUP
from kubeyarn.api.model import Json
from kubeyarn.core.steps import Steps
from kubeyarn.kube.cache.informers import Informers
from kubeyarn.kube.cache.queue_specs import QueueSpecs
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import FAILURES, ApiError
from kubeyarn.kube.client.metadata import Key, reference, uid_of
from kubeyarn.kube.tracked import Index
from kubeyarn.slices import finished

log = logging.getLogger(__name__)

POLL_SECONDS, RETRY_SECONDS = 1, 10
# The policies are written again this often, since the chart's may have been changed or made anew.
RESYNC_SECONDS = 300
_OF_OPERATOR, _OF_TENANTS = ("kubeyarn", "kubeyarn-logs", "kubeyarn-shuffle"), "kubeyarn-agents"
# OpenShift knows traffic from nodes by this label, and not by its address.
_OPENSHIFTS_NODES = {"namespaceSelector": {"matchLabels": {"policy-group.network.openshift.io/host-network": ""}}}


@dataclass(eq=False)
class NodePolicies:
    """Writes the policies that admit the nodes. Each belongs to the chart's, so Kubernetes deletes it with that."""

    informers: Informers
    queues: QueueSpecs
    index: Index
    home: str
    namespaces: Sequence[str]

    async def run(self) -> None:
        written: list[str] | None = None
        resync_at = 0.0
        while True:
            await asyncio.sleep(POLL_SECONDS)
            addresses = await finished(self._addresses(were_needed=written != []))
            if addresses == written and not (addresses and time.monotonic() > resync_at):
                continue
            keys = [(self.home, name) for name in _OF_OPERATOR] + [(each, _OF_TENANTS) for each in self.namespaces]
            failures = [failure for key in keys if (failure := await self._try_to_write(key, addresses))]
            if failures:
                written = None  # Some writes may have taken effect, so the next round is needed whatever it has.
                log.warning("Could not admit pods with hostNetwork to a NetworkPolicy: %r", failures[0])
                await asyncio.sleep(RETRY_SECONDS)
            else:
                written, resync_at = addresses, time.monotonic() + RESYNC_SECONDS

    def _addresses(self, *, were_needed: bool) -> Steps[list[str]]:
        """Gives the nodes' addresses, or none if no pod needs them. Running pods outlast an edit of a queue."""
        is_needed = any(
            each.allow and (each.allow.host_network or each.allow.host_access) for each in self.queues.specs.values()
        )
        if were_needed and not is_needed:
            for tracked in list(self.index.applications.values()):
                pod_spec = (tracked.spec.pod_template or {}).get("spec", {})
                if pod_spec.get("hostNetwork") and not tracked.application.ended:
                    is_needed = True
                yield
        nodes = self.informers.nodes.objects.values() if is_needed else ()
        return sorted({address for each in nodes if each["node"].is_selected for address in each["addresses"]})

    async def _try_to_write(self, key: Key, addresses: list[str]) -> Exception | None:
        try:
            await self._write(key, addresses)
        except FAILURES as error:
            # The chart gives no right to these policies if it makes none, and a namespace may have been deleted.
            return None if isinstance(error, ApiError) and error.is_refusal and "cannot get" in error.message else error
        return None

    async def _write(self, key: Key, addresses: list[str]) -> None:
        client, namespace, name = self.informers.client, key[0], f"{key[1]}-nodes"
        if (charts := await client.get(kinds.NETWORK_POLICY, *key)) is None:
            return
        if not addresses:
            if own := await client.get(kinds.NETWORK_POLICY, namespace, name):
                await client.delete(kinds.NETWORK_POLICY, own)
            return
        rule: Json = {"from": [{"ipBlock": {"cidr": f"{each}/{128 if ':' in each else 32}"}} for each in addresses]}
        rule["from"].append(_OPENSHIFTS_NODES)
        body = {
            "apiVersion": kinds.NETWORK_POLICY.api_version,
            "kind": kinds.NETWORK_POLICY.name,
            "metadata": {
                "namespace": namespace,
                "name": name,
                "ownerReferences": [reference(kinds.NETWORK_POLICY, key[1], uid_of(charts))],
            },
            "spec": {"podSelector": charts["spec"]["podSelector"], "policyTypes": ["Ingress"], "ingress": [rule]},
        }
        await client.apply(kinds.NETWORK_POLICY, body, GROUP)
