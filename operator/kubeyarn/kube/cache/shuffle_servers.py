"""Which shuffle server runs on each node: the chart's DaemonSet has one pod there."""

import asyncio
from collections import defaultdict

from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.scheduler.capacity import Capacity
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import identity_of, is_deleting, uid_of
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.pods.outcomes import is_terminal

LABELS = "app.kubernetes.io/name=kubeyarn,app.kubernetes.io/component=shuffle"
LOOK_SECONDS = 0.5
# Each is a term in the affinity of a pod.
MOST_AVOIDED = 256


def _slim(pod: Json) -> Json:
    """One that is not ready yet counts. It starts about when the agents beside it do, and they wait for it."""
    ip, ports = pod.get("status", {}).get("podIP"), pod["spec"]["containers"][0].get("ports")
    is_there = ip and ports and not is_deleting(pod) and not is_terminal(pod)
    return {
        "metadata": identity_of(pod),
        "created": pod["metadata"]["creationTimestamp"],
        "node": pod["spec"].get("nodeName"),
        "address": NodeId(ip, ports[0]["containerPort"]) if is_there else None,
    }


class ShuffleServers:
    def __init__(self, client: Client, home: str) -> None:
        self.by_node: dict[str, NodeId] = {}
        self._pods: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        informer = Informer(client, kinds.POD, _slim)
        informer.listener = self._changed
        self.watch = Watch(informer, [home], {"labelSelector": LABELS, "fieldSelector": f"metadata.namespace={home}"})

    async def keep_telling(self, capacity: Capacity) -> None:
        """If no node has one they may be switched off, and a job should hear that from its first start."""
        while True:
            lacking = sorted(capacity.usable.keys() - self.by_node.keys()) if self.by_node else []
            capacity.without_shuffle = frozenset(lacking[:MOST_AVOIDED])
            await asyncio.sleep(LOOK_SECONDS)

    def _changed(self, old: Json | None, new: Json | None) -> None:
        """During an upgrade a node has two, and the newer one will stay."""
        body = new or old or {}
        pods = self._pods[node := body["node"]]
        pods.pop(uid_of(body), None)
        if new and new["address"]:
            pods[uid_of(new)] = new
        if pods:
            self.by_node[node] = max(pods.values(), key=lambda each: each["created"])["address"]
        else:
            del self._pods[node]
            self.by_node.pop(node, None)
