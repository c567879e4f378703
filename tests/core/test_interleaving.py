"""Long work yields, and any command may come between two of its steps."""

import itertools
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from kubeyarn.core.scheduler.rounds import MAX_PAUSE_SECONDS
from kubeyarn.core.steps import STEPS_AT_ONCE
from tests.core import test_properties
from tests.core.conftest import run


class Interleaved(test_properties.Sharing):
    def __init__(self):
        self.small_steps = mock.patch("kubeyarn.core.steps.STEPS_AT_ONCE", 1)
        self.small_steps.start()
        super().__init__()
        self.ticking = self.cluster.tick()

    @rule(steps=st.sampled_from([0, 1, 3]))
    def fall_behind(self, steps):
        self.story.steps = steps

    @rule(seconds=st.sampled_from([0, 2, 60]), steps=st.integers(1, 8))
    def tick_a_little(self, seconds, steps):
        self.story.now += seconds
        if len(list(itertools.islice(self.ticking, steps))) < steps:
            self.ticking = self.cluster.tick()
        self.story.settle()

    @rule()
    def catch_up(self):
        self.story.steps = None
        run(self.ticking)
        self.story.settle()
        self.story.wait(MAX_PAUSE_SECONDS)  # Time may have passed during a round, which puts off the next.
        self.story.rounds(2)
        super().check_waiting(gangs=True)
        super().no_index_runs_twice_and_a_gang_starts_whole()

    def check_waiting(self, *, gangs):
        """This holds only once the work has caught up."""

    @invariant()
    def no_index_runs_twice_and_a_gang_starts_whole(self):
        for application in self.applications:
            indexes = [each.role.index for each in self.story.granted(application) if application.groups]
            assert len(indexes) == len(set(indexes))

    def teardown(self):
        try:
            self.catch_up()
            super().teardown()
        finally:
            self.small_steps.stop()


TestInterleaved = Interleaved.TestCase
TestInterleaved.settings = settings(test_properties.TestSharing.settings, max_examples=100)


def test_an_edit_in_the_middle_of_a_round_lets_nobody_past_a_new_cap(story):
    story.queue("capped", max_parallel=2)
    for _ in range(STEPS_AT_ONCE):
        story.submit(count=1)
    applications = [story.submit(count=1, queue="capped", user="ann") for _ in range(2)]
    story.steps = 0
    story.rounds()
    story.queue("capped", max_parallel_per_user=2)
    applications.append(story.submit(count=1, queue="capped", user="ann"))
    story.steps = None
    story.settle()
    assert story.counts(*applications) == [1, 1, 0]


def test_nothing_is_preempted_for_a_preemptor_that_is_killed_while_the_plan_is_made(story):
    story.capacity(memory=1000, vcores=100)
    for name in ("borrower", "preemptor"):
        story.queue(name, guarantee=50)
    borrower = story.submit(count=10, queue="borrower")
    running = [story.run(each) for each in story.granted(borrower)]
    preemptor = story.submit(count=5, queue="preemptor")
    story.rounds()
    assert len(borrower.scheduling.warned) == 5
    story.now += 15
    run(story.cluster.tick())
    run(itertools.islice(story.cluster.schedule(), 40))
    story.do("kill", preemptor, "")
    story.rounds()
    assert (story.granted(borrower), borrower.scheduling.warned) == (running, {})


def test_the_steps_of_a_round_on_a_full_cluster_do_not_grow_with_queues_times_containers(story):
    story.capacity(memory=100_000, vcores=10_000)
    story.steps = 0
    for number in range(50):
        story.queue(f"queue-{number}", guarantee=2)
        story.submit(count=30, queue=f"queue-{number}")
    story.steps = None
    story.rounds()
    story.now += 60
    run(story.cluster.tick())
    assert len(story.cluster.scheduler.tracker.allocated) == 1000
    assert len(list(story.cluster.schedule())) < 5000


def test_capacity_that_was_reserved_for_a_killed_preemptor_is_free_at_once_however_long_the_round_took(story):
    story.capacity(memory=1000, vcores=100)
    for name in ("borrower", "preemptor"):
        story.queue(name, guarantee=50)
    borrower = story.submit(count=20, queue="borrower")
    preemptor = story.submit(count=1, memory=500, queue="preemptor")
    story.steps = 3
    story.rounds()
    story.now += 10
    story.steps = None
    story.settle()
    story.end(story.granted(borrower)[0], 0)
    assert story.counts(borrower) == [9]
    story.do("kill", preemptor, "")
    story.wait(0.5)
    assert story.counts(borrower) == [10]
