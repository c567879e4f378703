"""Placement on NodeManagers, and what they are told."""

import pytest

from kubeyarn.core.model.node_manager import ContainerStatus, Health, NodeConfiguration, NodeRegistration
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.records.endings import Ending, ExitStatus
from kubeyarn.core.records.ids import NodeId
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState, Phase
from kubeyarn.core.scheduler.headroom import headroom_of
from tests.core.conftest import Story, run
from tests.core.master import Master

NEVER, FALLBACK, PREFERRED, ONLY = NodeManagerUse


class Machine:
    def __init__(self, story, host="old", memory=1000, port=8041, **configuration):
        self.story, self.managers, self.statuses = story, story.cluster.node_managers, {}
        self.managers.configure(host, NodeConfiguration(**configuration))
        capability = Resource(memory=memory, vcores=100)
        self.manager = self.managers.register(NodeRegistration(NodeId(host, port), host, 8042, "3", capability, 1), [])
        self.beats()

    def beats(self):
        containers, statuses = self.story.cluster.node_manager_containers, list(self.statuses.values())
        self.managers.heartbeat(self.manager)
        containers.take(self.manager, statuses)
        self.story.do("review_nodes")
        self.statuses = {each.id: each for each in statuses if not each.ending}
        return containers.orders(self.manager, statuses)

    def runs(self, container, exit_status=None):
        ending = None if exit_status is None else Ending(exit_status, "")
        self.statuses[container.id] = ContainerStatus(container.id, Phase.RUNNING, container.capability, ending)
        return self.beats()

    def configure(self, **configuration):
        self.managers.configure(self.manager.host, NodeConfiguration(**configuration))
        self.story.wait(0)


def master_in(story, use, **fields):
    story.queue("default", node_managers=use)
    master = Master(story, **fields)
    master.pod_extra = Resource(memory=96)
    return master


def nodes_of(master):
    return [each.node for each in master.pods]


@pytest.fixture
def story():
    story = Story(fixed=False)
    story.node("new", memory=700)
    return story


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (NEVER, [None] * 2),
        (ONLY, ["old:8041"] * 4),
        (FALLBACK, [None] * 2 + ["old:8041"] * 4),
        (PREFERRED, ["old:8041"] * 4 + [None] * 2),
    ],
)
def test_a_queue_chooses_the_kind_of_machine_and_neither_is_overfilled(story, use, expected):
    Machine(story, memory=1000)
    story.node("spare", memory=200)  # It is too small for a pod, but keeps the cluster as a whole from being full.
    (master := master_in(story, use)).allocate(9, 250)
    story.rounds(2)
    assert nodes_of(master) == expected
    assert all(each.size["memory"] == (250 if each.node else 346) for each in master.pods)


def test_a_container_with_no_vcores_goes_to_a_node_manager_although_its_pod_would_need_one(story):
    Machine(story)
    (master := master_in(story, PREFERRED)).pod_extra = Resource(memory=96, vcores=1)
    master.allocate(1, vcores=0)
    assert nodes_of(master) == ["old:8041"]


def test_an_edit_of_the_queue_applies_to_the_asks_that_wait(story):
    (master := master_in(story, ONLY)).allocate(1, 250)
    assert "are not NodeManagers" in master.application.obstacle
    story.queue("default", node_managers=FALLBACK)
    assert [(each.node, each.size["memory"]) for each in master.pods] == [(None, 346)]


@pytest.mark.parametrize(
    ("prefix", "user", "is_there"),
    [(None, "system:namespace:a", False), ("kerberos:", "alice", False), ("kerberos:", "kerberos:alice", True)],
)
def test_only_what_came_by_rpc_under_a_proven_name_goes_to_a_node_manager(prefix, user, is_there):
    story = Story(fixed=False, kerberos_prefix=prefix)
    story.node("new")
    Machine(story)
    (master := master_in(story, ONLY, user=user, user_name="alice")).allocate(1)
    assert nodes_of(master) == ["old:8041" if is_there else None]


def test_hosts_come_before_racks_and_the_queues_preference_and_the_rest_take_turns(story):
    for host, rack in (("a", "/east"), ("b", "/east"), ("c", "/west")):
        Machine(story, host, rack=rack)
    for use, asked, expected in (
        (FALLBACK, {"count": 1, "places": {"b": 1, "/east": 1}}, ["b:8041"]),
        (PREFERRED, {"count": 1, "places": {"new": 1, "/default-rack": 1}}, [None]),
        (PREFERRED, {"count": 2, "places": {"/west": 2}}, ["c:8041"] * 2),
        (PREFERRED, {"count": 3}, ["a:8041", "b:8041", "c:8041"]),
        (PREFERRED, {"count": 2, "blacklist_additions": ["a", "c"]}, ["b:8041"] * 2),
    ):
        (master := master_in(story, use, type="MAPREDUCE")).allocate(**asked)
        assert nodes_of(master) == expected


