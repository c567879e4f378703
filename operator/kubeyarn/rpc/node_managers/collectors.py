"""Passes on the timeline collectors that NodeManagers run, to the other NodeManagers of the same application.

Only what NodeManagers publish about containers goes to those. Masters are told of the operator's own collector.
"""

from collections.abc import Iterable
from itertools import count
from weakref import WeakKeyDictionary

from kubeyarn.core.cluster import Cluster
from kubeyarn.core.model.application import Application
from kubeyarn.core.model.node_manager import NodeManager
from kubeyarn.hadoop import convert
from kubeyarn.hadoop.proto.nodes_pb2 import AppCollector

MAX_BYTES = 4096


class Collectors:
    """Keeps each application's latest collector, in memory only. NodeManagers report them again after a restart."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._known: WeakKeyDictionary[Application, AppCollector] = WeakKeyDictionary()
        self._versions = count()

    def exchange(self, manager: NodeManager, reported: Iterable[AppCollector]) -> list[AppCollector]:
        """Takes the collectors that a heartbeat reports, and gives those of the node's applications."""
        for collector in reported:
            if convert.application_id(collector.app_id) in manager.applications and collector.ByteSize() <= MAX_BYTES:
                self._take(collector)
        applications = filter(None, map(self._cluster.by_id.get, manager.applications)) if self._known else ()
        return [self._known[each] for each in applications if each in self._known]

    def _take(self, reported: AppCollector) -> None:
        if (application := self._cluster.by_id.get(convert.application_id(reported.app_id))) is None:
            return
        # A copy does not keep the rest of its heartbeat in memory.
        new, old = AppCollector.FromString(reported.SerializeToString()), self._known.get(application)
        if new.rm_identifier < 0:  # It has just been started, and so is later than any other.
            new.rm_identifier, new.version = self._cluster.epoch.cluster_timestamp, next(self._versions)
        if old is None or (old.rm_identifier, old.version) < (new.rm_identifier, new.version):
            self._known[application] = new
