"""A pod that outlives its container."""

from dataclasses import replace

import pytest

from kubeyarn.core.lifecycle.idle_pods import TAKE_OVER_SECONDS
from kubeyarn.core.model.container import AgentReport, Reuse, WaitCause
from kubeyarn.core.records.endings import Ending, ExitStatus, exited
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState, Phase
from kubeyarn.core.scheduler.quotas import Quota
from tests.core.master import NODE, Master, next_grant

RUNS = AgentReport(NODE, Phase.RUNNING, is_reusable=True)


def running(master, memory=100):
    container = master.run(memory)
    master.story.do("agent_reported", container, RUNS)
    return container


def outlived(master, container, code=0):
    master.story.do("agent_reported", container, replace(RUNS, ending=exited(code)))
    return container


def idle(master, memory=100):
    return outlived(master, running(master, memory))


def leaves(story, container):
    assert container.pod.reuse is Reuse.LEAVING
    story.cluster.idle_pods.gone(container)
    story.settle()


def test_a_waiting_ask_takes_the_pod_and_is_granted_in_the_answer_that_has_the_ending(racked):
    racked.queue("default", memory=100)
    first = running(master := Master(racked))
    master.allocate(1)
    outlived(master, first, 3)
    [second] = master.pods
    assert (second.node, second.pod.first_container, second.pod.delays) == ("node-a", first.id, 0)
    master.listens(second)
    answer = master.allocate()
    assert (answer.granted, answer.completed, first.ending.exit_status) == ([second], [first], 3)


def test_every_later_container_names_the_pods_first(racked):
    first = idle(master := Master(racked))
    assert [idle(master).pod.first_container for _ in range(3)] == [first.id] * 3


def test_an_idle_pod_is_counted_until_it_has_left_which_it_does_within_seconds(racked):
    queue, last = racked.cluster.tree["default"], idle(Master(racked))
    racked.wait(3)
    assert (last.pod.reuse, queue.occupied, queue.used) == (Reuse.IDLE, Resource(memory=100, vcores=1), Resource())
    racked.wait(1)
    assert queue.occupied == racked.cluster.tree.root.occupied == last.size
    leaves(racked, last)
    assert not queue.occupied


def test_another_application_never_gets_the_pod_and_makes_its_own_once_the_capacity_is_there(racked):
    queue = racked.queue("default", memory=200)
    master, other = Master(racked), Master(racked)
    older, newer = running(master), running(master)
    outlived(master, older), outlived(master, newer)
    theirs = next_grant(other)
    assert (theirs.pod.first_container, theirs.pod.delays, newer.pod.reuse) == (None, 1, Reuse.IDLE)
    assert queue.occupied["memory"] == 200
    leaves(racked, older)
    assert (theirs.pod.delays, queue.occupied["memory"]) == (0, 200)


def test_the_queue_whose_turn_it_is_gets_the_capacity_although_the_pods_application_wants_more(racked):
    racked.queue("parent", memory=200)
    for name in ("left", "right"):
        racked.queue(name, parent="parent", guarantee=50)
    left, right = Master(racked, queue="left"), Master(racked, queue="right")
    first, second = running(left), running(left)
    left.allocate(5), right.allocate(5)
    outlived(left, first)
    assert (left.pods, len(right.pods)) == ([second], 1)
    leaves(racked, first)
    outlived(left, second)
    assert [each.pod.first_container for each in left.pods] == [second.id]


def test_small_grants_do_not_overtake_a_large_one_that_waits_for_idle_pods_to_leave(racked):
    racked.queue("default", memory=300)
    master, large, small = Master(racked), Master(racked), Master(racked)
    pods = [outlived(master, each) for each in [running(master) for _ in range(3)]]
    waiting = next_grant(large, 200), next_grant(small, 100)
    delays = []
    for each in pods:
        leaves(racked, each)
        delays.append([container.pod.delays for container in waiting])
    assert delays == [[1, 1], [0, 1], [0, 0]]


def test_a_delayed_container_that_ends_lets_the_next_go_ahead(racked):
    queue = racked.queue("default", memory=300)
    master, large, small = Master(racked), Master(racked), Master(racked)
    last = idle(master, 200)
    next_grant(large, 200)
    behind = next_grant(small, 100)
    large.allocate(0)
    assert (behind.pod.delays, queue.delayed) == (0, Resource())
    leaves(racked, last)


@pytest.mark.parametrize(("before", "after"), [(300, 100), (100, 300)])
def test_a_pod_of_another_size_is_resized_and_counts_with_the_larger_size_meanwhile(racked, before, after):
    queue, last = racked.cluster.tree["default"], idle(master := Master(racked), before)
    container = next_grant(master, after)
    assert (container.pod.first_container, container.pod.needs_resize) == (last.id, True)
    assert queue.occupied["memory"] == 300
    racked.do("pod_resized", container)
    master.listens(container)
    assert queue.occupied["memory"] == after


def test_a_pod_of_the_right_size_is_preferred_and_a_resize_that_fails_is_not_tried_again(racked):
    master = Master(racked)
    exact, larger, spare = [outlived(master, each) for each in [running(master, size) for size in (100, 200, 200)]]
    assert next_grant(master).pod.first_container == exact.id
    master.allocate(2)
    assert master.pods[-1].pod.first_container == spare.id
    racked.cluster.idle_pods.cannot_resize(master.pods[-1], "no")
    racked.settle()
    assert (master.pods[-1].pod.first_container, larger.pod.reuse) == (None, Reuse.IDLE)


