"""Measures an agent's peak resident memory, against that of a Python in the same pod that has only loaded asyncio."""

import re

from tests.harness.kind.kubectl import containers, kubectl

TARGET_MB = 40
# When it is measured, a worker's agent has started a container over RPC and copied 15 MB of its output.
_WORK = "seq 2000000; sleep 600"
_BARE = "import asyncio; print(open('/proc/self/status').read())"


def _peak(status: str) -> float:
    [kibibytes] = re.findall(r"VmHWM:\s*(\d+)", status)
    return int(kibibytes) * 1024 / 10**6


def measure() -> tuple[float, float]:
    """Gives the larger peak of a master's agent and a worker's, and the baseline's peak, in MB."""
    kubectl(
        "apply",
        "-f",
        "-",
        stdin=kubectl("kustomize", "examples/shell").stdout.replace("echo hello from $CONTAINER_ID", _WORK),
    )
    try:
        kubectl("wait", "--for=jsonpath={.status.containers.running}=3", "yapp/shell", "--timeout=300s")
        peaks = []
        for each in containers("shell"):
            kubectl("wait", "--for=condition=Ready", "pod", each["status"]["pod"])  # RUNNING is reported before it is.
            while "grant" in each["spec"] and kubectl("logs", "--tail=1", each["status"]["pod"]).stdout != "2000000\n":
                pass
            in_agent = ("exec", each["status"]["pod"], "-c", "agent", "--")
            peaks.append(_peak(kubectl(*in_agent, "cat", "/proc/1/status").stdout))
        return max(peaks), _peak(kubectl(*in_agent, "python3", "-c", _BARE).stdout)
    finally:
        kubectl("delete", "-k", "examples/shell", "--cascade=foreground")
