"""Stock spark-submit, from the gateway pod of examples/spark."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.kind import estate
from tests.harness.kind.browser import SCREENSHOTS, signed_in
from tests.harness.kind.kubectl import HOME, apply, get, kubectl, status
from tests.harness.kind.spark import GATEWAY, assert_shuffled_between
from tests.harness.manifests import application, launch, queue
from tests.harness.waiting import says

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("gateway")]


def test_spark_in_client_mode_shuffles_files_and_archives_between_two_pods(submit):
    job = submit("plain", "client", **{"spark.executor.instances": 2})
    assert_shuffled_between(job.result(), job.executors(startTime=bool))


def test_spark_in_cluster_mode_grows_shrinks_and_survives_a_deleted_pod_and_an_operator_restart(submit):
    elastic = {"enabled": "true", "maxExecutors": 2, "executorIdleTimeout": "2s", "shuffleTracking.timeout": "15s"}
    job = submit("stormy", "cluster", **{f"spark.dynamicAllocation.{name}": value for name, value in elastic.items()})
    job.reach("shuffled")
    first = job.mappers()
    victim = first[0]
    assert "Executor: Running task" in kubectl("logs", victim["pod"]).stdout

    kubectl("delete", "pod", victim["pod"], "--wait=false")
    estate.restart_operator()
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
        page.screenshot(path=SCREENSHOTS / "spark.png", full_page=True)


def test_proxy_user_of_a_listed_gateway_runs_spark_in_an_image_of_its_own(submit, temporary):
    submissions = get("yq/spark")["spec"]["submissions"] | {"images": ["localhost/kubeyarn-*"]}
    temporary(
        estate.ANALYSTS,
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
