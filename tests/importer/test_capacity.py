from xml.sax.saxutils import escape

import pytest


@pytest.fixture
def read(imported):
    """Takes lines of the form `name=value`, below a root that has the queues a and b."""

    def read(*lines):
        entries = (line.split("=", 1) for line in ("root.queues=a,b", *lines))
        body = "".join(
            f"<property><name>yarn.scheduler.capacity.{name}</name><value>{escape(value)}</value></property>"
            for name, value in entries
        )
        return imported(f"<configuration>{body}</configuration>")

    return read


@pytest.mark.parametrize(
    ("line", "spec"),
    [
        ("capacity=50.0", {"guarantee": {"percent": 50}}),
        ("capacity= 12.5% ", {"guarantee": {"percent": 12.5}}),
        ("capacity=0", {}),
        ("capacity=[memory=10240, vcores=12]", {"guarantee": {"memory": "10Gi", "vcores": 12}}),
        (
            "capacity=[memory=100Gi,vcores=20,gpu=1]",
            {"guarantee": {"memory": "100Gi", "vcores": 20, "extended": {"nvidia.com/gpu": 1}}},
        ),
        ("maximum-capacity=-1", {}),
        ("maximum-capacity=100.0", {}),
        ("maximum-capacity=80", {"maximum": {"percent": 80}}),
        ("state= stopped ", {"state": "STOPPED"}),
        ("user-limit-factor=-1", {"userLimit": {}}),
        ("minimum-user-limit-percent=25", {"userLimit": {"factor": 1, "minimumPercent": 25}}),
        ("maximum-am-resource-percent=0.35", {"maxMasterPercent": 35}),
        ("maximum-applications=50", {"maxApplications": 50}),
        ("maximum-allocation-mb=4096", {"maxContainer": {"memory": "4Gi"}}),
        ("maximum-application-lifetime=-1", {}),
        ("default-application-lifetime=600", {"defaultLifetime": 600}),
        ("default-application-priority=3", {"defaultPriority": 3}),
        ("ordering-policy=fair", {"ordering": "Fair"}),
        ("disable_preemption=TRUE", {"preemptible": False}),
        ("accessible-node-labels=gpu, ssd", {"nodeLabels": ["gpu", "ssd"]}),
        ("accessible-node-labels= ", {"nodeLabels": []}),
        ("acl_submit_applications=ann,bob staff", {"acls": {"submit": "ann,bob staff"}}),
        ("acl_submit_applications= staff", {"acls": {"submit": " staff"}}),
        ("acl_submit_applications=ann ", {"acls": {"submit": "ann"}}),
        ("acl_administer_queue= ", {"acls": {"administer": " "}}),
    ],
)
def test_a_queues_property(read, line, spec):
    assert read(f"root.a.{line}").specs["a"] == spec


def test_weights_share_the_whole_and_never_exceed_it(read):
    specs = read("root.a.capacity=1w", "root.b.capacity=2.0W").specs
    assert [specs[name]["guarantee"]["percent"] for name in "ab"] == [33.3333, 66.6666]


def test_of_a_repeated_key_the_last_counts_and_that_is_said(read):
    result = read("root.a.capacity=10", "root.a.capacity=20")
    assert result.specs["a"] == {"guarantee": {"percent": 20}}
    assert "root.a.capacity: it is given twice" in result.stderr


def test_the_root_gets_the_mappings_and_hadoops_defaults(read):
    result = read("queue-mappings=u:ann:a, g:staff:b,u:%user:%primary_group", "root.a.acl_submit_applications=ann")
    assert result.specs["root"] == {
        "userLimit": {"factor": 1},
        "acls": {"submit": "*"},
        "mappings": [{"user": "ann", "queue": "a"}, {"group": "staff", "queue": "b"}, {"queue": "%primary_group"}],
    }
    assert "everybody may submit to every queue" in result.stderr and "settings.memoryOnly" in result.stderr


def test_names_that_kubernetes_would_refuse_stay_yarns_own_and_never_collide(read):
    result = read("root.queues=a-b,A_B,Équipe,数据,no,1e3")
    names = {spec.get("yarnName", name): name for name, spec in result.specs.items()}
    assert names.pop("A_B").startswith("a-b-")
    assert names == {"root": "root", "a-b": "a-b", "Équipe": "equipe", "数据": "queue", "no": "no", "1e3": "1e3"}
    assert "name: '1e3'" in result.stdout


def test_every_property_that_is_left_out_is_listed(read):
    lost = {
        "node-locality-delay": "kube-scheduler chooses the node",
        "root.a.accessible-node-labels.gpu.maximum-am-resource-percent": "can differ by node label",
        "root.a.auto-queue-creation-v2.parent-template.capacity": "one template",
        "root.c.capacity": "not in its parent's `queues`",
        "root.a.capacty": "nothing like it",
    }
    result = read(*(f"{name}=1" for name in lost))
    lines = dict(line.split(": ", 2)[1:] for line in result.stderr.splitlines())
    assert result.exit_code == 0
    assert [name for name, why in lost.items() if why not in lines[f"yarn.scheduler.capacity.{name}"]] == []


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["root.a.capacity=12,5"], "root.a.capacity is '12,5', which is not a number"),
        (["root.a.capacity=NaN"], "not a number"),
        (["root.a.capacity=101"], "not from 0 to 100"),
        (["root.a.capacity=[memory=10GB]"], "'10GB' is not a number of MB"),
        (["root.a.capacity=${share}"], "does not define that variable"),
        (["root.a.capacity=60", "root.b.capacity=60"], "would add up to 120%"),
        (["root.a.state=PAUSED"], "not RUNNING or STOPPED"),
        (["root.queues=a.b"], "has a child named 'a.b'"),
        (["queue-mappings=ann:a"], "is not u:USER:QUEUE"),
    ],
)
def test_a_wrong_value_is_named(read, lines, words):
    result = read(*lines)
    assert (result.exit_code, result.stdout) == (1, "") and words in result.stderr


