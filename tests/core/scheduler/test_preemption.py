"""A queue below its guarantee takes back what others have borrowed (ALLOC-13)."""

import pytest

from kubeyarn.core.model.container import WaitCause
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.states import Phase
from tests.core.conftest import Story
from tests.core.master import Master

WAIT = 15


@pytest.fixture
def story():
    story = Story()
    story.capacity(memory=1000, vcores=100)
    story.queue("lender", guarantee=50, masters=90)
    story.queue("borrower", guarantee=50, masters=90)
    return story


def running(story, application, *sizes):
    return [story.run(story.request(application, size)) for size in sizes]


def preempted(containers):
    return [number for number, each in enumerate(containers) if each.ending and each.ending.exit_status == -102]


def outwait(story):
    story.rounds()
    story.wait(WAIT)


def test_it_warns_waits_and_then_takes_the_youngest(story):
    borrower = story.submit(queue="borrower")
    held = running(story, borrower, *[100] * 10)
    lender = story.submit(count=2, queue="lender")
    story.rounds()
    assert set(borrower.scheduling.warned) == set(held[8:])
    story.wait(WAIT - 1)
    assert preempted(held) == []
    story.rounds()
    assert (preempted(held), story.counts(lender), borrower.scheduling.warned) == ([8, 9], [2], {})
    assert 'queue "lender"' in held[9].ending.diagnostics


def test_it_takes_no_more_than_the_guarantee_and_the_borrower_does_not_get_it_back(story):
    borrower = story.submit(count=20, queue="borrower")
    lender = story.submit(count=20, queue="lender")
    for _ in range(5):
        outwait(story)
    assert (story.counts(borrower, lender), borrower.totals.endings.counted) == ([5, 5], 5)


def test_it_takes_the_least_that_is_enough(story):
    held = running(story, story.submit(queue="borrower"), 100, 200, 100, 100, 500)
    lender = story.submit(count=1, memory=200, queue="lender")
    outwait(story)
    assert (preempted(held), story.counts(lender)) == ([1], [1])


def test_a_warning_lapses_when_the_master_frees_as_much_itself(story):
    borrower = story.submit(queue="borrower")
    held = running(story, borrower, *[100] * 10)
    lender = story.submit(count=1, queue="lender")
    story.rounds()
    story.end(held[0], 0)
    outwait(story)
    assert (preempted(held), story.counts(lender), borrower.scheduling.warned) == ([], [1], {})


def test_masters_go_last_and_do_not_use_up_an_attempt(story):
    worker = running(story, story.submit(queue="borrower"), 100)
    applications = [story.submit(master=300, queue="borrower") for _ in range(3)]
    masters = [story.run(each.attempt.master) for each in applications]
    story.submit(count=1, queue="lender")
    outwait(story)
    assert (preempted(worker), preempted(masters)) == ([0], [])
    story.submit(count=1, queue="lender")
    outwait(story)
    assert (preempted(masters), applications[2].attempt_number, applications[2].history.failures) == ([2], 2, [])


def test_an_application_of_lower_priority_loses_first(story):
    low = running(story, story.submit(queue="borrower"), *[100] * 5)
    high = running(story, story.submit(queue="borrower", priority=1), *[100] * 5)
    story.submit(count=1, queue="lender")
    outwait(story)
    assert (preempted(low), preempted(high)) == ([4], [])


@pytest.mark.parametrize(
    "change",
    [
        lambda story: story.queue("borrower", guarantee=50, preemptible=False),
        lambda story: story.queue("lender"),
        lambda story: story.queue("lender", guarantee=50, max_parallel=0),
        lambda story: story.queue("lender", guarantee=9),
    ],
    ids=["not preemptible", "no guarantee", "not let in", "the ask is past the guarantee"],
)
def test_nothing_is_taken(story, change):
    change(story)
    held = running(story, story.submit(queue="borrower"), *[100] * 10)
    story.submit(count=1, queue="lender")
    outwait(story)
    assert preempted(held) == []


def test_with_preemption_off_the_lender_is_only_first_in_line():
    story = Story(preemption_wait=None)
    story.capacity(memory=1000, vcores=100)
    story.queue("lender", guarantee=50)
    borrower, lender = story.submit(count=20), story.submit(count=2, queue="lender")
    outwait(story)
    story.end(story.granted(borrower)[0], 0)
    assert story.counts(borrower, lender) == [9, 1]


def test_capacity_that_comes_free_piece_by_piece_is_reserved_for_a_large_container(story):
    borrower = story.submit(count=20, queue="borrower")
    lender = story.submit(count=1, memory=300, queue="lender")
    story.rounds()
    story.end(story.granted(borrower)[0], 0)
    assert story.counts(borrower) == [9] and "capacity is being taken back" in borrower.obstacle
    outwait(story)
    assert story.counts(borrower, lender) == [7, 1]


