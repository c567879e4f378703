"""A master's asks, and its pods on their way, when the operator restarts."""

import pytest

from kubeyarn.core.endings import DELETED
from tests.core.master import Master


@pytest.fixture
def master(racked):
    """With a pod on each node."""
    master = Master(racked)
    master.allocate(2)
    for pod, node in zip(master.pods, ("node-a", "node-b"), strict=True):
        racked.report(pod, node=node)
    return master


@pytest.mark.parametrize("is_early", [True, False], ids=["its agent is first", "its master is first"])
def test_a_pod_on_its_way_answers_the_same_ask_after_a_restart(master, is_early):
    pods = master.pods
    master.is_forgotten()
    master.listens(*pods[: 2 * is_early])
    master.registers()
    assert not master.allocate(3)
    master.listens(*pods)
    assert master.allocate().granted == pods
    assert len(master.pods) == 3


def test_a_younger_application_does_not_get_its_room_meanwhile(racked, master):
    younger = racked.submit(count=1000)
    racked.place(younger)
    master.is_forgotten()
    assert racked.counts(master.application, younger) == [2, 18]


@pytest.mark.parametrize(
    ("ask", "kept"),
    [
        ({}, []),
        ({"count": 1}, ["node-a"]),
        ({"count": 2, "memory": 200}, []),
        ({"count": 2, "shun": ["node-a"]}, ["node-b"]),
        ({"count": 2, "strict": True, "places": {"/west": 2}}, []),
    ],
    ids=["nothing", "fewer", "another size", "a blacklist", "a strict rack"],
)
def test_one_that_answers_no_ask_of_the_first_call_goes_in_silence(master, ask, kept):
    pods = master.pods
    master.is_forgotten()
    master.registers()
    master.allocate(**ask)
    assert [each.node for each in pods if not each.ending] == kept
    assert not master.allocate().completed


def test_one_on_a_node_of_another_label_is_not_taken(racked, master):
    pods = master.pods
    racked.node("node-a", rack="/east", label="gpu")
    master.is_forgotten()
    master.registers()
    master.allocate(2)
    assert [each.node for each in pods if not each.ending] == ["node-b"]


def test_one_with_no_node_goes_at_once(racked):
    master = Master(racked)
    master.allocate(1)
    master.is_forgotten()
    assert master.pods == []


def test_one_that_is_lost_meanwhile_is_made_up_for(racked, master):
    lost, kept = master.pods
    master.is_forgotten()
    racked.do("stop", lost, DELETED)
    master.registers()
    master.allocate(2)
    assert master.pods[0] is kept and len(master.pods) == 2


def test_they_expire_if_their_master_does_not_come_back(racked, master):
    master.is_forgotten()
    master.listens(*master.pods)
    racked.wait(600)
    assert master.pods == []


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
    story.cluster.absences.start_clock()
    story.wait(9)
    master.registers()
    assert story.counts(younger) == [0]
    master.allocate(1)
    assert story.counts(master.application, younger) == [1, 1]


def test_it_waits_for_ten_seconds_and_no_other_queue_does(story, contested):
    story.queue("other")
    assert story.counts(story.submit(count=1, queue="other")) == [1]
    story.cluster.absences.start_clock()
    story.wait(10)
    assert story.counts(contested[1]) == [2]


def test_nobody_waits_for_a_master_that_lacked_nothing(racked, master):
    master.is_forgotten()
    assert racked.counts(racked.submit(count=1)) == [1]
