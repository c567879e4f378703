"""Whether a node would take a pod. That the nodes have room in all does not say so."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

from kubeyarn.core.model.node import Node
from kubeyarn.core.model.ordering import RequestKind
from kubeyarn.core.model.placement import Placement, PodShape, shape_of
from kubeyarn.core.records.resources import Resource
from kubeyarn.core.records.states import NodeState
from kubeyarn.core.scheduler.capacity import Capacity, SchedulerNode

FRAGMENTED = "no single node has enough free capacity for it now"
REASONS_SHOWN = 4


@dataclass(slots=True)
class _Count:
    free: int = 0  # How many more the nodes have room for.
    nodes: int = 0  # How many nodes could take one, if none of our containers were there.

    def add(self, pod: PodShape, host: SchedulerNode, sign: int) -> None:
        if (
            host.node
            and host.node.label == pod.label
            and pod.size.fits(host.limit)
            and not pod.requirements.lack(host.node)
        ):
            self.free, self.nodes = self.free + sign * _how_many_fit(pod.size, host), self.nodes + sign


class Fit:
    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self.unplaced: Counter[PodShape] = Counter()
        # For each kind of pod that waits. Counting anew takes a look at every node, so each change is applied here.
        self._counts: dict[PodShape, _Count] = {}
        self._asked: set[PodShape] = set()
        self._reasons: dict[tuple[Placement, Resource], str] = {}
        self._outside: dict[tuple[Placement, Resource], bool] = {}

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        """Around a change to a node, or to what it holds."""
        self._apply(name, -1)
        yield
        self._apply(name, 1)

    def forget(self) -> None:
        """Once a round: the counts that nobody has asked for since the last, and what may be out of date."""
        self._counts, self._asked = {pod: each for pod, each in self._counts.items() if pod in self._asked}, set()
        self._reasons, self._outside = {}, {}

    def count_one(self, kinds: Iterable[RequestKind]) -> bool:
        """Counts the room for one kind that is new, which is a step of its own. Says whether there was one."""
        pods = (PodShape(each.size, each.label, each.requirements) for each in kinds if self._is_counted(each))
        if pod := next((each for each in pods if each not in self._counts), None):
            self._count(pod)
        return pod is not None

    def is_scattered(self, kind: RequestKind) -> bool:
        """Whether some node could take it, and none has room now. A gang is laid out only when its turn has come."""
        if not self._is_counted(kind):
            return False
        count = self._count(pod := PodShape(kind.size, kind.label, kind.requirements))
        is_full = count.nodes > 0 and count.free <= self.unplaced[pod]
        return is_full and not self.fits_outside(Placement(kind.label, requirements=kind.requirements), kind.size)

    def has_space(self, placement: Placement, size: Resource) -> bool:
        """For one that names hosts or racks, of which `is_scattered` knows nothing."""
        if self._capacity.fixed or not placement.is_confined or self.fits_outside(placement, size):
            return True
        ahead = self.unplaced[shape_of(placement, size)] if placement.is_strict else 0
        return any(
            free > ahead
            for free in accumulate(_how_many_fit(size, each) for each in self._capacity.admitting(placement))
        )

    def misfit(self, placement: Placement, size: Resource) -> str:
        """Why no node could take it, even if all our containers there ended."""
        if self._capacity.fixed or not size:
            return ""
        if placement.is_confined:
            could = any(size.fits(host.limit) for host in self._capacity.admitting(placement))
        else:
            could = self._count(shape_of(placement, size)).nodes > 0
        if could or self.fits_outside(placement, size):
            return ""
        if (key := (placement.bounds, size)) not in self._reasons:
            self._reasons[key] = self._explain(placement, size)
        return self._reasons[key]

    def fits_outside(self, placement: Placement, size: Resource) -> bool:
        """On a node that is kept for others, by a taint that the pod template tolerates. Its room is not counted."""
        requirements, capacity = placement.requirements, self._capacity
        if requirements.tolerations and (key := (placement.bounds, size)) not in self._outside:
            nodes = (
                each for each in capacity.outsiders.values() if each.is_selected and not requirements.untolerated(each)
            )
            self._outside[key] = any(placement.admits(each) and size.fits(each.capability) for each in nodes)
        return bool(requirements.tolerations) and self._outside[key]

    def _is_counted(self, kind: RequestKind) -> bool:
        return bool(kind.size) and not (self._capacity.fixed or kind.is_gang)

    def _count(self, pod: PodShape) -> _Count:
        self._asked.add(pod)
        if pod not in self._counts:
            count = self._counts[pod] = _Count()
            for host in self._capacity.usable.values():
                count.add(pod, host, 1)
        return self._counts[pod]

    def _explain(self, placement: Placement, size: Resource) -> str:
        """It gives no counts, since each change to it is a write."""
        nodes = *self._capacity.nodes.values(), *self._capacity.outsiders.values()
        reasons = {self._against(each, placement, size) for each in nodes if not each.is_gone}
        shown = [why for _, why in sorted(reasons)[:REASONS_SHOWN]]
        if not shown:
            return "the cluster has no usable node"
        return "no usable node could take it: nodes " + "; others ".join(shown)

    def _against(self, node: Node, placement: Placement, size: Resource) -> tuple[int, str]:
        """With a rank: the nearer that the node came to taking it, the more the reason tells."""
        if not node.is_selected:
            return 6, "do not match the operator's nodeSelector"
        if node.label != placement.label:
            label = placement.label
            return 5, f'lack the node label "{label}"' if label else "have a node label that it does not ask for"
        if shortage := placement.requirements.lack(node):
            return 3, shortage
        if not placement.admits(node):
            return 4, "are not among its hosts and racks, or are on its blacklist"
        if taint := placement.requirements.untolerated(node):
            return 1, f"have the taint {taint.key}{'=' * bool(taint.value)}{taint.value}:{taint.effect}"
        if node.state is not NodeState.RUNNING and node.is_member:
            return 2, f"are {node.state}"
        host = self._capacity.usable.get(node.name)
        usage = host.limit if host else node.capability
        name = next((name for name, amount in size.items() if amount > usage.of(name)), None)
        return 0, f"have less than {size.describe(name)} to give" if name else "have only just changed"

    def _apply(self, name: str, sign: int) -> None:
        if host := self._capacity.usable.get(name):
            for pod, count in self._counts.items():
                count.add(pod, host, sign)


def _how_many_fit(size: Resource, host: SchedulerNode) -> int:
    return max(min([(host.limit.of(name) - host.used.of(name)) // amount for name, amount in size.items()]), 0)
