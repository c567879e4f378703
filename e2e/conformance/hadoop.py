"""Runs a real ResourceManager and NodeManager on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from e2e.conformance import queues
from e2e.conformance.driver import EXPIRY_SECONDS, LABEL, OVERRIDE_MB, OVERRIDE_VCORES, PREEMPTION_SECONDS, Actions
from kubeyarn.hadoop.conf import site, site_files
from tests.harness.checkout import jars_of, tool
from tests.harness.ports import free_port

START_SECONDS = 180
_SERVER = "org.apache.hadoop.yarn.server."
_RM, _NM = "yarn.resourcemanager.", "yarn.nodemanager."
_NODE_MANAGER = "nodemanager.NodeManager"
_PREEMPTION = _RM + "monitor.capacity.preemption."
_POLICIES = "monitor.capacity.ProportionalCapacityPreemptionPolicy", "scheduler.capacity.AutoCreatedQueueDeletionPolicy"
_NODE_MB, _NODE_VCORES = 16384, 200
_PORTS = (
    *(
        _RM + name
        for name in ("address", "scheduler.address", "resource-tracker.address", "admin.address", "webapp.address")
    ),
    *(_NM + name for name in ("address", "localizer.address", "webapp.address")),
)


class Hadoop:
    """A Hadoop cluster of one node, with its configuration, state and logs in one folder."""

    node = "localhost"

    def __init__(
        self,
        folder: Path,
        changes: Mapping[str, object] | None = None,
        more_jars: Iterable[Path] = (),
        variables: Mapping[str, str] | None = None,
    ) -> None:
        """A property that `changes` sets to None keeps Hadoop's default. The daemons also get the last two."""
        self._variables = dict(variables or {})
        self.folder, self._changes = folder, dict(changes or {})
        self._java, self._jars = tool("java"), ":".join(map(str, (f"{jars_of('server')}/*", *more_jars)))
        self._ports = {name: free_port() for name in _PORTS}
        self._daemons: dict[str, subprocess.Popen[bytes]] = {}
        self._configure()

    def environment(self, user: str) -> dict[str, str]:
        return {"HADOOP_CONF_DIR": str(self.folder), "HADOOP_USER_NAME": user}

    @contextmanager
    def running(self) -> Iterator["Hadoop"]:
        try:
            self._start_resource_manager()
            self.start_node_manager()
            self._await_node()
            yield self
        finally:
            self.stop()

    def start_node_manager(self) -> None:
        self._start(_NODE_MANAGER, _NM + "address")

    @property
    def node_manager(self) -> subprocess.Popen[bytes]:
        return self._daemons[_NODE_MANAGER]

    @property
    def tracker_port(self) -> int:
        return self._ports[_RM + "resource-tracker.address"]

    def stop(self) -> None:
        for daemon in reversed(self._daemons.values()):
            daemon.terminate()  # A NodeManager then ends its containers.
            daemon.wait()

    @property
    def actions(self) -> Actions:
        """What an administrator does for each action that a rule can ask for."""
        node_manager, sick = self.node_manager, self.folder / "sick"
        return {
            "restart": self._restart,
            "sicken": sick.touch,
            "heal": sick.unlink,
            "freeze": lambda: node_manager.send_signal(signal.SIGSTOP),
            "thaw": lambda: node_manager.send_signal(signal.SIGCONT),
            "drain": lambda: self._exclude(self.node, "-g", "-1", "-server"),
            "undrain": lambda: self._exclude(""),
            "label": self._label,
            "unlabel": lambda: self._administer("-replaceLabelsOnNode", self.node),
            "override": lambda: self._resize(OVERRIDE_MB, OVERRIDE_VCORES),
            "restore": lambda: self._resize(_NODE_MB, _NODE_VCORES),
        }

    def _await_node(self) -> None:
        log, deadline = self.folder / "resourcemanager.ResourceManager.log", time.monotonic() + START_SECONDS
        while "Added node" not in log.read_text():
            if time.monotonic() > deadline:
                raise SystemExit(f"Hadoop's NodeManager did not register:\n{log.read_text()[-4000:]}")
            time.sleep(0.2)

    def _exclude(self, host: str, *flags: str) -> None:
        (self.folder / "excluded").write_text(host)
        self._administer("-refreshNodes", *flags)

    def _label(self) -> None:
        self._administer("-addToClusterNodeLabels", LABEL)
        self._administer("-replaceLabelsOnNode", f"{self.node}={LABEL}")

    def _resize(self, memory: int, vcores: int) -> None:
        self._administer("-updateNodeResource", f"{self.node}:{self._ports[_NM + 'address']}", str(memory), str(vcores))

    def _administer(self, *arguments: str) -> None:
        path = f"{self.folder}:{jars_of('client')}/*"
        command = [self._java, "-cp", path, "org.apache.hadoop.yarn.client.cli.RMAdminCLI", *arguments]
        done = subprocess.run(command, env=self.environment("yarn"), capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"rmadmin {arguments[0]} failed:\n{done.stderr}")

    def _restart(self) -> None:
        daemon = self._daemons["resourcemanager.ResourceManager"]
        daemon.kill()
        daemon.wait()
        self._start_resource_manager()

    def _start_resource_manager(self) -> None:
        self._start("resourcemanager.ResourceManager", _RM + "scheduler.address")

    def _start(self, name: str, ready_at: str) -> None:
        log = self.folder / f"{name}.log"
        opens = "--add-opens=java.base/java.lang=ALL-UNNAMED"
        command = [self._java, "-Xmx768m", opens, "-cp", f"{self.folder}:{self._jars}", _SERVER + name]
        with log.open("ab") as output:
            environment = {"PATH": os.environ["PATH"], "HADOOP_CONF_DIR": str(self.folder), "HADOOP_USER_NAME": "yarn"}
            daemon = self._daemons[name] = subprocess.Popen(
                command, stdout=output, stderr=output, env=environment | self._variables
            )
        deadline = time.monotonic() + START_SECONDS
        while daemon.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self._ports[ready_at])):
                return
            time.sleep(0.2)
        raise SystemExit(f"Hadoop's {name} did not start:\n{log.read_text()[-4000:]}")

    def _configure(self) -> None:
        folder, expiry = self.folder, EXPIRY_SECONDS * 1000
        yarn = {name: f"127.0.0.1:{port}" for name, port in self._ports.items()} | {
            **{daemon + name: "127.0.0.1" for daemon in (_RM, _NM) for name in ("hostname", "bind-host")},
            "yarn.acl.enable": "true",
            "yarn.admin.acl": "yarn",
            "yarn.am.liveness-monitor.expiry-interval-ms": expiry,
            "yarn.cluster.max-application-priority": 10,
            "yarn.scheduler.minimum-allocation-mb": 32,
            "yarn.scheduler.maximum-allocation-mb": 2**20,
            _RM + "am.global.max-attempts": 3,
            _RM + "rm.container-allocation.expiry-interval-ms": expiry,
            _RM + "recovery.enabled": "true",
            _RM + "fs.state-store.uri": (folder / "state").as_uri(),
            _RM + "work-preserving-recovery.scheduling-wait-ms": 1000,
            _RM + "connect.retry-interval.ms": 1000,
            _RM + "nodemanagers.heartbeat-interval-ms": 200,
            _RM + "nodes.exclude-path": folder / "excluded",
            _RM + "scheduler.monitor.enable": "true",
            _RM + "scheduler.monitor.policies": ",".join(_SERVER + "resourcemanager." + each for each in _POLICIES),
            _PREEMPTION + "intra-queue-preemption.max-allowable-limit": 1,
            _PREEMPTION + "intra-queue-preemption.preemption-order-policy": "priority_first",
            _PREEMPTION + "intra-queue-preemption.conservative-drf": "false",
            _PREEMPTION + "monitoring_interval": 1000,
            _PREEMPTION + "max_wait_before_kill": PREEMPTION_SECONDS * 1000,
            _PREEMPTION + "total_preemption_per_round": 1,
            _PREEMPTION + "natural_termination_factor": 1,
            "yarn.nm.liveness-monitor.expiry-interval-ms": 15_000,
            "yarn.node-labels.enabled": "true",
            "yarn.node-labels.fs-store.root-dir": (folder / "labels").as_uri(),
            _NM + "health-checker.script.path": folder / "health",
            _NM + "health-checker.interval-ms": 500,
            _NM + "local-dirs": folder / "local",
            _NM + "log-dirs": folder / "logs",
            _NM + "resource.memory-mb": _NODE_MB,
            _NM + "resource.cpu-vcores": _NODE_VCORES,
            _NM + "vmem-check-enabled": "false",
            # Containers must find a python3 that has kubeyarn.
            _NM + "admin-env": f"PATH={Path(sys.executable).parent}:/usr/bin:/bin",
            _NM + "disk-health-checker.enable": "false",
        }
        core = {"hadoop.tmp.dir": folder / "tmp"} | {k: v for k, v in self._changes.items() if k.startswith("hadoop.")}
        for name, properties in ((site.YARN_SITE, yarn | self._changes), ("core-site.xml", core)):
            site_files.write(folder / name, {key: str(value) for key, value in properties.items() if value is not None})
        shutil.copy(queues.FILE, folder)
        (folder / "excluded").touch()
        (folder / "health").write_text(f"#!/bin/sh\n[ ! -e {folder}/sick ] || echo ERROR told to be sick\n")
        (folder / "health").chmod(0o755)
        lines = (
            "rootLogger=INFO,out",
            "appender.out=org.apache.log4j.ConsoleAppender",
            "appender.out.layout=org.apache.log4j.TTCCLayout",
        )
        (folder / "log4j.properties").write_text("".join(f"log4j.{line}\n" for line in lines))
