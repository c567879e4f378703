"""Whether a node would take a pod. That the nodes have room in all does not say so."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kubeyarn.core.capacity import Capacity, Host
from kubeyarn.core.lineup import Kind
from kubeyarn.core.needs import Needs
from kubeyarn.core.nodes import Node
from kubeyarn.core.placement import Placement
from kubeyarn.core.resources import Resource
from kubeyarn.core.states import NodeState

SCATTERED = "no one node has room for it now"
REASONS_SHOWN = 4


class Pod(NamedTuple):
    """All that decides which nodes would take it, but for the hosts and racks that it names."""

    size: Resource
    label: str
    needs: Needs


class Fit:
    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self.unplaced: Counter[Pod] = Counter()
        # For each kind of pod that waits, how many more the nodes have room for. Counting anew takes a look at every
        # node, so each change to one is applied here.
        self._free: dict[Pod, int] = {}
        self._asked: set[Pod] = set()
        self._misfits: dict[tuple[Placement, Resource], str] = {}
        self._outside: dict[tuple[Placement, Resource], bool] = {}

    @contextmanager
    def changing(self, name: str) -> Iterator[None]:
        """Around a change to a node, or to what it holds."""
        self._count(name, -1)
        yield
        self._count(name, 1)

    def forget_nodes(self) -> None:
        self._misfits, self._outside = {}, {}

    def forget_unasked(self) -> None:
        self._free, self._asked = {pod: free for pod, free in self._free.items() if pod in self._asked}, set()
        self.forget_nodes()

    def is_scattered(self, kind: Kind) -> bool:
        """Whether some node could take it, and none has room now. A gang is laid out only when its turn has come."""
        if self._capacity.fixed or kind.is_gang or not kind.size:
            return False
        self._asked.add(pod := Pod(kind.size, kind.label, kind.needs))
        if pod not in self._free:
            self._free[pod] = sum(_room_for(pod, host) for host in self._capacity.usable.values())
        if self._free[pod] > self.unplaced[pod]:
            return False
        placement = Placement(kind.label, needs=kind.needs)
        return not self.misfit(placement, kind.size) and not self._fits_outside(placement, kind.size)

    def has_room(self, placement: Placement, size: Resource) -> bool:
        """For one that names hosts or racks, of which `is_scattered` knows nothing."""
        if self._capacity.fixed or not placement.is_confined or self._fits_outside(placement, size):
            return True
        return any(not host.short(size) for host in self._capacity.admitting(placement))

    def misfit(self, placement: Placement, size: Resource) -> str:
        """Why no node could take it, even if all our containers there ended."""
        if self._capacity.fixed:
            return ""
        if (key := (placement.bounds, size)) not in self._misfits:
            hosts, nothing = self._capacity.admitting(placement), Resource()
            could = any(not host.short(size, nothing) for host in hosts) or self._fits_outside(placement, size)
            self._misfits[key] = "" if could else self._explain(placement, size)
        return self._misfits[key]

    def _fits_outside(self, placement: Placement, size: Resource) -> bool:
        """On a node that is kept for others, by a taint that the pod template tolerates. Its room is not counted."""
        needs, capacity = placement.needs, self._capacity
        if needs.tolerations and (key := (placement.bounds, size)) not in self._outside:
            nodes = (each for each in capacity.outsiders.values() if each.is_selected and not needs.untolerated(each))
            self._outside[key] = any(placement.admits(each) and size.fits(each.capability) for each in nodes)
        return bool(needs.tolerations) and self._outside[key]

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
        if lack := placement.needs.lack(node):
            return 3, lack
        if not placement.admits(node):
            return 4, "are not among its hosts and racks, or are on its blacklist"
        if taint := placement.needs.untolerated(node):
            return 1, f"have the taint {taint.key}{'=' * bool(taint.value)}{taint.value}:{taint.effect}"
        if node.state is not NodeState.RUNNING and node.is_member:
            return 2, f"are {node.state}"
        host = self._capacity.usable.get(node.name)
        room = host.limit if host else node.capability
        name = next(name for name, amount in size.items() if amount > room.of(name))
        return 0, f"have less than {size.describe(name)} to give"

    def _count(self, name: str, sign: int) -> None:
        if host := self._capacity.usable.get(name):
            for pod in self._free:
                self._free[pod] += sign * _room_for(pod, host)


def _room_for(pod: Pod, host: Host) -> int:
    if host.node is None or host.node.label != pod.label or pod.needs.lack(host.node):
        return 0
    return max(min([(host.limit.of(name) - host.used.of(name)) // amount for name, amount in pod.size.items()]), 0)