@pytest.mark.parametrize("has_left", [False, True], ids=["for the first time", "again on another port"])
def test_an_ask_for_a_host_is_met_when_its_node_manager_joins(story, has_left):
    before = Machine(story, memory=50) if has_left else None
    master = master_in(story, ONLY)
    master.allocate(1, places={"old": 1, "/default-rack": 1}, closed=["/default-rack"], strict=True)
    if before:
        before.managers.leave(before.manager, NodeState.SHUTDOWN)
    Machine(story, port=9000)
    assert nodes_of(master) == ["old:9000"]


@pytest.mark.parametrize("kind", ["YARN", "MAPREDUCE"])
@pytest.mark.parametrize("has_left", [False, True], ids=["for the first time", "again on another port"])
def test_a_blacklisted_host_is_avoided_when_its_node_manager_joins(story, has_left, kind):
    before = Machine(story) if has_left else None
    master = master_in(story, ONLY, type=kind)
    master.allocate(0, blacklist_additions=["old"])
    if before:
        before.managers.leave(before.manager, NodeState.SHUTDOWN)
    Machine(story, port=9000)
    master.allocate(1)
    assert nodes_of(master) == []
    master.allocate(blacklist_removals=["old"])
    assert nodes_of(master) == ["old:9000"]


def test_an_ask_for_a_host_can_be_withdrawn_while_its_node_manager_is_away(story):
    machine, master = Machine(story), master_in(story, ONLY)
    master.allocate(places={"old": 1})
    machine.managers.leave(machine.manager, NodeState.SHUTDOWN)
    master.allocate(places={"old": 0})
    assert master.application.registration.localities == {}


def test_a_container_grows_only_as_far_as_its_node_manager_has_space(story):
    machine, master = Machine(story, memory=500), master_in(story, ONLY)
    master.allocate(2, 200)
    first, second = master.allocate().granted
    story.cluster.resizes.ask(first, Resource(memory=400, vcores=1))
    story.rounds()
    assert first.capability["memory"] == 200
    machine.runs(second, exit_status=0)
    assert first.capability["memory"] == first.size["memory"] == 400


def test_a_shrink_is_sent_even_if_no_heartbeat_had_shown_the_growth_before_it(story):
    machine, master = Machine(story), master_in(story, ONLY)
    master.allocate(1)
    [container] = master.allocate().granted
    for memory in (400, 200):
        machine.statuses[container.id] = ContainerStatus(container.id, Phase.RUNNING, container.capability)
        story.cluster.resizes.ask(container, Resource(memory=memory, vcores=1))
        story.settle()
    assert machine.beats().to_resize == [container]


def test_a_stop_is_sent_once_its_cause_is_stored_and_the_space_is_free_once_it_is_reported(story):
    machine, master = Machine(story, memory=100), master_in(story, ONLY)
    master.allocate(2)
    [container] = master.allocate().granted
    machine.runs(container)
    story.storing = False
    master.allocate(release=[container])
    assert machine.beats().to_stop == []
    story.storing = True
    assert machine.beats().to_stop == machine.beats().to_stop == [container.id] and master.pods == [container]
    machine.runs(container, exit_status=-106)
    assert container.ending.exit_status == ExitStatus.ABORTED and len(master.pods) == 1


def test_a_container_that_is_started_after_its_release_is_stopped(story):
    machine, master = Machine(story), master_in(story, ONLY)
    master.allocate(1)
    [container] = master.allocate().granted
    master.allocate(release=[container])
    machine.beats()
    assert container.ending and machine.runs(container).to_stop == [container.id]


def test_a_drain_waits_for_the_applications_that_ran_there_or_for_its_timeout(story):
    machine, master = Machine(story), master_in(story, PREFERRED)
    master.allocate(2)
    ended, running = master.allocate().granted
    machine.runs(ended, exit_status=0)
    machine.runs(running)
    machine.configure(is_decommissioning=True, drain_seconds=100)
    master.allocate(1)
    assert nodes_of(master) == ["old:8041", None]
    story.wait(100)
    assert machine.beats().to_stop == [running.id] and not machine.managers.is_drained(machine.manager)
    machine.runs(running, exit_status=-106)
    master.allocate()
    master.allocate()
    assert machine.beats().to_remove and machine.managers.is_drained(machine.manager)


def test_an_unhealthy_node_manager_can_be_decommissioned(story):
    machine, master = Machine(story), master_in(story, ONLY)
    master.allocate(1)
    machine.managers.describe(machine.manager, Health(is_healthy=False, report="no disks"), "")
    machine.configure(is_decommissioning=True)
    story.wait(20)
    machine.beats()
    assert not master.pods and machine.managers.is_drained(machine.manager)


