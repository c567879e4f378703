"""A real control plane with 1,000 simulated nodes, and the operator as the chart would start it."""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bench import site as sites
from conformance.driver import ROOT
from kubeyarn.api.model import Json
from kubeyarn.kube import kinds
from kubeyarn.kube.kinds import Kind
from tests.support import manifests
from tests.support.control_plane import installed, write_kubeconfig
from tests.support.web_site import KUBEYARN, WebSite

NODES = 1000
SIZE = {"memory": "64Mi", "vcores": 1}
_NODE = {"memory": "256Gi", "cpu": "64", "pods": "110"}


def wait(holds: Callable[[], object], pause: float = 0.25) -> None:
    deadline = time.monotonic() + 1800
    while not holds():
        if time.monotonic() > deadline:
            raise SystemExit("a benchmark made no progress")
        time.sleep(pause)


def application(name: str, count: int, command: str, queue: str) -> Json:
    group = {"name": "work", "count": count, "resources": SIZE, "command": [command]}
    return {"metadata": {"name": name}, "spec": {"queue": queue, "groups": [group]}}


class Scale:
    def __init__(self, site: WebSite) -> None:
        self.site, self.api = site, site.api
        self.operator: subprocess.Popen[bytes] | None = None
        self._log = site.folder / "operator.log"

    def create(self, kind: Kind, bodies: list[Json]) -> None:
        async def create_all() -> None:
            where = {} if kind is kinds.NODE else {"namespace": self.site.name}
            async with sites.client_for(self.site.kubeconfig) as client:
                await sites.for_each(
                    bodies, lambda body: client.create(kind, body | {"metadata": body["metadata"] | where})
                )

        asyncio.run(create_all())

    def start_operator(self) -> None:
        """With its default settings, and from a cold interpreter."""
        site = self.site
        flags = f"--kubeconfig={site.kubeconfig}", f"--namespace={site.name}", f"--home-namespace={site.home}"
        own = (flag for flag in site.operator_flags() if not flag.startswith("--log-server"))
        with self._log.open("w") as log:
            command = [KUBEYARN, "operator", "--identity=bench", *flags, *own]
            self.operator = process = subprocess.Popen(command, stdout=log, stderr=log)
        wait(lambda: "Serving" in self._log.read_text() or process.poll() is not None, 0.02)
        assert process.poll() is None, self._log.read_text()

    def kill_operator(self) -> None:
        if self.operator:
            self.operator.kill()
            self.operator.wait()

    def operator_cpu(self) -> float:
        assert self.operator is not None
        return int(Path(f"/proc/{self.operator.pid}/schedstat").read_text().split()[0]) / 1e9

    def operator_peak_megabytes(self) -> float:
        assert self.operator is not None
        return int(Path(f"/proc/{self.operator.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def settle(self) -> None:
        """Until the operator has nothing left to do."""
        before = -1.0
        while (now := self.operator_cpu()) - before > 0.1:
            before = now
            time.sleep(1)


@contextmanager
def running(nodes: int = NODES) -> Iterator[Scale]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        plane = stack.enter_context(installed(folder))
        scale = Scale(site := WebSite(plane, folder))
        write_kubeconfig(site.kubeconfig, plane.server, plane.token, plane.authority)
        site.api.create({"kind": "Namespace", "metadata": {"name": site.name}})
        site.api.create(manifests.queue(site.name, image="any"))
        status = {"allocatable": _NODE, "capacity": _NODE, "conditions": [{"type": "Ready", "status": "True"}]}
        scale.create(
            kinds.NODE, [{"metadata": {"name": f"node-{number}"}, "status": status} for number in range(nodes)]
        )
        stack.enter_context(plane.with_nodes("job-controller,garbage-collector-controller"))
        command = [sys.executable, "-m", "bench.simulated_nodes", str(site.kubeconfig)]
        stack.callback(stack.enter_context(subprocess.Popen(command, cwd=ROOT)).kill)
        stack.callback(scale.kill_operator)
        scale.start_operator()
        yield scale
