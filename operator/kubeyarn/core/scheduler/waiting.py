"""Says why an ask waits. The reason is only shown to users, and no grant depends on it."""

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.ordering import Rank, RequestKind
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.fit import FRAGMENTED
from kubeyarn.core.scheduler.scheduler import Scheduler


def obstacle(scheduler: Scheduler, ask: Ask) -> str:
    """Gives one reason why the ask waits, or "" if there is none.

    Several can apply at once. The one that is shown stays for as long as it applies, since each change is a write to
    etcd.
    """
    group, reasons = ask.group if ask.is_gang else None, list(filter(None, _obstacles(scheduler, ask)))
    if group:
        reasons = [f'gang "{group.name}" needs capacity for {ask.count} at once, and {why}' for why in reasons]
    if ask.autoscaling:
        reasons = [f"{why}; {ask.autoscaling}" for why in reasons]
    return ask.obstacle if ask.obstacle in reasons else next(iter(reasons), "")


def contended(scheduler: Scheduler, application: Application) -> tuple[Queue | None, list[Application]]:
    """Gives the queue whose capacity the application waits for, and the other applications in it.

    That is the root if the cluster or a quota is full, and None if it would not help that others end.
    """
    queue, namespace = scheduler.running_limits.stopped_at(application), None
    ask = next((each for each in application.scheduling.asks.values() if each.obstacle), None)
    if ask and not queue:
        kind, leaf = scheduler.kind_of(ask), scheduler.tree[application.queue]
        if _lasting_obstacle(scheduler, ask):
            return None, []
        is_user_limited = (user := leaf.users.get(application.profile.user)) and user.obstacle
        full = (each for each in leaf.lineage if any(each.obstacles(kind)))
        queue = leaf if is_user_limited else next(full, scheduler.tree.root)
        namespace = application.profile.namespace if scheduler.quotas.obstacle(ask.first, ask.together) else None
    others = (each for below in (queue.descendants() if queue else ()) for each in below.applications)
    return queue, [each for each in others if each is not application and namespace in (None, each.profile.namespace)]


def _nodes_of(kind: RequestKind) -> str:
    return f'the nodes with label "{kind.label}"' if kind.label else ""


def _lasting_obstacle(scheduler: Scheduler, ask: Ask) -> str:
    """Says why the ask would wait even if nothing else ran, or gives "" if it would not."""
    kind = scheduler.kind_of(ask)
    if why := scheduler.fit.misfit(ask.key.placement, scheduler.tracker.counted(ask.key.size)):
        return why
    if name := scheduler.capacity.pool(kind.label).lacks(kind.size, Resource()):
        return (_nodes_of(kind) or "the cluster's usable nodes") + f" have less than {kind.size.describe(name)} to give"
    lineage = scheduler.tree[ask.first.application.queue].lineage
    return next(filter(None, (queue.lasting_obstacle(kind) for queue in lineage)), "")


def _obstacles(scheduler: Scheduler, ask: Ask) -> list[str]:
    """Lists the reasons, with the most useful first. A reason that free capacity would not remove comes alone."""
    application, kind = ask.first.application, scheduler.kind_of(ask)
    leaf, pool, size = scheduler.tree[application.queue], scheduler.capacity.pool(kind.label), kind.size
    if why := scheduler.application_obstacle(application, is_master=kind.is_master):
        return [why]
    if not ask.is_whole:
        return ["some of its members are stopping or backing off"]
    if why := _lasting_obstacle(scheduler, ask):
        return [why]
    nodes, user = _nodes_of(kind), leaf.users.get(application.profile.user)
    reasons = [*(why for queue in leaf.lineage for why in queue.obstacles(kind)), user.obstacle if user else ""]
    if name := pool.lacks(size):
        full = f"{nodes} are full: they have" if nodes else "the cluster is full: it has"
        reasons.append(f"{full} no capacity left for {size.describe(name)} more")
    rank: Rank = scheduler.rank_of(application)
    for queue in leaf.lineage:
        if reserved := queue.reserved_against(kind, rank):
            reasons.append(reserved.why)
        rank = (queue.tier(kind),)
    return [*reasons, ask.stall, FRAGMENTED if scheduler.fit.is_fragmented(kind) else ""]
