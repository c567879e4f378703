"""Reads the guarantees and the maxima of capacity-scheduler.xml, for the whole cluster and for each node label."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from kubeyarn.core.queues.configuration import DEFAULT_PARTITION
from kubeyarn.core.records.resources import MEMORY
from kubeyarn.importer import values
from kubeyarn.importer.drafts import Draft, Notes, guarantee_by_weight, guarantee_of_template
from kubeyarn.importer.properties import PREFIX, Properties

_ROUNDING = 0.05  # Hadoop lets the percentages of siblings exceed 100 by this much.
_LABELLED = re.compile(rf"{re.escape(PREFIX)}(.+)\.accessible-node-labels\.([^.]+)\.(?:maximum-)?capacity")
_NEXT_TO_NOTHING = 0.000001  # A maximum cannot be 0, and this percentage keeps out every container too.


class Shares:
    """Reads how one parent's capacity is shared among its children."""

    def __init__(self, properties: Properties, notes: Notes) -> None:
        self._properties, self._notes = properties, notes
        self._checks_sums = properties.take_with_notes("legacy-queue-mode.enabled", values.truth) is not False
        self._labels: defaultdict[str, dict[str, None]] = defaultdict(dict)  # These are by the queue's path.
        for match in filter(None, map(_LABELLED.fullmatch, list(properties.unread))):
            if match[1] == "root":  # The root has all of every label, whatever this says.
                del properties.unread[match[0]]
            elif values.label(match[2], match[0], notes):
                self._labels[match[1]][match[2]] = None

    def read(self, parent: Draft, templates: Sequence[Draft]) -> None:
        """Sets the guarantees and maxima of its children. `templates` stand for those that it makes on demand."""
        children = [*parent.children.values(), *templates]
        self._guarantees(parent, {each: each.path for each in children}, templates)
        for child in children:
            if self._labels:  # On Hadoop this maximum bounds only the nodes that have no label.
                self._maximum(rest := Draft(), child.path, is_whole=False)
                _add_label(child, DEFAULT_PARTITION, rest)
            else:
                self._maximum(child, child.path, is_whole=True)
        by_label: defaultdict[str, list[Draft]] = defaultdict(list)
        for child in children:
            for label in self._labels.get(child.path, ()):
                by_label[label].append(child)
        for label, owners in by_label.items():
            parts = {child: Draft() for child in owners}
            paths = {part: f"{child.path}.accessible-node-labels.{label}" for child, part in parts.items()}
            self._guarantees(parent, paths, [parts[each] for each in templates if each in parts])
            for child, part in parts.items():
                self._maximum(part, paths[part], is_whole=False)
                _add_label(child, label, part)

    def _maximum(self, draft: Draft, path: str, *, is_whole: bool) -> None:
        """Sets one maximum. `is_whole` says that it holds for all nodes, and not only for those of one label."""
        key = f"{path}.maximum-capacity"
        given = self._properties.take_with_notes(key, partial(_capacity, least=-1))
        if isinstance(given, dict) and any(given.values()):
            draft.put("maximum", values.size(given))
            for name in (name for name, amount in given.items() if not amount):
                self._notes.lost(PREFIX + key, f"a maximum cannot be 0, so {name} is not bounded")
        elif isinstance(given, _Weight):
            self._notes.lost(PREFIX + key, "a maximum cannot be a weight")
        elif given == 0 and is_whole:
            draft.spec["state"] = "STOPPED"
            self._notes.changed(PREFIX + key, "a maximum cannot be 0, so the queue is STOPPED")
        elif isinstance(given, int | float) and 0 <= given < 100:
            draft.spec["maximum"] = {"percent": given or _NEXT_TO_NOTHING}

    def _guarantees(self, parent: Draft, paths: Mapping[Draft, str], templates: Sequence[Draft]) -> None:
        """Sets the guarantees of siblings. Weights share what their siblings' percentages leave."""
        weights, percents = {}, {}
        for child, path in paths.items():
            given = self._properties.take_with_notes(f"{path}.capacity", _capacity)
            if given is None and path.endswith("auto-queue-creation-v2.template"):
                given = _Weight(1)
            if isinstance(given, _Weight):
                weights[child] = float(given)
            elif isinstance(given, dict):
                child.put("guarantee", values.size(given))
            elif given:
                child.spec["guarantee"], percents[child] = {"percent": given}, given
        weighted_templates = {each: weights.pop(each) for each in templates if each in weights}
        percents = {child: percent for child, percent in percents.items() if child not in templates}
        total = round(sum(percents.values()), 6)
        if total > 100 and (total <= 100 + _ROUNDING or not self._checks_sums):
            self._notes.changed(f"{PREFIX}{parent.path}.queues", f"their {total:g}% are scaled down to 100%")
            guarantee_by_weight(percents)
        guarantee_by_weight(weights, left := max(100 - total, 0))
        for template, weight in weighted_templates.items():
            guarantee_of_template(template, weight, sum(weights.values()), self._notes, left)


def _add_label(draft: Draft, label: str, part: Draft) -> None:
    if part.spec:
        draft.spec.setdefault("labelCapacities", []).append({"label": label, **part.spec})


class _Weight(float):
    """A capacity that is written as a weight, such as `3w`, and not as a percentage."""


def _capacity(text: str, where: str, notes: Notes, least: float = 0) -> float | dict[str, int]:
    """Parses a capacity, which is a percentage, a weight, or amounts such as `[memory=4096,vcores=2]`."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        given = values.pairs(text[1:-1])
        relative = [value for value in given.values() if value.endswith(("%", "w"))]
        if not relative:
            return values.amounts(given.items(), where, notes)
        text = given[MEMORY] if given.get(MEMORY) in relative else relative[0]
        if len(set(given.values())) > 1:
            notes.changed(where, f"one share holds for every resource, so they all have {text[:40]}")
    if text.lower().endswith("w"):
        return _Weight(values.number(text[:-1], most=10_000))
    return values.number(text.removesuffix("%"), least, 100)
