"""Reads capacity-scheduler.xml into a tree of drafts."""

import re
from functools import partial
from xml.etree.ElementTree import Element

from kubeyarn.api.model import Json
from kubeyarn.api.queue import MAX_AUTO_QUEUES, MAX_MAPPINGS, MAX_WORD, MIN_IDLE_SECONDS
from kubeyarn.api.values import INT32_MAX, MAX_AMOUNT
from kubeyarn.core.queues.configuration import ANY_LABEL
from kubeyarn.core.queues.queue_placement import VARIABLES
from kubeyarn.core.records.resources import MEMORY, VCORES
from kubeyarn.importer import values
from kubeyarn.importer.drafts import (
    NOTHING_LIKE_IT,
    Draft,
    Notes,
    Unreadable,
    remark_on_mappings,
    set_template,
    settle_acls,
)
from kubeyarn.importer.properties import PREFIX, Properties
from kubeyarn.importer.shares import Shares

_FLEXIBLE = "auto-queue-creation-v2"
# This is usually in yarn-site.xml, but Hadoop also reads it from the scheduler's file.
_INTRA_QUEUE = "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled"
_FOR_LEAVES = (
    "minimum-user-limit-percent",
    "user-limit-factor",
    "maximum-am-resource-percent",
    "maximum-applications",
    "default-application-priority",
)
_WHY_LOST = {
    r"accessible-node-labels\..+": "only the guarantee and the maximum can differ by node label",
    r".*locality.*": "kube-scheduler chooses the node",
    r".*\*.*template\..*|.*parent-template\..*": "a parent has one template, for all the leaves that it makes",
    "|".join(_FOR_LEAVES): "Hadoop too ignores it on a queue that has children",
}


def read(document: Element, notes: Notes) -> Draft:
    return _Reader(document, notes).read()