@pytest.mark.parametrize(
    ("options", "is_taken"),
    [
        ({"places": {"node-a": 1, "/east": 1}}, True),
        ({"places": {"/east": 1}, "strict": True}, True),
        ({"places": {"node-b": 1, "/west": 1}}, False),
        ({"places": {"/west": 1}, "strict": True}, False),
        ({"blacklist_additions": ["node-a"]}, False),
        ({"blacklist_additions": [NODE.host]}, False),
    ],
)
@pytest.mark.parametrize("kind", ["YARN", "MAPREDUCE"])
def test_the_pod_must_be_where_the_container_may_and_would_like_to_run(racked, options, is_taken, kind):
    idle(master := Master(racked, type=kind))
    assert (next_grant(master, **options).pod.first_container is not None) == is_taken


def test_a_pod_is_better_than_a_preferred_host_that_is_full(racked):
    racked.report(racked.request(racked.submit(), memory=1000), node="node-b")
    last = idle(master := Master(racked))
    assert next_grant(master, places={"node-b": 1, "/west": 1}).pod.first_container == last.id


@pytest.mark.parametrize("cause", [WaitCause.NODES_FULL, WaitCause.TOO_MANY_PODS, WaitCause.QUOTA])
def test_a_pod_is_not_passed_on_while_an_earlier_grant_is_crowded_out(racked, cause):
    first = running(master := Master(racked))
    racked.report(next_grant(Master(racked)), node=None, obstacle="no", cause=cause)
    assert outlived(master, first).pod.reuse is Reuse.LEAVING


def test_a_pod_is_in_the_way_of_a_grant_that_lacks_a_gpu_only_if_it_has_one(racked):
    racked.node("node-a", extended={"gpu": 2})
    plain, special = running(master := Master(racked)), running(master)
    racked.do("recharge", special, special.size + Resource(gpu=1))
    racked.report(racked.request(racked.submit(), gpu=1), node=None, obstacle="no", cause=WaitCause.NO_NODE)
    racked.node("node-b", extended={"gpu": 2})
    assert [outlived(master, each).pod.reuse for each in (plain, special)] == [Reuse.IDLE, Reuse.LEAVING]


def test_a_pod_is_not_in_the_way_of_a_grant_that_its_node_could_never_take(racked):
    racked.node("node-b", memory=4000)
    first = running(master := Master(racked))
    racked.report(next_grant(Master(racked), 2000), node=None, obstacle="no", cause=WaitCause.NODES_FULL)
    assert outlived(master, first).pod.reuse is Reuse.IDLE


@pytest.mark.parametrize(
    ("elsewhere", "options", "is_taken"),
    [(600, {}, False), (100, {}, True), (100, {"places": {"/east": 1}, "strict": True}, False)],
)
def test_a_pod_is_not_passed_on_if_an_earlier_grant_fits_only_in_its_place(racked, elsewhere, options, is_taken):
    racked.report(racked.request(racked.submit(), memory=elsewhere), node="node-b")
    racked.node("node-c", memory=400)
    idle(master := Master(racked), 700)
    next_grant(Master(racked), 500, **options)
    assert (next_grant(master, 700).pod.first_container is not None) == is_taken


def test_a_full_quota_does_not_keep_the_next_container_from_the_pod(racked):
    quotas, one = racked.cluster.scheduler.quotas, Resource(pods=1)
    quotas.cost = lambda container, quota: one
    quota = quotas.by_namespace.setdefault("", {})["one"] = Quota("one", one, {"pods": "1"})
    first = running(master := Master(racked))
    quota.counted = one
    master.allocate(1)
    outlived(master, first)
    assert [each.pod.first_container for each in master.pods] == [first.id]


def test_a_released_container_leaves_its_pod_idle_and_a_preempted_one_does_not(racked):
    released, preempted = running(master := Master(racked)), running(master)
    racked.storing = False
    master.allocate(release=[released])
    racked.do("stop", preempted, Ending(ExitStatus.PREEMPTED, "Preempted."))
    outcomes = [(outlived(master, each, 143).ending.exit_status, each.pod.reuse) for each in (released, preempted)]
    assert outcomes == [(ExitStatus.ABORTED, Reuse.IDLE), (ExitStatus.PREEMPTED, Reuse.LEAVING)]


@pytest.mark.parametrize("change", ["kill", "cordon"])
def test_a_pod_leaves_at_once_when_its_application_or_its_node_can_use_it_no_more(racked, change):
    last = idle(master := Master(racked))
    if change == "kill":
        racked.do("kill", master.application, "Killed.")
    else:
        racked.node("node-a", state=NodeState.DECOMMISSIONING)
    racked.wait(0)
    leaves(racked, last)


def test_a_container_whose_pod_does_not_answer_is_asked_for_again_and_its_master_is_not_told(racked):
    last = idle(master := Master(racked))
    silent = next_grant(master)
    racked.wait(TAKE_OVER_SECONDS + 1)
    [fresh] = master.pods
    assert (silent.pod.first_container, silent.ending.exit_status) == (last.id, ExitStatus.ABORTED)
    assert fresh.pod.first_container is None and not master.allocate().completed


def test_an_idle_pod_counts_where_its_queue_has_moved(racked):
    last, parent = idle(Master(racked)), racked.queue("parent")
    racked.queue("default", parent="parent")
    assert parent.occupied == racked.cluster.tree.root.occupied == last.size
    racked.wait(4)
    leaves(racked, last)
    assert not parent.occupied
