"""MapReduce on a stock NodeManager and in pods at once. A pod stands in for the NodeManager's machine."""

import json
import random
from collections import Counter

import pytest

from tests.harness.checkout import ROOT
from tests.harness.kind import estate
from tests.harness.kind.kubectl import (
    HOME,
    cluster,
    containers,
    get,
    installed_with,
    kubectl,
    logs,
    status,
    wait,
)

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("job_history")]

HOST = "worker.machine.default.svc.cluster.local"
NODE = f"{HOST}:8041"
MAPS, REDUCES = 3, 3
OPTIONS = {
    "job.queuename": "both",
    "job.reduces": REDUCES,
    "reduce.memory.mb": 384,
    "map.speculative": "false",
    "reduce.speculative": "false",
}
# It has space for a master, a map and a reduce. So it gets a reduce even if its map's ending has not been reported yet.
OWN = {
    "yarn.nodemanager.hostname": HOST,
    "yarn.nodemanager.bind-host": "127.0.0.1",
    "yarn.nodemanager.resource.memory-mb": "1536",
    "yarn.nodemanager.aux-services": "mapreduce_shuffle",
    "yarn.nodemanager.aux-services.mapreduce_shuffle.class": "org.apache.hadoop.mapred.ShuffleHandler",
    "yarn.nodemanager.vmem-check-enabled": "false",
    "yarn.nodemanager.disk-health-checker.enable": "false",
    "yarn.nodemanager.log-dirs": "/tmp/logs",
    "yarn.application.classpath": f"$HADOOP_CONF_DIR,{estate.HADOOP}/*",
}
START = f"""
    python3 /conf/relay.py "$POD_IP" 8040 8041 8042 &
    $JAVA_HOME/bin/java {estate.QUICK} -Xmx256m -cp "/conf:{estate.HADOOP}/*" \\
        org.apache.hadoop.yarn.server.nodemanager.NodeManager
"""


@pytest.fixture
def machine():
    example = (ROOT / "examples/node-manager/yarn-site.xml").read_text()
    own = estate.xml(OWN).partition("<configuration>")[2]
    texts = {
        "yarn-site.xml": example.partition("</configuration>")[0] + own,
        "relay.py": (ROOT / "e2e/jobs/hdfs/relay.py").read_text(),
    }
    spec = estate.pod_spec("machine", "/conf", command=["bash", "-c", START])
    spec |= {"hostname": "worker", "subdomain": "machine"}
    pod, service = estate.server("machine", spec, 8041)
    service["spec"]["publishNotReadyAddresses"] = True
    bodies = estate.config_map("machine", estate.CONFIGURATION, **texts), service, pod
    with estate.standing("machine", *bodies):
        settings = {"addresses": [get("pod/machine")["status"]["podIP"]]}
        try:
            with installed_with(
                f"--set-json=settings.nodeManagers={json.dumps(settings)}", "--set=settings.nodeExpirySeconds=600"
            ):
                yield
        finally:
            print(logs("machine")[-8000:])
            kubectl("delete", "ynode", "--all")


def tasks(name):
    """The statuses of its maps and of its reduces. MapReduce asks for them at priorities 20 and 10."""
    granted = [each for each in containers(name, startTime=bool) if "grant" in each["spec"]]
    return [
        [each["status"] for each in granted if each["spec"]["grant"]["priority"] == priority] for priority in (20, 10)
    ]


def kinds(statuses):
    return {"NodeManager" if each["node"] == NODE else "pod" for each in statuses}


def test_node_manager_shares_a_job_with_pods_through_a_restart_and_is_then_decommissioned_under_another(
    machine, shell, temporary
):
    words = random.Random(0).choices([f"word{number}" for number in range(500)], k=9000)
    for part in range(MAPS):
        shell.put(f"{part}.txt", " ".join(words[part::MAPS]))
    shell.run(f"dfs -mkdir -p words; dfs -put -f {shell.folder}/*.txt words")
    temporary(estate.queue("both", nodeManagers="Preferred"))
    status(f"ynode/{HOST}", state="RUNNING", capacity={"memory": "1536Mi"})
    known = []

    def count_words(is_due, meanwhile):
        output = f"{shell.folder}/{len(known)}"
        options = " ".join(f"-Dmapreduce.{name}={value}" for name, value in OPTIONS.items())
        job = shell.start(f"hadoop org.apache.hadoop.examples.ExampleDriver wordcount {options} words {output}")
        known.append(name := estate.newest_application(known))
        wait(lambda: job.poll() or is_due(*tasks(name)), lambda: containers(name))
        meanwhile()
        assert job.wait(400) == 0
        status(f"yapp/{name}", finalStatus="SUCCEEDED", attempt=1, containers={"running": 0, "failed": 0})
        counted = dict(line.split() for line in shell.run(f"dfs -cat '{output}/part-*'").stdout.splitlines())
        assert counted == {word: str(count) for word, count in Counter(words).items()}
        maps, reduces = tasks(name)
        assert (len(maps), len(reduces)) == (MAPS, REDUCES), "a task has run twice"
        return maps, reduces

    def restart():
        estate.restart_operator()
        kubectl(*HOME, "rollout", "status", "deployment/kubeyarn", "--timeout=3m")

    # Each reduce fetches from every map, so output goes both ways.
    maps, reduces = count_words(lambda _, reduces: "NodeManager" in kinds(reduces), restart)
    assert kinds(maps) == kinds(reduces) == {"NodeManager", "pod"}
    [master] = (each["status"] for each in containers(known[0]) if each["spec"].get("master"))
    assert master["node"] == NODE and "Preserving containers on resync" in logs("machine")

    task = next(each["containerId"] for each in reduces if each["node"] == NODE)
    assert "is allowed to commit now" in cluster("exec", "kubeyarn", "logs", task).stdout
    yarn_logs = f"hadoop org.apache.hadoop.yarn.client.cli.LogsCLI -containerId {task} -log_files syslog"
    assert "is allowed to commit now" in shell.run(yarn_logs).stdout

    def decommission():
        cluster("exec", "kubeyarn", "decommission", HOST)
        status(f"ynode/{HOST}", state="DECOMMISSIONING")

    maps, reduces = count_words(lambda maps, _: "NodeManager" in kinds(maps), decommission)
    assert "NodeManager" in kinds(maps) and kinds(reduces) == {"pod"}
    status(f"ynode/{HOST}", state="DECOMMISSIONED")
    status("pod/machine", phase="Succeeded")
