"""Runs a real control plane with simulated nodes, and the operator as the chart would start it."""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench.shared import probed
from bench.shared import site as sites
from kubeyarn.api.model import Json
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.kinds import Kind
from tests.harness import manifests
from tests.harness.checkout import ROOT
from tests.harness.control_plane import installed, write_kubeconfig
from tests.harness.hadoop_site import TEMPLATE
from tests.harness.web_site import KUBEYARN, WebSite

NODES = 1000
NEIGHBOUR = "neighbour"  # This is a second namespace that the operator serves.
LIMIT_MEGABYTES = 2**30 / 1e6  # This is the operator's memory limit in the chart.
SIZE = {"memory": "64Mi", "vcores": 1}
_NODE = {"memory": "256Gi", "cpu": "64", "pods": "110"}


def node_name(number: int) -> str:
    return f"node-{number:04}"


def wait(is_done: Callable[[], object], pause: float = 0.25) -> None:
    deadline = time.monotonic() + 1800
    while not is_done():
        if time.monotonic() > deadline:
            raise SystemExit("a benchmark made no progress")
        time.sleep(pause)


def application(name: str, count: int, command: str, queue: str) -> Json:
    group = {"name": "work", "count": count, "resources": SIZE, "command": [command]}
    return {"metadata": {"name": name}, "spec": {"queue": queue, "groups": [group]}}


class Scale:
    """A cluster under test, with ways to load it and to measure its operator's process."""

    def __init__(self, site: WebSite, nodes: int, *, is_probed: bool) -> None:
        self.site, self.api, self.nodes = site, site.api, nodes
        self.operator: subprocess.Popen[bytes] | None = None
        self.processes = ExitStack()  # kube-scheduler, the controllers and the simulated nodes.
        self._log = site.folder / "operator.log"
        self._stalls = site.folder / "stalls"
        self._program = [sys.executable, "-m", "bench.shared.probed", str(self._stalls)] if is_probed else [KUBEYARN]

    def create(self, kind: Kind, bodies: list[Json]) -> None:
        async def create_all() -> None:
            where = {} if kind is kinds.NODE else {"namespace": self.site.name}
            async with sites.client_for(self.site.kubeconfig) as client:
                await sites.for_each(
                    bodies, lambda body: client.create(kind, body | {"metadata": body["metadata"] | where})
                )

        asyncio.run(create_all())

    def start_operator(self) -> None:
        """Starts the operator with its default settings, from a cold interpreter, and waits until it serves."""
        site = self.site
        flags = f"--kubeconfig={site.kubeconfig}", f"--namespace={site.name}", f"--home-namespace={site.home}"
        own = (flag for flag in site.operator_flags() if not flag.startswith("--log-server"))
        with self._log.open("w") as log:
            command = [*self._program, "operator", "--identity=bench", f"--namespace={NEIGHBOUR}", *flags, *own]
            self.operator = process = subprocess.Popen(command, stdout=log, stderr=log, cwd=ROOT)
        wait(lambda: "Serving" in self._log.read_text() or process.poll() is not None, 0.02)
        assert process.poll() is None, self._log.read_text()

    def kill_operator(self) -> None:
        if self.operator:
            self.operator.kill()
            self.operator.wait()

    def operator_cpu(self) -> float:
        assert self.operator is not None
        return int(Path(f"/proc/{self.operator.pid}/schedstat").read_text().split()[0]) / 1e9

    def operator_megabytes(self, field: str = "VmRSS") -> float:
        assert self.operator is not None and self.operator.poll() is None, self._log.read_text()[-2000:]
        return int(Path(f"/proc/{self.operator.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6

    def operator_peak_megabytes(self) -> float:
        return self.operator_megabytes("VmHWM")

    def longest_stall(self) -> float:
        """Gives the longest stall of the operator's event loop since the last call, in seconds."""
        stalls = self._stalls.read_text().split()
        self._stalls.write_text("")
        return max(map(float, stalls), default=probed.LEAST_SECONDS)

    def status(self, name: str) -> Json:
        return dict(self.api.get("YarnApplication", name).get("status", {}))

    def fill(self, names: list[str], members: int) -> None:
        """Creates applications whose members run for ever, and waits until they all run."""
        self.create(kinds.APPLICATION, [application(each, members, "run", self.site.name) for each in names])
        self.await_running(names, members)

    def await_running(self, names: list[str], members: int) -> None:
        for name in names:
            wait(lambda name=name: self.status(name).get("containers", {}).get("running") == members)  # type: ignore[misc]
        self.settle()

    def settle(self) -> None:
        """Waits until the operator is nearly idle."""
        before = -1.0
        while (now := self.operator_cpu()) - before > 0.1:
            before = now
            time.sleep(1)


@contextmanager
def running(nodes: int = NODES, *, is_probed: bool = False) -> Iterator[Scale]:
    """Starts a cluster with this many nodes. If `is_probed`, the stalls of the operator's event loop are noted."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        plane = stack.enter_context(installed(folder, is_durable=True))
        scale = Scale(site := WebSite(plane, folder), nodes, is_probed=is_probed)
        write_kubeconfig(site.kubeconfig, plane.server, plane.token, plane.authority)
        for name in (site.name, NEIGHBOUR):
            site.api.create({"kind": "Namespace", "metadata": {"name": name}})
        site.api.create({"kind": "ServiceAccount", "metadata": {"name": "default"}})
        submissions = {"namespace": site.name, "podTemplate": TEMPLATE}
        site.api.create(manifests.queue(site.name, image="any", submissions=submissions))
        status = {"allocatable": _NODE, "capacity": _NODE, "conditions": [{"type": "Ready", "status": "True"}]}
        scale.create(
            kinds.NODE, [{"metadata": {"name": node_name(number)}, "status": status} for number in range(nodes)]
        )
        processes = stack.enter_context(scale.processes)
        processes.enter_context(
            plane.with_nodes("job-controller,garbage-collector-controller,ttl-after-finished-controller")
        )
        command = [sys.executable, "-m", "bench.shared.simulated_nodes", str(site.kubeconfig)]
        processes.callback(processes.enter_context(subprocess.Popen(command, cwd=ROOT)).kill)
        stack.callback(scale.kill_operator)
        scale.start_operator()
        yield scale
