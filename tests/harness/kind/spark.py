"""A stock spark-submit, from the gateway pod of examples/spark."""

import io
import json
import secrets
import subprocess
import zipfile

from tests.harness.checkout import ROOT
from tests.harness.kind.kubectl import containers, items, kubectl, status, wait

SPARK_4, SPARK_3 = "/opt/spark", "/shared/opt/spark3"
# Two cores run the cluster, the driver and the executors, so the JVMs skip what only pays off in a long job.
QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SMALL = {
    **{f"spark.{part}.memory": "512m" for part in ("driver", "executor", "yarn.am")},
    **{f"spark.{part}.extraJavaOptions": QUICK for part in ("driver", "executor", "yarn.am")},
    "spark.ui.enabled": "false",
    "spark.yarn.scheduler.heartbeat.interval-ms": "1000",
}
GATEWAY = ("exec", "-i", "gateway", "-c", "spark", "--")


class Job:
    """One run of a scenario of e2e/jobs/spark/job.py, which the test steers through files in a shared folder."""

    def __init__(self, scenario, mode, log, flags, settings, home):
        known = {each["metadata"]["name"] for each in items("yapp")}
        self.folder = f"/shared/job-{secrets.token_hex(4)}"
        pack = io.BytesIO()
        with zipfile.ZipFile(pack, "w") as archive:
            archive.writestr("inner/more.txt", "archive")
        files = {
            "job.py": (ROOT / "e2e/jobs/spark/job.py").read_bytes(),
            "words.txt": b"file ",
            "pack.zip": pack.getvalue(),
        }
        for name, content in files.items():
            script = f"mkdir -p {self.folder}; cat >{self.folder}/{name}"
            subprocess.run(self.in_gateway("sh", "-c", script), input=content, check=True)
        command = self.in_gateway(
            *(
                "env",
                f"SPARK_SUBMIT_OPTS={QUICK}",
                f"SPARK_HOME={home}",
                "SPARK_CONF_DIR=/opt/spark/conf",
                f"{home}/bin/spark-submit",
            ),
            *("--master=yarn", f"--deploy-mode={mode}", f"--conf=spark.yarn.jars=local:{home}/jars/*", *flags),
            *(f"--conf=spark.{part}.SPARK_HOME={home}" for part in ("yarn.appMasterEnv", "executorEnv")),
            *(f"--conf={name}={value}" for name, value in (SMALL | settings).items()),
            *(f"--files={self.folder}/words.txt", f"--archives={self.folder}/pack.zip#pack"),
            *(f"{self.folder}/job.py", scenario, self.folder),
        )
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        [self.name] = self.wait(
            lambda: {each["metadata"]["name"] for each in items("yapp") if "status" in each} - known
        )

    def in_gateway(self, *command):
        return [ROOT / "e2e/cluster", "exec", "kubectl", *GATEWAY, *command]

    def wait(self, probe):
        def still_running():
            found = probe()
            assert found or self.process.poll() is None, "spark-submit has ended"
            return found

        return wait(still_running)

    def reach(self, step):
        self.wait(
            lambda: kubectl(*GATEWAY, "test", "-e", f"{self.folder}/{step}", stdin="", check=False).returncode == 0
        )

    def allow(self, step):
        kubectl(*GATEWAY, "touch", f"{self.folder}/{step}", stdin="")

    def executors(self, **wanted):
        return [each["status"] for each in containers(self.name, **wanted) if "grant" in each["spec"]]

    def mappers(self):
        """The executors that ran a map. If one pod is slow to start, Spark gives others back before they ran any."""
        marks = kubectl(*GATEWAY, "ls", self.folder, stdin="").stdout.split()
        return self.executors(containerId=lambda identity: f"map-{identity}" in marks)

    def result(self):
        assert self.process.wait(300) == 0
        status(f"yapp/{self.name}", state="FINISHED", finalStatus="SUCCEEDED", attempt=1, applicationType="SPARK")
        return json.loads(kubectl(*GATEWAY, "cat", f"{self.folder}/result", stdin="").stdout)


def assert_shuffled_between(counts, executors):
    hosts = sorted(each["nodeId"].removesuffix(":8041") for each in executors)
    assert len(set(hosts)) == 2
    assert {word: sorted(found) for word, found in counts.items()} == {"file": hosts, "archive": hosts}
