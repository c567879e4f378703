"""What the CRDs cannot see fails that one object, with diagnostics."""

import pytest

from tests.harness import manifests
from tests.harness.manifests import group, launch
from tests.harness.waiting import says, until

SIDECAR = {"name": "aside", "resources": {"limits": {"memory": "100Mi"}, "requests": {"cpu": "1500m"}}}
# A pod needs a term for each pair of these.
MANY_HOSTS = {"hosts": [f"node-{number}" for number in range(256)], "relaxLocality": False}
TERMS = {"nodeSelectorTerms": [{"matchExpressions": [{"key": "a", "operator": "Exists"}]}] * 64}
MANY_TERMS = {"spec": {"affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": TERMS}}}}


def test_a_refused_application_fails_alone_and_with_no_attempt(site):
    site.edit_queue(maxContainer={"memory": "128Mi"})
    for name, spec in {"closed": {"namespaces": ["other"], "image": "any"}, "bare": {}}.items():
        site.api.create(manifests.queue(f"{site.name}-{name}", **spec))
    small = [group("exit", "0")]
    cases = {
        "unknown": ({"queue": "nowhere", "groups": small}, 'there is no queue "nowhere"'),
        "closed": ({"queue": f"{site.name}-closed", "groups": small}, f'takes nothing from namespace "{site.name}"'),
        "no-image": ({"queue": f"{site.name}-bare", "groups": small}, "no image is named"),
        "big-master": ({"master": launch("a", memory="129Mi")}, "at most 128 MiB per container, but 129 MiB"),
        "huge": ({"groups": [group("a", memory="9Gi")]}, "the cluster allows at most 8192 MiB"),
        "sidecar": ({"groups": small, "podTemplate": {"spec": {"containers": [SIDECAR]}}}, "but 164 MiB"),
        "host": ({"unmanaged": True, "podTemplate": {"spec": {"hostPID": True}}}, "spec.allow.hostAccess"),
        "long": ({"groups": [group(*["a" * 100_000] * 3)]}, "more than 256 KiB"),
        "bulky": ({"groups": [group("a" * 100_000, name=each) for each in "abcdef"]}, "larger than 512 KiB"),
        "picky": ({"groups": [group("a", placement=MANY_HOSTS)], "podTemplate": MANY_TERMS}, "more than 256 KiB"),
        "account": ({"master": launch("a", serviceAccountName="admin")}, "spec.allow.serviceAccounts"),
    }
    for name, (spec, _) in cases.items():
        site.submit(name, **spec)
    site.submit("good", groups=small)
    for name, (_, words) in cases.items():
        status = site.application(name, state="FAILED", finalStatus="FAILED", diagnostics=says(words))
        assert "attempt" not in status
        assert [each["status"] for each in status["conditions"]] == ["False", "False", "True"]
    site.application("good", finalStatus="SUCCEEDED")
    assert len(site.kubelet.started) == 1


def test_a_refused_container_fails_alone(site):
    site.submit(unmanaged=True)
    site.request("orphan", "a", application="nothing")
    site.request("huge", "a", memory="9Gi")
    site.request("posing", "a", master=True, attempt=1)
    site.request("late", "a", attempt=7)
    for name, words in {
        "orphan": 'there is no YarnApplication "nothing"',
        "huge": "at most 8192 MiB",
        "posing": "only the operator may set",
        "late": "asked for by attempt 7",
    }.items():
        status = site.container(name, state="COMPLETE", exitStatus=-1000, diagnostics=says(words))
        assert "containerId" not in status
    until(lambda: "StartContainerError" in site.reasons("orphan"))
    site.operator.restart()
    site.request("good", "exit", "0")
    site.container("good", exitStatus=0)
    site.application(state="RUNNING", containers={"failed": 3, "succeeded": 1})
    assert len(site.kubelet.started) == 1


def test_objects_that_are_applied_together_may_come_in_any_order(site):
    site.request("early", "exit", "0")
    site.submit(queue=f"{site.name}-late", unmanaged=True)
    site.api.create(manifests.queue(f"{site.name}-late", image="any"))
    site.container("early", exitStatus=0)


def test_a_queue_that_takes_back_what_it_allowed_gets_no_more_such_pods(site):
    site.edit_queue(allow={"hostAccess": True}, maximum={"memory": "64Mi"})
    site.submit(groups=[group("run", count=2)], podTemplate={"spec": {"hostPID": True}})
    first = site.running_pod()
    site.edit_queue(allow=None)
    site.kubelet.exit(first, 0)
    site.application(finalStatus="FAILED", diagnostics=says("spec.allow.hostAccess"))
    assert len(site.kubelet.started) == 1


def test_sidecars_are_charged_to_the_queue(site):
    site.submit(groups=[group("run")], podTemplate={"spec": {"containers": [SIDECAR]}})
    site.status("YarnQueue", site.name, used={"memory": "164Mi", "vcores": 3})


def test_a_pod_that_kubernetes_refuses_fails_its_container(site):
    mount = {"name": "main", "volumeMounts": [{"name": "nothing", "mountPath": "/x"}]}
    site.submit(groups=[group("run")], podTemplate={"spec": {"containers": [mount]}})
    site.application(finalStatus="FAILED", diagnostics=says("-1000", "Kubernetes refused its pod", "nothing"))


@pytest.mark.parametrize("name", ["1", "a.b-c", ".".join(["a" * 53 + "-b"] * 4) + "." + "c" * 29])
def test_any_name_works(site, name):
    site.submit(name, groups=[group("run", name="g" * 63)])
    site.request(name, "exit", "0", application=name)
    site.container(name, exitStatus=0)
    site.kubelet.exit(site.running_pod(KUBEYARN_INDEX="0"), 0)
    site.application(name, finalStatus="SUCCEEDED")
    until(lambda: "ApplicationFinished" in site.reasons(name))


def test_an_application_in_a_namespace_that_is_not_served_is_told_so_and_left_alone(site):
    outside = site.api.within(site.home)
    outside.create(manifests.application("app", queue=site.name, groups=[group("exit", "0")]))
    [event] = until(lambda: outside.list("Event"))
    assert (event["reason"], event["regarding"]["name"]) == ("NamespaceNotServed", "app")
    assert "status" not in outside.get("YarnApplication", "app")