class _Reader:
    """Reads the cluster's properties, and then each queue's, parents first."""

    def __init__(self, document: Element, notes: Notes) -> None:
        self._notes = notes
        self._file = Properties(document, notes)
        self._shares = Shares(self._file, notes)
        self._preempts_within = False

    def read(self) -> Draft:
        root = Draft()
        if not self._file.unread.get(f"{PREFIX}root.queues", "").strip(", \t\n"):
            raise Unreadable(f"it does not set {PREFIX}root.queues, so it has no queues; is it capacity-scheduler.xml?")
        self._cluster(root)
        depth = self._file.take(f"{_FLEXIBLE}.maximum-queue-depth", values.count)
        idle = self._file.take(f"{_FLEXIBLE}.queue-expiration-time", values.count)
        parallel = self._file.take("max-parallel-apps", values.count)
        for draft in root.walk():
            for name in self._file.take(f"{draft.path}.queues", values.names) or ():
                draft.child(name)
            self._queue(draft, parallel)
            if template := self._auto_create(draft, depth, idle):
                self._queue(template, parallel)
                self._leaf(template, root)
            elif not draft.children:
                self._leaf(draft, root)
            self._shares.read(draft, [template] if template else [])
            if template:
                set_template(draft, template, self._notes)
        settle_acls(root, self._notes, f"{PREFIX}root.acl_submit_applications", f"{PREFIX}root.acl_administer_queue")
        remark_on_mappings(root, self._notes, f"{PREFIX}queue-mappings")
        paths = {draft.path for draft in root.walk()}
        for name in self._file.unread:
            self._notes.lost(name, _why_lost(name, paths))
        return root

    def _cluster(self, root: Draft) -> None:
        """Reads the cluster-wide properties, which go to the root queue."""
        calculator = self._file.take("resource-calculator", str.strip) or ""
        if not calculator.endswith("DominantResourceCalculator"):
            self._notes.lost(
                f"{PREFIX}resource-calculator",
                "to count only memory, as Hadoop did, set the chart's settings.memoryOnly",
            )
        root.put("maxApplications", self._file.take("maximum-applications", values.count))
        root.put("maxMasterPercent", self._file.take_with_notes("maximum-am-resource-percent", values.master_percent))
        root.put("userLimit", self._user_limit("", {"factor": 1}) or None)
        root.put("maxParallelApplicationsPerUser", self._file.take("user.max-parallel-apps", values.count))
        for name in list(self._file.unread):
            if match := re.fullmatch(rf"{re.escape(PREFIX)}user\.(.+)\.max-parallel-apps", name):
                most = self._file.take(name.removeprefix(PREFIX), values.count)
                root.spec.setdefault("maxParallelApplicationsOf", {})[match[1]] = INT32_MAX if most is None else most
        if (text := self._file.unread.pop(_INTRA_QUEUE, None)) is not None:
            self._preempts_within = values.truth(text, _INTRA_QUEUE, self._notes)
            root.put("intraQueuePreemption", self._preempts_within or None)
        root.put("mappings", self._file.take_with_notes("queue-mappings", _mappings) or None)
        root.put("mappingsOverride", self._file.take_with_notes("queue-mappings-override.enable", values.truth) or None)

    def _user_limit(self, prefix: str, default: Json) -> Json:
        """Gives a `userLimit` from the properties with this prefix, without the values that mean no limit."""
        least = self._file.take_with_notes(f"{prefix}minimum-user-limit-percent", partial(values.nearest, most=100))
        factor = self._file.take_with_notes(
            f"{prefix}user-limit-factor", partial(values.nearest, least=-1, most=MAX_AMOUNT)
        )
        limit = dict(default)
        if least is not None:
            limit["minimumPercent"] = max(least, 0.000001)
        if factor is not None:
            limit["factor"] = None if factor < 0 else max(factor, 0.000001)
        return {name: value for name, value in limit.items() if value and (name, value) != ("minimumPercent", 100)}

    def _queue(self, draft: Draft, parallel: int | None) -> None:
        """Reads the properties that any queue may have. `parallel` is the file's default for max-parallel-apps."""
        path, take = draft.path, self._file.take
        if not draft.parent:  # The root is the whole cluster, whatever these say.
            for key in ("capacity", "maximum-capacity"):
                self._file.unread.pop(f"{PREFIX}root.{key}", None)
        if take(f"{path}.state", lambda text: values.one_of(text, "RUNNING", "STOPPED")) == "STOPPED":
            draft.spec["state"] = "STOPPED"
        acls = {"submit": "acl_submit_applications", "administer": "acl_administer_queue"}
        given = {
            kind: acl for kind, key in acls.items() if (acl := self._file.take_with_notes(f"{path}.{key}", values.acl))
        }
        draft.put("acls", given or None)
        has_own = f"{path}.max-parallel-apps" in self._file
        draft.put("maxParallelApplications", take(f"{path}.max-parallel-apps", values.count) if has_own else parallel)
        most = {
            MEMORY: take(f"{path}.maximum-allocation-mb", values.count),
            VCORES: take(f"{path}.maximum-allocation-vcores", values.count),
        }
        vector = self._file.take_with_notes(f"{path}.maximum-allocation", _vector)
        if largest := values.size(vector or {name: amount for name, amount in most.items() if amount}):
            above: Json = next((each.spec["maxContainer"] for each in draft.lineage if "maxContainer" in each.spec), {})
            draft.spec["maxContainer"] = above | largest
        for field, key in (("maxLifetime", "maximum"), ("defaultLifetime", "default")):
            # A negative lifetime inherits the parent's, and 0 means no limit, whatever the parent has.
            lifetime = take(f"{path}.{key}-application-lifetime", values.count)
            is_lifted = lifetime == 0 and any(field in each.spec for each in draft.lineage)
            draft.put(field, INT32_MAX if is_lifted else lifetime or None)
        if (is_disabled := self._file.take_with_notes(f"{path}.disable_preemption", values.truth)) is not None:
            draft.spec["preemptible"] = not is_disabled
        key = f"{path}.intra-queue-preemption.disable_preemption"
        if (is_disabled := self._file.take_with_notes(key, values.truth)) is not None:
            if self._preempts_within or is_disabled:
                draft.spec["intraQueuePreemption"] = not is_disabled
            else:
                self._notes.lost(PREFIX + key, "if yarn-site.xml enables this, set the queue's intraQueuePreemption")
        if f"{path}.accessible-node-labels" in self._file:
            labels = self._file.take_with_notes(f"{path}.accessible-node-labels", _labels) or []
            draft.put("nodeLabels", labels if draft.parent else None)  # On Hadoop the root has them all.
        if f"{path}.default-node-label-expression" in self._file:
            draft.spec["defaultNodeLabel"] = (
                self._file.take_with_notes(f"{path}.default-node-label-expression", values.label) or ""
            )

    def _auto_create(self, draft: Draft, depth: int | None, idle: int | None) -> Draft | None:
        """Gives a draft for the template, if the queue makes children on demand in either of Hadoop's two ways.

        `depth` and `idle` are the file's own settings for the newer way.
        """
        old, new, take = f"{draft.path}.auto-create-child-queue", f"{draft.path}.{_FLEXIBLE}", self._file.take
        is_old, is_new = (self._file.take_with_notes(f"{each}.enabled", values.truth) for each in (old, new))
        if not (is_old or is_new):
            return None
        rules = draft.spec["autoCreate"] = {}
        if (most := take(f"{old if is_old else new}.max-queues", values.count)) is not None:
            rules["maxQueues"] = min(max(most, 1), MAX_AUTO_QUEUES)
        if is_old:
            return Draft("leaf-queue-template", draft)
        if (take(f"{new}.maximum-queue-depth", values.count) or depth or 2) > 1:
            rules["depth"] = 2
        if idle is not None:
            rules["idleSeconds"] = max(idle, MIN_IDLE_SECONDS)
        # Hadoop lifts the limits on one user and on masters in these queues, unless the template sets them.
        for key, value in (("user-limit-factor", "-1"), ("maximum-am-resource-percent", "0.99")):
            self._file.unread.setdefault(f"{PREFIX}{new}.template.{key}", value)
        return Draft(f"{_FLEXIBLE}.template", draft)

    def _leaf(self, draft: Draft, root: Draft) -> None:
        """Reads the properties that count only on a leaf queue."""
        path, usual = draft.path, root.spec.get("userLimit", {})
        if (limit := self._user_limit(f"{path}.", usual)) != usual:
            draft.spec["userLimit"] = limit
        draft.put(
            "maxMasterPercent", self._file.take_with_notes(f"{path}.maximum-am-resource-percent", values.master_percent)
        )
        draft.put("maxApplications", self._file.take(f"{path}.maximum-applications", values.count))
        draft.put("defaultPriority", self._file.take(f"{path}.default-application-priority", values.count))
        key = f"{PREFIX}{path}.ordering-policy"
        if ordering := {"fifo": "FIFO", "fair": "Fair"}.get(self._file.unread.get(key, "").strip().lower()):
            draft.spec["ordering"] = ordering
            del self._file.unread[key]


def _vector(text: str, where: str, notes: Notes) -> dict[str, int]:
    """Parses amounts of resources, with or without brackets around them."""
    return values.amounts(values.pairs(text.strip().removeprefix("[").removesuffix("]")).items(), where, notes)


def _labels(text: str, where: str, notes: Notes) -> list[str]:
    if ANY_LABEL in (names := values.names(text)):
        return [ANY_LABEL]
    return [name for name in names if values.label(name, where, notes)]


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
