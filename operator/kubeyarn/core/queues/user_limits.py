"""User limits (QUEUE-3). A user is refused only when already above the limit, so one container may pass it."""

from kubeyarn.core.queues.queue import Queue, User
from kubeyarn.core.records.resources import Resource


def has_limits(queue: Queue) -> bool:
    return queue.configuration.min_user_percent < 100 or queue.configuration.user_limit_factor is not None


def judge(queue: Queue, capacity: Resource) -> None:
    """Sets each user's limit and obstacle. Shares are those of the dominant resource."""
    configuration, most = queue.configuration, cap(queue)
    labels = {user: _labels_wanted(queue, user) for user in queue.users.values()}
    fair = {label: fair_share(queue, capacity, label) for label in set().union(*labels.values())}
    for user in queue.users.values():
        user.limit, user.obstacle = most, ""
        shares = [fair[label] for label in labels[user]]
        # Masters alone never end, so a user who has nothing else may always have a worker.
        has_workers = user.count > user.masters.count
        if is_above(user, user.used):
            user.obstacle = (
                f"its user holds more than {configuration.user_limit_factor:g} times the guarantee of {queue} "
                "(spec.userLimit.factor)"
            )
        elif (
            has_workers and shares and all(each is not None and user.used.share_of(capacity) > each for each in shares)
        ):
            user.obstacle = (
                f"its user holds more than an equal share of {queue}, and others wait (spec.userLimit.minimumPercent)"
            )


def _labels_wanted(queue: Queue, user: User) -> set[str]:
    """An ask that no other user's restraint could help must not hold them down."""
    kinds = user.ordering.fronts()
    return {kind.label for kind in kinds if kind.size.fits(queue.maximum) and not queue.lacks_for_master(kind)}


def is_above(user: User, used: Resource) -> bool:
    return used.share_of(user.limit) > 1


def fair_share(queue: Queue, capacity: Resource, label: str) -> float | None:
    """The larger of an equal share among those who wait for these nodes, and the minimum percent. None for one."""
    if queue.configuration.min_user_percent >= 100:
        return None
    waiting = [user.used.share_of(capacity) for user in queue.users.values() if label in _labels_wanted(queue, user)]
    if len(waiting) < 2:
        return None
    whole = queue.guarantee.share_of(capacity)
    equal = max(whole, sum(waiting)) / len(waiting)
    least = max(whole, queue.used.share_of(capacity)) * queue.configuration.min_user_percent / 100
    return max(equal, least) * (1 + 1e-9)  # So that rounding never puts every user above the mean.


def cap(queue: Queue) -> Resource:
    factor = queue.configuration.user_limit_factor
    return Resource() if factor is None else queue.guarantee.times(factor).positive()
