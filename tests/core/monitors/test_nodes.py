"""NODE-1 and NODE-5 to NODE-9."""

import pytest

from kubeyarn.core.model.container import PodReport
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState
from tests.core.conftest import run
from tests.core.master import Master


@pytest.fixture
def master(racked):
    return Master(racked)


def told(master):
    return [(node.name, node.state) for node in master.allocate().updated_nodes]


def test_node_1_a_master_is_told_once_of_a_node_that_joins_and_of_one_that_is_deleted(racked, master):
    container = master.run()
    racked.node("node-c")
    assert (told(master), told(master)) == ([("node-c", "RUNNING")], [])
    racked.delete_node("node-a")
    assert told(master) == [("node-a", "DECOMMISSIONED")]
    assert (container.ending.exit_status, container.ending.diagnostics) == (-100, "Its node node-a was deleted.")


def test_node_5_an_unhealthy_node_leaves_the_capacity_at_once_and_its_containers_end_soon(racked, master):
    container = master.run()
    racked.node("node-a", state=NodeState.UNHEALTHY, sick_since=racked.now, health="the disk is full")
    assert (racked.cluster.capacity.total["memory"], told(master)) == (1000, [("node-a", "UNHEALTHY")])
    racked.wait(19)
    assert container.ending is None
    racked.wait(1)
    assert container.ending.exit_status == -100 and "the disk is full" in container.ending.diagnostics
    racked.node("node-a")
    assert (racked.cluster.capacity.total["memory"], told(master)) == (2000, [("node-a", "RUNNING")])


def test_node_6_a_silent_node_is_lost_after_the_expiry_and_its_members_are_replaced(racked):
    application = racked.submit(count=1)
    first = racked.run(racked.granted(application)[0])
    racked.node("node-a", state=NodeState.UNHEALTHY, silent_since=racked.now)
    racked.wait(599)
    assert first.ending is None
    racked.wait(1)
    assert (racked.cluster.nodes["node-a"].state, first.ending.exit_status) == ("LOST", -100)

    racked.node("node-a")
    racked.run(first)
    assert first.phase == "COMPLETE" and [each.role.retry for each in racked.granted(application)] == [1]


def test_node_7_a_node_that_comes_back_in_time_keeps_its_containers_and_may_have_another_size(racked, master):
    container = master.run()
    racked.node("node-a", state=NodeState.UNHEALTHY, silent_since=racked.now)
    racked.wait(500)
    racked.node("node-a", memory=3000)
    master.allocate()
    racked.wait(500)
    assert (container.ending, racked.cluster.capacity.pool("").used["memory"]) == (None, 100)
    assert racked.cluster.capacity.total["memory"] == 4000


def test_a_master_is_not_told_that_a_node_is_lost_before_it_has_been_read(racked, master):
    container = master.run()
    racked.node("node-a", state=NodeState.UNHEALTHY, silent_since=racked.now)
    master.allocate()
    racked.storing = False
    racked.wait(600)
    assert (told(master), container.stopping) == ([], None)
    racked.storing = True
    racked.settle()
    assert (told(master), container.ending.exit_status) == ([("node-a", "LOST")], -100)


def test_a_container_is_given_up_only_by_a_read_of_its_node_that_came_after_it(racked):
    cluster, node_monitor = racked.cluster, racked.cluster.node_monitor
    first, second = racked.granted(racked.submit(count=2))
    racked.run(first)
    node_monitor.observe_deletion("node-a")
    run(cluster.review_nodes())
    cluster.report(second, PodReport(node="node-a"))
    node_monitor.was_read("node-a", node_monitor.to_confirm["node-a"])
    run(cluster.tick())
    assert [node_monitor.is_cut_off(each) for each in (first, second)] == [True, False]
    assert first.stopping and node_monitor.to_confirm == {"node-a": [second]}

    node_monitor.was_read("node-a", [second])
    node_monitor.observe(node := racked.nodes["node-a"], node.capability)
    run(cluster.review_nodes())
    assert (second.stopping, node_monitor.is_cut_off(first), node_monitor.to_confirm) == (None, False, {})


def test_a_drained_node_stays_decommissioned_when_its_time_runs_out(racked):
    racked.node("node-a", state=NodeState.DECOMMISSIONING, drain_seconds=60)
    racked.storing = False
    racked.wait(60)
    assert racked.cluster.nodes["node-a"].state == "DECOMMISSIONED"


def test_a_node_that_was_lost_before_a_restart_is_lost_from_the_start(story):
    story.storing = False
    story.node("node-a", state=NodeState.UNHEALTHY, silent_since=story.now - 600)
    assert story.cluster.nodes["node-a"].state == "LOST"


def test_node_8_a_cordoned_node_waits_for_its_containers_and_their_applications(racked, master):
    container = master.run()
    racked.node("node-a", state=NodeState.DECOMMISSIONING)
    racked.end(container, 0)
    racked.wait(500)
    assert told(master) == [("node-a", "DECOMMISSIONING")]
    racked.do("kill", master.application, "")
    racked.wait(1)
    assert racked.cluster.nodes["node-a"].state == "DECOMMISSIONED"


@pytest.mark.parametrize(("seconds", "is_undone", "ends"), [(60, False, True), (60, True, False), (-1, False, False)])
def test_node_8_its_timeout_ends_them_unless_it_is_undone(racked, master, seconds, is_undone, ends):
    container = master.run()
    racked.node("node-a", state=NodeState.DECOMMISSIONING, drain_seconds=seconds)
    racked.wait(59)
    assert container.ending is None
    if is_undone:
        racked.node("node-a")
    racked.wait(1)
    assert (container.ending is not None) is ends


def test_node_9_an_override_bounds_the_cluster_and_steers_pods_away(racked, master):
    racked.node("node-a", memory=150, is_overridden=True)
    racked.node("node-b", memory=500)
    capacity = racked.cluster.capacity
    assert (capacity.total["memory"], capacity.largest_node["memory"]) == (650, 500)
    master.run()
    assert [capacity.past_override(Resource(memory=memory)) for memory in (50, 51)] == [[], ["node-a"]]
