"""Decides who gets the next container. kube-scheduler decides where it runs.

Each application, user and queue offers its parent the kinds of container that it waits for and has room for, with its
rank. A change is carried up one line of the tree, and a grant is found by one walk down from the root.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from kubeyarn.core import users
from kubeyarn.core.application import Application, Mode
from kubeyarn.core.asks import Ask, key_of
from kubeyarn.core.container import Container
from kubeyarn.core.ledger import Ledger
from kubeyarn.core.limits import Limits
from kubeyarn.core.lineup import Kind, Rank
from kubeyarn.core.parallel import Parallel
from kubeyarn.core.queues import Gate, Queue, QueueLimits, User
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import AttemptState
from kubeyarn.core.steps import Backlog, Steps, for_each

Changed = Callable[[Application | Container | Queue], None]


class Scheduler:
    def __init__(self, limits: Limits, changed: Changed) -> None:
        self.ledger = Ledger(memory_only=limits.memory_only)
        self.tree, self.capacity = self.ledger.tree, self.ledger.capacity
        self.fit, self.quotas = self.ledger.fit, self.ledger.quotas
        self.parallel = Parallel(self.tree)
        self.backlog = Backlog()
        self.asking: dict[Application, None] = {}
        self.favoured: set[Application] = set()  # Those for which room is being kept, since others passed them.
        self.unexplained: dict[Application, None] = {}
        self._limits = limits
        self._changed = changed
        self._gated: list[Queue] = []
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
        self.parallel.enter(application)
        self.touch(application)

    def move(self, application: Application, queue: Queue) -> None:
        old = self.tree[application.queue]
        self._offer(application, {})
        was_active = self.parallel.leave(application)
        self.ledger.move(application, queue)
        queue.applications[application] = old.applications.pop(application)
        self.parallel.enter(application, active=was_active)
        self.touch(application)

    def arrange(self, limits: Mapping[str, QueueLimits]) -> None:
        self.set_gates({})
        for queue in self.tree:
            for parent in queue.line[1:2]:
                parent.lineup.offer(queue, {})
        self._stale_queues, self._deepest_first = {}, []
        self.tree.arrange(limits)
        self.backlog.begin(self.parallel.recount())
        self._stale |= self.asking
        self.divide()

    def divide(self) -> None:
        """After the capacity or the tree has changed."""
        self.ledger.divide()
        for queue in self.tree:
            self._touch_queue(queue).update(queue.users)
            self._stale |= {each: None for each in queue.applications if each.used} if queue.terms.is_fair else {}

    def set_gates(self, gates: Mapping[Queue, list[Gate]]) -> None:
        for queue in (*self._gated, *gates):
            queue.gates = gates.get(queue, [])
            self._touch_queue(queue)
        self._gated = list(gates)

    def pause(self, leaf: Queue, *, is_paused: bool) -> None:
        if leaf.is_paused != is_paused:
            leaf.is_paused = is_paused
            self._stale |= leaf.applications

    def ask(self, container: Container) -> None:
        application, key = container.application, key_of(container)
        if key not in application.asks:
            application.asks[key] = Ask(key)
        ask = container.ask = application.asks[key]
        ask.containers[container] = None
        container.wait(ask.obstacle)
        self._line_up(application, ask)

    def withdraw(self, container: Container) -> None:
        application, ask, container.ask = container.application, container.ask, None
        if ask is None:
            return
        del ask.containers[container]
        if not ask.containers:
            del application.asks[ask.key]
        self._line_up(application, ask)

    def stall(self, ask: Ask, why: str) -> None:
        """Passes it over until `reconsider`."""
        ask.stall = why
        self._stalled.add(ask.first.application)
        self._line_up(ask.first.application, ask)

    def reconsider(self, application: Application) -> None:
        if application in self._stalled:
            self._stalled.remove(application)
            for ask in application.asks.values():
                ask.stall = ""
                self._line_up(application, ask)

    def reconsider_all(self, namespace: str | None = None) -> Steps[None]:
        return for_each(
            (each for each in self._stalled if namespace in (None, each.profile.namespace)), self.reconsider
        )

    @contextmanager
    def rebooking(self, container: Container) -> Iterator[None]:
        with self.ledger.rebooking(container):
            yield
        self.touch(container.application)
        self.reconsider(container.application)

    # Who is next

    def open_kinds(self) -> list[Kind]:
        """Those for which some queue and the cluster have room. Only once `refresh` has nothing left to do."""
        return [kind for kind in self._open(self.tree.root) if not self.capacity.pool(kind.label).short(kind.size)]

    def next_ask(self, kinds: list[Kind]) -> Ask | None:
        member: Queue | User = self.tree.root
        kinds = [kind for kind in kinds if not self.fit.is_scattered(kind)]
        if not kinds:
            return None
        while isinstance(member, Queue):
            queue, member = member, member.lineup.first(kinds)
            ranks = queue.lineup.offered_by(member)
            kinds = [kind for kind in kinds if kind in ranks and not queue.gate_against(kind, ranks[kind])]
        application = member.lineup.first(kinds)
        ranks = member.lineup.offered_by(application)
        return application.lineup.first(
            kind for kind in kinds if kind in ranks and not queue.gate_against(kind, ranks[kind])
        )

    def kind_of(self, ask: Ask) -> Kind:
        return ask.kind(self.ledger.counted(ask.key.size))

    def rank_of(self, application: Application) -> Rank:
        """By priority, and then in order of submission or by who holds the least."""
        is_fair, identity = self.tree[application.queue].terms.is_fair, application.id
        share = application.used.share_of(self.ledger.total) if is_fair else 0
        lead = application.priority + (0.5 if application in self.favoured else 0)
        return -lead, share, identity.cluster_timestamp, identity.sequence

    def held_by(self, queue: Queue) -> Rank:
        """For its guarantee, and then of the cluster."""
        shares = queue.used.share_of(queue.share) if queue.share else float("inf")
        return shares, queue.used.share_of(self.ledger.total)

    def own_obstacle(self, application: Application, *, is_master: bool) -> str:
        """What keeps it out of the line, however much room there is."""
        assert application.attempt is not None
        registered, most = application.attempt.state is AttemptState.RUNNING, self._limits.max_unscheduled_pods
        if application.mode is Mode.MASTER and not is_master and not registered:
            return "the application's master is not running yet"
        if application.unplaced >= most:
            return f"{most} of the application's containers still wait for a node"
        return self.parallel.obstacle(application)

    def pod_obstacle(self, ask: Ask) -> str:
        """Why Kubernetes would not run its pod, whatever room its queue and the nodes have."""
        if (first := ask.first).id is not None:
            return ""
        tried = first.application.turned_down.get(self.ledger.pod_of(first))
        if tried and not (tried.ending or ask.is_gang):
            return f"{tried.id} is like it, and has found no node yet"
        return self.quotas.obstacle(first, ask.together)

    def needs_only_room(self, ask: Ask) -> bool:
        """Whether it is worth keeping or making room for it."""
        return self.is_in_line(ask) and not self.pod_obstacle(ask)

    def is_in_line(self, ask: Ask) -> bool:
        application = ask.first.application
        leaf, is_master = self.tree[application.queue], ask.first.is_master and ask.first.id is None
        user = leaf.users.get(application.profile.user)
        is_held = leaf.limits is None or (user is not None and user.obstacle)
        return not is_held and self._is_in_line(application, is_master=is_master)

    def refresh(self) -> bool:
        """Carries one change a step up the tree. Says whether there was any."""
        if self._stale:
            self._refresh_application(self._stale.popitem()[0])
        elif candidate := self.parallel.next_candidate():
            if self.parallel.admit(candidate):
                self.touch(candidate)
        elif self._deepest_first:
            self._refresh_queue(heapq.heappop(self._deepest_first)[-1])
        else:
            return False
        return True

    def _refresh_application(self, application: Application) -> None:
        if application.ended:
            self.tree[application.queue].applications.pop(application, None)
            self.parallel.leave(application)
        self._offer(application, self._wanted(application))

    def _refresh_queue(self, queue: Queue) -> None:
        self._offer_users(queue, self._stale_queues.pop(queue))
        self._changed(queue)
        for parent in queue.line[1:2]:
            rank = self.held_by(queue)
            parent.lineup.offer(queue, {kind: (queue.tier(kind), *rank) for kind in self._open(queue)})
            self._touch_queue(parent)

    def _touch_queue(self, queue: Queue) -> set[str]:
        """Gives the names of its users that have changed, to add to."""
        if queue not in self._stale_queues:
            self._stale_queues[queue] = set()
            heapq.heappush(self._deepest_first, (-len(queue.line), queue.name, id(queue), queue))
        return self._stale_queues[queue]

    def _is_in_line(self, application: Application, *, is_master: bool) -> bool:
        is_stored = application.stored_attempt == application.attempt_number
        is_in = is_stored and self.parallel.is_active(application) and not self.tree[application.queue].is_paused
        return is_in and not self.own_obstacle(application, is_master=is_master)

    def _line_up(self, application: Application, ask: Ask) -> None:
        is_ready = ask.containers and not ask.stall and not ask.is_gang
        application.lineup.offer(ask, {self.kind_of(ask): ask.key.rank} if is_ready else {})
        if ask.containers and ask.is_gang:
            application.gangs[ask] = None
        else:
            application.gangs.pop(ask, None)
        self.touch(application)

    def _wanted(self, application: Application) -> dict[Kind, Rank]:
        if not application.asks:
            self.asking.pop(application, None)
            return {}
        self.asking[application] = self.unexplained[application] = None
        for ask in application.gangs:  # Its size changes with the count.
            application.lineup.offer(ask, {self.kind_of(ask): ask.key.rank} if ask.is_whole and not ask.stall else {})
        may = {is_master: self._is_in_line(application, is_master=is_master) for is_master in (False, True)}
        rank = self.rank_of(application)
        return {kind: rank for kind in application.lineup.fronts() if may[kind.is_master]}

    def _offer(self, application: Application, ranks: Mapping[Kind, Rank]) -> None:
        queue, name = self.tree[application.queue], application.profile.user
        queue.user(name).lineup.offer(application, ranks)
        self._touch_queue(queue).add(name)

    def _offer_users(self, queue: Queue, names: Iterable[str]) -> None:
        if is_limited := users.has_limits(queue):  # Then one user's grant moves the limit of all.
            users.judge(queue, self.ledger.total)
        for name in list(queue.users if is_limited else names):
            user = queue.user(name)
            if not is_limited:
                user.limit, user.obstacle = Resource(), ""
            queue.lineup.offer(user, {} if user.obstacle else user.lineup.fronts())
            if not (user.count or user.lineup):
                del queue.users[name]

    def _open(self, queue: Queue) -> list[Kind]:
        fronts = queue.lineup.fronts().items()
        return [kind for kind, rank in fronts if queue.admits(kind) and not queue.gate_against(kind, rank)]
