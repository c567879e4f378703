"""Applications of one leaf preempt each other, by priority and by user limit (QUEUE-8)."""

import pytest

from tests.core.conftest import Story


@pytest.fixture
def story():
    story = Story()
    story.capacity(memory=1000, vcores=100)
    story.queue("team", guarantee=50, masters=90, intra_queue_preemption=True)
    return story


def outwait(story):
    for _ in range(6):
        story.rounds()
        story.wait(15)


def losses(*applications):
    return [each.totals.preempted.tasks for each in applications]


def test_a_higher_priority_takes_what_it_asks_for_from_the_lowest(story):
    middle, low = story.submit(count=4, queue="team", priority=1), story.submit(count=20, queue="team")
    high = story.submit(count=3, queue="team", priority=2)
    story.rounds()
    victims = list(low.scheduling.warned)
    outwait(story)
    assert (story.counts(middle, low, high), losses(middle, low)) == ([4, 3, 3], [0, 3])
    assert 'within queue "team"' in victims[0].ending.diagnostics


@pytest.mark.parametrize("change", [{}, {"intra_queue_preemption": True, "preemptible": False}])
def test_it_is_off_by_default_and_for_a_queue_that_is_not_preemptible(story, change):
    story.queue("team", guarantee=50, **change)
    low, high = story.submit(count=20, queue="team"), story.submit(count=3, queue="team", priority=2)
    outwait(story)
    assert story.counts(low, high) == [10, 0]


def test_a_master_and_an_equal_are_never_taken(story):
    story.submit(master=500, queue="team")
    equal, high = (story.submit(count=5, queue="team", priority=2) for _ in range(2))
    outwait(story)
    assert story.counts(equal, high) == [5, 0]


def test_users_come_to_nearly_equal_shares_and_then_nothing_more_is_taken(story):
    story.queue("team", guarantee=50, intra_queue_preemption=True, min_user_percent=25)
    ann, bob = (story.submit(count=20, queue="team", user=name) for name in ("ann", "bob"))
    outwait(story)
    assert (story.counts(ann, bob), losses(ann, bob)) == ([6, 4], [4, 0])


def test_a_higher_priority_takes_no_more_than_its_users_share(story):
    story.queue("team", guarantee=50, intra_queue_preemption=True, min_user_percent=25)
    ann = story.submit(count=20, queue="team", user="ann")
    bob = story.submit(count=20, queue="team", user="bob", priority=1)
    outwait(story)
    assert (story.counts(ann, bob), losses(ann, bob)) == ([5, 5], [5, 0])


def test_another_queue_that_borrows_does_not_get_what_was_taken(story):
    low = story.submit(count=20, queue="team")
    other, high = story.submit(count=20), story.submit(count=3, queue="team", priority=2)
    outwait(story)
    assert (story.counts(low, other, high), losses(low)) == ([7, 0, 3], [3])


def test_a_guarantee_is_taken_from_other_queues_before_anything_from_its_own(story):
    low = story.submit(count=3, queue="team")
    borrower = story.submit(count=20)
    high = story.submit(count=3, queue="team", priority=2)
    outwait(story)
    assert (story.counts(borrower, high), losses(borrower)) == ([5, 3], [2])
    assert story.counts(low) == [2]


def test_a_user_is_not_cut_below_what_the_scheduler_would_grant_again(story):
    story.capacity(memory=1200, vcores=100)
    story.queue("team", guarantee=100, intra_queue_preemption=True, min_user_percent=25)
    story.submit(count=4, queue="team", user="carol", priority=1)
    ann = story.submit(count=20, queue="team", user="ann", priority=1)
    bob = story.submit(count=20, queue="team", user="bob")
    outwait(story)
    assert (story.counts(ann, bob), losses(ann)) == ([7, 1], [1])


def test_priorities_do_not_let_a_queue_pass_another_borrower(story):
    low, other = story.submit(count=8, queue="team"), story.submit(count=20)
    high = story.submit(count=20, queue="team", priority=2)
    story.rounds()
    story.end(story.granted(other)[0], 0)
    assert story.counts(low, other, high) == [8, 2, 0]


def test_a_new_queue_costs_nobody_a_reservation(story):
    story.submit(count=20)
    story.submit(count=1, memory=300, queue="team")
    story.rounds()
    before = list(story.cluster.tree.root.reserved)
    story.queue("new")
    assert before and story.cluster.tree.root.reserved == before
