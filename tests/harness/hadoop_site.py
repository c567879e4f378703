"""A site whose operator serves Hadoop RPC on loopback, and whose pods really run."""

import asyncio
import contextlib
import shlex
from concurrent.futures import ThreadPoolExecutor

from typer.testing import CliRunner

from e2e.conformance.driver import LABEL, OVERRIDE
from e2e.conformance.rest import Rest
from e2e.conformance.target import Target
from kubeyarn.cli.main import app
from kubeyarn.client import Configuration, YarnClient
from tests.harness.control_plane import write_kubeconfig
from tests.harness.kubelets.processes import ProcessKubelet
from tests.harness.kubelets.scripted import now
from tests.harness.ports import free_port
from tests.harness.site import Site

RBAC = "/apis/rbac.authorization.k8s.io/v1"
# The API server binds a token only to a pod of that account, and no admission here fills it in.
TEMPLATE = {"spec": {"serviceAccountName": "default"}}


class HadoopSite(Site):
    def __init__(self, plane, folder):
        self.ports = {name: free_port() for name in ("client", "scheduler", "tracker")}
        self.ports["node-manager"] = free_port()
        super().__init__(plane, folder)
        self.kubelet = ProcessKubelet(self.api, folder, f"{self.name}-node")
        self.proxy.run_of = self.kubelet.run_of
        self.operator.settings |= {"stopGraceSeconds": 2, "millicoresPerVcore": 10, "capacity": None}
        self.shared = folder / "shared"
        self.shared.mkdir()

    def operator_flags(self):
        return ["--rpc-host=127.0.0.1", *(f"--{name}-port={port}" for name, port in self.ports.items())]

    @contextlib.contextmanager
    def open(self):
        allocatable = {"memory": "16Gi", "cpu": "4"}
        status = {"allocatable": allocatable, "conditions": [{"type": "Ready", "status": "True"}]}
        self.api.create({"kind": "Node", "metadata": {"name": self.kubelet.node}, "status": status})
        try:
            with super().open():
                self.api.create({"kind": "ServiceAccount", "metadata": {"name": "default"}})
                self.edit(self.name, "YarnQueue", submissions={"podTemplate": TEMPLATE}, maxMasterPercent=90)
                yield self
        finally:
            self.kubelet.stop()
            self.api.delete("Node", self.kubelet.node)
            if "nodeManagers" in self.operator.settings:
                self.api.call("DELETE", self.api.path("YarnNode"))

    @property
    def actions(self):
        """What the conformance suite asks an administrator for."""

        def edit(*subresource, **parts):
            return lambda: self.api.patch("Node", self.kubelet.node, parts, *subresource)

        def ready(status):
            condition = {"type": "Ready", "status": status, "lastTransitionTime": now(), "message": "as it was told"}
            return edit("status", status={"conditions": [condition]})

        return {
            "restart": self.operator.restart,
            "sicken": ready("False"),
            "heal": ready("True"),
            "freeze": ready("Unknown"),
            "thaw": ready("True"),
            "drain": edit(spec={"unschedulable": True}),
            "undrain": edit(spec={"unschedulable": False}),
            "label": edit(metadata={"labels": {"kubeyarn.io/node-label": LABEL}}),
            "unlabel": edit(metadata={"labels": {"kubeyarn.io/node-label": None}}),
            "override": edit(metadata={"annotations": {"kubeyarn.io/capacity": OVERRIDE}}),
            "restore": edit(metadata={"annotations": None}),
        }

    def user(self, name, *verbs):
        """A service account that may ask for a token, and do these to YarnApplications. Gives its kubeconfig."""
        self.api.create({"kind": "ServiceAccount", "metadata": {"name": name}})
        asking = {
            "apiGroups": ["certificates.k8s.io"],
            "resources": ["certificatesigningrequests"],
            "verbs": ["create", "get"],
        }
        doing = {"apiGroups": ["kubeyarn.io"], "resources": ["yarnapplications"], "verbs": verbs}
        metadata = {"name": f"{self.name}-{name}"}
        self.api.call(
            "POST", f"{RBAC}/clusterroles", json={"metadata": metadata, "rules": [asking, doing][: 1 + bool(verbs)]}
        )
        binding = {
            "metadata": metadata,
            "roleRef": {"kind": "ClusterRole", "name": metadata["name"]},
            "subjects": [{"kind": "ServiceAccount", "namespace": self.name, "name": name}],
        }
        self.api.call("POST", f"{RBAC}/clusterrolebindings", json=binding)
        return self.kubeconfig_of(name)

    def kubeconfig_of(self, name):
        answer = self.api.call("POST", self.api.path("ServiceAccount", name, "token"), json={"spec": {}})
        token = answer["status"]["token"]
        return write_kubeconfig(self.folder / f"{name}.kubeconfig", self.plane.server, token, self.plane.authority)

    def user_name(self, name):
        return f"system:serviceaccount:{self.name}:{name}"

    def run_env(self, kubeconfig, *arguments):
        words = ["env", f"--kubeconfig={kubeconfig}", f"--home-namespace={self.home}", *map(str, arguments)]
        with ThreadPoolExecutor() as pool:  # The command has a loop of its own, and so may the test.
            return pool.submit(CliRunner().invoke, app, words).result()

    def environment(self, name, *verbs):
        """What `kubeyarn env` exports for a new user."""
        return self.exported(self.run_env(self.user(name, *verbs), self.folder / name))

    def exported(self, result):
        assert result.exit_code == 0, result.output
        return dict(shlex.split(line)[1].split("=", 1) for line in result.stdout.splitlines())

    def client(self, environment):
        return YarnClient(Configuration.from_environment(environment))

    @contextlib.asynccontextmanager
    async def targeting(self):
        """The conformance suite's builders, for what only kubeyarn does."""
        owner, stranger = self.environment("owner", "create"), self.environment("stranger")

        async def admin(action):
            await asyncio.to_thread(self.actions[action])

        async with self.client(owner) as yarn, self.client(stranger) as other:
            target = Target(
                yarn,
                other,
                self.user_name("stranger"),
                self.name,
                self.shared,
                self.kubelet.node,
                admin,
                Rest(owner),
                Rest(stranger),
            )
            yield target
            for channel in target.channels:
                channel.close()

    def resource_of(self, identity):
        return str(identity).replace("_", "-")
