"""What is kept of what has ended."""

import gc
import weakref

import pytest

from kubeyarn.core.lifecycle.retention import GRACE_SECONDS
from kubeyarn.core.records.states import FinalStatus
from tests.core.conftest import Story
from tests.core.master import Master


@pytest.fixture
def story():
    return Story(max_completed_containers=3, max_completed_applications=2, max_ended_containers=100)


def ended(story, exit_status=0, **fields):
    """An application of one member, and that member."""
    application = story.submit(count=1, **fields)
    [member] = story.granted(application)
    story.end(member, exit_status)
    story.wait(1)
    return member


def submitted(story):
    application = story.submit(speaks_hadoop=True, user="ann")
    story.do("kill", application, "")
    story.wait(1)
    return application


def test_the_oldest_go_first_and_those_that_failed_outlast_those_that_succeeded():
    story = Story(max_completed_containers=3)
    members = [ended(story, exit_status) for exit_status in (1, 0, 0, 1, 0)]
    story.wait(GRACE_SECONDS)
    assert [each.surplus for each in members] == [False, True, True, False, False]
    members += [ended(story, 1), ended(story, 1)]
    story.wait(GRACE_SECONDS)
    assert [each.surplus for each in members] == [True, True, True, False, True, False, False]


def test_a_client_that_polls_has_time_to_see_the_result(story):
    applications = [submitted(story) for _ in range(4)]
    assert not any(each.surplus for each in applications)
    story.wait(GRACE_SECONDS)
    assert [each.surplus for each in applications] == [True, True, False, False]


def test_applications_that_were_applied_do_not_push_out_those_that_came_by_rpc(story):
    by_rpc = submitted(story)
    applied = [ended(story, user="system:namespace:team").application for _ in range(3)]
    story.wait(GRACE_SECONDS)
    assert [each.surplus for each in (by_rpc, *applied)] == [False, True, False, False]


def test_an_application_takes_its_containers_with_it_even_those_that_failed(story):
    members = [ended(story, 1) for _ in range(3)]
    story.wait(GRACE_SECONDS)
    assert [each.surplus for each in members] == [True, False, False]


def test_nothing_goes_before_its_master_has_acknowledged_it():
    story = Story(max_completed_containers=0)
    master = Master(story)
    story.end(worker := master.run(), 0)
    story.wait(GRACE_SECONDS)
    assert master.allocate().completed == [worker]
    story.wait(GRACE_SECONDS)
    assert not worker.surplus
    master.allocate()
    story.wait(1)
    assert worker.surplus


def test_nothing_goes_before_its_end_is_stored():
    story = Story(max_completed_applications=0)
    application = story.submit(count=1)
    story.storing = False
    story.do("kill", application, "")
    story.wait(GRACE_SECONDS)
    assert not application.surplus
    story.storing = True
    story.settle()
    story.wait(GRACE_SECONDS)
    assert application.surplus


def members(story):
    application = story.submit(count=3, gang=True, retries=1)
    story.end(story.granted(application)[0], 1)
    story.do("kill", application, "")
    return application


def mastered(story):
    application = story.submit(master=100)
    story.run(application.attempt.master)
    story.run(story.request(application))
    story.do("finish", application, FinalStatus.SUCCEEDED, "")
    story.end(application.attempt.master, 0)
    return application


def by_hadoop(story):
    master = Master(story)
    master.run()
    master.allocate(5, memory=8000)
    story.do("kill", master.application, "")
    return master.application


@pytest.mark.parametrize("life", [members, mastered, by_hadoop])
def test_what_has_gone_is_freed_without_the_collector_of_cycles(life):
    story = Story(max_ended_containers=100)
    gc.disable()
    try:
        application = life(story)
        story.rounds(2)
        containers = list(application.containers.retained)
        story.do("remove", application)
        while containers:
            story.do("forget", containers.pop())
        story.rounds(2)
        watched = weakref.ref(application)
        del application
        assert watched() is None
    finally:
        gc.enable()
