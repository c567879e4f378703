"""Who gets into which queue, and when (QUEUE-3, QUEUE-4, ACLs and mappings)."""

import pytest

from kubeyarn.core.model.application import Application, ApplicationInStore, QueueDefaults
from kubeyarn.core.model.attempt import Attempt
from kubeyarn.core.model.group import Group
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.configuration import MappingRule
from kubeyarn.core.scheduler.headroom import headroom_of
from tests.core.conftest import Story, run


def test_queue_3_a_user_may_pass_the_factor_by_one_container(story):
    story.capacity(memory=1000, vcores=100)
    story.queue("default", guarantee=30, user_limit_factor=1)
    first = story.submit(count=10, user="ann")
    assert story.counts(first, story.submit(count=1, user="ann"), story.submit(count=10, user="bob")) == [4, 0, 4]
    assert "spec.userLimit.factor" in first.obstacle
    assert headroom_of(story.cluster.scheduler, first)["memory"] == 0
    story.queue("default", guarantee=30)
    assert story.counts(first) == [6]


@pytest.mark.parametrize(("least", "counts"), [(10, [4, 4, 2]), (50, [6, 4, 0]), (100, [10, 0, 0])])
def test_queue_3_users_who_wait_share_equally_down_to_the_minimum_percent(story, least, counts):
    story.capacity(memory=1, vcores=1)
    story.queue("default", guarantee=100, min_user_percent=least)
    applications = [story.submit(count=20, user=user) for user in ("ann", "bob", "cy")]
    story.capacity(memory=1000, vcores=100)
    assert story.counts(*applications) == counts


def test_queue_3_a_user_whose_ask_can_never_fit_holds_nobody_down(story):
    story.capacity(memory=1000, vcores=100)
    story.queue("default", guarantee=100, min_user_percent=10)
    assert story.counts(story.submit(count=1, memory=2000, user="ann"), story.submit(count=20, user="bob")) == [0, 10]


def test_queue_4_applications_past_the_parallel_cap_wait_and_go_by_priority(story):
    story.queue("team", max_parallel=1)
    for name in "ab":
        story.queue(name, parent="team")
    first, second = story.submit(count=1, queue="a"), story.submit(count=1, queue="a")
    urgent = story.submit(count=1, queue="b", priority=1)
    assert (story.counts(first, second, urgent), second.state) == ([1, 0, 0], "ACCEPTED")
    assert 'queue "team" runs at most 1 applications at once' in second.obstacle
    story.end(story.granted(first)[0], 0)
    assert story.counts(second, urgent) == [0, 1]
    story.queue("team", max_parallel=2)
    assert story.counts(second) == [1]


def test_queue_4_the_cap_for_each_user_has_exceptions(story):
    story.queue("default", max_parallel_per_user=1, max_parallel_of={"bob": 2})
    applications = [story.submit(count=1, user=user) for user in ["ann", "bob"] * 3]
    assert story.counts(*applications) == [1, 1, 0, 1, 0, 0]
    anns, bobs = (each.obstacle for each in applications[-2:])
    assert "(spec.maxParallelApplicationsPerUser)" in anns and "(spec.maxParallelApplicationsOf)" in bobs


def test_queue_4_an_application_that_was_let_in_is_never_put_out(story):
    application = story.submit()
    story.do("move", application, story.queue("shut", max_parallel=0), QueueDefaults())
    assert story.request(application).id


def test_queue_4_a_stopped_queue_and_those_below_it_take_nothing_new_and_drain(story):
    story.queue("team")
    leaf = story.queue("etl", parent="team")
    application = story.submit(queue="etl")
    team = story.queue("team", is_stopped=True)
    assert 'queue "team" is STOPPED' in queue_placement.refusal(leaf)
    assert story.request(application).id and queue_placement.state(team) == "DRAINING"
    story.do("kill", application, "")
    assert (queue_placement.state(team), queue_placement.state(leaf)) == ("STOPPED", "STOPPED")


