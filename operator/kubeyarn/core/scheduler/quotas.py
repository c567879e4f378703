"""Tracks each namespace's ResourceQuotas.

A container whose pod a quota would refuse is not granted. It waits, and uses none of its queue's capacity meanwhile.
Amounts here have the quota's own names, such as `pods` and `requests.memory`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from kubeyarn.core.model.application import Application
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.records.resources import Resource

# Masters may use half of a quota, as they may of a parent queue. If they took it all, no worker could start.
MASTERS_SHARE = 0.5
# A pod whose requests are lowered to nothing no longer counts under these names.
REQUESTS = frozenset({"cpu", "memory", "requests.cpu", "requests.memory"})


@dataclass(eq=False)
class Quota:
    """Holds one ResourceQuota.

    Kubernetes' count of its usage lags behind our grants, so we keep a count of our own too.
    """

    name: str
    hard: Resource = field(default_factory=Resource)
    written: dict[str, str] = field(default_factory=dict)  # This is `hard` as its author wrote it, for messages.
    counted: Resource = field(default_factory=Resource)  # Kubernetes reports this much as used.
    idle: Resource = field(default_factory=Resource)  # Idle pods take this much of that, and give way to any grant.
    # These have the cost of each granted container, the sum of those costs, and the masters' part of the sum.
    costs: dict[Container, Resource] = field(default_factory=dict)
    ours: Resource = field(default_factory=Resource)
    masters: Resource = field(default_factory=Resource)
    # These containers are granted, but not yet known to be in `counted`. `promised` is the sum of their costs.
    unmade: dict[Container, None] = field(default_factory=dict)
    promised: Resource = field(default_factory=Resource)
    # The quota has been too full for these containers since the last round. The first to be refused comes first.
    refused: dict[Container, Resource] = field(default_factory=dict)
    reserved_for: Container | None = None
    # A master was preempted so that this worker could start. No master is admitted that would keep it out again.
    starved_worker: tuple[Application, Resource] | None = None

    @property
    def used(self) -> Resource:
        """What will be used once every granted container has its pod."""
        return (self.counted - self.idle).at_least(self.ours - self.promised) + self.promised

    @property
    def usable(self) -> Resource:
        """What the pods of other workloads leave of the quota."""
        others = self.used - self.ours
        return Resource({name: most - others.of(name) for name, most in self.hard.items()})

    def obstacle(self, container: Container, cost: Resource) -> str:
        """Says why this quota keeps the container waiting, or gives "" if it does not."""
        title = f'ResourceQuota "{self.name}"'
        if name := cost.excess(self.hard, self.used):
            allowed = f"{name}={self.written[name]}"
            return (
                f'a ResourceQuota refuses its pod: it would have exceeded quota "{self.name}", which allows {allowed}'
            )
        if container.is_master and self.masters:
            worker = self.starved_worker[1] if self.starved_worker and not self.starved_worker[0].ended else Resource()
            share = self.usable.times(MASTERS_SHARE)
            if name := cost.excess(share, self.masters) or (cost + worker).excess(self.usable, self.masters):
                return f"the masters' share of {title} is full: its {name} must leave enough for their workers"
        if self.reserved_for and self.reserved_for.ask and self.reserved_for.application is not container.application:
            return f"capacity in {title} is reserved for {self.reserved_for.application}, which others have passed"
        return ""

    def count(self, container: Container, sign: int) -> None:
        """Adds the container's cost to the sums, or subtracts it if `sign` is -1."""
        cost = self.costs[container].times(sign)
        self.ours += cost
        if container.is_master:
            self.masters += cost
        if container in self.unmade:
            self.promised += cost

    def made(self, container: Container) -> None:
        """Notes that Kubernetes now includes the container's pod in `counted`."""
        if container in self.unmade:
            del self.unmade[container]
            self.promised -= self.costs[container]


class Quotas:
    """Holds the quotas of all namespaces. The controller that watches ResourceQuotas fills it in, and sets `cost`."""

    def __init__(self) -> None:
        self.by_namespace: dict[str, dict[str, Quota]] = {}
        # This gives what a container's pod takes of a quota, which is nothing if the pod is outside the quota's scopes.
        self.cost: Callable[[Container, Quota], Resource] = lambda container, quota: Resource()

    def covering(self, container: Container) -> Iterator[tuple[Quota, Resource]]:
        """Gives each quota that applies to this container, with what the container costs there."""
        if (
            container.is_on_node_manager
            or container.request.placement.requirements.node_managers is NodeManagerUse.ONLY
        ):
            return
        for quota in self.by_namespace.get(container.application.profile.namespace, {}).values():
            if cost := self.cost(container, quota):
                yield quota, cost

    def obstacle(self, container: Container, count: int) -> str:
        """Says why a quota would not admit `count` such containers at once, or gives "" if all would."""
        obstacles = (quota.obstacle(container, cost.times(count)) for quota, cost in self.covering(container))
        return next(filter(None, obstacles), "")

    def full_for(self, container: Container, count: int) -> tuple[Quota, ...]:
        """Gives the quotas that refuse `count` such containers only because our other containers fill them.

        It gives none if some quota would refuse them even then, since preemption could not help.
        """
        costs = {quota: cost.times(count) for quota, cost in self.covering(container)}
        if any(cost.excess(quota.usable) for quota, cost in costs.items()):
            return ()
        return tuple(quota for quota, cost in costs.items() if cost.excess(quota.hard, quota.used))

    def how_many_fit(self, container: Container, count: int) -> int:
        """Gives how many such containers the quotas would admit now, up to `count`."""
        return min([count, *(cost.times_within(each.hard - each.used) for each, cost in self.covering(container))])

    def note_refusal(self, container: Container, count: int) -> None:
        """Notes the container in each quota that is too full for it, so that the next round can act on that."""
        for quota, cost in self.covering(container):
            if cost.times(count).excess(quota.hard, quota.used):
                quota.refused[container] = cost.times(count)

    def recount(self, container: Container, sign: int) -> None:
        """Takes a container out of its quotas and, if `sign` is positive, counts it again at its present cost."""
        for quota in self.by_namespace.get(container.application.profile.namespace, {}).values():
            if container in quota.costs:
                quota.count(container, -1)
                del quota.costs[container]
                quota.unmade.pop(container, None)
        for quota, cost in self.covering(container) if sign > 0 else ():
            quota.costs[container] = cost
            if container.node is None:
                quota.unmade[container] = None
            quota.count(container, 1)
