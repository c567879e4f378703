import pytest

from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState


def test_a_queue_grants_up_to_its_maximum_and_says_why_it_stops(story):
    story.queue("etl", memory=250)
    application = story.submit(count=4, queue="etl")
    assert len(story.granted(application)) == 2
    assert 'queue "etl" is full: 100 MiB more would pass its maximum of 250 MiB' in application.obstacle
    story.end(story.granted(application)[0], 0)
    assert len(story.granted(application)) == 2
    story.queue("etl", memory=300)
    assert (len(story.granted(application)), application.obstacle) == (3, "")


def test_a_percentage_follows_the_cluster(story):
    story.capacity(memory=100, vcores=100)
    story.queue("half", percent=50)
    application = story.submit(count=9, queue="half")
    assert 'queue "half" is too small' in application.obstacle
    story.capacity(memory=1000, vcores=100)
    assert len(story.granted(application)) == 5
    assert application.obstacle.endswith("100 MiB more would pass its maximum of 50% of the cluster")


def test_containers_on_an_unusable_node_take_nothing_from_the_others(racked):
    application = racked.submit()
    stranded = racked.run(racked.request(application, 1000))
    racked.node("node-a", state=NodeState.DECOMMISSIONING)
    first, second = racked.request(application, 1000), racked.request(application, 1000)
    racked.end(stranded, 0)
    assert (first.phase, second.phase) == ("ALLOCATED", "REQUESTED")


def test_queues_together_never_pass_the_cluster(story):
    story.capacity(memory=1000, vcores=3)
    story.queue("other")
    story.submit(count=2)
    second = story.submit(count=2, queue="other")
    assert len(story.granted(second)) == 1
    assert "the cluster is full: it has no capacity left for 1 vcore more" in second.obstacle


def test_extended_resources_count_like_any_other(story):
    application = story.submit()
    first, second = (story.request(application, **{"example.com/gpu": 1}) for _ in range(2))
    assert "less than 1 example.com/gpu" in first.obstacle
    story.capacity(memory=1000, vcores=10, **{"example.com/gpu": 1})
    assert (first.phase, second.phase) == ("ALLOCATED", "REQUESTED")


def test_queue_2_masters_cannot_starve_their_workers(story):
    story.queue("default", memory=1000, masters=20)
    applications = [story.submit(master=100) for _ in range(10)]
    assert [bool(story.granted(each)) for each in applications] == [True] * 2 + [False] * 8
    assert applications[2].state == "ACCEPTED"
    assert "the masters' share" in applications[2].obstacle
    master = story.run(applications[0].attempt.master)
    assert story.request(applications[0], memory=800).id
    story.end(master, 0)
    assert story.granted(applications[2])


def test_queue_2_one_master_is_always_let_through(story):
    story.queue("default", memory=1000)
    first, second = story.submit(master=500), story.submit(master=10)
    assert (len(story.granted(first)), len(story.granted(second))) == (1, 0)


def test_applications_go_by_larger_priority_and_requests_by_smaller(story):
    story.capacity(memory=1, vcores=1)
    first, urgent = story.submit(), story.submit(priority=5)
    requests = [story.request(first), story.request(urgent, priority=2), story.request(urgent, priority=1)]
    story.capacity(memory=100, vcores=1)
    assert [each.id is not None for each in requests] == [False, False, True]


def test_a_deleted_queue_leaves_running_work_alone(story):
    application = story.submit()
    running = story.run(story.request(application))
    story.do("set_queues", {})
    waiting = story.request(application)
    assert (running.ending, waiting.obstacle) == (None, 'queue "default" no longer exists; create it again')
    story.queue("default", memory=150)
    assert "is full" in waiting.obstacle


@pytest.mark.parametrize(
    ("memory", "master", "words"),
    [
        (16384, None, "the cluster allows at most 8192 MiB per container, but 16384 MiB was asked for"),
        (4097, None, 'queue "etl" allows at most 4096 MiB per container, but 4097 MiB was asked for'),
        (3001, None, 'queue "etl" allows at most 3000 MiB in all'),
        (2500, 501, "masters may hold 501 MiB"),
        (2701, 100, "masters may hold 300 MiB"),
    ],
)
def test_a_size_that_can_never_fit_is_refused_with_the_way_out(story, memory, master, words):
    story.queue("etl", memory=3000, max_container=Resource(memory=4096))
    refusal = story.cluster.refusal("etl", Resource(memory=memory), master and Resource(memory=master))
    assert words in refusal
    assert "ask for less or raise" in refusal
    assert story.cluster.refusal("etl", Resource(memory=2500), Resource(memory=500)) == ""


def test_queue_2_the_masters_of_many_queues_together_leave_capacity_for_workers(story):
    for number in range(10):
        story.queue(f"q{number}", guarantee=10)
    applications = [story.submit(master=2000, queue=f"q{number % 10}") for number in range(50)]
    assert sum(story.counts(*applications)) == 25
    assert 'share of queue "root" is full: 2000 MiB more would pass 50%' in applications[-1].obstacle
