from functools import partial
from types import SimpleNamespace

import kopf
import pytest
import requests

from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.informer import Informer
from kubeyarn.kube.client.watch import Watch
from tests.harness.manifests import group
from tests.harness.ports import free_port
from tests.harness.waiting import until


def start_with_probes(site, **settings):
    port = free_port()
    site.operator.start(f"--port={port}", **settings)
    session = requests.Session()
    session.trust_env = False
    return lambda name: session.get(f"http://127.0.0.1:{port}/{name}")


def test_lists_make_up_for_watches_that_deliver_nothing(idle_site):
    site = idle_site
    site.operator.start(resyncSeconds=1)
    site.proxy.mutes = lambda path: True
    site.submit(groups=[group("exit", "0")])
    site.application(finalStatus="SUCCEEDED")
    site.api.delete("YarnApplication", "app")
    site.wait_until_empty()


@pytest.mark.parametrize("code", [410, 500])
def test_a_deletion_that_a_broken_watch_missed_is_seen_although_lists_fail_at_first(site, code):
    site.submit(unmanaged=True)
    site.request("worker", "run")
    site.container("worker", state="RUNNING")
    errors, failures = [code], [500] * 3
    site.proxy.breaks = lambda path: path.endswith("yarncontainers") and errors and errors.pop()
    site.proxy.before = lambda method, path: path.endswith("v1alpha1/yarncontainers") and failures and failures.pop()
    site.api.delete("YarnContainer", "worker")
    site.application(containers={"running": 0, "aborted": 1})
    assert site.operator.log.count("Serving") == 1
    site.operator.forget_log()  # kopf logs such an error with its traceback.


def test_the_operator_outlives_the_time_that_kopf_gives_a_process_to_exit_after_its_watches_broke(idle_site):
    site, process = idle_site, kopf.OperatorSettings().process
    process.ultimate_exiting_timeout = 0
    site.operator.constants["kopf.OperatorSettings"] = partial(kopf.OperatorSettings, process=process)
    site.operator.start()
    errors = [500]
    site.proxy.breaks = lambda path: path.endswith("yarnapplications") and errors and errors.pop()
    site.submit(unmanaged=True)
    until(lambda: "opened again" in site.operator.log or not site.operator.process.is_alive())
    until(lambda: "status" in site.api.get("YarnApplication", "app") or not site.operator.process.is_alive())
    site.operator.forget_log()
    assert site.operator.process.is_alive()


@pytest.mark.parametrize("plural", ["yarnapplications", "pods"])
def test_the_probes_notice_a_watch_that_misses_changes(idle_site, plural):
    site = idle_site
    probe = start_with_probes(site, resyncSeconds=1)
    assert (probe("healthz").status_code, probe("readyz").status_code) == (200, 200)
    site.proxy.mutes = lambda path: path.endswith(plural)
    site.submit(groups=[group("run")])
    until(lambda: f"{plural} misses changes" in probe("healthz").text)
    assert (probe("healthz").status_code, probe("readyz").status_code) == (503, 503)


@pytest.mark.parametrize("plural", ["yarnqueues", "nodes"])
def test_the_probes_notice_a_watch_that_cannot_connect_and_that_it_is_back(idle_site, plural):
    site = idle_site
    probe = start_with_probes(site, watchSeconds=1)
    site.proxy.before = lambda method, path: path.endswith(plural) and 500
    until(lambda: f"{plural} has not connected" in probe("healthz").text)
    site.proxy.before = lambda method, path: None
    until(lambda: probe("healthz").ok)


async def test_a_list_from_before_the_last_one_is_trouble():
    versions = iter(["9", "5"])

    async def pages(*_):
        yield {"metadata": {"resourceVersion": next(versions)}, "items": []}

    watch = Watch(Informer(SimpleNamespace(pages=pages), kinds.POD))
    await watch.relist()
    assert watch.trouble(60) is None
    await watch.relist()
    assert "have gone backwards" in watch.trouble(60)
