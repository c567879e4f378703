"""Samza 1.8, whose YARN client is Hadoop 2.10's."""

import base64
import shlex

import pytest

from tests.harness.kind import estate
from tests.harness.kind.kubectl import container, containers, get, items, kubectl, logs, status, wait
from tests.harness.waiting import says

pytestmark = pytest.mark.long

OPTIONS = f"-Xmx256m {estate.QUICK}"
JOB = {
    "job.factory.class": "org.apache.samza.job.yarn.YarnJobFactory",
    "job.name": "count",
    "job.default.system": "files",
    "job.container.count": 2,
    "yarn.package.path": "file:///shared/opt/samza/package.tar",
    "yarn.queue": estate.QUEUE,
    "yarn.am.opts": OPTIONS,
    "task.opts": OPTIONS,
    "task.class": "Count",
    "task.inputs": "files.in",
    "task.checkpoint.factory": "org.apache.samza.checkpoint.file.FileSystemCheckpointManagerFactory",
    "task.checkpoint.write.versions": 1,
    "task.transactional.state.restore.enabled": "false",
    "cluster-manager.allocator.sleep.ms": 200,
    "cluster-manager.jobcoordinator.jmx.enabled": "false",
    "job.jmx.enabled": "false",
    "systems.files.samza.factory": "Files",
    "systems.files.samza.offset.default": "oldest",
    "systems.files.streams.in.samza.msg.serde": "string",
    "systems.files.streams.out.samza.msg.serde": "string",
    "serializers.registry.string.class": "org.apache.samza.serializers.StringSerdeFactory",
    "serializers.registry.integer.class": "org.apache.samza.serializers.IntegerSerdeFactory",
    "stores.counts.factory": "org.apache.samza.storage.kv.RocksDbKeyValueStorageEngineFactory",
    "stores.counts.changelog": "files.changes",
    "stores.counts.key.serde": "string",
    "stores.counts.msg.serde": "integer",
}


class Job:
    def __init__(self, shell, **settings):
        self.shell, folder = shell, shell.folder
        settings = JOB | {"systems.files.folder": folder, "task.checkpoint.path": f"{folder}/checkpoints"} | settings
        flags = shlex.join(word for name, value in settings.items() for word in ("--config", f"{name}={value}"))
        shell.run(f"""
            mkdir -p {folder}/{{in,out,checkpoints}} /tmp/samza; touch {folder}/in/{{0,1}} {folder}/out/0
            [ -d /tmp/samza/bin ] || tar -xf /shared/opt/samza/package.tar -C /tmp/samza
            JAVA_OPTS='{OPTIONS}' /tmp/samza/bin/run-app.sh {flags}
        """)
        self.name = estate.newest_application()

    def send(self, *words):
        """One for each partition."""
        for partition, word in enumerate(words):
            line = f"- {base64.b64encode(word.encode()).decode()}"
            self.shell.run(f"echo {line} >>{self.shell.folder}/in/{partition}")

    def counts(self, *wanted):
        def output():
            return sorted(base64.b64decode(line.split()[1]).decode() for line in self.shell.lines("out/0"))

        wait(lambda: len(output()) >= len(wanted), output)
        assert output() == sorted(wanted)

    def processors(self):
        return [each["status"] for each in containers(self.name, state="RUNNING") if "grant" in each["spec"]]


@pytest.fixture(scope="module", autouse=True)
def samza():
    estate.install("samza")


def kill_java(pod):
    script = "for p in /proc/[0-9]*; do if [ $(cat $p/comm) = java ]; then kill -KILL ${p#/proc/}; fi; done"
    kubectl("exec", pod, "--", "sh", "-c", script, check=False)


def test_samza_runs_its_containers_and_a_new_master_takes_them_over(shell):
    job = Job(shell, **{"yarn.am.high-availability.enabled": "true"})
    job.send("left", "right")
    job.counts("left=1", "right=1")
    before = job.processors()
    [master] = [each["status"] for each in containers(job.name) if each["spec"].get("master")]

    kill_java(master["pod"])
    status(f"yapp/{job.name}", state="RUNNING", attempt=2, applicationType="Samza")
    job.send("left", "right")
    job.counts("left=1", "right=1", "left=2", "right=2")
    assert job.processors() == before and len(before) == 2

    job.send("END", "END")
    ended = {"succeeded": 3, "failed": 1, "running": 0}
    status(f"yapp/{job.name}", state="FINISHED", finalStatus="SUCCEEDED", attempt=2, containers=ended)
    # If a heartbeat falls between Samza's two requests, it asks for one and then for two, and gives one back unused.
    ran = {each["status"]["containerId"]: each["status"]["exitStatus"] for each in containers(job.name, startTime=bool)}
    assert [ran.pop(each["containerId"]) for each in (master, *before)] == [137, 0, 0] and list(ran.values()) == [0]


def test_samza_shuts_down_as_failed_if_its_containers_are_above_the_maximum(shell):
    job = Job(shell, **{"cluster-manager.container.memory.mb": 9_000_000})
    status(f"yapp/{job.name}", state="FINISHED", finalStatus="FAILED", attempt=1, diagnostics=says("unable to run"))
    assert len(containers(job.name)) == 1 and shell.lines("out/0") == []


def test_samza_host_affinity_brings_a_container_back_to_its_node_and_its_state(shell, temporary):
    queue = estate.queue("near", allow={"hostAccess": True})
    spec = queue["spec"]["submissions"]["podTemplate"]["spec"]
    spec["hostNetwork"] = True
    spec["activeDeadlineSeconds"] = 3600  # Such a pod is not used again, so the node has to be found anew.
    # The master calls its containers by their nodes' names, which the cluster's DNS need not know.
    spec["hostAliases"] = [
        {"ip": node["status"]["addresses"][0]["address"], "hostnames": [node["metadata"]["name"]]}
        for node in items("nodes")
    ]
    spec["volumes"].append({"name": "state", "hostPath": {"path": "/var/tmp"}})
    spec["containers"][0]["volumeMounts"].append({"name": "state", "mountPath": "/state"})
    temporary(queue)
    settings = {
        "yarn.queue": "near",
        "job.container.count": 1,
        "job.host-affinity.enabled": "true",
        "job.logged.store.base.dir": f"/state{shell.folder}",
        "cluster-manager.container.request.timeout.ms": 120_000,
    }
    job = Job(shell, **settings)
    job.send("left", "right")
    job.counts("left=1", "right=1")
    [first] = job.processors()
    wait(lambda: shell.run(f"ls {shell.folder}/checkpoints | wc -l").stdout == "2\n")

    kill_java(first["pod"])
    second = container(job.name, state="RUNNING", containerId=lambda identity: identity > first["containerId"])
    job.send("left", "right")
    job.counts("left=1", "right=1", "left=2", "right=2")
    affinity = get("pod", second["pod"])["spec"]["affinity"]["nodeAffinity"]
    [term] = affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
    assert {"key": "kubernetes.io/hostname", "operator": "In", "values": [first["node"]]} in term["matchExpressions"]
    assert second["node"] == first["node"]
    # From an empty store it would have read its changelog from 0.
    assert "reading changes from 1" in logs(second["pod"]) and "reading changes from 0" not in logs(second["pod"])
