"""A master's asks, and its pods on their way, when the operator restarts."""

import pytest

from tests.core.master import Master


@pytest.fixture
def master(racked):
    """With a pod on each node."""
    master = Master(racked)
    master.allocate(2)
    for pod, node in zip(master.pods, ("node-a", "node-b"), strict=True):
        racked.report(pod, node=node)
    return master


def test_pods_on_their_way_go_in_silence_and_the_masters_next_ask_gets_new_ones(master):
    pods = master.pods
    master.is_forgotten()
    assert master.pods == [] and all(each.ending for each in pods)
    master.registers()
    assert not master.allocate(3)
    assert len(master.pods) == 3 and not master.allocate().completed


def test_a_younger_application_does_not_get_their_capacity_meanwhile(racked, master):
    younger = racked.submit(count=1000)
    racked.place(younger)
    master.is_forgotten()
    master.registers()
    master.allocate(2)
    assert racked.counts(master.application, younger) == [2, 18]


@pytest.fixture
def contested(story):
    """The master's asks wait in a full queue, ahead of a younger application's. Then two containers end."""
    story.queue("default", memory=200)
    first, master, younger = story.submit(count=2), Master(story), story.submit(count=5)
    master.allocate(2)
    master.is_forgotten()
    story.do("kill", first, "")
    return master, younger


def test_its_queue_waits_for_a_master_whose_asks_waited(story, contested):
    master, younger = contested
    story.wait(300)  # The rest of the recovery.
    story.cluster.recovery_wait.start_clock()
    story.wait(9)
    master.registers()
    assert story.counts(younger) == [0]
    master.allocate(1)
    assert story.counts(master.application, younger) == [1, 1]


def test_it_waits_for_ten_seconds_and_no_other_queue_does(story, contested):
    story.queue("other")
    assert story.counts(story.submit(count=1, queue="other")) == [1]
    story.cluster.recovery_wait.start_clock()
    story.wait(10)
    assert story.counts(contested[1]) == [2]


def test_nobody_waits_for_a_master_that_lacked_nothing(racked):
    master = Master(racked)
    master.run()
    master.is_forgotten()
    assert racked.counts(racked.submit(count=1)) == [1]
