"""Validates the YarnQueues together, and finds the tree to put in force.

Some faults show only in the whole tree, such as a cycle or guarantees above 100%. Each is blamed on one queue, which
keeps its last good configuration, so that a bad edit does not block the edits to other queues.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

from kubeyarn.core.queues.configuration import DEFAULT_PARTITION, ROOT, QueueConfiguration
from kubeyarn.core.records.resources import Resource

MAX_DEPTH = 32
_SLACK = 0.001  # Three thirds that are each rounded up must still count as 100%.

Queues = Mapping[str, QueueConfiguration]


class Fault(NamedTuple):
    """Why a queue's spec is not in force. It becomes the reason and the message of its Ready condition."""

    reason: str
    message: str


_FIXED_CAPACITY = Fault(
    "FixedCapacity",
    "the operator's setting `capacity` does not say how much each node label has; remove labelCapacities",
)


def validate(
    wanted: Queues, good: Queues, busy: Set[str], *, is_capacity_fixed: bool = False
) -> tuple[dict[str, QueueConfiguration], dict[str, Fault]]:
    """Gives the tree to put in force, and the faults by queue.

    `wanted` has the specs in the order of their edits, and a later edit is blamed first. `good` is the last tree that
    was in force, and `busy` names the queues that have applications.
    """
    tree, faults = dict(wanted), dict[str, Fault]()
    while True:
        whole = _with_deleted_in_use(tree, good, busy, wanted.keys())
        found = dict(_Inspection(whole, good, busy).faults())
        if is_capacity_fixed:
            found |= {name: _FIXED_CAPACITY for name, each in whole.items() if each.partition_labels}
        if not found:
            break
        for name, fault in found.items():
            # After a restart even the stored tree can have a hole, where a queue was deleted by force.
            if name in good and name not in faults:
                tree[name] = replace(good[name], is_leaving=name not in wanted)
            else:
                tree.pop(name, None)
                good = {other: configuration for other, configuration in good.items() if other != name}
            faults.setdefault(name, fault)
    for name in whole.keys() - wanted.keys():
        holds = "applications; they carry on, and it takes no new ones" if name in busy else "children"
        faults[name] = Fault("InUse", f"it was deleted, and stays while it has {holds}")
    return whole, faults


def _with_deleted_in_use(tree: Queues, good: Queues, busy: Set[str], wanted: Set[str]) -> dict[str, QueueConfiguration]:
    """Adds the deleted queues that have to stay, because they have applications or children."""
    whole = dict(tree)
    needed = [*busy, *(configuration.parent for configuration in tree.values())]
    for name in needed:
        if name in good and name not in whole and name not in wanted and name != ROOT:
            whole[name] = replace(good[name], is_leaving=True)
            needed.append(good[name].parent)
    return whole


