import contextlib

import pytest

from tests.harness.kind.kubectl import cluster, kubectl
from tests.harness.kind.spark import GATEWAY, SPARK_4, Job


@pytest.fixture(scope="module")
def gateway():
    cluster("spark")
    kubectl("apply", "-k", "examples/spark")
    kubectl("wait", "--for=condition=Ready", "pod/gateway", "--timeout=180s")
    yield
    kubectl("delete", "-f", "examples/spark/gateway.yaml", "-f", "examples/spark/queue.yaml")


@pytest.fixture
def submit(gateway, tmp_path):
    with contextlib.ExitStack() as stack:
        log = stack.enter_context((tmp_path / "spark-submit.log").open("w+"))

        def submit(scenario, mode, *flags, home=SPARK_4, **settings):
            job = Job(scenario, mode, log, flags, settings, home)
            stack.callback(job.process.kill)
            stack.callback(kubectl, *GATEWAY, "rm", "-rf", job.folder, stdin="")
            return job

        yield submit
        print((tmp_path / "spark-submit.log").read_text()[-8000:])
