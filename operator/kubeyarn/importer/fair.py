"""Reads the fair scheduler's allocation file into a tree of drafts."""

import re
from collections import Counter
from collections.abc import Callable
from typing import TypeVar
from xml.etree.ElementTree import Element

from kubeyarn.api.values import INT32_MAX, Bound
from kubeyarn.core.queues.configuration import ROOT
from kubeyarn.core.records.resources import MEMORY, VCORES, Resource
from kubeyarn.hadoop.conf.site_files import tag_of
from kubeyarn.importer import fair_placement, values
from kubeyarn.importer.drafts import (
    Draft,
    Notes,
    guarantee_by_weight,
    guarantee_of_template,
    reading,
    remark_on_mappings,
    set_template,
    settle_acls,
)

_QUEUES = ("queue", "pool")
_POLICIES = "fair", "drf", "fifo"

T = TypeVar("T")


class _Settings:
    """The value elements of one queue, one user or the whole file. Each is removed as it is read."""

    def __init__(self, owner: str, notes: Notes) -> None:
        self.owner, self._notes = owner, notes
        self._unread: dict[str, str] = {}

    def add(self, element: Element) -> None:
        tag, text = tag_of(element), "".join(element.itertext())
        if self._unread.get(tag, text).strip() != text.strip():
            self._notes.changed(self.where(tag), "it is given twice; as on Hadoop, the last counts")
        self._unread[tag] = text

    def where(self, tag: str) -> str:
        """Names an element for a note or an error."""
        return f"{self.owner} <{tag}>".strip()

    def take(self, tag: str, parse: Callable[[str], T]) -> T | None:
        """Parses an element and marks it as read. Gives None if there is no such element."""
        return self.take_with_notes(tag, lambda text, where, notes: parse(text))

    def take_with_notes(self, tag: str, parse: Callable[[str, str, Notes], T]) -> T | None:
        """Does what `take` does, for a parser that may add notes."""
        if (text := self._unread.pop(tag, None)) is None:
            return None
        with reading(self.where(tag), text):
            return parse(text, self.where(tag), self._notes)

    def __contains__(self, tag: str) -> bool:
        return tag in self._unread

    def report_unread(self) -> None:
        for tag in self._unread:
            if "Preemption" in tag:
                self._notes.lost(
                    self.where(tag), "there is one wait for all, the chart's settings.preemptionWaitSeconds"
                )
            else:
                self._notes.lost(self.where(tag))


def read(document: Element, notes: Notes) -> Draft:
    return _Reader(notes).read(document)