def test_queue_4_the_cap_on_applications_counts_all_below_but_not_a_move_among_them(story):
    team = story.queue("team", max_applications=1)
    a, b = (story.queue(name, parent="team") for name in "ab")
    assert (queue_placement.refusal(b), "is not a leaf" in queue_placement.refusal(team)) == ("", True)
    story.submit(queue="a")
    assert (
        "already has its 1 applications" in queue_placement.refusal(b),
        queue_placement.refusal(b, coming_from=a),
    ) == (True, "")


def test_acls_add_up_from_the_root_and_an_administrator_may_submit(story):
    assert queue_placement.may_submit(story.cluster.tree["default"], "anyone", ())
    story.queue("team", submit_acl=" staff", administer_acl="boss")
    leaf = story.queue("etl", parent="team", submit_acl="ann")
    callers = [("ann", ()), ("bob", ["staff"]), ("boss", ()), ("staff", ())]
    assert [queue_placement.may_submit(leaf, *each) for each in callers] == [True, True, True, False]
    assert [queue_placement.may_administer(leaf, *each) for each in callers] == [False, False, True, False]


@pytest.mark.parametrize(
    ("asked", "user", "groups", "override", "queue"),
    [
        ("default", "ann", [], False, "etl"),
        ("default", "bob", ["system:authenticated", "staff"], False, "staff"),
        ("default", "bob", ["none", "nothing", "etl"], False, "etl"),
        ("default", "j.doe", [], False, "doe"),
        ("default", "users", [], False, None),
        ("default", "bob", [], False, None),
        ("staff", "ann", [], False, None),
        ("staff", "ann", [], True, "etl"),
    ],
)
def test_the_first_mapping_whose_leaf_exists_chooses_the_queue(story, asked, user, groups, override, queue):
    targets = "users.%user", "%primary_group", "%secondary_group", "%user"
    story.queue(
        "root", mappings=(MappingRule("etl", user="ann"), *map(MappingRule, targets)), mappings_override=override
    )
    for name in ("etl", "staff", "users"):
        story.queue(name)
    story.queue("doe", parent="users", yarn_name="j_dot_doe")
    found = queue_placement.mapped(story.cluster.tree, asked, user, groups)
    assert (found and found.name) == queue


def test_alloc_10_a_label_must_be_the_queues_or_be_on_a_node(story):
    anyone, listed = story.cluster.tree["default"], story.queue("listed", labels=("gpu",))
    assert (
        queue_placement.label_refusal(listed, "gpu", set())
        == queue_placement.label_refusal(anyone, "ssd", {"ssd"})
        == ""
    )
    assert "no access to node label 'ssd'" in queue_placement.label_refusal(listed, "ssd", {"ssd"})
    assert "no node has the label 'gpu'" in queue_placement.label_refusal(anyone, "gpu", {"ssd"})


def test_queue_3_a_user_who_waits_for_something_else_holds_nobody_down(racked):
    racked.node("node-c", memory=100, label="gpu")
    racked.queue("default", min_user_percent=25)
    ann, _ = racked.submit(master=200, user="ann"), racked.submit(master=200, user="bob")
    racked.submit(count=2, user="cy", placement=Placement("gpu"))
    racked.run(ann.attempt.master)
    assert all(racked.request(ann).id for _ in range(18))


def test_queue_4_a_restart_lets_in_only_those_that_were_in(story):
    story.queue("default", max_parallel=1)
    before = [story.submit(count=1, priority=priority) for priority in (0, 1, 2)]
    after = Story()
    after.do("set_queues", {})
    after.storing = False
    for old in before:
        group = Group("work", 1, 0, old.groups["work"].size)
        restored = Application(
            old.key,
            old.id,
            old.queue,
            0,
            groups={"work": group},
            state=old.state,
            in_store=ApplicationInStore(attempt=1),
        )
        restored.attempt = Attempt(1, last_container=old.attempt.last_container)
        run(after.cluster.restore(restored, []))
        run(after.cluster.resume(restored))
    after.do("set_queues", story.queues)
    assert after.counts(*after.cluster.applications.values()) == [1, 0, 0]
