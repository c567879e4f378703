from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kubeyarn.core.model.container import WaitCause
from kubeyarn.core.model.ending_counts import EndingCounts
from kubeyarn.core.records.endings import DELETED, STOPPED, Ending, ExitStatus, Verdict
from kubeyarn.core.records.states import PUBLIC_STATE, Phase


def test_cont_1_a_container_that_fetches_its_files_shows_running(story):
    container = story.request(story.submit())
    assert PUBLIC_STATE[container.phase] == "NEW"
    story.report(container, phase=Phase.LOCALIZING)
    assert PUBLIC_STATE[container.phase] == "RUNNING"
    story.report(container, phase=Phase.ALLOCATED)
    assert PUBLIC_STATE[container.phase] == "RUNNING"


def test_cont_2_exit_statuses_have_yarns_numbers():
    assert [int(each) for each in ExitStatus] == [0, *range(-100, -110, -1), -1000]


def test_the_first_cause_stands_and_the_queue_is_charged_until_the_pod_is_over(story):
    container = story.run(story.request(story.submit()))
    story.storing = False
    story.do("stop", container, STOPPED)
    story.do("stop", container, DELETED)
    assert story.cluster.tree.root.used["memory"] == 100
    story.end(container, 0)
    story.end(container, 1)
    assert (container.ending, story.cluster.tree.root.used) == (STOPPED, {})


def test_containers_without_a_node_are_capped(story):
    application = story.submit(count=50)
    assert len(story.granted(application)) == 20
    assert "20 of the application's containers still wait for a node" in application.obstacle
    story.report(story.granted(application)[0])
    assert len(story.granted(application)) == 21


@pytest.mark.parametrize(("node", "exit_status"), [(None, -100), ("node-a", -1000)])
def test_a_container_that_does_not_start_expires(story, node, exit_status):
    container = story.report(story.request(story.submit()), node=node, obstacle="no luck")
    story.wait(599)
    assert container.ending is None
    story.wait(1)
    assert container.ending == Ending(exit_status, "Not started within 600 s: no luck")


def test_a_failing_start_has_a_grace_time_that_begins_anew_after_a_recovery(story):
    container = story.report(story.request(story.submit()), obstacle="no image", cause=WaitCause.BROKEN)
    story.wait(59)
    story.report(container)
    story.report(container, obstacle="no image", cause=WaitCause.BROKEN)
    story.wait(59)
    assert container.ending is None
    story.wait(1)
    assert container.ending == Ending(-1000, "Could not start: no image")


def test_a_request_to_an_ended_application_is_refused(story):
    application = story.submit()
    story.do("kill", application, "")
    assert story.request(application).ending == Ending(-1000, "Refused: its application has already ended as KILLED.")


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(["end", "store first", "store last", "save", "crash"]), max_size=40))
def test_each_stored_ending_is_counted_once_whenever_the_operator_dies(steps):
    tally, saved, unstored, stored = EndingCounts(), (Counter(), 0), [], {}
    for step in [*steps, "crash"]:
        if step == "end":
            unstored.append(tally.issue())
        elif step.startswith("store") and unstored:
            number = unstored.pop(0 if step == "store first" else -1)
            assert number not in stored
            stored[number] = Verdict.FAILED
            tally.count(number, Verdict.FAILED)
        elif step == "save":
            saved = tally.counts.copy(), tally.counted
        elif step == "crash":
            tally, unstored = EndingCounts(saved[0].copy(), saved[1]), []
            tally.catch_up(stored)
    assert tally.counts[Verdict.FAILED] == len(stored)