class _Reader:
    """Gathers the elements of every queue first, since the file may name a queue twice, and then converts them."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._root = Draft()
        self._settings = {self._root: _Settings(ROOT, notes)}

    def read(self, document: Element) -> Draft:
        root, whole, policy = self._root, _Settings("", self._notes), None
        for element in document:
            if (tag := tag_of(element)) in _QUEUES:
                self._gather(element, root if _name(element).lower() == ROOT else root.child(_name(element)))
            elif tag == "user":
                self._user(element)
            elif tag == "queuePlacementPolicy":
                policy = element
            else:
                whole.add(element)
        if not root.children:
            self._notes.changed("<allocations>", "it names no queue, so only root is written")
        if whole.take_with_notes("defaultQueueSchedulingPolicy", _ordering) != "FIFO":
            root.spec["ordering"] = "Fair"
        root.spec["maxMasterPercent"] = whole.take_with_notes("queueMaxAMShareDefault", values.master_percent) or 50
        root.put("maxParallelApplicationsPerUser", whole.take("userMaxAppsDefault", values.count))
        parallel = whole.take("queueMaxAppsDefault", values.count)
        most = whole.take_with_notes("queueMaxResourcesDefault", _size)
        if policy is None:
            self._notes.changed("<queuePlacementPolicy>", "there is none, so users get their own queue, as on Hadoop")
            policy = Element("queuePlacementPolicy")
            policy.extend(Element("rule", name=name) for name in ("specified", "user"))
        fair_placement.read(policy, root, self._notes)
        for draft in root.walk():
            self._queue(draft, parallel, most)
            weights = self._guarantees(draft)
            if "autoCreate" in draft.spec:
                self._template(draft, weights, parallel, most)
        remark_on_mappings(root, self._notes, "<queuePlacementPolicy>")
        settle_acls(root, self._notes, "root <aclSubmitApps>", "root <aclAdministerApps>")
        for settings in (*self._settings.values(), whole):
            settings.report_unread()
        return root

    def _gather(self, element: Element, draft: Draft) -> None:
        settings = self._settings.setdefault(draft, _Settings(draft.path, self._notes))
        if element.get("type", "").strip() == "parent":
            draft.is_parent = True
        for part in element:
            if tag_of(part) in _QUEUES:
                self._gather(part, draft.child(_name(part)))
            else:
                settings.add(part)

    def _user(self, element: Element) -> None:
        settings = _Settings(f"user {_name(element)[:200]}", self._notes)
        for part in element:
            settings.add(part)
        if "maxRunningApps" in settings:
            most = settings.take("maxRunningApps", values.count)
            self._root.spec.setdefault("maxParallelApplicationsOf", {})[_name(element)] = (
                INT32_MAX if most is None else most
            )
        settings.report_unread()

    def _queue(self, draft: Draft, parallel: int | None, most: float | dict[str, int] | None) -> None:
        """Converts one queue. `parallel` and `most` are the file's defaults for maxRunningApps and maxResources."""
        own = self._settings[draft]
        if draft.is_parent and draft.is_leaf:
            self._notes.lost(f'{draft.path} type="parent"', "it has no children and no rule makes any, so it is a leaf")
        if "maxRunningApps" in own or not draft.parent:
            parallel = own.take("maxRunningApps", values.count)
        draft.put("maxParallelApplications", parallel)
        ordering = own.take_with_notes("schedulingPolicy", _ordering)
        ordering = ordering or own.take_with_notes("schedulingMode", _ordering)
        if draft.is_leaf:  # A parent has no ordering, since the child that uses the least always goes first.
            draft.put("ordering", ordering if ordering != self._root.spec.get("ordering", "FIFO") else None)
            draft.put("maxMasterPercent", own.take_with_notes("maxAMShare", values.master_percent))
        if own.take_with_notes("allowPreemptionFrom", values.truth) is False:
            draft.spec["preemptible"] = False
        acls = {"submit": "aclSubmitApps", "administer": "aclAdministerApps"}
        given = {kind: acl for kind, tag in acls.items() if (acl := own.take_with_notes(tag, values.acl))}
        draft.put("acls", given or None)
        if isinstance(largest := own.take_with_notes("maxContainerAllocation", _size), dict):
            draft.put("maxContainer", values.size(largest))
        elif largest is not None:
            self._notes.lost(own.where("maxContainerAllocation"), "it cannot be a percentage")
        if draft.parent:
            most = own.take_with_notes("maxResources", _size) if "maxResources" in own else most
            self._maximum(draft, most, own.where("maxResources"))
        else:
            own.take_with_notes("weight", values.nearest)  # The root has no siblings, so its weight means nothing.

    def _template(
        self, parent: Draft, weights: float | None, parallel: int | None, most: float | dict[str, int] | None
    ) -> None:
        """Describes the children that are made on demand, each of weight 1. `weights` is the sum of their siblings'."""
        own, template = self._settings[parent], Draft("*", parent)
        if weights is not None:
            guarantee_of_template(template, 1, weights, self._notes)
        template.put("maxParallelApplications", parallel)
        most = own.take_with_notes("maxChildResources", _size) if "maxChildResources" in own else most
        self._maximum(template, most, own.where("maxChildResources"))
        set_template(parent, template, self._notes)

    def _maximum(self, draft: Draft, most: float | dict[str, int] | None, where: str) -> None:
        if most == 0 or (isinstance(most, dict) and 0 in (most.get(MEMORY), most.get(VCORES))):
            draft.spec["state"] = "STOPPED"
            self._notes.changed(where, "a maximum cannot be 0, so the queue is STOPPED")
        elif isinstance(most, dict):
            draft.put("maximum", values.size(most))
            for name in (name for name, amount in most.items() if not amount):
                self._notes.lost(where, f"a maximum cannot be 0, so {name} is not bounded")
        elif most is not None:
            # The file's percentage is of the cluster, and ours of the parent's maximum.
            for above in (each.spec["maximum"] for each in draft.lineage[1:] if "maximum" in each.spec):
                if "percent" not in above:
                    self._notes.changed(where, "the percentage is now of its parent's maximum, not of the cluster")
                most = most * 100 / above.get("percent", 100)
            draft.put("maximum", {"percent": values.number(f"{max(most, 1e-6):f}")} if most < 100 else None)

    def _guarantees(self, parent: Draft) -> float | None:
        """Sets the guarantees of a queue's children, and gives the sum of their weights if those were used.

        The file gives a queue both a weight and a minimum, but a YarnQueue has one guarantee. The minima are used only
        if every sibling has one, they fit in the parent, and the weights are all equal.
        """
        weights, minima = {}, {}
        for child in parent.children.values():
            weight = self._settings[child].take_with_notes("weight", values.nearest)
            weights[child] = 1 if weight is None else weight
            least = self._settings[child].take_with_notes("minResources", _size)
            if size := values.size(least) if isinstance(least, dict) else least and {"percent": least}:
                minima[child] = size
        total: Counter[str] = Counter()
        for size in minima.values():
            total.update(Bound.model_validate(size).to_resource())
        do_fit = not Resource(total).excess(Bound.model_validate(parent.spec.get("guarantee", {})).to_resource())
        do_fit &= sum(size.get("percent", 0) for size in minima.values()) <= 100
        if len(minima) == len(weights) and len(set(weights.values())) == 1 and do_fit:
            for child, size in minima.items():
                child.spec["guarantee"] = size
            return None
        guarantee_by_weight(weights)
        for child in minima:
            self._notes.lost(
                self._settings[child].where("minResources"), "its guarantee comes from the weights instead"
            )
        return sum(weights.values())


