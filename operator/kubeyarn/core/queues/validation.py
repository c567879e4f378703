"""Finds the tree to put in force. A queue whose edit would spoil the tree stays as it was, and holds up no other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

from kubeyarn.core.queues.configuration import ROOT, QueueConfiguration
from kubeyarn.core.records.resources import Resource

MAX_DEPTH = 32
_SLACK = 0.001  # Three thirds, each rounded up, are still the whole.

Queues = Mapping[str, QueueConfiguration]


class Fault(NamedTuple):
    reason: str
    message: str


def validate(wanted: Queues, good: Queues, busy: Set[str]) -> tuple[dict[str, QueueConfiguration], dict[str, Fault]]:
    """`wanted` is in the order of its edits, and the later is blamed first. `busy` are the queues with applications."""
    tree, faults = dict(wanted), dict[str, Fault]()
    while True:
        whole = _with_leavers(tree, good, busy, wanted.keys())
        found = dict(_Inspection(whole, good, busy).faults())
        if not found:
            break
        for name, fault in found.items():
            # After a restart even the stored tree can have a hole, where a queue was deleted by force.
            if name in good and name not in faults:
                tree[name] = replace(good[name], is_leaving=name not in wanted)
            else:
                tree.pop(name, None)
                good = {other: limits for other, limits in good.items() if other != name}
            faults.setdefault(name, fault)
    for name in whole.keys() - wanted.keys():
        holds = "applications; they carry on, and it takes no new ones" if name in busy else "children"
        faults[name] = Fault("InUse", f"it was deleted, and stays while it has {holds}")
    return whole, faults


def _with_leavers(tree: Queues, good: Queues, busy: Set[str], wanted: Set[str]) -> dict[str, QueueConfiguration]:
    whole = dict(tree)
    needed = [*busy, *(limits.parent for limits in tree.values())]
    for name in needed:
        if name in good and name not in whole and name not in wanted and name != ROOT:
            whole[name] = replace(good[name], is_leaving=True)
            needed.append(good[name].parent)
    return whole


class _Inspection:
    def __init__(self, tree: Queues, good: Queues, busy: Set[str]) -> None:
        self._tree = {name: limits for name, limits in tree.items() if name != ROOT}
        self._good = good
        self._busy = busy
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        for name, limits in self._tree.items():
            self._children[limits.parent].append(name)

    def faults(self) -> Iterator[tuple[str, Fault]]:
        """Those of the first check that fails, since mending them may mend the rest."""
        for check in (self._parents, self._lines, self._names, self._percents, self._amounts):
            if found := list(check()):
                yield from found
                return

    def _has_moved(self, name: str) -> bool:
        return name not in self._good or self._good[name].parent != self._tree[name].parent

    def _parents(self) -> Iterator[tuple[str, Fault]]:
        for name, limits in self._tree.items():
            parent = limits.parent
            if parent != ROOT and parent not in self._tree:
                why = f'its parent "{parent}" does not exist or is not ready; create that YarnQueue or name another'
                yield name, Fault("UnknownParent", why)
            elif parent in self._busy - {name, ROOT} and self._has_moved(name):
                why = f'its parent "{parent}" has applications, so it cannot have children; move them or let them end'
                yield name, Fault("ParentInUse", why)

    def _lines(self) -> Iterator[tuple[str, Fault]]:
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
        for parent, siblings in self._children.items():
            percents = {name: self._tree[name].guarantee_percent for name in siblings}
            before = {name: 0 if self._has_moved(name) else self._good[name].guarantee_percent for name in siblings}
            total = sum(percents.values())
            why = f'the guarantees under "{parent}" would add up to {total:g}%; lower this one or a sibling\'s'
            for name in _blamed(percents, before, 100 + _SLACK):
                yield name, Fault("OverGuaranteed", why)

    def _amounts(self) -> Iterator[tuple[str, Fault]]:
        for parent, siblings in self._children.items():
            whole = Resource() if parent == ROOT else _promised(self._tree[parent])
            total = sum((self._tree[name].guarantee for name in siblings), Resource())
            if lacks := total.excess(whole):
                amounts = {name: self._tree[name].guarantee.of(lacks) for name in siblings}
                before = {
                    name: 0 if self._has_moved(name) else self._good[name].guarantee.of(lacks) for name in siblings
                }
                why = (
                    f'the guarantees under "{parent}" would add up to {total.describe(lacks)}, and its own is '
                    f"{whole.describe(lacks)}; lower theirs or raise its own"
                )
                was_cut = parent in self._good and _promised(self._good[parent]) != whole
                is_parents = was_cut and sum(before.values()) > whole[lacks]
                for name in [parent] if is_parents else _blamed(amounts, before, whole[lacks]):
                    yield name, Fault("OverGuaranteed", why)


def _promised(limits: QueueConfiguration) -> Resource:
    """As a limit. What a percentage comes to is not known here."""
    return limits.guarantee if limits.guarantee or limits.guarantee_percent else Resource(memory=0, vcores=0)


def _blamed(amounts: Mapping[str, float], before: Mapping[str, float], whole: float) -> Iterator[str]:
    """Of those that rose, the latest, until the rest would fit. Only if none rose is it one that did not."""
    total = sum(amounts.values())
    risen = [name for name in amounts if amounts[name] > before[name]]
    for name in reversed(risen or [name for name in amounts if amounts[name]][-1:]):
        if total > whole:
            total -= amounts[name] - before[name]
            yield name
