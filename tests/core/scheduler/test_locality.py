"""Hosts, racks, blacklists and labels (ALLOC-3, ALLOC-4, ALLOC-9, ALLOC-10)."""

import pytest

from kubeyarn.core.model.application import Agents
from kubeyarn.core.model.placement import Placement
from tests.core.master import NODE, Master


@pytest.fixture
def master(racked):
    racked.node("node-c", rack="/west")
    return Master(racked)


def places(master):
    return [each.request.placement.places for each in master.pods]


def test_alloc_3_nothing_is_granted_without_the_count_for_any_host(master):
    master.allocate(places={"node-a": 1, "/east": 1})
    assert master.pods == []
    master.allocate(1)
    assert places(master) == [("node-a", "/east")]


def test_alloc_3_a_host_needs_its_racks_count_too(master):
    master.allocate(1, places={"node-a": 1})
    assert places(master) == [()]


def test_alloc_3_each_pod_gets_a_host_of_its_own_and_the_rest_go_anywhere(master):
    master.allocate(3, places={"node-a": 1, "node-b": 1, "/default-rack": 2})
    assert places(master) == [("node-a",), ("node-b",), ()]


def test_alloc_3_hosts_that_outnumber_the_containers_are_alternatives(master):
    master.allocate(1, places={"node-a": 1, "node-b": 1, "/east": 1, "/west": 1})
    assert places(master) == [("node-a", "node-b", "/east", "/west")]


def test_alloc_3_a_grant_lowers_its_hosts_count_and_a_loss_puts_it_back(racked, master):
    master.allocate(1, places={"node-b": 1, "/west": 1})
    master.listens(racked.report(master.pods[0], node="node-b"))
    racked.end(master.pods[0], -100)
    assert places(master) == [("node-b", "/west")]
    master.listens(racked.report(master.pods[0], node="node-b"))
    master.allocate()
    master.allocate(1)
    assert places(master)[1] == ()


@pytest.mark.parametrize(("closed", "admitted"), [((), ["node-b", "node-c"]), (["/west"], ["node-b"])])
def test_alloc_4_strict_confines_to_the_racks_or_to_the_hosts(racked, master, closed, admitted):
    master.allocate(1, places={"node-b": 1, "/west": 1}, closed=closed, strict=True)
    assert [name for name, node in racked.nodes.items() if master.pods[0].request.placement.admits(node)] == admitted


def test_alloc_4_a_strict_ask_for_a_missing_host_uses_no_capacity_until_it_joins(racked, master):
    master.allocate(1, places={"node-d": 1, "/default-rack": 1}, closed=["/default-rack"], strict=True)
    assert master.pods == [] and "no usable node" in master.application.obstacle
    racked.node("node-d")
    assert places(master) == [("node-d",)]


def test_alloc_9_a_blacklist_replaces_pods_on_their_way_and_leaves_given_ones(racked, master):
    given = master.run()
    master.allocate(1)
    coming = racked.report(master.pods[1])
    master.allocate(blacklist_additions=["node-a", "/west"])
    assert (master.pods, coming.ending.exit_status) == ([given], -100)
    assert master.allocate(blacklist_removals=["/west"]).completed == []
    assert master.pods[1].request.placement.avoid == {"node-a"}


def test_a_containers_address_stands_for_its_node(master):
    master.run()
    master.allocate(1, places={NODE.host: 1, "/default-rack": 1})
    master.allocate(blacklist_additions=[NODE.host])
    assert master.pods[1].request.placement.avoid == {"node-a"}
    master.allocate(0, blacklist_removals=[NODE.host])
    master.allocate(1)
    assert places(master)[1] == ("node-a",)


def test_alloc_10_labelled_nodes_are_for_those_who_ask_for_the_label(racked):
    racked.node("node-c", memory=300, label="gpu")
    plain, labelled = racked.submit(count=9, memory=500), racked.submit(count=9, placement=Placement("gpu"))
    assert racked.counts(plain, labelled) == [4, 3]
    assert 'the nodes with label "gpu" are full' in labelled.obstacle


@pytest.mark.parametrize("kind", ["MAPREDUCE", "TEZ"])
def test_a_job_leaves_a_node_on_which_three_of_its_hosts_are_blacklisted_and_never_every_node(racked, kind):
    master = Master(racked, type=kind)
    for number, node in enumerate(["node-a"] * 3 + ["node-b"] * 3):
        master.application.agents.addresses[f"10.0.0.{number}"] = None, node
        master.allocate(number + 1, blacklist_additions=[f"10.0.0.{number}"])
        assert master.pods[-1].request.placement.avoid == ({"node-a"} if number >= 2 else set())


def test_a_job_that_shuffles_gets_no_container_on_a_node_with_no_shuffle_server(racked):
    racked.cluster.capacity.without_shuffle = frozenset(["node-a"])
    masters = Master(racked, agents=Agents(needs_shuffle=True)), Master(racked)
    for master in masters:
        master.allocate(1)
    assert [each.pods[0].request.placement.avoid for each in masters] == [{"node-a"}, set()]