def _name(element: Element) -> str:
    return element.get("name", "").strip()


def _ordering(text: str, where: str, notes: Notes) -> str:
    """Parses a scheduling policy, which may be given by its short name or by its Java class."""
    name = text.strip().rpartition(".")[2].removesuffix("Policy")
    name = {"FairShare": "fair", "DominantResourceFairness": "drf"}.get(name, name)
    if "." in text and name.lower() not in _POLICIES:
        notes.lost(where, "a policy of your own cannot run here, so the order is fair")
        return "Fair"
    policy = values.one_of(name, *_POLICIES)
    return "FIFO" if policy == "fifo" else "Fair"


def _size(text: str, where: str, notes: Notes) -> float | dict[str, int]:
    """Parses a size into a percentage or into amounts.

    The forms are `1024 mb, 1 vcores`, `50% memory, 50% cpu`, `50%`, `memory-mb=1024, vcores=1` and `memory-mb=50%,
    vcores=50%`.
    """
    given: dict[str, str] = {}
    if "=" in text:
        given = values.pairs(text)
    else:
        one = rf"({values.NUMBER}\s*%?)\s*(mb|memory|vcores?|cpu|)"
        both, text = rf"{one}(?:[\s,]+{one})?,?", " ".join(text.lower().split())[:200]
        # Hadoop looks for these two anywhere in the text, and Cloudera's files name disks as well.
        found = [re.search(rf"[0-9]+(\.[0-9]*)? ?({unit})", text) for unit in ("mb|% ?memory", "vcores|% ?cpu")]
        if not re.fullmatch(both, text) and all(found):
            text = ", ".join(each[0] for each in found if each)
            notes.changed(where, f"as on Hadoop, only {text!r} of it counts")
        if not (match := re.fullmatch(both, text)):
            raise ValueError("which is not a size such as '1024 mb, 1 vcores', 'memory-mb=1024, vcores=1' or '50%'")
        for amount, unit in filter(lambda pair: pair[0], (match.group(1, 2), match.group(3, 4))):
            name = MEMORY if unit in ("mb", "memory", "") else VCORES
            if name in given or (not unit and "%" not in amount):
                raise ValueError("which does not say what each figure is; write it like '1024 mb, 1 vcores'")
            given[name] = amount.strip()
    percents = [values.nearest(value[:-1], where, notes, most=100) for value in given.values() if value.endswith("%")]
    if not percents:
        return values.amounts(given.items(), where, notes)
    if len(percents) < len(given):
        raise ValueError("which mixes percentages and amounts; use one or the other")
    if len(set(percents)) > 1:
        notes.changed(where, f"one share holds for every resource, so they all have {min(percents):g}%")
    return min(percents)
