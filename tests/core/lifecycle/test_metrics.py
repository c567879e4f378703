"""METRIC-1 to METRIC-5."""

from kubeyarn.core.records.states import ApplicationState, FinalStatus, NodeState
from tests.core.master import Master


def counted(story):
    return {(step, kind): count for (step, _, kind), count in story.cluster.metrics.containers.items()}


def test_a_cancelled_ask_is_neither_revoked_nor_released_and_a_repeated_one_is_not_new(story):
    story.capacity(memory=50, vcores=1)
    master = Master(story)
    for count in (3, 3, 1, 4, 0):
        master.allocate(count)
    assert counted(story) == {("requested", "task"): 3 + 3}


def test_a_container_that_is_lost_with_its_node_is_neither_and_is_asked_for_again(racked):
    racked.place(racked.submit(count=1))
    racked.node("node-a", state=NodeState.UNHEALTHY, sick_since=0)
    assert counted(racked) == {("requested", "task"): 2, ("granted", "task"): 1}


def test_each_grant_has_waited_since_the_oldest_ask_that_still_stands(story):
    waits, story.cluster.metrics.on_grant = [], lambda kind, seconds: waits.append(seconds)
    story.capacity(memory=50, vcores=1)
    master = Master(story)
    for count in (2, 5, 3):
        master.allocate(count)
        story.wait(10)
    story.capacity(memory=1000, vcores=10)
    assert waits == [30, 30, 20]


def test_only_the_last_attempts_silence_is_a_time_out_and_a_lifetime_is_not(story):
    Master(story)
    story.submit(lifetime=10)
    story.do("finish", story.submit(), FinalStatus.FAILED, "")
    story.submit(refusal="no")
    twice = story.submit(master=100, speaks_hadoop=True)
    story.run(twice.attempt.master)
    story.wait(1)
    story.wait(1000)
    story.end(twice.attempt.master, 1)
    metrics = story.cluster.metrics
    assert (metrics.submitted, metrics.outcomes) == (5, {"timed_out": 1, "killed": 1, "failed": 3})
    assert metrics.ended == {ApplicationState.FAILED: 3, ApplicationState.KILLED: 1, ApplicationState.FINISHED: 1}
