"""Works out how much more an application could be granted now."""

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.queues import user_limits
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.scheduler import Scheduler


def headroom(
    scheduler: Scheduler, leaf: Queue, label: str = "", user_name: str | None = None, use: NodeManagerUse | None = None
) -> Resource:
    """Gives what could be granted now in this leaf queue.

    That is bounded by the user's limit, the maxima of the queue and its ancestors, and the nodes that have this label
    and are of a kind that may be used. That kind is the queue's choice, unless `use` is given.
    """
    capacity, pool = scheduler.capacity.total, scheduler.capacity.pool(label)
    if leaf.configured is None:
        return capacity.times(0)
    bounds = [(queue.limit, queue.used) for queue in leaf.bounds(label)]
    if user_name is not None:
        used = leaf.users[user_name].used if user_name in leaf.users else Resource()
        bounds.append((user_limits.cap(leaf), used))
        if (fair := user_limits.fair_share(leaf, scheduler.tracker.total, label)) is not None:
            bounds.append((scheduler.tracker.total.times(fair), used))
    # Every heartbeat asks for headroom, so this uses plain numbers and builds only one Resource.
    left = {name: pool.limit.of(name) - pool.used.of(name) for name in capacity}
    if (free := scheduler.tracker.free_on_kind(use or leaf.configuration.node_managers)) is not None:
        left = {name: min(amount, free.of(name)) for name, amount in left.items()}
    for limit, used in bounds:
        for name, amount in limit.items():
            if name in left:
                left[name] = min(left[name], amount - used.of(name))
    return Resource({name: max(amount, 0) for name, amount in left.items()})


def headroom_of(scheduler: Scheduler, application: Application) -> Resource:
    leaf, use = scheduler.tree[application.queue], scheduler.node_manager_use(application)
    return headroom(scheduler, leaf, application.context.label, application.profile.user, use)
