import json
import shutil

import pytest

from tests.harness.checkout import ROOT, jars_of
from tests.harness.kind.kubectl import cluster, container, containers, edit, events, get, kubectl, logs, status, wait
from tests.harness.waiting import says


def test_every_example_has_a_test():
    examples = {path.stem.replace("-", "_") for path in (ROOT / "examples").iterdir()}
    examples -= {"spark", "history_servers", "node_manager"}  # Each has a file in frameworks/.
    assert {name for name in examples if f"test_example_{name}" not in globals()} == set()


def test_example_hello():
    kubectl("apply", "-f", "examples/hello.yaml")
    kubectl("wait", "--for=condition=Finished", "yapp/hello", "--timeout=180s")
    status("yapp/hello", state="FINISHED", finalStatus="SUCCEEDED", progress=1, containers={"succeeded": 3})
    members = [each["status"] for each in containers("hello", state="COMPLETE", exitStatus=0)]
    assert [logs(each["pod"]) for each in members] == [f"hello from {each['containerId']}\n" for each in members]
    assert sorted(each["containerId"][-6:] for each in members) == ["000001", "000002", "000003"]
    first, *middle, last = events("yapp/hello", "ApplicationFinished")
    assert (first, last) == ("ApplicationAccepted", "ApplicationFinished")
    assert sorted(middle) == sorted(
        ["ApplicationRunning", *["ContainerAllocated", "ContainerStarted", "ContainerCompleted"] * 3]
    )


def test_example_unmanaged():
    kubectl("apply", "-f", "examples/unmanaged.yaml")
    status("ycon/server", state="RUNNING")
    edit("ycon/server", stop=True)
    status("ycon/server", exitStatus=-105)
    edit("yapp/by-hand", finish={"finalStatus": "SUCCEEDED"})
    status("yapp/by-hand", state="FINISHED", finalStatus="SUCCEEDED")
    # Applying the same file again, as GitOps does, runs nothing again.
    kubectl("apply", "-f", "examples/unmanaged.yaml")
    assert get("ycon/server")["spec"]["stop"]


def test_example_queue():
    kubectl("apply", "-f", "examples/queue.yaml")
    status("yapp/queued", diagnostics=says('queue "small" is full'), containers={"pending": 2})
    status("yapp/queued", finalStatus="SUCCEEDED", containers={"succeeded": 4})
    runs = [(each["status"]["startTime"], each["status"]["finishTime"]) for each in containers("queued")]
    assert max(sum(start <= moment < end for start, end in runs) for moment, _ in runs) == 2
    kubectl("delete", "-f", "examples/queue.yaml")


def test_example_queue_tree():
    kubectl("apply", "-f", "examples/queue-tree.yaml")
    for name in ("nightly", "adhoc"):
        status(f"yq/{name}", path=f"root.analytics.{name}", guarantee={"memory": "256Mi"}, maximum={"memory": "512Mi"})
    kubectl("delete", "-f", "examples/queue-tree.yaml")


def test_example_import():
    for name in ("capacity", "fair"):
        manifests = cluster("exec", "kubeyarn", "import", f"examples/import/{name}-scheduler.xml").stdout
        kubectl("apply", "-f", "-", stdin=manifests)
        kubectl("wait", "--for=condition=Ready", "-f", "examples/import/queues.yaml")
        kubectl("diff", "-f", "examples/import/queues.yaml")
    status("yq/data-eng.etl", path="root.Data_Eng.etl")
    kubectl("delete", "-f", "examples/import/queues.yaml")


def test_example_gang():
    kubectl("apply", "-f", "examples/gang.yaml")
    status("yapp/together", finalStatus="SUCCEEDED", containers={"succeeded": 3})


def test_example_pod_template():
    kubectl("apply", "-f", "examples/pod-template.yaml")
    status("yapp/templated", finalStatus="SUCCEEDED")
    ended = container("templated", exitStatus=0, charged={"memory": "128Mi", "vcores": 1})
    assert logs(ended["pod"]) == "3 words\n"


