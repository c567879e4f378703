"""What is kept of what has ended, and what becomes of the rest."""

import asyncio

import pytest

from e2e.conformance.target import refused
from kubeyarn.hadoop import errors
from tests.harness.kubelets.scripted import now
from tests.harness.manifests import group
from tests.harness.waiting import says, until
from tests.harness.web_site import User

NO_WAIT_FOR_HISTORY = {"kubeyarn.kube.controllers.applications.history.TIDYING_PATIENCE": 0}
NO_GRACE = {"kubeyarn.core.lifecycle.retention.GRACE_SECONDS": 0}


@pytest.fixture
def site(idle_site):
    idle_site.operator.constants |= NO_GRACE
    return idle_site


def owners(site, kind):
    """The applications that still have an object of this kind, once for each."""
    return sorted(each["metadata"]["name"].partition("-")[0] for each in site.api.list(kind))


def comes_to(site, wanted):
    def found():
        return owners(site, "YarnContainer"), owners(site, "Pod")

    until(lambda: found() == (wanted, wanted), found)


def run(site, name, code=0, **spec):
    site.submit(name, groups=[group("exit", str(code))], **spec)
    return site.application(name, finishTime=bool)


def test_ended_containers_go_with_their_pods_oldest_first_and_failed_ones_last(site):
    site.operator.start(maxCompletedContainers=2)
    for name, code in (("failed", 1), ("old", 0), ("new", 0)):
        run(site, name, code)
    comes_to(site, ["failed", "new"])
    assert site.application("old")["containers"]["succeeded"] == 1


def test_a_start_trims_what_an_operator_with_wider_bounds_left_and_counts_nothing_twice(site):
    site.operator.start()
    site.submit("live", groups=[group("exit", "0", count=8), group("sleep", name="long")])
    site.application("live", containers={"succeeded": 8, "running": 1})
    run(site, "failed", 1)
    site.submit("done", groups=[group("exit", "0", count=8)])
    before = site.application("done", finalStatus="SUCCEEDED")
    site.operator.restart(maxCompletedContainers=1)
    comes_to(site, ["failed", "live"])
    site.operator.restart()
    site.kubelet.exit(site.running_pod(), 0)
    site.application("live", finalStatus="SUCCEEDED", containers={"succeeded": 9})
    assert (site.application("done"), len(site.kubelet.started)) == (before, 18)


def test_a_start_among_more_ended_applications_than_it_holds_whole_keeps_the_newest_and_trims_the_rest(site):
    site.operator.start()
    for number in range(6):
        run(site, f"old{number}", 1)
    # Their times are in whole seconds.
    until(lambda: now() > site.application("old5")["finishTime"])
    run(site, "recent")
    site.submit("stopping", groups=[group("sleep")])
    site.application("stopping", state="RUNNING")
    site.kubelet.frozen = True
    site.edit("stopping", kill=True)
    site.application("stopping", state="KILLED")
    site.operator.constants |= {
        "kubeyarn.kube.cache.stubs.MOST_WHOLE_APPLICATIONS": -100,
        "kubeyarn.kube.controllers.ended.MOST_SURPLUS": 1,
    }
    site.operator.restart(maxCompletedApplications=2)
    site.kubelet.frozen = False
    site.kubelet.handle("MODIFIED", site.running_pod())
    site.application("stopping", containers={"running": 0, "aborted": 1})
    for number in range(6):
        site.application(f"old{number}", retired=True, containers={"failed": 1})
    until(lambda: owners(site, "YarnContainer") == ["recent", "stopping"], site.leftovers)
    assert "retired" not in site.application("recent")


def test_what_a_user_applied_is_retired_and_never_deleted(site):
    site.operator.start(maxCompletedApplications=0, maxCompletedContainers=0)
    site.submit(unmanaged=True)
    site.request("mine", "exit", "3")
    ended = site.container("mine", retired=True, exitStatus=3)
    until(lambda: not site.api.list("Pod"))
    site.edit(kill=True)
    site.application(retired=True, state="KILLED", containers={"failed": 1})

    read = []
    site.proxy.before = lambda method, path: read.append(path)
    site.operator.restart()
    run(site, "later")
    assert [path for path in read if path.endswith(("/app", "/mine"))] == []
    assert site.container("mine") == ended

    site.request("late", "exit", "0")
    site.container("late", exitStatus=-1000, diagnostics=says("already ended as KILLED"))
    assert [each["name"] for each in site.api.get("YarnContainer", "late")["metadata"]["ownerReferences"]] == ["app"]
    site.application(observedGeneration=site.edit(priority=1)["metadata"]["generation"])
    site.edit(ttlAfterFinished=1)
    until(lambda: site.api.get("YarnApplication", "app") is None)


def test_a_retired_application_is_deleted_when_its_own_time_to_live_is_over_even_after_a_restart(site):
    site.operator.start(maxCompletedApplications=0, resyncSeconds=1)
    run(site, "app", ttlAfterFinished=3600)
    site.application(retired=True)
    site.operator.kill()
    site.edit(ttlAfterFinished=1)
    site.operator.start()
    site.wait_until_empty()


async def test_ended_applications_that_came_by_rpc_are_deleted_oldest_first(idle_hadoop):
    site = idle_hadoop
    site.operator.constants |= NO_GRACE
    await asyncio.to_thread(site.operator.start, maxCompletedApplications=1)
    async with site.targeting() as target:
        live, old, new = [await target.registered() for _ in range(3)]
        await old.run()
        for master in (old, new):
            await master.finish()
        kept = [("YarnApplication", site.resource_of(each.id)) for each in (live, new)]
        await asyncio.to_thread(until, lambda: site.leftovers() == kept, site.leftovers)
        with refused(errors.ApplicationNotFound, saying="no longer kept"):
            await old.report()


def test_a_pod_stays_until_its_console_is_kept(idle_web):
    web = idle_web
    web.operator.constants |= NO_GRACE | NO_WAIT_FOR_HISTORY
    web.operator.start(maxCompletedContainers=0, maxCompletedApplications=0)
    reader = User(web, "reader", "get")
    web.submit(groups=[group("echo", "last words")])
    identity = web.application(finalStatus="SUCCEEDED")["applicationId"]
    # One that has no console to keep shows that the bounds have been applied.
    web.submit("later", unmanaged=True, kill=True)
    web.application("later", retired=True)
    assert len(web.api.list("Pod")) == 1 and "retired" not in web.application()
    with web.keeping_logs():
        web.application(retired=True)
        until(lambda: not web.api.list("Pod"))
        assert reader.logs(identity) == {(1, "console"): b"last words\n"}


def test_a_pod_does_not_wait_for_ever_for_the_store_and_its_console_still_gets_there(idle_web):
    web = idle_web
    web.operator.constants |= (
        NO_GRACE | NO_WAIT_FOR_HISTORY | {"kubeyarn.kube.controllers.containers.consoles.PATIENCE_SECONDS": 0}
    )
    web.operator.start(maxCompletedContainers=0)
    reader = User(web, "reader", "get")
    web.submit(groups=[group("echo", "last words")])
    identity = web.application(finalStatus="SUCCEEDED")["applicationId"]
    until(lambda: not web.api.list("Pod"))
    with web.keeping_logs():
        until(lambda: reader.logs(identity) == {(1, "console"): b"last words\n"})
