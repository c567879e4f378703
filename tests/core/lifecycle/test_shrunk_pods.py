"""A pod that stays only to serve Spark's shuffle output."""

from dataclasses import replace

import pytest

from kubeyarn.core.lifecycle.idle_pods import TAKE_OVER_SECONDS
from kubeyarn.core.lifecycle.shrunk_pods import PATIENCE_SECONDS, RETRY_SECONDS
from kubeyarn.core.model.container import AgentReport, Reuse, WaitCause
from kubeyarn.core.records.endings import Ending, ExitStatus, exited
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState, Phase
from kubeyarn.core.scheduler.quotas import Quota
from tests.core.conftest import run
from tests.core.master import NODE, Master, next_grant

SERVES = AgentReport(NODE, Phase.RUNNING, is_reusable=True, serves_shuffle=True)


def running(master):
    master.story.do("agent_reported", container := master.run(), SERVES)
    return container


def outlived(master, container):
    master.story.do("agent_reported", container, replace(SERVES, ending=exited(0)))
    return container


def shrinks(story, container, **rest):
    assert container.pod.reuse is Reuse.SHRINKING
    story.cluster.idle_pods.has_shrunk(container, Resource(rest))
    story.settle()


def shrunk(master, count=1, **rest):
    containers = [outlived(master, each) for each in [running(master) for _ in range(count)]]
    master.story.wait(4)
    for each in containers:
        shrinks(master.story, each, **rest)
    return containers


def turned_down(story, cause):
    story.report(container := next_grant(Master(story)), node=None, obstacle="no", cause=cause)
    story.wait(0)
    story.wait(PATIENCE_SECONDS)
    return container


def test_it_takes_nothing_of_its_queue_and_stays_until_its_application_ends(racked):
    [last] = shrunk(master := Master(racked))
    racked.node("node-a", state=NodeState.DECOMMISSIONING)
    racked.wait(300)
    assert (last.pod.reuse, racked.cluster.tree.root.occupied) == (Reuse.SHRUNK, Resource())
    racked.do("kill", master.application, "Killed.")
    racked.wait(0)
    assert (last.pod.reuse, racked.cluster.idle_pods.shrunk.given_up) == (Reuse.LEAVING, 0)


def test_another_application_gets_the_capacity_once_the_pod_has_shrunk(racked):
    racked.queue("default", memory=100)
    last = outlived(master := Master(racked), running(master))
    theirs = next_grant(Master(racked))
    assert theirs.pod.delays == 1
    shrinks(racked, last)
    assert (theirs.pod.delays, last.pod.reuse) == (0, Reuse.SHRUNK)


@pytest.mark.parametrize(("rest", "reuse"), [(50, Reuse.SHRUNK), (51, Reuse.LEAVING)])
def test_what_it_cannot_give_up_is_counted_and_it_leaves_if_that_is_needed(racked, rest, reuse):
    racked.queue("default", memory=150)
    last = outlived(master := Master(racked), running(master))
    theirs = next_grant(Master(racked))
    shrinks(racked, last, memory=rest)
    assert (last.pod.reuse, theirs.pod.delays) == (reuse, reuse is Reuse.LEAVING)


def test_a_kubelet_that_does_not_shrink_it_keeps_nobody_waiting_for_ever(racked):
    racked.queue("default", memory=100)
    last = outlived(master := Master(racked), running(master))
    next_grant(Master(racked))
    racked.wait(TAKE_OVER_SECONDS + 1)
    assert last.pod.reuse is Reuse.LEAVING


@pytest.mark.parametrize(("memory", "others", "is_taken"), [(100, 900, True), (100, 901, False), (50, 1, False)])
def test_it_grows_again_for_an_executor_of_its_size_if_its_node_has_the_capacity(racked, memory, others, is_taken):
    [last] = shrunk(master := Master(racked))
    racked.report(racked.request(racked.submit(), memory=others), node="node-a")
    container = next_grant(master, memory)
    assert (container.pod.first_container == last.id, container.pod.needs_resize) == (is_taken, is_taken)


