import pytest

from kubeyarn.core.model.container import PodReport
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.states import Phase
from tests.core.conftest import Story


@pytest.fixture
def story(story):
    story.capacity(memory=1000, vcores=100)
    return story


def finish(story, *containers):
    for container in containers:
        story.end(container, 0)


def test_two_gangs_that_cannot_both_fit_run_one_after_the_other(story):
    first, second = story.submit(count=6, gang=True), story.submit(count=6, gang=True)
    assert (story.counts(first, second), story.cluster.tree.root.used["memory"]) == ([6, 0], 600)
    assert 'gang "work" needs capacity for 6 at once, and the cluster is full' in second.obstacle
    finish(story, story.granted(first)[0])
    assert story.counts(second) == [0]
    finish(story, story.granted(first)[0])
    assert story.counts(second) == [6]


def test_a_gang_that_cannot_start_anyway_lets_others_pass(story):
    story.submit(count=6)
    story.submit(count=6, gang=True)
    story.rounds(2)
    assert story.counts(story.submit(count=4)) == [4]


def test_a_stream_of_small_requests_cannot_starve_a_gang(story):
    stream = story.submit(count=1000)
    gang = story.submit(count=6, gang=True)
    for _ in range(16):
        finish(story, story.granted(stream)[0])
        story.rounds()
    assert story.counts(stream, gang) == [4, 6]


def test_a_gang_is_not_starved_from_another_queue_either(story):
    story.queue("other")
    stream = story.submit(count=1000, queue="other")
    gang = story.submit(count=9, gang=True)
    for _ in range(19):
        finish(story, story.granted(stream)[0])
        story.rounds()
    assert story.counts(stream, gang) == [1, 9]


def test_capacity_is_not_reserved_for_ever_behind_containers_that_never_end(story):
    early = story.submit(count=6)
    story.submit(count=8, gang=True)
    story.rounds()
    story.submit(count=4)
    finish(story, *story.granted(early))
    story.rounds()
    late = story.submit(count=1)
    assert story.counts(late) == [0] and "capacity is reserved for a gang" in late.obstacle
    story.wait(60)
    assert story.counts(late) == [1]


GPU = {"memory": 250, "extended": {"gpu": 1}}


@pytest.mark.parametrize("maximum", [None, 1000], ids=["its queue has capacity", "its queue is full"])
def test_a_gang_that_waits_for_labelled_nodes_holds_up_no_other_queue_elsewhere(racked, maximum):
    racked.node("node-a", label="gpu", extended={"gpu": 4})
    racked.queue("ml", memory=maximum)
    wanted = GPU | {"queue": "ml", "placement": Placement("gpu")}
    singles, gang = racked.submit(count=1000, **wanted), racked.submit(count=4, gang=True, **wanted)
    racked.rounds()
    finish(racked, *racked.granted(singles))
    racked.rounds()
    assert racked.counts(racked.submit(count=5)) == [5]
    finish(racked, *racked.granted(singles))
    assert racked.counts(singles, gang) == [0, 4]


def test_the_memory_beside_the_gpus_that_are_kept_is_kept_too(racked):
    racked.node("node-a", extended={"gpu": 4})
    racked.queue("ml")
    singles, gang = racked.submit(count=1000, queue="ml", **GPU), racked.submit(count=4, queue="ml", gang=True, **GPU)
    racked.rounds()
    finish(racked, *racked.granted(singles))
    racked.rounds()
    plain = racked.submit(count=1000, memory=250)
    for _ in range(4):
        racked.place(singles, plain)
        finish(racked, racked.granted(singles)[0])
        racked.rounds()
    assert racked.counts(gang) == [4]


def test_capacity_that_was_gathered_node_by_node_is_reserved_until_the_gang_has_it(racked):
    racked.node("node-a", extended={"gpu": 4})
    racked.queue("ml")
    racked.place(early := racked.submit(count=8, memory=250))
    gang = racked.submit(count=4, queue="ml", gang=True, **GPU)
    racked.rounds()
    plain = racked.submit(count=1000, memory=250)
    for container in racked.granted(early):
        finish(racked, container)
        racked.place(plain)
    racked.rounds()
    for container in reversed(racked.granted(plain)):
        finish(racked, container)
        racked.place(plain)
        racked.rounds()
    assert racked.counts(gang) == [4]


def test_what_a_full_queue_frees_for_a_gang_does_not_go_to_the_rest_of_a_full_cluster(story):
    story.queue("small", memory=500)
    stream, others = story.submit(count=1000, queue="small"), story.submit(count=1000)
    gang = story.submit(count=3, queue="small", gang=True)
    for _ in range(8):
        story.rounds()
        finish(story, story.granted(stream)[0])
    assert story.counts(gang, others) == [3, 5]


def test_a_gang_within_its_guarantee_preempts_for_all_its_members(story):
    story.queue("sure", guarantee=60)
    borrower, gang = story.submit(count=20), story.submit(count=6, gang=True, queue="sure")
    story.rounds()
    story.wait(15)
    assert story.counts(borrower, gang) == [4, 6]


def test_a_gang_must_fit_node_by_node(racked):
    gang = racked.submit(count=3, memory=600, gang=True)
    assert racked.counts(gang) == [0] and "node by node" in gang.obstacle
    racked.node("node-c")
    assert racked.counts(gang) == [3]


def test_a_gang_of_which_one_member_finds_no_node_gives_all_its_capacity_back(racked):
    gang = racked.submit(count=3, gang=True)
    members = racked.granted(gang)
    for member in members[:2]:
        racked.run(member)
    racked.report(members[2], node=None, obstacle="its pod is unschedulable")
    racked.wait(60)
    assert [each.ending.exit_status for each in members] == [-100] * 3
    assert "found no node within 60 s: its pod is unschedulable" in members[0].ending.diagnostics
    again = racked.granted(gang)
    assert [each.phase for each in again] == [Phase.ALLOCATED] * 3 and gang.groups["work"].done == 0


def test_a_gang_is_larger_than_the_cap_on_unscheduled_pods(story):
    assert story.counts(story.submit(count=50, memory=10, gang=True)) == [50]


def test_a_gang_of_5000_starts_however_long_its_pods_take_to_make_and_to_place():
    story = Story(fixed=False, max_unscheduled_pods=100)
    for number in range(50):
        story.node(f"node-{number}", memory=10_000)
    story.making_pods = False
    gang = story.submit(count=5000, gang=True)
    members = story.granted(gang)
    assert len(members) == 5000
    # A thousand pods are made in a minute, and half as many are placed. That takes ten times gangStartSeconds.
    for minute in range(10):
        for member in members[1000 * minute : 1000 * (minute + 1)]:
            story.cluster.report(member, PodReport())
        story.wait(30)
        for member in members[500 * minute : 500 * (minute + 1)]:
            node = f"node-{member.role.index // 100}"
            story.cluster.report(member, PodReport(node=node, phase=Phase.RUNNING, started_at=story.now))
        story.wait(29)
    assert story.granted(gang) == members and {each.phase for each in members} == {Phase.RUNNING}
