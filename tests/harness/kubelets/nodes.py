"""Simulated nodes, in the role of Hadoop's MockNM. kube-scheduler and the node controller take them for real."""

import contextlib
from datetime import UTC, datetime

from kubernetes.utils import parse_quantity

from tests.harness.api import Refused
from tests.harness.background import in_background
from tests.harness.kubelets.scripted import Kubelet, is_resized, now
from tests.harness.site import Site

HEARTBEAT_SECONDS = 0.5


def _renewal():
    return {"renewTime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")}


class SimulatedNode(Kubelet):
    """While it is `frozen` it sends no heartbeat and does nothing for its pods."""

    def __init__(self, api, name):
        super().__init__(api)
        self.node, self.memory = name, None
        self._leases = api.within("kube-node-lease")

    def register(self, memory, labels):
        # In clouds, a node's host name often differs from its name.
        labels = labels | {"kubernetes.io/hostname": f"host-of-{self.node}"}
        self._leases.create({"kind": "Lease", "metadata": {"name": self.node}, "spec": _renewal()})
        self.api.create({"kind": "Node", "metadata": {"name": self.node, "labels": labels}})
        self.set_memory(memory)
        self.report_health()

    def heartbeat(self):
        self._leases.patch("Lease", self.node, {"spec": _renewal()})

    def report_health(self, sickness=""):
        ready = {"type": "Ready", "status": str(not sickness), "message": sickness}
        self._report(conditions=[ready | {"lastHeartbeatTime": now(), "lastTransitionTime": now()}])

    def set_memory(self, memory):
        self.memory, size = memory, {"memory": memory, "cpu": "100", "pods": "110"}
        self._report(capacity=size, allocatable=size)

    def edit(self, **parts):
        """As an administrator would."""
        self.api.patch("Node", self.node, parts)

    def thaw(self):
        self.frozen = False
        self.report_health()
        for pod in self.api.list("Pod"):
            self.handle("MODIFIED", pod)

    def handle(self, change, pod):
        if pod["spec"].get("nodeName") != self.node or self.frozen or change == "DELETED":
            return
        with contextlib.suppress(Refused):
            if pod["metadata"].get("deletionGracePeriodSeconds"):
                self._terminate(pod)
            elif pod["status"]["phase"] == "Pending" and "deletionTimestamp" not in pod["metadata"]:
                self.run(pod)
            elif is_resized(pod):
                self.resize(pod)

    def resize(self, pod):
        asked = pod["spec"]["containers"][0]["resources"]["limits"]["memory"]
        if parse_quantity(asked) <= parse_quantity(self.memory):
            return super().resize(pod)
        condition = {"type": "PodResizePending", "status": "True", "reason": "Infeasible"}
        status = {"conditions": [condition | {"message": "Node didn't have enough capacity: memory"}]}
        return self.api.patch("Pod", pod["metadata"]["name"], {"status": status}, "status")

    def _report(self, **status):
        self.api.patch("Node", self.node, {"status": status}, "status")


class Fleet:
    """The kubelets of all of a site's simulated nodes."""

    def __init__(self):
        self.nodes = []

    def handle(self, change, pod):
        for node in self.nodes:
            node.handle(change, pod)

    def beat_until(self, done):
        while not done.wait(HEARTBEAT_SECONDS):
            for node in [each for each in self.nodes if not each.frozen]:
                with contextlib.suppress(Refused):
                    node.heartbeat()


class NodeSite(Site):
    """A site whose capacity is that of the simulated nodes that the test adds."""

    def __init__(self, plane, folder):
        super().__init__(plane, folder)
        self.kubelet = Fleet()
        self.operator.settings |= {"capacity": None, "nodeSelector": {"site": self.name}}

    @contextlib.contextmanager
    def open(self):
        with super().open(), in_background(self.kubelet.beat_until):
            yield self

    def add_node(self, name, memory="1Gi", rack=None, label=None):
        labels = {"site": self.name, "topology.kubernetes.io/zone": rack, "kubeyarn.io/node-label": label}
        node = SimulatedNode(self.api, f"{self.name}-{name}")
        # A waiting pod may be bound as soon as the node is Ready, so the node must already be following pods by then.
        self.kubelet.nodes.append(node)
        node.register(memory, {key: value for key, value in labels.items() if value})
        return node
