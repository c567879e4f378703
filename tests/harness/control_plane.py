"""A real etcd and kube-apiserver on loopback."""

import contextlib
import json
import os
import secrets
import subprocess
import uuid

import requests
import yaml

from tests.harness.api import Api
from tests.harness.checkout import ROOT, tool
from tests.harness.ports import free_port
from tests.harness.waiting import until

# The user whose token ends with "-directory" is in these.
DIRECTORY_GROUPS = [f"oidc:{uuid.UUID(int=number)}" for number in range(600)]


def write_kubeconfig(path, server, token, authority=None):
    cluster = {"server": server} | ({"certificate-authority": str(authority)} if authority else {})
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
    }
    path.write_text(json.dumps(config))
    return path


class ControlPlane:
    def __init__(self, folder, *, is_durable=True, is_oldest=False):
        """Tests do without etcd's fsync, which only makes them wait. Benchmarks keep it."""
        self.is_durable = is_durable
        is_oldest |= os.environ.get("KUBERNETES") == "oldest"
        self.version = "oldest/" if is_oldest else ""
        self.folder = folder
        self.port = free_port()
        self.server = f"https://127.0.0.1:{self.port}"
        self.etcd = f"http://127.0.0.1:{free_port()}"
        self.token = secrets.token_hex()
        self.authority = folder / "apiserver.crt"
        self.kubeconfig = write_kubeconfig(folder / "kubeconfig", self.server, self.token, self.authority)
        self.api = Api(self.server, self.token, self.authority)

    @contextlib.contextmanager
    def running(self):
        folder, etcd = self.folder, self.etcd
        directory = f'{self.token}-directory,from-directory,1,"{",".join(DIRECTORY_GROUPS)}"'
        (folder / "tokens").write_text(f"{self.token},admin,admin,system:masters\n{directory}\n")
        subprocess.run(["openssl", "genrsa", "-out", folder / "accounts.key", "2048"], check=True, capture_output=True)
        with contextlib.ExitStack() as stack:
            self._start(
                stack,
                "etcd",
                f"--data-dir={folder}/etcd",
                *(() if self.is_durable else ("--unsafe-no-fsync",)),
                f"--listen-client-urls={etcd}",
                f"--advertise-client-urls={etcd}",
                f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
            )
            server = self._start(
                stack,
                f"{self.version}kube-apiserver",
                f"--etcd-servers={etcd}",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                f"--secure-port={self.port}",
                f"--cert-dir={folder}",
                f"--token-auth-file={folder}/tokens",
                "--authorization-mode=RBAC",
                "--service-account-issuer=https://kubernetes.default.svc",
                f"--service-account-key-file={folder}/accounts.key",
                f"--service-account-signing-key-file={folder}/accounts.key",
                "--service-cluster-ip-range=10.96.0.0/24",
                "--allow-privileged",
                # These wait for controllers that do not run here.
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
            )
            until(lambda: server.poll() is not None or self._ready(), "kube-apiserver", pause=0.2)
            assert server.poll() is None, (folder / "kube-apiserver.log").read_text()
            yield self

    @contextlib.contextmanager
    def with_nodes(self, controllers="node-lifecycle-controller"):
        """Adds what nodes need: kube-scheduler, and the controller that notices a silent one."""
        flags = f"--kubeconfig={self.kubeconfig}", "--leader-elect=false", "--secure-port=0"
        flags += "--kube-api-qps=5000", "--kube-api-burst=5000"
        watchful = f"--controllers={controllers}", "--node-monitor-period=500ms"
        with contextlib.ExitStack() as stack:
            self._start(stack, f"{self.version}kube-scheduler", *flags)
            self._start(
                stack, f"{self.version}kube-controller-manager", *flags, *watchful, "--node-monitor-grace-period=6s"
            )
            yield self

    def _start(self, stack, program, *flags):
        log = stack.enter_context((self.folder / f"{program.rpartition('/')[2]}.log").open("w"))
        process = stack.enter_context(subprocess.Popen([tool(program), *flags], stdout=log, stderr=log))
        stack.callback(process.kill)
        return process

    def _ready(self):
        with contextlib.suppress(requests.RequestException, OSError):
            return self.api.send("GET", "/readyz").ok


@contextlib.contextmanager
def installed(folder, *, is_durable=False, is_oldest=False):
    """A running control plane that has the CRDs."""
    with ControlPlane(folder, is_durable=is_durable, is_oldest=is_oldest).running() as plane:
        for path in sorted((ROOT / "crds").glob("*.yaml")):
            crd = yaml.safe_load(path.read_text())
            plane.api.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=crd)
            served = plane.api.path(crd["spec"]["names"]["kind"])
            until(lambda served=served: plane.api.send("GET", served).ok, served)
        yield plane
