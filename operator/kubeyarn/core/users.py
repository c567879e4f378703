"""User limits (QUEUE-3). A user is refused only when already above the limit, so one container may pass it."""

from kubeyarn.core.queues import Queue, User
from kubeyarn.core.resources import Resource


def has_limits(queue: Queue) -> bool:
    return queue.terms.min_user_percent < 100 or queue.terms.user_limit_factor is not None


def judge(queue: Queue, capacity: Resource) -> None:
    """Sets each user's limit and obstacle. Shares are those of the dominant resource."""
    terms, most, fair = queue.terms, cap(queue), fair_share(queue, capacity)
    for user in queue.users.values():
        user.limit, user.obstacle = most, ""
        if is_above(user, user.used):
            user.obstacle = (
                f"its user holds more than {terms.user_limit_factor:g} times the guarantee of {queue} "
                "(spec.userLimit.factor)"
            )
        elif fair is not None and user.used.share_of(capacity) > fair:
            user.obstacle = (
                f"its user holds more than an equal share of {queue}, and others wait (spec.userLimit.minimumPercent)"
            )


def is_above(user: User, used: Resource) -> bool:
    return used.share_of(user.limit) > 1


def fair_share(queue: Queue, capacity: Resource) -> float | None:
    """The larger of an equal share among the users who wait and the minimum percent. None unless several wait."""
    if queue.terms.min_user_percent >= 100:
        return None
    # An ask that can never be granted must not hold the other users down.
    waiting = [
        user.used.share_of(capacity)
        for user in queue.users.values()
        if any(kind.size.fits(queue.maximum) for kind in user.lineup.fronts())
    ]
    if len(waiting) < 2:
        return None
    whole = queue.guarantee.share_of(capacity)
    equal = max(whole, sum(waiting)) / len(waiting)
    least = max(whole, queue.used.share_of(capacity)) * queue.terms.min_user_percent / 100
    return max(equal, least) * (1 + 1e-9)  # So that rounding never puts every user above the mean.


def cap(queue: Queue) -> Resource:
    factor = queue.terms.user_limit_factor
    return Resource() if factor is None else queue.guarantee.times(factor).positive()
