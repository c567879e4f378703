import pytest

from kubeyarn.core.lifecycle.transitions import APPLICATION_MOVES, move
from kubeyarn.core.records.endings import ExitStatus
from kubeyarn.core.records.states import ApplicationState, FinalStatus, Phase


def outcome(application):
    return application.state, application.final_status, application.attempt_number


def test_app_1_a_final_state_is_never_left():
    with pytest.raises(ValueError, match="cannot go from KILLED to RUNNING"):
        move(APPLICATION_MOVES, ApplicationState.KILLED, ApplicationState.RUNNING)


def test_app_2_it_runs_when_its_master_does_and_is_accepted_again_after_a_failure(story):
    application = story.submit(master=100)
    master = application.attempt.master
    assert (application.state, application.attempt.state) == ("ACCEPTED", "ALLOCATED")
    story.report(master)
    assert (application.state, application.attempt.state) == ("ACCEPTED", "LAUNCHED")
    story.run(master)
    assert (application.state, application.attempt.state) == ("RUNNING", "RUNNING")
    story.end(master, 1)
    assert outcome(application) == ("ACCEPTED", "UNDEFINED", 2)
    assert "Attempt 1 failed: its master ended with exit status 1" in application.diagnostics
    assert str(application.attempt.master.id).endswith("_02_000001")


def test_app_3_finishing_as_failed_is_finished_and_is_not_retried(story):
    application = story.submit(master=100)
    master = story.run(application.attempt.master)
    story.do("finish", application, FinalStatus.FAILED, "bad input")
    assert application.attempt.state == "FINISHING"
    story.end(master, 1)
    assert outcome(application) == ("FINISHED", "FAILED", 1)
    assert (application.diagnostics, application.attempt.state) == ("bad input", "FINISHED")


def test_a_master_that_lingers_after_finish_is_stopped_with_its_workers(story):
    application = story.submit(master=100)
    master, worker = story.run(application.attempt.master), story.run(story.request(application))
    story.do("finish", application, FinalStatus.SUCCEEDED, "")
    story.wait(59)
    assert (master.ending, worker.ending) == (None, None)
    story.wait(1)
    assert (master.ending.exit_status, worker.ending.exit_status) == (-100, -100)
    assert outcome(application) == ("FINISHED", "SUCCEEDED", 1)


def test_app_4_submitting_again_changes_nothing(story):
    application = story.submit(master=100)
    twin = type(application)(application.key, story.cluster.ids.new(), "other", 0)
    story.do("submit", twin)
    assert story.cluster.applications == {application.key: application}
    assert twin.state == "NEW"


def test_app_5_a_refused_application_fails_with_no_attempt(story):
    application = story.submit(master=100, refusal="no such queue")
    assert outcome(application) == ("FAILED", "FAILED", 0)
    assert (application.diagnostics, application.containers.live) == ("Refused: no such queue.", {})


def test_app_6_a_master_that_exits_0_has_finished(story):
    application = story.submit(master=100)
    story.end(application.attempt.master, 0)
    assert outcome(application) == ("FINISHED", "SUCCEEDED", 1)


@pytest.mark.parametrize(("asked", "allowed"), [(None, 2), (1, 1), (5, 5), (6, 5)])
def test_app_7_the_attempt_limit_has_a_default_and_a_cap(story, asked, allowed):
    assert story.cluster.allowed_attempts(asked) == allowed


@pytest.mark.parametrize("exit_status", [1, 137, -2, -103, -104, -105, -109, -1000])
def test_app_8_these_exits_use_up_attempts(story, exit_status):
    application = story.submit(master=100)
    for _ in range(2):
        story.end(application.attempt.master, exit_status)
    assert outcome(application) == ("FAILED", "FAILED", 2)
    assert application.attempt.state == "FAILED"


@pytest.mark.parametrize("exit_status", [-100, -101, -102, -106])
def test_app_8_these_do_not_unless_the_limit_is_1(story, exit_status):
    application, single = story.submit(master=100), story.submit(master=100, max_attempts=1)
    for _ in range(4):
        story.end(application.attempt.master, exit_status)
        story.wait(60)
    story.end(single.attempt.master, exit_status)
    assert outcome(application) == ("ACCEPTED", "UNDEFINED", 5)
    assert outcome(single) == ("FAILED", "FAILED", 1)


