"""Reads capacity-scheduler.xml into a tree of drafts."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar
from xml.etree.ElementTree import Element

from kubeyarn.api.model import Json
from kubeyarn.api.queue import MAX_MAPPINGS, MAX_WORD
from kubeyarn.api.values import INT32_MAX, LABEL_PATTERN, MAX_AMOUNT
from kubeyarn.core.queues.configuration import ANY_LABEL
from kubeyarn.core.queues.queue_placement import VARIABLES
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.hadoop.conf import site_files
from kubeyarn.importer import values
from kubeyarn.importer.drafts import (
    NOTHING_LIKE_IT,
    ON_DEMAND,
    Draft,
    Notes,
    Unreadable,
    guarantee_by_weight,
    reading,
    remark_on_mappings,
    settle_acls,
)

PREFIX = "yarn.scheduler.capacity."
_ROUNDING = 0.05  # Hadoop lets the percentages of siblings exceed 100 by this much.
_LABELLED = re.compile(rf"{re.escape(PREFIX)}(.+)\.accessible-node-labels\.[^.]+\.capacity")
_WITH_DEFAULT = re.compile(r"\$\{env\.\w{1,256}:?-([^}$ ]{0,1024})\}")
_FOR_LEAVES = (
    "minimum-user-limit-percent",
    "user-limit-factor",
    "maximum-am-resource-percent",
    "maximum-applications",
    "default-application-priority",
)
_WHY_LOST = {
    r"accessible-node-labels\..+": "a queue has one guarantee and one maximum, over the nodes of all labels",
    r".*locality.*": "kube-scheduler chooses the node",
    r"auto-(create-child-queue|queue-creation-v2).*|.*template\..*": ON_DEMAND,
    "|".join(_FOR_LEAVES): "Hadoop too ignores it on a queue that has children",
}

T = TypeVar("T")


def read(document: Element, notes: Notes) -> Draft:
    return _Reader(document, notes).read()


class _Reader:
    """Removes each property as it reads it, so that those that remain can be reported as not carried over."""

    def __init__(self, document: Element, notes: Notes) -> None:
        self._notes = notes
        self._all = site_files.properties(
            document,
            partial(notes.changed, how="it is given twice; as on Hadoop, the last counts, or the first that is final"),
        )
        self._unread = dict(self._all)
        self._checks_sums = True
        # All expanded values share one size limit, since each use of a variable makes another copy of it.
        self._bytes_left = site_files.MAX_FILE_BYTES
        self._with_labelled_capacity = {
            match[1]
            for name, text in self._all.items()
            if (match := _LABELLED.fullmatch(name)) and re.search("[1-9]", text)
        }
        for element in document:
            if site_files.tag_of(element) not in ("property", "configuration"):
                notes.lost(f"<{site_files.tag_of(element)}>", "it is not a <property>")
        for element in document.iterfind(".//{*}property"):
            if (name := site_files.part_of(element, "name").strip()) not in self._all:
                notes.lost(name or "<property>", "it has no name or no value, so Hadoop too ignores it")

    def _take(self, key: str, parse: Callable[[str], T]) -> T | None:
        """Parses a property with its variables filled in, and marks it as read. Gives None if it is not set."""
        if (text := self._unread.pop(PREFIX + key, None)) is None:
            return None
        with reading(PREFIX + key, text):
            text = site_files.expanded(text, self._all)
            self._bytes_left -= len(text)
            if self._bytes_left < 0:
                raise ValueError(f"and with its variables filled in the file is larger than {site_files.MAX_FILE_SIZE}")
            text = _WITH_DEFAULT.sub(r"\1", text)
            if "${" in text and not re.search("acl_|queue-mappings$", key):
                raise ValueError("and the file does not define that variable; write its value")
            if "${" in text:  # Hadoop too takes it literally, as a name.
                self._notes.changed(PREFIX + key, "the file does not define its variable; write its value instead")
            return parse(text) if text.strip() or "acl_" in key else None

    def _take_with_notes(self, key: str, parse: Callable[[str, str, Notes], T]) -> T | None:
        """Does what `_take` does, for a parser that may add notes."""
        return self._take(key, lambda text: parse(text, PREFIX + key, self._notes))

    def read(self) -> Draft:
        root = Draft()
        if not self._all.get(f"{PREFIX}root.queues", "").strip(", \t\n"):
            raise Unreadable(f"it does not set {PREFIX}root.queues, so it has no queues; is it capacity-scheduler.xml?")
        self._cluster(root)
        self._checks_sums = self._take_with_notes("legacy-queue-mode.enabled", values.truth) is not False
        parallel = self._take("max-parallel-apps", values.count)
        for draft in root.walk():
            for name in self._take(f"{draft.path}.queues", values.names) or ():
                draft.child(name)
            self._queue(draft, parallel)
            if not draft.children:
                self._leaf(draft, root)
            self._guarantees(draft)
        settle_acls(root, self._notes, f"{PREFIX}root.acl_submit_applications", f"{PREFIX}root.acl_administer_queue")
        remark_on_mappings(root, self._notes, f"{PREFIX}queue-mappings")
        paths = {draft.path for draft in root.walk()}
        for name in self._unread:
            self._notes.lost(name, _why_lost(name, paths))
        return root

    def _cluster(self, root: Draft) -> None:
        """Reads the cluster-wide properties, which go to the root queue."""
        calculator = self._take("resource-calculator", str.strip) or ""
        if not calculator.endswith("DominantResourceCalculator"):
            self._notes.lost(
                f"{PREFIX}resource-calculator",
                "to count only memory, as Hadoop did, set the chart's settings.memoryOnly",
            )
        root.put("maxApplications", self._take("maximum-applications", values.count))
        root.put("maxMasterPercent", self._take_with_notes("maximum-am-resource-percent", values.master_percent))
        root.put("userLimit", self._user_limit("", {"factor": 1}) or None)
        root.put("maxParallelApplicationsPerUser", self._take("user.max-parallel-apps", values.count))
        for name in list(self._unread):
            if match := re.fullmatch(rf"{re.escape(PREFIX)}user\.(.+)\.max-parallel-apps", name):
                most = self._take(name.removeprefix(PREFIX), values.count)
                root.spec.setdefault("maxParallelApplicationsOf", {})[match[1]] = INT32_MAX if most is None else most
        root.put("mappings", self._take_with_notes("queue-mappings", _mappings) or None)
        root.put("mappingsOverride", self._take_with_notes("queue-mappings-override.enable", values.truth) or None)

    def _user_limit(self, prefix: str, default: Json) -> Json:
        """Gives a `userLimit` from the properties with this prefix, without the values that mean no limit."""
        least = self._take_with_notes(f"{prefix}minimum-user-limit-percent", partial(values.nearest, most=100))
        factor = self._take_with_notes(f"{prefix}user-limit-factor", partial(values.nearest, least=-1, most=MAX_AMOUNT))
        limit = dict(default)
        if least is not None:
            limit["minimumPercent"] = max(least, 0.000001)
        if factor is not None:
            limit["factor"] = None if factor < 0 else max(factor, 0.000001)
        return {name: value for name, value in limit.items() if value and (name, value) != ("minimumPercent", 100)}

    def _queue(self, draft: Draft, parallel: int | None) -> None:
        """Reads the properties that any queue may have. `parallel` is the file's default for max-parallel-apps."""
        path, take = draft.path, self._take
        if draft.parent:
            self._maximum(draft)
        else:  # The root is the whole cluster, whatever these say.
            self._unread = {
                key: text
                for key, text in self._unread.items()
                if not re.fullmatch(rf"{PREFIX}root\.(maximum-)?capacity", key)
            }
        if take(f"{path}.state", lambda text: values.one_of(text, "RUNNING", "STOPPED")) == "STOPPED":
            draft.spec["state"] = "STOPPED"
        acls = {"submit": "acl_submit_applications", "administer": "acl_administer_queue"}
        given = {kind: acl for kind, key in acls.items() if (acl := self._take_with_notes(f"{path}.{key}", values.acl))}
        draft.put("acls", given or None)
        has_own = f"{PREFIX}{path}.max-parallel-apps" in self._unread
        draft.put("maxParallelApplications", take(f"{path}.max-parallel-apps", values.count) if has_own else parallel)
        most = {
            MEMORY: take(f"{path}.maximum-allocation-mb", values.count),
            VCORES: take(f"{path}.maximum-allocation-vcores", values.count),
        }
        vector = self._take_with_notes(f"{path}.maximum-allocation", _vector)
        if largest := values.size(vector or {name: amount for name, amount in most.items() if amount}):
            above: Json = next((each.spec["maxContainer"] for each in draft.lineage if "maxContainer" in each.spec), {})
            draft.spec["maxContainer"] = above | largest
        for field, key in (("maxLifetime", "maximum"), ("defaultLifetime", "default")):
            # A negative lifetime inherits the parent's, and 0 means no limit, whatever the parent has.
            lifetime = take(f"{path}.{key}-application-lifetime", values.count)
            is_lifted = lifetime == 0 and any(field in each.spec for each in draft.lineage)
            draft.put(field, INT32_MAX if is_lifted else lifetime or None)
        if (is_disabled := self._take_with_notes(f"{path}.disable_preemption", values.truth)) is not None:
            draft.spec["preemptible"] = not is_disabled
        if f"{PREFIX}{path}.accessible-node-labels" in self._unread:
            labels = self._take_with_notes(f"{path}.accessible-node-labels", _labels) or []
            draft.put("nodeLabels", labels if draft.parent else None)  # On Hadoop the root has them all.
        if f"{PREFIX}{path}.default-node-label-expression" in self._unread:
            draft.spec["defaultNodeLabel"] = (
                self._take_with_notes(f"{path}.default-node-label-expression", _label) or ""
            )

    def _leaf(self, draft: Draft, root: Draft) -> None:
        """Reads the properties that count only on a leaf queue."""
        path, usual = draft.path, root.spec.get("userLimit", {})
        if (limit := self._user_limit(f"{path}.", usual)) != usual:
            draft.spec["userLimit"] = limit
        draft.put(
            "maxMasterPercent", self._take_with_notes(f"{path}.maximum-am-resource-percent", values.master_percent)
        )
        draft.put("maxApplications", self._take(f"{path}.maximum-applications", values.count))
        draft.put("defaultPriority", self._take(f"{path}.default-application-priority", values.count))
        key = f"{PREFIX}{path}.ordering-policy"
        if ordering := {"fifo": "FIFO", "fair": "Fair"}.get(self._unread.get(key, "").strip().lower()):
            draft.spec["ordering"] = ordering
            del self._unread[key]

    def _maximum(self, draft: Draft) -> None:
        key = f"{draft.path}.maximum-capacity"
        given = self._take_with_notes(key, partial(_capacity, least=-1))
        if isinstance(given, dict) and any(given.values()):
            draft.put("maximum", values.size(given))
            for name in (name for name, amount in given.items() if not amount):
                self._notes.lost(PREFIX + key, f"a maximum cannot be 0, so {name} is not bounded")
        elif isinstance(given, _Weight):
            self._notes.lost(PREFIX + key, "a maximum cannot be a weight")
        elif given == 0 and draft.path in self._with_labelled_capacity:
            self._notes.lost(
                PREFIX + key, "the queue has capacity under a node label, and one maximum holds for all nodes"
            )
        elif given == 0:
            draft.spec["state"] = "STOPPED"
            self._notes.changed(PREFIX + key, "a maximum cannot be 0, so the queue is STOPPED")
        elif isinstance(given, int | float) and 0 < given < 100:
            draft.spec["maximum"] = {"percent": given}

    def _guarantees(self, parent: Draft) -> None:
        """Sets the guarantees of a queue's children. Weights share what their siblings' percentages leave."""
        weights, percents = {}, {}
        for child in parent.children.values():
            given = self._take_with_notes(f"{child.path}.capacity", _capacity)
            if isinstance(given, _Weight):
                weights[child] = float(given)
            elif isinstance(given, dict):
                child.put("guarantee", values.size(given))
            elif given:
                child.spec["guarantee"], percents[child] = {"percent": given}, given
        total = round(sum(percents.values()), 6)
        if total > 100 and (total <= 100 + _ROUNDING or not self._checks_sums):
            self._notes.changed(f"{PREFIX}{parent.path}.queues", f"their {total:g}% are scaled down to 100%")
            guarantee_by_weight(percents)
        guarantee_by_weight(weights, max(100 - total, 0))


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


