"""The example master, submitted from outside the cluster."""

import contextlib
import re
import subprocess

from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import HOME


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(
        [ROOT / "e2e/cluster", "exec", *command], stdout=subprocess.PIPE, text=True, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def submitted(folder, work):
    """Gives the name of its resource, and the client that follows it."""
    with running("kubectl", *HOME, "port-forward", "service/kubeyarn", ":8032") as forward:
        port = re.search(r"127\.0\.0\.1:(\d+)", forward.stdout.readline())[1]
        script = f'eval "$(kubeyarn env {folder} --forward {port})" && exec python examples/shell/submit.py "$0"'
        with running("sh", "-c", script, work, cwd=ROOT) as client:
            yield client.stdout.readline().split()[1].replace("_", "-"), client
