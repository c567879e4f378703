"""Which shuffle server runs on each node: the chart's DaemonSet has one pod there."""

from kubeyarn.api.model import Json
from kubeyarn.core.ids import NodeId
from kubeyarn.kube import kinds
from kubeyarn.kube.client import Client
from kubeyarn.kube.feeds import Feed
from kubeyarn.kube.metadata import is_deleting
from kubeyarn.kube.mirror import Mirror
from kubeyarn.kube.outcomes import is_terminal

LABELS = "app.kubernetes.io/name=kubeyarn,app.kubernetes.io/component=shuffle"


def _slim(pod: Json) -> Json:
    """One that is not ready yet counts. It starts about when the agents beside it do, and they wait for it."""
    ip, ports = pod.get("status", {}).get("podIP"), pod["spec"]["containers"][0].get("ports")
    is_there = ip and ports and not is_deleting(pod) and not is_terminal(pod)
    return {
        "metadata": {name: pod["metadata"].get(name) for name in ("namespace", "name", "uid", "resourceVersion")},
        "node": pod["spec"].get("nodeName"),
        "address": NodeId(ip, ports[0]["containerPort"]) if is_there else None,
    }


class ShuffleServers:
    def __init__(self, client: Client, home: str) -> None:
        self.by_node: dict[str, NodeId] = {}
        mirror = Mirror(client, kinds.POD, _slim)
        mirror.listen(self._changed)
        self.feed = Feed(mirror, [home], {"labelSelector": LABELS, "fieldSelector": f"metadata.namespace={home}"})

    def _changed(self, old: Json | None, new: Json | None) -> None:
        if old and old["address"] and self.by_node.get(old["node"]) == old["address"]:
            del self.by_node[old["node"]]
        if new and new["address"]:
            self.by_node[new["node"]] = new["address"]