def test_example_master():
    kubectl("apply", "-k", "examples/master")
    status("yapp/spread", containers={"running": 4})
    # An upgrade changes the CRD, which ends every watch and makes the versions that it had seen too old.
    change = [{"op": "replace", "path": "/spec/versions/0/schema/openAPIV3Schema/description", "value": "Older."}]
    kubectl("patch", "crd/yarncontainers.kubeyarn.io", "--type=json", "-p", json.dumps(change))
    cluster("exec", "kubeyarn", "install-crds")
    ended = status("yapp/spread", state="FINISHED", finalStatus="SUCCEEDED", containers={"succeeded": 4})
    assert ended["attempt"] == 1
    kubectl("delete", "-k", "examples/master")


def test_example_shell():
    kubectl("apply", "-k", "examples/shell")
    status("yapp/shell", state="FINISHED", finalStatus="SUCCEEDED", attempt=1, containers={"succeeded": 3})
    workers = [each["status"] for each in containers("shell") if "grant" in each["spec"]]
    assert [logs(each["pod"]) for each in workers] == [f"hello from {each['containerId']}\n" for each in workers]
    kubectl("delete", "-k", "examples/shell")


@pytest.mark.long
def test_a_failed_master_gets_attempt_2_and_keeps_its_containers():
    # The example, with tasks that end only when told to.
    manifest = kubectl("kustomize", "examples/master").stdout
    assert "sleep 10" in manifest
    kubectl("apply", "-f", "-", stdin=manifest.replace("sleep 10", "until [ -e /tmp/done ]; do sleep 0.2; done"))
    status("yapp/spread", containers={"running": 4})
    running = containers("spread", state="RUNNING")
    [master] = [each["status"] for each in running if each["spec"].get("master")]
    workers = [each["status"] for each in running if not each["spec"].get("master")]

    kubectl("exec", master["pod"], "--", "sh", "-c", "kill -INT 1")
    status("yapp/spread", state="RUNNING", attempt=2, attemptFailureTimes=bool, diagnostics=says("KeyboardInterrupt"))
    successor = container("spread", attempt=2, state="RUNNING")
    assert successor["containerId"].endswith("_02_000001")
    wait(lambda: all(f"adopted {each['containerId']}" in logs(successor["pod"]) for each in workers))

    for each in workers:
        assert get("pod", each["pod"])["metadata"]["uid"] == each["podUid"]
        kubectl("exec", each["pod"], "--", "touch", "/tmp/done", check=False)  # The container may end first.
    status("yapp/spread", finalStatus="SUCCEEDED", containers={"succeeded": 4, "failed": 1, "aborted": 0})
    assert events("yapp/spread", "ApplicationFinished").count("AttemptFailed") == 1
    kubectl("delete", "-k", "examples/master")


def test_the_demo_shows_pods_events_and_the_result():
    shown = cluster("exec", "e2e/demo").stdout
    assert all(words in shown for words in ("hello from container_", "ContainerCompleted", "SUCCEEDED"))


@pytest.mark.long
def test_example_hadoop(tmp_path):
    cluster("spark")  # That image has Java, and can be built with no registry.
    shutil.copy(ROOT / "examples/hadoop/Dockerfile", tmp_path)
    shutil.copytree(jars_of("client"), tmp_path / "hadoop/share/hadoop/common")
    image = "localhost/kubeyarn-hadoop:dev"
    cluster(
        "exec",
        "docker",
        "build",
        "--network=none",
        "--build-arg=BASE=localhost/kubeyarn-spark:dev",
        "-t",
        image,
        tmp_path,
    )
    java = '$JAVA_HOME/bin/java -cp "$HADOOP_COMMON_HOME/share/hadoop/common/*" org.apache.hadoop.util.VersionInfo'
    assert cluster("exec", "docker", "run", "--rm", "--network=none", image, "bash", "-c", java).stdout.startswith(
        "Hadoop 3"
    )