@pytest.mark.parametrize("cause", ["cancelled", "preempted", "too slow"])
def test_a_container_that_is_given_up_while_the_pod_grows_does_not_cost_the_output(racked, cause):
    shrunk(master := Master(racked))
    container, racked.storing = next_grant(master), False
    if cause == "cancelled":
        master.allocate(0)
    elif cause == "preempted":
        racked.do("stop", container, Ending(ExitStatus.PREEMPTED, "Preempted."))
    else:
        racked.wait(TAKE_OVER_SECONDS + 1)
    assert container.stopping and container.pod.is_kept_on_stop and not container.pod.needs_resize
    assert outlived(master, container).pod.reuse is (Reuse.SHRINKING if cause == "too slow" else Reuse.IDLE)


def test_a_grant_goes_ahead_at_once_if_the_pod_in_its_way_has_only_its_agent_left(racked):
    queue = racked.queue("default", memory=100)
    [last] = shrunk(Master(racked), memory=1)
    racked.cluster.idle_pods.main_ended(last)
    assert (next_grant(Master(racked)).pod.delays, last.pod.reuse, queue.delayed) == (0, Reuse.NONE, Resource())


def test_a_pod_that_shrinks_late_is_no_longer_counted(racked):
    last = outlived(master := Master(racked), running(master))
    racked.wait(4)
    racked.wait(TAKE_OVER_SECONDS + 1)
    assert racked.cluster.tree.root.occupied == last.size
    racked.cluster.idle_pods.has_shrunk(last, Resource())
    assert not racked.cluster.tree.root.occupied


def test_a_preempted_executors_output_stays(racked):
    container, racked.storing = running(master := Master(racked)), False
    racked.do("stop", container, Ending(ExitStatus.PREEMPTED, "Preempted."))
    assert container.pod.is_kept_on_stop and outlived(master, container).pod.reuse is Reuse.IDLE


@pytest.mark.parametrize(("cause", "rest"), [(WaitCause.TOO_MANY_PODS, {}), (WaitCause.NODES_FULL, {"memory": 16})])
def test_one_pod_at_a_time_makes_way_for_a_container_that_is_turned_down_and_the_oldest_first(racked, cause, rest):
    pods = shrunk(Master(racked), 3, **rest)
    turned_down(racked, cause)
    racked.wait(RETRY_SECONDS - 1)
    assert [each.pod.reuse for each in pods] == [Reuse.LEAVING, Reuse.SHRUNK, Reuse.SHRUNK]
    racked.wait(1)
    assert [each.pod.reuse for each in pods] == [Reuse.LEAVING, Reuse.LEAVING, Reuse.SHRUNK]
    assert racked.cluster.idle_pods.shrunk.given_up == 2


@pytest.mark.parametrize("cause", [WaitCause.NODES_FULL, WaitCause.NO_NODE])
def test_it_stays_if_its_end_would_not_help(racked, cause):
    [last] = shrunk(Master(racked))
    turned_down(racked, cause)
    assert last.pod.reuse is Reuse.SHRUNK


@pytest.mark.parametrize(("name", "reuse"), [("pods", Reuse.LEAVING), ("requests.memory", Reuse.SHRUNK)])
def test_it_makes_way_in_a_later_quota_only_if_it_takes_what_is_lacking_there(racked, name, reuse):
    [last], cost = shrunk(Master(racked)), Resource({"pods": 1, "requests.memory": 1})
    quotas, hard = racked.cluster.scheduler.quotas, Resource(dict.fromkeys(cost, 9) | {name: 1})
    quotas.cost = lambda container, quota: cost
    quota = quotas.by_namespace.setdefault("", {})["one"] = Quota("one", hard, {name: "1"}, Resource(pods=1))
    run(racked.cluster.idle_pods.recount())
    container = next_grant(Master(racked))
    quota.counted = cost
    racked.report(container, node=None, obstacle="no", cause=WaitCause.QUOTA)
    racked.wait(0)
    racked.wait(PATIENCE_SECONDS)
    assert last.pod.reuse is reuse


def test_a_node_keeps_only_so_many(racked):
    assert [each.pod.reuse for each in shrunk(Master(racked), 5)] == [Reuse.LEAVING] + [Reuse.SHRUNK] * 4


def test_it_leaves_when_its_output_is_gone(racked):
    [last] = shrunk(Master(racked))
    racked.do("agent_reported", last, replace(SERVES, serves_shuffle=False))
    assert (last.pod.reuse, racked.cluster.idle_pods.shrunk.given_up) == (Reuse.LEAVING, 0)
