"""The YarnQueues as they are written, and the tree of them that is in force."""

from collections.abc import Callable
from dataclasses import replace

from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues.configuration import ROOT, QueueConfiguration
from kubeyarn.core.queues.validation import Fault, validate
from kubeyarn.kube.client.metadata import is_deleting, key_of

# These faults can pass with no edit, when applications end.
_PASSING = ("InUse", "ParentInUse")


class _Version:
    def __init__(self, written: Json) -> None:
        self.written = written
        self.spec = QueueSpec.model_validate(written)
        self.limits = self.spec.to_limits()
        self._parent: QueueSpec | None = None
        self._inherited = self.spec, self.limits

    def under(self, parent: QueueSpec | None) -> tuple[QueueSpec, QueueConfiguration]:
        """With what it inherits. That is remembered, so that one edit does not work out the whole tree again."""
        if parent is not self._parent:
            spec = self.spec.under(parent) if parent else self.spec
            self._parent, self._inherited = parent, (spec, spec.to_limits())
        return self._inherited


class QueueSpecs:
    def __init__(self, cluster: Cluster, changed: Callable[[str], None]) -> None:
        self.specs: dict[str, QueueSpec] = {}  # In force, with what each inherits.
        self.faults: dict[str, Fault] = {}
        self.is_settled = False
        self.on_settled: Callable[[], None] = lambda: None
        self._cluster = cluster
        self._changed = changed
        self._wanted: dict[str, _Version] = {}  # In the order of their edits.
        self._good: dict[str, _Version] = {}
        self._limits: dict[str, QueueConfiguration] = {}
        self._busy: set[str] = set()
        self._is_root_leaving = False
        self.is_loading = True

    def in_force(self, name: str) -> Json | None:
        return self._good[name].written if name in self._good else None

    def on_event(self, old: Json | None, new: Json | None) -> None:
        name = key_of(new or old or {})[1]
        self._changed(name)
        if self.is_loading and new is not None and "inForce" in new.get("status", {}):
            self._good[name] = _Version(new["status"]["inForce"])
        if name == ROOT and self._is_root_leaving != (is_leaving := new is not None and is_deleting(new)):
            self._is_root_leaving, self.is_settled = is_leaving, False
        # The root cannot drain, so while it stays it must still take edits.
        if new is None or (is_deleting(new) and name != ROOT):
            self._wanted.pop(name, None)
        elif name not in self._wanted or self._wanted[name].written != new["spec"]:
            self._wanted.pop(name, None)
            self._wanted[name] = _Version(new["spec"])
        else:
            return
        self.is_settled = False

    def tick(self) -> None:
        if any(fault.reason in _PASSING for fault in self.faults.values()) and not self._busy <= self._busy_now():
            self.is_settled = False

    def settle(self) -> None:
        """Puts the edits so far in force, all in one step."""
        if self.is_settled:
            return
        self.is_settled, self.is_loading, self._busy = True, False, self._busy_now()
        if self._is_root_leaving and not self._busy:
            self._wanted.pop(ROOT, None)
        wanted, good = ({name: each.limits for name, each in part.items()} for part in (self._wanted, self._good))
        tree, faults = validate(wanted, good, self._busy)
        self._good = {name: (self._good if name in faults else self._wanted)[name] for name in tree}
        if self._is_root_leaving and ROOT in tree:
            faults[ROOT] = Fault("InUse", "it was deleted, and stays in force while the cluster has applications")
        for name in self.faults.keys() | faults.keys():
            self._changed(name)
        self.faults, self.specs = faults, {}
        limits = {name: self._inherit(name)[1] for name in tree}
        limits |= {name: replace(limits[name], is_leaving=True) for name in tree if tree[name].is_leaving}
        if limits != self._limits:
            self._limits = limits
            self._cluster.set_queues(limits)
        self.on_settled()

    def _inherit(self, name: str) -> tuple[QueueSpec, QueueConfiguration]:
        parent = self._good[name].spec.parent or ROOT
        has_parent = name != ROOT and parent in self._good
        inherited = self._good[name].under((self.specs.get(parent) or self._inherit(parent)[0]) if has_parent else None)
        self.specs[name] = inherited[0]
        return inherited

    def _busy_now(self) -> set[str]:
        return {queue.name for queue in self._cluster.tree if queue.is_busy}