class _Inspection:
    """The checks on one candidate tree. Each check gives the queues that it blames, with their faults."""

    def __init__(self, tree: Queues, good: Queues, busy: Set[str]) -> None:
        self._tree = {name: configuration for name, configuration in tree.items() if name != ROOT}
        self._good = good
        self._busy = busy
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        for name, configuration in self._tree.items():
            self._children[configuration.parent].append(name)

    def faults(self) -> Iterator[tuple[str, Fault]]:
        """Gives the faults of only the first check that fails, because mending those may mend the rest."""
        for check in (self._parents, self._ancestors, self._names, self._percents, self._amounts):
            if found := list(check()):
                yield from found
                return

    def _has_moved(self, name: str) -> bool:
        """Whether the queue is new or has another parent than before."""
        return name not in self._good or self._good[name].parent != self._tree[name].parent

    def _parents(self) -> Iterator[tuple[str, Fault]]:
        """Checks that each parent exists, and that no queue with applications gets a child."""
        for name, configuration in self._tree.items():
            parent = configuration.parent
            if parent != ROOT and parent not in self._tree:
                why = f'its parent "{parent}" does not exist or is not ready; create that YarnQueue or name another'
                yield name, Fault("UnknownParent", why)
            elif parent in self._busy - {name, ROOT} and self._has_moved(name):
                why = f'its parent "{parent}" has applications, so it cannot have children; move them or let them end'
                yield name, Fault("ParentInUse", why)

    def _ancestors(self) -> Iterator[tuple[str, Fault]]:
        """Checks that each queue reaches the root, with no cycle and within MAX_DEPTH."""
        age = {name: number for number, name in enumerate(self._tree)}
        for name in self._tree:
            lineage = [name]
            while (
                (parent := self._tree[lineage[-1]].parent) != ROOT
                and parent not in lineage
                and len(lineage) < MAX_DEPTH
            ):
                lineage.append(parent)
            if parent == ROOT:
                continue
            fault = Fault("TooDeep", f"queues nest at most {MAX_DEPTH} deep, and this has more above it or a cycle")
            if parent in lineage:
                lineage = lineage[lineage.index(parent) :]
                fault = Fault(
                    "Cycle", f"its parents form a cycle: {' -> '.join([*lineage, parent])}; name another parent"
                )
            yield max(lineage, key=lambda each: (self._has_moved(each), age[each])), fault

    def _names(self) -> Iterator[tuple[str, Fault]]:
        """Checks that no two siblings have the same name in YARN."""

        def is_new(name: str) -> bool:
            return self._has_moved(name) or self._good[name].yarn_name != self._tree[name].yarn_name

        for siblings in self._children.values():
            owners: dict[str, str] = {}
            for name in sorted(siblings, key=is_new):
                yarn_name = self._tree[name].yarn_name or name
                if (owner := owners.setdefault(yarn_name, name)) != name:
                    why = f'its sibling "{owner}" is already "{yarn_name}" to YARN; set another spec.yarnName'
                    yield name, Fault("DuplicateName", why)

    def _percents(self) -> Iterator[tuple[str, Fault]]:
        """Checks that the guarantees of siblings add up to at most 100%, under each node label too."""
        for parent, siblings in self._children.items():
            for label in {DEFAULT_PARTITION}.union(*(self._tree[name].label_capacities for name in siblings)):
                percents = {name: self._tree[name].on(label).guarantee_percent for name in siblings}
                before = {
                    name: 0 if self._has_moved(name) else self._good[name].on(label).guarantee_percent
                    for name in siblings
                }
                total, where = sum(percents.values()), f'"{parent}"' + (f' for node label "{label}"' if label else "")
                why = f"the guarantees under {where} would add up to {total:g}%; lower this one or a sibling's"
                for name in _blamed(percents, before, 100 + _SLACK):
                    yield name, Fault("OverGuaranteed", why)

    def _amounts(self) -> Iterator[tuple[str, Fault]]:
        """Checks that the fixed guarantees of siblings fit in their parent's."""
        for parent, siblings in self._children.items():
            whole = Resource() if parent == ROOT else _limit_for_children(self._tree[parent])
            total = sum((self._tree[name].guarantee for name in siblings), Resource())
            if resource := total.excess(whole):
                amounts = {name: self._tree[name].guarantee.of(resource) for name in siblings}
                before = {
                    name: 0 if self._has_moved(name) else self._good[name].guarantee.of(resource) for name in siblings
                }
                why = (
                    f'the guarantees under "{parent}" would add up to {total.describe(resource)}, and its own is '
                    f"{whole.describe(resource)}; lower theirs or raise its own"
                )
                was_cut = parent in self._good and _limit_for_children(self._good[parent]) != whole
                is_parents_fault = was_cut and sum(before.values()) > whole[resource]
                for name in [parent] if is_parents_fault else _blamed(amounts, before, whole[resource]):
                    yield name, Fault("OverGuaranteed", why)


def _limit_for_children(configuration: QueueConfiguration) -> Resource:
    """Gives a parent's guarantee as a limit. A percentage sets no limit, because its amount is not known here."""
    return (
        configuration.guarantee
        if configuration.guarantee or configuration.guarantee_percent
        else Resource(memory=0, vcores=0)
    )


def _blamed(amounts: Mapping[str, float], before: Mapping[str, float], whole: float) -> Iterator[str]:
    """Blames the queues whose guarantees rose, latest first, until the rest would fit.

    If none rose, it blames the latest queue that has a guarantee.
    """
    total = sum(amounts.values())
    risen = [name for name in amounts if amounts[name] > before[name]]
    for name in reversed(risen or [name for name in amounts if amounts[name]][-1:]):
        if total > whole:
            total -= amounts[name] - before[name]
            yield name
