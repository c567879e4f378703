"""Times Spark's Pi example, with a driver and two executors, from spark-submit's start to its exit."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.on_kind.starts import await_pool
from bench.shared import peers
from bench.shared.rounds import Figures, in_turns
from e2e.conformance import kind
from tests.harness.checkout import tool
from tests.harness.kind.kubectl import cluster, kubectl

ROUNDS = 3
_POOL = {"count": 3, "resources": {"memory": "1Gi", "vcores": 1}}


def _seconds(launcher: list[str], home: object, *flags: str) -> float:
    sizes = "--num-executors=2", "--driver-memory=512m", "--executor-memory=512m"
    command = [*launcher, f"{home}/bin/spark-submit", "--master=yarn", "--deploy-mode=cluster", *sizes, *flags]
    began = time.perf_counter()
    done = subprocess.run(
        [*command, f"{home}/examples/src/main/python/pi.py", "4"], capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise SystemExit(f"spark-submit failed:\n{done.stderr[-4000:]}")
    return time.perf_counter() - began


@contextmanager
def _gateway() -> Iterator[Path]:
    """Starts the pod to submit from. Yields a copy of its Spark, so that the run on Hadoop uses the same one."""
    cluster("spark")
    kubectl("apply", "-k", "examples/spark")
    try:
        kubectl("wait", "--for=condition=Ready", "pod/gateway", "--timeout=3m")
        with tempfile.TemporaryDirectory() as folder:
            kubectl("cp", "-c", "spark", "gateway:/opt/spark", folder)
            for program in (Path(folder) / "bin").iterdir():
                program.chmod(0o755)
            kubectl("patch", "yq", "spark", "--type=merge", "-p", json.dumps({"spec": {"warmPods": _POOL}}))
            yield Path(folder)
    finally:
        kubectl("delete", "yapp", "--field-selector", "spec.queue=spark")
        kubectl("delete", "-f", "examples/spark/gateway.yaml", "-f", "examples/spark/queue.yaml")


def measure() -> Figures:
    with _gateway() as home, peers.hadoop() as hadoop:
        java = tool("java")
        shared = {
            "JAVA_HOME": Path(java).resolve().parents[1],
            "SPARK_LOCAL_IP": "127.0.0.1",
            "PYSPARK_PYTHON": sys.executable,
        }
        variables = shared | hadoop.environment("owner") | {"SPARK_HOME": home, "PATH": os.environ["PATH"]}
        settings = {
            "yarn.jars": f"local:{home}/jars/*",
            "yarn.stagingDir": hadoop.folder.as_uri(),
            "yarn.queue": "default",
        }
        settings |= {
            f"{part}.{name}": str(value)
            for part in ("yarn.appMasterEnv", "executorEnv")
            for name, value in shared.items()
        }

        def ours() -> float:
            await_pool(3)
            seconds = _seconds([*kind.IN_POD[:4], "gateway", "-c", "spark", "--"], "/opt/spark")
            await_pool(3)
            return seconds

        def theirs() -> float:
            launcher = ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
            return _seconds(launcher, home, *(f"--conf=spark.{name}={value}" for name, value in settings.items()))

        ours(), theirs()
        return in_turns("spark_job", ours, theirs, ROUNDS)
