"""Posts the Events about a container."""

from kubeyarn.kube.client import kinds
from kubeyarn.kube.client.event_recorder import Event, EventRecorder
from kubeyarn.kube.client.metadata import reference
from kubeyarn.kube.tracked import TrackedContainer


def post_event(events: EventRecorder, tracked: TrackedContainer, event: Event) -> None:
    """Posts it on the container's application, and also on the YarnContainer if someone applied that."""
    owner = tracked.owner
    if owner.application.removed or not events.allows(owner.uid, event):
        return
    events.post(owner.namespace, reference(kinds.APPLICATION, owner.name, owner.uid), event)
    if tracked.container.role is None and tracked.uid:
        events.post(owner.namespace, reference(kinds.CONTAINER, tracked.name, tracked.uid), event)
