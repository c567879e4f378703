"""Starts a real Hadoop with its default heartbeats, and runs the driver as a process against either cluster."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from e2e.conformance.hadoop import Hadoop
from kubeyarn.hadoop.conf import site_files
from tests.harness.checkout import ROOT

# The conformance suite shortens these times. None restores Hadoop's default.
_CHANGES = {
    "yarn.am.liveness-monitor.expiry-interval-ms": None,
    "yarn.nm.liveness-monitor.expiry-interval-ms": None,
    "yarn.nodemanager.health-checker.script.path": None,
    "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": None,
    "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms": None,
    "yarn.resourcemanager.scheduler.monitor.enable": None,
    "yarn.nodemanager.resource.memory-mb": 2**20,
}
_QUEUES = {"root.queues": "default", "root.default.capacity": "100", "maximum-am-resource-percent": "0.9"}
# Without this, Hadoop's single node would get only one container in each heartbeat.
_QUEUES |= {f"per-node-heartbeat.maximum-{kind}-assignments": "100000" for kind in ("offswitch", "container")}

Driver = Callable[[str, int], float]


@contextmanager
def hadoop(changes: Mapping[str, object] | None = None, more_jars: Iterable[Path] = ()) -> Iterator[Hadoop]:
    with tempfile.TemporaryDirectory() as folder:
        peer = Hadoop(Path(folder), {**_CHANGES, **(changes or {})}, more_jars)
        queues = {f"yarn.scheduler.capacity.{name}": value for name, value in _QUEUES.items()}
        site_files.write(peer.folder / "capacity-scheduler.xml", queues)
        with peer.running():
            yield peer


@contextmanager
def driver(
    environment: Mapping[str, str], queue: str, shared: object, launcher: Sequence[str] = ()
) -> Iterator[Driver]:
    """Starts the driver, and yields a function that sends it a command. With a `launcher`, it runs in a pod."""
    variables = [f"{name}={value}" for name, value in environment.items()]
    python = "python3" if launcher else sys.executable
    command = [*launcher, "env", *variables, python, "-m", "bench.shared.driver", queue, str(shared)]
    # Over WebSockets, `kubectl exec` cannot close its input once that has been silent for a minute.
    own, pipe = os.environ | {"KUBECTL_REMOTE_COMMAND_WEBSOCKETS": "false"}, subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=ROOT, env=own) as process:

        def figure(name: str, count: int) -> float:
            assert process.stdin is not None and process.stdout is not None
            print(name, count, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield figure


def hadoop_driver(peer: Hadoop) -> AbstractContextManager[Driver]:
    return driver(peer.environment("owner"), "default", peer.folder)
