"""What the CRDs refuse at `kubectl apply`: each error names the field and the way out."""

import itertools

import pytest

from tests.harness.api import Refused
from tests.harness.manifests import application, container, group, launch, queue

_numbers = itertools.count()


def with_group(**fields):
    return application("a", groups=[group("true") | fields])


def with_template(**spec):
    return application("a", unmanaged=True, podTemplate={"spec": spec})


BAD_MEMORY = ["512m", "0", "0Mi", "-1Gi", "512", "512MB", "1g", "", " 1Gi", "1Ki", "1e9", 0, -1, 512]


@pytest.mark.parametrize(
    ("body", "field", "way_out"),
    [
        *[
            (with_group(resources={"memory": each}), "groups[0].resources.memory", "such as 512Mi")
            for each in BAD_MEMORY
        ],
        *[(with_group(resources={"memory": "1Gi", "vcores": each}), "vcores", "from 1 to") for each in (0, -1)],
        *[(with_group(count=each), "groups[0].count", "from 1 to 100000") for each in (0, -1, 100_001)],
        *[(with_group(command=each), "groups[0].command", "must name a program") for each in ([], [""])],
        *[(application("a", unmanaged=True, lifetime=each), "lifetime", "such as 90s") for each in (0, "0s", "1w", "")],
        (with_group(command=["a\0b"]), "command[0]", "should match"),
        (with_group(retries=-1), "retries", "from 0 to"),
        (with_group(name="Work"), "groups[0].name", "lower-case"),
        (with_group(image="busybox "), "image", "no white space"),
        (with_group(env=[{"name": "CONTAINER_ID", "value": "x"}]), "env[0].name", "choose another name"),
        (with_group(placement={}), "placement", "needs hosts or racks"),
        (with_group(resources={"memory": "1Gi", "extended": {"gpu": 1}}), "extended", "nvidia.com/gpu"),
        (application("a"), "spec", "exactly one of groups, master and unmanaged"),
        (application("a", unmanaged=True, master=launch("true")), "spec", "keep one"),
        (application("a", groups=[group("true")], master=launch("true")), "spec", "keep one"),
        (application("a", groups=[]), "spec.groups", "at least one group"),
        (application("a", groups=[group("true")] * 2), "spec.groups[1]", "Duplicate"),
        (application("a", groups=[group("true", name=each, count=60_000) for each in "ab"]), "groups", "split"),
        (application("a", groups=[group("true")], maxAttempts=3), "spec.maxAttempts", "needs a master"),
        (application("a", groups=[group("true")], finish={"finalStatus": "ENDED"}), "spec.finish", "for a master"),
        (application("a", unmanaged=True, protocol="Thrift"), "spec.protocol", "Kubernetes"),
        (application("a", groups=[group("true")], protocol="Hadoop"), "spec.protocol", "needs a master"),
        (application("a", master={"resources": {"memory": "1Gi"}}), "spec.master.command", "must name a program"),
        (application("a", groups=[{"name": "a", "resources": {"memory": "1Gi"}}]), "groups[0].command", "must name a"),
        (application("a", unmanaged=True, queue="../pods"), "spec.queue", "lower-case"),
        (with_template(volumez=[]), "podTemplate.spec.volumez", "unknown field"),
        (with_template(containers=[{"name": "s", "resources": {"limits": {"memory": "-1Gi"}}}]), "memory", "match"),
        (with_template(containers=[{"name": "s", "resources": {"limits": {"cpu": -1}}}]), "cpu", "greater than"),
        (with_template(initContainers=[{"name": "i"}] * 17), "initContainers", "at most 16 items"),
        (container("c", "a"), "spec.command", "must name a program"),
        (container("c", "a", "true", memory="512m"), "spec.resources.memory", "such as 512Mi"),
        (queue("q", maximum={"percent": 50, "memory": "1Gi"}), "spec.maximum", "either percent or resources"),
        (queue("q", maximum={"percent": 101}), "maximum.percent", "at most 100"),
        (queue("q", guarantee={"percent": 101}), "guarantee.percent", "from 0 to 100"),
        (queue("q", yarnName="a.b"), "spec.yarnName", "one part of a path"),
        (queue("q", mappings=[{"queue": "a"}]), "spec.mappings", "set it on the YarnQueue named root"),
        (queue("q", nodeLabels=["a b"]), "nodeLabels[0]", "a label's value, or *"),
        (queue("root", maximum={"percent": 50}), "spec.maximum", "the whole cluster"),
        (with_group(gang=True, count=5001), "groups[0]", "5000"),
        (queue("q", maxMasterPercent=100), "maxMasterPercent", "leave capacity for workers"),
    ],
)
def test_bad_input_is_refused(plane, body, field, way_out):
    with pytest.raises(Refused) as refusal:
        plane.api.create(body, dryRun="All")
    assert field in str(refusal.value)
    assert way_out in str(refusal.value)