def test_app_9_only_recent_failures_count(story):
    application = story.submit(master=100, failure_validity=100)
    for _ in range(3):
        story.end(application.attempt.master, 1)
        story.wait(101)
    story.end(application.attempt.master, 1)
    story.wait(99)
    assert outcome(application) == ("ACCEPTED", "UNDEFINED", 5)
    story.end(application.attempt.master, 1)
    assert outcome(application) == ("FAILED", "FAILED", 5)


def test_app_10_a_kill_stops_everything_and_starts_no_attempt(story):
    application = story.submit(master=100)
    master, worker = story.run(application.attempt.master), story.run(story.request(application))
    story.do("kill", application, "enough")
    assert outcome(application) == ("KILLED", "KILLED", 1)
    assert (master.ending.exit_status, worker.ending.exit_status) == (-100, -100)
    assert not any(story.cluster.tree.root.used.values())


def test_app_10_killing_a_finishing_application_changes_nothing(story):
    application = story.submit(master=100)
    master = story.run(application.attempt.master)
    story.do("finish", application, FinalStatus.ENDED, "")
    story.do("kill", application, "too late")
    assert (*outcome(application), master.ending) == ("FINISHED", "ENDED", 1, None)


def test_app_11_the_lifetime_includes_time_in_the_queue_and_can_be_changed(story):
    story.capacity(memory=1, vcores=1)
    application = story.submit(master=100, lifetime=10)
    story.wait(9)
    story.update(application, lifetime=20)
    story.wait(10)
    assert application.state == "ACCEPTED"
    story.wait(1)
    assert outcome(application) == ("KILLED", "KILLED", 1)
    assert "lifetime of 20 s" in application.diagnostics


def test_an_application_expires_its_time_to_live_after_its_end(story):
    application = story.submit(time_to_live=30)
    story.wait(100)
    story.do("kill", application, "")
    story.wait(29)
    assert not application.timeouts.is_expired
    story.wait(1)
    assert application.timeouts.is_expired


def test_am_10_only_started_containers_outlive_their_attempt(story):
    story.queue("default", memory=400)
    application = story.submit(master=100, keep_containers=True)
    master = story.run(application.attempt.master)
    running = story.run(story.request(application))
    fetching = story.report(story.request(application), phase=Phase.LOCALIZING)
    unstarted, waiting = story.request(application), story.request(application)
    assert (unstarted.phase, waiting.phase) == ("ALLOCATED", "REQUESTED")
    story.end(master, 1)
    assert (running.ending, fetching.ending) == (None, None)
    assert {unstarted.ending.exit_status, waiting.ending.exit_status} == {ExitStatus.ABORTED}
    story.end(application.attempt.master, 1)
    assert running.ending.exit_status == ExitStatus.ABORTED


def test_am_10_without_the_flag_every_container_ends_with_its_attempt(story):
    application = story.submit(master=100)
    master, worker = story.run(application.attempt.master), story.run(story.request(application))
    story.end(master, 1)
    assert worker.ending.exit_status == ExitStatus.ABORTED
    assert "attempt 1 of its application failed" in worker.ending.diagnostics


def test_an_earlier_attempt_is_not_obeyed(story):
    application = story.submit(master=100)
    story.end(application.attempt.master, 1)
    late = story.request(application, attempt=1)
    assert (late.id, late.ending.exit_status) == (None, ExitStatus.INVALID)


def test_requests_wait_for_the_master_so_that_it_is_container_1(story):
    application = story.submit(master=100)
    early = story.request(application)
    assert early.obstacle == "the application's master is not running yet"
    story.run(application.attempt.master)
    assert early.id.number == 2


def test_nothing_is_granted_or_concluded_before_it_is_stored(story):
    story.storing = False
    application = story.submit(master=100)
    master = application.attempt.master
    assert master.id is None
    story.do("application_stored", application, state=application.state, attempt=1, endings=0)
    story.end(master, 1)
    assert application.attempt_number == 1
    story.do("ending_stored", master)
    assert (application.attempt_number, application.attempt.master.id) == (2, None)
    assert master in application.containers.unacknowledged
    story.do("application_stored", application, state=application.state, attempt=2, endings=1)
    assert master not in application.containers.unacknowledged
