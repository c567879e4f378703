"""Which waiting containers get placeholders."""

from kubeyarn.core.model.node_requirements import NodeRequirements, Toleration
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues.configuration import PartitionCapacity
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler import autoscaling
from kubeyarn.core.scheduler.quotas import Quota
from tests.core.conftest import Story, run


def elastic(memory=10_000, **extended):
    return Story(fixed=False, autoscaling_ceiling=Resource(extended, memory=memory, vcores=1000))


def placeholders(story):
    wanted = run(story.cluster.autoscaling.placeholders())
    story.rounds()
    return wanted


def by_memory(story):
    return {each.size["memory"]: count for each, count in placeholders(story).items()}


def reason(application):
    [ask] = application.scheduling.asks.values()
    return ask.obstacle


def test_with_no_nodes_nothing_is_granted_and_each_container_asks_for_one():
    story = elastic()
    application = story.submit(count=5, memory=400)
    assert (by_memory(story), story.counts(application)) == ({400: 5}, [0])
    assert reason(application) == "the cluster has no usable node; the autoscaler has been asked for nodes"
    story.node("first")
    story.place(application)
    assert (by_memory(story), story.counts(application)) == ({400: 3}, [2])
    story.node("second", memory=2000)
    assert (by_memory(story), story.counts(application)) == ({}, [5])


def test_what_runs_and_what_is_asked_for_stay_under_the_ceiling_together():
    story = elastic(memory=1500)
    story.node("first")
    application = story.submit(count=10, memory=500)
    story.place(application)
    assert by_memory(story) == {500: 1}
    story.node("second", memory=500)
    assert by_memory(story) == {}
    assert reason(application).endswith("more nodes would pass the operator's autoscalingCeiling of 1500 MiB")


def test_a_resource_that_the_ceiling_does_not_name_is_never_asked_for():
    for story, wanted in ((elastic(), {}), (elastic(**{"example.com/gpu": 2}), {100: 2})):
        story.submit(count=5, extended={"example.com/gpu": 1})
        assert by_memory(story) == wanted


def test_maxima_and_user_limits_are_shares_of_the_ceiling():
    story = elastic()
    story.queue("fixed", memory=300)
    story.queue("tenth", percent=10)
    story.queue("capped", guarantee=20, user_limit_factor=1)
    for queue, memory in (("fixed", 100), ("tenth", 200), ("capped", 500)):
        story.submit(count=20, memory=memory, queue=queue)
    assert by_memory(story) == {100: 3, 200: 5, 500: 4}


def test_masters_ask_only_for_their_share_and_held_back_applications_for_nothing():
    story = elastic()
    story.queue("single", max_parallel=1)
    for _ in range(5):
        story.submit(master=400)
        story.submit(count=1, memory=100, queue="single")
    story.queue("small", masters=1)
    story.submit(master=900, queue="small")
    assert by_memory(story) == {400: 2, 100: 1, 900: 1}


def test_a_quota_bounds_what_its_namespace_asks_for():
    story = elastic()
    quotas = story.cluster.scheduler.quotas
    quotas.by_namespace[""], quotas.cost = {"pods": Quota("pods", Resource(pods=3))}, lambda *_: Resource(pods=1)
    story.submit(count=10)
    story.submit(count=10)
    assert by_memory(story) == {100: 3}


def test_guarantees_are_shares_of_the_nodes_that_exist():
    story = elastic(memory=100_000)
    story.queue("owner", guarantee=50)
    story.node("only")
    story.place(borrower := story.submit(count=10))
    owner = story.submit(count=10, queue="owner")
    story.rounds(20)
    assert story.cluster.tree["owner"].guarantee["memory"] == 500
    assert story.counts(borrower, owner) == [5, 5]


def test_a_gang_asks_for_all_its_members_or_for_none():
    story = elastic(memory=5000)
    story.submit(count=40, memory=100, gang=True)
    story.submit(count=6, memory=200, gang=True)
    assert by_memory(story) == {100: 40}


def test_asks_take_turns_and_each_has_a_bound(monkeypatch):
    story = elastic()
    story.submit(count=1000, memory=100)
    assert by_memory(story) == {100: 20}
    story.submit(count=1000, memory=200)
    monkeypatch.setattr(autoscaling, "MAX_PLACEHOLDERS", 10)
    assert by_memory(story) == {100: 5, 200: 5}


def test_a_placeholder_names_only_the_nodes_that_it_must():
    story = elastic()
    story.node("full", memory=100)
    story.place(story.submit(count=1))
    story.node("free")
    story.submit(count=1, placement=Placement(places=("full",), is_strict=True))
    story.submit(count=1, memory=50, placement=Placement(places=("full", "/east"), is_strict=True))
    story.submit(count=1, placement=Placement(places=("full",), avoid=frozenset({"full", "free", "/west"})))
    assert {each.placement for each in placeholders(story)} == {
        Placement(places=("/east",), is_strict=True),
        Placement(avoid=frozenset({"free", "/west"})),
    }


def test_an_ask_for_which_no_node_comes_goes_last_under_the_ceiling():
    story = elastic()
    story.submit(count=20, memory=500, gang=True)
    assert by_memory(story) == {500: 20}
    story.wait(autoscaling.PATIENCE_SECONDS)
    story.submit(count=3)
    assert by_memory(story) == {100: 3}


def test_masters_leave_half_of_the_nodes_that_exist_and_the_others_ask_for_more():
    story = elastic(memory=100_000)
    story.node("only")
    masters = [story.submit(master=100) for _ in range(10)]
    assert (sum(story.counts(*masters)), by_memory(story)) == (5, {100: 5})


def test_a_placeholder_avoids_space_that_would_not_count():
    story = elastic()
    story.node("capped", memory=50, is_overridden=True)
    story.submit(count=1, placement=Placement(requirements=NodeRequirements(tolerations=(Toleration("", None, ""),))))
    assert [each.placement for each in placeholders(story)] == [Placement(avoid=frozenset({"capped"}))]


def test_under_a_node_label_too_a_guarantee_follows_the_nodes_and_a_maximum_the_ceiling():
    story = elastic()
    on_gpus = PartitionCapacity(guarantee_percent=50, maximum_percent=10)
    queue = story.queue("split", guarantee=50, label_capacities={"gpu": on_gpus})
    story.submit(count=20, queue="split", placement=Placement("gpu"))
    assert by_memory(story) == {100: 10}
    story.node("plain", memory=600)
    assert (queue.on("").guarantee["memory"], queue.on("gpu").guarantee) == (300, Resource())
