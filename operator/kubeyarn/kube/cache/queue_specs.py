"""Keeps the YarnQueues as they are written, and the tree of them that is in force.

The two differ when an edit would make the tree invalid. That queue then keeps its last good spec, and shows a fault.
The good spec is also stored in `status.inForce`, so that it outlives a restart.
"""

from collections.abc import Callable
from dataclasses import replace

from kubeyarn.api.model import Json
from kubeyarn.api.queue import QueueSpec
from kubeyarn.core.cluster import Cluster
from kubeyarn.core.queues.configuration import ROOT, QueueConfiguration
from kubeyarn.core.queues.validation import Fault, validate
from kubeyarn.kube.client.metadata import is_deleting, key_of

# These faults can clear without an edit, when applications end.
_TEMPORARY_FAULTS = ("InUse", "ParentInUse")


class _ParsedSpec:
    """One version of a queue's spec, both as it was written and parsed."""

    def __init__(self, written: Json) -> None:
        self.written = written
        self.spec = QueueSpec.model_validate(written)
        self.configuration = self.spec.to_configuration()
        self._parent: QueueSpec | None = None
        self._inherited = self.spec, self.configuration

    def under(self, parent: QueueSpec | None) -> tuple[QueueSpec, QueueConfiguration]:
        """Adds what it inherits from its parent. That is cached, so that one edit does not recompute the whole tree."""
        if parent is not self._parent:
            spec = self.spec.under(parent) if parent else self.spec
            self._parent, self._inherited = parent, (spec, spec.to_configuration())
        return self._inherited


class QueueSpecs:
    """Collects edits to YarnQueues, and gives the core a new tree each time that `settle` is called."""

    def __init__(self, cluster: Cluster, changed: Callable[[str], None]) -> None:
        self.specs: dict[str, QueueSpec] = {}  # These are in force, and include what each inherits.
        self.faults: dict[str, Fault] = {}
        self.is_settled = False
        self.on_settled: Callable[[], None] = lambda: None
        self._cluster = cluster
        self._changed = changed
        self._wanted: dict[str, _ParsedSpec] = {}  # These are as written, in the order of their edits.
        self._good: dict[str, _ParsedSpec] = {}  # This has the last valid spec of each queue in the tree.
        self._configurations: dict[str, QueueConfiguration] = {}
        self._busy: set[str] = set()
        self._is_root_leaving = False
        self.is_loading = True

    def in_force(self, name: str) -> Json | None:
        """Gives the spec that is in force for this queue, as it was written, or None if it has never been valid."""
        return self._good[name].written if name in self._good else None

    def on_event(self, old: Json | None, new: Json | None) -> None:
        """Notes a change to a YarnQueue. It takes effect at the next `settle`."""
        name = key_of(new or old or {})[1]
        self._changed(name)
        if self.is_loading and new is not None and "inForce" in new.get("status", {}):
            self._good[name] = _ParsedSpec(new["status"]["inForce"])
        if name == ROOT and self._is_root_leaving != (is_leaving := new is not None and is_deleting(new)):
            self._is_root_leaving, self.is_settled = is_leaving, False
        # The root cannot drain, so while it stays it must still take edits.
        if new is None or (is_deleting(new) and name != ROOT):
            self._wanted.pop(name, None)
        elif name not in self._wanted or self._wanted[name].written != new["spec"]:
            self._wanted.pop(name, None)
            self._wanted[name] = _ParsedSpec(new["spec"])
        else:
            return
        self.is_settled = False

    def tick(self) -> None:
        """Asks for the tree to be validated again, if a fault may have cleared because a queue has become idle."""
        if (
            any(fault.reason in _TEMPORARY_FAULTS for fault in self.faults.values())
            and not self._busy <= self._busy_now()
        ):
            self.is_settled = False

    def settle(self) -> None:
        """Puts the edits so far in force, all in one step."""
        if self.is_settled:
            return
        self.is_settled, self.is_loading, self._busy = True, False, self._busy_now()
        if self._is_root_leaving and not self._busy:
            self._wanted.pop(ROOT, None)
        wanted = {name: each.configuration for name, each in self._wanted.items()}
        good = {name: each.configuration for name, each in self._good.items()}
        tree, faults = validate(wanted, good, self._busy, is_capacity_fixed=self._cluster.capacity.fixed is not None)
        self._good = {name: (self._good if name in faults else self._wanted)[name] for name in tree}
        if self._is_root_leaving and ROOT in tree:
            faults[ROOT] = Fault("InUse", "it was deleted, and stays in force while the cluster has applications")
        for name in self.faults.keys() | faults.keys():
            self._changed(name)
        self.faults, self.specs = faults, {}
        in_force = {name: self._inherit(name)[1] for name in tree}
        in_force |= {name: replace(in_force[name], is_leaving=True) for name in tree if tree[name].is_leaving}
        if in_force != self._configurations:
            self._configurations = in_force
            self._cluster.set_queues(in_force)
        self.on_settled()

    def _inherit(self, name: str) -> tuple[QueueSpec, QueueConfiguration]:
        """Works out what a queue inherits from its ancestors, and fills in `specs` for it and for them."""
        parent = self._good[name].spec.parent or ROOT
        has_parent = name != ROOT and parent in self._good
        parent_spec = (self.specs.get(parent) or self._inherit(parent)[0]) if has_parent else None
        with_inherited = self._good[name].under(parent_spec)
        self.specs[name] = with_inherited[0]
        return with_inherited

    def _busy_now(self) -> set[str]:
        return {queue.name for queue in self._cluster.tree if queue.is_busy}
