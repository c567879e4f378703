"""What the chart's NetworkPolicies allow and refuse, on a cluster that enforces them."""

import contextlib
import json

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import HOME, apply, container, installed_with, items, kubectl, status, submit, wait
from tests.harness.manifests import launch, queue

TRY = """
import concurrent.futures, json, socket, sys
def is_open(address):
    with socket.socket() as connection:
        connection.settimeout(2)
        return connection.connect_ex(tuple(address)) == 0
wanted = json.loads(sys.argv[1])
found = concurrent.futures.ThreadPoolExecutor(9).map(is_open, wanted.values())
print(*(name for name, each in zip(wanted, found) if each))
"""
EVERYONES, TENANTS = {"web", "metrics"}, {"client", "scheduler", "tracker", "logs", "shuffle", "agent"}


@pytest.fixture
def ports():
    """Gives the address of each kind of port, with an agent's among them."""
    submit("app", protocol="Hadoop", master=launch("sleep", "600"))
    pods = {
        each["metadata"]["labels"].get("app.kubernetes.io/component"): each["status"].get("podIP")
        for each in items("pods", *HOME)
    }
    own = {"web": 8088, "metrics": 9090, "client": 8032, "scheduler": 8030, "tracker": 8031}
    others = {
        "logs": (pods["logs"], 8042),
        "shuffle": (pods["shuffle"], 13562),
        "agent": (container("app", state="RUNNING")["host"], 8041),
    }
    return {name: (pods["operator"], port) for name, port in own.items()} | others


@contextlib.contextmanager
def caller(namespace, **spec):
    pod = estate.pod("caller", {"containers": [{"name": "main", "command": ["sleep", "600"]}], **spec})
    pod["metadata"]["namespace"] = namespace
    try:
        apply(pod)
        kubectl("-n", namespace, "wait", "--for=condition=Ready", "pod/caller", "--timeout=180s")
        yield
    finally:
        kubectl("-n", namespace, "delete", "pod/caller")


def assert_reaches(namespace, ports, wanted):
    """A network takes a moment to apply its policies to a new pod."""

    def reached():
        return set(
            kubectl("-n", namespace, "exec", "caller", "--", "python3", "-c", TRY, json.dumps(ports)).stdout.split()
        )

    wait(lambda: reached() == wanted, reached)


def test_network_policy_lets_a_served_namespace_in_and_keeps_others_out(ports):
    with caller("default"), caller("kube-public"):
        assert_reaches("default", ports, EVERYONES | TENANTS)
        assert_reaches("kube-public", ports, EVERYONES)


@pytest.mark.long
def test_network_policy_admits_the_listed_clients(ports):
    peer = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "kube-public"}}}
    with caller("kube-public"), installed_with("--set-json", f"rpc.clients={json.dumps([peer])}"):
        assert_reaches("kube-public", ports, EVERYONES | TENANTS)


@pytest.mark.long
def test_network_policy_admits_host_network_only_while_a_queue_allows_it(temporary):
    [operator] = items("pods", *HOME, "-l", "app.kubernetes.io/component=operator")
    # A node may always reach its own pods.
    [far] = {"kubeyarn-worker", "kubeyarn-worker2"} - {operator["spec"]["nodeName"]}
    ports = {"tracker": (operator["status"]["podIP"], 8031), "web": (operator["status"]["podIP"], 8088)}
    with caller("kube-public", hostNetwork=True, nodeName=far):
        assert_reaches("kube-public", ports, {"web"})
        temporary(queue("on-hosts", allow={"hostNetwork": True}))
        master = launch("sleep", "600", placement={"hosts": [far], "relaxLocality": False})
        submit("app", queue="on-hosts", protocol="Hadoop", master=master, podTemplate={"spec": {"hostNetwork": True}})
        assert container("app", state="RUNNING")["nodeId"].startswith(f"{far}:")
        status("yapp/app", containers={"running": 1})
        kubectl("delete", "yapp/app", "yq/on-hosts")
        assert_reaches("kube-public", ports, {"web"})
