"""Watches the work's pods straight from the API server, with a client that shares nothing with the operator."""

import asyncio
import json
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import suppress

from e2e.soak import stage
from kubeyarn.api.model import Json

_PODS = f"/api/v1/namespaces/default/pods?labelSelector={stage.QUEUE_LABEL}"
_FINAL = "Succeeded", "Failed"


def state_of(pod: Json, container: str) -> Json:
    return next((each for each in pod["status"].get("containerStatuses", ()) if each["name"] == container), {})


def _has_ended(pod: Json) -> bool:
    return pod["status"]["phase"] in _FINAL or "terminated" in state_of(pod, "main").get("state", ())


def _megabytes(pod: Json, *, was_frozen: bool) -> int:
    """Gives the memory that a pod uses. One that is being stopped counts until it has, unless its node was frozen."""
    metadata = pod["metadata"]
    is_given_up = "deletionTimestamp" in metadata and (was_frozen or not metadata["deletionGracePeriodSeconds"])
    if is_given_up or _has_ended(pod):
        return 0
    return sum(int(each["resources"]["limits"]["memory"].removesuffix("Mi")) for each in pod["spec"]["containers"])


class Witness:
    """Notes what the pods show: their exit codes, which container each ran, and each queue's peak usage."""

    def __init__(self) -> None:
        self.pods: dict[str, Json] = {}
        self.peaks: Counter[str] = Counter()
        self.at_peaks: dict[str, Json] = {}  # When each peak was seen, and the pods that made it up.
        self.pods_by_container: defaultdict[str, set[str]] = defaultdict(set)
        self.sample: Json | None = None  # The pod of a member that succeeded.
        self.exit_codes: dict[str, int] = {}  # Only for containers whose processes ended by themselves.
        self.warm_pods_used = 0
        self.cut_off: set[str] = set()  # Containers whose pods showed no ending when their node was disturbed.
        self.frozen_node = ""
        self._drained_node = ""
        self._were_frozen: set[str] = set()
        self._warm: set[str] = set()
        self._usage: dict[str, tuple[str, int]] = {}

    async def watch(self) -> None:
        while True:
            listed = json.loads(await stage.kubectl("get", "--raw", _PODS))
            self.pods, self._usage = {}, {}
            for pod in listed["items"]:
                self._see(pod)
            await self._follow(listed["metadata"]["resourceVersion"])

    def note_freeze(self, node: str) -> None:
        """Marks the pods on a node as cut off. They may show no change until the node has thawed."""
        self.frozen_node = node
        for pod in list(self.pods.values()):
            self._see(pod)

    def note_drain(self, node: str) -> None:
        """Marks the pods on a node as cut off.

        If a pod exits in the very second of its eviction, Kubernetes' timestamps cannot tell which came first.
        """
        self._drained_node = node
        for pod in list(self.pods.values()):
            self._see(pod)

    async def _follow(self, version: str) -> None:
        command = "kubectl", "get", "--raw", f"{_PODS}&watch=true&resourceVersion={version}"
        pipe = subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdout=pipe, stderr=subprocess.DEVNULL, limit=2**22)
        assert process.stdout is not None
        try:
            while (line := await process.stdout.readline()).endswith(b"\n"):
                if (event := json.loads(line))["type"] == "ERROR":
                    return
                self._see(event["object"], is_gone=event["type"] == "DELETED")
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def _see(self, pod: Json, *, is_gone: bool = False) -> None:
        uid, labels = pod["metadata"]["uid"], pod["metadata"]["labels"]
        if "kubeyarn.io/warm" in labels:
            self._warm.add(uid)  # A warm pod belongs to no container yet, so it counts against no queue.
            return
        if uid in self._warm:
            self._warm.remove(uid)
            self.warm_pods_used += 1
        self.pods_by_container[container := labels["kubeyarn.io/container-id"]].add(uid)
        if pod["spec"].get("nodeName") == self.frozen_node:
            self._were_frozen.add(uid)
        if pod["spec"].get("nodeName") in (self.frozen_node, self._drained_node) and not _has_ended(pod):
            self.cut_off.add(container)
        is_released = pod["metadata"].keys().isdisjoint(("finalizers", "deletionTimestamp"))
        if pod["status"]["phase"] in _FINAL and is_released and "kubeyarn.io/group" in labels:
            self.exit_codes[container] = state_of(pod, "main")["state"]["terminated"]["exitCode"]
        # An agent outlives its container, so its pod has no final phase yet.
        # If `main` was told to end, its termination message says so.
        exited = state_of(pod, "main").get("state", {}).get("terminated")
        # If `main` outlived its last container, the message says that too, and its exit code need not be that one's.
        is_own = (
            exited and "deletionTimestamp" not in pod["metadata"] and "kubeyarn-end" not in exited.get("message", "")
        )
        if is_own and "kubeyarn.io/agent" in labels and "kubeyarn.io/master" not in labels:
            self.exit_codes[container] = exited["exitCode"]
        queue = labels[stage.QUEUE_LABEL]
        self._usage[uid] = queue, _megabytes(pod, was_frozen=uid in self._were_frozen)
        self.pods[uid] = pod
        if pod["status"]["phase"] == "Succeeded" and "journal" in pod["spec"]["containers"][0]["command"][-1]:
            self.sample = pod
        if is_gone or not self._usage[uid][1]:
            del self.pods[uid], self._usage[uid]
        used = {each: size for each, (name, size) in self._usage.items() if name == queue}
        if sum(used.values()) > self.peaks[queue]:
            self.peaks[queue] = sum(used.values())
            self.at_peaks[queue] = {"time": time.time(), "pods": [self.pods[each] for each in used]}
