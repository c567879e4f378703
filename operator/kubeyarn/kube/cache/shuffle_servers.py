"""Knows the address of each node's shuffle server, which is a pod of the chart's DaemonSet."""

import asyncio
from collections import defaultdict
from functools import partial

from kubeyarn.api.model import Json
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.scheduler.capacity import Capacity
from kubeyarn.hadoop.conf import site
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.api import Client
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.metadata import identity_of, is_deleting, uid_of
from kubeyarn.kube.client.watch import Watch
from kubeyarn.kube.pods.outcomes import is_terminal

LABELS = "app.kubernetes.io/name=kubeyarn,app.kubernetes.io/component=shuffle"
CONTAINER = "shuffle"  # A service mesh may add a container before it.
POLL_SECONDS = 0.5
# The nodes to avoid are capped, because each one makes a pod's affinity longer.
MOST_AVOIDED = 256


def _slim(pod: Json, domain: str) -> Json:
    """Keeps a server's node and address.

    A server that is not ready yet counts too. It starts at about the same time as the agents on its node, and they wait
    for it.
    """
    ip = pod.get("status", {}).get("podIP")
    ports = [port for each in pod["spec"]["containers"] if each["name"] == CONTAINER for port in each.get("ports", ())]
    is_there = ip and ports and not is_deleting(pod) and not is_terminal(pod)
    return {
        "metadata": identity_of(pod),
        "created": pod["metadata"]["creationTimestamp"],
        "node": pod["spec"].get("nodeName"),
        "address": NodeId(site.pod_host(ip, domain), ports[0]["containerPort"]) if is_there else None,
    }


class ShuffleServers:
    """Watches the shuffle servers' pods in `home`, the operator's own namespace."""

    def __init__(self, client: Client, home: str, cluster_domain: str) -> None:
        self.by_node: dict[str, NodeId] = {}
        self._pods: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        informer = Informer(client, kinds.POD, partial(_slim, domain=f"{home}.pod.{cluster_domain}"))
        informer.listener = self._changed
        self.watch = Watch(informer, [home], {"labelSelector": LABELS, "fieldSelector": f"metadata.namespace={home}"})

    async def keep_reporting(self, capacity: Capacity) -> None:
        """Keeps telling the scheduler which nodes have no shuffle server, so that jobs that need one avoid them.

        If no node has one, none is avoided. The servers may be switched off, and a job should learn that from an error
        at its first container's start.
        """
        while True:
            with_pods = capacity.usable.keys() - capacity.node_managers.keys()
            lacking = sorted(with_pods - self.by_node.keys()) if self.by_node else []
            capacity.without_shuffle = frozenset(lacking[:MOST_AVOIDED])
            await asyncio.sleep(POLL_SECONDS)

    def _changed(self, old: Json | None, new: Json | None) -> None:
        """Chooses the node's server. During an upgrade a node has two, and the newer one will stay."""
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
