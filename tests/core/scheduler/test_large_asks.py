"""A stream of small containers does not starve a larger one whose turn it is."""

import pytest

from kubeyarn.core.model.placement import Placement


@pytest.fixture
def story(story):
    story.capacity(memory=1000, vcores=100)
    return story


def turn_over(story, stream, times):
    """Ends its oldest containers, one in each round."""
    for _ in range(times):
        story.rounds()
        story.end(story.granted(stream)[0], 0)


@pytest.mark.parametrize(("maximum", "left"), [(None, 7), (800, 5)], ids=["a full cluster", "a full queue"])
def test_capacity_is_reserved_for_the_oldest_application_and_no_longer_than_it_takes(story, maximum, left):
    story.queue("default", memory=maximum)
    older = story.submit(count=1, memory=300)
    stream = story.submit(count=1000)
    story.update(older, counts={"work": 2})
    turn_over(story, stream, 6)
    assert story.counts(older, stream) == [2, left - 3]
    story.end(story.granted(stream)[0], 0)
    assert story.counts(stream) == [left - 3]


@pytest.mark.parametrize("maximum", [None, 1000], ids=["a full cluster", "a full queue"])
def test_the_oldest_application_is_not_passed_anew_for_each_of_its_containers(story, maximum):
    story.capacity(memory=2000 if maximum else 1000, vcores=100)
    story.queue("default", memory=maximum)
    older, stream = story.submit(count=1, memory=200), story.submit(count=1000)
    story.update(older, counts={"work": 1000})
    turn_over(story, stream, 8)
    assert story.counts(older, stream) == [4, 2]


def test_an_older_application_that_asks_again_goes_before_one_for_which_capacity_was_reserved(story):
    oldest, older = story.submit(count=1, memory=200), story.submit(count=1, memory=200)
    stream = story.submit(count=1000)
    story.update(older, counts={"work": 1000})
    turn_over(story, stream, 3)
    story.update(oldest, counts={"work": 2})
    turn_over(story, stream, 5)
    assert story.counts(oldest, older) == [2, 2]


def test_an_older_applications_short_asks_do_not_make_it_forget_who_passed(story):
    oldest, large, stream = story.submit(count=1), story.submit(count=1), story.submit(count=1000)
    story.run(story.granted(large)[0])
    wanted = story.request(large, memory=700)
    for count in range(3, 15, 2):
        turn_over(story, stream, 1)
        story.update(oldest, counts={"work": count})
        for container in story.granted(stream)[:2]:
            story.end(container, 0)
        while short := story.granted(oldest)[1:]:
            story.end(short[0], 0)
    assert wanted.id


def test_its_own_turnover_does_not_keep_capacity_idle_behind_one_that_passed_and_stays(story):
    first, large = story.submit(count=1, memory=400), story.submit(count=1000, memory=500)
    story.rounds()
    story.submit(count=1)
    story.rounds()
    story.end(story.granted(first)[0], 0)
    stream = story.submit(count=1000)
    story.end(story.granted(large)[0], 0)
    turn_over(story, stream, 5)
    assert story.counts(large, stream) == [1, 4]


def test_many_may_pass_between_two_rounds_and_capacity_is_reserved_from_the_next(story):
    stream = story.submit(count=1000)
    urgent = story.submit(master=300, priority=1)
    story.rounds()
    for container in story.granted(stream)[:6]:
        story.end(container, 0)
    assert story.counts(urgent, stream) == [0, 10]
    turn_over(story, stream, 3)
    assert story.counts(urgent, stream) == [1, 7]


def test_capacity_is_reserved_for_a_master(story):
    stream = story.submit(count=1000)
    urgent = story.submit(master=300, priority=1)
    turn_over(story, stream, 6)
    assert story.counts(urgent, stream) == [1, 7]


def test_under_fair_ordering_the_turn_goes_to_who_holds_least(story):
    story.queue("default", is_fair=True)
    stream, large = story.submit(count=1000), story.submit(count=1000, memory=300)
    turn_over(story, stream, 40)
    assert story.counts(stream, large) == [4, 2]


def test_no_capacity_is_reserved_for_one_whose_turn_it_is_not(story):
    stream, large = story.submit(count=1000), story.submit(count=1, memory=300)
    turn_over(story, stream, 20)
    assert story.counts(stream, large) == [10, 0]


def test_capacity_is_reserved_against_another_queue_only_while_that_holds_more(story):
    story.queue("other")
    stream, large = story.submit(count=1000, queue="other"), story.submit(count=1000, memory=300)
    turn_over(story, stream, 40)
    assert story.counts(stream, large) == [4, 2]


def test_a_full_queue_holds_up_no_other(story):
    story.queue("small", memory=500)
    stream = story.submit(count=1000, queue="small")
    story.submit(count=1, memory=300, queue="small", priority=1)
    turn_over(story, stream, 4)
    assert story.counts(stream, story.submit(count=5)) == [4, 5]


def test_what_a_full_queue_frees_for_it_does_not_go_to_the_rest_of_a_full_cluster(story):
    story.queue("small", memory=500)
    stream, others = story.submit(count=1000, queue="small"), story.submit(count=1000)
    large = story.submit(count=1, memory=300, queue="small", priority=1)
    turn_over(story, stream, 8)
    assert story.counts(large, others) == [1, 5]


