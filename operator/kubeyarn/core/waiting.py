"""Why an ask waits, how much more an application could have, and what waits in a queue. No grant rests on these."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from kubeyarn.core import users
from kubeyarn.core.application import Application
from kubeyarn.core.asks import Ask
from kubeyarn.core.fit import SCATTERED
from kubeyarn.core.lineup import Rank
from kubeyarn.core.queues import Queue
from kubeyarn.core.resources import Resource
from kubeyarn.core.scheduler import Scheduler
from kubeyarn.core.states import ApplicationState
from kubeyarn.core.steps import Steps, for_each


def obstacle(scheduler: Scheduler, ask: Ask) -> str:
    """Several reasons can hold at once. The one that is shown stays while it does, since each change is a write."""
    group, reasons = ask.group if ask.is_gang else None, list(filter(None, _obstacles(scheduler, ask)))
    if group:
        reasons = [f'gang "{group.name}" needs room for {ask.count} at once, and {why}' for why in reasons]
    return ask.obstacle if ask.obstacle in reasons else next(iter(reasons), "")


def _obstacles(scheduler: Scheduler, ask: Ask) -> list[str]:
    """The most telling comes first. One that no amount of free room would mend comes alone."""
    application, kind = ask.first.application, scheduler.kind_of(ask)
    leaf, pool, size = scheduler.tree[application.queue], scheduler.capacity.pool(kind.label), kind.size
    if why := scheduler.own_obstacle(application, is_master=kind.is_master):
        return [why]
    if not ask.is_whole:
        return ["some of its members are stopping or backing off"]
    nodes = f'the nodes with label "{kind.label}"' if kind.label else ""
    one = scheduler.ledger.counted(ask.key.size)
    if why := scheduler.fit.misfit(ask.key.placement, one):
        return [why]
    if name := pool.short(size, Resource()):
        return [(nodes or "the cluster's usable nodes") + f" have less than {size.describe(name)} to give"]
    if why := next(filter(None, (queue.lasting_obstacle(kind) for queue in leaf.line)), ""):
        return [why]
    user = leaf.users.get(application.profile.user)
    reasons = [*(why for queue in leaf.line for why in queue.obstacles(kind)), user.obstacle if user else ""]
    if name := pool.short(size):
        full = f"{nodes} are full: they have" if nodes else "the cluster is full: it has"
        reasons.append(f"{full} no room for {size.describe(name)} more")
    rank: Rank = scheduler.rank_of(application)
    for queue in leaf.line:
        if gate := queue.gate_against(kind, rank):
            reasons.append(gate.why)
        rank = (queue.tier(kind),)
    return [*reasons, ask.stall, SCATTERED if scheduler.fit.is_scattered(kind) else ""]


def headroom(scheduler: Scheduler, leaf: Queue, label: str = "", user_name: str | None = None) -> Resource:
    """What could be granted now, within the user's limit, every maximum above it and the nodes of its label."""
    capacity, pool = scheduler.capacity.total, scheduler.capacity.pool(label)
    if leaf.limits is None:
        return capacity.times(0)
    bounds = [(room.limit, room.used) for room in leaf.line]
    if user_name is not None:
        used = leaf.users[user_name].used if user_name in leaf.users else Resource()
        bounds.append((users.cap(leaf), used))
        if (fair := users.fair_share(leaf, scheduler.ledger.total, label)) is not None:
            bounds.append((scheduler.ledger.total.times(fair), used))
    # Each heartbeat asks for this, so it makes no Resource on the way.
    left = {name: pool.limit.of(name) - pool.used.of(name) for name in capacity}
    for limit, used in bounds:
        for name, amount in limit.items():
            if name in left:
                left[name] = min(left[name], amount - used.of(name))
    return Resource({name: max(amount, 0) for name, amount in left.items()})


def headroom_of(scheduler: Scheduler, application: Application) -> Resource:
    return headroom(scheduler, scheduler.tree[application.queue], application.label, application.profile.user)


@dataclass
class Demand:
    """Of a queue and all below it."""

    applications: list[Application] = field(default_factory=list)
    pending: Resource = field(default_factory=Resource)
    containers: int = 0
    reasons: Counter[str] = field(default_factory=Counter)  # How many containers wait for each.

    @property
    def running(self) -> int:
        return sum(each.state is ApplicationState.RUNNING for each in self.applications)

    def add(self, application: Application) -> None:
        self.applications.append(application)
        for ask in application.asks.values():
            self.pending += ask.key.size.times(count := ask.count)
            self.containers += count
            if ask.obstacle:
                self.reasons[ask.obstacle] += count

    def merge(self, other: "Demand") -> None:
        self.applications += other.applications
        self.pending += other.pending
        self.containers += other.containers
        self.reasons.update(other.reasons)


def demands(top: Queue) -> Steps[defaultdict[Queue, Demand]]:
    """Of this queue and of each below it, added up in one pass."""
    found = defaultdict[Queue, Demand](Demand)
    for queue in reversed(top.descendants()):
        yield from for_each(queue.applications, found[queue].add)
        for child in queue.children:
            found[queue].merge(found[child])
        yield
    return found
