"""Decides who gets the next container. kube-scheduler decides where it runs.

Each application, user and queue offers its parent the kinds of container that it waits for and that its own limits
allow, each with a rank. The lowest rank goes first. So the next grant is found by one walk down from the root, however
many applications wait.

A change only marks its application or queue as stale. `refresh` then carries it up through the ancestors, one step at a
time, and must have finished before the next ask is chosen.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.ask import Ask, key_of
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.ordering import Rank, RequestKind
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.queues import user_limits
from kubeyarn.core.queues.application_limits import RunningApplicationLimits
from kubeyarn.core.queues.configuration import QueueConfiguration
from kubeyarn.core.queues.queue import Queue, ReservedCapacity, User
from kubeyarn.core.records.endings import Ending
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.settings import ClusterSettings
from kubeyarn.core.records.states import AttemptState
from kubeyarn.core.scheduler.usage_tracker import UsageTracker
from kubeyarn.core.steps import Backlog, Steps, for_each

Changed = Callable[[Application | Container | Queue], None]
# This chooses the placement of a container that is about to be granted, or gives None if no node will do.
ChoosePlacement = Callable[[Container], Placement | None]
Stop = Callable[[Container, Ending], None]


class Scheduler:
    """Keeps the asks of all applications in order. It grants nothing itself: the Allocator does that."""

    def __init__(self, settings: ClusterSettings, changed: Changed) -> None:
        self.tracker = UsageTracker(memory_only=settings.memory_only)
        self.tree, self.capacity = self.tracker.tree, self.tracker.capacity
        self.fit, self.quotas = self.tracker.fit, self.tracker.quotas
        self.running_limits = RunningApplicationLimits(self.tree)
        self.backlog = Backlog()
        self.asking: dict[Application, None] = {}  # These applications have asks.
        self.favoured: set[Application] = set()  # These have a reservation, because others overtook them.
        self.unexplained: dict[Application, None] = {}  # The reasons why these wait must be worked out again.
        self._settings = settings
        self._changed = changed
        self._with_reserved: list[Queue] = []
        self._stalled: set[Application] = set()
        self._stale: dict[Application, None] = {}
        self._stale_queues: dict[Queue, set[str]] = {}  # Each has the names of the users that have changed there.
        self._deepest_first: list[tuple[int, str, int, Queue]] = []  # This is a heap of the same queues.

    # What changes

    @property
    def is_stale(self) -> bool:
        """Whether any scheduling work is left to do."""
        return bool(self.backlog or self._stale or self._stale_queues or self.unexplained)

    def touch(self, application: Application) -> None:
        """Marks an application as changed, so that `refresh` works out its offers again."""
        self._stale[application] = None

    def enter(self, application: Application) -> None:
        """Adds a new or recovered application to its queue."""
        self.tree[application.queue].applications[application] = None
        self.running_limits.enter(application)
        self.touch(application)

    def move(self, application: Application, queue: Queue) -> None:
        """Moves an application, with its usage and its asks, to another queue."""
        old = self.tree[application.queue]
        self._offer_application(application, {})
        was_active = self.running_limits.leave(application)
        self.tracker.move(application, queue)
        queue.applications[application] = old.applications.pop(application)
        self.running_limits.enter(application, active=was_active)
        self.touch(application)

    def arrange(self, configurations: Mapping[str, QueueConfiguration]) -> None:
        """Puts a new tree of queues in force. All offers are withdrawn first, since a queue's parent may change."""
        reserved = {queue: queue.reserved for queue in self._with_reserved}
        lineages = [queue.lineage for queue in reserved]
        self.set_reserved({})
        for queue in self.tree:
            for parent in queue.lineage[1:2]:
                parent.ordering.offer(queue, {})
        self._stale_queues, self._deepest_first = {}, []
        self.tree.arrange(configurations)
        self.backlog.begin(self.running_limits.recount())
        self._stale |= self.asking
        # Queues on demand come and go all the time, and that must not cost other queues what they have gathered.
        if lineages == [queue.lineage for queue in reserved if self.tree.get(queue.name) is queue]:
            self.set_reserved(reserved)
        self.divide()

    def divide(self) -> None:
        """Divides the capacity among the queues again, after the capacity or the tree has changed."""
        self.tracker.divide()
        for queue in self.tree:
            self._touch_queue(queue).update(queue.users)
            if queue.configuration.is_fair:  # There an application's rank is its share of the capacity.
                self._stale |= {each: None for each in queue.applications if each.scheduling.used}

    def set_reserved(self, reserved: Mapping[Queue, list[ReservedCapacity]]) -> None:
        """Replaces the reserved capacity of every queue."""
        for queue in (*self._with_reserved, *reserved):
            queue.reserved = reserved.get(queue, [])
            self._touch_queue(queue)
        self._with_reserved = list(reserved)

    def pause(self, leaf: Queue, *, is_paused: bool) -> None:
        if leaf.is_paused != is_paused:
            leaf.is_paused = is_paused
            self._stale |= leaf.applications

    def ask(self, container: Container) -> None:
        """Makes a container wait, in one ask with the application's other containers that are like it."""
        application, key = container.application, key_of(container)
        if key not in application.scheduling.asks:
            application.scheduling.asks[key] = Ask(key)
        ask = container.ask = application.scheduling.asks[key]
        ask.containers[container] = None
        container.wait(ask.obstacle)
        self._offer_ask(application, ask)

    def withdraw(self, container: Container) -> None:
        """Takes a container out of its ask, if it is in one."""
        application, ask, container.ask = container.application, container.ask, None
        if ask is None:
            return
        del ask.containers[container]
        if not ask.containers:
            del application.scheduling.asks[ask.key]
        self._offer_ask(application, ask)

    def stall(self, ask: Ask, why: str, *, is_fragmented: bool = False) -> None:
        """Skips this ask until `reconsider` is called, so that it does not hold up the asks behind it."""
        ask.stall, ask.is_fragmented = why, is_fragmented
        self._stalled.add(ask.first.application)
        self._offer_ask(ask.first.application, ask)

    def reconsider(self, application: Application) -> None:
        """Lets the application's stalled asks be tried again."""
        if application in self._stalled:
            self._stalled.remove(application)
            for ask in application.scheduling.asks.values():
                ask.stall, ask.is_fragmented = "", False
                self._offer_ask(application, ask)

    def reconsider_all(self, namespace: str | None = None) -> Steps[None]:
        return for_each(
            (each for each in self._stalled if namespace in (None, each.profile.namespace)), self.reconsider
        )

    @contextmanager
    def updating(self, container: Container) -> Iterator[None]:
        """Keeps usage and offers right across a change to a granted container's size or node."""
        with self.tracker.updating(container):
            yield
        self.touch(container.application)
        self.reconsider(container.application)

    # Who is next

    def open_kinds(self) -> list[RequestKind]:
        """Gives the kinds that wait, and for which both a queue and the cluster have capacity.

        The answer is right only once `refresh` has nothing left to do.
        """
        return [
            kind for kind in self._open_kinds_of(self.tree.root) if not self.capacity.pool(kind.label).lacks(kind.size)
        ]

    def next_ask(self, kinds: list[RequestKind]) -> Ask | None:
        """Finds the first ask of one of these kinds, by walking down through queues, a user and an application."""
        child: Queue | User = self.tree.root
        kinds = [kind for kind in kinds if not self.fit.is_fragmented(kind)]
        if not kinds:
            return None
        while isinstance(child, Queue):
            queue, child = child, child.ordering.first(kinds)
            ranks = queue.ordering.offered_by(child)
            kinds = [kind for kind in kinds if kind in ranks and not queue.reserved_against(kind, ranks[kind])]
        application = child.ordering.first(kinds)
        ranks = child.ordering.offered_by(application)
        return application.scheduling.ordering.first(
            kind for kind in kinds if kind in ranks and not queue.reserved_against(kind, ranks[kind])
        )

    def kind_of(self, ask: Ask) -> RequestKind:
        return ask.kind(self.tracker.counted(ask.key.size))

    def rank_of(self, application: Application) -> Rank:
        """Ranks an application in its queue: by priority, then by least usage if the queue is fair, then by age.

        A reservation is worth half a step of priority, so it leads its equals but no application of higher priority.
        """
        is_fair, identity = self.tree[application.queue].configuration.is_fair, application.id
        share = application.scheduling.used.share_of(self.tracker.total) if is_fair else 0
        priority = application.priority + (0.5 if application in self.favoured else 0)
        return -priority, share, identity.cluster_timestamp, identity.sequence

    def usage_rank(self, queue: Queue, label: str) -> Rank:
        """Ranks a queue among its siblings: by its usage relative to its own share, and then to the cluster."""
        own = queue.on(label)
        return own.used.share_of(own.share) if own.share else float("inf"), own.used.share_of(self.tracker.total)

    def application_obstacle(self, application: Application, *, is_master: bool) -> str:
        """Says why the application may not be served however much capacity is free, or gives "" if it may."""
        assert application.attempt is not None
        registered, most = application.attempt.state is AttemptState.RUNNING, self._settings.max_unscheduled_pods
        if application.mode is Mode.MASTER and not is_master and not registered:
            return "the application's master is not running yet"
        if application.scheduling.unplaced >= most:
            return f"{most} of the application's containers still wait for a node"
        return self.running_limits.obstacle(application)

    def node_manager_use(self, application: Application) -> NodeManagerUse:
        """Says whether the application's containers may go to NodeManagers. Its queue decides, with two exceptions.

        Only an application that came by RPC is made to run without an image. And with Kerberos its user's name must be
        the authenticated one, because a NodeManager runs the container as that user.
        """
        profile, prefix = application.profile, self._settings.kerberos_prefix
        if application.is_applied or not application.speaks_hadoop:
            return NodeManagerUse.NEVER
        is_known = prefix is None or profile.user == prefix + profile.user_name
        return self.tree[application.queue].configuration.node_managers if is_known else NodeManagerUse.NEVER

    def pod_obstacle(self, ask: Ask) -> str:
        """Says why Kubernetes would not run the ask's pod whatever its queue and the nodes have free, or gives ""."""
        if (first := ask.first).id is not None or ask.key.placement.requirements.node_managers is NodeManagerUse.ONLY:
            return ""
        trying = first.application.scheduling.turned_down.get(self.tracker.shape_of(first))
        if trying and not (trying.ending or ask.is_gang):
            return f"{trying.id} is like it, and has found no node yet"
        if self.tracker.lacks_for_master(first, is_pod=True):
            return "masters have their share of the Kubernetes nodes, which must leave enough for their workers"
        return self.quotas.obstacle(first, ask.together)

    def needs_only_capacity(self, ask: Ask) -> bool:
        """Says whether free capacity is all that the ask lacks. Only then is it worth reserving or preempting for."""
        has_no_pod = ask.key.placement.requirements.node_managers is NodeManagerUse.ONLY
        if has_no_pod and ask.first.id is None and self.tracker.lacks_for_master(ask.first, is_pod=False):
            return False
        return self.is_eligible(ask) and not self.pod_obstacle(ask)

    def is_eligible(self, ask: Ask) -> bool:
        """Says whether the ask's queue exists, its user is within the limit, and its application may be served."""
        application = ask.first.application
        leaf, is_master = self.tree[application.queue], ask.first.is_master and ask.first.id is None
        user = leaf.users.get(application.profile.user)
        is_blocked = leaf.configured is None or (user is not None and user.obstacle)
        return not is_blocked and self._may_be_served(application, is_master=is_master)

    def refresh(self) -> bool:
        """Carries one change a step up the tree, and says whether there was any."""
        if self._stale:
            self._refresh_application(self._stale.popitem()[0])
        elif candidate := self.running_limits.next_candidate():
            if self.running_limits.admit(candidate):
                self.touch(candidate)
        elif self._deepest_first:
            self._refresh_queue(heapq.heappop(self._deepest_first)[-1])
        else:
            return False
        return True

    def _refresh_application(self, application: Application) -> None:
        if application.ended:
            self.tree[application.queue].applications.pop(application, None)
            self.running_limits.leave(application)
        self._offer_application(application, self._offers_of(application))

    def _refresh_queue(self, queue: Queue) -> None:
        self._offer_users(queue, self._stale_queues.pop(queue))
        self._changed(queue)
        for parent in queue.lineage[1:2]:
            kinds = self._open_kinds_of(queue)
            ranks = {label: self.usage_rank(queue, label) for label in {kind.label for kind in kinds}}
            parent.ordering.offer(queue, {kind: (queue.tier(kind), *ranks[kind.label]) for kind in kinds})
            self._touch_queue(parent)

    def _touch_queue(self, queue: Queue) -> set[str]:
        """Marks a queue as changed. It gives the set of that queue's changed users, for the caller to add to."""
        if queue not in self._stale_queues:
            self._stale_queues[queue] = set()
            heapq.heappush(self._deepest_first, (-len(queue.lineage), queue.name, id(queue), queue))
        return self._stale_queues[queue]

    def _may_be_served(self, application: Application, *, is_master: bool) -> bool:
        """Says whether the application may be granted its master, or else a worker.

        Its attempt must be stored first.
        """
        is_stored = application.in_store.attempt == application.attempt_number
        is_admitted = (
            is_stored and self.running_limits.is_active(application) and not self.tree[application.queue].is_paused
        )
        return is_admitted and not self.application_obstacle(application, is_master=is_master)

    def _offer_ask(self, application: Application, ask: Ask) -> None:
        """Updates an ask's place in its application's ordering. `_offers_of` does that for a gang."""
        is_ready = ask.containers and not ask.stall and not ask.is_gang
        application.scheduling.ordering.offer(ask, {self.kind_of(ask): ask.key.rank} if is_ready else {})
        if ask.containers and ask.is_gang:
            application.scheduling.gangs[ask] = None
        else:
            application.scheduling.gangs.pop(ask, None)
        self.touch(application)

    def _offers_of(self, application: Application) -> dict[RequestKind, Rank]:
        """Gives the kinds that the application waits for and may be granted, each with the application's rank."""
        if not application.scheduling.asks:
            self.asking.pop(application, None)
            return {}
        self.asking[application] = self.unexplained[application] = None
        for ask in application.scheduling.gangs:  # A gang's size changes with its count, so it is offered here.
            application.scheduling.ordering.offer(
                ask, {self.kind_of(ask): ask.key.rank} if ask.is_whole and not ask.stall else {}
            )
        may_be_served = {
            is_master: self._may_be_served(application, is_master=is_master) for is_master in (False, True)
        }
        rank = self.rank_of(application)
        return {kind: rank for kind in application.scheduling.ordering.fronts() if may_be_served[kind.is_master]}

    def _offer_application(self, application: Application, ranks: Mapping[RequestKind, Rank]) -> None:
        queue, name = self.tree[application.queue], application.profile.user
        queue.user(name).ordering.offer(application, ranks)
        self._touch_queue(queue).add(name)

    def _offer_users(self, queue: Queue, names: Iterable[str]) -> None:
        """Updates what these users offer the queue, and drops those that neither use nor want anything."""
        if is_limited := user_limits.has_limits(queue):  # Then a grant to one user moves the limits of all.
            user_limits.update_limits(queue, self.tracker.total)
        for name in list(queue.users if is_limited else names):
            user = queue.user(name)
            if not is_limited:
                user.limit, user.obstacle = Resource(), ""
            queue.ordering.offer(user, {} if user.obstacle else user.ordering.fronts())
            if not (user.count or user.ordering):
                del queue.users[name]

    def _open_kinds_of(self, queue: Queue) -> list[RequestKind]:
        """Gives the kinds that wait in this queue, and that its limits and reservations allow."""
        fronts = queue.ordering.fronts().items()
        return [kind for kind, rank in fronts if queue.admits(kind) and not queue.reserved_against(kind, rank)]
