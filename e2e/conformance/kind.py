"""Sets up kubeyarn on the kind cluster. The suite runs in a pod, since agents can be reached only from inside."""

import io
import json
import subprocess
import tarfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from e2e.conformance import queues
from e2e.conformance.driver import LABEL, OVERRIDE, SETTINGS, Actions
from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import HOME, cluster, kubectl

_MANIFESTS = ("-f", "examples/spark/storage.yaml", "-f", "e2e/conformance/kind.yaml")
IN_POD = (str(ROOT / "e2e/cluster"), "exec", "kubectl", "exec", "-i", "conformance", "--")
SHARED, OWNER, STRANGER = "/shared", "conformance-owner", "conformance-stranger"
_WORKERS = {"kubeyarn-worker", "kubeyarn-worker2"}
TEMPLATE = {
    "spec": {
        "containers": [{"name": "main", "volumeMounts": [{"name": "shared", "mountPath": SHARED}]}],
        "volumes": [{"name": "shared", "persistentVolumeClaim": {"claimName": "shared"}}],
    }
}


def user_name(account: str) -> str:
    return f"system:serviceaccount:default:{account}"


def environment(account: str) -> dict[str, str]:
    """Runs `kubeyarn env` in the pod as this service account, and gives the variables that it prints."""
    server = {
        "server": "https://kubernetes.default.svc",
        "certificate-authority": "/run/secrets/kubernetes.io/serviceaccount/ca.crt",
    }
    kubeconfig = {
        "current-context": "it",
        "clusters": [{"name": "it", "cluster": server}],
        "users": [{"name": "it", "user": {"token": kubectl("create", "token", account).stdout.strip()}}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
    }
    script = f"cat >{account}.yaml && kubeyarn env {account} --kubeconfig {account}.yaml"
    lines = cluster(*IN_POD[1:], "sh", "-c", script, stdin=json.dumps(kubeconfig)).stdout.splitlines()
    return dict(line.removeprefix("export ").split("=", 1) for line in lines)


def _restart() -> None:
    kubectl(*HOME, "delete", "pod", "-l", "app.kubernetes.io/component=operator")
    kubectl(*HOME, "rollout", "status", "deployment/kubeyarn", "--timeout=3m")


def actions(node: str) -> Actions:
    """Gives what an administrator does for each action that a rule can ask for."""

    def docker(*arguments: str) -> Callable[[], object]:
        return lambda: cluster("exec", "docker", *arguments)

    def later(*arguments: str) -> Callable[[], object]:
        return lambda: kubectl(*arguments)

    return {
        "restart": _restart,
        # A kubelet whose runtime has no network configuration says that it is not Ready.
        "sicken": docker("exec", node, "sh", "-c", "mkdir -p /tmp/cni && mv /etc/cni/net.d/* /tmp/cni"),
        "heal": docker("exec", node, "sh", "-c", "cp /tmp/cni/* /etc/cni/net.d"),
        "freeze": docker("pause", node),
        "thaw": docker("unpause", node),
        "drain": later("cordon", node),
        "undrain": later("uncordon", node),
        "label": later("label", "node", node, f"kubeyarn.io/node-label={LABEL}"),
        "unlabel": later("label", "node", node, "kubeyarn.io/node-label-"),
        "override": later("annotate", "node", node, f"kubeyarn.io/capacity={OVERRIDE}"),
        "restore": later("annotate", "node", node, "kubeyarn.io/capacity-"),
    }


@contextmanager
def with_pod(tree: Iterable[object], *folders: str) -> Iterator[None]:
    """Creates these queues and the suite's pod, and copies these folders of the checkout into it."""
    source, queues = io.BytesIO(), "\n".join(map(json.dumps, tree))
    with tarfile.open(fileobj=source, mode="w") as archive:
        for folder in ("e2e/conformance", *folders):
            archive.add(ROOT / folder, folder)
    try:
        kubectl("apply", *_MANIFESTS, "-f", "-", stdin=queues)
        kubectl("wait", "--for=condition=Ready", "pod/conformance", "--timeout=3m")
        subprocess.run([*IN_POD, "tar", "-x"], input=source.getvalue(), check=True)
        yield
    finally:
        ours = " ".join(
            f'{{.items[?(@.status.user=="{user_name(each)}")].metadata.name}}' for each in (OWNER, STRANGER)
        )
        if names := kubectl("get", "yapp", "-o", f"jsonpath={ours}").stdout.split():
            kubectl("delete", "yapp", "--wait=false", *names)
        kubectl("delete", "--ignore-not-found", "-f", "e2e/conformance/kind.yaml", "-f", "-", stdin=queues)


@contextmanager
def running() -> Iterator[str]:
    """Installs the chart with the suite's settings. Yields the worker that has neither the operator nor the suite."""
    try:
        cluster("install", *(f"--set-json=settings.{name}={json.dumps(value)}" for name, value in SETTINGS.items()))
        with with_pod(queues.manifests(TEMPLATE), "examples/shell"):
            [node] = _WORKERS - {kubectl("get", "pod/conformance", "-o", "jsonpath={.spec.nodeName}").stdout}
            yield node
    finally:
        cluster("install")
