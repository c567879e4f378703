"""Runs commands in random order, and checks the core against sums that this file makes from the containers alone."""

from collections import Counter, defaultdict

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from kubeyarn.core.model.application import QueueDefaults
from kubeyarn.core.queues import queue_placement
from kubeyarn.core.queues.configuration import PartitionCapacity, QueueConfiguration
from kubeyarn.core.queues.validation import validate
from kubeyarn.core.records.endings import DELETED
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState, Phase
from tests.core.conftest import Story
from tests.core.master import Master

NAMES = ("memory", "vcores")
QUEUES, NODES = st.sampled_from("abcde"), st.sampled_from(["node-a", "node-b", "node-c"])
USERS, MEMORY = st.sampled_from(["ann", "bob"]), st.sampled_from([50, 100, 250, 700])
ANY = st.integers(0, 1000)
LIMITS = st.builds(
    QueueConfiguration,
    parent=st.sampled_from(["root", "root", "a", "b"]),
    max_master_percent=st.sampled_from([10, 50]),
    maximum_percent=st.sampled_from([100, 100, 30, 70]),
    maximum=st.sampled_from([Resource(), Resource(), Resource(memory=600), Resource(memory=1500, vcores=6)]),
    guarantee_percent=st.sampled_from([0, 20, 50, 80]),
    is_fair=st.booleans(),
    min_user_percent=st.sampled_from([100, 100, 25]),
    user_limit_factor=st.sampled_from([None, None, None, 1]),
    intra_queue_preemption=st.booleans(),
    # No node has this label, so it changes no limit, but guarantees are then decided in partitions.
    label_capacities=st.sampled_from([{}] * 7 + [{"gpu": PartitionCapacity(10)}]),
    max_parallel=st.sampled_from([None, None, None, 2]),
)


def pick(number, things):
    """Picks one of the things, and gives it in a list that is empty if there are none."""
    things = list(things)
    return [things[number % len(things)]] if things else []


def total(containers):
    return sum((Counter(dict(each.size)) for each in containers), Counter())


def fits(size, used, limit):
    return all(used[name] + size[name] <= limit[name] for name in NAMES if size[name] and name in limit)


