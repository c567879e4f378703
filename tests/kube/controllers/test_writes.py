"""A status is written only when something that its reader uses has changed."""

from tests.harness.manifests import group, launch
from tests.harness.waiting import says

WAITING = 100


def written(site, since):
    """Gives the names whose status was written. A later application shows that all earlier work is done."""
    marker = f"marker-{len(site.proxy.writes)}"
    site.submit(marker, queue="other", groups=[group("exit", "0")])
    site.application(marker, finalStatus="SUCCEEDED")
    paths = [path for _, path in site.proxy.writes[since:] if "/namespaces/" in path and path.endswith("/status")]
    return {name for path in paths if not (name := path.split("/")[-2]).startswith("marker")}


def test_a_start_an_ending_and_a_restart_write_nothing_to_the_applications_that_wait(idle_site):
    site = idle_site
    site.operator.constants["kubeyarn.kube.controllers.applications.controller.HEADROOM_SECONDS"] = 0
    site.operator.start()
    site.add_queue("other", image="any")
    site.edit_queue(maxParallelApplications=1, maximum={"memory": "1Gi", "vcores": 10})
    site.submit(master=launch("sleep"))
    site.application(state="RUNNING", headroom={"memory": "960Mi"})
    for number in range(WAITING):
        site.submit(f"waiting-{number}", master=launch("sleep"))
    for number in range(WAITING):
        assert "headroom" not in site.application(f"waiting-{number}", diagnostics=says("at once"))
    written(site, 0)

    before = len(site.proxy.writes)
    site.request("worker", "sleep")
    site.application(containers={"running": 2}, headroom={"memory": "896Mi"})
    site.edit("worker", "YarnContainer", stop=True)
    site.application(containers={"running": 1}, headroom={"memory": "960Mi"})
    assert written(site, before) == {"app", "worker"}

    before = len(site.proxy.writes)
    site.operator.restart()
    assert written(site, before) == set()
