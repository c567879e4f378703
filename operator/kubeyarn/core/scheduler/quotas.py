"""A namespace's ResourceQuotas. A container that one would refuse waits, and holds no room meanwhile.

Amounts here have the quota's own names, such as `pods` and `requests.memory`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.records.resources import Resource

# As under a parent queue. Masters that took all of it would wait for ever for their workers.
MASTERS_SHARE = 0.5


@dataclass(eq=False)
class Quota:
    name: str
    hard: Resource = field(default_factory=Resource)
    written: dict[str, str] = field(default_factory=dict)  # The same, as its author wrote it.
    counted: Resource = field(default_factory=Resource)  # What Kubernetes says is used.
    held: dict[Container, Resource] = field(default_factory=dict)
    ours: Resource = field(default_factory=Resource)
    masters: Resource = field(default_factory=Resource)
    # Granted, and not yet known to be in `counted`.
    unmade: dict[Container, None] = field(default_factory=dict)
    promised: Resource = field(default_factory=Resource)
    # For whom it was too full since the last round, in the order in which they were turned away.
    wanted: dict[Container, Resource] = field(default_factory=dict)
    kept_for: Container | None = None
    # A worker for which masters have had to give way. No master comes in that would keep it out again.
    needed: tuple[Application, Resource] | None = None

    @property
    def used(self) -> Resource:
        return self.counted.at_least(self.ours - self.promised) + self.promised

    @property
    def usable(self) -> Resource:
        """What other people's pods leave of it."""
        others = self.used - self.ours
        return Resource({name: most - others.of(name) for name, most in self.hard.items()})

    def obstacle(self, container: Container, cost: Resource) -> str:
        title = f'ResourceQuota "{self.name}"'
        if name := cost.excess(self.hard, self.used):
            allowed = f"{name}={self.written[name]}"
            return (
                f'a ResourceQuota refuses its pod: it would have exceeded quota "{self.name}", which allows {allowed}'
            )
        if container.is_master and self.masters:
            worker = self.needed[1] if self.needed and not self.needed[0].ended else Resource()
            share = self.usable.times(MASTERS_SHARE)
            if name := cost.excess(share, self.masters) or (cost + worker).excess(self.usable, self.masters):
                return f"the masters' share of {title} is full: its {name} must leave enough for their workers"
        if self.kept_for and self.kept_for.ask and self.kept_for.application is not container.application:
            return f"capacity in {title} is reserved for {self.kept_for.application}, which others have passed"
        return ""

    def count(self, container: Container, sign: int) -> None:
        cost = self.held[container].times(sign)
        self.ours += cost
        if container.is_master:
            self.masters += cost
        if container in self.unmade:
            self.promised += cost

    def made(self, container: Container) -> None:
        """Its pod is in `counted` by now."""
        if container in self.unmade:
            del self.unmade[container]
            self.promised -= self.held[container]


class Quotas:
    def __init__(self) -> None:
        self.by_namespace: dict[str, dict[str, Quota]] = {}
        # What a container's pod takes of a quota. Nothing, if it is outside its scopes.
        self.cost: Callable[[Container, Quota], Resource] = lambda container, quota: Resource()

    def over(self, container: Container) -> Iterator[tuple[Quota, Resource]]:
        for quota in self.by_namespace.get(container.application.profile.namespace, {}).values():
            if cost := self.cost(container, quota):
                yield quota, cost

    def obstacle(self, container: Container, count: int) -> str:
        """For so many like it at once."""
        return next(
            filter(None, (each.obstacle(container, cost.times(count)) for each, cost in self.over(container))), ""
        )

    def full_for(self, container: Container, count: int) -> tuple[Quota, ...]:
        """Those that would let so many in, but for our other containers. None, if another never would."""
        costs = {quota: cost.times(count) for quota, cost in self.over(container)}
        if any(cost.excess(quota.usable) for quota, cost in costs.items()):
            return ()
        return tuple(quota for quota, cost in costs.items() if cost.excess(quota.hard, quota.used))

    def how_many_fit(self, container: Container, count: int) -> int:
        """How many of these would be let in."""
        return min([count, *(cost.times_within(each.hard - each.used) for each, cost in self.over(container))])

    def turn_away(self, container: Container, count: int) -> None:
        for quota, cost in self.over(container):
            if cost.times(count).excess(quota.hard, quota.used):
                quota.wanted[container] = cost.times(count)

    def recount(self, container: Container, sign: int) -> None:
        """Booking one again brings what it costs up to date."""
        for quota in self.by_namespace.get(container.application.profile.namespace, {}).values():
            if container in quota.held:
                quota.count(container, -1)
                del quota.held[container]
                quota.unmade.pop(container, None)
        for quota, cost in self.over(container) if sign > 0 else ():
            quota.held[container] = cost
            if container.node is None:
                quota.unmade[container] = None
            quota.count(container, 1)
