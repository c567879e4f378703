"""kubeyarn on the kind cluster, with the suite in a pod, from where agents can be reached."""

import io
import json
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager

from conformance.driver import ROOT, SETTINGS

_HOME = ("-n", "kubeyarn-system")
_MANIFESTS = ("-f", "examples/spark/storage.yaml", "-f", "conformance/kind.yaml")
IN_POD = (str(ROOT / "e2e/cluster"), "exec", "kubectl", "exec", "-i", "conformance", "--")
QUEUE, SHARED, OWNER, STRANGER = "conformance", "/shared", "conformance-owner", "conformance-stranger"


def _cluster(*arguments: str, data: bytes | None = None) -> str:
    command = [IN_POD[0], *arguments]
    return subprocess.run(command, input=data, check=True, stdout=subprocess.PIPE, cwd=ROOT).stdout.decode()


def _kubectl(*arguments: str, data: bytes | None = None) -> str:
    return _cluster("exec", "kubectl", *arguments, data=data)


def user_name(account: str) -> str:
    return f"system:serviceaccount:default:{account}"


def environment(account: str) -> dict[str, str]:
    """Runs `kubeyarn env` in the pod, as this service account."""
    server = {
        "server": "https://kubernetes.default.svc",
        "certificate-authority": "/run/secrets/kubernetes.io/serviceaccount/ca.crt",
    }
    kubeconfig = {
        "current-context": "it",
        "clusters": [{"name": "it", "cluster": server}],
        "users": [{"name": "it", "user": {"token": _kubectl("create", "token", account).strip()}}],
        "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
    }
    script = f"cat >{account}.yaml && kubeyarn env {account} --kubeconfig {account}.yaml"
    lines = _cluster(*IN_POD[1:], "sh", "-c", script, data=json.dumps(kubeconfig).encode()).splitlines()
    return dict(line.removeprefix("export ").split("=", 1) for line in lines)


def restart() -> None:
    _kubectl(*_HOME, "delete", "pod", "-l", "app.kubernetes.io/component=operator")
    _kubectl(*_HOME, "rollout", "status", "deployment/kubeyarn", "--timeout=3m")


@contextmanager
def running() -> Iterator[None]:
    source = io.BytesIO()
    with tarfile.open(fileobj=source, mode="w") as archive:
        for folder in ("conformance", "examples/shell"):
            archive.add(ROOT / folder, folder)
    try:
        _cluster("install", *(f"--set-json=settings.{name}={json.dumps(value)}" for name, value in SETTINGS.items()))
        _kubectl("apply", *_MANIFESTS)
        _kubectl("wait", "--for=condition=Ready", "pod/conformance", "--timeout=3m")
        _cluster(*IN_POD[1:], "tar", "-x", data=source.getvalue())
        yield
    finally:
        ours = f'{{.items[?(@.status.user=="{user_name(OWNER)}")].metadata.name}}'
        if names := _kubectl("get", "yapp", "-o", f"jsonpath={ours}").split():
            _kubectl("delete", "yapp", "--wait=false", *names)
        _kubectl("delete", "--ignore-not-found", "-f", "conformance/kind.yaml")
        _cluster("install")
