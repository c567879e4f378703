"""A namespace's ResourceQuota. Here each pod takes one of `pods`, and its own size of `memory`."""

from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.quotas import Quota


def limit(story, **hard):
    quota = Quota("team", Resource(hard), {name: str(each) for name, each in hard.items()})
    quotas = story.cluster.scheduler.quotas
    quotas.by_namespace[""] = {"team": quota}

    def cost(container, _):
        return Resource({name: 1 if name == "pods" else container.size[name] for name in hard})

    quotas.cost = cost
    return quota


def with_worker(story, application, memory=100):
    story.run(application.attempt.master)
    return story.request(application, memory)


def test_what_a_quota_would_refuse_waits_and_uses_no_capacity(story):
    quota = limit(story, pods=3)
    quota.counted = Resource(pods=1)
    application = story.submit(count=5)
    assert story.counts(application) == [2] and story.cluster.tree.root.used["memory"] == 200
    assert 'exceeded quota "team"' in application.obstacle and "pods=3" in application.obstacle
    story.end(story.granted(application)[0], 0)
    assert story.counts(application) == [2]


def test_a_pod_is_counted_once_when_kubernetes_counts_it_too(story):
    quota = limit(story, pods=2)
    [first] = story.granted(story.submit(count=1))
    quota.counted = Resource(pods=1)
    quota.made(first)
    assert story.counts(story.submit(count=3)) == [1]


def test_a_gang_that_is_larger_than_the_quota_gets_nothing_and_holds_up_nobody(story):
    limit(story, pods=2)
    gang, other = story.submit(count=3, gang=True), story.submit(count=100)
    for _ in range(5):
        story.rounds()
        story.end(story.granted(other)[0], 0)
        assert story.counts(gang, other) == [0, 2]


def test_single_pods_do_not_starve_a_gang(story):
    limit(story, pods=3)
    small = story.submit(count=100)
    gang = story.submit(count=3, gang=True, priority=1)
    for _ in range(10):
        story.rounds()
        for container in story.granted(small)[:1]:
            story.end(container, 0)
    assert story.counts(gang) == [3]


def test_masters_leave_capacity_for_their_workers(story):
    limit(story, pods=2)
    first, second = story.submit(master=100), story.submit(master=100)
    assert story.counts(first, second) == [1, 0] and "masters' share of ResourceQuota" in second.obstacle
    assert with_worker(story, first).id
    story.do("kill", first, "")
    story.rounds()
    assert story.counts(second) == [1]


def test_the_youngest_master_gives_way_if_masters_keep_every_worker_out(story):
    limit(story, memory=400)
    first, second = story.submit(master=100), story.submit(master=100)
    worker = with_worker(story, first, 300)
    with_worker(story, second, 300)
    story.rounds(12)
    assert worker.id and (second.attempt_number, second.history.failures, story.counts(second)) == (2, [], [0])
    story.end(worker, 0)
    story.rounds()
    assert story.counts(second) == [0]
    story.do("kill", first, "")
    story.rounds()
    assert story.counts(second) == [1]


def test_nothing_is_preempted_for_more_than_the_quota_lets_in(story):
    story.capacity(memory=400, vcores=100)
    story.queue("owner", guarantee=100)
    borrower = story.submit(count=4)
    limit(story, pods=1)
    story.cluster.scheduler.quotas.cost = lambda container, _: (
        Resource(pods=1) if container.application is not borrower else Resource()
    )
    preemptor = story.submit(count=4, queue="owner")
    story.rounds(20)
    assert (story.counts(preemptor), borrower.totals.preempted.tasks) == ([1], 1)


def test_a_queue_gets_its_guarantee_back_from_a_borrower_that_fills_the_quota_too(story):
    story.capacity(memory=400, vcores=100)
    story.queue("owner", guarantee=50)
    limit(story, memory=400)
    borrower, preemptor = story.submit(count=10), story.submit(count=10, queue="owner")
    story.rounds(20)
    assert (story.counts(preemptor), borrower.totals.preempted.tasks) == ([2], 2)


def test_ended_containers_are_removed_to_free_capacity_under_a_quota_on_the_count_of_objects(story):
    [ended] = story.granted(story.submit(count=1))
    story.end(ended, 0)
    quota = Quota("few", full := Resource({"count/pods": 1}), {"count/pods": "1"}, counted=full)
    story.cluster.scheduler.quotas.by_namespace[""] = {"few": quota}
    story.cluster.scheduler.quotas.cost = lambda container, _: full
    story.submit(count=1)
    story.wait(60)
    assert ended.surplus
