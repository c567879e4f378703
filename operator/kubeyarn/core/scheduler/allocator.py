"""Grants the next ask, if a NodeManager has space for it, or a node and its namespace would take its pod."""

from collections.abc import Callable
from dataclasses import dataclass

from kubeyarn.core.model.ask import Ask, AskKey
from kubeyarn.core.model.container import Container
from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.placement import Placement
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.fit import FRAGMENTED
from kubeyarn.core.scheduler.node_managers import NodeManagerChoice
from kubeyarn.core.scheduler.rounds import Rounds
from kubeyarn.core.scheduler.scheduler import ChoosePlacement, Scheduler
from kubeyarn.core.steps import Steps

MASTERS_FULL = "masters have their share of the NodeManagers, which must leave enough for their workers"
GANG_FRAGMENTED = "the free capacity does not hold them, node by node"


@dataclass(eq=False)
class Allocator:
    """Takes the ask that the scheduler puts first, and either grants it or stalls it until something changes."""

    scheduler: Scheduler
    rounds: Rounds
    choose_placement: ChoosePlacement
    node_managers: NodeManagerChoice
    grant: Callable[[Container, Placement, float, Node | None], None]  # The node is a NodeManager, or None for a pod.
    grow: Callable[[Container], None]  # Grants the increase that a running container has asked for.
    clock: Callable[[], float]

    def step(self) -> bool:
        """Does one small step of work, and says whether there was any to do."""
        if self.scheduler.fit.count_new_kind(kinds := self.scheduler.open_kinds()):
            return True
        if ask := self.scheduler.next_ask(kinds):
            self._serve(ask)
        return ask is not None

    def _serve(self, ask: Ask) -> None:
        """Grants the ask's first container, or stalls the ask with the reason why its pod would not run."""
        first, scheduler = ask.first, self.scheduler
        if first.id is not None:
            return self._serve_growth(ask)
        placement, size = self.choose_placement(first), scheduler.tracker.counted(first.size)
        if placement is None:
            return scheduler.stall(ask, "no usable node is among its hosts and racks, and off its blacklist")
        if why := scheduler.fit.misfit(placement, size):
            return scheduler.stall(ask, why)
        if node := self.node_managers.choose(first, placement):
            return self._grant(first, placement, node)
        if placement.requirements.node_managers is NodeManagerUse.ONLY:
            is_over_share = scheduler.tracker.lacks_for_master(first, is_pod=False)
            return scheduler.stall(ask, MASTERS_FULL if is_over_share else FRAGMENTED, is_fragmented=not is_over_share)
        if why := scheduler.pod_obstacle(ask):
            scheduler.quotas.note_refusal(first, ask.together)
            return scheduler.stall(ask, why)
        if ask.is_gang:
            return self._serve_gang(ask, placement, size)
        if not scheduler.fit.has_space_for_pod(placement, size):
            return scheduler.stall(ask, FRAGMENTED, is_fragmented=True)
        return self._grant(first, placement, None)

    def _grant(self, container: Container, placement: Placement, node_manager: Node | None) -> None:
        self.grant(container, placement, self.clock(), node_manager)
        self.rounds.granted(container)

    def _serve_growth(self, ask: Ask) -> None:
        """Lets a running container grow, or stalls the ask if its NodeManager has no space for that."""
        first, scheduler = ask.first, self.scheduler
        # A kubelet holds back a resize that its node has no space for, but a NodeManager does not.
        if first.is_on_node_manager and not scheduler.fit.has_space(ask.key.placement, scheduler.kind_of(ask).size):
            return scheduler.stall(ask, "its node has no capacity left for it to grow")
        return self.grow(first)

    def _serve_gang(self, ask: Ask, placement: Placement, size: Resource) -> None:
        """Grants the whole gang, but only if all of its members can be laid out on the nodes at once."""
        scheduler = self.scheduler
        fits = scheduler.capacity.fits_all(placement, size, ask.count, lambda usage: usage.used)
        if fits or scheduler.fit.fits_on_non_member(placement, size):
            scheduler.backlog.append(self._grant_gang(ask.key, ask.first, ask.count))
        else:
            scheduler.stall(ask, GANG_FRAGMENTED, is_fragmented=True)

    def _grant_gang(self, key: AskKey, first: Container, count: int) -> Steps[None]:
        """Grants one member in each step.

        Nothing else is granted while the backlog has work, so the capacity that was found for the gang stays free.
        """
        application, now = first.application, self.clock()
        for _ in range(count):
            if application.ended or (rest := application.scheduling.asks.get(key)) is None:
                break
            self.grant(rest.first, rest.first.request.placement, now, None)
            yield
        self.rounds.granted(first)
