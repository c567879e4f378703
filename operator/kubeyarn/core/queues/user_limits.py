"""Limits what one user may hold of a queue (QUEUE-3).

A user has a fixed cap, which is a multiple of the queue's guarantee, and a fair share while other users wait. A user is
refused only when already above a limit, so one container may exceed it.
"""

from kubeyarn.core.queues.queue import Queue, User
from kubeyarn.core.records.resources import Resource

MARGIN = 1e-9  # Without it, rounding would decide for a user who holds exactly a share.


def has_limits(queue: Queue) -> bool:
    return queue.configuration.min_user_percent < 100 or queue.configuration.user_limit_factor is not None


def update_limits(queue: Queue, capacity: Resource) -> None:
    """Sets each user's limit, and gives an obstacle to those who may get no more. It compares dominant shares."""
    configuration, most = queue.configuration, cap(queue)
    labels = {user: _labels_wanted(queue, user) for user in queue.users.values()}
    fair = {label: fair_share(queue, capacity, label) for label in set().union(*labels.values())}
    for user in queue.users.values():
        user.limit, user.obstacle = most, ""
        shares = [fair[label] for label in labels[user]]
        # Masters alone never end, so a user who has nothing else may always have a worker.
        has_workers = user.count > user.masters.count
        is_above_fair_share = (
            has_workers and shares and all(each is not None and user.used.share_of(capacity) > each for each in shares)
        )
        if is_above(user, user.used):
            user.obstacle = (
                f"its user holds more than {configuration.user_limit_factor:g} times the guarantee of {queue} "
                "(spec.userLimit.factor)"
            )
        elif is_above_fair_share:
            user.obstacle = (
                f"its user holds more than an equal share of {queue}, and others wait (spec.userLimit.minimumPercent)"
            )


def _labels_wanted(queue: Queue, user: User) -> set[str]:
    """Gives the node labels that this user waits for.

    An ask is left out if limiting the other users could not help it, so that it does not lower their shares.
    """
    kinds = user.ordering.fronts()
    return {kind.label for kind in kinds if kind.size.fits(queue.maximum) and not queue.lacks_for_master(kind)}


def is_above(user: User, used: Resource) -> bool:
    """Whether this usage would be above the user's cap."""
    return used.share_of(user.limit) > 1


def fair_share(queue: Queue, capacity: Resource, label: str) -> float | None:
    """Gives the fraction of the cluster that each user who waits for this label may hold.

    That is the larger of an equal share and the minimum percent. It is None if fewer than two users wait, or if the
    queue sets no such limit.
    """
    if queue.configuration.min_user_percent >= 100:
        return None
    waiting = [user.used.share_of(capacity) for user in queue.users.values() if label in _labels_wanted(queue, user)]
    if len(waiting) < 2:
        return None
    whole = queue.guarantee.share_of(capacity)
    equal = max(whole, sum(waiting)) / len(waiting)
    least = max(whole, queue.used.share_of(capacity)) * queue.configuration.min_user_percent / 100
    return max(equal, least) * (1 + MARGIN)


def cap(queue: Queue) -> Resource:
    """Gives a user's fixed limit, which is empty if the queue has no user limit factor or no guarantee."""
    factor = queue.configuration.user_limit_factor
    return Resource() if factor is None else queue.largest_guarantee.times(factor).positive()
