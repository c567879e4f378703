"""LimitRanges, RuntimeClasses and quotas, against the API server's own admission."""

import pytest

from tests.harness.manifests import application, group
from tests.harness.waiting import says, until


def limit_range(site, *items):
    site.api.create({"kind": "LimitRange", "metadata": {"name": "policy"}, "spec": {"limits": items}})


def quota(site, **hard):
    """No controller runs here, so what is used only ever rises."""
    site.api.create({"kind": "ResourceQuota", "metadata": {"name": "team"}, "spec": {"hard": hard}})
    site.api.patch("ResourceQuota", "team", {"status": {"hard": hard, "used": dict.fromkeys(hard, "0")}}, "status")


@pytest.mark.parametrize(
    ("item", "resources", "charged"),
    [
        ({"min": {"memory": "128Mi", "cpu": "1500m"}}, {"memory": "128Mi", "cpu": "1500m"}, ["128Mi", 2]),
        ({"default": {"cpu": "200m"}}, {"memory": "64Mi", "cpu": "1"}, ["64Mi", 1]),
        ({"max": {"cpu": "8"}, "maxLimitRequestRatio": {"cpu": "2"}}, {"memory": "64Mi", "cpu": "1"}, ["64Mi", 1]),
        ({"type": "Pod", "min": {"memory": "1Gi"}, "max": {"cpu": "4"}}, {"memory": "1Gi", "cpu": "1"}, ["1024Mi", 1]),
    ],
    ids=["a minimum", "a default limit below the request", "a ratio", "for the pod"],
)
def test_a_pod_is_made_to_fit_a_limit_range_and_is_charged_what_it_then_costs(idle_site, item, resources, charged):
    limit_range(site := idle_site, {"type": "Container"} | item)
    site.operator.start(maxContainer={"memory": "64Mi", "vcores": 1})  # What a policy adds is not held against it.
    site.submit(groups=[group("run", memory="64Mi")])
    assert site.running_pod()["spec"]["containers"][0]["resources"]["requests"] == resources
    site.queue(used=dict(zip(("memory", "vcores"), charged, strict=True)))


async def test_an_agent_fits_too(hadoop, target):
    limit_range(hadoop, {"type": "Container", "min": {"memory": "128Mi", "cpu": "50m"}})
    quota(hadoop, **{"limits.cpu": "4"})
    master = await target.registered()
    await master.run()
    [body] = hadoop.api.list("YarnContainer")
    assert body["status"]["charged"] == {"memory": "256Mi", "vcores": 10}


def test_a_change_of_policy_reaches_those_who_wait_and_a_resize(site):
    site.edit_queue(maximum={"memory": "300Mi"})
    site.submit(unmanaged=True)
    site.request("first", "run", memory="280Mi")
    site.container("first", state="RUNNING")
    site.request("second", "run", memory="64Mi")
    site.container("second", diagnostics=says("64 MiB more"))
    limit_range(site, {"type": "Container", "min": {"memory": "128Mi"}})
    site.container("second", diagnostics=says("128 MiB more"))
    site.edit("first", "YarnContainer", resources={"memory": "32Mi"})
    for name in ("first", "second"):
        site.container(name, state="RUNNING", charged={"memory": "128Mi"})


def test_the_overhead_of_a_runtime_class_is_charged(site):
    body = {
        "metadata": {"name": site.name},
        "handler": "vm",
        "overhead": {"podFixed": {"memory": "120Mi", "cpu": "250m"}},
    }
    site.api.call("POST", "/apis/node.k8s.io/v1/runtimeclasses", json=body)
    site.edit_queue(allow={"privileged": True})
    site.submit(groups=[group("run", memory="64Mi")], podTemplate={"spec": {"runtimeClassName": site.name}})
    site.queue(used={"memory": "184Mi", "vcores": 2})


def test_under_a_quota_only_what_it_lets_in_is_granted_and_a_gang_is_whole(idle_site):
    quota(site := idle_site, pods="2")
    site.operator.start()
    site.submit("gang", groups=[group("run", count=3, gang=True)])
    site.application("gang", diagnostics=says('exceeded quota "team"', "pods=2"))
    site.submit(groups=[group("run", count=3)])
    site.application(containers={"running": 2, "allocated": 0, "pending": 1}, diagnostics=says("pods=2"))
    assert [each["spec"]["application"] for each in site.api.list("YarnContainer")] == ["app"] * 2


def test_a_missing_config_map_is_named(site):
    site.kubelet.frozen = True
    site.submit(groups=[group("run")])
    [pod] = until(lambda: site.api.list("Pod"))
    site.kubelet.bind(pod)
    about = {name: pod["metadata"][name] for name in ("name", "namespace", "uid")} | {"kind": "Pod"}
    event = {"metadata": {"name": "mount"}, "involvedObject": about, "type": "Warning", "reason": "FailedMount"}
    event["message"] = 'MountVolume.SetUp failed for volume "conf" : configmap "settings" not found'
    site.api.call("POST", f"/api/v1/namespaces/{site.name}/events", json=event)
    site.application(diagnostics=says('configmap "settings" not found'))


AS_TOOLS_WRITE_IT = {
    "metadata": {"creationTimestamp": None, "name": "unused", "labels": {"team": "a"}, "annotations": None},
    "spec": {
        "containers": [
            {"name": "main", "resources": {}, "env": None, "terminationMessagePath": "/dev/termination-log"},
            {
                "name": "aside",
                "resources": {"limits": {"memory": "32Mi", "cpu": 0.5}},
                "terminationMessagePolicy": "File",
            },
        ],
        "dnsPolicy": "ClusterFirst",
        "nodeSelector": None,
        "restartPolicy": "Never",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "serviceAccount": "default",
    },
}


def test_a_pod_template_as_tools_write_it_is_taken_by_create_and_by_server_side_apply(site):
    spec = {"queue": site.name, "groups": [group("run")], "podTemplate": AS_TOOLS_WRITE_IT}
    site.api.create(application("created", **spec), fieldValidation="Strict")
    for _ in range(2):
        site.api.call(
            "PATCH",
            site.api.path("YarnApplication", "applied"),
            json=application("applied", **spec),
            params={"fieldManager": "test", "fieldValidation": "Strict"},
            headers={"Content-Type": "application/apply-patch+yaml"},
        )
    for name in ("created", "applied"):
        site.application(name, state="RUNNING")
        site.edit(name, kill=True)
