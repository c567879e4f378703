"""Says whether some node would take a pod.

Free capacity in the cluster as a whole does not show that. It may be fragmented, which means that it is spread over
many nodes and none has enough, or it may be on nodes that the pod cannot use. A grant would then count against its
queue and never run.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

from kubeyarn.core.model.node import Node
from kubeyarn.core.model.node_requirements import NodeManagerUse
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.model.placement import Placement, PodShape, narrowed, shape_of
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.capacity import Capacity, SchedulerNode

FRAGMENTED = "no single node has enough free capacity for it now"
REASONS_SHOWN = 4


@dataclass(slots=True)
class _ShapeCount:
    """Counts how many pods of one shape the usable nodes could take."""

    free: int = 0  # The nodes could take this many more such pods now.
    nodes: int = 0  # This many nodes could take one if none of our containers were there.

    def add(self, pod: PodShape, host: SchedulerNode, sign: int) -> None:
        """Adds what this node could take, or subtracts it if `sign` is -1."""
        size = pod.requirements.size_on(node := host.node, pod.size)
        if node and node.label == pod.label and size.fits(host.limit) and not pod.requirements.lack(node):
            self.free, self.nodes = self.free + sign * _how_many_fit(size, host), self.nodes + sign


class Fit:
    """Answers from a running count for each shape of pod that waits, so that most grants need not check the nodes."""

    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self.unplaced: Counter[PodShape] = Counter()  # This counts the granted pods that have no node yet.
        # Counting a shape afresh checks every node, so each change to a node is applied to these counts instead.
        self._counts: dict[PodShape, _ShapeCount] = {}
        self._recently_used: set[PodShape] = set()
        self._reasons: dict[tuple[Placement, Resource], str] = {}
        self._fits_non_member: dict[tuple[Placement, Resource], bool] = {}

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        """Keeps the counts right across a change to this node or to the containers on it."""
        self._apply(name, -1)
        yield
        self._apply(name, 1)

    def forget(self) -> None:
        """Drops the cached answers, and the counts that were not used since the last call. Each round calls it."""
        self._counts = {pod: each for pod, each in self._counts.items() if pod in self._recently_used}
        self._recently_used = set()
        self._reasons, self._fits_non_member = {}, {}

    def count_new_kind(self, kinds: Iterable[RequestKind]) -> bool:
        """Counts the nodes for one kind that has no count yet, and says whether there was such a kind.

        That checks every node, so it is a step of its own.
        """
        pods = (PodShape(each.size, each.label, each.requirements) for each in kinds if self._is_counted(each))
        if pod := next((each for each in pods if each not in self._counts), None):
            self._count(pod)
        return pod is not None

    def is_fragmented(self, kind: RequestKind) -> bool:
        """Says whether some node could take this kind, but none has enough free capacity now.

        It is never true of a gang, which is laid out on the nodes only when its turn has come.
        """
        if not self._is_counted(kind):
            return False
        count = self._count(pod := PodShape(kind.size, kind.label, kind.requirements))
        is_full = count.nodes > 0 and count.free <= self.unplaced[pod]
        return is_full and not self.fits_on_non_member(Placement(kind.label, requirements=kind.requirements), kind.size)

    def has_space(self, placement: Placement, size: Resource) -> bool:
        """Checks the free capacity for a pod that names hosts or racks or has a blacklist.

        `is_fragmented` knows nothing of those, and has already checked every other pod.
        """
        if self._capacity.fixed or not placement.is_confined or self.fits_on_non_member(placement, size):
            return True
        return self._has_more_than(self.unplaced[shape_of(placement, size)] * placement.is_strict, placement, size)

    def has_space_for_pod(self, placement: Placement, size: Resource) -> bool:
        """Is like `has_space`, but leaves out the NodeManagers, which the other checks count if they will do."""
        use = placement.requirements.node_managers
        if use in (NodeManagerUse.NEVER, NodeManagerUse.ONLY):
            return use is NodeManagerUse.NEVER and self.has_space(placement, size)
        in_pod, ahead = narrowed(placement, NodeManagerUse.NEVER), self.unplaced[shape_of(placement, size)]
        if self.fits_on_non_member(in_pod, size):
            return True
        if in_pod.is_confined:
            return self._has_more_than(ahead, in_pod, size)
        return self._count(shape_of(in_pod, size)).free > ahead

    def has_space_on_node_manager(self, placement: Placement, size: Resource) -> bool:
        """Says whether any NodeManager has the capacity. It leaves aside hosts, racks and the blacklist."""
        requirements = narrowed(placement, NodeManagerUse.ONLY).requirements
        return self._count(PodShape(size, placement.label, requirements)).free > 0

    def _has_more_than(self, count: int, placement: Placement, size: Resource) -> bool:
        return any(free > count for free in accumulate(self._free_on_each(placement, size)))

    def _free_on_each(self, placement: Placement, size: Resource) -> Iterator[int]:
        size_on = placement.requirements.size_on
        return (_how_many_fit(size_on(each.node, size), each) for each in self._capacity.admitting(placement))

    def is_needed(self, name: str, size: Resource) -> bool:
        """Says whether granted pods that have no node yet would lack space if this node had this much less."""
        if self._capacity.fixed or (host := self._capacity.usable.get(name)) is None or host.node is None:
            return False
        for pod, waiting in self.unplaced.items():
            placement = Placement(pod.label, pod.places, bool(pod.places), requirements=pod.requirements)
            if not (pod.size and placement.admits(host.node)):
                continue
            lost = _how_many_fit(pod.size, host) - pod.size.times_within(host.limit - host.used - size)
            if lost and self._free_for(pod, placement) - lost < waiting:
                return True
        return False

    def misfit(self, placement: Placement, size: Resource) -> str:
        """Says why no node could take this pod even if all our containers ended, or gives "" if one could."""
        if self._capacity.fixed or not size:
            return ""
        if placement.is_confined:
            size_on = placement.requirements.size_on
            could_fit = any(size_on(host.node, size).fits(host.limit) for host in self._capacity.admitting(placement))
        else:
            could_fit = self._count(shape_of(placement, size)).nodes > 0
        if could_fit or self.fits_on_non_member(placement, size):
            return ""
        if (key := (placement.bounds, size)) not in self._reasons:
            self._reasons[key] = self._explain(placement, size)
        return self._reasons[key]

    def fits_on_non_member(self, placement: Placement, size: Resource) -> bool:
        """Says whether the pod could run on a node that is kept for other workloads, by a taint that it tolerates.

        Usage on such a node is not tracked, so only the node's size is checked.
        """
        requirements, capacity = placement.requirements, self._capacity
        if requirements.tolerations and (key := (placement.bounds, size)) not in self._fits_non_member:
            nodes = (
                each
                for each in capacity.non_members.values()
                if each.is_selected and not requirements.untolerated(each)
            )
            self._fits_non_member[key] = any(placement.admits(each) and size.fits(each.capability) for each in nodes)
        return bool(requirements.tolerations) and self._fits_non_member[key]

    def _free_for(self, pod: PodShape, placement: Placement) -> int:
        """Says how many such pods the nodes could take now. The running counts know nothing of hosts and racks."""
        in_pod = narrowed(placement, NodeManagerUse.NEVER)
        if pod.places:
            return sum(self._free_on_each(in_pod, pod.size))
        return self._count(shape_of(in_pod, pod.size)).free

    def _is_counted(self, kind: RequestKind) -> bool:
        """Says whether this kind's fit is judged from a running count."""
        return bool(kind.size) and not (self._capacity.fixed or kind.is_gang)

    def _count(self, pod: PodShape) -> _ShapeCount:
        self._recently_used.add(pod)
        if pod not in self._counts:
            count = self._counts[pod] = _ShapeCount()
            for host in self._capacity.usable.values():
                count.add(pod, host, 1)
        return self._counts[pod]

    def _explain(self, placement: Placement, size: Resource) -> str:
        """Sums up why the nodes refuse this pod.

        It gives no counts, since each change to the text is a write to etcd.
        """
        nodes = *self._capacity.nodes.values(), *self._capacity.non_members.values()
        reasons = {self._why_not(each, placement, size) for each in nodes if not each.is_gone}
        shown = [why for _, why in sorted(reasons)[:REASONS_SHOWN]]
        if not shown:
            return "the cluster has no usable node"
        return "no usable node could take it: nodes " + "; others ".join(shown)

    def _why_not(self, node: Node, placement: Placement, size: Resource) -> tuple[int, str]:
        """Gives a rank and the reason why this node refuses the pod.

        The nearer the node came to taking the pod, the more useful the reason is, and the lower its rank.
        """
        if not node.is_selected:
            return 6, "do not match the operator's nodeSelector"
        if node.label != placement.label:
            label = placement.label
            return 5, f'lack the node label "{label}"' if label else "have a node label that it does not ask for"
        if mismatch := placement.requirements.lack(node):
            return 3, mismatch
        if not placement.admits(node):
            return 4, "are not among its hosts and racks, or are on its blacklist"
        if taint := placement.requirements.untolerated(node):
            return 1, f"have the taint {taint.key}{'=' * bool(taint.value)}{taint.value}:{taint.effect}"
        if node.state is not NodeState.RUNNING and node.is_member:
            return 2, f"are {node.state}"
        host = self._capacity.usable.get(node.name)
        limit, size = host.limit if host else node.capability, placement.requirements.size_on(node, size)
        name = next((name for name, amount in size.items() if amount > limit.of(name)), None)
        return 0, f"have less than {size.describe(name)} to give" if name else "have only just changed"

    def _apply(self, name: str, sign: int) -> None:
        if host := self._capacity.usable.get(name):
            for pod, count in self._counts.items():
                count.add(pod, host, sign)


def _how_many_fit(size: Resource, host: SchedulerNode) -> int:
    """Does what `Resource.times_within` does for the node's free capacity, but faster, as it builds no Resource."""
    limit, used = host.limit, host.used
    return max(min([(limit.of(name) - used.of(name)) // amount for name, amount in size.items() if amount]), 0)
