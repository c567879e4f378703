"""Says why an ask waits. The reason is only shown to users, and no grant depends on it."""

from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.ordering import Rank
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
    return ask.obstacle if ask.obstacle in reasons else next(iter(reasons), "")


def _obstacles(scheduler: Scheduler, ask: Ask) -> list[str]:
    """Lists the reasons, with the most useful first. A reason that free capacity would not remove comes alone."""
    application, kind = ask.first.application, scheduler.kind_of(ask)
    leaf, pool, size = scheduler.tree[application.queue], scheduler.capacity.pool(kind.label), kind.size
    if why := scheduler.application_obstacle(application, is_master=kind.is_master):
        return [why]
    if not ask.is_whole:
        return ["some of its members are stopping or backing off"]
    nodes = f'the nodes with label "{kind.label}"' if kind.label else ""
    size_of_one = scheduler.tracker.counted(ask.key.size)
    if why := scheduler.fit.misfit(ask.key.placement, size_of_one):
        return [why]
    if name := pool.lacks(size, Resource()):
        return [(nodes or "the cluster's usable nodes") + f" have less than {size.describe(name)} to give"]
    if why := next(filter(None, (queue.lasting_obstacle(kind) for queue in leaf.lineage)), ""):
        return [why]
    user = leaf.users.get(application.profile.user)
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
