"""Stock spark-submit, from the gateway pod of examples/spark."""

import contextlib
import io
import json
import re
import secrets
import subprocess
import zipfile

import pytest
from playwright.sync_api import expect

from tests.harness.checkout import ROOT
from tests.harness.kind.browser import photograph, signed_in
from tests.harness.kind.kubectl import HOME, apply, cluster, containers, get, items, kubectl, status, wait
from tests.harness.manifests import application, launch, queue
from tests.harness.waiting import says

pytestmark = pytest.mark.long

# Two cores run the cluster, the driver and the executors, so the JVMs skip what only pays off in a long job.
QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SMALL = {
    **{f"spark.{part}.memory": "512m" for part in ("driver", "executor", "yarn.am")},
    **{f"spark.{part}.extraJavaOptions": QUICK for part in ("driver", "executor", "yarn.am")},
    "spark.ui.enabled": "false",
    "spark.yarn.scheduler.heartbeat.interval-ms": "1000",
}
GATEWAY = ("exec", "-i", "gateway", "-c", "spark", "--")


@pytest.fixture(scope="module", autouse=True)
def gateway():
    cluster("spark")
    kubectl("delete", "yapp", "--all")  # The demo leaves one, and a job is known by being the only one.
    kubectl("apply", "-k", "examples/spark")
    kubectl("wait", "--for=condition=Ready", "pod/gateway", "--timeout=180s")
    yield
    kubectl("delete", "-f", "examples/spark/gateway.yaml", "-f", "examples/spark/queue.yaml")


class Job:
    def __init__(self, scenario, mode, log, flags, settings):
        self.folder = f"/shared/job-{secrets.token_hex(4)}"
        pack = io.BytesIO()
        with zipfile.ZipFile(pack, "w") as archive:
            archive.writestr("inner/more.txt", "archive")
        files = {"job.py": (ROOT / "e2e/spark/job.py").read_bytes(), "words.txt": b"file ", "pack.zip": pack.getvalue()}
        for name, content in files.items():
            script = f"mkdir -p {self.folder}; cat >{self.folder}/{name}"
            subprocess.run(self.in_gateway("sh", "-c", script), input=content, check=True)
        command = self.in_gateway(
            *("env", f"SPARK_SUBMIT_OPTS={QUICK}", "spark-submit", "--master=yarn", f"--deploy-mode={mode}", *flags),
            *(f"--conf={name}={value}" for name, value in (SMALL | settings).items()),
            *(f"--files={self.folder}/words.txt", f"--archives={self.folder}/pack.zip#pack"),
            *(f"{self.folder}/job.py", scenario, self.folder),
        )
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        [body] = self.wait(lambda: [each for each in items("yapp") if "status" in each])
        self.name = body["metadata"]["name"]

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

    def result(self):
        assert self.process.wait(300) == 0
        status(f"yapp/{self.name}", state="FINISHED", finalStatus="SUCCEEDED", attempt=1, applicationType="SPARK")
        return json.loads(kubectl(*GATEWAY, "cat", f"{self.folder}/result", stdin="").stdout)


@pytest.fixture
def submit(tmp_path):
    with contextlib.ExitStack() as stack:
        log = stack.enter_context((tmp_path / "spark-submit.log").open("w+"))

        def submit(scenario, mode, *flags, **settings):
            job = Job(scenario, mode, log, flags, settings)
            stack.callback(job.process.kill)
            stack.callback(kubectl, *GATEWAY, "rm", "-rf", job.folder, stdin="")
            return job

        yield submit
        print((tmp_path / "spark-submit.log").read_text()[-8000:])


def assert_shuffled_between(counts, executors):
    hosts = sorted(each["nodeId"].removesuffix(":8041") for each in executors)
    assert len(set(hosts)) == 2
    assert {word: sorted(found) for word, found in counts.items()} == {"file": hosts, "archive": hosts}


def test_spark_in_client_mode_shuffles_files_and_archives_between_two_pods(submit):
    job = submit("plain", "client", **{"spark.executor.instances": 2})
    assert_shuffled_between(job.result(), job.executors(startTime=bool))