def _vector(text: str, where: str, notes: Notes) -> dict[str, int]:
    """Parses amounts of resources, with or without brackets around them."""
    return values.amounts(values.pairs(text.strip().removeprefix("[").removesuffix("]")).items(), where, notes)


def _label(text: str, where: str, notes: Notes) -> str:
    if re.fullmatch(LABEL_PATTERN, label := text.strip()):
        return label
    notes.lost(where, f"{label[:70]!r} cannot be the value of a Kubernetes label; rename it")
    return ""


def _labels(text: str, where: str, notes: Notes) -> list[str]:
    if ANY_LABEL in (names := values.names(text)):
        return [ANY_LABEL]
    return [name for name in names if _label(name, where, notes)]


def _mappings(text: str, where: str, notes: Notes) -> list[Json]:
    found = []
    for mapping in values.names(text):
        parts = [part.strip() for part in mapping.split(":")]
        if len(parts) != 3 or parts[0] not in ("u", "g") or not all(0 < len(part) <= MAX_WORD for part in parts):
            raise ValueError(f"in which {mapping[:80]!r} is not u:USER:QUEUE or g:GROUP:QUEUE")
        kind, who, queue = parts
        if set(re.findall(r"%\w+", queue)) - set(VARIABLES):
            notes.lost(where, f"{mapping[:80]!r} has a variable other than {', '.join(VARIABLES)}")
        else:
            found.append(({} if who == "%user" else {"user" if kind == "u" else "group": who}) | {"queue": queue})
    if len(found) > MAX_MAPPINGS:
        raise ValueError(f"which has more than {MAX_MAPPINGS} mappings; map groups instead of users")
    return found


def _why_lost(name: str, paths: set[str]) -> str:
    """Explains why a property that was never read is not carried over. `paths` has those of all the queues."""
    if not name.startswith(PREFIX):
        return "it is not the capacity scheduler's"
    parts = name.removeprefix(PREFIX).split(".", maxsplit=64)
    depth = max((depth for depth in range(1, len(parts)) if ".".join(parts[:depth]) in paths), default=0)
    rest = ".".join(parts[depth:])[:256]
    why = next((why for pattern, why in _WHY_LOST.items() if re.fullmatch(pattern, rest)), None)
    is_unlisted = depth and re.fullmatch(r".+\.(queues|(maximum-)?capacity)", rest)
    return why or ("its queue is not in its parent's `queues`" if is_unlisted else NOTHING_LIKE_IT)