def test_a_silent_node_manager_is_lost_with_its_containers(story):
    machine, master = Machine(story), master_in(story, ONLY)
    master.allocate(1)
    machine.runs(container := master.allocate().granted[0])
    story.wait(600)
    [told] = (answer := master.allocate()).updated_nodes
    assert (told.name, told.state, answer.completed) == ("old:8041", NodeState.LOST, [container])
    assert story.cluster.capacity.total["memory"] == 700


def test_a_silent_node_manager_gets_nothing_and_still_counts_towards_the_guarantees(story):
    machine = Machine(story)
    story.wait(11)
    (master := master_in(story, ONLY)).allocate(1)
    assert not master.pods and "send no heartbeats" in master.application.obstacle
    assert story.cluster.capacity.total["memory"] == 1700
    machine.beats()
    assert nodes_of(master) == ["old:8041"]


def test_no_new_keys_are_given_while_a_container_that_was_ended_still_runs(story):
    machine, master = Machine(story), master_in(story, ONLY)
    master.allocate(1)
    [container] = master.allocate().granted
    master.allocate(release=[container])
    machine.beats()
    machine.runs(container)
    story.wait(11)
    assert "may still run" in machine.managers.new_keys_refusal(machine.manager)


@pytest.mark.parametrize(("use", "memory"), [(NEVER, 700), (ONLY, 10_000), (FALLBACK, 10_700)])
def test_headroom_is_that_of_the_machines_which_the_queue_uses(story, use, memory):
    Machine(story, memory=10_000)
    assert headroom_of(story.cluster.scheduler, master_in(story, use).application)["memory"] == memory


@pytest.mark.parametrize(("use", "node", "machine", "count"), [(NEVER, 700, 100_000, 3), (ONLY, 100_000, 1000, 5)])
def test_masters_leave_half_of_each_kind_of_machine_to_workers(story, use, node, machine, count):
    story.node("new", memory=node)
    Machine(story, memory=machine)
    story.queue("default", masters=50, node_managers=use)
    applications = [story.submit(master=100, speaks_hadoop=True) for _ in range(9)]
    assert sum(story.counts(*applications)) == count and "masters have their share" in applications[-1].obstacle


def test_preemption_on_a_node_manager_frees_only_what_the_container_itself_needs():
    story = Story(fixed=False, preemption_wait=0)
    story.node("spare", memory=200)
    machine = Machine(story)
    story.queue("owed", guarantee=90, node_managers=PREFERRED)
    (borrower := master_in(story, PREFERRED)).allocate(4, 250)
    (owed := Master(story, queue="owed")).pod_extra = borrower.pod_extra
    owed.allocate(1, 250)
    for _ in range(3):
        story.rounds()
        machine.beats()
    assert story.counts(borrower.application, owed.application) == [3, 1]


@pytest.mark.parametrize("use", [ONLY, PREFERRED])
def test_nothing_is_preempted_on_node_managers_for_a_master_that_would_pass_the_masters_share_of_them(use):
    story = Story(fixed=False, preemption_wait=0)
    story.node("labelled", memory=100_000, label="other")
    machine = Machine(story)
    story.queue("owed", masters=50, guarantee=100, node_managers=use)
    first = story.submit(master=400, queue="owed", speaks_hadoop=True)
    (borrower := master_in(story, ONLY)).allocate(3, 200)
    second = story.submit(master=200, queue="owed", speaks_hadoop=True)
    for _ in range(3):
        story.rounds()
    assert story.counts(first, borrower.application, second) == [1, 3, 0]
    assert not any(each.stopping for each in machine.managers.containers_on(machine.manager))


def test_what_runs_on_a_draining_node_manager_takes_nothing_from_the_autoscalers_ceiling():
    story = Story(fixed=False, autoscaling_ceiling=Resource(memory=1000, vcores=1000))
    machine, master = Machine(story), master_in(story, PREFERRED)
    master.allocate(3, 250)
    machine.configure(is_decommissioning=True)
    story.queue("pods")
    story.submit(count=1, memory=400, queue="pods")
    assert run(story.cluster.autoscaling.placeholders()).total() == 1


def test_masters_avoid_a_node_manager_on_which_a_launch_has_failed(story):
    broken, _ = Machine(story, "a"), Machine(story, "b")
    broken.managers.launch_failed(broken.manager)
    story.queue("default", masters=90, node_managers=ONLY)
    applications = [story.submit(master=100, speaks_hadoop=True) for _ in range(2)]
    assert [each.attempt.master.node for each in applications] == ["b:8041"] * 2