def test_spark_in_cluster_mode_grows_shrinks_and_survives_a_deleted_pod_and_an_operator_restart(submit):
    elastic = {"enabled": "true", "maxExecutors": 2, "executorIdleTimeout": "2s", "shuffleTracking.timeout": "15s"}
    job = submit("stormy", "cluster", **{f"spark.dynamicAllocation.{name}": value for name, value in elastic.items()})
    job.reach("shuffled")
    first = job.executors(startTime=bool)
    victim = first[0]
    assert "Executor: Running task" in kubectl("logs", victim["pod"]).stdout

    kubectl("delete", "pod", victim["pod"], "--wait=false")
    kubectl(*HOME, "delete", "pod", "-l", "app.kubernetes.io/component=operator")
    job.allow("damaged")
    job.reach("idle")
    [lost] = job.executors(containerId=victim["containerId"], state="COMPLETE")
    assert (lost["exitStatus"], lost["diagnostics"]) == (-100, "Its pod was deleted by someone else.")
    epoch = int(get("configmap/kubeyarn-epoch", *HOME)["data"]["epoch"])
    assert job.executors(containerId=lambda identity: f"_e{epoch:02d}_" in (identity or ""), startTime=bool)

    job.wait(lambda: not job.executors(state="RUNNING"))
    status(f"yapp/{job.name}", state="RUNNING", containers={"running": 1})
    job.allow("shrunk")
    result = job.result()
    assert_shuffled_between(result["before"], first)
    assert {word: len(found) for word, found in result["after"].items()} == {"file": 2, "archive": 2}


def test_web_proxy_opens_sparks_own_page(submit, browser):
    job = submit("stormy", "cluster", **{"spark.ui.enabled": "true", "spark.executor.instances": 2})
    job.reach("shuffled")
    with signed_in(browser, job.name) as page:
        page.get_by_role("link", name=re.compile("Master.s page")).click()
        expect(page.get_by_text("Completed Jobs").first).to_be_visible()
        page.get_by_role("link", name="Executors", exact=True).click()
        # Its script fetches this table.
        expect(page.locator("#active-executors-table tbody tr")).to_have_count(3, timeout=60_000)
        photograph(page, "spark")


def test_proxy_user_of_a_listed_gateway_runs_spark_in_an_image_of_its_own(submit, temporary):
    """e2e/values.yaml lets the gateway's service account act for `analyst`, in the group `analysts`."""
    rbac = "rbac.authorization.k8s.io"
    binding = {"apiVersion": f"{rbac}/v1", "kind": "RoleBinding", "metadata": {"name": "analysts"}}
    binding |= {"roleRef": {"apiGroup": rbac, "kind": "Role", "name": "submitter"}}
    submissions = get("yq/spark")["spec"]["submissions"] | {"images": ["localhost/kubeyarn-*"]}
    temporary(
        binding | {"subjects": [{"apiGroup": rbac, "kind": "Group", "name": "analysts"}]},
        queue("no-java", acls={"submit": " analysts"}, submissions=submissions),
    )
    runtime = {"TYPE": "docker", "DOCKER_IMAGE": "localhost/kubeyarn-spark:dev"}
    settings = {
        f"spark.{who}.YARN_CONTAINER_RUNTIME_{name}": value
        for who in ("yarn.appMasterEnv", "executorEnv")
        for name, value in runtime.items()
    }
    job = submit("plain", "cluster", "--proxy-user=analyst", "--queue=no-java", **settings)
    assert_shuffled_between(job.result(), job.executors(startTime=bool))
    status(f"yapp/{job.name}", user="analyst")


def test_proxy_user_is_refused_for_another_user_and_from_another_pod():
    command = (
        "spark-submit --master=yarn --deploy-mode=cluster --proxy-user=boss /opt/spark/examples/src/main/python/pi.py"
    )
    refused = kubectl(*GATEWAY, *command.split(), stdin="", check=False)
    assert refused.returncode != 0 and "may act for 'boss'" in refused.stderr

    script = "import asyncio, kubeyarn.client as c; asyncio.run(c.YarnClient().applications())"
    master = launch("env", "-u", "HADOOP_TOKEN_FILE_LOCATION", "HADOOP_USER_NAME=analyst", "python3", "-c", script)
    apply(application("stranger", protocol="Hadoop", master=master, maxAttempts=1))
    status("yapp/stranger", state="FAILED", diagnostics=says("may act for 'analyst'"))
