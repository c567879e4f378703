"""Long work yields, and any command may come between two of its steps."""

import itertools
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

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
