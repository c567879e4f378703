"""Says which containers an application may take from others in its own leaf queue (QUEUE-8).

It may take from a lower priority, and from a user who holds more than an equal share. Neither can undo the other,
so capacity is never taken back and forth.
"""

from collections.abc import Callable

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.queues import user_limits
from kubeyarn.core.queues.queue import Queue
from kubeyarn.core.queues.usage import Usage
from kubeyarn.core.records.resources import Resource


def may_have_victims(leaf: Queue) -> bool:
    """Whether its applications could take anything from each other. This spares most queues the search."""
    configuration = leaf.configuration
    if not configuration.preempts_within:
        return False
    has_rivals = configuration.min_user_percent < 100 and len(leaf.users) > 1
    return has_rivals or len({each.priority for each in leaf.applications}) > 1


def rule(
    leaf: Queue, asker: Application, label: str, used: Callable[[Usage], Resource], capacity: Resource
) -> Callable[[Container], bool]:
    """Gives the test of a victim. `used` gives the usage after the victims so far, and `capacity` is the cluster's."""
    least = leaf.configuration.min_user_percent / 100
    whole = max(leaf.guarantee.share_of(capacity), leaf.used.share_of(capacity))
    share = whole * max(1 / max(len(leaf.users), 1), least)
    # A user who is not above the scheduler's own limit is granted more, and so would take back what was preempted.
    kept = max(share * (1 + user_limits.MARGIN), user_limits.fair_share(leaf, capacity, label) or 0)

    def may_take(victim: Container) -> bool:
        owner, is_outranked = victim.application, victim.application.priority < asker.priority
        if owner.profile.user == asker.profile.user or least >= 1:
            return is_outranked
        if used(leaf.user(asker.profile.user)).share_of(capacity) >= share * (1 - user_limits.MARGIN):
            return False
        return is_outranked or (used(leaf.user(owner.profile.user)) - victim.size).share_of(capacity) > kept

    return may_take
