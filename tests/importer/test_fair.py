import pytest


@pytest.fixture
def read(imported):
    return lambda body: imported(f"<allocations>{body}</allocations>")


@pytest.mark.parametrize(
    ("text", "maximum"),
    [
        ("1024 mb, 1 vcores", {"memory": "1Gi", "vcores": 1}),
        ("\n 2vcores,1500.0MB ", {"memory": "1500Mi", "vcores": 2}),
        (
            "memory-mb=2048, vcores=2, example.com/fpga=1",
            {"memory": "2Gi", "vcores": 2, "extended": {"example.com/fpga": 1}},
        ),
        ("50.0%", {"percent": 50}),
        ("40% memory, 60% cpu", {"percent": 40}),
        ("2147483647 mb, 2147483647 vcores", {"memory": "2097151Gi"}),
    ],
)
def test_a_size(read, text, maximum):
    assert read(f'<queue name="a"><maxResources>{text}</maxResources></queue>').specs["a"]["maximum"] == maximum


def test_a_percentage_of_the_cluster_becomes_one_of_the_parent(read):
    child = '<queue name="b"><maxResources>20%</maxResources></queue>'
    specs = read(f'<queue name="a"><maxResources>50%</maxResources>{child}</queue>').specs
    assert specs["a.b"]["maximum"] == {"percent": 40}


def test_minima_are_the_guarantees_unless_weights_differ(read):
    def queue(name, weight):
        return f'<pool name="{name}"><weight>{weight}</weight><minResources>1024 mb, 1 vcores</minResources></pool>'

    assert read(queue("a", 1) + queue("b", 1)).specs["a"]["guarantee"] == {"memory": "1Gi", "vcores": 1}
    result = read(queue("a", 1) + queue("b", 3.0))
    assert result.specs["a"]["guarantee"] == {"percent": 25}
    assert "not carried over: root.a <minResources>" in result.stderr


def test_defaults_users_and_placement_rules_go_to_the_root(read):
    result = read("""
        <queue name="a"/><user name="ann"><maxRunningApps>30</maxRunningApps></user>
        <userMaxAppsDefault>5</userMaxAppsDefault><queueMaxAppsDefault>15</queueMaxAppsDefault>
        <defaultFairSharePreemptionTimeout>60</defaultFairSharePreemptionTimeout>
        <queuePlacementPolicy>
          <rule name="specified"/><rule name="primaryGroup" create="false"/>
          <rule name="reject"/><rule name="default" queue="a"/>
        </queuePlacementPolicy>""")
    assert result.specs == {
        "root": {
            "maxMasterPercent": 50,
            "ordering": "Fair",
            "maxParallelApplicationsPerUser": 5,
            "maxParallelApplicationsOf": {"ann": 30},
            "autoCreate": {"depth": 2, "template": {"guarantee": {"percent": 100}, "maxParallelApplications": 15}},
            "mappings": [{"queue": "root.%primary_group", "create": False}, {"queue": "root.a"}],
        },
        "a": {"guarantee": {"percent": 100}, "maxParallelApplications": 15},
    }
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
        "<queuePlacementPolicy> rule 3, reject",
        "<queuePlacementPolicy>",
        "<defaultFairSharePreemptionTimeout>",
    ]


def test_a_nested_rule_makes_queues_only_under_the_parents_that_it_can_reach(read):
    specs = read("""
        <queue name="users" type="parent"><maxChildResources>2048 mb, 2 vcores</maxChildResources></queue>
        <queue name="team"><queue name="etl"/></queue>
        <queuePlacementPolicy>
          <rule name="nestedUserQueue"><rule name="default" queue="users"/></rule>
        </queuePlacementPolicy>""").specs
    template = {"guarantee": {"percent": 100}, "maximum": {"memory": "2Gi", "vcores": 2}}
    assert {name: spec["autoCreate"] for name, spec in specs.items() if "autoCreate" in spec} == {
        "users": {"template": template}
    }
    assert specs["root"]["mappings"] == [{"queue": "root.users.%user"}]


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ("<maxResources>1024, 1</maxResources>", "does not say what each figure is"),
        ("<maxResources>1 gb, 1 vcores</maxResources>", "is not a size such as"),
        ("<maxResources>1024 mb, 50% cpu</maxResources>", "mixes percentages and amounts"),
        ("<weight>two</weight>", "root.a <weight> is 'two'"),
        ("<queue/>", "has a child named ''"),
    ],
)
def test_a_wrong_value_is_named(read, element, words):
    result = read(f'<queue name="a">{element}</queue>')
    assert (result.exit_code, result.stdout) == (1, "") and words in result.stderr


@pytest.mark.parametrize(
    ("element", "field", "value", "remark"),
    [
        ("<weight>-2</weight>", "guarantee", None, "taken as 0"),
        ("<maxAMShare>1.5</maxAMShare>", "maxMasterPercent", 99, "masters may hold 99%"),
        ("<maxResources>2048 mb, 2 vcores, 4 disks</maxResources>", "maximum", {"memory": "2Gi", "vcores": 2}, "only"),
        ("<schedulingPolicy>com.example.Own</schedulingPolicy>", "ordering", None, "a policy of your own"),
        ("<allowPreemptionFrom>no</allowPreemptionFrom>", "preemptible", False, "taken as false"),
    ],
)
def test_what_hadoop_loads_is_imported_with_a_remark(read, element, field, value, remark):
    result = read(f'<queue name="a">{element}</queue>')
    assert result.specs["a"].get(field) == value and remark in result.stderr


def test_a_file_with_no_queue_gives_the_root(read):
    result = read("<userMaxAppsDefault>5</userMaxAppsDefault>")
    assert result.specs["root"]["maxParallelApplicationsPerUser"] == 5 and "names no queue" in result.stderr
