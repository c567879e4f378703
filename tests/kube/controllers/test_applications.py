from tests.harness.kubelets.scripted import environment
from tests.harness.manifests import application, group, launch
from tests.harness.waiting import matches, says, until


def test_app_4_defaults_and_applying_again(site):
    site.submit(unmanaged=True, applicationType="A" * 30, tags=["Nightly"])
    first = site.application(state="RUNNING", applicationType="A" * 20, tags=["nightly"], attempt=1)
    site.edit(unmanaged=True, priority=1)
    assert site.application(observedGeneration=2) == first | {"observedGeneration": 2, "priority": 1}


def test_a_master_reports_and_finishes(site):
    site.submit(master=launch("run"), maxAttempts=99)
    pod = site.master_pod(1)
    site.edit(report={"progress": 7, "port": 4040, "trackingUrl": "http://example.test/"})
    master = {"containerId": environment(pod)["CONTAINER_ID"], "host": "192.0.2.7", "port": 4040}
    site.application(state="RUNNING", progress=1, master=master, maxAttempts=10, maxContainer={"memory": "8192Mi"})
    site.edit(finish={"finalStatus": "FAILED", "diagnostics": "bad input"})
    site.application(state="FINISHED", finalStatus="FAILED", attemptState="FINISHING", diagnostics="bad input")
    site.kubelet.exit(pod, 1)
    site.application(attemptState="FINISHED", attempt=1)


def test_a_finish_is_honoured_even_if_the_masters_exit_is_seen_first(site):
    site.submit(master=launch("run"))
    pod = site.master_pod(1)
    site.proxy.mutes = lambda path: path.endswith("yarnapplications")
    site.edit(finish={"finalStatus": "FAILED"})
    site.kubelet.exit(pod, 0)
    assert site.application(state="FINISHED")["finalStatus"] == "FAILED"


def test_a_master_that_keeps_failing_fails_the_application(site):
    site.submit(master=launch("exit", "7"))
    site.application(state="FAILED", attempt=2, diagnostics=says("maxAttempts (2)", "exit status 7"))
    until(lambda: "ApplicationFinished" in site.reasons())
    assert site.reasons().count("AttemptFailed") == 2


def test_the_count_changes_and_successes_outlive_their_containers(site):
    site.operator.restart(maxEndedContainers=0)
    site.submit(groups=[group("run", count=3)])
    site.kubelet.exit(site.running_pod(KUBEYARN_INDEX="1"), 0)
    until(lambda: len(site.api.list("Pod")) == 2)
    site.operator.restart()
    site.api.patch("YarnApplication", "app", [{"op": "add", "path": "/spec/groups/0/count", "value": 2}])
    site.application(
        progress=0.5, containers={"running": 1, "aborted": 1}, groups=lambda each: each[0]["succeeded"] == 1
    )
    site.kubelet.exit(site.running_pod(KUBEYARN_INDEX="0"), 0)
    site.application(finalStatus="SUCCEEDED")
    assert len(site.kubelet.started) == 3


def test_deleting_a_members_yarncontainer_does_not_forget_its_failures(site):
    site.edit_queue(maximum={"memory": "64Mi"})
    site.submit(groups=[group("run", retries=1)])
    site.kubelet.exit(site.running_pod(KUBEYARN_RETRY="0"), 1)
    second = site.running_pod(KUBEYARN_RETRY="1")
    site.operator.kill()
    for each in site.api.list("YarnContainer"):
        site.api.delete("YarnContainer", each["metadata"]["name"])
    site.operator.start()
    site.kubelet.exit(site.running_pod(KUBEYARN_RETRY="2"), 1)
    site.application(finalStatus="FAILED", diagnostics=says("failed 2 times"))
    assert site.api.get("Pod", second["metadata"]["name"]) is None


def test_an_application_is_deleted_after_its_time_to_live(site):
    site.submit(groups=[group("exit", "0")], ttlAfterFinished="1s")
    until(lambda: "ApplicationFinished" in site.reasons())
    site.wait_until_empty()


def test_a_namesake_inherits_nothing(site):
    site.submit(unmanaged=True)
    site.request("worker", "run")
    first = site.container("worker", state="RUNNING")
    site.operator.kill()
    site.api.delete("YarnApplication", "app")
    site.submit(unmanaged=True)
    site.operator.start()
    until(lambda: site.leftovers() == [("YarnApplication", "app")], site.leftovers)
    assert site.application(state="RUNNING")["applicationId"].split("_")[1] != first["containerId"].split("_")[1]


def test_the_events_of_containers_are_thinned_out_and_do_not_crowd_out_the_applications_own(site):
    site.submit(groups=[group("exit", "0", count=60)])
    site.application(finalStatus="SUCCEEDED", containers={"succeeded": 60})
    until(lambda: "ApplicationFinished" in site.reasons())
    assert len(site.reasons()) <= 2 * 30 + 3


def test_a_status_write_leaves_the_spec_and_metadata_with_their_manager(site):
    body = application("app", queue=site.name, unmanaged=True, priority=3)
    body["metadata"] |= {"labels": {"team": "etl"}, "annotations": {"note": "kept"}}
    as_applied = {"params": {"fieldManager": "gitops"}, "headers": {"Content-Type": "application/apply-patch+yaml"}}
    applied = site.api.call("PATCH", site.api.path("YarnApplication", "app"), json=body, **as_applied)
    site.application(state="RUNNING")
    stored = site.api.get("YarnApplication", "app")
    assert stored["spec"] == applied["spec"]
    assert matches(stored["metadata"], body["metadata"])
    assert applied["metadata"]["managedFields"][0] in stored["metadata"]["managedFields"]
