"""Works out which waiting containers are worth new nodes.

An autoscaler sees only pods, and a container has no pod until it is granted. So each container that lacks nothing but
nodes gets a placeholder: a pod of the same size that does no work. Grants, guarantees and preemption know nothing of
placeholders, and go by the nodes that exist.
"""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from typing import NamedTuple

from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.container import WaitCause
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.queues.usage import NodeUsage, Partition, Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.scheduler import ChoosePlacement, Scheduler
from kubeyarn.core.steps import Steps

# The autoscaler hears of further containers as these get their nodes.
MAX_PLACEHOLDERS = 1000
ASKED = "the autoscaler has been asked for nodes"


class Placeholder(NamedTuple):
    """Everything that decides which nodes would take a placeholder."""

    size: Resource
    placement: Placement


@dataclass(eq=False)
class _Candidate:
    """An ask that may get placeholders. `costs` has what one of its containers takes of each limit."""

    ask: Ask
    placeholder: Placeholder
    costs: dict[Usage, Resource]
    together: int
    left: int


@dataclass(eq=False)
class Autoscaling:
    """Shares out what is left under the ceiling. Asks take turns, so one that no node can ever suit starves nobody."""

    scheduler: Scheduler
    choose_placement: ChoosePlacement
    most_per_ask: int

    def placeholders(self) -> Steps[Counter[Placeholder]]:
        """Gives the placeholders that should exist now, and notes on each ask what came of it."""
        scheduler, tracker = self.scheduler, self.scheduler.tracker
        assert scheduler.capacity.ceiling is not None
        ceiling = NodeUsage(tracker.counted(scheduler.capacity.ceiling), scheduler.tree.root.used)
        quotas: dict[Quota, Usage] = {}
        turns: deque[_Candidate] = deque()
        for application in sorted(scheduler.asking, key=lambda each: -each.priority):
            for ask in application.scheduling.asks.values():
                if candidate := self._candidate(ask, quotas):
                    turns.append(candidate)
                else:
                    ask.autoscaling = ""
            yield

        wanted, taken, total = Counter[Placeholder](), defaultdict[Usage, Resource](Resource), 0
        served: set[Ask] = set()
        while turns:
            each = turns.popleft()
            costs = {usage: cost.times(each.together) for usage, cost in each.costs.items()}
            size, outcome = each.placeholder.size.times(each.together), ""
            if total < MAX_PLACEHOLDERS and all(_allows(usage, cost, taken[usage]) for usage, cost in costs.items()):
                if name := ceiling.lacks(size, ceiling.used + taken[ceiling]):
                    outcome = (
                        f"more nodes would pass the operator's autoscalingCeiling of {ceiling.limit.describe(name)}"
                    )
                else:
                    for usage, cost in (*costs.items(), (ceiling, size)):
                        taken[usage] += cost
                    wanted[each.placeholder] += (count := min(each.together, MAX_PLACEHOLDERS - total))
                    total, each.left = total + count, each.left - each.together
                    served.add(each.ask)
                    turns += [each] if each.left > 0 else []
            each.ask.autoscaling = ASKED if each.ask in served else outcome
            yield
        return wanted

    def _candidate(self, ask: Ask, quotas: dict[Quota, Usage]) -> _Candidate | None:
        """Gives None if new nodes would not get the ask granted."""
        scheduler, tracker, first = self.scheduler, self.scheduler.tracker, ask.first
        if (
            first.id
            or not (ask.is_whole and scheduler.is_eligible(ask))
            or scheduler.quotas.obstacle(first, ask.together)
        ):
            return None
        # kube-scheduler has turned down a pod like it, and not for lack of space. That pod asks the autoscaler itself.
        trying = first.application.scheduling.turned_down.get(tracker.shape_of(first))
        if trying and not trying.ending and trying.pod.cause is WaitCause.NO_NODE:
            return None
        size, placement = tracker.counted(first.size), self.choose_placement(first)
        if not (size and placement and (placement := self._for_new_nodes(placement, size))):
            return None
        costs = dict.fromkeys(tracker.queue_usages(first.application, placement.label, is_master=first.is_master), size)
        for quota, cost in scheduler.quotas.covering(first):
            costs[quotas.setdefault(quota, Partition(quota.hard, quota.used))] = cost
        return _Candidate(ask, Placeholder(size, placement), costs, ask.together, min(ask.count, self.most_per_ask))

    def _for_new_nodes(self, placement: Placement, size: Resource) -> Placement | None:
        """Leaves out the nodes that a placement names, as far as that is possible. Karpenter skips pods that name any.

        A node on the blacklist has to stay while it has space, or the placeholder would be content with that node.
        """
        capacity = self.scheduler.capacity
        racks = tuple(filter(is_rack, placement.places)) if placement.is_strict else ()
        if placement.is_strict and not racks:
            return None

        def has_space(name: str) -> bool:
            return name in capacity.usable and not capacity.usable[name].lacks(size)

        # A new node has no shuffle server for a moment, which is no reason to ask for another.
        avoid = frozenset(
            each for each in placement.avoid - capacity.without_shuffle if is_rack(each) or has_space(each)
        )
        return replace(placement, places=racks, avoid=avoid)


def _allows(usage: Usage, cost: Resource, taken: Resource) -> bool:
    """Whether a limit has space for this cost. A user's limit and a masters' share always allow one container."""
    used = usage.used + taken
    return not usage.lacks(cost, used) or not (isinstance(usage, Partition) or used.positive())