def test_capacity_is_reserved_in_its_own_queue_while_the_turn_in_the_cluster_is_anothers(story):
    story.capacity(memory=1000, vcores=12)
    story.queue("full", memory=600)
    story.queue("one")
    story.queue("two")
    stream = story.submit(count=1000, queue="full", memory=200)
    rivals = [story.submit(count=1000, queue=name, memory=32, vcores=4) for name in ("one", "two")]
    large = story.submit(count=1, queue="full", memory=500, vcores=2, priority=1)
    for rival in rivals * 10:
        story.rounds()
        for container in (*story.granted(stream)[:1], *story.granted(rival)[:1]):
            story.end(container, 0)
    assert story.counts(large) == [1]


def test_others_pass_while_it_would_not_fit_even_without_them(story):
    story.submit(count=1, memory=800)
    story.submit(count=1, memory=300)
    stream = story.submit(count=1000)
    turn_over(story, stream, 10)
    assert story.counts(stream) == [2]


def test_others_pass_in_its_queue_while_the_parent_would_have_no_capacity_even_without_them(story):
    story.queue("org", memory=900)
    story.queue("small", parent="org", memory=400)
    story.queue("sibling", parent="org")
    story.submit(count=1, memory=600, queue="sibling")
    story.submit(count=1, memory=400, queue="small")
    stream = story.submit(count=1000, queue="small")
    turn_over(story, stream, 10)
    assert story.counts(stream) == [3]


def test_capacity_reserved_in_its_own_queue_gives_it_no_turn_in_the_cluster(story):
    story.capacity(memory=2000, vcores=100)
    story.queue("big", memory=800)
    stream, other = story.submit(count=1000, queue="big"), story.submit(count=2)
    story.submit(count=1, memory=700, queue="big", priority=1)
    story.rounds()
    for container in story.granted(stream)[:7]:
        story.end(container, 0)
        story.rounds()
    assert story.cluster.scheduler.favoured
    story.capacity(memory=1000, vcores=100)
    story.update(other, counts={"work": 1000})
    turn_over(story, stream, 3)
    assert story.counts(stream, other) == [5, 5]


@pytest.mark.parametrize("wanted", [{"count": 1, "memory": 300}, {"count": 3, "gang": True}], ids=["one", "a gang"])
def test_a_reservation_in_a_fixed_capacity_applies_to_every_label(story, wanted):
    story.node("node-g", label="gpu")
    stream = story.submit(count=1000)
    labelled = story.submit(priority=1, placement=Placement("gpu"), **wanted)
    turn_over(story, stream, 6)
    assert story.counts(labelled, stream) == [wanted["count"], 7]


def test_no_capacity_is_reserved_for_a_master_that_the_masters_share_holds_back(story):
    story.submit(master=100)
    stream = story.submit(count=1000)
    story.submit(master=300, priority=1)
    turn_over(story, stream, 20)
    assert story.counts(stream) == [9]


def test_capacity_is_not_reserved_for_ever_behind_containers_that_never_end(story):
    stream = story.submit(count=1000)
    story.submit(count=1, memory=300, priority=1)
    turn_over(story, stream, 4)
    story.rounds()
    assert story.counts(stream) == [9] and "capacity is reserved for a larger container" in stream.obstacle
    story.wait(60)
    assert story.counts(stream) == [10]


def test_an_application_does_not_fill_the_capacity_that_it_reserves_with_small_ones_of_its_own(story):
    story.queue("other")
    stream, mixed = story.submit(count=1000, queue="other"), story.submit(count=1000)
    story.request(mixed, memory=300, priority=-1)
    turn_over(story, stream, 20)
    assert story.counts(stream, mixed) == [5, 5]


def test_no_capacity_is_reserved_for_an_ask_that_no_node_could_take(racked):
    stream = racked.submit(count=1000)
    racked.submit(count=1, memory=800, priority=1, placement=Placement("", ("gone",), is_strict=True))
    for _ in range(20):
        turn_over(racked, stream, 1)
        assert racked.counts(stream) == [20]


@pytest.mark.parametrize("queue", ["default", "third"])
def test_an_ask_that_could_never_fit_takes_nobodys_turn(story, queue):
    story.queue("other")
    story.queue("third")
    story.submit(count=1, memory=2000, queue=queue)
    story.submit(count=1)
    stream, large = story.submit(count=1000, queue="other"), story.submit(count=1, memory=300)
    turn_over(story, stream, 10)
    assert story.counts(stream, large) == [6, 1]


@pytest.fixture
def accelerated(story):
    """Capacity is reserved for four GPUs at once in the queue "ml", which has single ones running."""

    def arrange(**configuration):
        story.capacity(memory=2000, vcores=100, gpu=4)
        story.queue("ml", **configuration)
        older, younger = story.submit(count=1, memory=50, queue="ml"), story.submit(count=1, memory=50, queue="ml")
        singles = [story.request(younger, memory=75, gpu=1) for _ in range(8)]
        story.request(older, memory=300, gpu=4)
        story.rounds()
        for each in singles[:4]:
            story.end(each, 0)
        story.rounds()
        assert story.cluster.scheduler.favoured == {older}

    return arrange


def test_a_full_queue_that_also_lacks_gpus_keeps_no_memory_from_other_queues(story, accelerated):
    accelerated(memory=400)
    assert story.counts(story.submit(count=5)) == [5]


def test_a_queue_that_keeps_gpus_does_not_go_first_for_anything_else(story, accelerated):
    accelerated()
    plain, other = story.submit(count=11), story.submit(count=2, memory=250)
    theirs = story.submit(count=1000, queue="ml")
    story.update(plain, counts={"work": 1000})
    story.end(story.granted(other)[0], 0)
    assert story.counts(plain, theirs) == [13, 0]  # With every GPU, "ml" holds more.
