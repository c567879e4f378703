"""Nested queues: guarantees, borrowing, order and headroom (QUEUE-1)."""

from kubeyarn.core.model.application import QueueDefaults
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.demand import demands
from kubeyarn.core.scheduler.headroom import headroom_of
from tests.core.conftest import Story, run


def all_at_once(story, *applications, memory=1000, vcores=1000):
    """Gives the cluster its capacity only when all of them wait."""
    story.capacity(memory=memory, vcores=vcores)
    return story.counts(*applications)


def test_a_lone_queue_borrows_up_to_every_maximum_above_it(story):
    story.capacity(memory=1000, vcores=100)
    story.queue("team", guarantee=20, percent=60)
    story.queue("etl", guarantee=50, parent="team")
    application = story.submit(count=10, queue="etl")
    assert story.counts(application) == [6]
    assert story.cluster.tree["etl"].guarantee["memory"] == 100
    assert 'queue "team" is full' in application.obstacle


def test_queues_that_all_wait_get_capacity_in_proportion_to_their_guarantees(story):
    story.capacity(memory=1, vcores=1)
    story.queue("a", guarantee=60)
    story.queue("b", guarantee=20)
    story.queue("idle", guarantee=20)
    applications = [story.submit(count=20, queue=name, memory=50) for name in "ba"]
    assert all_at_once(story, *applications) == [5, 15]


def test_a_parents_idle_guarantee_goes_to_its_own_children_first(story):
    story.capacity(memory=1, vcores=1)
    story.queue("team", guarantee=70)
    story.queue("small", guarantee=10, parent="team")
    story.queue("other", guarantee=30)
    applications = [story.submit(count=10, queue=name) for name in ("other", "small")]
    assert all_at_once(story, *applications) == [3, 7]


def test_a_queue_with_no_guarantee_shares_what_was_promised_to_nobody(story):
    story.capacity(memory=1, vcores=1)
    story.queue("sure", guarantee=70)
    applications = [story.submit(count=10, queue=name) for name in ("sure", "default")]
    assert all_at_once(story, *applications) == [7, 3]


def test_fixed_guarantees_shrink_alike_when_the_cluster_cannot_keep_them(story):
    a, b = (story.queue(name, guarantee=Resource(memory=memory)) for name, memory in (("a", 3000), ("b", 1000)))
    story.capacity(memory=2000, vcores=10)
    assert (a.guarantee, b.guarantee) == ({"memory": 1500}, {"memory": 500})


def test_fifo_serves_the_oldest_and_fair_whoever_holds_least_of_its_dominant_resource(story):
    story.capacity(memory=1, vcores=1)
    oldest, younger = story.submit(count=10), story.submit(count=10)
    assert all_at_once(story, oldest, younger) == [10, 0]

    story = Story()
    story.capacity(memory=1, vcores=1)
    story.queue("default", is_fair=True)
    heavy, busy = story.submit(count=9, memory=400, vcores=1), story.submit(count=9, memory=100, vcores=3)
    assert all_at_once(story, heavy, busy, memory=1800, vcores=9) == [3, 2]


def test_priority_comes_before_fairness_and_may_change_while_it_waits(story):
    story.capacity(memory=1, vcores=1)
    story.queue("default", is_fair=True)
    first, second = story.submit(count=10), story.submit(count=10)
    story.update(second, priority=1)
    assert all_at_once(story, first, second) == [0, 10]


def test_a_large_ask_does_not_hold_up_one_that_fits(story):
    story.capacity(memory=1000, vcores=100)
    assert story.counts(story.submit(count=2, memory=600), story.submit(count=5)) == [1, 4]


def test_in_memory_only_mode_vcores_do_not_count():
    story = Story(memory_only=True)
    story.capacity(memory=1000, vcores=2)
    assert story.counts(story.submit(count=20, vcores=4)) == [10]


def test_a_lowered_maximum_ends_nothing_and_grants_no_more(story):
    story.queue("default", memory=300)
    application = story.submit(count=5)
    story.queue("default", memory=100)
    story.rounds(20)
    story.end(story.granted(application)[0], 0)
    assert story.counts(application) == [2]


def test_a_queue_takes_its_usage_to_a_new_parent(story):
    old, new = story.queue("old"), story.queue("new", memory=300)
    story.queue("etl", parent="old", memory=200)
    application = story.submit(count=5, queue="etl")
    assert story.queue("etl", parent="new").path == "root.new.etl"
    assert (old.used, new.used["memory"], story.counts(application)) == ({}, 300, [3])


def test_a_moved_application_takes_its_containers_and_its_asks_along(story):
    old, new = story.queue("default", memory=200), story.queue("larger", memory=400)
    moved, behind = story.submit(count=5), story.submit(count=5)
    story.do("move", moved, new, QueueDefaults(priority=3, max_lifetime=60))
    story.update(moved, priority=None, lifetime=3600)
    assert (story.counts(moved, behind), old.count, new.count) == ([4, 2], 2, 4)
    assert (moved.priority, moved.timeouts.lifetime) == (3, 60)


def test_queue_5_the_default_lifetime_fills_in_and_the_maximum_caps():
    defaults = QueueDefaults(default_lifetime=60, max_lifetime=600)
    assert [defaults.lifetime(asked) for asked in (None, 10, 6000)] == [60, 10, 600]
    assert (QueueDefaults(max_lifetime=600).lifetime(None), QueueDefaults().lifetime(None)) == (600, None)


def test_headroom_is_exactly_what_could_be_granted(story):
    story.capacity(memory=1000, vcores=100)
    story.queue("team", memory=700)
    for name in ("etl", "reports"):
        story.queue(name, parent="team")
    story.submit(count=2, queue="reports")
    application = story.submit(queue="etl")
    assert headroom_of(story.cluster.scheduler, application) == {"memory": 500, "vcores": 98}
    story.submit(count=4)
    assert headroom_of(story.cluster.scheduler, application)["memory"] == 400
    assert (bool(story.request(application, 401).id), bool(story.request(application, 400).id)) == (False, True)


def test_a_parent_shows_what_waits_below_it_and_why(story):
    team = story.queue("team", memory=200)
    story.queue("etl", parent="team")
    story.submit(count=1000, queue="etl")
    demand = run(demands(team))[team]
    assert (demand.pending["memory"], demand.containers) == (99_800, 998)
    assert demand.reasons == {'queue "team" is full: 100 MiB more would pass its maximum of 200 MiB': 998}


def test_a_queue_is_found_by_its_path_or_by_a_name_that_is_its_alone(story):
    tree = story.cluster.tree
    for team in ("a", "b"):
        story.queue(team)
        story.queue(f"{team}-etl", parent=team, yarn_name="ETL")
    story.queue("reports", parent="a")
    for text, names in (("root.a.ETL", ["a-etl"]), ("b.ETL", ["b-etl"]), ("ETL", ["a-etl", "b-etl"]), ("etl", [])):
        assert [queue.name for queue in tree.named(text)] == names
    assert (tree.yarn_name("reports"), tree.yarn_name("a-etl")) == ("reports", "root.a.ETL")