class Sharing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.story = Story(fixed=False, max_unscheduled_pods=10_000)
        self.cluster, self.wanted, self.good = self.story.cluster, {}, {}
        self.applications, self.masters, self.granted, self.given = [], [], {}, set()
        tracker = self.cluster.scheduler.tracker
        charge = tracker.charge
        tracker.charge = lambda container: (self.before_a_grant(container), charge(container))

    @initialize(limits=st.lists(LIMITS, min_size=5, max_size=5))
    def begin(self, limits):
        for name in ("node-a", "node-b"):
            self.story.node(name)
        for name, each in zip("abcde", limits, strict=True):
            self.edit_queue(name, each)
        self.edit_queue("default", QueueConfiguration(guarantee_percent=20))

    # What the test works out for itself

    @property
    def allocated(self):
        return [each for application in self.applications for each in application.containers.live if each.id]

    def lineage(self, name):
        return [] if name == "root" else [name, *self.lineage(self.good[name].parent)]

    def below(self, name):
        return [each for each in self.allocated if name in self.lineage(each.application.queue)]

    def capacity(self):
        usable = [node for node in self.story.nodes.values() if node.state is NodeState.RUNNING]
        return {name: sum(node.capability[name] for node in usable) for name in NAMES}

    def maximum(self, name):
        if name == "root":
            return self.capacity()
        limits = self.good[name]
        shares = {each: int(most * limits.maximum_percent / 100) for each, most in self.maximum(limits.parent).items()}
        return {each: min(most, limits.maximum.get(each, most)) for each, most in shares.items()}

    def has_capacity(self, application, size, without=None):
        usable = {None} | {name for name, node in self.story.nodes.items() if node.state is NodeState.RUNNING}
        bounds = [([each for each in self.allocated if each.node in usable], self.capacity())]
        for name in self.lineage(application.queue):
            limits = self.good[name]
            bounds.append((self.below(name), self.maximum(name) if limits.maximum_percent < 100 else limits.maximum))
        return all(fits(size, total(each for each in held if each is not without), most) for held, most in bounds)

    def before_a_grant(self, container):
        assert container not in self.granted and container.id not in self.granted.values()
        self.granted[container] = container.id
        assert self.has_capacity(container.application, container.size, without=container)

    # What happens

    @rule(name=QUEUES, limits=st.none() | LIMITS)
    def edit_queue(self, name, limits):
        self.wanted.pop(name, None)
        self.wanted |= {name: limits} if limits else {}
        busy = {queue.name for queue in self.cluster.tree if queue.is_busy}
        self.good, _ = validate(self.wanted, self.good, busy)
        self.story.do("set_queues", self.good)

    def open_queue(self, number):
        return pick(
            number, [queue for queue in self.cluster.tree if queue.configured and not queue_placement.refusal(queue)]
        )

    @rule(
        queue=ANY, user=USERS, memory=MEMORY, count=st.integers(1, 12), gang=st.booleans(), priority=st.integers(0, 1)
    )
    def submit_group(self, queue, **fields):
        for each in self.open_queue(queue):
            self.submit(queue=each.name, retries=100, **fields)

    @rule(queue=ANY, user=USERS, master=MEMORY)
    def submit_master(self, queue, **fields):
        for each in self.open_queue(queue):
            self.submit(queue=each.name, **fields)

    def submit(self, **fields):
        """It must be known before its first grant."""
        self.story.storing = False
        self.applications.append(self.story.submit(**fields))
        self.story.storing = True
        self.story.settle()

    @rule(queue=ANY, user=USERS, count=st.integers(1, 8), memory=MEMORY)
    def register(self, queue, user, count, memory):
        for each in self.open_queue(queue):
            self.masters.append(master := Master(self.story, queue=each.name, user=user))
            self.applications.append(master.application)
            master.allocate(count, memory)

    @rule(which=ANY, count=st.none() | st.integers(0, 8), memory=MEMORY, releases=st.integers(0, 2))
    def allocate(self, which, count, memory, releases):
        for master in pick(which, self.masters):
            master.listens(*(each for each in master.pods if each.node and not each.pod.node_id))
            held = [each for each in master.pods if each.is_acquired]
            for container in master.allocate(count, memory, release=held[:releases]).granted:
                assert container.id not in self.given
                self.given.add(container.id)

    @rule(which=ANY, ask=st.tuples(st.integers(0, 8), MEMORY))
    def forget_asks(self, which, ask):
        for master in pick(which, self.masters):
            master.is_forgotten()
            master.registers()
            master.allocate(*ask)

    @rule(which=ANY, memory=MEMORY)
    def request(self, which, memory):
        for application in pick(which, [each for each in self.applications if each.context.master_size]):
            self.story.request(application, memory)

    @rule()
    def place_pods(self):
        self.story.place(*self.applications)

    @rule(which=ANY, exit_status=st.sampled_from([0, 1, None]))
    def end_container(self, which, exit_status):
        for container in pick(which, self.allocated):
            if exit_status is None:
                self.story.do("stop", container, DELETED)
            else:
                self.story.end(container, exit_status)

    @rule(which=ANY, memory=MEMORY, is_done=st.booleans())
    def resize(self, which, memory, is_done):
        for container in pick(which, [each for each in self.allocated if each.phase is Phase.RUNNING]):
            if not container.is_resizing:
                before, resizes = container.size["memory"], self.cluster.resizes
                had_capacity = self.has_capacity(container.application, Counter(memory=memory - before))
                resizes.ask(container, Resource(memory=memory, vcores=1))
                self.story.settle()
                assert container.size["memory"] <= before or had_capacity
                resizes.done(container) if is_done else resizes.fail(container, "the node refused")
                self.story.settle()

    @rule(which=ANY, queue=ANY)
    def move(self, which, queue):
        for application in pick(which, [each for each in self.applications if not each.ended]):
            for target in self.open_queue(queue):
                self.story.do("move", application, target, QueueDefaults())

    @rule(which=ANY)
    def kill(self, which):
        for application in pick(which, self.applications):
            self.story.do("kill", application, "")

    @rule(name=NODES, memory=st.sampled_from([500, 1000, 2000]))
    def node_joins(self, name, memory):
        self.story.node(name, memory)

    @rule(name=NODES, how=st.sampled_from(["lost", "silent", "cordoned", "deleted"]))
    def node_goes(self, name, how):
        story = self.story
        if how == "deleted":
            story.delete_node(name)
        elif how == "cordoned":
            story.node(name, state=NodeState.DECOMMISSIONING)
        else:
            story.node(name, state=NodeState.UNHEALTHY, silent_since=story.now - (600 if how == "lost" else 0))
        if how in ("lost", "deleted"):
            assert [each for each in self.allocated if each.node == name] == []

    @rule(seconds=st.sampled_from([2, 15, 60]))
    def time_passes(self, seconds):
        self.story.wait(seconds)
        self.story.rounds()  # This grants the capacity of the containers whose time has just run out.
        self.check_waiting(gangs=True)

    # What always holds

    @invariant()
    def usage_matches_the_containers(self):
        tree, allocated, on_node = self.cluster.tree, self.allocated, defaultdict(list)
        assert set(self.cluster.scheduler.tracker.allocated) == set(allocated)
        assert (tree.root.used, tree.root.count) == (total(allocated), len(allocated))
        for name in self.good:
            held = self.below(name)
            own = [each for each in held if each.application.queue == name]
            assert (tree[name].used, tree[name].count) == (total(held), len(held))
            assert tree[name].on("").used == total(held)
            assert tree[name].masters.used == total(each for each in held if each.is_master)
            assert sum((user.used for user in tree[name].users.values()), Resource()) == total(own)
        for application in self.applications:
            assert application.scheduling.used == total(self.story.granted(application))
        for container in allocated:
            on_node[container.node].append(container)
        for name in self.story.nodes:
            assert self.cluster.capacity.host(name).used == total(on_node[name])

    @invariant()
    def no_index_runs_twice_and_a_gang_starts_whole(self):
        for application in self.applications:
            for group in application.groups.values():
                running = self.story.granted(application)
                indexes = [each.role.index for each in running]
                assert len(indexes) == len(set(indexes))
                assert not (group.is_gang and running and group.idle)

    @invariant()
    def nothing_that_fits_is_left_waiting(self):
        self.check_waiting(gangs=False)

    def check_waiting(self, *, gangs):
        """A gang that did not fit node by node is laid out again once a round."""
        for application in self.applications:
            for ask in [
                each for each in application.scheduling.asks.values() if gangs or not (each.is_gang and each.stall)
            ]:
                size = ask.key.size.times(ask.count if ask.is_gang else 1)
                if self.has_capacity(application, Counter(dict(size))):
                    assert self.is_held_back(application, ask, size), (application, ask)

    def is_held_back(self, application, ask, size):
        """Says whether one of the rules denies this ask capacity even though some is free."""
        lineage, user = self.lineage(application.queue), application.profile.user
        limits, own = self.good[lineage[0]], [each for each in self.allocated if each.application.queue == lineage[0]]
        mine = total(each for each in own if each.application.profile.user == user)
        if application.context.master_size and not ask.first.is_master and application.state != "RUNNING":
            return True
        for name in (*lineage, "root") if ask.first.is_master and not ask.first.id else ():
            masters = total(each for each in (self.allocated if name == "root" else self.below(name)) if each.is_master)
            percent = limits.max_master_percent if name == lineage[0] else 50
            share = {each: int(most * percent / 100) for each, most in self.maximum(name).items()}
            if masters and not fits(size, masters, share):
                return True
        for name in lineage:
            others = [each for each in self.applications if not each.ended and each is not application]
            most = self.good[name].max_parallel
            if (
                most
                and not application.containers.by_id
                and sum(name in self.lineage(each.queue) for each in others) >= most
            ):
                return True
        guarantee = self.cluster.tree[lineage[0]].guarantee
        if limits.user_limit_factor and any(mine[name] > most > 0 for name, most in guarantee.items()):
            return True
        rivals = {each.profile.user for each in self.applications if each.queue == lineage[0] and each.scheduling.asks}
        if limits.min_user_percent < 100 and mine and len(rivals) > 1:
            return True
        # Once kube-scheduler has turned a pod down, those like it are tried one at a time.
        is_trying = any(each.size == ask.key.size and not each.node for each in self.story.granted(application))
        if application.scheduling.turned_down and is_trying and not ask.is_gang:
            return True
        if ask.is_gang and not (ask.is_whole and self.can_lay_out(ask)):
            return True
        if not ask.is_gang and not self.has_a_node(ask):
            return True
        if ask.first.id and self.story.nodes[ask.first.node].state is not NodeState.RUNNING:
            return True
        return any(self.cluster.tree[name].reserved for name in ("root", *lineage))

    def has_a_node(self, ask):
        """Pods of its size that have no node yet come first."""
        size, allocated = ask.key.size, self.allocated
        usable = [node for node in self.story.nodes.values() if node.state is NodeState.RUNNING]
        free = {
            node.name: node.capability["memory"] - total(c for c in allocated if c.node == node.name)["memory"]
            for node in usable
        }
        if ask.first.id and (ask.stall or free.get(ask.first.node, 0) < size["memory"]):
            return False
        ahead = sum(each.size == size and not each.node for each in allocated)
        return sum(max(each, 0) // size["memory"] for each in free.values()) > ahead

    def can_lay_out(self, ask):
        memory, allocated = ask.key.size["memory"], self.allocated
        usable = [node for node in self.story.nodes.values() if node.state is NodeState.RUNNING]
        free = [
            node.capability["memory"] - total(c for c in allocated if c.node == node.name)["memory"] for node in usable
        ]
        ahead = -(-total(each for each in allocated if not each.node)["memory"] // memory)
        ahead = max(ahead, sum(not each.node for each in allocated))
        return sum(max(each, 0) // memory for each in free) >= ask.count + ahead

    def teardown(self):
        """No capacity stays reserved for an application that has gone, and no usage stays counted."""
        for application in self.applications:
            self.story.do("kill", application, "")
        self.story.rounds()
        assert (self.cluster.tree.root.used, self.cluster.scheduler.asking) == ({}, {})
        assert not any(queue.reserved or queue.ordering or queue.is_busy for queue in self.cluster.tree)


TestSharing = Sharing.TestCase
TestSharing.settings = settings(
    max_examples=150,
    stateful_step_count=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
