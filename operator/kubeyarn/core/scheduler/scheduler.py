"""Decides who gets the next container. kube-scheduler decides where it runs.

Each application, user and queue offers its parent the kinds of container that it waits for and has room for, with its
rank. A change is carried up one line of the tree, and a grant is found by one walk down from the root.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from kubeyarn.core.model.application import Application, Mode
from kubeyarn.core.model.ask import Ask, key_of
from kubeyarn.core.model.container import Container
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
# Chooses the placement of a container that is about to be granted, or gives None if no node will do.
Placing = Callable[[Container], Placement | None]
Stop = Callable[[Container, Ending], None]


class Scheduler:
    def __init__(self, settings: ClusterSettings, changed: Changed) -> None:
        self.tracker = UsageTracker(memory_only=settings.memory_only)
        self.tree, self.capacity = self.tracker.tree, self.tracker.capacity
        self.fit, self.quotas = self.tracker.fit, self.tracker.quotas
        self.running_limits = RunningApplicationLimits(self.tree)
        self.backlog = Backlog()
        self.asking: dict[Application, None] = {}
        self.favoured: set[Application] = set()  # Those for which room is being kept, since others passed them.
        self.unexplained: dict[Application, None] = {}
        self._settings = settings
        self._changed = changed
        self._with_reserved: list[Queue] = []
        self._stalled: set[Application] = set()
        self._stale: dict[Application, None] = {}
        self._stale_queues: dict[Queue, set[str]] = {}  # Each with the users that have changed there.
        self._deepest_first: list[tuple[int, str, int, Queue]] = []  # The same queues, as a heap.

    # What changes

    @property
    def is_stale(self) -> bool:
        return bool(self.backlog or self._stale or self._stale_queues or self.unexplained)

    def touch(self, application: Application) -> None:
        self._stale[application] = None

    def enter(self, application: Application) -> None:
        self.tree[application.queue].applications[application] = None
        self.running_limits.enter(application)
        self.touch(application)

    def move(self, application: Application, queue: Queue) -> None:
        old = self.tree[application.queue]
        self._offer(application, {})
        was_active = self.running_limits.leave(application)
        self.tracker.move(application, queue)
        queue.applications[application] = old.applications.pop(application)
        self.running_limits.enter(application, active=was_active)
        self.touch(application)

    def arrange(self, settings: Mapping[str, QueueConfiguration]) -> None:
        self.set_reserved({})
        for queue in self.tree:
            for parent in queue.lineage[1:2]:
                parent.ordering.offer(queue, {})
        self._stale_queues, self._deepest_first = {}, []
        self.tree.arrange(settings)
        self.backlog.begin(self.running_limits.recount())
        self._stale |= self.asking
        self.divide()

    def divide(self) -> None:
        """After the capacity or the tree has changed."""
        self.tracker.divide()
        for queue in self.tree:
            self._touch_queue(queue).update(queue.users)
            self._stale |= (
                {each: None for each in queue.applications if each.scheduling.used}
                if queue.configuration.is_fair
                else {}
            )

    def set_reserved(self, reserved: Mapping[Queue, list[ReservedCapacity]]) -> None:
        for queue in (*self._with_reserved, *reserved):
            queue.reserved = reserved.get(queue, [])
            self._touch_queue(queue)
        self._with_reserved = list(reserved)

    def pause(self, leaf: Queue, *, is_paused: bool) -> None:
        if leaf.is_paused != is_paused:
            leaf.is_paused = is_paused
            self._stale |= leaf.applications

    def ask(self, container: Container) -> None:
        application, key = container.application, key_of(container)
        if key not in application.scheduling.asks:
            application.scheduling.asks[key] = Ask(key)
        ask = container.ask = application.scheduling.asks[key]
        ask.containers[container] = None
        container.wait(ask.obstacle)
        self._line_up(application, ask)

    def withdraw(self, container: Container) -> None:
        application, ask, container.ask = container.application, container.ask, None
        if ask is None:
            return
        del ask.containers[container]
        if not ask.containers:
            del application.scheduling.asks[ask.key]
        self._line_up(application, ask)

    def stall(self, ask: Ask, why: str, *, is_fragmented: bool = False) -> None:
        """Passes it over until `reconsider`."""
        ask.stall, ask.is_fragmented = why, is_fragmented
        self._stalled.add(ask.first.application)
        self._line_up(ask.first.application, ask)

    def reconsider(self, application: Application) -> None:
        if application in self._stalled:
            self._stalled.remove(application)
            for ask in application.scheduling.asks.values():
                ask.stall, ask.is_fragmented = "", False
                self._line_up(application, ask)

    def reconsider_all(self, namespace: str | None = None) -> Steps[None]:
        return for_each(
            (each for each in self._stalled if namespace in (None, each.profile.namespace)), self.reconsider
        )

    @contextmanager
    def updating(self, container: Container) -> Iterator[None]:
        with self.tracker.updating(container):
            yield
        self.touch(container.application)
        self.reconsider(container.application)

    # Who is next

    def open_kinds(self) -> list[RequestKind]:
        """Those for which some queue and the cluster have room. Only once `refresh` has nothing left to do."""
        return [kind for kind in self._open(self.tree.root) if not self.capacity.pool(kind.label).lacks(kind.size)]

    def next_ask(self, kinds: list[RequestKind]) -> Ask | None:
        member: Queue | User = self.tree.root
        kinds = [kind for kind in kinds if not self.fit.is_scattered(kind)]
        if not kinds:
            return None
        while isinstance(member, Queue):
            queue, member = member, member.ordering.first(kinds)
            ranks = queue.ordering.offered_by(member)
            kinds = [kind for kind in kinds if kind in ranks and not queue.reserved_against(kind, ranks[kind])]
        application = member.ordering.first(kinds)
        ranks = member.ordering.offered_by(application)
        return application.scheduling.ordering.first(
            kind for kind in kinds if kind in ranks and not queue.reserved_against(kind, ranks[kind])
        )

    def kind_of(self, ask: Ask) -> RequestKind:
        return ask.kind(self.tracker.counted(ask.key.size))

    def rank_of(self, application: Application) -> Rank:
        """By priority, and then in order of submission or by who holds the least."""
        is_fair, identity = self.tree[application.queue].configuration.is_fair, application.id
        share = application.scheduling.used.share_of(self.tracker.total) if is_fair else 0
        lead = application.priority + (0.5 if application in self.favoured else 0)
        return -lead, share, identity.cluster_timestamp, identity.sequence

    def held_by(self, queue: Queue) -> Rank:
        """For its guarantee, and then of the cluster."""
        shares = queue.used.share_of(queue.share) if queue.share else float("inf")
        return shares, queue.used.share_of(self.tracker.total)

    def own_obstacle(self, application: Application, *, is_master: bool) -> str:
        """What keeps it out of the line, however much room there is."""
        assert application.attempt is not None
        registered, most = application.attempt.state is AttemptState.RUNNING, self._settings.max_unscheduled_pods
        if application.mode is Mode.MASTER and not is_master and not registered:
            return "the application's master is not running yet"
        if application.scheduling.unplaced >= most:
            return f"{most} of the application's containers still wait for a node"
        return self.running_limits.obstacle(application)

    def pod_obstacle(self, ask: Ask) -> str:
        """Why Kubernetes would not run its pod, whatever room its queue and the nodes have."""
        if (first := ask.first).id is not None:
            return ""
        tried = first.application.scheduling.turned_down.get(self.tracker.shape_of(first))
        if tried and not (tried.ending or ask.is_gang):
            return f"{tried.id} is like it, and has found no node yet"
        return self.quotas.obstacle(first, ask.together)

    def needs_only_capacity(self, ask: Ask) -> bool:
        """Whether it is worth keeping or making room for it."""
        return self.is_in_line(ask) and not self.pod_obstacle(ask)

    def is_in_line(self, ask: Ask) -> bool:
        application = ask.first.application
        leaf, is_master = self.tree[application.queue], ask.first.is_master and ask.first.id is None
        user = leaf.users.get(application.profile.user)
        is_held = leaf.configured is None or (user is not None and user.obstacle)
        return not is_held and self._may_be_served(application, is_master=is_master)

    def refresh(self) -> bool:
        """Carries one change a step up the tree. Says whether there was any."""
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
        self._offer(application, self._wanted(application))

    def _refresh_queue(self, queue: Queue) -> None:
        self._offer_users(queue, self._stale_queues.pop(queue))
        self._changed(queue)
        for parent in queue.lineage[1:2]:
            rank = self.held_by(queue)
            parent.ordering.offer(queue, {kind: (queue.tier(kind), *rank) for kind in self._open(queue)})
            self._touch_queue(parent)

    def _touch_queue(self, queue: Queue) -> set[str]:
        """Gives the names of its users that have changed, to add to."""
        if queue not in self._stale_queues:
            self._stale_queues[queue] = set()
            heapq.heappush(self._deepest_first, (-len(queue.lineage), queue.name, id(queue), queue))
        return self._stale_queues[queue]

    def _may_be_served(self, application: Application, *, is_master: bool) -> bool:
        is_stored = application.in_store.attempt == application.attempt_number
        is_in = is_stored and self.running_limits.is_active(application) and not self.tree[application.queue].is_paused
        return is_in and not self.own_obstacle(application, is_master=is_master)

    def _line_up(self, application: Application, ask: Ask) -> None:
        is_ready = ask.containers and not ask.stall and not ask.is_gang
        application.scheduling.ordering.offer(ask, {self.kind_of(ask): ask.key.rank} if is_ready else {})
        if ask.containers and ask.is_gang:
            application.scheduling.gangs[ask] = None
        else:
            application.scheduling.gangs.pop(ask, None)
        self.touch(application)

    def _wanted(self, application: Application) -> dict[RequestKind, Rank]:
        if not application.scheduling.asks:
            self.asking.pop(application, None)
            return {}
        self.asking[application] = self.unexplained[application] = None
        for ask in application.scheduling.gangs:  # Its size changes with the count.
            application.scheduling.ordering.offer(
                ask, {self.kind_of(ask): ask.key.rank} if ask.is_whole and not ask.stall else {}
            )
        may = {is_master: self._may_be_served(application, is_master=is_master) for is_master in (False, True)}
        rank = self.rank_of(application)
        return {kind: rank for kind in application.scheduling.ordering.fronts() if may[kind.is_master]}

    def _offer(self, application: Application, ranks: Mapping[RequestKind, Rank]) -> None:
        queue, name = self.tree[application.queue], application.profile.user
        queue.user(name).ordering.offer(application, ranks)
        self._touch_queue(queue).add(name)

    def _offer_users(self, queue: Queue, names: Iterable[str]) -> None:
        if is_limited := user_limits.has_limits(queue):  # Then one user's grant moves the limit of all.
            user_limits.judge(queue, self.tracker.total)
        for name in list(queue.users if is_limited else names):
            user = queue.user(name)
            if not is_limited:
                user.limit, user.obstacle = Resource(), ""
            queue.ordering.offer(user, {} if user.obstacle else user.ordering.fronts())
            if not (user.count or user.ordering):
                del queue.users[name]

    def _open(self, queue: Queue) -> list[RequestKind]:
        fronts = queue.ordering.fronts().items()
        return [kind for kind, rank in fronts if queue.admits(kind) and not queue.reserved_against(kind, rank)]
