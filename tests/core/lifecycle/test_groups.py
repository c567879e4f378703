from kubeyarn.core.model.container import Member, PodReport
from kubeyarn.core.records.endings import Ending


def roles(story, application):
    return [each.role for each in story.granted(application)]


def test_it_succeeds_when_every_member_has_exited_0(story):
    application = story.submit(count=3)
    *early, last = story.granted(application)
    assert application.state == "ACCEPTED"
    for member in early:
        story.end(member, 0)
    assert application.state == "RUNNING"
    story.end(last, 0)
    assert (application.state, application.final_status) == ("FINISHED", "SUCCEEDED")


def test_a_member_that_fails_more_than_its_retries_ends_it(story):
    application = story.submit(count=2, retries=1)
    first, other = story.granted(application)
    story.end(first, 3)
    assert roles(story, application) == [Member("work", 1), Member("work", 0, retry=1, failures=1)]
    story.end(story.granted(application)[1], 3)
    assert (application.state, application.final_status) == ("FINISHED", "FAILED")
    assert 'Member 0 of group "work" failed 2 times' in application.diagnostics
    assert other.ending.exit_status == -100


def test_a_lost_member_is_replaced_without_counting_and_ever_more_slowly(story):
    application, waits = story.submit(count=1), []
    for _ in range(9):
        story.end(story.granted(application)[0], -100)
        began = story.now
        while not story.granted(application):
            story.wait(1)
        waits.append(story.now - began)
    assert waits == [0, 1, 2, 4, 8, 16, 32, 60, 60]
    steady = story.run(story.granted(application)[0])
    story.wait(60)
    story.end(steady, -102)
    assert roles(story, application) == [Member("work", 0, retry=10, failures=0)]


def test_waiting_members_are_a_count(story):
    story.queue("default", memory=200)
    application = story.submit(count=100_000)
    assert (len(application.containers.live), application.pending) == (3, 99_998)


def test_the_count_may_fall_and_rise(story):
    application = story.submit(count=3)
    done, _, highest = story.granted(application)
    story.end(done, 0)
    story.update(application, counts={"work": 2})
    assert highest.ending.exit_status == -100
    assert roles(story, application) == [Member("work", 1)]
    story.update(application, counts={"work": 4})
    assert roles(story, application) == [Member("work", 1), Member("work", 2, retry=1), Member("work", 3)]
    story.update(application, counts={"work": 1})
    assert application.final_status == "SUCCEEDED"


def test_lowering_the_count_drops_members_that_wait(story):
    story.queue("default", memory=100)
    application = story.submit(count=3)
    story.update(application, counts={"work": 1})
    assert (application.pending, application.obstacle) == (0, "")
    story.update(application, counts={"work": 2})
    story.end(story.granted(application)[0], 0)
    assert roles(story, application) == [Member("work", 1)]


def test_only_the_latest_ended_members_are_kept(story):
    application = story.submit(count=5)
    members = story.granted(application)
    for member in members:
        story.end(member, 0)
    assert [each.surplus for each in members] == [True, True, False, False, False]


def test_a_failed_member_is_kept_until_its_successor_is_stored(story):
    application = story.submit(count=1, retries=1)
    [first] = story.granted(application)
    story.storing = False
    story.do("report", first, PodReport(ending=Ending(1, ""), over=True))
    story.do("ending_stored", first)
    story.do("application_stored", application, state=application.state, attempt=1, endings=1)
    assert first in application.containers.unacknowledged
    story.do("container_stored", story.granted(application)[0])
    assert first not in application.containers.unacknowledged