def test_a_child_takes_from_its_sibling_when_their_parent_has_its_share(story):
    for name in ("a", "b"):
        story.queue(name, parent="borrower", guarantee=50)
    outside, sibling = story.submit(count=5, queue="lender"), story.submit(count=5, queue="a")
    preemptor = story.submit(count=5, queue="b")
    outwait(story)
    assert story.counts(outside, sibling, preemptor) == [5, 3, 2]


def test_the_capacity_is_freed_on_one_node(racked):
    racked.queue("lender", guarantee=50)
    borrower = racked.submit()
    held = [racked.report(racked.request(borrower, 250), node=f"node-{name}") for name in "abababab"]
    lender = racked.submit(count=1, memory=750, queue="lender")
    outwait(racked)
    racked.place(lender)
    [container] = racked.granted(lender)
    assert [held[number].node for number in preempted(held)] == [container.node] * 3


def test_a_granted_container_that_no_node_can_hold_gets_capacity_too(racked):
    racked.queue("lender", guarantee=50)
    borrower = racked.submit()
    held = [racked.report(racked.request(borrower, 300), node=f"node-{name}") for name in "abab"]
    lender = racked.submit(count=1, memory=600, queue="lender")
    racked.place(lender)
    outwait(racked)
    racked.place(lender)
    assert len(preempted(held)) == 1 and racked.granted(lender)[0].node


@pytest.mark.parametrize(("host", "nodes"), [("node-a", ["node-a"]), ("nowhere", [])])
def test_a_hadoop_masters_strict_ask_takes_only_from_its_host(racked, host, nodes):
    racked.queue("lender", guarantee=50)
    borrower = racked.submit()
    held = [racked.report(racked.request(borrower, 500), node=f"node-{name}") for name in "aabb"]
    places = {host: 1, "/default-rack": 1}
    Master(racked, queue="lender").allocate(1, 500, places=places, closed=["/default-rack"], strict=True)
    for _ in range(3):
        outwait(racked)
    assert [held[number].node for number in preempted(held)] == nodes


@pytest.mark.parametrize(("cause", "most"), [(WaitCause.OTHER, 0), (WaitCause.NO_NODE, 4)])
def test_a_pod_that_lacks_something_other_than_capacity_does_not_preempt_for_ever(racked, cause, most):
    racked.queue("lender", guarantee=50)
    borrower = racked.submit(count=4, memory=300)
    [stuck] = racked.granted(racked.submit(count=1, memory=600, queue="lender"))
    for member, name in zip(racked.granted(borrower), "abab", strict=True):
        racked.report(member, node=f"node-{name}", phase=Phase.RUNNING)
    racked.report(stuck, node=None, obstacle="something else", cause=cause)
    for _ in range(250):
        racked.rounds()
        for member in list(borrower.containers.starting):
            emptiest = min(racked.nodes, key=lambda name: racked.cluster.capacity.host(name).count)
            racked.report(member, node=emptiest, phase=Phase.RUNNING)
    assert borrower.totals.endings.counted <= most


def test_a_queue_that_uses_up_each_round_does_not_shut_out_the_next(racked, monkeypatch):
    monkeypatch.setattr("kubeyarn.core.scheduler.preemption.simulation.MAX_CHECKS", 200)
    for name in ("first", "second"):
        racked.queue(name, guarantee=50)
    borrower = racked.submit(count=20)
    racked.place(borrower)
    for number in range(200):
        racked.submit(count=1, queue="first", placement=Placement(places=(f"nowhere-{number}",), is_strict=True))
    second = racked.submit(count=1, queue="second")
    racked.rounds(12)
    assert racked.counts(second) == [1]


def test_the_youngest_goes_by_its_grant_and_not_by_the_order_of_recovery(story):
    held = running(story, story.submit(queue="borrower"), *[100] * 10)
    held[3].allocation.granted_at += 1
    story.submit(count=1, queue="lender")
    outwait(story)
    assert preempted(held) == [3]


@pytest.mark.parametrize("maximum", [None, 500], ids=["a full cluster", "a full parent too"])
@pytest.mark.parametrize("wanted", [{"count": 1, "memory": 300}, {"count": 3, "gang": True}], ids=["one", "a gang"])
def test_what_is_taken_back_of_a_fixed_capacity_is_kept_from_every_label(story, maximum, wanted):
    story.node("node-g", label="gpu")
    story.queue("lender", guarantee=50, memory=maximum)
    story.queue("sure", parent="lender", guarantee=100)
    story.queue("sibling", parent="lender")
    streams = [story.submit(count=5, queue="sibling"), story.submit(count=1000, queue="borrower")]
    labelled = story.submit(queue="sure", placement=Placement("gpu"), **wanted)
    outwait(story)
    story.rounds()
    assert (story.counts(labelled), sum(each.totals.endings.counted for each in streams)) == ([wanted["count"]], 3)
