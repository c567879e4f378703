from collections import Counter

import pytest

from kubeyarn.kube.metadata import has_finalizer
from tests.support.manifests import group
from tests.support.waiting import says, until

MEMBERS, HOUR = 6, 3600


def rush(site, **constants):
    """One container begins a rush, and time ends neither it nor a wait."""
    endless = {"RUSH_CONTAINERS": 1, "RUSH_SECONDS": HOUR, "STATUS_SECONDS": HOUR, "TIDY_SECONDS": HOUR}
    site.operator.constants = {f"kubeyarn.kube.rush.{name}": value for name, value in (endless | constants).items()}
    site.operator.start(maxEndedContainers=1)


@pytest.fixture
def site(idle_site):
    return idle_site


def held(site):
    return [has_finalizer(each) for each in site.api.list("YarnContainer")]


@pytest.mark.parametrize("loses_epoch", [False, True])
def test_members_whose_status_waited_outlive_the_operator(site, loses_epoch):
    rush(site)
    site.submit(groups=[group("run", count=MEMBERS)])
    site.application(containers={"running": MEMBERS})
    site.operator.kill()
    assert not any("status" in each for each in site.api.list("YarnContainer"))
    for pod in site.api.list("Pod")[::2]:
        site.kubelet.exit(pod, 0)
    if loses_epoch:
        site.api.within(site.home).delete("ConfigMap", "kubeyarn-epoch")

    site.operator.start(maxEndedContainers=MEMBERS)
    site.application(containers={"running": MEMBERS // 2, "succeeded": MEMBERS // 2, "aborted": 0})
    until(lambda: all("status" in each for each in site.api.list("YarnContainer")))
    stored = [each["status"]["containerId"] for each in site.api.list("YarnContainer")]
    assert sorted(stored) == sorted(each["CONTAINER_ID"] for each in site.kubelet.started)


def test_members_that_were_not_yet_tidied_away_are_counted_once_after_a_restart(site):
    rush(site)
    site.submit(groups=[group("exit", "0", count=MEMBERS)])
    counts = site.application(finalStatus="SUCCEEDED")["containers"]
    assert held(site) == [True] * MEMBERS

    site.operator.restart()
    until(lambda: held(site) == [False])
    assert site.application(finalStatus="SUCCEEDED")["containers"] == counts
    assert Counter(each["KUBEYARN_INDEX"] for each in site.kubelet.started) == Counter(map(str, range(MEMBERS)))


def test_a_rush_holds_back_no_deletion(site):
    rush(site)
    site.submit(groups=[group("exit", "0", count=MEMBERS)])
    site.application(finalStatus="SUCCEEDED")
    site.api.delete("YarnContainer", site.api.list("YarnContainer")[0]["metadata"]["name"])
    until(lambda: len(held(site)) == MEMBERS - 1)
    site.api.delete("YarnApplication", "app")
    until(lambda: not held(site))


def test_what_waited_is_written_when_its_time_is_up(site):
    rush(site, STATUS_SECONDS=1, TIDY_SECONDS=3)
    site.submit(groups=[group("exit", "0", count=MEMBERS)])
    site.application(finalStatus="SUCCEEDED")
    until(lambda: held(site) == [False])
    site.submit("running", groups=[group("run")])
    site.container(site.running_pod()["metadata"]["ownerReferences"][0]["name"], state="RUNNING")


def test_a_pod_with_a_claim_of_its_own_does_not_wait(site):
    rush(site)
    claim = {"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
    template = {"spec": {"volumes": [{"name": "scratch", "ephemeral": {"volumeClaimTemplate": claim}}]}}
    site.submit(groups=[group("exit", "0", count=MEMBERS)], podTemplate=template)
    site.application(finalStatus="SUCCEEDED")
    until(lambda: held(site) == [False])


@pytest.mark.parametrize("counted", ["count/pods", "count/yarncontainers.kubeyarn.io"])
def test_what_has_ended_makes_room_under_a_quota(site, counted):
    rush(site)
    site.submit(groups=[group("exit", "0", count=MEMBERS)])
    site.application(finalStatus="SUCCEEDED")
    full = {counted: str(MEMBERS)}
    site.api.create({"kind": "ResourceQuota", "metadata": {"name": "few"}, "spec": {"hard": full}})
    site.api.patch("ResourceQuota", "few", {"status": {"hard": full, "used": full}}, "status")

    site.submit("next", groups=[group("run")])
    site.application("next", diagnostics=says("exceeded quota"))
    until(lambda: [each["spec"]["application"] for each in site.api.list("YarnContainer")].count("app") == 1)
