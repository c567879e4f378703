"""Guarantees and maxima for each node label (QUEUE-7)."""

import pytest

from kubeyarn.core.model.application import QueueDefaults
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.configuration import PartitionCapacity, QueueConfiguration
from kubeyarn.core.queues.validation import validate
from tests.core.conftest import Story

GPU = Placement("gpu")


@pytest.fixture
def story():
    story = Story(fixed=False)
    story.node("plain", 2000)
    story.node("special", 1000, label="gpu")
    story.queue("web", guarantee=80, label_capacities={"gpu": PartitionCapacity(20)})
    story.queue("research", guarantee=20, label_capacities={"gpu": PartitionCapacity(80)})
    return story


def settle(story, *applications):
    for _ in range(4):
        story.place(*applications)
        story.rounds()
        story.wait(15)


def guarantees(story, name):
    return {label: each.guarantee.of("memory") for label, each in story.cluster.tree[name].partitions.items()}


def test_each_label_is_divided_by_itself_and_again_when_a_node_is_labelled(story):
    assert guarantees(story, "web") == {"": 1600, "gpu": 200}
    assert story.cluster.tree["web"].guarantee["memory"] == 1800
    story.node("plain", 2000, label="gpu")
    assert guarantees(story, "web") == {"": 0, "gpu": 600}


def test_a_queue_takes_back_its_guarantee_under_a_label_although_it_borrows_elsewhere(story):
    elsewhere = story.submit(count=20, queue="research")
    borrower = story.submit(count=20, queue="web", placement=GPU)
    story.place(elsewhere, borrower)
    lender = story.submit(count=20, queue="research", placement=GPU)
    settle(story, elsewhere, borrower, lender)
    assert story.counts(elsewhere, borrower, lender) == [20, 2, 8]
    assert borrower.totals.endings.counted == 8


def test_what_comes_free_goes_by_the_usage_under_its_label(story):
    first = story.submit(count=10, queue="default", placement=GPU)
    story.place(first)
    story.submit(count=20, queue="research")
    web, research = (story.submit(count=10, queue=name, placement=GPU) for name in ("web", "research"))
    story.do("kill", first, "")
    assert story.counts(web, research) == [2, 8]


def test_a_maximum_under_one_label_leaves_the_other_nodes_open(story):
    story.queue("small", label_capacities={"gpu": PartitionCapacity(maximum_percent=30)})
    there, elsewhere = story.submit(count=9, queue="small", placement=GPU), story.submit(count=9, queue="small")
    story.rounds()
    assert story.counts(there, elsewhere) == [3, 9]
    assert '300 MiB for the node label "gpu"' in there.obstacle


def test_usage_is_split_when_the_first_queue_gets_a_label_and_follows_a_move():
    story = Story(fixed=False)
    story.node("plain")
    story.node("special", label="gpu")
    moved = story.submit(count=2, placement=GPU)
    story.submit(count=3)
    team = story.queue("team", label_capacities={"gpu": PartitionCapacity(50)})

    def used(queue):
        return [each.used.of("memory") for each in queue.partitions.values()]

    assert used(story.cluster.tree.root) == used(story.cluster.tree["default"]) == [300, 200]
    story.do("move", moved, team, QueueDefaults())
    assert (used(team), used(story.cluster.tree["default"])) == ([0, 200], [300, 0])


def test_guarantees_under_a_label_must_fit_and_need_the_nodes_capacity():
    wanted = {name: QueueConfiguration(label_capacities={"gpu": PartitionCapacity(60)}) for name in "ab"}
    [(name, fault)] = validate(wanted, {}, set())[1].items()
    assert name == "b" and 'for node label "gpu" would add up to 120%' in fault.message
    assert validate(wanted, wanted, set(), is_capacity_fixed=True)[1]["a"].reason == "FixedCapacity"
