"""Works out which waiting containers are worth new nodes.

An autoscaler sees only pods, and a container has no pod until it is granted. So each container that lacks nothing but
nodes gets a placeholder: a pod of the same size that does no work. Grants, guarantees and preemption know nothing of
placeholders, and go by the nodes that exist.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kubeyarn.core.model.ask import Ask
from kubeyarn.core.model.container import Container, WaitCause
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.placement import Placement, is_rack
from kubeyarn.core.queues.usage import NodeUsage, Partition, Usage
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.scheduler.quotas import Quota
from kubeyarn.core.scheduler.scheduler import ChoosePlacement, Scheduler
from kubeyarn.core.steps import Steps

# The autoscaler learns of further containers as the first ones get their nodes.
MAX_PLACEHOLDERS = 1000
# An autoscaler adds a node within this time, or will not.
PATIENCE_SECONDS = 600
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
    has_any: bool = False


@dataclass(eq=False)
class Autoscaling:
    """Shares out what is left under the ceiling. Asks take turns, and those for which no node has come go last."""

    scheduler: Scheduler
    choose_placement: ChoosePlacement
    most_per_ask: int
    clock: Callable[[], float]
    refusals: dict[Placeholder, str] = field(default_factory=dict)  # Why Kubernetes does not take these just now.
    _asked_at: dict[Container, float] = field(default_factory=dict)  # It has the first container of each ask.

    def placeholders(self) -> Steps[Counter[Placeholder]]:
        """Gives the placeholders that should exist now, and notes on each ask what came of it."""
        scheduler, now, wanted = self.scheduler, self.clock(), Counter[Placeholder]()
        if scheduler.capacity.ceiling is None:
            return wanted
        in_pods = scheduler.tree.root.used - scheduler.capacity.without_pods.used
        ceiling = NodeUsage(scheduler.tracker.counted(scheduler.capacity.ceiling), in_pods)
        quotas: dict[Quota, Usage] = {}
        fresh, overdue, asked_at = deque[_Candidate](), deque[_Candidate](), {}
        for application in sorted(scheduler.asking, key=lambda each: -each.priority):
            for ask in application.scheduling.asks.values():
                candidate = self._candidate(ask, quotas)
                if candidate is None or candidate.placeholder in self.refusals:
                    ask.autoscaling = self.refusals[candidate.placeholder] if candidate else ""
                    continue
                asked_at[ask.first] = self._asked_at.get(ask.first, now)
                (overdue if now - asked_at[ask.first] > PATIENCE_SECONDS else fresh).append(candidate)
            yield
        self._asked_at, taken = asked_at, defaultdict[Usage, Resource](Resource)
        for turns in (fresh, overdue):
            while turns:
                if _take_turn(candidate := turns.popleft(), ceiling, taken, wanted):
                    turns.append(candidate)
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
        costs.pop(scheduler.tree.root.masters, None)  # That is a share of the nodes, and grows with them.
        for quota, cost in scheduler.quotas.covering(first):
            costs[quotas.setdefault(quota, Partition(quota.hard, quota.used))] = cost
        return _Candidate(ask, Placeholder(size, placement), costs, ask.together, min(ask.count, self.most_per_ask))

    def _for_new_nodes(self, placement: Placement, size: Resource) -> Placement | None:
        """Leaves out the nodes that a placement names, as far as that is possible. Karpenter skips pods that name any.

        A node with space that the container cannot use has to be named, or the placeholder would be content with it.
        """
        capacity = self.scheduler.capacity
        racks = tuple(filter(is_rack, placement.places)) if placement.is_strict else ()
        if (placement.is_strict and not racks) or placement.requirements.node_managers is NodeManagerUse.ONLY:
            return None

        def has_space(name: str) -> bool:
            return name in capacity.usable and not capacity.usable[name].lacks(size)

        # A new node has no shuffle server for a moment, which is no reason to ask for another.
        avoid = frozenset(
            each for each in placement.avoid - capacity.without_shuffle if is_rack(each) or has_space(each)
        )
        # A node with a taint that only the template tolerates would add nothing to the capacity.
        requirements = replace(
            placement.requirements, tolerations=(), node_managers=NodeManagerUse.NEVER, size_without_pod=None
        )
        return replace(
            placement, places=racks, avoid=avoid | {*capacity.past_override(size)}, requirements=requirements
        )


def _take_turn(
    candidate: _Candidate, ceiling: Usage, taken: defaultdict[Usage, Resource], wanted: Counter[Placeholder]
) -> bool:
    """Adds a placeholder, or a gang's, to those that are wanted if the limits allow it. Says whether it wants more."""
    costs = {usage: cost.times(candidate.together) for usage, cost in candidate.costs.items()}
    size, left = candidate.placeholder.size.times(candidate.together), MAX_PLACEHOLDERS - wanted.total()
    is_allowed = left > 0 and all(_allows(usage, cost, taken[usage]) for usage, cost in costs.items())
    name = ceiling.lacks(size, ceiling.used + taken[ceiling]) if is_allowed else None
    if name or not is_allowed:
        why = (
            f"more nodes would pass the operator's autoscalingCeiling of {ceiling.limit.describe(name)}" if name else ""
        )
        candidate.ask.autoscaling = ASKED if candidate.has_any else why
        return False
    for usage, cost in (*costs.items(), (ceiling, size)):
        taken[usage] += cost
    wanted[candidate.placeholder] += min(candidate.together, left)
    candidate.left, candidate.has_any, candidate.ask.autoscaling = candidate.left - candidate.together, True, ASKED
    return candidate.left > 0


def _allows(usage: Usage, cost: Resource, taken: Resource) -> bool:
    """Whether a limit has space for this cost. A user's limit and a masters' share always allow one container."""
    used = usage.used + taken
    return not usage.lacks(cost, used) or not (isinstance(usage, Partition) or used.positive())
