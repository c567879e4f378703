"""A kubelet that really runs each pod, as processes with a loopback address of their own."""

import contextlib
import ctypes
import itertools
import os
import re
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.harness.api import Refused
from tests.harness.kubelets.scripted import environment, is_resized, now

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_addresses = (f"127.77.{_WORKER * 16 + number // 250}.{number % 250 + 1}" for number in itertools.count())


_prctl, _PR_SET_CHILD_SUBREAPER = ctypes.CDLL(None).prctl, 36


def adopt_orphans():
    """Makes this process the parent of its descendants' orphans, as process 1 of a container is."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _members(session):
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[3]) == session:
                yield int(stat.parent.name)


class Run:
    """One pod."""

    def __init__(self, kubelet, pod):
        self.api, self.pod, self.name = kubelet.api, pod, pod["metadata"]["name"]
        self.ip, self.folder = next(_addresses), kubelet.folder / self.name
        self.processes, self.states, self.reapers = {}, {}, []
        self._lock = threading.Lock()
        self.is_deleted = False
        self.rotated_lines = 0  # A read of its console that begins now lacks this many of the first lines.
        self._made_at = time.time()

    @property
    def has_ended(self):
        return "terminated" in self.states.get("main", {})

    def output(self, name="main"):
        return (self.folder / f"{name}.log").read_text()

    def lines(self):
        return re.findall(rb"[^\n]*\n|[^\n]+", (self.folder / "main.log").read_bytes())

    def stamped_lines(self):
        """As if each came a tenth of a second after the one before."""
        moments = (datetime.fromtimestamp(self._made_at + number / 10, UTC) for number in itertools.count())
        return [
            f"{at:%Y-%m-%dT%H:%M:%S.%f}000Z ".encode() + line for line, at in zip(self.lines(), moments, strict=False)
        ]

    def token(self, audience="kubeyarn.io/agent"):
        bound = {"apiVersion": "v1", "kind": "Pod", "name": self.name, "uid": self.pod["metadata"]["uid"]}
        request = {"spec": {"audiences": [audience], "boundObjectRef": bound}}
        answer = self.api.call("POST", self.api.path("ServiceAccount", "default", "token"), json=request)
        return answer["status"]["token"]

    def start(self, names):
        for volume in ("control", "data", "token"):
            (self.folder / volume).mkdir(parents=True)
        if len(self.pod["spec"]["containers"]) > 1:
            (self.folder / "token/token").write_text(self.token())
        (self.folder / "main.message").touch()
        for container in self.pod["spec"]["containers"]:
            if container["name"] in names:
                self.spawn(container)
        self._show()
        self.reapers = [threading.Thread(target=self._reap, args=(name,), daemon=True) for name in self.processes]
        for reaper in self.reapers:
            reaper.start()

    def _local(self, word):
        word = word.replace("/dev/termination-log", f"{self.folder}/main.message").replace("/kubeyarn/mounts", "/")
        return word.replace("/kubeyarn/", f"{self.folder}/").replace("$$", "$")

    def spawn(self, container):
        name = container["name"]
        command = [self._local(word) for word in (*container["command"], *container.get("args", ()))]
        variables = {each["name"]: each.get("value", self.ip).replace("$$", "$") for each in container["env"]}
        variables["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=adopt_orphans,
            )
        self.states[name] = {"running": {"startedAt": now()}}

    def _reap(self, name):
        process = self.processes[name]
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # Its id stays ours until it is reaped.
        for member in _members(process.pid):  # As when a container's first process ends.
            with contextlib.suppress(ProcessLookupError):
                os.kill(member, signal.SIGKILL)
        code = process.wait()
        code = 128 - code if code < 0 else code
        message = (self.folder / "main.message").read_text() if name == "main" else ""
        ended = {
            "exitCode": code,
            "finishedAt": now(),
            "message": message or (self.output(name)[-2000:] if code else ""),
        }
        self.states[name] = {"terminated": self.states[name]["running"] | ended}
        self._show()

    def fail_to_start_main(self, message):
        self.states["main"] = {"terminated": {"exitCode": 128, "reason": "StartError", "message": message}}
        self._show()

    def resize(self, pod):
        self.pod = pod
        self._show()

    def signal(self, number):
        for process in self.processes.values():
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process.pid, number)

    def delete(self, grace):
        if not self.is_deleted:
            self.is_deleted = True
            self.signal(signal.SIGTERM)
            timer = threading.Timer(grace, self.signal, [signal.SIGKILL])
            timer.daemon = True
            timer.start()
            self._show()

    def _show(self):
        with self._lock, contextlib.suppress(Refused):
            codes = [state.get("terminated", {}).get("exitCode") for state in self.states.values()]
            phase = "Running" if None in codes else "Failed" if any(codes) else "Succeeded"
            sizes = {each["name"]: each["resources"] for each in self.pod["spec"]["containers"]}
            statuses = [
                {"name": name, "image": "any", "imageID": "", "ready": False, "restartCount": 0}
                | {"state": {"running": None} | state, "resources": sizes[name]}
                for name, state in self.states.items()
            ]
            status = {"phase": phase, "podIP": self.ip, "podIPs": [{"ip": self.ip}], "containerStatuses": statuses}
            self.api.patch("Pod", self.name, {"status": status}, "status")
            if self.is_deleted and phase != "Running":
                self.api.delete("Pod", self.name, gracePeriodSeconds=0)


class ProcessKubelet:
    def __init__(self, api, folder, node):
        self.api, self.folder, self.node = api, folder, node
        self.runs = {}  # By the id of its first container, or if it was made as a warm pod by name.
        self.starts = ("main", "agent")
        self.ignores = lambda pod: False

    def run_of(self, pod_name):
        return next((each for each in list(self.runs.values()) if each.name == pod_name), None)

    def handle(self, change, pod):
        if self.ignores(pod):
            return
        name = pod["metadata"]["name"]
        identity = environment(pod).get("CONTAINER_ID", name)
        with contextlib.suppress(Refused):
            if change == "ADDED":
                run = self.runs[identity] = Run(self, pod)
                binding = {"metadata": {"name": name}, "target": {"kind": "Node", "name": self.node}}
                self.api.call("POST", self.api.path("Pod", name, "binding"), json=binding)
                run.start(self.starts)
            elif "deletionTimestamp" in pod["metadata"] or change == "DELETED":
                self.runs[identity].delete(pod["metadata"].get("deletionGracePeriodSeconds", 0))
            elif is_resized(pod):
                self.runs[identity].resize(pod)

    def stop(self):
        for run in self.runs.values():
            run.signal(signal.SIGKILL)
            for reaper in run.reapers:
                reaper.join()
