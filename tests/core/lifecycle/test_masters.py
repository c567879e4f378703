"""Hadoop masters, whose pods take time between an ask and its grant."""

from dataclasses import replace

import pytest

from kubeyarn.core.queues import sizes
from kubeyarn.core.queues.configuration import QueueConfiguration
from kubeyarn.core.records import acls
from kubeyarn.core.records.endings import aborted, invalid
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import ApplicationState
from tests.core.conftest import LIMITS
from tests.core.master import Master


@pytest.fixture
def master(story):
    return Master(story)


def test_alloc_1_pods_on_their_way_count_against_a_repeated_ask(master):
    master.allocate(3)
    first = master.pods
    master.allocate(3)
    assert master.pods == first and len(first) == 3
    master.allocate(1)
    assert master.pods == first[:1]
    master.listens(*master.pods)
    allocation = master.allocate()
    assert (allocation.granted, allocation.completed) == (first[:1], [])


def test_alloc_1_a_new_size_replaces_the_pods_of_the_old(master):
    master.allocate(2)
    master.allocate(2, memory=200)
    assert [each.capability["memory"] for each in master.pods] == [200, 200]


def test_alloc_2_the_count_falls_at_the_grant_and_not_at_the_answer(master):
    master.allocate(1)
    master.listens(*master.pods)
    assert len(master.allocate(1).granted) == 1
    assert len(master.pods) == 2


def test_a_large_ask_is_a_count_and_not_so_many_objects(master):
    master.allocate(1_000_000)
    assert len(master.application.containers.live) == LIMITS.max_unscheduled_pods + 1
    assert master.application.pending == 1_000_000 - LIMITS.max_unscheduled_pods


def test_nothing_is_granted_before_its_address_is_stored(story, master):
    master.allocate(1)
    story.storing = False
    master.listens(*master.pods)
    assert master.allocate().granted == []


def test_alloc_12_a_pod_that_is_lost_unseen_is_replaced_in_silence(story, master):
    master.allocate(2)
    starting, ready = master.pods
    master.listens(ready)
    for container in (starting, ready):
        story.do("stop", container, aborted("Evicted."))
    story.wait(60)
    assert len(master.pods) == 2 and master.allocate().completed == []


def test_an_ask_that_was_cancelled_is_not_put_back(story, master):
    master.allocate(2)
    ready = master.pods[0]
    master.listens(ready)
    story.cluster.stop(ready, aborted("Evicted."))
    master.allocate(0, memory=0)
    assert not master.application.containers.live


def test_a_pod_that_cannot_start_is_told_and_its_successors_come_ever_more_slowly(story, master):
    master.allocate(1)
    for _ in range(2):
        [pod] = master.pods
        story.do("stop", pod, invalid("No such image."))
        assert master.allocate().completed == [pod]
    assert master.pods == []
    story.wait(1)
    assert len(master.pods) == 1


def test_alloc_12_the_time_to_start_runs_from_the_answer(story, master):
    master.allocate(1)
    story.wait(LIMITS.allocation_expiry - 1)
    master.listens(*master.pods)
    [container] = master.allocate().granted
    story.do("ping", master.application)
    story.wait(LIMITS.allocation_expiry - 1)
    assert not container.ending
    story.wait(1)
    assert container.ending.exit_status == -100 and master.pods == []


def test_an_ending_is_kept_until_the_next_call_shows_that_it_was_received(story, master):
    master.allocate(1)
    master.listens(*master.pods)
    [container] = master.allocate().granted
    story.end(container, 0)
    assert master.allocate().completed == [container] and container in master.application.containers.unacknowledged
    assert master.allocate().completed == [] and container not in master.application.containers.unacknowledged


def test_am_7_a_master_that_never_registers_times_out_sooner_than_a_silent_one(story, master):
    absent = story.submit(speaks_hadoop=True)
    story.wait(0)
    story.wait(LIMITS.register_expiry)
    assert (absent.state, master.application.state) == (ApplicationState.FAILED, ApplicationState.RUNNING)
    story.wait(LIMITS.master_expiry - LIMITS.register_expiry)
    assert "sent no heartbeat for 900 s" in master.application.diagnostics


def test_alloc_6_sizes_are_rounded_only_on_request():
    most, asked = Resource(memory=2000, vcores=4), [Resource(memory=each) for each in (0, 1025, 1999)]
    rounding = replace(LIMITS, round_sizes=True, min_container=Resource(memory=512, vcores=1))
    assert [sizes.normalized(each, most, LIMITS)["memory"] for each in asked] == [32, 1025, 1999]
    assert [sizes.normalized(each, most, rounding)["memory"] for each in asked] == [512, 1536, 2000]


@pytest.mark.parametrize(
    ("queue", "sidecars", "node", "most"),
    [
        ({}, {}, None, {"memory": 8192, "vcores": 4}),
        ({"max_container": Resource(memory=1024)}, {"memory": 24}, None, {"memory": 1000, "vcores": 4}),
        ({"maximum": Resource(memory=1024)}, {}, None, {"memory": 928, "vcores": 4}),
        ({}, {}, {"memory": 4096, "vcores": 2, "a.io/gpu": 8}, {"memory": 4000, "vcores": 2, "a.io/gpu": 8}),
        (
            {"max_container": Resource({"a.io/gpu": 1})},
            {},
            {"a.io/gpu": 8},
            {"memory": 8192, "vcores": 4, "a.io/gpu": 1},
        ),
    ],
)
def test_alloc_8_the_maximum_leaves_capacity_for_the_rest_of_the_pod(story, queue, sidecars, node, most):
    story.do("set_queues", {"q": QueueConfiguration(**queue)})
    assert (
        sizes.maximum(LIMITS, story.cluster.tree["q"], Resource(sidecars), node and Resource(node), agent=LIMITS.agent)
        == most
    )


@pytest.mark.parametrize(
    ("acl", "passes"),
    [
        (" ", False),
        ("", False),
        ("*", True),
        (" *", True),
        ("x,me", True),
        (" x, ours", True),
        ("ours", False),
        (" me", False),
        ("x,*", False),
    ],
)
def test_app_13_an_acl_is_users_a_space_and_groups(acl, passes):
    assert acls.lists(acl, "me", ["ours"]) is passes


def test_an_application_that_only_ever_gets_refusals_fails_and_says_why(story):
    master = Master(story)
    for _ in range(10):
        master.allocate(1)
        master.listens(story.report(master.pods[-1]))
        [container] = master.allocate().granted
        story.do("start_refused", container, "no such service")
        story.report(container)
        assert "refused to start it: no such service" in master.application.obstacle
        master.allocate(release=[container])
        assert "no such service" in container.ending.diagnostics and "no such service" in master.application.obstacle
        story.wait(2)
    assert master.application.state == "FAILED" and "no such service" in master.application.diagnostics


def test_refusals_do_not_fail_an_application_that_has_started_a_container(story):
    master = Master(story)
    master.run()
    master.allocate(1)
    master.listens(story.report(master.pods[-1]))
    story.do("start_refused", *master.allocate().granted, "no such service")
    for _ in range(2):
        story.wait(400)
        story.do("ping", master.application)
    assert master.application.state == "RUNNING"