def test_a_queue_needs_only_a_name(plane):
    body = {key: value for key, value in queue("q").items() if key != "spec"}
    assert plane.api.create(body, dryRun="All")["spec"] == {}


GROUPS = application("", groups=[group("true")], podTemplate={"spec": {"nodeSelector": {"a": "b"}}})
ENDED = application("", master=launch("true"), kill=True, finish={"finalStatus": "FAILED"})
STOPPED = container("", "a", "true", stop=True)


def change(plane, body, path, value):
    name = f"change-{next(_numbers)}"
    plane.api.create(body | {"metadata": {"name": name}})
    step = {"op": "remove"} if value is None else {"op": "add", "value": value}
    return plane.api.patch(body["kind"], name, [step | {"path": f"/spec/{path}"}])


@pytest.mark.parametrize(
    ("body", "path", "value", "field"),
    [
        (GROUPS, "image", "other", "spec.image"),
        (GROUPS, "podTemplate", None, "spec.podTemplate"),
        (GROUPS, "podTemplate/spec/nodeSelector/a", "c", "spec.podTemplate"),
        (GROUPS, "podTemplate/spec/hostNetwork", True, "spec.podTemplate"),
        (GROUPS, "podTemplate/metadata", {"labels": {"a": "b"}}, "spec.podTemplate"),
        (GROUPS, "podTemplate/metadata", {"annotations": {"a": "b"}}, "spec.podTemplate"),
        (GROUPS, "groups/0/command", ["false"], "spec.groups[0].command"),
        (GROUPS, "groups/0/resources/memory", "1Gi", "spec.groups[0].resources"),
        (GROUPS, "groups/0/retries", 1, "spec.groups[0].retries"),
        (GROUPS, "groups/0/name", "other", "spec.groups"),
        (GROUPS, "groups/1", group("true", name="other"), "spec.groups"),
        (ENDED, "master/command", ["false"], "spec.master"),
        (ENDED, "kill", False, "spec.kill"),
        (ENDED, "kill", None, "spec.kill"),
        (ENDED, "finish", None, "spec.finish"),
        (ENDED, "finish/finalStatus", "SUCCEEDED", "spec.finish"),
        (STOPPED, "stop", False, "spec.stop"),
        (STOPPED, "application", "b", "spec.application"),
        (STOPPED, "master", True, "spec.master"),
    ],
)
def test_an_immutable_field_cannot_change(plane, body, path, value, field):
    with pytest.raises(Refused, match="apply it again") as refusal:
        change(plane, body, path, value)
    assert field in str(refusal.value)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("groups/0/count", 5),
        ("queue", "other"),
        ("priority", 3),
        ("lifetime", "1h"),
        ("ttlAfterFinished", 60),
        ("kill", True),
    ],
)
def test_a_mutable_field_can(plane, path, value):
    assert change(plane, GROUPS, path, value)["metadata"]["generation"] == 2


def test_the_memory_of_every_group_is_checked(plane):
    groups = [group("true", name=f"g{number}", memory="1023Ki" if number == 31 else "0.5Gi") for number in range(32)]
    with pytest.raises(Refused, match="at least 1Mi"):
        plane.api.within("default").create(application("a", groups=groups))