def test_an_administrator_that_is_everybody_is_left_out(read):
    result = read("root.a.acl_administer_queue=*", "root.a.acl_submit_applications=ann")
    assert result.specs["a"] == {"acls": {"submit": "*"}}
    assert "not carried over: the administer ACL of root.a" in result.stderr


def test_a_lifetime_of_0_lifts_the_parents(read):
    specs = read(
        *(f"root{path}.maximum-application-lifetime={n}" for path, n in (("", 60), (".a", 0), (".b", -1)))
    ).specs
    assert [specs[name].get("maxLifetime") for name in ("root", "a", "b")] == [60, 2**31 - 1, None]


def test_percentages_that_exceed_100_by_rounding_are_scaled(read):
    specs = read("root.a.capacity=33.34", "root.b.capacity=66.68").specs
    assert [specs[name]["guarantee"]["percent"] for name in "ab"] == [33.3333, 66.6666]


def test_a_maximum_of_0_stops_a_queue(read):
    assert read("root.a.maximum-capacity=0").specs["a"] == {"state": "STOPPED"}


def test_beside_capacities_by_label_a_maximum_bounds_only_the_other_nodes(read):
    result = read(
        "root.accessible-node-labels.gpu.capacity=100",
        "root.a.maximum-capacity=30",
        "root.a.accessible-node-labels.gpu.capacity=1w",
        "root.a.accessible-node-labels.gpu.maximum-capacity=50",
        "root.b.maximum-capacity=0",
        "root.b.accessible-node-labels.gpu.capacity=3w",
    )
    assert [result.specs[name]["labelCapacities"] for name in "ab"] == [
        [
            {"label": "", "maximum": {"percent": 30}},
            {"label": "gpu", "guarantee": {"percent": 25}, "maximum": {"percent": 50}},
        ],
        [{"label": "", "maximum": {"percent": 0.000001}}, {"label": "gpu", "guarantee": {"percent": 75}}],
    ]
    assert "label" not in result.stderr and "state" not in result.specs["b"]


def test_a_managed_parent_makes_queues_from_its_template(read):
    template = ("capacity=10", "maximum-capacity=50", "ordering-policy=fair", "acl_submit_applications=ann")
    result = read(
        "root.a.auto-create-child-queue.enabled=true",
        "root.a.auto-create-child-queue.max-queues=20",
        *(f"root.a.leaf-queue-template.{each}" for each in template),
    )
    assert result.specs["a"]["autoCreate"] == {
        "maxQueues": 20,
        "template": {"guarantee": {"percent": 10}, "maximum": {"percent": 50}, "ordering": "Fair"},
    }
    assert "the acls of root.a.leaf-queue-template: a template cannot set that" in result.stderr


def test_a_flexible_parents_new_queues_have_a_weight_beside_their_siblings(read):
    new = "root.auto-queue-creation-v2"
    specs = read(
        "root.a.capacity=3w",
        "root.b.capacity=5w",
        "auto-queue-creation-v2.queue-expiration-time=60",
        f"{new}.enabled=true",
        f"{new}.leaf-template.capacity=2w",
        f"{new}.template.capacity=7w",
        f"{new}.template.maximum-applications=5",
    ).specs
    template = {"guarantee": {"percent": 25}, "maxMasterPercent": 99, "userLimit": {}, "maxApplications": 5}
    assert specs["root"]["autoCreate"] == {"depth": 2, "idleSeconds": 60, "template": template}


@pytest.mark.parametrize(
    ("line", "spec", "remark"),
    [
        ("maximum-am-resource-percent=10", {"maxMasterPercent": 99}, "masters may hold 99%"),
        ("minimum-user-limit-percent=150", {}, "taken as 100"),
        ("user-limit-factor=Infinity", {"userLimit": {"factor": 1_000_000}}, "taken as 1000000"),
        ("disable_preemption=yes", {"preemptible": True}, "taken as false"),
        ("accessible-node-labels=gpu,ssd_", {"nodeLabels": ["gpu"]}, "'ssd_' cannot be the value"),
        ("acl_submit_applications=\n  staff\n", {"acls": {"submit": " staff"}}, "its indent makes these groups"),
        ("acl_submit_applications=${user.name}", {"acls": {"submit": "${user.name}"}}, "does not define its variable"),
        ("maximum-applications=0x10", {"maxApplications": 16}, ""),
        ("maximum-applications=${env.MOST:-7}", {"maxApplications": 7}, ""),
    ],
)
def test_what_hadoop_loads_is_imported_with_a_remark(read, line, spec, remark):
    result = read(f"root.a.{line}")
    assert result.specs["a"] == spec and remark in result.stderr


def test_percentages_may_exceed_100_outside_the_legacy_mode(read):
    specs = read("legacy-queue-mode.enabled=false", "root.a.capacity=60", "root.b.capacity=60").specs
    assert specs["a"] == {"guarantee": {"percent": 50}}


@pytest.mark.parametrize(
    ("mapping", "words"),
    [
        ("u:%user:%user", "'%user' finds only a queue that exists"),
        ("u:%user:a.%primary_group", "'a.%primary_group' finds only"),
        ("u:%user:c", "'c' is not a leaf of this file"),
        ("u:ann:a", "the names by which Kubernetes knows them"),
    ],
)
def test_a_mapping_that_may_miss_gets_a_remark(read, mapping, words):
    assert words in read(f"queue-mappings={mapping}").stderr
