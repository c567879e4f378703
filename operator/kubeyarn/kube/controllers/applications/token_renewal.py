"""Ties the renewal of delegation tokens to applications: for how long it goes on, and how its failure shows."""

import logging

from kubeyarn.core.cluster import Cluster
from kubeyarn.hadoop.proto.own_pb2 import Submission
from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.event_recorder import Event, EventRecorder
from kubeyarn.kube.client.metadata import reference
from kubeyarn.kube.client.workqueue import Later
from kubeyarn.kube.tracked import Index
from kubeyarn.renewal.renewer import Renewer
from kubeyarn.text import inert

log = logging.getLogger(__name__)

POLL_SECONDS = 1


class TokenRenewal:
    """Tells the renewer which applications hold tokens, and shows its failures on them.

    With no `renewer`, tokens are neither renewed nor cancelled.
    """

    def __init__(self, cluster: Cluster, index: Index, events: EventRecorder, renewer: Renewer | None) -> None:
        self._cluster = cluster
        self._index = index
        self._events = events
        self._renewer = renewer
        if renewer:
            renewer.on_trouble = self._show

    def begin(self, uid: str, submission: Submission) -> None:
        if self._renewer:
            self._renewer.hold(uid, submission)

    def end(self, uid: str) -> None:
        """Raises Later until the tokens of this ended application are cancelled, or are not to be."""
        if self._renewer is None or not self._renewer.holds(uid):
            return
        # A master removes its staging folder from HDFS only after it has unregistered.
        tracked = self._index.applications.get(uid)
        if (tracked and tracked.application.containers.live) or not self._renewer.release(uid):
            raise Later(POLL_SECONDS)

    def _show(self, uid: str, trouble: str, new_trouble: str) -> None:
        tracked = self._index.applications.get(uid)
        if tracked is None or tracked.application.ended:
            return
        if new_trouble:
            event = Event("TokenRenewalFailed", _line(new_trouble), warning=True)
            log.warning("%s/%s: %r", tracked.namespace, tracked.name, event.note)
            if self._events.allows_for_application(event):
                self._events.post(tracked.namespace, reference(kinds.APPLICATION, tracked.name, uid), event)
        self._cluster.set_token_trouble(tracked.application, _line(trouble))


def _line(text: str) -> str:
    return inert(text).partition("\n")[0]
