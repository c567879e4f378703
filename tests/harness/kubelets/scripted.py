"""Stands in for kube-scheduler and a kubelet where a test must control what each pod does.

A pod whose command is `exit N` ends with that code, one with `pend` is left unscheduled, and any other runs on.
"""

import contextlib
from datetime import UTC, datetime

from tests.harness.api import Refused


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def environment(pod):
    return {each["name"]: each.get("value") for each in pod["spec"]["containers"][0].get("env", ())}


def is_resized(pod):
    """Whether the pod runs, and `main` has other resources than its spec says."""
    main = next((each for each in pod["status"].get("containerStatuses", ()) if each["name"] == "main"), {})
    wanted = pod["spec"]["containers"][0]["resources"]
    return pod["status"]["phase"] == "Running" and main.get("resources", wanted) != wanted


class Kubelet:
    def __init__(self, api):
        self.api = api
        self.node = "node-a"
        self.started = []
        self.exits = {}
        self.frozen = False
        self.can_resize = True
        self.behave = self.obey_command

    def obey_command(self, pod):
        command = pod["spec"]["containers"][0]["command"]
        if command[0] == "exit":
            self.exit(pod, int(command[1]))

    def handle(self, change, pod):
        if self.frozen or change == "DELETED":
            return
        with contextlib.suppress(Refused):  # The pod may be gone by now.
            if pod["metadata"].get("deletionGracePeriodSeconds"):
                self._terminate(pod)
            elif change == "ADDED" and pod["spec"]["containers"][0].get("command") != ["pend"]:
                self.start(pod)
            elif is_resized(pod):
                self.resize(pod)

    def start(self, pod):
        self.bind(pod)
        self.run(pod)

    def bind(self, pod):
        name = pod["metadata"]["name"]
        binding = {"metadata": {"name": name}, "target": {"kind": "Node", "name": self.node}}
        self.api.call("POST", self.api.path("Pod", name, "binding"), json=binding)

    def resize(self, pod):
        self._show(pod, "Running", pod["status"]["containerStatuses"][0]["state"])

    def run(self, pod):
        self.started.append(environment(pod))
        self._show(pod, "Running", {"running": {"startedAt": now()}})
        self.behave(pod)

    def exit(self, pod, code):
        self.exits[environment(pod)["CONTAINER_ID"]] = code
        state = {"terminated": {"exitCode": code, "startedAt": now(), "finishedAt": now()}}
        self._show(pod, "Failed" if code else "Succeeded", state)

    def _terminate(self, pod):
        current = self.api.get("Pod", pod["metadata"]["name"])
        if current and current["status"]["phase"] not in ("Succeeded", "Failed"):
            # The hardest case: a process that handles SIGTERM and exits 0.
            state = {"terminated": {"exitCode": 0, "startedAt": now(), "finishedAt": now()}}
            self._show(pod, "Succeeded", state)
        self.api.delete("Pod", pod["metadata"]["name"], gracePeriodSeconds=0)

    def _show(self, pod, phase, state):
        main = {"name": "main", "image": "any", "imageID": "", "ready": False, "restartCount": 0, "state": state}
        main |= {"resources": pod["spec"]["containers"][0]["resources"]} if self.can_resize else {}
        status = {"phase": phase, "podIP": "192.0.2.7", "podIPs": [{"ip": "192.0.2.7"}], "containerStatuses": [main]}
        self.api.patch("Pod", pod["metadata"]["name"], {"status": status}, "status")
