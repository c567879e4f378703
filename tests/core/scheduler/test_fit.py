"""Capacity is granted only to a pod that some node would take."""

import pytest

from kubeyarn.core.model.container import WaitCause
from kubeyarn.core.model.node import Taint
from kubeyarn.core.model.node_requirements import NodeRequirements, Requirement, Toleration
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.states import NodeState

SSD = NodeRequirements(selector=(Requirement("disk", "In", ("ssd",)),))


def test_a_container_larger_than_every_node_waits_holds_nothing_and_says_why(racked):
    large = racked.submit(count=1, memory=1064)
    small = racked.submit(count=2, memory=1000)
    assert racked.counts(large, small) == [0, 2]
    assert "nodes have less than 1064 MiB to give" in large.obstacle
    racked.node("node-c", memory=2000)
    assert racked.counts(large) == [1]


def test_each_resource_must_be_on_the_same_node(racked):
    racked.node("node-c", memory=100, extended={"example.com/gpu": 1})
    application = racked.submit(count=1, memory=500, extended={"example.com/gpu": 1})
    assert racked.counts(application) == [0]
    assert "less than 500 MiB" in application.obstacle and "less than 1 example.com/gpu" in application.obstacle


def test_capacity_that_is_spread_over_the_nodes_is_left_to_those_who_can_use_it(racked):
    large = racked.submit(count=3, memory=600)
    assert racked.counts(large) == [2]
    racked.place(large)
    small = racked.submit(count=2, memory=400)
    assert racked.counts(large, small) == [2, 2]
    racked.place(small)
    racked.end(racked.granted(large)[0], 0)
    assert racked.counts(large) == [2]


def test_small_containers_do_not_starve_one_for_which_the_capacity_is_spread(racked):
    racked.node("node-c")
    first = racked.submit(count=3, memory=600)
    racked.place(first)
    large, small = racked.submit(count=1, memory=1000), racked.submit(count=1000, memory=300)
    racked.place(small)
    racked.end(racked.granted(first)[0], 0)
    for _ in range(10):
        racked.place(large, small)
        racked.rounds()
        if not racked.granted(large):
            racked.end(racked.granted(small)[0], 0)
    assert racked.counts(large) == [1]


@pytest.mark.parametrize(
    ("needs", "words"),
    [
        (SSD, "nodeSelector (disk In ssd)"),
        (
            NodeRequirements(terms=((Requirement("cores", "Gt", ("8",)),), (Requirement("disk", "Exists"),))),
            "(cores Gt 8)",
        ),
        (NodeRequirements(terms=((Requirement("metadata.name", "In", ("node-d",)),),)), "(metadata.name In node-d)"),
        (NodeRequirements(storage=2**31), "less than 2048 MiB of ephemeral storage"),
    ],
)
def test_a_template_that_no_node_matches_waits_until_one_does(racked, needs, words):
    for name in ("node-a", "node-b"):
        racked.node(name, labels={"cores": "8"}, storage=2**30)
    application = racked.submit(count=1, requirements=needs)
    assert racked.counts(application) == [0] and words in application.obstacle
    racked.node("node-d", labels={"disk": "ssd"}, storage=2**32)
    assert racked.counts(application) == [1]


def test_a_taint_is_named_and_a_template_that_tolerates_it_may_use_the_node(racked):
    kept = {"state": NodeState.UNHEALTHY, "is_member": False, "taints": (Taint("team", "ml", "NoSchedule"),)}
    racked.node("node-c", labels={"disk": "ssd"}, **kept)
    plain = racked.submit(count=1, requirements=SSD)
    tolerant = racked.submit(
        count=2, gang=True, requirements=NodeRequirements(SSD.selector, tolerations=(Toleration("team", None, ""),))
    )
    assert racked.counts(plain, tolerant) == [0, 2]
    assert "nodes have the taint team=ml:NoSchedule" in plain.obstacle


@pytest.mark.parametrize(
    "constraint", [{"requirements": SSD}, {"placement": Placement(places=("node-b",), is_strict=True)}]
)
def test_preemption_takes_only_what_is_on_a_node_that_the_preemptor_can_use(racked, constraint):
    racked.node("node-b", labels={"disk": "ssd"})
    racked.queue("owner", guarantee=100)
    borrower = racked.submit(count=4, memory=500)
    racked.place(borrower)
    before = racked.granted(borrower)
    preemptor = racked.submit(count=4, memory=500, queue="owner", **constraint)
    for _ in range(30):
        racked.rounds()
        racked.place(preemptor, borrower)
    assert [each.node for each in before if each.ending] == ["node-b"] * 2
    assert [each.node for each in racked.granted(preemptor)] == ["node-b"] * 2
    assert borrower.totals.preempted.tasks == 2


def test_nothing_is_preempted_for_a_preemptor_that_no_node_matches(racked):
    racked.queue("owner", guarantee=100)
    borrower = racked.submit(count=4, memory=500)
    racked.place(borrower)
    racked.submit(count=1, queue="owner", requirements=SSD)
    racked.rounds(30)
    assert (borrower.totals.preempted.tasks, borrower.scheduling.warned) == (0, {})


def test_of_pods_that_kube_scheduler_turns_down_only_one_goes_on_using_capacity(racked):
    stuck = racked.submit(count=10, memory=200)
    first, *others = racked.granted(stuck)
    for container in (first, *others):
        racked.report(container, node=None, obstacle="its claim is missing", cause=WaitCause.NO_NODE)
    racked.wait(60)
    assert racked.granted(stuck) == [first]
    assert {each.ending.exit_status for each in others} == {ExitStatus.ABORTED}
    assert racked.counts(racked.submit(count=1, memory=1000)) == [1]
    racked.run(first)
    assert racked.counts(stuck) == [5]


def test_one_that_waits_for_its_own_node_holds_up_none_for_another(racked):
    def on(node, count):
        return racked.submit(count=count, memory=600, placement=Placement(places=(node,), is_strict=True))

    assert racked.counts(on("node-a", 2), on("node-b", 1)) == [1, 1]
